//! Hover: a declaration, its documentation, and what it means on a GPU.

mod function;
mod instance;
mod layout;
mod values;

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_ir::{Builtin, BuiltinClass};
use typeshade_sema::decl;
use typeshade_syntax::ast::ExprKind;

use crate::instances::shown_class;
use crate::item::ItemView;
use crate::occurrences::occurrence_at;
use crate::{Definition, Kind, LastGood, render};

/// What the letters in the signatures of built-ins stand for.
pub(crate) const LETTERS: [(&str, &str); 13] = [
    ("F", "`f32` or a vector of it"),
    ("V", "a vector of `f32`"),
    ("D", "`f64` or a vector of it"),
    ("Q", "a vector of `f64`"),
    ("I", "an integer or a vector of them"),
    ("S", "`f32`, `i32` or a vector of them"),
    ("N", "`f32`, an integer or a vector of them"),
    ("W", "a vector of `f32` or of integers"),
    ("B", "`bool` or a vector of it"),
    ("T", "any scalar or vector"),
    ("E", "its element"),
    ("J", "its shape in `i32`"),
    ("C", "its shape in `bool`"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: TextRange,
    pub markdown: String,
}

pub fn hover(snapshot: &Snapshot, file: FileId, last_good: &LastGood, offset: u32) -> Option<Hover> {
    let view = ItemView::at(snapshot, file, offset)?;
    on_name(view, last_good, offset)
        .or_else(|| function::on_loop(view, last_good, offset))
        .or_else(|| on_unnamed_value(view, offset))
        .or_else(|| on_super(view, offset))
}

fn on_name(view: ItemView<'_>, last_good: &LastGood, offset: u32) -> Option<Hover> {
    let (snapshot, file) = (view.snapshot, view.file());
    let occurrence = occurrence_at(snapshot, file, offset)?;
    let definition = &occurrence.definition;
    let mut declaration = render::declaration(snapshot, definition, occurrence.range.slice(snapshot.text(file)));
    let value = values::constant(snapshot, definition).or_else(|| values::predeclared(view, &occurrence));
    declaration.extend(value.map(|value| format!(" = {value}")));
    if let Some(here) = instance::at_use(view, &occurrence) {
        let tells_more = definition.is_builtin() || definition.kind(snapshot) == Kind::Class;
        declaration = if tells_more { format!("{here}\n\n{declaration}") } else { here };
    }
    let insight = match (definition, definition.kind(snapshot)) {
        (&Definition::Builtin(builtin), _) => explain_letters(builtin),
        (&Definition::Def(def), Kind::Function) if def.file() == file => function::describe(snapshot, last_good, def),
        (&Definition::Def(def), Kind::Function) => {
            let mut of_its_file = LastGood::default();
            of_its_file.note(snapshot, def.file());
            function::describe(snapshot, &of_its_file, def)
        }
        (&Definition::Def(def), Kind::Class | Kind::Interface | Kind::Alias) => layout::of_type(snapshot, def),
        (&Definition::Def(def), Kind::Field) => layout::of_field(snapshot, def),
        (&Definition::Def(def), Kind::Resource | Kind::Constant | Kind::Variable) => {
            values::global(snapshot, last_good, def)
        }
        (Definition::Local(_), _) => instance::of_local(snapshot, definition),
        _ => None,
    };
    let sections = [Some(code("typescript", &declaration)), render::documentation(snapshot, definition), insight];
    let markdown = sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n---\n\n");
    Some(Hover { range: occurrence.range, markdown })
}

/// The type of a number depends on how it is used, so that is worth showing.
fn on_unnamed_value(view: ItemView<'_>, offset: u32) -> Option<Hover> {
    let id = view.expr_at(offset).filter(|&id| matches!(view.item[id].kind, ExprKind::Number(_) | ExprKind::This))?;
    let ty = Some(view.body_at(offset)?.1.ty(id)).filter(|ty| !ty.is_error())?;
    let range = view.item[id].range;
    Some(Hover { range: view.place(range), markdown: code("typescript", &format!("{}: {ty}", view.text(range))) })
}

fn on_super(view: ItemView<'_>, offset: u32) -> Option<Hover> {
    let (db, id) = (view.snapshot.db(), view.expr_at(offset).filter(|&id| view.item[id].kind == ExprKind::Super)?);
    let base = &decl::shape(db, &shown_class(db, view.class_at(offset)?)?).layers.iter().nth_back(1)?.ty;
    Some(Hover {
        range: view.place(view.item[id].range),
        markdown: code("typescript", &format!("super: {}", base.name)),
    })
}

/// Whether its signatures use the [`LETTERS`].
fn has_letters(builtin: Builtin) -> bool {
    matches!(builtin.class(), BuiltinClass::Math | BuiltinClass::Derivative | BuiltinClass::Subgroup)
        && builtin != Builtin::Bitcast
}

fn explain_letters(builtin: Builtin) -> Option<String> {
    let words = || builtin.signatures().iter().flat_map(|form| form.split(|letter: char| !letter.is_alphanumeric()));
    let used = LETTERS.iter().filter(|(letter, _)| words().any(|word| word == *letter));
    let meanings: Vec<String> = used.map(|(letter, meaning)| format!("`{letter}` is {meaning}")).collect();
    (has_letters(builtin) && !meanings.is_empty()).then(|| meanings.join("; ") + ".")
}

/// A fenced block that no text inside it can end.
fn code(language: &str, text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Some editors show Markdown as it is written, so its columns are padded. The last may be long, and is left open.
fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let escaped = |row: [String; N]| row.map(|cell| cell.replace('|', "\\|").replace(['\r', '\n'], " "));
    let mut rows: Vec<[String; N]> = std::iter::once(head.map(str::to_owned)).chain(rows).map(escaped).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().filter(|_| column + 1 < N);
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    rows.insert(1, widths.map(|width| format!(":{}", "-".repeat(width.max(3) - 1))));
    let line = |row: &[String; N]| {
        row.iter()
            .zip(widths)
            .map(|(cell, width)| format!("| {cell:width$} "))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Each name as code, with commas between them.
fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
