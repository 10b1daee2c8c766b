//! The scatters that atomics on the array itself cannot do. Each has a buffer of *words* for each element, which
//! integer atomics fill, so that no result depends on the order of the invocations.
//!
//! | Scatter | A first pass finds | The loop | A last pass |
//! | --- | --- | --- | --- |
//! | The last write wins | the last iteration to write each element | stores only in that one | |
//! | A sum of floats | the largest term of each sum | adds in fixed point | rounds once, and adds to the element |
//! | Any other | | combines into a word | combines that into the element |

mod words;

use typeshade_analysis::schedule::Scatter;
use typeshade_ir::build::{Builder, Callee, Operand, assign, evaluate, stmt, when};
use typeshade_ir::plan::Workgroups;
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, GlobalKind, Length, Root, Scalar, StmtKind, Type};

use self::words::{Words, atomic};
use super::Planner;
use super::iteration::BoundLoop;
use super::map::Run;
use super::preload::Preloads;
use crate::plan::unit::{EntryBuilder, Position};

const WORKGROUP: u32 = 64;

/// One scatter, with its bindings.
struct Stage<'a> {
    scatter: &'a Scatter,
    name: String,
    elements: Expr,
    capacity: Expr,
    /// For each element, an array of the words of all its components.
    words: Expr,
}

impl Planner<'_> {
    /// Puts the passes of the loop's staged scatters around its own, which `main` plans.
    pub(super) fn staging<'l>(&mut self, mut bound: BoundLoop<'l>, main: impl FnOnce(&mut Self, BoundLoop<'l>)) {
        let step = bound.looped.step;
        let stages: Vec<Stage> =
            step.scatters.iter().filter(|it| !it.is_direct()).map(|it| self.stage(it, &bound)).collect();
        if stages.iter().any(|stage| stage.scatter.combine.is_none()) {
            bound.number = Some(self.unit.add_global("iteration", Type::U32, GlobalKind::Private(None)));
        }
        if stages.iter().any(|stage| stage.scatter.combine.is_none() || stage.is_sum()) {
            self.first_pass(&stages, bound.clone());
        }
        for stage in &stages {
            let write =
                self.write_function(stage, "scatter", |code, at, value| stage.write(code, at, value, &bound.number));
            bound.binder.scatters.push((stage.scatter.clone(), write));
        }
        let (looped, name) = (bound.looped, bound.name.clone());
        main(self, bound);
        // Words that nothing reads need clearing only for a next time.
        for stage in
            stages.iter().filter(|stage| stage.scatter.combine.is_some() || self.repeats > 0).collect::<Vec<_>>()
        {
            let mut entry =
                EntryBuilder::new(Builder::new(format!("{name}_finish"), Type::Void), WORKGROUP, step.header());
            let Position { workgroup, lane, .. } = entry.position();
            let at = entry.code.constant("at", workgroup.times(WORKGROUP).plus(lane));
            entry.code.push(when((&at).op(BinaryOp::GreaterEqual, &stage.capacity), [stmt(StmtKind::Return(None))]));
            stage.finish(&mut entry.code, &at);
            self.skip_identities(&mut entry.code.function.body, |_| true);
            let comment = format!("{}: finishes each element of `{}`.", self.title(looped), stage.name);
            let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
            let count = self.source.name(Root::Local(stage.scatter.array)).clone();
            self.draft.dispatch(pass, Workgroups::Count { count, per: WORKGROUP });
        }
    }

    fn stage<'s>(&mut self, scatter: &'s Scatter, bound: &BoundLoop) -> Stage<'s> {
        let (name, container) =
            (self.source.function[scatter.array].name.to_string(), &bound.binder.containers[&scatter.array]);
        let (elements, capacity) =
            container.elements.clone().zip(container.capacity.clone()).expect("the pass fills the array");
        let own = Type::array(Type::Atomic(Scalar::U32), Length::Fixed(scatter.words() * scatter.components()));
        let length = self.source.name(Root::Local(scatter.array)).clone();
        let (words, _) = self.scratch(&format!("{name}_words"), own, length, true);
        Stage { scatter, name, elements, capacity, words }
    }

    /// What a write calls, with its index and its operand. One outside the array is dropped.
    fn write_function(&mut self, stage: &Stage, role: &str, write: impl FnOnce(&mut Builder, &Expr, Expr)) -> Callee {
        let mut code = Builder::new(format!("{}_{role}", stage.name), Type::Void);
        let (at, value) = (code.param("at", Type::U32), code.param("value", stage.scatter.place.ty.clone()));
        code.push(when((&at).op(BinaryOp::GreaterEqual, &stage.capacity), [stmt(StmtKind::Return(None))]));
        write(&mut code, &at, value);
        self.unit.add_function(code)
    }

    fn first_pass(&mut self, stages: &[Stage], mut bound: BoundLoop) {
        let (looped, shape) = (bound.looped, self.shape(bound.looped));
        for stage in stages {
            let claim =
                self.write_function(stage, "claim", |code, at, value| stage.claim(code, at, value, &bound.number));
            bound.binder.scatters.push((stage.scatter.clone(), claim));
        }
        let iteration = &self.iteration(&mut bound, "trial", looped.step.trial.clone(), &Preloads::default());
        let code = Builder::new(format!("{}_claim", bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, shape.workgroup, looped.step.header());
        let Position { workgroup, lane, .. } = entry.position();
        let first = &entry.code.constant("first", workgroup.times(shape.per_workgroup()).plus(lane));
        let run = Run { iteration, first, length: shape.run, gap: shape.workgroup, count: &bound.count };
        let run = run.statement(None, &mut entry.code);
        entry.code.push(run);
        let comment =
            format!("{}: finds the last write to each element, or the largest term of its sum.", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::Count { count: looped.value("count"), per: shape.per_workgroup() });
    }
}

