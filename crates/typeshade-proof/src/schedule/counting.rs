//! Gives a loop a range, and gives each variable that moves in step with it a closed form.
//!
//! `while (i < n) { out[k] = xs[i]; k += 2; i++; }` becomes a `for` whose iterations each compute their own `k`. The
//! variables get their final values before the loop, and a `break` puts those right.

use typeshade_analysis::counted::{self, Step, Uncounted, mirror};
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::integers::{Premise, PremiseKind};
use typeshade_analysis::schedule::{Level, Range};
use typeshade_ir::build::{Operand, assign, break_unless, literal, stmt, update};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, Function, Literal, LocalId, LocalKind, Loop, LoopForm, Node, OrderedSet,
    Scalar, Stmt, StmtKind, Type, UnaryOp,
};

use super::{Fault, Scheduler};
use crate::code;

/// A loop in the form that the later stages take.
#[derive(Clone)]
pub struct Counted {
    /// What runs before it.
    pub before: Block,
    pub level: Level,
    pub body: Block,
    /// What the range needs, to be right.
    pub premises: Vec<Premise>,
}

/// A variable to which every iteration adds the same amount.
struct Induction {
    variable: LocalId,
    /// Each with whether it is taken away.
    terms: Vec<(Expr, bool)>,
}

/// How the counter moves.
enum Stride {
    Constant(i64),
    /// By this much, upward or downward.
    Variable(Expr, i64),
}

impl Counted {
    pub fn into_stmt(self) -> Stmt {
        as_stmt(&self.level, self.body)
    }
}

pub fn as_stmt(Level { range, header }: &Level, body: Block) -> Stmt {
    let counter = Expr::new(ExprKind::Local(range.counter), range.start.ty.clone(), *header);
    let op = if range.step > 0 { BinaryOp::Add } else { BinaryOp::Subtract };
    let length = literal(Literal::of(counter.ty.scalar().unwrap_or(Scalar::U32), range.step.abs() as f64));
    let looped = Loop {
        form: LoopForm::For,
        init: vec![Stmt::new(StmtKind::Let { local: range.counter, init: Some(range.start.clone()) }, *header)],
        condition: Some((&counter).op(range.comparison, &range.bound)),
        update: vec![update(counter, op, length).located(*header)],
        body,
        header: *header,
    };
    Stmt::new(StmtKind::Loop(Box::new(looped)), *header)
}

const fn has_count(comparison: BinaryOp, step: i64) -> bool {
    matches!(
        (comparison, step),
        (BinaryOp::Less | BinaryOp::LessEqual, 1..)
            | (BinaryOp::Greater | BinaryOp::GreaterEqual, ..0)
            | (BinaryOp::NotEqual, 1 | -1)
    )
}

/// The variable, the amount, and whether that is taken away.
pub fn increment(stmt: &Stmt) -> Option<(LocalId, &Expr, bool)> {
    let StmtKind::Assign { target, op, value } = &stmt.kind else { return None };
    let (ExprKind::Local(variable), &(Type::I32 | Type::U32)) = (&target.kind, &target.ty) else { return None };
    let (op, amount) = match (op, &value.kind) {
        (Some(op), _) => (*op, value),
        (None, ExprKind::Binary(op, left, right)) if left.is_same(target) => (*op, &**right),
        (None, ExprKind::Binary(BinaryOp::Add, left, right)) if right.is_same(target) => (BinaryOp::Add, &**left),
        _ => return None,
    };
    matches!(op, BinaryOp::Add | BinaryOp::Subtract).then_some((*variable, amount, op == BinaryOp::Subtract))
}

fn is_flag(test: &Expr) -> bool {
    match &test.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => is_flag(inner),
        kind => matches!(kind, ExprKind::Local(_)),
    }
}

impl Induction {
    /// What `trips` iterations do to the variable.
    fn moves(&self, trips: &Expr) -> impl Iterator<Item = (BinaryOp, Expr)> {
        self.terms.iter().map(|(amount, is_taken)| {
            let op = if *is_taken { BinaryOp::Subtract } else { BinaryOp::Add };
            (op, trips.clone().convert(amount.ty.clone()).times(amount))
        })
    }
}

