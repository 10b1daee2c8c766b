//! Source maps of generated JavaScript, in version 3 of that format.

use std::path::{Path, PathBuf};

use serde_json::json;
use typeshade_codegen::js::Script;
use typeshade_codegen::mark;
use typeshade_diagnostics::{Encoding, FileId, LineIndex, Position};
use typeshade_ir::OrderedSet;

use crate::{Origin, Snapshot};

/// Where each line of a module's CPU tier comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceMap {
    /// The path of the module's [`crate::Output`].
    pub output: PathBuf,
    /// Each with its text, if it is on no disk.
    sources: Vec<(PathBuf, Option<String>)>,
    mappings: String,
}

impl SourceMap {
    pub(crate) fn new(snapshot: &Snapshot, output: PathBuf, script: &Script) -> Self {
        let lines = LineIndex::new(script.text.as_str().into());
        let mut origins: Vec<Option<(FileId, Position)>> = vec![None; lines.line_count() as usize];
        // A statement comes after those around it, so each line ends up with its innermost.
        for mapping in &script.mappings {
            let at = snapshot.locate(mapping.source);
            let origin = (at.file, snapshot.lines(at.file).position(at.range.start, Encoding::Utf16));
            let [first, last] = [mapping.generated.start, mapping.generated.end].map(|it| lines.line_of(it) as usize);
            origins[first..=last].fill(Some(origin));
        }
        let (mut files, mut mappings, mut previous) = (OrderedSet::default(), Vec::new(), [0; 3]);
        for origin in origins {
            // A segment with only a column says that the line has no source.
            let mut deltas = vec![0];
            if let Some((file, Position { line, column })) = origin {
                let now = [files.insert_full(file).0 as i64, line.into(), column.into()];
                deltas.extend(now.iter().zip(std::mem::replace(&mut previous, now)).map(|(now, before)| now - before));
            }
            deltas.into_iter().for_each(|delta| _ = vlq::encode(delta, &mut mappings));
            mappings.push(b';');
        }
        let source = |file: FileId| {
            let is_built_in = snapshot.origin(file) == Origin::BuiltIn;
            (snapshot.path(file).to_owned(), is_built_in.then(|| snapshot.text(file).to_owned()))
        };
        let (sources, mappings) = (files.into_iter().map(source).collect(), String::from_utf8_lossy(&mappings).into());
        Self { output, sources, mappings }
    }

    /// For a map that is kept in `folder`, which is a canonical path.
    pub fn to_json(&self, folder: &Path) -> String {
        let relative = |(path, _): &(PathBuf, _)| {
            let path = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.clone());
            path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        };
        let map = json!({
            "generatedBy": mark::GENERATOR,
            "version": 3,
            "sources": Vec::from_iter(self.sources.iter().map(relative)),
            "sourcesContent": Vec::from_iter(self.sources.iter().map(|(_, text)| text)),
            "names": [],
            "mappings": self.mappings,
        });
        format!("{map:#}\n")
    }
}
