//! What the project needs to know of a file's text.

use std::any::Any;
use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, FileId, Rule, TextRange};
use typeshade_sema::{Database, scope};
use typeshade_syntax::SourceFile;

pub fn parse(text: Arc<str>) -> SourceFile {
    contained(text, typeshade_syntax::parse)
}

pub fn reparse(old: &SourceFile, text: Arc<str>) -> SourceFile {
    contained(text, |text| typeshade_syntax::reparse(old, text))
}

/// Turns a panic of the parser into a finding on the file.
fn contained(text: Arc<str>, parse: impl FnOnce(Arc<str>) -> SourceFile) -> SourceFile {
    catch_unwind(AssertUnwindSafe(|| parse(text.clone()))).unwrap_or_else(|panic| {
        let mut file = SourceFile::default();
        file.text = text;
        file.directive = Some(TextRange::default());
        file.diagnostics.push(internal_error(TextRange::default(), panic_message(&*panic)));
        file
    })
}

pub fn internal_error<At>(at: At, cause: &str) -> Diagnostic<At> {
    let mut diagnostic = Diagnostic::new(Rule::InternalError, at, format!("the compiler failed on this file: {cause}"));
    diagnostic.help("this is a fault of typeshade, not of the program; please report it with this file");
    diagnostic
}

pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a check that it depends on failed")
}

pub fn is_shader(tree: &SourceFile) -> bool {
    tree.directive.is_some() && !tree.diagnostics.iter().any(|it| it.rule == Rule::MisplacedDirective)
}

/// What the file imports or re-exports from, sorted, each once.
pub fn specifiers(db: &Database, file: FileId) -> Vec<SmolStr> {
    let mut specifiers = scope::directives(db, file).specifiers.clone();
    specifiers.sort_unstable();
    specifiers.dedup();
    specifiers
}

pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The file's name without `.shade.ts` or `.ts`.
pub fn stem(path: &Path) -> String {
    let name = name(path);
    name.strip_suffix(".shade.ts").or_else(|| name.strip_suffix(".ts")).unwrap_or(&name).to_owned()
}
