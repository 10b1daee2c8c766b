//! Formatting a file of a project.

use std::path::Path;

use typeshade_format::{Refusal, format, ignores, prettier};

use crate::{FileId, FileSystem, Snapshot};

impl Snapshot {
    /// The style is that of the file's `typeshade.toml`, or else of its Prettier settings, which `files` holds. Its
    /// `typeshade-ignore` comments stay with what they silence.
    pub fn formatted(&self, files: &dyn FileSystem, file: FileId) -> Result<String, Refusal> {
        let (config, read) = (self.config(file), |path: &Path| files.read(path).ok());
        let style = match config.has_format {
            true => config.format,
            false => prettier::style(&read, self.path(file)).map_err(|reason| Refusal { at: 0, reason })?,
        };
        let formatted = format(self.text(file), style)?;
        if formatted == self.text(file) {
            return Ok(formatted);
        }
        ignores::keep_in_force(self.lines(file), &self.silenced(file), formatted, style)
    }
}
