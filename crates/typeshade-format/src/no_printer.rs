//! Takes the place of dprint in a build without it, and refuses every text.

use crate::FormatStyle;

pub struct Printer;

impl Printer {
    pub const fn new(_style: FormatStyle) -> Self {
        Self
    }

    pub fn file(&self, _text: String) -> Result<String, String> {
        Err("this build has no formatter".to_owned())
    }

    pub const fn expression(&self, _text: &str) -> Option<String> {
        None
    }
}
