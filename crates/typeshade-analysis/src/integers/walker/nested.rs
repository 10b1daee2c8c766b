//! What the walker does only in a nest that will be asked about: it tells in which loop each value changes, looks
//! into index functions, and notes each access.

use smallvec::{SmallVec, smallvec};
use typeshade_ir::build::generated;
use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Definitions, Expr, ExprKind, FunctionId, Literal, LocalId, Loop, Node, Root,
    Scalar, StmtKind, Type,
};

use super::{Walker, integer_type, scalar_of};
use crate::effects::{EffectLookup, UseKind};
use crate::integers::operations::{Counting, Numbers, Outcome, Truth, range_of};
use crate::integers::record::{CursorAt, Record};
use crate::integers::sum::Sum;
use crate::integers::system::System;

const DEEPEST_CALL: u32 = 4;
const LONGEST_FUNCTION: usize = 16;

/// Whether the function only computes a value from its arguments, with no branch.
pub fn is_formula(module: &dyn Definitions, effects: &dyn EffectLookup, id: FunctionId) -> bool {
    let function = &module[id];
    let Some((last, before)) = function.body.split_last() else { return false };
    matches!(last.kind, StmtKind::Return(Some(_)))
        && before.len() < LONGEST_FUNCTION
        && before.iter().all(|stmt| matches!(stmt.kind, StmtKind::Let { .. }))
        && function.locals.iter().all(|local| !local.ty.is_runtime_array())
        && !effects[id].is_observable()
}

impl<'a> Walker<'a> {
    pub fn into_record(self) -> (Numbers, Record) {
        (self.numbers, self.record.unwrap_or_default())
    }

    /// Gives a variable from before the nest its value, if code before the nest can compute all parts of that.
    pub fn give(&mut self, local: LocalId, value: &'a Expr) {
        let variable = Root::Local(local);
        if value.ty == Type::BOOL {
            let truth = self.condition(value);
            self.truths.insert(variable, truth);
            return;
        }
        let value = self.value(value);
        let components = self.record.as_ref().and_then(|record| record.components.get(&value));
        let parts = components.map_or(std::slice::from_ref(&value), Vec::as_slice);
        if parts.iter().flat_map(|part| self.numbers.atoms(part)).all(|atom| self.numbers.is_evaluable(atom)) {
            self.variables.insert(variable, value);
        }
    }

    pub fn presume(&mut self, condition: &'a Expr) {
        let truth = self.condition(condition);
        self.numbers.assume(&truth.when_true);
    }

    pub(super) fn value_of(&mut self, variable: Root, ty: &Type) -> Sum {
        if let Some(value) = self.variables.get(&variable) {
            return value.clone();
        }
        let value = self.numbers.unknown(if *ty == Type::I32 { Scalar::I32 } else { Scalar::U32 });
        if self.record.as_ref().is_some_and(|record| !record.varying.contains(&variable)) {
            let kind = match variable {
                Root::Local(local) => ExprKind::Local(local),
                Root::Global(id) => ExprKind::Global(id),
            };
            self.mean(&value, || generated(kind, ty.clone()));
        }
        if let (Some(record), Root::Local(local)) = (&mut self.record, variable)
            && record.calls == 0
            && record.cursors.contains(&local)
        {
            record.cursor_bases.extend(value.as_symbol().map(|base| (local, base)));
        }
        self.variables.insert(variable, value.clone());
        value
    }

    /// Notes how code before the nest computes `value`, which is a single symbol.
    pub(super) fn mean(&mut self, value: &Sum, meaning: impl FnOnce() -> Expr) {
        if self.record.as_ref().is_some_and(|record| record.calls == 0)
            && let Some(symbol) = value.as_symbol()
        {
            self.numbers.meanings.entry(symbol).or_insert_with(meaning);
        }
    }

    /// What the loop only reads must have its symbol before the loop, or it would seem to change in it.
    pub(super) fn enter_loop(&mut self, repeated: impl Iterator<Item = Node<'a>>) {
        if self.record.is_none() {
            return;
        }
        let mut read = Vec::new();
        for node in repeated {
            node.walk(&mut |part| {
                if let Node::Expr(it @ Expr { kind: ExprKind::Local(_) | ExprKind::Global(_), .. }) = part {
                    read.push(it);
                }
            });
        }
        read.into_iter().for_each(|variable| _ = self.variable(variable));
        self.numbers.depth += 1;
    }

