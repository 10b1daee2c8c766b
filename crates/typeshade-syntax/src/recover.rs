//! Repairs text that swc cannot read.

use swc_ecma_parser::error::Error;
use typeshade_diagnostics::{Diagnostic, TextRange};

use crate::draft::Draft;
use crate::swc;

pub(crate) struct Reading<'a> {
    pub draft: Draft<'a>,
    pub tree: Option<swc::Tree>,
    pub diagnostics: Vec<Diagnostic<TextRange>>,
    pub broken: Vec<TextRange>,
}

pub(crate) fn repair(reading: &mut Reading<'_>, original: &str, error: Error) {
    reading.diagnostics.push(swc::describe(&error, reading.draft.text()).map(|it| reading.draft.original_range(it)));
    reading.draft.blank(TextRange::new(0, original.len() as u32));
}
