//! Open constants, which fold in doubles, and the checks that wait for a number's final type.

use typeshade_diagnostics::{Rule, TextRange};
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{ExprId, ExprKind};

use super::Checker;
use super::numbers::Bounds;
use crate::Ty;
use crate::body::{LocalId, Meaning};

#[derive(Clone, Default)]
pub(super) struct Pending {
    /// For each expression that is an open constant, what its value is for.
    uses: Vec<ConstantUse>,
    /// Each read of a local open constant.
    pub reads: Vec<(ExprId, LocalId)>,
    pub checks: Vec<Deferred>,
    /// Uses of a function whose result is open: the variable of the result, and what the function asks of it.
    pub open_calls: Vec<(ExprId, u32, Bounds)>,
    /// A float-written literal that counts as integer-written if its value is whole.
    pub whole_literal: Option<ExprId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ConstantUse {
    /// It must fit its type.
    Value,
    Label,
    FoldedInto(ExprId),
    /// It is cast, which is exact.
    Cast,
    /// It initializes an open constant, whose reads take types of their own.
    Named,
}

#[derive(Clone)]
pub(super) enum Deferred {
    /// The operation does not take this type.
    Refuses {
        expr: ExprId,
        scalar: Scalar,
        operation: &'static str,
        rule: Rule,
    },
    /// Both operands are open.
    Division {
        range: TextRange,
        variable: u32,
    },
    Cast {
        call: ExprId,
        argument: ExprId,
    },
    /// A write into a parameter that holds a value, which needs the body to assign it whole too.
    PartOfParameter {
        target: ExprId,
        local: LocalId,
        rule: Rule,
    },
}

impl Pending {
    pub fn new(exprs: usize) -> Self {
        Self { uses: vec![ConstantUse::Value; exprs], ..Self::default() }
    }
}

/// Why a value is not of a type, if it is not.
fn misfit(value: f64, scalar: Scalar) -> Option<&'static str> {
    let (least, most) = match scalar {
        Scalar::Bool => return None,
        Scalar::F32 | Scalar::F64 => {
            return (value.is_finite() && (value as f32).is_infinite())
                .then_some("a float is at most about 3.4028235e38");
        }
        Scalar::I32 => (f64::from(i32::MIN), f64::from(i32::MAX)),
        Scalar::U32 => (0.0, f64::from(u32::MAX)),
    };
    if !(least..=most).contains(&value) {
        Some(if scalar == Scalar::U32 { "a `u32` is 0 to 4294967295" } else { "an `i32` is -2147483648 to 2147483647" })
    } else {
        (value.fract() != 0.0).then_some("constant arithmetic is JavaScript's; to truncate, write `u32(…)` or `i32(…)`")
    }
}

fn does_not_fit(value: f64, scalar: Scalar) -> String {
    let value = if value.abs() < 1e21 { value.to_string() } else { format!("{value:e}").replace("inf", "Infinity") };
    format!("{value} does not fit `{}`", scalar.name())
}

/// Whether it is a whole number that an `f32` would round.
fn is_inexact(value: f64) -> bool {
    value.fract() == 0.0 && (value as f32).is_finite() && f64::from(value as f32) != value
}