    pub(super) fn note_counter(
        &mut self,
        looped: &Loop,
        (value, scalar): (&Sum, Scalar),
        (start, step): (&Sum, i128),
        runs: &Outcome,
    ) {
        let (Some(record), Some(counter)) = (&mut self.record, value.as_symbol().filter(|_| step != 0)) else { return };
        let (sign, depth) = (step.signum(), self.numbers.depth);
        // The bound that `sum` sets for the counter, where `sum` shrinks as the counter moves on.
        let bound = |sum: Sum| {
            let bound = (sum + Sum::from(counter) * sign) * sign;
            (self.numbers.depth_of(&bound) < depth).then_some(bound)
        };
        let by_order = runs.facts.iter().find_map(|fact| bound(fact.clone()));
        let unequal = runs.inequations.iter().filter(|_| step.abs() == 1);
        let by_equality = unequal.flat_map(|it| [it.clone(), it.clone() * -1]).find_map(bound);
        let ends_by_equality = by_order.is_none() && by_equality.is_some();
        let last = by_order.or(by_equality.map(|bound| bound - sign));
        self.numbers.set_counting(counter, Counting { start: start.clone(), step, last, ends_by_equality, scalar });
        record.counters.insert(std::ptr::from_ref(looped), counter);
    }

    pub(super) fn note_cursor(&mut self, variable: Root, old: &Sum, new: &Sum) {
        if let Some(record) = self.record.as_mut().filter(|record| record.calls == 0)
            && let Some(position) = record.cursors.iter().position(|&cursor| Root::Local(cursor) == variable)
        {
            record.advance(position, old, new);
        }
    }

    pub(super) fn note_element(&mut self, element: &Expr, whole: &Expr, index: &Sum) {
        if whole.ty.is_runtime_array() {
            self.note_site(element, smallvec![index.clone()]);
        }
    }

    fn note_site(&mut self, at: &Expr, coordinates: SmallVec<[Sum; 2]>) {
        let Some(locals) = self.record.as_ref().filter(|it| it.calls == 0).map(|it| it.cursors.clone()) else { return };
        let mut cursors = Vec::new();
        for local in locals {
            let reached = self.value_of(Root::Local(local), &self.function[local].ty);
            let bases = self.record.iter().flat_map(|record| &record.cursor_bases);
            let base = bases.filter(|&&(of, base)| of == local && reached.coefficient(base) == 1).map(|it| it.1).next();
            // With no site, nothing is shown of the access.
            let Some(base) = base else { return };
            cursors.push(CursorAt { base, reached });
        }
        let (facts, inequations) = (self.numbers.facts.all().to_vec(), self.numbers.inequations.clone());
        let system = System { equations: Vec::new(), facts, inequations };
        self.record.iter_mut().for_each(|it| it.add_site(at, coordinates.clone(), system.clone(), cursors.clone()));
    }

    /// `i < (fits ? n : 0)` is how a loop is kept from running to a bound below zero.
    pub(super) fn below_stopped_bound(&mut self, left: &'a Expr, right: &'a Expr) -> Option<Truth> {
        let ExprKind::Conditional(fits, bound, otherwise) = &right.kind else { return None };
        if self.record.is_none() || otherwise.kind != ExprKind::Literal(Literal::U32(0)) {
            return None;
        }
        let (left, fits) = (self.value(left), self.condition(fits).when_true);
        let (truth, mut when_true) = self.aside(&fits, [Node::Expr(bound)], |walker| {
            let bound = walker.value(bound);
            walker.numbers.compare(BinaryOp::Less, left, bound, Scalar::U32)
        });
        self.forget_writes([Node::Expr(bound)]);
        when_true.extend(truth.when_true);
        Some(Truth { when_true, when_false: Outcome::default() })
    }

