//! What the editor says of a loop, and of its function.

use typeshade_analysis::integers::PremiseKind;
use typeshade_analysis::kernel::{Kernel, Verdict};
use typeshade_analysis::schedule::{Parallel, Reduce, Reducer, Step};
use typeshade_compiler::Analysis;
use typeshade_diagnostics::{Rule, Span, with_and};
use typeshade_ir::{ExportKind, Function, FunctionId, FunctionKind, LocalId, Loop, OrderedSet, Stmt, Type};

use super::ShownLoop;

/// How a loop runs.
enum Way<'a> {
    Refused(Rule),
    /// With the steps of which it is a level.
    Parallel(Vec<&'a Parallel>),
    /// The host repeats the steps inside it.
    Repeated,
    /// In order, inside each iteration of a parallel loop.
    Inner,
    /// In order, once.
    Plain,
}

fn steps_of<'a>(kernel: &'a Kernel, looped: &Loop) -> Vec<&'a Parallel> {
    kernel.schedule.parallels().filter(|it| it.levels.iter().any(|level| level.header == looped.header)).collect()
}

pub fn is_scheduled(kernel: &Kernel, looped: &Loop) -> bool {
    !steps_of(kernel, looped).is_empty()
}

impl ShownLoop<'_> {
    fn way(&self) -> Way<'_> {
        let (kernel, header) = (self.kernel, self.looped.header);
        let by_dialect =
            kernel.dialect.loops.iter().filter(|_| kernel.is_portable).filter_map(|it| match &it.verdict {
                Verdict::Refused(refusal) => Some((it, refusal.rule)),
                Verdict::Proved(_) => None,
            });
        for (refused, rule) in by_dialect {
            if refused.header == header {
                return Way::Refused(rule);
            }
            if self.function.body[refused.statement].origin.contains(header) {
                return Way::Plain;
            }
        }
        let is_own = |at: &Span| at.anchor == header.anchor && at.range.start == header.range.start;
        if let Some(&(_, rule)) = kernel.refused.iter().find(|(at, _)| is_own(at)) {
            return Way::Refused(rule);
        }
        let steps = steps_of(kernel, self.looped);
        let is_repeated = |step: &&Step| matches!(step, Step::Repeat { header: own, .. } if *own == header);
        if !steps.is_empty() {
            Way::Parallel(steps)
        } else if kernel.schedule.all_steps().iter().any(is_repeated) {
            Way::Repeated
        } else if kernel.schedule.parallels().any(|it| it.extent.contains(header)) {
            Way::Inner
        } else {
            Way::Plain
        }
    }

    /// A few words, such as "GPU: map + reduction".
    pub fn label(&self) -> String {
        match (self.way(), self.kernel.obstacle()) {
            (Way::Refused(rule), _) => format!("CPU: {}", rule.name()),
            (Way::Parallel(steps), Some(_)) => format!("CPU: {}, held back", self.description(&steps)),
            (Way::Parallel(steps), None) => format!("GPU: {}", self.description(&steps)),
            (Way::Repeated, None) => "sequential: repeats GPU steps".to_owned(),
            _ => "sequential".to_owned(),
        }
    }

    fn description(&self, steps: &[&Parallel]) -> String {
        let all: Vec<String> = steps.iter().map(|step| step.description(&self.kernel.schedule.function)).collect();
        Vec::from_iter(all.iter().flat_map(|it| it.split(" + ")).collect::<OrderedSet<_>>()).join(" + ")
    }

    /// Markdown that goes on from "This loop is".
    pub fn explanation(&self) -> String {
        match self.way() {
            Way::Refused(rule) => {
                let mut reports = self.analysis.diagnostics.iter().filter(|it| it.rule == rule);
                let report = reports.find(|it| self.stmt.origin.contains(it.at));
                let why = report.map_or(rule.summary(), |report| &report.message).trim_end_matches('.');
                let why = why.split_once("runs on the CPU: ").map_or(why, |(_, reason)| reason);
                format!("**sequential**, by the rule `{}`: {why}.", rule.name())
            }
            Way::Parallel(steps) => self.parallel(&steps),
            Way::Repeated => "**sequential**: each iteration dispatches the parallel loops inside it.".to_owned(),
            Way::Inner => {
                "**sequential**: it runs in order inside each iteration of the parallel loop around it.".to_owned()
            }
            Way::Plain => "**sequential**.".to_owned(),
        }
    }

    fn parallel(&self, steps: &[&Parallel]) -> String {
        let effects: OrderedSet<String> =
            steps.iter().flat_map(|step| effects(&self.kernel.schedule.function, step)).collect();
        let mut text = match effects.is_empty() {
            true => "**without effect**.".to_owned(),
            false => format!("a **{}**: it {}.", self.description(steps), with_and(&Vec::from_iter(effects))),
        };
        let depth = steps.iter().map(|step| step.levels.len()).max().unwrap_or(1);
        match self.kernel.obstacle() {
            Some(obstacle) => text += &format!(" Yet the function stays on the CPU: {}.", obstacle.reason),
            None if depth > 1 => {
                text += &format!(" It is one of {depth} nested loops that run as one, with an iteration for each cell.")
            }
            None => {}
        }
        let mappings =
            steps.iter().filter_map(|step| step.mapping.as_ref()).filter(|_| self.kernel.obstacle().is_none());
        let sentences: OrderedSet<&str> = mappings.map(|mapping| mapping.description()).collect();
        sentences.into_iter().fold(text, |text, sentence| format!("{text} {sentence}"))
    }
}