impl Checker<'_> {
    /// Makes `expr` an open constant, and gives its type.
    pub(super) fn open_constant(&mut self, expr: ExprId, value: f64, is_float: bool) -> Ty {
        self.mean(expr, Meaning::Number(value));
        Ty::Variable(self.numbers.fresh(if is_float { Bounds::FLOAT } else { Bounds::ANY }))
    }

    pub(super) fn open_value(&self, expr: ExprId) -> Option<f64> {
        match self.exprs.get(self.position(expr))? {
            (Ty::Variable(_), Meaning::Number(value)) => Some(*value),
            _ => None,
        }
    }

    pub(super) fn use_constant(&mut self, expr: ExprId, used: ConstantUse) {
        let position = self.position(expr);
        if let Some(slot) = self.pending.uses.get_mut(position) {
            *slot = used;
        }
    }

    fn constant_use(&self, expr: ExprId) -> ConstantUse {
        self.pending.uses.get(self.position(expr)).copied().unwrap_or(ConstantUse::Value)
    }

    /// Makes `expr` the open constant that its `parts` compute.
    pub(super) fn fold_into(&mut self, expr: ExprId, value: f64, parts: &[ExprId]) {
        self.mean(expr, Meaning::Number(value));
        parts.iter().for_each(|&part| self.use_constant(part, ConstantUse::FoldedInto(expr)));
    }

    pub(super) fn refuse_later(&mut self, expr: ExprId, scalar: Scalar, operation: &'static str, rule: Rule) {
        self.pending.checks.push(Deferred::Refuses { expr, scalar, operation, rule });
    }

    fn open_roots(&self) -> impl Iterator<Item = (usize, u32, f64, ConstantUse)> {
        self.exprs.iter().zip(&self.pending.uses).enumerate().filter_map(|(position, entry)| match entry {
            (&(Ty::Variable(variable), Meaning::Number(value)), &used @ (ConstantUse::Value | ConstantUse::Label)) => {
                Some((position, variable, value, used))
            }
            _ => None,
        })
    }

    /// Applies the defaults that constants bring.
    pub(super) fn settle_constants(&mut self) {
        let brought =
            |value: f64| Bounds { is_large: value > f64::from(i32::MAX), is_inexact: is_inexact(value), ..Bounds::ANY };
        let demands = self.open_roots().map(|(_, variable, value, _)| (variable, brought(value)));
        for (variable, bounds) in demands.filter(|(_, bounds)| *bounds != Bounds::ANY).collect::<Vec<_>>() {
            self.numbers.demand(variable, bounds);
        }
        let mut typed = Vec::new();
        for (read, local) in std::mem::take(&mut self.pending.reads) {
            let &Ty::Variable(variable) = self.ty(read) else { continue };
            let mut top = read;
            while let ConstantUse::FoldedInto(whole) = self.constant_use(top) {
                top = whole;
            }
            if matches!(self.constant_use(top), ConstantUse::Named | ConstantUse::Label) {
                continue;
            }
            self.variable(local).local.ty = Ty::Variable(variable);
            if let [asked] = self.variable(local).asked[..]
                && self.numbers.demand(variable, Bounds::exactly(asked))
            {
                typed.push(read);
            }
        }
        // Such a read is a typed operand, so what holds it is computed in that type.
        for mut part in typed {
            let mut wholes = Vec::new();
            while let ConstantUse::FoldedInto(whole) = self.constant_use(part) {
                wholes.push(whole);
                part = whole;
            }
            wholes.into_iter().for_each(|whole| self.unfold(whole));
        }
    }

    fn unfold(&mut self, whole: ExprId) {
        self.mean(whole, Meaning::Plain);
        match self.item[whole].kind {
            ExprKind::Binary { left, right, .. } => {
                [left, right].into_iter().for_each(|part| self.use_constant(part, ConstantUse::Value));
            }
            ExprKind::Unary { op, operand } => {
                self.use_constant(operand, ConstantUse::Value);
                if op == typeshade_syntax::ast::UnaryOp::Negate {
                    self.refuse_later(whole, Scalar::U32, "-", Rule::TypeMismatch);
                }
            }
            ExprKind::Paren(part) | ExprKind::Claim { value: part, .. } => self.use_constant(part, ConstantUse::Value),
            _ => {}
        }
    }

    pub(super) fn run_deferred_checks(&mut self) {
        for check in std::mem::take(&mut self.pending.checks) {
            match check {
                Deferred::Refuses { expr, scalar, operation, rule } => {
                    if self.solved(self.ty(expr)) == Ty::Scalar(scalar) {
                        let message = format!(
                            "`{operation}` does not take `{}`, which the uses of this number make it",
                            scalar.name()
                        );
                        self.refuse(rule, expr, message, "give the operand a type, with an annotation or a cast");
                        self.discard(expr);
                    }
                }
                Deferred::Division { range, variable } => self.check_division(range, self.numbers.bounds(variable)),
                Deferred::Cast { call, argument } => self.finish_cast(call, argument),
                Deferred::PartOfParameter { target, local, rule } => self.finish_part_of_parameter(target, local, rule),
            }
        }
        let misfits: Vec<_> = (self.open_roots())
            .filter_map(|(position, variable, value, used)| {
                let scalar = self.numbers.bounds(variable).scalar();
                Some((position, value, scalar, used, misfit(value, scalar)?))
            })
            .collect();
        for (position, value, scalar, used, help) in misfits {
            let expr = ExprId::from_raw((self.first_expr + position as u32).into());
            let rule = if used == ConstantUse::Label { Rule::SwitchCase } else { self.mismatch_rule() };
            self.refuse(rule, expr, does_not_fit(value, scalar), help);
            self.discard(expr);
        }
        self.check_rounding();
    }

    /// Reports each variable that would round a whole constant, although nothing asked for a float.
    fn check_rounding(&mut self) {
        let constants = self.open_roots().filter(|it| is_inexact(it.2)).map(|(position, variable, value, _)| {
            (ExprId::from_raw((self.first_expr + position as u32).into()), variable, Some(value))
        });
        let calls = self.pending.open_calls.iter().filter(|it| it.2.is_inexact).map(|it| (it.0, it.1, None));
        let rounds = |bounds: Bounds| bounds.is_held && bounds.is_f32_by_default();
        let suspects: Vec<_> = constants.chain(calls).filter(|it| rounds(self.numbers.bounds(it.1))).collect();
        // Each call gives an open result a type, and is checked then. Only the host takes the default.
        let mut done: Vec<u32> = Vec::new();
        if let Ty::Variable(result) = *self.result.payload()
            && self.numbers.bounds(result).bound.is_none()
            && !self.resolver.decl().modifiers.is_exported
        {
            done.push(self.numbers.root(result));
        }
        for (expr, variable, value) in suspects {
            if done.contains(&self.numbers.root(variable)) {
                continue;
            }
            done.push(self.numbers.root(variable));
            let rounding = match value {
                Some(value) => format!("{value} to {:.0}", f64::from(value as f32)),
                None => "a whole number that this call gives".to_owned(),
            };
            let message = format!("no use gives this number a type, so it is an `f32`, which would round {rounding}");
            let help = "annotate or cast it: as `i32`, `u32` or `f64` to keep the value, or as `f32` to round it";
            self.refuse(Rule::TypeMismatch, expr, message, help);
        }
    }

    fn check_division(&mut self, range: TextRange, bounds: Bounds) {
        let name = bounds.scalar().name();
        if bounds.scalar().is_integer() && !bounds.is_counter && !bounds.is_declared {
            let message =
                format!("other uses make both sides `{name}`, so this `/` would truncate, unlike JavaScript's");
            self.error_at(Rule::TypeMismatch, range, message).help(format!(
                "to truncate, declare the variable `: {name}`; to keep the fraction, divide `f32(…)` of it"
            ));
        }
    }

    fn finish_cast(&mut self, call: ExprId, argument: ExprId) {
        let (&Ty::Scalar(to), Ty::Scalar(from)) = (self.ty(call), self.solved(self.ty(argument))) else { return };
        let Some(value) = self.open_value(argument) else {
            if !self.check_cast(argument, from, to) {
                self.discard(call);
            }
            return;
        };
        let cast = match to {
            Scalar::Bool => f64::from(u8::from(value != 0.0)),
            Scalar::I32 | Scalar::U32 => value.trunc(),
            Scalar::F32 | Scalar::F64 => value,
        };
        if let Some(help) = misfit(cast, to) {
            self.refuse(Rule::TypeMismatch, argument, does_not_fit(value, to), help);
            self.discard(call);
        } else {
            self.mean(call, Meaning::Number(cast));
        }
    }
}
