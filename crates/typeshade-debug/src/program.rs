//! A loaded program, with the places where it can stop.

use std::path::Path;
use std::sync::Arc;

use typeshade_compiler::{Analysis, AsWritten, FileId, Location, Project, describe_io_error};
use typeshade_diagnostics::Span;
use typeshade_disk::Disk;
use typeshade_exec::interpret::{Interpreter, Limits, Mode, Statement};
use typeshade_ir::{FunctionId, Local};
use typeshade_sema::{Ty, body, lower};

pub struct Program {
    pub project: Project,
    pub analysis: Arc<Analysis>,
    pub written: AsWritten,
}

impl Program {
    pub fn load(path: &Path) -> Result<Self, String> {
        let mut project = Project::new(Arc::new(Disk));
        let cannot_read = |error| format!("cannot read `{}`: {}", path.display(), describe_io_error(&error));
        let root = project.load(path).map_err(cannot_read)?;
        if let Some(error) = project.config_errors([root]).first() {
            return Err(error.to_string());
        }
        let analysis = project.clean_analysis(root).map_err(|errors| {
            let first = errors.first().map(|error| {
                let line = project.lines(error.at.file).line_of(error.at.range.start) + 1;
                format!(": {}:{line}: {}", project.path(error.at.file).display(), error.message)
            });
            format!("the program has errors{}", first.unwrap_or_default())
        })?;
        Ok(Self { written: project.as_written(root), project, analysis })
    }

    pub const fn mode(&self) -> Mode<'_> {
        Mode { is_checked: true, draws: false, second_names: Some(&self.written.second_names) }
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        (!span.is_generated()).then(|| self.project.locate(span))
    }

    /// Counted from 0.
    pub fn line(&self, span: Span) -> Option<(FileId, u32)> {
        self.locate(span).map(|at| (at.file, self.project.lines(at.file).line_of(at.range.start)))
    }

    /// Those of every function in the file. Whether pixels can be discarded changes the code, so `draws` must be the run's.
    pub fn statements(&self, file: FileId, draws: bool) -> Vec<Statement> {
        let mut interpreter =
            Interpreter::new(&self.written.module, Limits::default()).with_mode(Mode { draws, ..self.mode() });
        let all = self.written.module.functions.keys().flat_map(|&function| interpreter.statements(function));
        all.filter(|statement| statement.at.anchor.file == file).collect()
    }

    /// The type as the author knows it: with its string keys, and the arguments of a generic class.
    pub fn declared_type(&self, function: FunctionId, local: &Local) -> Option<&Ty> {
        let db = self.project.db();
        let function = self.written.originals.get(&function).copied().unwrap_or(function);
        let instance = &lower::function_with_id(db, function)?.key.callee.instance;
        let is_same = |declared: &&body::Local| {
            instance.def.anchor.span(declared.range) == local.origin && lower::lower_type(db, &declared.ty) == local.ty
        };
        body::body(db, instance).locals.iter().find(is_same).map(|declared| &declared.ty)
    }
}