fn effects(function: &Function, step: &Parallel) -> Vec<String> {
    let name = |local: LocalId| &function[local].name;
    let stores = step.stores().filter(|it| !function[it.array].is_hidden).map(|it| match function[it.array].ty {
        Type::Texture(_) => format!("writes its own texel of `{}`", name(it.array)),
        _ => format!("writes its own part of `{}`", name(it.array)),
    });
    let scatters = step.scatters.iter().map(|it| match it.combine {
        Some(combine) if it.is_direct() => {
            format!("combines into `{}` by an atomic `{}`", name(it.array), combine.symbol())
        }
        Some(combine) => format!("combines into `{}` by `{}`", name(it.array), combine.symbol()),
        None => format!("writes `{}`, where the last write to an element wins", name(it.array)),
    });
    let appends = step.appends.iter().map(|&it| match function[it].ty {
        Type::Collection(_) => format!("adds to `{}`", name(it)),
        _ => format!("appends to `{}` in order", name(it)),
    });
    let folded = |verb: &str, &Reducer { variable, how }: &Reducer| match how {
        _ if step.is_search => "finds the first iteration that leaves it".to_owned(),
        Reduce::By(combine) => format!("{verb} `{}` by `{}`", name(variable), combine.symbol()),
        Reduce::Count => format!("counts in `{}`", name(variable)),
        Reduce::Pick(Some(_)) => "keeps an extreme, with what goes with it".to_owned(),
        Reduce::Pick(None) => "keeps what the last iteration assigns".to_owned(),
    };
    let scans = step.scans.iter().map(|scan| folded("scans", scan));
    stores
        .chain(scatters)
        .chain(appends)
        .chain(scans)
        .chain(step.reducers.iter().map(|it| folded("folds", it)))
        .collect()
}

/// What a call tests, what the other compiler would do, or why a function with a loop is no kernel function.
pub fn about_function(analysis: &Analysis, id: FunctionId) -> Option<String> {
    let Some(kernel) = analysis.kernels.get(&id) else { return why_no_kernel(analysis, id) };
    let premises = kernel.schedule.all_steps().into_iter().filter_map(|step| match step {
        Step::Assume(premise) if premise.kind != PremiseKind::Room => Some(format!("`{}`", premise.text)),
        _ => None,
    });
    let premises = Vec::from_iter(premises.collect::<OrderedSet<_>>());
    let tests = (!premises.is_empty() && kernel.obstacle().is_none() && !kernel.is_portable)
        .then(|| format!("Each call tests that {}. One that fails runs in order on the CPU.", with_and(&premises)));
    let other = match (&kernel.dialect.obstacle, &kernel.own_obstacle) {
        (Some(_), None) if kernel.is_portable => {
            Some("Without `portable`, typeshade would run it on the GPU.".to_owned())
        }
        (Some(obstacle), None) => Some(format!("The reference compiler would run it on the CPU: {}.", obstacle.reason)),
        _ => None,
    };
    tests.into_iter().chain(other).reduce(|all, next| format!("{all}\n\n{next}"))
}

fn why_no_kernel(analysis: &Analysis, id: FunctionId) -> Option<String> {
    let (module, function) = (&analysis.module, &analysis.module[id]);
    let is_exported =
        module.exports.iter().any(|it| matches!(it.kind, ExportKind::Function { id: own, .. } if own == id));
    let why = "Its loops have no GPU form of their own: it takes no `array<T>`, so it is no kernel function. A call from the \
               host runs it on the CPU. To run a loop on the GPU, let it read or write an array that the function takes.";
    (is_exported && function.kind == FunctionKind::Plain && function.body.iter().any(Stmt::holds_loop))
        .then(|| why.to_owned())
}
