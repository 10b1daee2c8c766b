//! Words for the loops that our own proof leaves sequential. Help never suggests code that computes something else,
//! unless it says so.

use typeshade_diagnostics::Span;
use typeshade_ir::{LocalId, LoopForm, Type};

use super::{Explainer, Explanation};
use crate::dialect::accesses::Body;
use crate::dialect::judge;
use crate::report::Text;
use crate::schedule::{Fault, Refusal, Unscattered};
use crate::witness::Collision;
use typeshade_analysis::counted::Uncounted;

const BY_NATURE: &str = "a recurrence is sequential by nature. Run many of them side by side in an outer loop, or leave \
                         this one to the CPU in a function of its own";

pub fn explain<'a>(context: &Text<'a>, Refusal { looped, fault }: &'a Refusal) -> Explanation {
    let body = &Body::default();
    let as_dialect = |fault: judge::Fault<'a>| super::explain(context, looped, body, fault);
    let explainer = Explainer { context, looped, body, rule: fault.rule() };
    match *fault {
        Fault::Uncounted(Uncounted::While | Uncounted::Declaration | Uncounted::Condition(_)) => explainer.say(
            "no count of its iterations is known before it starts",
            "a loop is counted when an integer moves by the same step in every iteration, up to a bound that stays. \
             A loop of any form is fine inside a parallel loop, or around one",
        ),
        Fault::Uncounted(Uncounted::Update(counter)) => explainer.at_step(
            format!(
                "the step of `{}` is not the same in every iteration, or only the device knows it",
                context.name(counter)
            ),
            "take the step as a parameter; a loop of any form is fine inside a parallel loop, or around one",
        ),
        Fault::Uncounted(why) => as_dialect(judge::Fault::Uncounted(why)),
        Fault::GeometricStep => as_dialect(judge::Fault::GeometricStep),
        Fault::NoTripCount => as_dialect(judge::Fault::NoTripCount),
        Fault::Global(global, site) => as_dialect(judge::Fault::Global(global, site)),
        Fault::Sync(sync, site) => as_dialect(judge::Fault::Sync(sync, site)),
        Fault::Exit { exit, effect } => explainer
            .say(
                "one iteration may end it, and a GPU would have done the work of the later ones by then",
                "find the end first, in a loop that does nothing else; then do the work in a second loop, up to there",
            )
            .label(exit, "leaves the loop here")
            .label(effect, "an iteration that stays does this"),
        Fault::EndlessSearch { exit, inner } => explainer
            .say(
                "a GPU would also try the iterations after the one that leaves, and their inner loop might not end",
                "give the inner loop a limit, as in `steps < most && …` with a `steps++` in its body",
            )
            .label(exit, "leaves the loop here")
            .label(inner, "this has no count"),
        Fault::Carried { variable, read, write } => explainer.carried(variable, read, write),
        Fault::TwoOperators { variable, first, second } => {
            let (name, a, b) = (context.variable(variable), first.0.symbol(), second.0.symbol());
            explainer
                .say(
                    format!("it combines {name} with both `{a}` and `{b}`, so the order of the iterations matters"),
                    BY_NATURE,
                )
                .label(first.1, format!("`{a}` here"))
                .label(second.1, format!("`{b}` here"))
        }
        Fault::OwnArray { variable, write } => {
            let name = context.name(variable);
            let help = format!(
                "declare `{name}` inside the loop if it is scratch space, or take it as an `array<T>` parameter"
            );
            explainer
                .say(format!("its iterations all write `{name}`, an array of the function's own"), help)
                .label(write, "written here")
        }
        Fault::Unforeseen { target, source, read } => explainer.unforeseen(target, source, read),
        Fault::Writes { array, write, why, ref collision } => {
            explainer.unscattered(array, write, why, collision.as_deref())
        }
        Fault::Reads { array, write, read, ref collision } => {
            let mut explanation = explainer.dependent(array, (write, read), collision.as_deref());
            explanation.help += &explainer.second_name(context.name(array), write);
            explanation
        }
        Fault::Collecting { target, add, read, is_length } => {
            explainer.collecting(target, (read, add), is_length, false)
        }
    }
}

