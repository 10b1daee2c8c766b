//! The project that a command's paths name.

use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use typeshade_compiler::{ConfigError, FileId, Finding, Project};
use typeshade_disk::{Disk, Found, find_shaders};

use crate::args::Verdicts;
use crate::console::{self, Exit, Failure};
use crate::render;

pub struct Workspace {
    /// Never freed: the process ends with the command, and that is quicker.
    pub project: ManuallyDrop<Project>,
    /// The files that the paths name, each once.
    pub roots: Vec<FileId>,
    /// [`Exit::CouldNotRun`] when some file was unreadable. The others are still worked on.
    pub exit: Exit,
    paths: Vec<PathBuf>,
    /// Canonical paths, each with the way in which the user would write it. The first is the current folder.
    spellings: Vec<(PathBuf, PathBuf)>,
}

impl Workspace {
    /// Loads nothing yet. With no paths, it is the current folder.
    pub fn new(paths: &[PathBuf], verdicts: Verdicts) -> Self {
        let mut project = ManuallyDrop::new(Project::new(Arc::new(Disk)));
        if verdicts.portable {
            project.require_portable();
        }
        let here = project.canonical_path(Path::new("."));
        let elsewhere = paths.iter().filter(|path| path.starts_with(".."));
        let elsewhere = elsewhere.map(|path| (project.canonical_path(path), path.clone()));
        let spellings = std::iter::once((here, PathBuf::new())).chain(elsewhere).collect();
        let paths = if paths.is_empty() { vec![".".into()] } else { paths.to_vec() };
        Self { project, roots: Vec::new(), exit: Exit::Done, paths, spellings }
    }

    pub fn open(paths: &[PathBuf], verdicts: Verdicts) -> Result<Self, Failure> {
        let mut workspace = Self::new(paths, verdicts);
        let found = workspace.find();
        let unreadable = workspace.load(&found);
        workspace.note_misnamed(&found);
        workspace.check_loaded(unreadable)?;
        Ok(workspace)
    }

    /// A shader that the search left out must not pass for one that is in order. One that is imported is read anyway.
    fn note_misnamed(&self, found: &Found) {
        for path in found.misnamed().iter().filter(|path| self.project.file_at(path).is_none()) {
            let name = console::one_line(&self.show(path));
            console::note(format!("skipped `{name}`: a search takes only `*.shade.ts`, so rename it or give its path"));
        }
    }

    /// A workspace of one file with this text, whatever is saved at `path`.
    pub fn with_text(path: &Path, text: &str, verdicts: Verdicts) -> Result<Self, Failure> {
        let mut workspace = Self::new(&[path.to_owned()], verdicts);
        workspace.roots = vec![workspace.project.set_text(path, text)];
        workspace.check_loaded(Vec::new())?;
        Ok(workspace)
    }

    pub fn find(&mut self) -> Found {
        find_shaders(&mut self.project, &self.paths)
    }

    /// Makes the found files the roots, and returns a failure for each that cannot be read.
    pub fn load(&mut self, found: &Found) -> Vec<Failure> {
        let cannot_search = |(path, why): &(PathBuf, String)| format!("cannot search `{}`: {why}", self.show(path));
        let mut failures: Vec<Failure> = found.unreadable.iter().map(cannot_search).map(Failure::new).collect();
        self.roots.clear();
        for (path, outcome) in found.files.iter().zip(self.project.load_all(&found.files)) {
            match outcome {
                Ok(root) => self.roots.push(root),
                Err(error) => failures.push(self.failure("read", path, &error)),
            }
        }
        self.roots.sort_unstable_by_key(|&root| self.project.path(root));
        self.roots.dedup();
        failures
    }

    /// Names the unreadable files, and fails when there is nothing to work on, or when settings are broken.
    pub fn check_loaded(&mut self, mut failures: Vec<Failure>) -> Result<(), Failure> {
        let files = self.project.import_closure(&self.roots).into_iter().map(|(file, _)| file);
        let broken_settings = self.project.config_errors(files);
        let can_go_on = broken_settings.is_empty() && !self.roots.is_empty();
        failures.extend(broken_settings.into_iter().map(|error| {
            Failure::new(ConfigError { path: self.show(&error.path).into(), ..error.clone() }.to_string())
        }));
        let fatal = (!can_go_on).then(|| failures.pop().unwrap_or_else(|| self.nothing_found()));
        self.exit = failures.into_iter().map(Failure::report).max().unwrap_or(Exit::Done);
        fatal.map_or(Ok(()), Err)
    }

    fn nothing_found(&self) -> Failure {
        let places: Vec<String> = self.paths.iter().map(|path| format!("`{}`", path.display())).collect();
        Failure::new(format!("found no `*.shade.ts` file in {}", places.join(", ")))
    }

    pub fn failure(&self, verb: &str, path: &Path, error: &io::Error) -> Failure {
        Failure::io(format_args!("cannot {verb} `{}`", self.show(path)), error)
    }

    /// A path for the user: relative where it can be, with `/` between its parts.
    pub fn show(&self, path: &Path) -> String {
        let respell = |(base, spelling): &(PathBuf, PathBuf)| {
            Some(spelling.components().chain(path.strip_prefix(base).ok()?.components()).collect::<PathBuf>())
        };
        let shown = self.spellings.iter().find_map(respell);
        shown.as_deref().unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn name(&self, file: FileId) -> String {
        self.show(self.project.path(file))
    }

    /// Shows findings on standard error, for the commands whose result is something else.
    pub fn tell(&self, findings: &[Finding]) {
        console::tell(&render::text::findings(self, findings, true));
    }
}

/// If a command is to read standard input, the path at which its text counts as saved.
pub fn input_path<'a>(paths: &[PathBuf], stdin_filename: Option<&'a Path>) -> Result<Option<&'a Path>, Failure> {
    let is_input = |path: &PathBuf| path.as_os_str() == "-";
    if stdin_filename.is_none() && !paths.iter().any(is_input) {
        return Ok(None);
    }
    if !paths.iter().all(is_input) {
        return Err(Failure::new("standard input is read alone, with no other path"));
    }
    Ok(Some(stdin_filename.unwrap_or(Path::new("stdin.shade.ts"))))
}
