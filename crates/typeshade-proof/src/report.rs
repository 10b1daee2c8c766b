//! Turns what the proof found into diagnostics and fixes. Nothing else in this crate reads the source text.

mod explain;
mod fixes;
mod text;

use typeshade_analysis::kernel::{Dialect, Kernel, Obstacle, Verdict};
use typeshade_analysis::schedule::Step;
use typeshade_diagnostics::{Diagnostic, Rule, Severity, Span};
use typeshade_ir::{FunctionKind, Loop, LoopForm};

use self::explain::shape::{explain_reduced_read, explain_stray};
use self::explain::{Explanation, explain, refusals};
use self::fixes::{fixes, flatten};
pub use self::text::Text;
use crate::dialect::gpu_form::Missing;
use crate::dialect::shape::{Breach, Findings};
use crate::schedule::Refusal;

/// The dialect's warnings. `dialect` gets its witnesses and its obstacle.
pub fn breaches<'a>(context: &Text<'a>, dialect: &mut Dialect, findings: &Findings<'a>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (facts, (stmt, looped, body, breach)) in dialect.loops.iter_mut().zip(&findings.loops) {
        let (Some(breach), Verdict::Refused(refusal)) = (breach, &mut facts.verdict) else { continue };
        let explanation = match *breach {
            Breach::Fault(fault) => {
                explain(context, looped, body, fault).fixed_by(fixes(context, stmt, looped, body, fault))
            }
            Breach::Stray(stmt, stray) => explain_stray(context, stmt, stray),
            Breach::ReducedRead(earlier, at) => explain_reduced_read(context, stmt, earlier, at),
        };
        refusal.witness = explanation.witness;
        warnings.push(warning(&mut dialect.obstacle, &subject(looped), looped.header, explanation));
    }
    if let Some((stmt, stray)) = findings.stray {
        let (subject, at) = (format!("`{}`", context.function.display_name), first_line(context, stmt.origin));
        warnings.push(warning(&mut dialect.obstacle, &subject, at, explain_stray(context, stmt, stray)));
    }
    warnings
}

/// The hints for the grids to which the dialect gives an invocation for each row.
pub fn grids<'a>(context: &Text<'a>, dialect: &Dialect, findings: &Findings<'a>) -> Vec<Diagnostic> {
    let loops = dialect.loops.iter().zip(&findings.loops);
    loops
        .filter_map(|(facts, (stmt, looped, body, _))| flatten::hint(context, stmt, looped, body, facts.proof()?))
        .collect()
}

/// The warning for a loop that the scheduler leaves sequential.
pub fn refusal<'a>(context: &Text<'a>, refusal: &'a Refusal, obstacle: &mut Option<Obstacle>) -> Diagnostic {
    let looped = &refusal.looped;
    warning(obstacle, &subject(looped), looped.header, refusals::explain(context, refusal))
}

pub fn no_gpu_form(context: &Text<'_>, missing: Missing, obstacle: &mut Option<Obstacle>) -> Diagnostic {
    let (Missing { reason, at, help }, function) = (missing, context.function);
    let message = format!("`{}` is proved, but runs on the CPU: {reason}", function.display_name);
    let mut note = Diagnostic::new(Rule::NoGpuForm, function.origin, message);
    note.label(at, "this has no GPU form").help(help);
    *obstacle = Some(Obstacle { rule: Rule::NoGpuForm, reason, at });
    note
}

/// An error of the dialect in code that we accept, as a hint.
pub fn refused_by_dialect(error: Diagnostic, obstacle: &mut Option<Obstacle>) -> Diagnostic {
    obstacle.get_or_insert(Obstacle { rule: error.rule, reason: error.message.clone(), at: error.at });
    let message = format!("the reference compiler would refuse this: {}", error.message);
    Diagnostic { rule: Rule::NotPortable, severity: Severity::Hint, message, ..error }
}

pub fn as_note(finding: Diagnostic) -> Diagnostic {
    Diagnostic { rule: Rule::NoGpuForm, severity: Rule::NoGpuForm.severity(), ..finding }
}