impl Explainer<'_, '_> {
    fn carried(&self, variable: LocalId, read: Span, write: Span) -> Explanation {
        let name = self.context.variable(variable);
        if write.contains(read) || self.looped.form == LoopForm::Method("reduce") {
            let reason =
                format!("each iteration computes {name} from what the one before left in it, and not by one operator");
            return self.say(reason, BY_NATURE).label(write, "written here");
        }
        let help =
            format!("if that value can be had from the inputs, compute it in the iteration itself. Else {BY_NATURE}");
        self.say(format!("an iteration reads what an earlier one left in {name}"), help)
            .label(read, "read here")
            .label(write, "written here")
    }

    fn unforeseen(&self, target: LocalId, source: LocalId, read: Span) -> Explanation {
        let (target, name) = (self.context.variable(target), self.context.variable(source));
        let explanation = match self.context.resource(source) {
            Some(_) => self.say(
                format!(
                    "what an iteration adds to {target} depends on an element of {name} that it may just have written"
                ),
                "keep the value in a `const`, and use that in both places",
            ),
            None => self.say(
                format!("what an iteration adds to {target} depends on the running value of {name}"),
                format!("a running value may be used for anything but to decide what is added next; {BY_NATURE}"),
            ),
        };
        explanation.label(read, "read here")
    }

    fn unscattered(&self, array: LocalId, write: Span, why: Unscattered, collision: Option<&Collision>) -> Explanation {
        let (name, place) = (self.context.name(array), self.context.quote(write));
        let shared = format!("nothing shows that each iteration has its own {place}");
        let by_elements =
            format!("loop over the elements of `{name}` instead, and gather into each what belongs there");
        let explanation = match (why, collision) {
            (Unscattered::Overwrites, Some(collision)) => {
                let help = "only the last of these writes counts. If each should, give each its own element, or combine \
                            them with `+=` or `max`. If the last is meant, store it once";
                return self.both_write(collision, help.to_owned());
            }
            (Unscattered::Pushed(push), _) => self
                .say(
                    format!("it pushes to `{name}` and also writes an element of it, which another iteration may have pushed"),
                    "push the finished value, or change the elements in a later loop",
                )
                .label(push, "pushes here"),
            (Unscattered::Mixed(other), _) => self
                .say(format!("{shared}, and its writes to `{name}` do not all combine in one way"), by_elements)
                .label(other, "written in another way here"),
            (Unscattered::Operator, _) => {
                self.say(format!("{shared}, and a scatter neither multiplies nor takes an `f64`"), by_elements)
            }
            (Unscattered::Scans, _) => self.say(
                format!("{shared}, and a loop that scans or appends can scatter only into an array of integers"),
                format!("write `{name}` in a loop of its own"),
            ),
            _ if matches!(self.context.function[array].ty, Type::Texture(_)) => self.say(
                format!("nothing shows that each iteration has its own texel of `{name}` at {place}"),
                format!("loop over the texels of `{name}`, and store each at `vec2u(x, y)`"),
            ),
            (_, Some(collision)) => return self.both_write(collision, by_elements),
            _ => self.say(shared, by_elements),
        };
        explanation.label(write, "written here")
    }

    fn dependent(&self, array: LocalId, (write, read): (Span, Span), collision: Option<&Collision>) -> Explanation {
        let name = self.context.name(array);
        let from_a_copy = format!("copy `{name}` into a second array in an earlier loop, and read that");
        match collision {
            Some(collision) if collision.witness.other.number < collision.witness.writer.number => {
                self.reads_what_is_written(collision, format!("this read needs the old value: {from_a_copy}"))
            }
            Some(collision) => {
                let help = format!("if the old value is meant, {from_a_copy}. If the new one is, {BY_NATURE}");
                self.reads_what_is_written(collision, help)
            }
            None => {
                let (written, other) = (self.context.quote(write), self.context.quote(read));
                let reason =
                    format!("nothing shows that one iteration's {other} is not the {written} that another writes");
                let help = format!("if the values from before the loop are meant, {from_a_copy}");
                self.say(reason, help).label(read, "read here").label(write, "written here")
            }
        }
    }
}
