//! Moves a running value into a variable of its own, from an array or from a part of a larger variable.

use typeshade_analysis::accumulation::Accumulation;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::integers::{Premise, PremiseKind};
use typeshade_analysis::schedule::{Step, element_of};
use typeshade_ir::build::{Operand, assign, builtin, rewrite};
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, ExprKind, Local, LocalId, LocalKind, Node, Stmt, StmtKind, Type};

use super::counting::Counted;
use super::{Scheduler, Sequence};
use crate::code;

/// Each new variable, with the place that it stands for.
pub type Parts = Vec<(LocalId, Expr)>;

impl Scheduler<'_> {
    /// Makes `out[i] = out[i - 1] + x` into `carry = carry + x; out[i] = carry`.
    pub(super) fn carry_elements(&mut self, counted: &mut Counted, out: &mut Sequence) {
        let certain = counted.body.iter().take_while(|stmt| !stmt.may_leave(&[StmtKind::Continue])).count();
        for position in (0..certain).rev() {
            if let Some(statements) = self.carried(counted, position, out) {
                counted.body.splice(position..=position, statements);
            }
        }
    }

    fn carried(&mut self, counted: &Counted, position: usize, out: &mut Sequence) -> Option<[Stmt; 2]> {
        let store = &counted.body[position];
        let StmtKind::Assign { target: target @ Expr { kind: ExprKind::Index(whole, _), .. }, op, value } = &store.kind
        else {
            return None;
        };
        let array = whole.root()?.local().filter(|_| whole.ty.is_runtime_array())?;
        let is_other_element =
            |part: &Expr| code::is_rooted_at(part, array) && part.ty == target.ty && !part.is_same(target);
        if !value.any_part(is_other_element) {
            return None;
        }
        let mut writes = code::uses(self.effects, &counted.body).into_iter().filter(|used| used.kind == UseKind::Write);
        if writes.by_ref().filter(|write| write.root.local() == Some(array)).count() > 1 {
            return None;
        }
        let whole_loop = counted.clone().into_stmt();
        let looped = code::as_loop(&whole_loop)?;
        let StmtKind::Assign { target: written, value: computed, .. } = &looped.body[position].kind else {
            return None;
        };
        let reads = code::uses_of(self.effects, Node::Expr(computed)).into_iter().filter_map(|used| used.place);
        let reads: Vec<&Expr> = reads.filter(|place| is_other_element(place) && element_of(place).is_some()).collect();
        let (read, (first, step)) = self.with_nest(&whole_loop, &[], |nest| {
            reads.iter().find_map(|&read| Some((read, nest.follows(looped, written, read)?)))
        })?;

        let carry = self.local(&format!("{}_carry", self.function[array].name), target.ty.clone(), LocalKind::Let);
        let mut next = op.map_or(value.clone(), |op| target.clone().binary(op, value.clone()));
        next.rewrite(&mut |part| {
            if part.is_same(read) {
                part.kind = ExprKind::Local(carry);
            }
        });
        let advance = assign(self.read(carry), next).located(store.origin);
        Accumulation::of(&advance)?;
        // A write outside the array is dropped, and the next iteration would read zero.
        let is_inside = (&first).below(builtin(Builtin::ArrayLength, Type::U32, [(**whole).clone()]));
        let holds = counted.level.range.count().op(BinaryOp::LessEqual, 1).op(BinaryOp::Or, is_inside);
        if !self.is_known(Node::Expr(&holds)) {
            return None;
        }
        let text = format!("the first write is inside `{}`", self.function[array].name);
        self.emit(Step::Assume(Premise { holds, text, kind: PremiseKind::Room }), out);
        let before = match first.kind {
            ExprKind::Literal(first) => ((first.word()).wrapping_sub(step as u32)).expr(),
            _ => first.op(if step > 0 { BinaryOp::Subtract } else { BinaryOp::Add }, 1),
        };
        // A shader compiler may refuse a constant index that is outside every array.
        let start = match before.kind {
            ExprKind::Literal(index) if index.word() > i32::MAX as u32 => Expr::zero(target.ty.clone(), read.origin),
            _ => (**whole).clone().at(before).located(read.origin),
        };
        self.once(Stmt::new(StmtKind::Let { local: carry, init: Some(start) }, store.origin), out);
        Some([advance, assign(target, self.read(carry)).located(store.origin)])
    }

    /// Gives a variable to each field or component that the loop writes, where it never uses the whole.
    pub(super) fn split_variables(&mut self, body: &mut Block, out: &mut Sequence) -> Parts {
        let mut parts = Parts::new();
        let mut pending: Vec<LocalId> = code::written_outside(self.effects, body).into_iter().collect();
        while let Some(variable) = pending.pop() {
            let Some(places) = self.written_parts(body, variable) else { continue };
            let holder = parts.iter().position(|(part, _)| *part == variable).map(|position| parts.remove(position).1);
            for mut place in places {
                let part = self.part_variable(variable, &place);
                rewrite(body, |expr| {
                    if expr.is_same(&place) {
                        expr.kind = ExprKind::Local(part);
                    }
                });
                holder.iter().for_each(|holder| code::replace_in(&mut place, variable, holder));
                let origin = place.origin;
                self.once(Stmt::new(StmtKind::Let { local: part, init: Some(place.clone()) }, origin), out);
                parts.push((part, place));
                pending.push(part);
            }
        }
        parts
    }

    /// The parts of `variable` that are written, if every use names one by constants.
    fn written_parts(&self, body: &Block, variable: LocalId) -> Option<Vec<Expr>> {
        if self.resource(variable).is_some() {
            return None;
        }
        let mut written: Vec<Expr> = Vec::new();
        let mut seen: Vec<&Expr> = Vec::new();
        for used in code::uses(self.effects, body).iter().filter(|used| used.root.local() == Some(variable)) {
            let mut path = std::iter::successors(used.place, |part| part.whole());
            let part = path.find(|part| part.whole().is_some_and(|whole| whole.whole().is_none()))?;
            let is_fixed = match &part.kind {
                ExprKind::Swizzle(_, swizzle) => swizzle.lanes().len() == 1,
                ExprKind::Index(whole, index) => whole.ty.is_object() && matches!(index.kind, ExprKind::Literal(_)),
                _ => true,
            };
            // `a[0]` may be written with an `i32` here and with a `u32` there.
            let index_type =
                |part: &Expr| if let ExprKind::Index(_, index) = &part.kind { Some(index.ty.clone()) } else { None };
            if !is_fixed || seen.iter().any(|other| index_type(other) != index_type(part)) {
                return None;
            }
            seen.push(part);
            if used.kind == UseKind::Write && !written.iter().any(|other| other.is_same(part)) {
                written.push(part.clone());
            }
        }
        Some(written)
    }

    fn part_variable(&mut self, variable: LocalId, place: &Expr) -> LocalId {
        let whole = self.function[variable].clone();
        let name = match (&place.kind, &whole.ty) {
            (ExprKind::Field(_, field), Type::Struct(strukt)) => {
                format!("{}_{}", whole.name, strukt.fields[*field as usize].name)
            }
            (ExprKind::Swizzle(_, lane), _) => format!("{}_{lane}", whole.name),
            _ => format!("{}_part", whole.name),
        };
        let part = self.copy_of(variable);
        self.function.locals[part.0 as usize] =
            Local { name: name.into(), ty: place.ty.clone(), kind: LocalKind::Let, ..whole };
        part
    }

    pub(super) fn join_variables(&mut self, parts: Parts, out: &mut Sequence) {
        for (part, place) in parts {
            let origin = place.origin;
            self.once(assign(place, self.read(part)).located(origin), out);
        }
    }
}
