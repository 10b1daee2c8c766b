//! Code from the releases in which every assignment copied an object: its sign, and how to say what it means.

use typeshade_diagnostics::{FileId, Fix, Span, TextRange};
use typeshade_syntax::ast::{DeclKind, ExprId, PatternId, StmtKind};
use typeshade_syntax::tokens;

use super::{Site, marks};
use crate::decl::{self, FunctionKind};
use crate::scope::Space;
use crate::{Database, Ty};

/// The first `@inout` or `@out` on an object, which only code that is written for copies needs.
pub fn object_mark(db: &Database, file: FileId) -> Option<TextRange> {
    Site::all(db, file).find_map(|site| {
        site.item.decls.iter().find_map(|(id, decl)| {
            let (DeclKind::Function { function, .. } | DeclKind::Method { function, .. }) = decl.kind else {
                return None;
            };
            let marks = marks::of_function(site, id, function);
            if marks.is_empty() {
                return None;
            }
            let signature = decl::signature(db, &decl::instance_to_show(db, site.def(id))?);
            let is_object = |position: usize| signature.params.get(position).is_some_and(|it| it.ty.is_object());
            let mark = marks.iter().find(|mark| is_object(mark.position) && signature.kind != FunctionKind::Kernel)?;
            Some(mark.at.shifted(site.range.start))
        })
    })
}

/// The fixes of a `write` that is seen through the second name which `name` declares: a real copy, and a `const`.
pub fn second_name_fixes(db: &Database, name: Span, write: Span) -> Vec<Fix<TextRange>> {
    let Some(site) = Site::in_file(db, name.anchor) else { return Vec::new() };
    let Some(owner) = site.holder(name.range) else { return Vec::new() };
    let (item, word) = (site.item, site.text(name.range));
    let Some(declaration) = declaration(site, name.range) else { return Vec::new() };
    let mut fixes = Vec::new();

    let ty = |value: ExprId| site.body(owner).map(|body| body.ty(value));
    let can_clone = |ty: &Ty| !decl::facts(db, ty).has_behaviour && !site.may_hide(owner, Space::Value, CLONE);
    if let Some(value) = declaration.value.filter(|&value| ty(value).is_some_and(can_clone)) {
        let edit = site.edit(item[value].range, format!("{CLONE}({})", site.expr_text(value)));
        fixes.push(Fix::suggestion(format!("Make `{word}` a copy"), vec![edit]));
    }

    // A `const` says that a write through the name is meant for the object. It says nothing of other writes.
    let written = if write.anchor == name.anchor { site.text(write.range) } else { "" };
    let words: Vec<&str> = tokens(written).map(|token| token.range.slice(written)).collect();
    let mut target = words.iter().take_while(|it| !it.ends_with('='));
    let is_written_through = target.any(|it| *it == word);
    if let Some(keyword) = declaration.keyword.filter(|_| is_written_through) {
        let edit = site.edit(keyword, "const");
        fixes.push(Fix::suggestion(format!("Declare `{word}` with `const`, and keep it a second name"), vec![edit]));
    }
    fixes
}

const CLONE: &str = "structuredClone";

struct Declaration {
    /// What the name, or the pattern that holds it, is given.
    value: Option<ExprId>,
    /// The `let`, if it declares nothing else.
    keyword: Option<TextRange>,
}

fn declaration(site: Site<'_>, name: TextRange) -> Option<Declaration> {
    let item = site.item;
    let keyword = |stmt: TextRange, pattern: PatternId| {
        let head = site.text(TextRange::new(stmt.start, item[pattern].range.start));
        let found = tokens(head).find(|token| token.range.slice(head) == "let")?;
        (item[pattern].range == name).then(|| found.range.shifted(stmt.start))
    };
    item.stmts.values().find_map(|stmt| match &stmt.kind {
        StmtKind::Let { bindings, .. } => {
            let binding = bindings.iter().find(|it| item[it.pattern].range.contains(name))?;
            let keyword = keyword(stmt.range, binding.pattern).filter(|_| bindings.len() == 1);
            Some(Declaration { value: binding.init, keyword })
        }
        &StmtKind::ForOf { pattern, .. } if item[pattern].range.contains(name) => {
            Some(Declaration { value: None, keyword: keyword(stmt.range, pattern) })
        }
        _ => None,
    })
}
