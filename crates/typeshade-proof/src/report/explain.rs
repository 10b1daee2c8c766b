//! Puts a refusal into words: what is wrong, where, and what to write instead.

mod elements;
pub mod refusals;
pub mod shape;

use typeshade_diagnostics::{Fix, Label, Rule, Span};
use typeshade_ir::{BinaryOp, Builtin, GlobalId, LocalId, Loop, LoopForm, StmtKind, Type};

use super::fixes::combine::{BestWithPlace, best_with_place};
use crate::context::Resource;
use crate::dialect::accesses::{Access, Body, Means, Sync};
use crate::dialect::judge::Fault;
use crate::report::Text;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted::Uncounted;
use typeshade_analysis::effects::{Site, UseKind};
use typeshade_analysis::kernel::Witness;

pub struct Explanation {
    pub rule: Rule,
    /// A clause that follows "this loop runs on the CPU:".
    pub reason: String,
    pub labels: Vec<Label>,
    pub help: String,
    pub witness: Option<Witness>,
    pub fixes: Vec<Fix>,
}

impl Explanation {
    pub fn new(rule: Rule, reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { rule, reason: reason.into(), labels: Vec::new(), help: help.into(), witness: None, fixes: Vec::new() }
    }

    /// A place keeps its first label.
    pub fn label(mut self, at: Span, message: impl Into<String>) -> Self {
        if self.labels.iter().all(|label| label.at != at) {
            self.labels.push(Label { at, message: message.into() });
        }
        self
    }

    /// A fix says what to write more exactly than any general advice.
    pub fn fixed_by(self, fixes: Vec<Fix>) -> Self {
        let advice = fixes.first().and_then(|fix| fix.title.split_at_checked(1));
        Self { help: advice.map_or(self.help, |(initial, rest)| initial.to_lowercase() + rest), fixes, ..self }
    }

    /// Labels an operation, and the call that leads to it when it is in a callee.
    fn site(self, site: Site, message: &str) -> Self {
        self.label(site.at, message).label(site.via, "reached through this call")
    }
}

pub fn explain<'a>(context: &Text<'a>, looped: &'a Loop, body: &Body<'a>, fault: Fault<'a>) -> Explanation {
    let explainer = Explainer { context, looped, body, rule: fault.rule() };
    match fault {
        Fault::Uncounted(why) => explainer.uncounted(why),
        Fault::GeometricStep => explainer.at_step(
            "its step multiplies or divides, so each value of the counter comes from the one before",
            "count the steps instead, and compute the value from that count, such as `const k = 1 << n`",
        ),
        Fault::NoTripCount => explainer.at_step(
            "its comparison and its step give no number of iterations",
            "count up with `<` or `<=`, or down with `>` or `>=`",
        ),
        Fault::HeaderEffect(at) => explainer
            .say("its header has an effect, and a GPU works out the range apart from the loop", HOIST_BOUND)
            .label(at, "this writes or logs"),
        Fault::Exit(exit) => explainer.exit(matches!(exit.kind, StmtKind::Break), exit.origin),
        Fault::Write(write, misfit) => explainer.write(&write, misfit),
        Fault::Read(read, write) => explainer.read(&read, &write),
        Fault::ScatterRead(read, write) => explainer.scatter_read(&read, &write),
        Fault::Overwrite(write) => explainer.overwrite(&write),
        Fault::TwoOperators(second, first) => explainer.two_operators(&first, &second),
        Fault::RunningValue(read, write) => explainer.running_value(&read, &write),
        Fault::ReducedStart(write) => {
            let name = context.variable(write.variable);
            explainer
                .say(format!("its start reads {name}, which it also reduces"), HOIST_BOUND)
                .label(write.extent(), "reduced here")
        }
        Fault::Collecting(read, add) => {
            let is_length = read.kind == UseKind::Measure;
            let tests_first = matches!(
                (read.means, add.means),
                (Means::Builtin(Builtin::CollectionHas), Means::Builtin(Builtin::SetAdd))
            );
            explainer.collecting(add.variable, (read.at, add.at), is_length, tests_first)
        }
        Fault::Global(global, site) => explainer.global(global, site),
        Fault::Sync(sync, site) => explainer.sync(sync, site),
    }
}

const HOIST_BOUND: &str = "compute the start and the bound into `const`s before the loop";
const COUNTED: &str = "write it as `for (let i: u32 = 0; i < n; i++)`";

struct Explainer<'c, 'a> {
    context: &'c Text<'a>,
    looped: &'a Loop,
    body: &'c Body<'a>,
    rule: Rule,
}