impl Scheduler<'_> {
    /// As [`code::is_steady`], where a push changes a length.
    pub(super) fn is_steady(&self, expr: &Expr, varying: &OrderedSet<LocalId>) -> bool {
        let grows = self.pushed.iter().any(|array| varying.contains(array) && expr.mentions(*array));
        !grows && code::is_steady(self.effects, expr, varying)
    }

    pub(super) fn constant_count(&self, looped: &Loop) -> Option<i64> {
        let header = counted::header(self.context.module, &self.function, looped).ok()?;
        let Step::Add(step) = header.step else { return None };
        let distance = self.context.constant(header.bound)? - self.context.constant(header.start)?;
        let is_inclusive = matches!(header.comparison, BinaryOp::LessEqual | BinaryOp::GreaterEqual);
        let length = (distance * step.signum() + i64::from(is_inclusive)).max(0);
        has_count(header.comparison, step).then(|| (length + step.abs() - 1) / step.abs())
    }

    pub(super) fn counted(&mut self, looped: &Loop) -> Result<Counted, Fault> {
        self.closed_form(looped).ok_or_else(|| self.why_uncounted(looped))
    }

    pub(super) fn why_uncounted(&self, looped: &Loop) -> Fault {
        let counts = self.effects.write_counts(&Function {
            body: vec![stmt(StmtKind::Loop(Box::new(looped.clone())))],
            ..self.function.clone()
        });
        match counted::counted(self.context.module, self.effects, &self.function, &counts, looped) {
            Err(why) => Fault::Uncounted(why),
            Ok(header) if !matches!(header.step, Step::Add(_)) => Fault::GeometricStep,
            Ok(header) => {
                let pushed = self.pushed.iter().copied().find(|&array| header.bound.mentions(array));
                let push = code::uses(self.effects, &looped.body).into_iter().find(|used| {
                    used.kind == UseKind::Write && used.root.local().is_some_and(|local| Some(local) == pushed)
                });
                push.map_or(Fault::NoTripCount, |push| {
                    Fault::Uncounted(Uncounted::WritesBound(push.root, push.site.via))
                })
            }
        }
    }

    pub(super) fn count_iterations(&mut self, looped: &Loop) -> Option<Counted> {
        let tests = code::conjuncts(counted::written_condition(looped)?);
        let (mut body, mut steps) = (looped.body.clone(), looped.update.clone());
        let repeated = [&body[..], &steps].concat();
        let varying = code::varying(self.effects, &repeated);
        let (position, (counter, comparison, bound)) =
            tests.iter().enumerate().find_map(|(at, test)| Some((at, self.comparison(test, &varying)?)))?;
        let others: Vec<&Expr> = tests.iter().enumerate().filter(|(at, _)| *at != position).map(|it| *it.1).collect();
        if others.iter().any(|test| self.effects.is_observable(test)) {
            return None;
        }
        let has_flag = others.iter().any(|test| is_flag(test));
        if (has_flag || steps.iter().any(|step| increment(step).is_none())) && !code::continues(&body) {
            body.append(&mut steps);
            // The next iteration would leave at once, so this one may.
            body.extend(others.iter().filter(|test| is_flag(test)).map(|&test| break_unless(test.clone())));
        }
        body.splice(0..0, others.iter().map(|&test| break_unless(test.clone())));

        let mut inductions = self.inductions(
            &body,
            &steps,
            &varying,
            &[counter, bound.root().and_then(|it| it.local()).unwrap_or(counter)],
        );
        let is_induction = |variable: LocalId| inductions.iter().any(|it| it.variable == variable);
        if !steps.iter().all(|step| increment(step).is_some_and(|(variable, ..)| is_induction(variable))) {
            return None;
        }
        let stride = self.stride(&inductions, (counter, comparison, bound), &varying)?;
        let own = code::declared(&looped.init);
        let is_plain = matches!(stride, Stride::Constant(_)) && self.is_steady(bound, &varying);
        // The usual `for`, which keeps its counter.
        if let [Stmt { kind: StmtKind::Let { local, init: Some(start) }, .. }] = &looped.init[..]
            && let Stride::Constant(step) = stride
            && *local == counter
            && is_plain
            && inductions.len() == 1
            && !code::written(self.effects, &body).contains(&counter)
            && !self.effects.is_observable(start)
        {
            let range = Range { counter, start: start.clone(), comparison, bound: bound.clone(), step };
            let level = Level { range, header: looped.header };
            return Some(Counted { before: Block::new(), level, body, premises: Vec::new() });
        }

        let mut before = looped.init.clone();
        let (count, premises) = self
            .count(&stride, Range { counter, start: self.read(counter), comparison, bound: bound.clone(), step: 0 });
        let count = match inductions.iter().any(|it| !own.contains(&it.variable)) {
            true => self.before_changes(count, &inductions, &mut before),
            false => count,
        };
        let trip = self.local("trip", Type::U32, LocalKind::Let);
        let (mut declarations, mut restores) = (Block::new(), Block::new());
        for induction in inductions.drain(..) {
            let (variable, copy) = (induction.variable, self.copy_of(induction.variable));
            let mut start = self.read(variable);
            code::replace(&mut body, variable, &self.read(copy));
            if !own.contains(&variable) {
                start = self.hold(&format!("first_{}", self.function[variable].name), start, &mut before);
                let moves = induction.moves(&count).map(|(op, amount)| update(self.read(variable), op, amount));
                before.extend(moves.map(|stmt| stmt.located(looped.header)));
                restores.push(assign(self.read(variable), self.read(copy)).located(looped.header));
            }
            let value = induction.moves(&self.read(trip)).fold(start, |value, (op, amount)| value.binary(op, amount));
            declarations.push(Stmt::new(StmtKind::Let { local: copy, init: Some(value) }, looped.header));
        }
        before_breaks(&mut body, &restores);
        let range = Range { counter: trip, start: 0.expr(), comparison: BinaryOp::Less, bound: count, step: 1 };
        let level = Level { range, header: looped.header };
        Some(Counted { before, level, body: [declarations, body].concat(), premises })
    }

    /// `count`, in terms of values that the closed forms leave alone.
    fn before_changes(&mut self, mut count: Expr, inductions: &[Induction], before: &mut Block) -> Expr {
        for Induction { variable, .. } in inductions {
            if count.mentions(*variable) {
                let start =
                    self.hold(&format!("first_{}", self.function[*variable].name), self.read(*variable), before);
                code::replace_in(&mut count, *variable, &start);
            }
        }
        count
    }

    /// A test of a variable that the loop changes, with that variable on the left.
    fn comparison<'t>(&self, test: &'t Expr, varying: &OrderedSet<LocalId>) -> Option<(LocalId, BinaryOp, &'t Expr)> {
        let ExprKind::Binary(op, left, right) = &test.kind else { return None };
        let moves = |side: &Expr| match (&side.kind, &side.ty) {
            (ExprKind::Local(local), &(Type::I32 | Type::U32)) if varying.contains(local) => Some(*local),
            _ => None,
        };
        match (op.is_comparison() && *op != BinaryOp::Equal, moves(left), moves(right)) {
            (true, Some(counter), _) => Some((counter, *op, right)),
            (true, _, Some(counter)) => Some((counter, mirror(*op), left)),
            _ => None,
        }
    }

    /// Those that `steps` move, that are `tested`, or that the body reads. Any other is better left a reduction.
    fn inductions(
        &self,
        body: &[Stmt],
        steps: &[Stmt],
        varying: &OrderedSet<LocalId>,
        tested: &[LocalId],
    ) -> Vec<Induction> {
        let certain = body.iter().take_while(|stmt| !stmt.may_leave(&[StmtKind::Continue])).chain(steps);
        let mut inductions: Vec<Induction> = Vec::new();
        for (variable, amount, is_taken) in certain.filter_map(increment).filter(|it| self.is_steady(it.1, varying)) {
            match inductions.iter_mut().find(|it| it.variable == variable) {
                Some(induction) => induction.terms.push((amount.clone(), is_taken)),
                None => inductions.push(Induction { variable, terms: vec![(amount.clone(), is_taken)] }),
            }
        }
        let (declared, stepped) = (code::declared(body), code::written(self.effects, steps));
        let uses = [code::uses(self.effects, body), code::uses(self.effects, steps)].concat();
        inductions.retain(|Induction { variable, terms }| {
            let count = |kind| uses.iter().filter(|it| it.kind == kind && it.root.local() == Some(*variable)).count();
            let is_needed =
                count(UseKind::Read) > terms.len() || stepped.contains(variable) || tested.contains(variable);
            is_needed && count(UseKind::Write) == terms.len() && !declared.contains(variable)
        });
        inductions
    }

    fn constant_amount(&self, induction: &Induction) -> Option<i64> {
        let signed =
            |(amount, is_taken): &(Expr, bool)| Some(self.context.constant(amount)? * if *is_taken { -1 } else { 1 });
        induction.terms.iter().map(signed).sum()
    }

    /// How fast the counter nears its bound.
    fn stride(
        &self,
        inductions: &[Induction],
        (counter, comparison, bound): (LocalId, BinaryOp, &Expr),
        varying: &OrderedSet<LocalId>,
    ) -> Option<Stride> {
        let own = inductions.iter().find(|it| it.variable == counter)?;
        let Some(mut step) = self.constant_amount(own) else {
            let [(amount, is_taken)] = &own.terms[..] else { return None };
            let sign = if *is_taken { -1 } else { 1 };
            let is_counted = has_count(comparison, 2 * sign) && self.is_steady(bound, varying);
            return is_counted.then(|| Stride::Variable(amount.clone(), sign));
        };
        if !self.is_steady(bound, varying) {
            // Two counters that near each other by single steps cannot wrap before they meet.
            let other = inductions.iter().find(|it| bound.kind == ExprKind::Local(it.variable))?;
            let is_strict = matches!(comparison, BinaryOp::Less | BinaryOp::Greater);
            step = (is_strict && step.abs() == 1 && self.constant_amount(other)? == -step).then_some(2 * step)?;
        }
        (has_count(comparison, step) && step.abs() <= u32::MAX.into()).then_some(Stride::Constant(step))
    }

    /// The number of iterations of `range`, whose step is not set.
    fn count(&self, stride: &Stride, range: Range) -> (Expr, Vec<Premise>) {
        let (amount, sign) = match stride {
            Stride::Constant(step) => return (Range { step: *step, ..range }.count(), Vec::new()),
            Stride::Variable(amount, sign) => (amount, *sign),
        };
        let range = Range { step: sign, ..range };
        let double = |value: &Expr| value.clone().convert(Type::F64);
        let (low, high): (f64, f64) =
            if amount.ty == Type::I32 { (i32::MIN.into(), i32::MAX.into()) } else { (0.0, u32::MAX.into()) };
        let beyond = f64::from(u8::from(matches!(range.comparison, BinaryOp::Less | BinaryOp::Greater)));
        let has_room = match sign > 0 {
            true => {
                double(&range.bound).plus(double(amount)).op(BinaryOp::LessEqual, literal(Literal::F64(high + beyond)))
            }
            false => double(&range.bound)
                .minus(double(amount))
                .op(BinaryOp::GreaterEqual, literal(Literal::F64(low - beyond))),
        };
        let moves = double(amount).above(literal(Literal::F64(0.0))).op(BinaryOp::And, has_room);
        let never_runs = typeshade_ir::build::not((&range.start).op(range.comparison, &range.bound));
        let text = "the step of the loop is above 0, and its counter does not wrap".to_owned();
        let premise = Premise { holds: never_runs.op(BinaryOp::Or, moves), text, kind: PremiseKind::Room };
        (range.count_by(&range.start, &range.bound, &amount.to_u32()), vec![premise])
    }

    /// `expr` with the values of the locals that `earlier` declares, as far as those can be computed again at its end.
    pub(super) fn written_out(&self, expr: &Expr, earlier: &[Stmt]) -> Expr {
        const MOST_NODES: usize = 200;
        let written = code::written(self.effects, earlier);
        let mut expr = expr.clone();
        for stmt in earlier.iter().rev() {
            if let StmtKind::Let { local, init: Some(value) } = &stmt.kind
                && expr.mentions(*local)
                && !written.contains(local)
                && self.is_steady(value, &written)
            {
                let mut nodes = 0;
                Node::Expr(&expr).walk(&mut |_| nodes += 1);
                if nodes < MOST_NODES {
                    code::replace_in(&mut expr, *local, value);
                }
            }
        }
        expr
    }
}

/// Puts `statements` before each `break` of the loop whose body this is.
fn before_breaks(body: &mut Block, statements: &Block) {
    for mut next in std::mem::take(body) {
        match next.kind {
            StmtKind::Break => body.extend_from_slice(statements),
            StmtKind::Loop(_) | StmtKind::Switch { .. } => {}
            _ => next.children_mut(|child| {
                if let Child::Block(inner) = child {
                    before_breaks(inner, statements);
                }
            }),
        }
        body.push(next);
    }
}
