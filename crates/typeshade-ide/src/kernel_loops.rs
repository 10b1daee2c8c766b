//! The loops of a kernel function, each with its verdict, for hover and inlay hints.

use typeshade_analysis::kernel::{Kernel, KernelLoop, Proof, Verdict, WriteForm};
use typeshade_compiler::Analysis;
use typeshade_diagnostics::{TextRange, with_and};
use typeshade_ir::{Function, FunctionId, LocalId};
use typeshade_syntax::ast::{DeclId, StmtKind};

use crate::LastGood;
use crate::item::ItemView;

pub(crate) struct ShownLoop<'a> {
    /// The whole statement, in the file as it is now.
    pub range: TextRange,
    /// After the brace that opens its body, or before a body that has none. For an array method, the line's end.
    pub body_start: u32,
    /// Its place among the loops of the function.
    pub ordinal: usize,
    pub is_stale: bool,
    analysis: &'a Analysis,
    function: &'a Function,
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
    let shown = |(ordinal, looped): (usize, &KernelLoop)| {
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
        let of_method = (!is_stale).then(|| (header, lines.line_range(lines.line_of(header.start)).end));
        let (range, body_start) = written.or(of_method)?;
        Some(ShownLoop { range, body_start, ordinal, is_stale, analysis, function: &analysis.module[id], kernel })
    };
    kernel.loops.iter().enumerate().filter_map(shown).collect()
}

impl ShownLoop<'_> {
    fn facts(&self) -> &KernelLoop {
        &self.kernel.loops[self.ordinal]
    }

    /// A few words, such as "GPU: map + reduction".
    pub fn label(&self) -> String {
        match (&self.facts().verdict, &self.kernel.obstacle) {
            (Verdict::Refused(refusal), _) => format!("CPU: {}", refusal.rule.name()),
            (Verdict::Proved(_), Some(_)) => format!("CPU: {}, held back", self.facts().description()),
            (Verdict::Proved(_), None) => format!("GPU: {}", self.facts().description()),
        }
    }

    /// Markdown that goes on from "This loop is".
    pub fn explanation(&self) -> String {
        let looped = self.facts();
        match &looped.verdict {
            Verdict::Proved(proof) => {
                let effects = with_and(&self.effects(proof));
                let what = match effects.is_empty() {
                    true => "**without effect**.".to_owned(),
                    false => format!("a **{}**: it {effects}.", looped.description()),
                };
                match &self.kernel.obstacle {
                    Some(obstacle) => format!("{what} Yet the function stays on the CPU: {}.", obstacle.reason),
                    None => what,
                }
            }
            Verdict::Refused(refusal) => {
                let stmt = self.function.body[looped.statement].origin;
                let mut reports = self.analysis.diagnostics.iter().filter(|it| it.rule == refusal.rule);
                let report = reports.find(|it| it.at.anchor == stmt.anchor && stmt.range.contains(it.at.range));
                let why = report.map_or(refusal.rule.summary(), |report| &report.message).trim_end_matches('.');
                let why = why.split_once("runs on the CPU: ").map_or(why, |(_, reason)| reason);
                format!("**sequential**, by the rule `{}`: {why}.", refusal.rule.name())
            }
        }
    }

    fn effects(&self, proof: &Proof) -> Vec<String> {
        let name = |local: LocalId| &self.function[local].name;
        let writes = proof.writes().map(|(array, write)| match write.form {
            WriteForm::Affine { .. } | WriteForm::Strided { .. } => format!("writes its own part of `{}`", name(array)),
            WriteForm::Rows { .. } => format!("writes its own row of `{}`", name(array)),
            WriteForm::Scatter(combine) => {
                format!("combines into `{}` by an atomic `{}`", name(array), combine.symbol())
            }
            WriteForm::Push => format!("appends to `{}` in order", name(array)),
        });
        let stores = proof.textures.iter().filter(|it| it.store.is_some());
        let stores = stores.map(|it| format!("writes its own texel of `{}`", name(it.texture)));
        let adds = proof.collections.iter().filter(|it| it.add.is_some());
        let adds = adds.map(|it| format!("adds to `{}`", name(it.collection)));
        let reductions = proof.reductions.iter();
        let reductions = reductions.map(|it| format!("folds `{}` by `{}`", name(it.variable), it.combine.symbol()));
        writes.chain(stores).chain(adds).chain(reductions).collect()
    }
}