impl<'a> Explainer<'_, 'a> {
    fn say(&self, reason: impl Into<String>, help: impl Into<String>) -> Explanation {
        Explanation::new(self.rule, reason, help)
    }

    fn at_step(&self, reason: impl Into<String>, help: &str) -> Explanation {
        self.say(reason, help).label(self.looped.update.first().map_or(self.looped.header, |it| it.origin), "the step")
    }

    fn uncounted(&self, why: Uncounted) -> Explanation {
        let context = self.context;
        match why {
            Uncounted::While => self.say(
                "a `while` has no count that is known before it starts",
                format!("{COUNTED}; a `while` inside such a loop is fine"),
            ),
            Uncounted::Declaration => self.say("its header does not declare one integer counter with a start", COUNTED),
            Uncounted::FloatCounter(counter) => {
                let (name, ty) = (context.name(counter), &context.function[counter].ty);
                let help = format!("count with a `u32`, and compute `{name}` from that count inside the loop");
                self.say(format!("its counter `{name}` is an `{ty}`, and not an integer"), help)
            }
            Uncounted::Condition(counter) => {
                let reason = format!("its condition is not `{}` compared with a bound", context.name(counter));
                let at = self.looped.condition.as_ref().map_or(self.looped.header, |it| it.origin);
                self.say(reason, "keep one comparison in the header, and test the rest with an `if` in the body")
                    .label(at, "the condition")
            }
            Uncounted::Update(counter) => self.at_step(
                format!("its step does not add a constant to `{}`", context.name(counter)),
                "count by 1, and compute the position inside the loop, as `start + k * stride`",
            ),
            Uncounted::WritesCounter(counter, at) => self
                .say(
                    format!(
                        "its body writes the counter `{}`, which decides the next iteration",
                        context.name(counter)
                    ),
                    "leave the counter to the header, and skip an iteration with `continue`",
                )
                .label(at, "written here"),
            Uncounted::WritesBound(root, at) => self
                .say(format!("it writes `{}`, which its own bound reads", context.root_name(root)), HOIST_BOUND)
                .label(at, "written here"),
        }
    }

    fn exit(&self, is_break: bool, at: Span) -> Explanation {
        let (keyword, help) = if is_break {
            ("break", "skip an iteration with `continue`; to stop at a match, find it first with `findIndex`")
        } else {
            ("return", "search with `some` or `findIndex`, or reduce with `min`, and return after the loop")
        };
        self.say(
            format!("a `{keyword}` lets one iteration cancel the later ones, and a GPU runs them all at once"),
            help,
        )
        .label(at, "leaves the loop here")
    }

    fn overwrite(&self, write: &Access<'a>) -> Explanation {
        let context = self.context;
        let (variable, name) = (context.variable(write.variable), context.name(write.variable));
        if self.looped.form == LoopForm::Method("reduce") && self.is_accumulator(write) {
            return self
                .say(
                    "its callback is not the running value combined with something by one operator",
                    format!(
                        "write it as `{name} + e`, or with `*`, `&`, `|`, `^`, `min` or `max`; `e` may not use `{name}`"
                    ),
                )
                .label(write.extent(), "each result needs the one before");
        }
        let forms = format!("`{name} += e` or `{name} = max({name}, e)`; the operators are `+ * & | ^ min max`");
        let is_read = self.body.reads(write.variable).any(|read| write.extent().contains(read.at));
        let (reason, help) = match write.statement().map(|stmt| &stmt.kind) {
            Some(_) if let Some(search) = best_with_place(self.looped, self.body, write.at) => {
                self.best_with_place(&search)
            }
            None => (
                format!("every iteration changes {variable} through a call"),
                "let the function return its part, and combine that in the loop, as in `total += part`".to_owned(),
            ),
            Some(_) if write.place.whole().is_some() => (
                format!("every iteration writes a part of {variable}, and only a whole variable can be reduced"),
                "reduce into a variable of its own, and store that after the loop".to_owned(),
            ),
            Some(StmtKind::Assign { op: Some(BinaryOp::Subtract), .. }) => (
                format!("it subtracts from {variable}, and `-` is no reduction, since its order matters"),
                format!(
                    "add the negation, as in `{name} += -e`, or sum into another variable and subtract that afterwards"
                ),
            ),
            Some(_) if write.place.ty == Type::BOOL => (
                format!("iterations all assign the flag {variable}, in a form that is no reduction"),
                format!("use `some` or `every`, or write `{name} = {name} | condition`, or the same with `&`"),
            ),
            Some(_) if is_read => (
                format!("each iteration computes {variable} from what the one before left in it"),
                format!("only a reduction runs in any order, such as {forms}"),
            ),
            Some(_) => (
                format!("iterations all assign {variable}, so its value depends on their order"),
                format!(
                    "declare {variable} inside the loop if it is a scratch value, or else reduce it, as in {forms}"
                ),
            ),
        };
        self.say(reason, help)
            .label(write.extent(), "written here")
            .label(context.function[write.variable].origin, "declared outside the loop")
    }

    fn best_with_place(&self, search: &BestWithPlace<'_>) -> (String, String) {
        let [[best, value], [place, index]] =
            [search.best, search.place].map(|it| it.map(|it| self.context.text(it.origin)));
        let symbol = search.combine.symbol();
        (
            format!("it keeps `{best}` together with its place `{place}`, and a reduction holds one value"),
            format!(
                "return `{best} = {symbol}({best}, {value})` from one function; in a second that takes `{best}`, start \
                 `{place}` past the end and write `if ({} === {best}) {place} = min({place}, {index})`",
                self.context.operand(search.best[1])
            ),
        )
    }

    /// Whether `write` stands for the `return` of a `reduce` callback.
    fn is_accumulator(&self, write: &Access<'_>) -> bool {
        let local = &self.context.function[write.variable];
        local.is_hidden || local.origin.anchor != self.looped.header.anchor || local.origin > self.looped.header
    }

    fn two_operators(&self, first: &Access<'a>, second: &Access<'a>) -> Explanation {
        let [a, b] = [first, second].map(|write| write.combine().map_or("", Combine::symbol));
        let name = self.context.variable(first.variable);
        self.say(
            format!("it combines {name} with both `{a}` and `{b}`, so the order of the iterations matters"),
            "a reduction has one operator: give each its own variable, and combine them after the loop",
        )
        .label(first.extent(), format!("`{a}` here"))
        .label(second.extent(), format!("`{b}` here"))
    }

    fn running_value(&self, read: &Access<'a>, write: &Access<'a>) -> Explanation {
        let name = self.context.variable(write.variable);
        self.say(
            format!("it reads {name} while reducing it, and that running value needs all the earlier iterations"),
            format!("read {name} only after the loop, or keep what one iteration needs in a local of its own"),
        )
        .label(read.at, "the running value is read here")
        .label(write.extent(), "reduced here")
    }

    /// `tests_first` is for a `has` before an `add`.
    fn collecting(
        &self,
        target: LocalId,
        (read, add): (Span, Span),
        is_length: bool,
        tests_first: bool,
    ) -> Explanation {
        let name = self.context.name(target);
        let (verb, help) = match (self.context.resource(target), is_length) {
            (Some(Resource::Array), true) => (
                "pushes",
                "read the length after the loop; a push past the capacity is counted and dropped, so it needs no guard",
            ),
            (Some(Resource::Array), ..) => ("pushes", "compute the value from the inputs, or read it in a later loop"),
            _ if tests_first => {
                ("adds", "call `add` without the test, since a `Set` keeps each key once; or test in a later loop")
            }
            _ => ("adds", "read it in a later loop; to total by key, scatter into an array with `totals[key] += e`"),
        };
        self.say(format!("it reads `{name}` while it {verb} to it, so each iteration needs all the earlier ones"), help)
            .label(read, "read here")
            .label(add, format!("{verb} here"))
    }

    fn global(&self, id: GlobalId, site: Site) -> Explanation {
        let global = &self.context.module[id];
        let (kind, help) = match global.slot() {
            Some(_) => ("binding", "take the array as a parameter, and write it in the loop itself"),
            None => (
                "module variable",
                "keep the state in a local of the iteration, derived from its index, and pass that on",
            ),
        };
        self.say(format!("it writes the {kind} `{}`, which all its iterations share", global.display_name), help)
            .site(site, "written here")
    }

    fn sync(&self, sync: Sync, site: Site) -> Explanation {
        const ENTRY: &str = "write a `@compute` entry for work that a workgroup does together";
        match sync {
            Sync::Console => self
                .say(
                    "it calls `console`, whose lines must come in the order of the iterations",
                    "remove the call, or write the values to an array and print them on the host",
                )
                .site(site, "logs here"),
            Sync::Builtin(builtin) => self
                .say(format!("it reaches `{}`, and its iterations form no workgroup", builtin.name()), ENTRY)
                .site(site, "called here"),
            Sync::Workgroup(id) => {
                let name = &self.context.module[id].display_name;
                self.say(format!("it uses the workgroup memory `{name}`, and its iterations form no workgroup"), ENTRY)
                    .site(site, "used here")
            }
        }
    }
}
