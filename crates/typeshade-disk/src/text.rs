//! Bytes to text, and back to the form in which they were saved.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const MAX_MEBIBYTES: u64 = 64;

pub struct Decoded {
    pub text: String,
    /// The encoding that a byte order mark named.
    marked: Option<&'static Encoding>,
    /// Whether some bytes were no text, and became U+FFFD.
    is_lossy: bool,
}

impl Decoded {
    pub fn new(bytes: &[u8]) -> Self {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        Self { text: text.into_owned(), marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding), is_lossy }
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is no ordinary file" }));
        }
        Ok(Self::new(&read_limited(File::open(path)?, metadata.len())?))
    }

    /// `text` in the encoding of this file, with its byte order mark. It refuses where that would lose bytes.
    pub fn encode(&self, text: &str) -> io::Result<Vec<u8>> {
        if self.is_lossy {
            return Err(io::Error::other("it holds bytes that are not UTF-8, which would be lost"));
        }
        let text = if self.marked.is_some() { format!("\u{feff}{text}") } else { text.to_owned() };
        Ok(match self.marked {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        })
    }
}

/// All of `source`, unless it is larger than any source file should be.
pub fn read_limited(source: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::with_capacity(expected_size.min(limit) as usize + 1);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {MAX_MEBIBYTES} MiB")));
    }
    Ok(bytes)
}
