//! The loops of a kernel function, each with its place in the schedule, for hover and inlay hints.

mod words;

pub(crate) use self::words::about_function;
use typeshade_analysis::kernel::Kernel;
use typeshade_compiler::Analysis;
use typeshade_diagnostics::TextRange;
use typeshade_ir::{Function, FunctionId, Loop, Node, Stmt};
use typeshade_syntax::ast::{DeclId, StmtKind};

use crate::LastGood;
use crate::item::ItemView;

pub(crate) struct ShownLoop<'a> {
    /// The whole statement, in the file as it is now.
    pub range: TextRange,
    /// After the brace that opens its body, or before a body that has none. For an array method, the line's end.
    pub body_start: u32,
    pub looped: &'a Loop,
    pub is_stale: bool,
    analysis: &'a Analysis,
    function: &'a Function,
    /// The loop as a statement.
    stmt: &'a Stmt,
    kernel: &'a Kernel,
}

/// The core IR of a declared function. For a generic one, its first instance.
pub(crate) fn function_of(analysis: &Analysis, view: ItemView<'_>, decl: DeclId) -> Option<FunctionId> {
    let name = view.anchor.span(view.item[decl].name.range);
    let instances = analysis.module.functions.iter().filter(|(_, function)| function.origin == name);
    instances.min_by_key(|(_, function)| !function.is_kernel()).map(|(&id, _)| id)
}

/// In a function that has an error, the loops that it had before, where they are now.
pub(crate) fn kernel_loops<'a>(view: ItemView<'_>, last_good: &'a LastGood, decl: DeclId) -> Vec<ShownLoop<'a>> {
    let id = last_good.present(view.snapshot).and_then(|analysis| function_of(analysis, view, decl));
    let Some((id, facts)) = id.and_then(|id| Some((id, last_good.function(view.snapshot, id)?))) else {
        return Vec::new();
    };
    let Some(kernel) = facts.analysis.kernels.get(&id) else { return Vec::new() };
    let (analysis, is_stale) = (facts.analysis, facts.is_stale);
    let (function, mut loops) = (&analysis.module[id], Vec::new());
    function.walk(&mut |node| {
        // The loops of a helper that is written in place stand elsewhere in the file.
        if let Node::Stmt(stmt @ Stmt { kind: typeshade_ir::StmtKind::Loop(looped), .. }) = node
            && function.extent.contains(looped.header)
        {
            loops.push((stmt, &**looped));
        }
    });
    let shown = |(stmt, looped): (&'a Stmt, &'a Loop)| {
        let header = facts.locate(view.snapshot, looped.header)?.range;
        let written = view.item.stmts.values().find_map(|stmt| match stmt.kind {
            StmtKind::For { body, .. } | StmtKind::ForOf { body, .. } | StmtKind::While { body, .. } => {
                let body = view.item[body].range;
                let body_start = view.place(body).start + u32::from(view.text(body).starts_with('{'));
                Some((view.place(stmt.range), body_start)).filter(|(range, _)| range.start == header.start)
            }
            _ => None,
        });
        // An array method is a loop too. In a broken function, no statement here means that the loop is gone.
        let lines = view.snapshot.lines(view.file());
        let of_method = (!is_stale && (function.body.contains(stmt) || words::is_scheduled(kernel, looped)))
            .then(|| (header, lines.line_range(lines.line_of(header.start)).end));
        let (range, body_start) = written.or(of_method)?;
        Some(ShownLoop { range, body_start, looped, is_stale, analysis, function, stmt, kernel })
    };
    loops.into_iter().filter_map(shown).collect()
}
