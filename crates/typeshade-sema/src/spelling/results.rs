//! Rewrites a function with `@inout` or `@out` values into one that returns them, and its calls into assignments.

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Edit, FileId, TextRange};
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, Function, FunctionBody, Item, StmtId, StmtKind};

use super::Site;
use super::marks::{Mark, exprs_of, marked_arguments};
use crate::body::{Body, Callee, Meaning};
use crate::db::tree;
use crate::{Database, Ty};

/// Every hint of a function carries its whole fix, which therefore must stay small.
const MAX_CALLS: usize = 100;

/// Where each name of a file is mentioned, found when the first marked function asks.
pub(super) struct Calls<'a> {
    file: Option<(&'a Database, FileId)>,
    mentions: Option<FxHashMap<&'a str, Vec<(Site<'a>, ExprId)>>>,
}

impl<'a> Calls<'a> {
    pub const fn in_file(db: &'a Database, file: FileId) -> Self {
        Self { file: Some((db, file)), mentions: None }
    }

    /// With these, no function is rewritten.
    pub const fn unknown() -> Self {
        Self { file: None, mentions: None }
    }

    /// `None` if the name is exported, or if a mention might be hidden in code that was not read.
    fn mentions(&mut self, name: &str) -> Option<impl ExactSizeIterator<Item = (Site<'a>, ExprId)>> {
        let (db, file) = self.file?;
        let mentions = self.mentions.get_or_insert_with(|| {
            let sites: Vec<Site<'a>> = Site::all(db, file).collect();
            let mut mentions: FxHashMap<&str, Vec<_>> = FxHashMap::default();
            for &site in &sites {
                for (id, expr) in site.item.exprs.iter() {
                    if let ExprKind::Name(name) = &expr.kind {
                        mentions.entry(name).or_default().push((site, id));
                    }
                }
            }
            for decl in sites.iter().flat_map(|site| site.item.decls.values()) {
                if let DeclKind::ExportList { names } = &decl.kind {
                    names.iter().for_each(|name| _ = mentions.remove(name.original.text.as_str()));
                }
            }
            if !tree(db, file).diagnostics.is_empty() || sites.iter().any(|site| !site.item.diagnostics.is_empty()) {
                mentions.clear();
            }
            mentions
        });
        Some(mentions.get(name)?.iter().copied())
    }
}

/// The edits, unless the function or one of its calls would come to mean something else.
pub(super) fn rewrite(
    site: Site<'_>,
    id: DeclId,
    body: &Body,
    marks: &[Mark],
    calls: &mut Calls<'_>,
) -> Option<Vec<Edit<TextRange>>> {
    let decl = &site.item[id];
    let ty = |mark: &Mark| &body[body.params[mark.position]].ty;
    // The elements of a tuple have one type, and callers in other files are out of sight.
    let is_simple = body.result == Ty::Void
        && marks.iter().all(|mark| ty(mark) == ty(&marks[0]))
        && !body.params.iter().any(|&param| matches!(body[param].ty, Ty::Function(_)))
        && decl.parent.is_none()
        && !decl.modifiers.is_exported;
    if !is_simple || !is_only_assigned_whole(site, id, body, marks) {
        return None;
    }
    let mut edits = rewrite_function(site, &site.item[decl.function()?], body, marks)?;
    for (caller, callee) in calls.mentions(&decl.name.text).filter(|it| it.len() <= MAX_CALLS)? {
        edits.push(rewrite_call(caller, callee, site.def(id), marks)?);
    }
    Some(edits)
}

/// A plain parameter is no place: no part of it can be written, and it cannot be passed for a marked one.
fn is_only_assigned_whole(site: Site<'_>, id: DeclId, body: &Body, marks: &[Mark]) -> bool {
    let item = site.item;
    let is_inout = |expr: ExprId| {
        marks
            .iter()
            .any(|mark| !mark.is_out && *body.meaning(root(item, expr)) == Meaning::Local(body.params[mark.position]))
    };
    let targets = exprs_of(site, id).flat_map(|expr| match item[expr].kind {
        ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => match &item[target].kind {
            ExprKind::List(targets) => targets.to_vec(),
            _ => vec![target],
        },
        _ => Vec::new(),
    });
    let parts = targets.filter(|&target| root(item, target) != item.bare(target));
    !parts.chain(marked_arguments(site, id, body)).any(is_inout)
}

fn root(item: &Item, place: ExprId) -> ExprId {
    match item[item.bare(place)].kind {
        ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => root(item, object),
        _ => item.bare(place),
    }
}

/// One text, or a list of several.
fn tuple<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    match &parts.collect::<Vec<_>>()[..] {
        [single] => (*single).to_owned(),
        parts => format!("[{}]", parts.join(", ")),
    }
}