impl Stage<'_> {
    fn is_sum(&self) -> bool {
        self.scatter.words() > 1
    }

    fn place(&self, at: &Expr) -> Expr {
        let mut place = self.scatter.place.clone();
        place.rewrite(&mut |part| {
            if part.whole().is_some_and(|whole| whole.kind == ExprKind::Local(self.scatter.array)) {
                *part = (&self.elements).element(at);
            }
        });
        place
    }

    /// Each component of `value`, with its words for the element `at`.
    fn components(&self, at: &Expr, value: &Expr) -> Vec<(Expr, Words)> {
        let own = |lane: u32| Words { of_element: (&self.words).element(at), first: lane * self.scatter.words() };
        match self.scatter.components() {
            1 => vec![(value.clone(), own(0))],
            lanes => (0..lanes).map(|lane| (value.component(lane as u8), own(lane))).collect(),
        }
    }

    fn claim(&self, code: &mut Builder, at: &Expr, value: Expr, number: &Option<Expr>) {
        for (value, words) in self.components(at, &value) {
            match (self.scatter.combine, number) {
                (None, Some(number)) => code.push(evaluate(atomic(Builtin::AtomicMax, words.word(0), number.plus(1)))),
                _ if self.is_sum() => words.note_term(code, value),
                _ => {}
            }
        }
    }

    fn write(&self, code: &mut Builder, at: &Expr, value: Expr, number: &Option<Expr>) {
        for (value, words) in self.components(at, &value) {
            match (self.scatter.combine, number) {
                (None, Some(number)) => {
                    code.push(when(words.load(0).equals(number.plus(1)), [assign(self.place(at), value)]))
                }
                (Some(_), _) if self.is_sum() => words.add_term(code, value),
                (Some(combine), _) => words.combine(code, combine, value),
                (None, None) => {}
            }
        }
    }

    /// Leaves the words at zero.
    fn finish(&self, code: &mut Builder, at: &Expr) {
        for (place, words) in self.components(at, &self.place(at)) {
            if let Some(combine) = self.scatter.combine {
                let is_touched = code.constant("is_touched", words.load(0).above(0));
                let total = if self.is_sum() { words.sum(code) } else { words.combined(code, combine, &place.ty) };
                let total = code.constant("total", total);
                code.push(when(is_touched, [assign(&place, combine.apply(place.clone(), total))]));
            }
            code.extend((0..self.scatter.words()).map(|word| words.clear(word)));
        }
    }
}
