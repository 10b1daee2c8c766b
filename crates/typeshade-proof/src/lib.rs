//! Decides which loops of a kernel function run in parallel, and in which steps.
//!
//! | Part | Job |
//! | --- | --- |
//! | `inline` | Writes the calls of array helpers and of other kernel functions in place |
//! | `schedule` | Our proof, by ranges. It gives the steps, or says why a loop stays sequential. |
//! | `dialect` | The reference's rules, for `portable` and for the hint `not-portable` |
//! | `grown` | What keeps a function that grows its result on the CPU |
//! | `witness` | Finds two iterations that meet |
//! | `report` | Puts the findings of both proofs into words and edits |

mod code;
mod context;
mod dialect;
mod grown;
mod inline;
mod report;
mod schedule;
mod witness;

use std::sync::Arc;

use typeshade_analysis::effects::EffectLookup;
use typeshade_analysis::kernel::{Dialect, Fold, Kernel, Obstacle, Role};
use typeshade_analysis::survey::Survey;
use typeshade_diagnostics::{Diagnostic, Rule, SourceText, Span};
use typeshade_ir::{Definitions, Expr, ExprKind, FunctionId, LocalId, Node};

use crate::context::Context;
use crate::dialect::shape::judge_function;
use crate::dialect::{gpu_form, growth};
use crate::report::Text;
use crate::schedule::{Options, Scheduled};

/// A strict kernel function. Neither it nor a function that it calls may have an error.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub module: &'a dyn Definitions,
    pub effects: &'a dyn EffectLookup,
    pub source: &'a dyn SourceText,
    pub id: FunctionId,
    pub is_portable: bool,
}

/// The findings on its loops. One that the dialect accepts whole costs no schedule.
pub fn check(subject: Subject<'_>) -> Vec<Diagnostic> {
    let (dialect, findings) = match by_dialect(subject) {
        Ok(judged) => judged,
        Err(error) => return vec![*error],
    };
    let is_accepted = dialect.obstacle.is_none() && (subject.is_portable || !hides_loops(subject, &dialect));
    if is_accepted {
        return findings;
    }
    let (kernel, own_findings) = scheduled(subject, dialect, false);
    let lacks_only_a_form = kernel.dialect.obstacle.as_ref().is_some_and(|it| it.rule == Rule::NoGpuForm);
    let findings = findings.into_iter().map(|finding| report::with_true_help(finding, &kernel));
    match kernel.own_obstacle {
        _ if subject.is_portable => findings.collect(),
        None => findings.map(report::not_portable).collect(),
        // Code that the dialect has proved gets no warning.
        Some(_) if lacks_only_a_form => own_findings.into_iter().map(report::as_note).collect(),
        Some(_) => own_findings,
    }
}

/// All that is known of it, unless [`check`] finds an error.
pub fn kernel(subject: Subject<'_>) -> Option<Kernel> {
    let (dialect, _) = by_dialect(subject).ok()?;
    Some(scheduled(subject, dialect, true).0)
}

impl<'a> Subject<'a> {
    fn context(self) -> Context<'a> {
        Context::new(self.module, self.effects, &self.module[self.id], self.effects.body(self.id))
    }
}

fn by_dialect(subject: Subject<'_>) -> Result<(Dialect, Vec<Diagnostic>), Box<Diagnostic>> {
    let context = &subject.context();
    let text = &Text { context, source: subject.source };
    let (mut dialect, judged) = judge_function(context);
    if let Some(error) = report::workgroup_error(text, &dialect) {
        return Err(Box::new(error));
    }
    let mut findings = report::breaches(text, &mut dialect, &judged);
    if subject.is_portable {
        findings.extend(report::grids(text, &dialect, &judged));
    }
    let unbounded = match growth::check(context, &dialect) {
        Ok(unbounded) => unbounded,
        Err(error) if subject.is_portable => return Err(error),
        Err(error) => {
            findings.push(report::refused_by_dialect(*error, &mut dialect.obstacle));
            None
        }
    };
    if dialect.obstacle.is_none()
        && let Some(missing) = (grown::unproved_index(context).or(unbounded))
            .or_else(|| gpu_form::check(context, &subject.effects[subject.id], &dialect).err())
    {
        findings.push(report::no_gpu_form(text, missing, &mut dialect.obstacle));
    }
    Ok((dialect, findings))
}

