//! The statements around the parallel loops: branches, and loops that the host repeats.

use typeshade_analysis::counted::{self, Step as Stride};
use typeshade_analysis::integers::Given;
use typeshade_analysis::schedule::Step;
use typeshade_ir::build::{Operand, assign, either, hold, literal, looping, not, stmt, when};
use typeshade_ir::{BinaryOp, Block, Case, Expr, ExprKind, Literal, LocalKind, Loop, Node, Root, Stmt, StmtKind, Type};

use super::{Refusal, Scheduler, Sequence, any_step, has_parallel};
use crate::code;
use typeshade_strict::jumps;

impl Scheduler<'_> {
    pub(super) fn block(&mut self, block: &[Stmt], out: &mut Sequence) {
        for next in block {
            match &next.kind {
                _ if !next.holds_loop() => self.once(next.clone(), out),
                StmtKind::Loop(looped) => self.looped(next, looped, out),
                _ if self.follows_dialect => self.once(next.clone(), out),
                StmtKind::If { condition, then, otherwise } => self.branch(next, condition, [then, otherwise], out),
                StmtKind::Switch { selector, cases } => {
                    let branches = self.as_branches(selector, cases);
                    self.block(&branches, out);
                }
                _ => self.once(next.clone(), out),
            }
        }
    }

    fn as_branches(&mut self, selector: &Expr, cases: &[Case]) -> Block {
        let mut block = Block::new();
        let selector = self.hold("selector", selector, &mut block);
        let mut body_of = |case: &Case| jumps::without(&mut self.function, case.body.clone(), &[StmtKind::Break], None);
        let mut rest = cases.iter().find(|case| case.labels.is_empty()).map(&mut body_of).unwrap_or_default();
        for case in cases.iter().rev() {
            let tests = case.labels.iter().map(|&label| (&selector).equals(literal(label)));
            if let Some(is_chosen) = tests.reduce(|left, right| left.op(BinaryOp::Or, right)) {
                rest = vec![either(is_chosen, body_of(case), rest).located(selector.origin)];
            }
        }
        [block, rest].concat()
    }

    fn branch(&mut self, whole: &Stmt, condition: &Expr, arms: [&Block; 2], out: &mut Sequence) {
        let scheduled = self.attempt(out, |this, out| {
            let is_known = this.is_known(Node::Expr(condition));
            let mut declaration = Block::new();
            let taken = if is_known { condition.clone() } else { this.hold("taken", condition, &mut declaration) };
            this.all_once(declaration, out);
            let (givens, was_in_doubt) = (this.known.givens.clone(), this.known.is_in_doubt);
            let [mut then, mut otherwise] =
                [(arms[0], condition.clone()), (arms[1], not(condition.clone()))].map(|(arm, holds)| {
                    let mut own = Sequence::default();
                    this.known.is_in_doubt |= !is_known;
                    this.learn(Given::Holds(holds));
                    this.block(arm, &mut own);
                    (this.known.givens, this.known.is_in_doubt) = (givens.clone(), was_in_doubt);
                    own
                });
            this.known.forget(&code::written(this.effects, std::slice::from_ref(whole)));
            let steps = [&mut then, &mut otherwise].map(|arm| std::mem::take(&mut arm.steps));
            let [first, second] = [&mut then, &mut otherwise].map(|arm| std::mem::take(&mut arm.preview));
            then.take_findings(otherwise);
            if !steps.iter().any(|arm| has_parallel(arm)) {
                return Err(then);
            }
            out.take_findings(then);
            out.preview.extend(if is_known {
                vec![either(taken.clone(), first, second)]
            } else {
                [first, second].concat()
            });
            let repeats = steps.iter().any(|arm| any_step(arm, |step| matches!(step, Step::Repeat { .. })));
            let [then, otherwise] = steps;
            if is_known || repeats {
                out.steps.push(Step::Branch { condition: taken, then, otherwise });
            } else {
                out.steps.extend(this.guarded(then, &taken));
                out.steps.extend(this.guarded(otherwise, &not(taken)));
            }
            Ok(())
        });
        if let Err(findings) = scheduled {
            out.take_findings(findings);
            self.once(whole.clone(), out);
        }
    }

    /// Steps that do nothing unless `taken` holds, which spares the host a wait for it.
    fn guarded(&mut self, steps: Vec<Step>, taken: &Expr) -> Vec<Step> {
        let mut guarded = Vec::new();
        for step in steps {
            match step {
                Step::Once(Stmt { kind: StmtKind::Let { local, init: Some(value) }, origin })
                    if value.any_part(|part| matches!(part.kind, ExprKind::Call(..)))
                        && !self.is_known(Node::Expr(&value)) =>
                {
                    self.function.locals[local.0 as usize].kind = LocalKind::Let;
                    guarded.push(Step::Once(Stmt::new(StmtKind::Let { local, init: None }, origin)));
                    guarded.push(Step::Once(when(taken.clone(), [assign(self.read(local), value)]).located(origin)));
                }
                Step::Once(inner) if !matches!(inner.kind, StmtKind::Let { .. }) => {
                    let origin = inner.origin;
                    guarded.push(Step::Once(when(taken.clone(), [inner]).located(origin)));
                }
                Step::Parallel(mut parallel) => {
                    for code in [&mut parallel.body, &mut parallel.trial].into_iter().filter(|code| !code.is_empty()) {
                        code.insert(0, when(not(taken.clone()), [stmt(StmtKind::Continue)]));
                    }
                    // The condition may be what keeps the range short.
                    if let [level] = &mut parallel.levels[..]
                        && !self.is_known(Node::Expr(&level.range.bound))
                    {
                        level.range.bound = taken.choose(&level.range.bound, &level.range.start);
                    }
                    guarded.push(Step::Parallel(parallel));
                }
                Step::Branch { condition, then, otherwise } => {
                    let [then, otherwise] = [then, otherwise].map(|arm| self.guarded(arm, taken));
                    guarded.push(Step::Branch { condition, then, otherwise });
                }
                _ => guarded.push(step),
            }
        }
        guarded
    }

    /// Fails with the refusals inside, if no loop inside is parallel.
    pub(super) fn repeat(&mut self, whole: &Stmt, looped: &Loop, out: &mut Sequence) -> Result<(), Vec<Refusal>> {
        self.all_once(looped.init.clone(), out);
        let (condition, body) = self.without_jumps(looped, out);
        let carried = code::written_outside(self.effects, &body);
        self.known.forget(&code::written(self.effects, &body));
        let givens = self.known.givens.clone();
        // An iteration finds unknown what the one before has lost.
        let mut inner = loop {
            let unknown = self.known.unknown.clone();
            let mut inner = Sequence::default();
            self.learn_of_counter(looped);
            self.repeats += 1;
            self.block(&body, &mut inner);
            self.repeats -= 1;
            self.known.givens.clone_from(&givens);
            if !self.is_known(Node::Expr(&condition)) {
                self.lose(carried.iter().copied());
            }
            let is_new = |local| self.known.unknown.contains(&local) && !unknown.contains(&local);
            if !has_parallel(&inner.steps) || !carried.iter().map(|&it| Root::Local(it)).any(is_new) {
                break inner;
            }
        };
        if !has_parallel(&inner.steps) {
            return Err(inner.refusals);
        }
        let (steps, preview) = (std::mem::take(&mut inner.steps), std::mem::take(&mut inner.preview));
        match self.is_known(Node::Expr(&condition)) && !self.known.is_in_doubt {
            true => out.preview.push(looping(Vec::new(), condition.clone(), Vec::new(), preview).located(whole.origin)),
            false => out.preview.extend(preview),
        }
        out.steps.push(Step::Repeat { header: looped.header, condition, body: steps });
        out.take_findings(inner);
        Ok(())
    }

    /// A condition that reads only variables, and a body with the update and no jump.
    fn without_jumps(&mut self, looped: &Loop, out: &mut Sequence) -> (Expr, Block) {
        let mut before = Block::new();
        let stops = code::breaks(&looped.body)
            .then(|| hold(&mut self.function, "stops", LocalKind::Let, literal(Literal::Bool(false)), &mut before));
        let jumps = [StmtKind::Break, StmtKind::Continue];
        let mut body = jumps::without(&mut self.function, looped.body.clone(), &jumps, stops.as_ref());
        let is_own_update = code::written(self.effects, &looped.update).is_subset(&code::declared(&looped.init));
        match stops.clone().filter(|_| !is_own_update) {
            Some(stops) => body.push(when(not(stops), looped.update.clone())),
            None => body.extend(looped.update.iter().cloned()),
        }
        let tests = stops.map(not).into_iter().chain(looped.condition.clone());
        let mut condition =
            tests.reduce(|left, right| left.op(BinaryOp::And, right)).unwrap_or(literal(Literal::Bool(true)));
        if self.needs_device(Node::Expr(&condition)) || self.effects.is_observable(&condition) {
            let goes_on = hold(&mut self.function, "goes_on", LocalKind::Let, condition.clone(), &mut before);
            body.push(assign(&goes_on, condition).located(looped.header));
            condition = goes_on;
        }
        self.all_once(before, out);
        (condition, body)
    }

    /// At the start of an iteration the condition holds, and a counter that cannot wrap is past its start.
    fn learn_of_counter(&mut self, looped: &Loop) {
        looped.condition.iter().for_each(|condition| self.learn(Given::Holds(condition.clone())));
        let Ok(header) = counted::header(self.context.module, &self.function, looped) else { return };
        let varying = code::varying(self.effects, &looped.body);
        let is_literal = matches!(header.bound.kind, ExprKind::Literal(_)) && header.bound.ty == Type::I32;
        let comparison = match (header.comparison, header.step) {
            (BinaryOp::Less, Stride::Add(1)) => BinaryOp::GreaterEqual,
            (BinaryOp::Greater, Stride::Add(-1)) => BinaryOp::LessEqual,
            (BinaryOp::GreaterEqual, Stride::Add(-1)) if is_literal => BinaryOp::LessEqual,
            _ => return,
        };
        if !varying.contains(&header.counter) && self.is_steady(header.start, &varying) {
            self.learn(Given::Holds(self.read(header.counter).op(comparison, header.start)));
        }
    }
}