fn rewrite_function(site: Site<'_>, function: &Function, body: &Body, marks: &[Mark]) -> Option<Vec<Edit<TextRange>>> {
    let item = site.item;
    let FunctionBody::Block(block) = function.body else { return None };
    let StmtKind::Block(statements) = &item[block].kind else { return None };
    let name = |mark: &Mark| body[body.params[mark.position]].name.as_str();
    let declared = |mark: &Mark| format!("{}: {}", name(mark), site.text(mark.ty));
    // A `return` must not see an inner variable of the same name.
    let is_shadowed = |mark: &Mark| body.locals.iter().filter(|local| local.name == name(mark)).count() > 1;
    if marks.iter().any(is_shadowed) || !body.closures.is_empty() {
        return None;
    }
    let params = function.params.iter().enumerate().filter_map(|(position, param)| {
        match marks.iter().find(|mark| mark.position == position) {
            Some(mark) => (!mark.is_out).then(|| declared(mark)),
            None => Some(site.text(param.range).to_owned()),
        }
    });
    let head = TextRange::new(
        function.params_range.start,
        function.result.map_or(function.params_range, |it| item[it].range).end,
    );
    let result = tuple(marks.iter().map(|mark| site.text(mark.ty)));
    let mut edits = vec![site.edit(head, format!("({}): {result}", params.collect::<Vec<_>>().join(", ")))];

    let (first, last) = (item[*statements.first()?].range, item[*statements.last()?].range);
    let gap = site.text(TextRange::new(item[block].range.start + 1, first.start));
    let separator = gap.rfind('\n').map_or(" ", |at| &gap[at..]);
    let separator = if separator.trim().is_empty() { separator } else { "\n" };
    let locals: String =
        marks.iter().filter(|it| it.is_out).map(|it| format!("{separator}let {};", declared(it))).collect();
    edits.extend((!locals.is_empty()).then(|| site.edit(TextRange::empty(item[block].range.start + 1), locals)));
    let returned = format!("return {};", tuple(marks.iter().map(name)));
    for statement in item.stmts.values() {
        match statement.kind {
            StmtKind::Return(None) => edits.push(site.edit(statement.range, &returned)),
            StmtKind::Return(Some(_)) => return None,
            _ => {}
        }
    }
    if body.falls_off {
        // After any comment that ends the last line.
        let tail = site.text(TextRange::new(last.end, item[block].range.end - 1)).trim_end();
        let needs_break = !separator.starts_with('\n') && (!tail.is_empty() || !site.text(last).ends_with(';'));
        let text = format!("{}{returned}", if needs_break { "\n" } else { separator });
        edits.push(site.edit(TextRange::empty(last.end + tail.len() as u32), text));
    }
    Some(edits)
}

fn rewrite_call(site: Site<'_>, callee: ExprId, def: crate::DefId, marks: &[Mark]) -> Option<Edit<TextRange>> {
    let item = site.item;
    let body = site.body(site.owner(callee)?)?;
    let (statement, call, args) = item.stmts.iter().find_map(|(statement, it)| {
        let StmtKind::Expr(call) = it.kind else { return None };
        let ExprKind::Call { callee: called, args, .. } = &item[call].kind else { return None };
        (*called == callee).then_some((statement, call, args))
    })?;
    let args: Vec<ExprId> = args.iter().map(|&arg| body.without_ref(item, arg)).collect();
    let is_the_function =
        matches!(body.meaning(call), Meaning::Call(it) if matches!(&**it, Callee::Function(it) if it.def == def));
    let places: Vec<ExprId> = marks.iter().map(|mark| args.get(mark.position).copied()).collect::<Option<_>>()?;
    // A place is now found twice, so nothing that its indexes read may change in between.
    let is_steady = |part: ExprId| match body.meaning(part) {
        meaning @ Meaning::Local(local) => {
            !body[*local].ty.is_object() && !places.iter().any(|&place| body.meaning(root(item, place)) == meaning)
        }
        meaning => !matches!(meaning, Meaning::Global(_)),
    };
    let indexes = places.iter().flat_map(|&place| site.parts(place)).filter_map(|part| match item[part].kind {
        ExprKind::Index { index, .. } => Some(index),
        _ => None,
    });
    if !is_the_function
        || args.iter().any(|&arg| site.may_write(body, arg))
        || !indexes.flat_map(|it| site.parts(it)).all(is_steady)
    {
        return None;
    }
    let passed =
        args.iter().enumerate().filter(|(at, _)| !marks.iter().any(|mark| mark.is_out && mark.position == *at));
    let passed: Vec<&str> = passed.map(|(_, &arg)| site.expr_text(arg)).collect();
    let target = tuple(places.iter().map(|&place| site.expr_text(place)));
    let guard = if target.starts_with(['[', '(']) && follows_open_statement(site, statement) { ";" } else { "" };
    Some(site.edit(item[call].range, format!("{guard}{target} = {}({})", site.expr_text(callee), passed.join(", "))))
}

/// Whether the statement before it has no semicolon, and so would run on into a bracket.
fn follows_open_statement(site: Site<'_>, statement: StmtId) -> bool {
    let item = site.item;
    let lists = item.stmts.values().flat_map(|it| match &it.kind {
        StmtKind::Block(list) => vec![&list[..]],
        StmtKind::Switch { cases, .. } => cases.iter().map(|case| &case.body[..]).collect(),
        _ => Vec::new(),
    });
    lists
        .flat_map(|list| list.windows(2))
        .any(|pair| pair[1] == statement && !site.text(item[pair[0]].range).ends_with(';'))
}
