//! A project written as one string.
//!
//! A line `//- /path` starts a file, and text before the first is `/main.shade.ts`. A `.ts` file gets the directive
//! unless it has one. `$0` is the cursor, and `«text»` marks a range.

use std::path::Path;
use std::sync::Arc;

use typeshade_compiler::{CheckOptions, MemoryFiles, Project, Snapshot, apply_edits, threads};
use typeshade_diagnostics::{Edit, FileId, Location, TextRange};
use typeshade_sema::Database;

const DIRECTIVE: &str = "\"use typeshade\";\n";

pub struct Fixture {
    pub project: Project,
    /// The shaders, in written order.
    pub files: Vec<FileId>,
    /// The file with the cursor, or the first.
    pub file: FileId,
    pub offset: u32,
    /// In written order.
    pub marks: Vec<Location>,
}

/// Runs `test` on the project that `source` describes, on a stack that is big enough.
pub fn with<R: Send>(source: &str, test: impl FnOnce(&mut Fixture) -> R + Send) -> R {
    threads::on_big_stack(|| test(&mut Fixture::new(source)))
}

impl Fixture {
    fn new(source: &str) -> Self {
        let parts: Vec<_> = files_of(source).into_iter().map(|(path, text)| (path, Marked::new(&text))).collect();
        let disk = MemoryFiles::new(parts.iter().map(|(path, marked)| (path, marked.text.clone())));
        let mut project = Project::with_database(Arc::new(disk), Database::for_editor(None));
        let (mut files, mut cursor, mut marks) = (Vec::new(), None, Vec::new());
        for (path, marked) in parts.iter().filter(|(path, _)| path.ends_with(".ts")) {
            let file = project.load(Path::new(path)).expect("the file was just written");
            files.push(file);
            cursor = cursor.or(marked.cursor.map(|offset| (file, offset)));
            marks.extend(marked.ranges.iter().map(|&range| Location { file, range }));
        }
        let (file, offset) = cursor.unwrap_or((files[0], 0));
        Self { project, files, file, offset, marks }
    }

    /// Asks a feature about the cursor.
    pub fn ask<R>(&self, feature: impl FnOnce(&Snapshot, FileId, u32) -> R) -> R {
        feature(&self.project, self.file, self.offset)
    }

    pub fn text(&self, at: Location) -> &str {
        at.range.slice(self.project.text(at.file))
    }

    /// The messages of the project's errors.
    pub fn errors(&self) -> Vec<String> {
        let findings = self.project.check(&self.files, &CheckOptions::default()).findings;
        findings.into_iter().filter(|finding| finding.is_error()).map(|finding| finding.message).collect()
    }

    pub fn apply(&mut self, edits: &[Edit<Location>]) {
        for &file in &self.files {
            let text = apply_edits(self.project.lines(file), edits.iter().filter(|edit| edit.at.file == file));
            let path = self.project.path(file).to_owned();
            self.project.set_text(path, text);
        }
    }

    /// Asserts that the shaders of `expected`, written as a fixture, have that text.
    #[track_caller]
    pub fn assert_texts(&self, expected: &str) {
        for (path, text) in files_of(expected) {
            let file = self.project.file_at(Path::new(&path)).expect("the fixture has this file");
            assert_eq!(self.project.text(file), text, "in {path}");
        }
    }

    /// Asserts that `found` are the marked ranges, in any order.
    #[track_caller]
    pub fn assert_marks(&self, found: impl IntoIterator<Item = Location>) {
        let found: Vec<Location> = found.into_iter().collect();
        for &file in &self.files {
            assert_eq!(self.marked(file, &found), self.marked(file, &self.marks));
        }
        assert_eq!(found.len(), self.marks.len());
    }

    fn marked(&self, file: FileId, ranges: &[Location]) -> String {
        let ends =
            ranges.iter().filter(|at| at.file == file).flat_map(|at| [(at.range.start, "«"), (at.range.end, "»")]);
        let edits: Vec<_> =
            ends.map(|(at, sign)| Edit::new(Location { file, range: TextRange::empty(at) }, sign)).collect();
        apply_edits(self.project.lines(file), &edits)
    }
}

/// Each path with its text, which has lost the indentation that all lines share.
fn files_of(source: &str) -> Vec<(String, String)> {
    let lines = || source.lines().skip_while(|line| line.is_empty());
    let indents = lines().filter(|line| !line.trim().is_empty()).map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    let mut files: Vec<(String, String)> = Vec::new();
    for line in lines().map(|line| line.get(indent..).unwrap_or_default()) {
        match (line.strip_prefix("//- "), files.last_mut()) {
            (Some(path), _) => files.push((path.to_owned(), String::new())),
            (None, Some((_, text))) => *text += &format!("{line}\n"),
            (None, None) => files.push(("/main.shade.ts".to_owned(), format!("{line}\n"))),
        }
    }
    for (path, text) in &mut files {
        let directive = if path.ends_with(".ts") && !text.contains("use typeshade") { DIRECTIVE } else { "" };
        *text = format!("{directive}{}\n", text.trim_end_matches('\n'));
    }
    files
}

struct Marked {
    text: String,
    cursor: Option<u32>,
    ranges: Vec<TextRange>,
}

impl Marked {
    fn new(source: &str) -> Self {
        let mut marked = Self { text: String::new(), cursor: None, ranges: Vec::new() };
        let mut open = Vec::new();
        for letter in source.replace("$0", "\0").chars() {
            let at = marked.text.len() as u32;
            match letter {
                '\0' => marked.cursor = Some(at),
                '«' => open.push(at),
                '»' => marked.ranges.push(TextRange::new(open.pop().expect("a `»` follows a `«`"), at)),
                _ => marked.text.push(letter),
            }
        }
        marked.ranges.sort();
        marked
    }
}