/// The dialect guesses at a mistake in an index that it does not know. A schedule shows that there is none.
pub fn with_true_help(finding: Diagnostic, kernel: &Kernel) -> Diagnostic {
    let is_guess = matches!(finding.rule, Rule::WriteOwnElement | Rule::ReadOwnElement) && finding.fixes.is_empty();
    let schedule = &kernel.schedule;
    let is_repeated = |step: &&Step| matches!(step, Step::Repeat { header, .. } if *header == finding.at);
    let help = match schedule
        .parallels()
        .find(|it| it.extent.range.start == finding.at.range.start && it.extent.contains(finding.at))
    {
        _ if !is_guess => return finding,
        None if schedule.all_steps().iter().any(is_repeated) => {
            "move this loop to the host, and call a function with the loops inside it for each step".to_owned()
        }
        Some(step) if step.header() != finding.at => {
            let counter = &schedule.function[step.levels[0].range.counter].name;
            format!("change the order of the loops, so that the one over `{counter}` is outermost")
        }
        Some(step) if finding.rule == Rule::WriteOwnElement && step.description(&schedule.function) == "map" => {
            "write one loop with a counter `k` for each element that is written, store at `k`, and compute the other \
             coordinates from it"
                .to_owned()
        }
        _ => return finding,
    };
    Diagnostic { help: Some(help), ..finding }
}

/// What the dialect says of code that runs on the GPU all the same, as a hint with the same fixes.
pub fn not_portable(finding: Diagnostic) -> Diagnostic {
    if finding.rule == Rule::NotPortable {
        return finding;
    }
    let (subject, reason) = finding.message.split_once(" runs on the CPU: ").unwrap_or(("this", &finding.message));
    let subject = subject.trim_end_matches(" is proved, but");
    let message =
        format!("the reference compiler would run {subject} on the CPU, by `{}`: {reason}", finding.rule.name());
    let help = finding.help.map(|help| format!("typeshade runs it on the GPU as it is. For both compilers, {help}"));
    Diagnostic { rule: Rule::NotPortable, severity: Severity::Hint, message, help, ..finding }
}

fn subject(looped: &Loop) -> String {
    match looped.form {
        LoopForm::Method(name) => format!("this `{name}`"),
        _ => "this loop".to_owned(),
    }
}

/// The first warning of a function is its `obstacle`.
fn warning(obstacle: &mut Option<Obstacle>, subject: &str, at: Span, explanation: Explanation) -> Diagnostic {
    let Explanation { rule, reason, mut labels, help, fixes, .. } = explanation;
    labels.retain(|label| label.at != at && !label.at.is_generated());
    let warning = Diagnostic::new(rule, at, format!("{subject} runs on the CPU: {reason}"));
    let reason = if rule == Rule::KernelShape { reason } else { format!("a loop is not proved, because {reason}") };
    obstacle.get_or_insert(Obstacle { rule, reason, at });
    Diagnostic { related: labels, help: Some(help), fixes, ..warning }
}

fn first_line(context: &Text<'_>, mut span: Span) -> Span {
    let line = context.source.text(span).lines().next().unwrap_or_default();
    span.range.end =
        span.range.start + line.split("//").next().unwrap_or(line).trim_end_matches(['{', ' ', '\t']).len() as u32;
    span
}

pub fn workgroup_error(context: &Text<'_>, dialect: &Dialect) -> Option<Diagnostic> {
    let FunctionKind::Kernel { workgroup_size: Some((_, decorator)), .. } = context.function.kind else { return None };
    let (looped, reduction) = dialect.loops.iter().find_map(|it| Some((it, it.proof()?.reductions.first()?)))?;
    let message = format!("`{}` cannot set its workgroup size, because it reduces", context.function.display_name);
    let mut error = Diagnostic::new(Rule::WorkgroupReduces, decorator, message);
    error.label(looped.header, format!("this loop reduces {}", context.variable(reduction.variable))).help(
        "remove the decorator: a reduction always runs in workgroups of 256, which fixes the order of its result",
    );
    Some(error)
}