/// Whether a statement that the dialect takes for a value may hold a loop over an array.
fn hides_loops(subject: Subject<'_>, dialect: &Dialect) -> bool {
    let passes_array = |node: Node<'_>| match node {
        Node::Expr(Expr { kind: ExprKind::Call(_, arguments), .. }) => {
            arguments.iter().any(|it| it.ty.is_runtime_array())
        }
        _ => false,
    };
    let mut statements = subject.module[subject.id].body.iter().zip(&dialect.roles);
    statements
        .any(|(stmt, role)| !matches!(role, Role::Loop(_)) && (stmt.holds_loop() || Node::Stmt(stmt).any(passes_array)))
}

/// The facts, and the findings of our own proof.
fn scheduled(subject: Subject<'_>, mut dialect: Dialect, is_tuned: bool) -> (Kernel, Vec<Diagnostic>) {
    let Subject { module, effects, source, is_portable, .. } = subject;
    let follows_dialect = is_portable && dialect.obstacle.is_none();
    let written = subject.context();
    let inlined = (!follows_dialect).then(|| inline::array_calls(&written)).flatten();
    let facts = inlined.as_ref().map(|function| effects.of_function(module, function, Survey::of(function)).1);
    let context = match inlined.as_ref().zip(facts.as_ref()) {
        Some((function, facts)) => Context::new(module, effects, function, facts),
        None => subject.context(),
    };
    // Where the dialect's verdict keeps the function on the CPU, it runs as it is written.
    let stands_in = inlined.is_some() && !is_portable;
    if stands_in {
        dialect = Dialect { obstacle: dialect.obstacle, ..judge_function(&context).0 };
    }
    let Scheduled { schedule, refusals, folds, missing } =
        schedule::of(&context, &dialect, Options { follows_dialect, is_tuned }, subject.id);

    let final_facts = effects.of_function(module, &schedule.function, Survey::of(&schedule.function)).1;
    let text = &Text { context: &Context::new(module, effects, &schedule.function, &final_facts), source };
    let mut own_obstacle: Option<Obstacle> = None;
    let mut findings: Vec<Diagnostic> =
        refusals.iter().map(|it| report::refusal(text, it, &mut own_obstacle)).collect();
    let refused = findings.iter().map(|warning| (warning.at, warning.rule)).collect();
    let missing = grown::unproved_index(&context).or_else(|| grown::lone_push(&schedule)).or(missing);
    if let Some(missing) = missing.filter(|_| own_obstacle.is_none()) {
        findings.push(report::no_gpu_form(text, missing, &mut own_obstacle));
    }

    let runs = if stands_in { &context } else { &written };
    let is_scheduled = own_obstacle.is_none() && (follows_dialect || !is_portable);
    let folds = if is_scheduled { folds } else { dialect_folds(runs, &dialect) };
    let is_regrouped = |&(header, array): &(Span, LocalId)| {
        let mut parallels = schedule.parallels().filter(|parallel| parallel.header() == header);
        !is_scheduled || parallels.any(|parallel| parallel.scatters.iter().any(|scatter| scatter.array == array))
    };
    let scattered = dialect.loops.iter().flat_map(|it| it.float_scatters.iter().map(|&array| (it.header, array)));
    let float_scatters = scattered.filter(is_regrouped).collect();
    let (written, pushed) = (runs.written_resources(), runs.pushed_arrays());
    let inlined = inlined.clone().filter(|_| stands_in).map(Arc::new);
    let kernel = Kernel {
        written,
        pushed,
        is_portable,
        inlined,
        dialect,
        schedule,
        refused,
        own_obstacle,
        folds,
        float_scatters,
    };
    (kernel, findings)
}

/// A reduction that the dialect accepts has its tree order wherever the function runs.
fn dialect_folds(context: &Context<'_>, dialect: &Dialect) -> Vec<Fold> {
    let mut folds = Vec::new();
    for (header, proof) in dialect.loops.iter().filter_map(|looped| Some((looped.header, looped.proof()?))) {
        for reduction in &proof.reductions {
            let (place, combine) = (context.function.read(reduction.variable, reduction.at), reduction.combine);
            folds.extend(combine.rounds(&place.ty).then_some(Fold { header, place, combine }));
        }
    }
    folds
}
