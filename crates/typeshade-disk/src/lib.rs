//! TypeShade projects on a real disk. The command line and the language server share this.

mod find;
mod generated;
mod text;
mod tracked;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use typeshade_compiler::FileSystem;

pub use find::{Found, SKIPPED_FOLDERS, find_shaders, has_shader_name};
pub use generated::{write_generated, write_output};
pub use text::{Decoded, read_limited};
pub use tracked::TrackedDisk;
pub use write::{rewrite, write_atomically};

/// The machine's own files, in UTF-8, or in UTF-16 with a byte order mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<String> {
        Ok(Decoded::read(path)?.text)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }
}
