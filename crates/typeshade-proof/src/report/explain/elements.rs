//! Words for the writes and reads of elements and texels. Without a witness they never claim that iterations meet.

use typeshade_diagnostics::Span;
use typeshade_diagnostics::with_and;
use typeshade_ir::{BinaryOp, Expr, ExprKind, LocalId, LocalKind, StmtKind, Type};

use super::{Explainer, Explanation};
use crate::context::Resource;
use crate::dialect::accesses::{Access, Means};
use crate::dialect::judge::Misfit;
use crate::report::text::has_word;
use crate::witness::{self, Collision, Sampled, Search};
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::kernel::{Iteration, Witness};

const TEXEL: &str = "loop once over `w * h` texels, and store each at `vec2u(i % w, i / w)`, with one `w`";

impl<'a> Explainer<'_, 'a> {
    pub fn write(&self, write: &Access<'a>, misfit: Misfit<'a>) -> Explanation {
        let explanation = self.misfit(write, misfit);
        // Iterations of a scatter meet by design, so a witness would point at the wrong thing.
        let wants_witness = !matches!(misfit, Misfit::Hidden | Misfit::Texel | Misfit::BrokenScatter(_));
        let Some(collision) = self.collision(write.variable, UseKind::Write).filter(|_| wants_witness) else {
            return explanation;
        };
        self.both_write(&collision, explanation.help)
    }

    pub fn both_write(&self, collision: &Collision, help: String) -> Explanation {
        let Witness { writer, other, element, array } = collision.witness;
        let name = self.context.name(array);
        let reason = match self.counter_if_not_number(&collision.witness) {
            Some(i) => format!("the iterations with `{i}` = {} and `{i}` = {}", writer.counter, other.counter),
            None => format!("iterations {} and {}", writer.number, other.number),
        } + &format!(" both write `{name}[{element}]`{}", self.samples(collision));
        let witnessed = Explanation { witness: Some(collision.witness), ..self.say(reason, help) };
        if collision.write == collision.other {
            let (first, second) = (self.moment(writer), self.moment(other));
            return witnessed.label(collision.write, format!("element {element} {first}, and again {second}"));
        }
        self.label_both(witnessed, collision, "writes")
    }

    pub fn reads_what_is_written(&self, collision: &Collision, help: String) -> Explanation {
        let Witness { writer, other, element, array } = collision.witness;
        let [reader, writer] = [other, writer].map(|it| match self.counter_if_not_number(&collision.witness) {
            Some(i) => format!("the iteration with `{i}` = {}", it.counter),
            None => format!("iteration {}", it.number),
        });
        let (name, samples) = (self.context.name(array), self.samples(collision));
        let reason = format!("{reader} reads `{name}[{element}]`, which {writer} writes{samples}");
        let witnessed = Explanation { witness: Some(collision.witness), ..self.say(reason, help) };
        self.label_both(witnessed, collision, "reads")
    }

    /// The end of a witness's sentence, with the values for which it holds.
    fn samples(&self, collision: &Collision) -> String {
        let sample = |&(of, value): &(Sampled, i64)| match of {
            Sampled::Variable(local) => format!("`{}` is {value}", self.context.name(local)),
            Sampled::Length(array) => format!("`{}.length` is {value}", self.context.name(array)),
        };
        let samples: Vec<String> = collision.samples.iter().map(sample).collect();
        if samples.is_empty() { String::new() } else { format!(", for example when {}", with_and(&samples)) }
    }

    fn misfit(&self, write: &Access<'a>, misfit: Misfit<'a>) -> Explanation {
        let context = self.context;
        let (name, place, counter) = (context.name(write.variable), context.quote(write.at), self.counter());
        let unproved = |why: &str| format!("nothing shows that each iteration has its own {place}: {why}");
        let is_texture = context.resource(write.variable) == Some(Resource::Texture);
        let explanation = match misfit {
            Misfit::Hidden => self.say(
                format!("a call writes into `{name}` as a whole, so the proof cannot see where"),
                "let the function return the value, and store it in the loop itself",
            ),
            Misfit::OwnArray => self.say(
                format!("its iterations all write `{name}`, an array of the function's own"),
                format!("declare `{name}` inside the loop if it is scratch space, or take it as an `array<T>` parameter"),
            ),
            Misfit::Opaque(part) => self.say(unproved(&self.opaque(part)), self.index_help(write, Some(part))),
            Misfit::Square => self.say(unproved(&format!("the index multiplies {counter} by itself")), self.index_help(write, None)),
            Misfit::NoCounter => {
                let reason = format!("the index of {place} does not depend on {counter}, so iterations can overwrite each other");
                self.say(reason, self.shared_help(write))
            }
            Misfit::Row(inner) => {
                let (x, y) = (context.name(inner), self.counter_name().unwrap_or("i"));
                let help = format!("index a row as `{y} * w + {x}`, with `{x}` from 0 while `{x} < w`, and one `w` that the loop does not change");
                self.say(unproved(&format!("`{x}` may reach into another iteration's elements")), help)
            }
            Misfit::Beside(first) if is_texture => self
                .say(format!("its stores into `{name}` use two widths, so they may meet at one texel"), TEXEL)
                .label(first.at, "the first width"),
            Misfit::Beside(first) => {
                let i = self.counter_name().unwrap_or("i");
                let reason = format!("nothing shows that one iteration's {place} is not another's {}", context.quote(first.at));
                let help = format!("split the loop in two, or interleave the writes, as in `2 * {i}` and `2 * {i} + 1`");
                self.say(reason, help).label(first.at, "also written here")
            }
            Misfit::BrokenScatter(scatter) => {
                let operator = scatter.combine().map_or("", Combine::symbol);
                let reason = format!("it scatters into `{name}` with `{operator}`, and also writes it in another way");
                self.say(reason, "a scatter has one operator and no plain store: give each its own array")
                    .label(scatter.extent(), "the scatter")
                    .label(write.extent(), format!("this does not combine by `{operator}`"))
            }
            Misfit::Pushed(push) => self
                .say(
                    format!("it pushes to `{name}` and also writes an element of it, which another iteration may have pushed"),
                    "push the finished value, or change the elements in a later loop",
                )
                .label(push.at, "pushes here"),
            Misfit::Texel => {
                let at = write.index.map_or(write.at, |it| it.origin);
                let reason = format!("nothing shows that each iteration has its own texel of `{name}` at {}", context.quote(at));
                return self.say(reason, TEXEL).label(at, "stored here");
            }
        };
        let is_labelled = matches!(misfit, Misfit::BrokenScatter(_));
        if is_labelled { explanation } else { explanation.label(write.at, "written here") }
    }

    /// Why `part` keeps an index from having an accepted form.
    fn opaque(&self, part: &Expr) -> String {
        let quote = self.context.quote(part.origin);
        match &part.kind {
            ExprKind::Local(local) if self.is_inner_let(*local) => {
                format!("the proof does not follow {quote}, a `let`")
            }
            ExprKind::Local(_) | ExprKind::Global(_) => format!("the loop changes {quote}"),
            // The element of a `for…of` has no text of its own.
            ExprKind::Index(array, _) if array.origin == part.origin => format!("the elements of {quote} may repeat"),
            ExprKind::Index(..) | ExprKind::Field(..) | ExprKind::Swizzle(..) => {
                format!("{quote} is data, and may repeat")
            }
            ExprKind::Call(..) => "the proof does not look into a call".to_owned(),
            ExprKind::Binary(op, ..) => format!("the proof follows `+`, `-` and `*`, and not `{}`", op.symbol()),
            _ => format!("the proof does not follow {quote}"),
        }
    }

    fn is_inner_let(&self, local: LocalId) -> bool {
        self.body.is_inner(local) && self.context.function[local].kind == LocalKind::Let
    }

    fn index_help(&self, write: &Access<'a>, part: Option<&Expr>) -> String {
        let name = self.context.name(write.variable);
        match part.map(|part| &part.kind) {
            Some(&ExprKind::Local(local)) if self.is_inner_let(local) && !self.context.is_written(local) => {
                format!("declare `{}` with `const`", self.context.name(local))
            }
            Some(&ExprKind::Local(local)) if !self.body.is_inner(local) => {
                format!("to append, write `{name}.push(value)`, which keeps the order; else compute the index from the counter")
            }
            Some(ExprKind::Binary(BinaryOp::ShiftLeft, ..)) => "write the shift as a multiplication".to_owned(),
            _ => self.scatter_help(write).unwrap_or_else(|| {
                format!("loop over the elements of `{name}` instead, so that each iteration writes `{name}[i]` and reads what it needs")
            }),
        }
    }

    /// For an element that the iterations share.
    fn shared_help(&self, write: &Access<'a>) -> String {
        let (name, i) = (self.context.name(write.variable), self.counter_name().unwrap_or("i"));
        format!("write `{name}[{i}]`; or, for one result, reduce into a variable and store it after the loop")
    }

    /// For a write that combines, and is no scatter.
    fn scatter_help(&self, write: &Access<'a>) -> Option<String> {
        let name = self.context.name(write.variable);
        let StmtKind::Assign { op, .. } = write.statement()?.kind else { return None };
        let is_integer = matches!(write.place.ty, Type::I32 | Type::U32);
        match (write.combine(), op) {
            (Some(_), _) if !is_integer => Some(format!(
                "only integers have atomics: scatter scaled values into an `array<i32>`, or loop over the elements of `{name}`"
            )),
            (Some(combine), _) => Some(format!("write it as `{name}[k] {}= e`, which is a scatter", combine.symbol())),
            (None, Some(BinaryOp::Subtract)) if is_integer => {
                Some("a scatter does not subtract: add the negation with `+=`".to_owned())
            }
            _ => None,
        }
    }

    pub fn read(&self, read: &Access<'a>, write: &Access<'a>) -> Explanation {
        let context = self.context;
        let name = context.name(read.variable);
        let (read_place, written) = (context.quote(read.at), context.quote(write.at));
        if context.resource(read.variable) == Some(Resource::Texture) {
            let reason = format!("it loads a texel of `{name}` that another iteration may store");
            return self
                .say(reason, "load from a second texture that the loop does not store into")
                .label(read.at, "loaded here")
                .label(write.at, "stored here");
        }
        let mut help = if read.is_whole_element() || read.index.is_none() {
            format!("read from a second array that this loop does not write; an earlier loop can copy `{name}` into it")
        } else {
            "the proof tells elements apart, and not their fields: write the results to a second array".to_owned()
        };
        if write.statement().is_some() {
            help += &self.second_name(name, write.at);
        }
        if let Some(collision) = self.collision(read.variable, UseKind::Read) {
            return self.reads_what_is_written(&collision, help);
        }
        let reason = match (read.index, read.means) {
            (None, Means::Call) => {
                format!("a call may read any element of `{name}` while other iterations write theirs")
            }
            _ => {
                format!(
                    "it writes {written} and reads {read_place}, and the proof takes only a read of the iteration's own element"
                )
            }
        };
        self.say(reason, help).label(read.at, "read here").label(write.at, "written here")
    }

    /// A sentence for the help, if `write` does not name the array that it changes.
    pub fn second_name(&self, name: &str, write: Span) -> String {
        let written = self.context.quote(write);
        match has_word(&written, name) || !written.contains('.') {
            true => String::new(),
            false => format!(". {written} is in `{name}`, through a second name; `{{ ...element }}` makes a copy"),
        }
    }

    pub fn scatter_read(&self, read: &Access<'a>, write: &Access<'a>) -> Explanation {
        let name = self.context.name(read.variable);
        self.say(
            format!("it reads `{name}` while other iterations scatter into it"),
            format!("scatter in one function, and read `{name}` in another"),
        )
        .label(read.at, "read here")
        .label(write.extent(), "the scatter")
    }

    fn collision(&self, array: LocalId, kind: UseKind) -> Option<Collision> {
        let header = counted::header(self.context.module, self.context.function, self.looped).ok()?;
        witness::find(Search { context: self.context, header, body: &self.looped.body, array }, kind, None)
    }

    fn label_both(&self, explanation: Explanation, collision: &Collision, other_verb: &str) -> Explanation {
        let Witness { writer, other, element, .. } = collision.witness;
        explanation
            .label(collision.other, format!("{other_verb} element {element} {}", self.moment(other)))
            .label(collision.write, format!("writes element {element} {}", self.moment(writer)))
    }

    /// The counter's name, when a reader could mistake an iteration's number for the counter's value.
    fn counter_if_not_number(&self, witness: &Witness) -> Option<&'a str> {
        self.counter_name()
            .filter(|_| [witness.writer, witness.other].iter().any(|it| it.counter != i64::from(it.number)))
    }

    fn moment(&self, iteration: Iteration) -> String {
        match self.counter_name() {
            Some(name) => format!("when `{name}` is {}", iteration.counter),
            None => format!("in iteration {}", iteration.number),
        }
    }

    /// `None` for the hidden index of a `for…of` or a method.
    pub fn counter_name(&self) -> Option<&'a str> {
        let StmtKind::Let { local, .. } = self.looped.init.first()?.kind else { return None };
        (!self.context.function[local].is_hidden).then(|| self.context.name(local))
    }

    fn counter(&self) -> String {
        self.counter_name().map_or_else(|| "the loop's position".to_owned(), |name| format!("`{name}`"))
    }
}