    /// The value of an operation that only a nest has a use for.
    pub(super) fn nested_operation(&mut self, expr: &'a Expr) -> Option<Sum> {
        let may_descend = self.record.as_ref()?.calls < DEEPEST_CALL;
        let is_integer_vector = |ty: &Type| matches!(ty, Type::Vector(Scalar::I32 | Scalar::U32, _));
        match &expr.kind {
            ExprKind::Construct(parts) if is_integer_vector(&expr.ty) => match (&parts[..], &expr.ty) {
                ([only], _) if is_integer_vector(&only.ty) => Some(self.value(only)),
                (_, &Type::Vector(_, size)) if parts.len() == usize::from(size) => {
                    let components = parts.iter().map(|part| self.value(part)).collect();
                    let whole = self.numbers.unknown(Scalar::U32);
                    self.record.as_mut()?.components.insert(whole.clone(), components);
                    Some(whole)
                }
                _ => None,
            },
            ExprKind::Convert(inner) if is_integer_vector(&expr.ty) && is_integer_vector(&inner.ty) => {
                // A component that is read from it must come out with the new type's range.
                let value = self.value(inner);
                let is_built = self.record.as_ref()?.components.contains_key(&value);
                Some(if is_built { value } else { self.numbers.unknown(Scalar::U32) })
            }
            ExprKind::Builtin(Builtin::TextureLoad | Builtin::TextureStore, arguments) if arguments.len() > 1 => {
                let texel = self.value(&arguments[1]);
                arguments[2..].iter().for_each(|argument| _ = self.value(argument));
                if let Some(components) = self.record.as_ref()?.components.get(&texel) {
                    self.note_site(&arguments[1], components.iter().cloned().collect());
                }
                Some(self.numbers.unknown(Scalar::U32))
            }
            ExprKind::Call(id, arguments)
                if integer_type(expr).is_some() && may_descend && is_formula(self.module, self.effects, *id) =>
            {
                Some(self.formula(*id, arguments))
            }
            ExprKind::Builtin(Builtin::Min | Builtin::Max | Builtin::Clamp, _) => None,
            ExprKind::Builtin(Builtin::ArrayLength, arguments) if self.length(&arguments[0]).is_some() => None,
            ExprKind::Convert(inner) if integer_type(inner).is_some() => None,
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Convert(_) | ExprKind::Conditional(..) => {
                self.invariant(expr)
            }
            _ => None,
        }
    }

    fn formula(&mut self, id: FunctionId, arguments: &'a [Expr]) -> Sum {
        let callee = &self.module[id];
        let values = callee.params.iter().zip(arguments).map(|(param, it)| (Root::Local(param.local), self.value(it)));
        let values = values.collect();
        let caller = std::mem::replace(&mut self.function, callee);
        let (variables, truths) = (std::mem::replace(&mut self.variables, values), std::mem::take(&mut self.truths));
        self.record.iter_mut().for_each(|record| record.calls += 1);
        let mut result = Sum::default();
        for stmt in &callee.body {
            match &stmt.kind {
                StmtKind::Return(Some(value)) => result = self.value(value),
                _ => self.stmt(stmt),
            }
        }
        self.record.iter_mut().for_each(|record| record.calls -= 1);
        (self.function, self.variables, self.truths) = (caller, variables, truths);
        result
    }

    /// One symbol for all places where the nest spells the same unchanging integers.
    fn invariant(&mut self, expr: &Expr) -> Option<Sum> {
        let record = self.record.as_mut().filter(|record| record.calls == 0)?;
        expr.ty.scalar().filter(|scalar| scalar.is_integer())?;
        let mut is_invariant = !expr.holds_statements() && !self.effects.is_observable(expr);
        self.effects.uses(Node::Expr(expr), &mut |used| {
            let is_texture = used.place.is_some_and(|place| matches!(place.ty, Type::Texture(_)));
            is_invariant &= !record.varying.contains(&used.root) || (used.kind == UseKind::Measure && is_texture);
        });
        let loads = |part: &Expr| match &part.kind {
            ExprKind::Builtin(builtin, _) => {
                builtin.class() == BuiltinClass::Texture && *builtin != Builtin::TextureDimensions
            }
            _ => false,
        };
        if !is_invariant || expr.any_part(loads) {
            return None;
        }
        if let Some((_, symbol)) = record.invariants.iter().find(|(seen, _)| seen.is_same(expr)) {
            return Some((*symbol).into());
        }
        let symbol = self.numbers.fresh(range_of(scalar_of(expr)), 0);
        record.invariants.push((expr.clone(), symbol));
        self.numbers.meanings.insert(symbol, expr.clone());
        Some(symbol.into())
    }
}
