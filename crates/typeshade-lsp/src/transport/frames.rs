//! The base protocol: headers, then a body of JSON. Reading survives any bytes.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value as Json;

/// The next body, or `None` at the end of the input. What lies between frames is passed over.
pub fn read(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut line, mut length) = (Vec::new(), None);
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a body that was longer than it claimed, the next header follows its rest on the same line.
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

/// Bytes that are not UTF-8, and halves of surrogate pairs, become U+FFFD: refusing them would lose an edit.
pub fn parse(body: &[u8]) -> Option<Json> {
    let repaired = || serde_json::from_str(&without_lone_surrogates(String::from_utf8_lossy(body).into_owned())).ok();
    serde_json::from_slice(body).ok().or_else(repaired)
}

fn without_lone_surrogates(mut text: String) -> String {
    const ESCAPE: usize = r"\u0000".len();
    let unit_at = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let mut at = 0;
    while let Some(distance) = text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += distance;
        match (unit_at(&text, at), unit_at(&text, at + ESCAPE)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => text.replace_range(at..at + ESCAPE, r"\ufffd"),
            _ => at += 2,
        }
    }
    text
}

/// A client that has stopped reading is no failure: the end of the input follows.
pub fn write(message: &impl Serialize) {
    let body = serde_json::to_string(message).expect("every key of a message is a string");
    let mut output = io::stdout().lock();
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_next_frame_after_rubbish() {
        let mut input = &b"\xff\r\n\r\nContent-Length: x\r\n\r\n{}content-length: 2\r\nContent-Type: a\r\n\r\n[]"[..];
        assert_eq!((read(&mut input), read(&mut input)), (Some(b"[]".to_vec()), None));
    }

    #[test]
    fn replaces_only_the_surrogates_that_stand_alone() {
        let text = parse(br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#);
        assert_eq!(text, Some("\u{fffd} 😀 \u{fffd} \\ud83d".into()));
    }
}
