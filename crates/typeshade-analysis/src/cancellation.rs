//! The `float-cancellation` lint.
//!
//! It follows each `f32` value as a driver would: as a sum of unknowns, in exact algebra. A subtraction that is zero by
//! that algebra, although an earlier step rounded, can only be meant to recover what that step lost.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{
    BinaryOp, Block, Builtin, Child, Definitions, Expr, ExprKind, Function, FunctionId, Global, GlobalKind, Literal,
    Node, Root, Scalar, Stmt, StmtKind, Type, UnaryOp,
};

use crate::effects::EffectLookup;

/// A longer sum counts as one unknown.
const MAX_TERMS: usize = 6;

/// Equal for two values that are computed alike from the same inputs.
type Number = u64;

/// The unknown of a constant term.
const ONE: Number = 0;

/// Reports `f32` code that recovers a rounding error.
pub fn check(module: &dyn Definitions, effects: &dyn EffectLookup, id: FunctionId, diagnostics: &mut Vec<Diagnostic>) {
    let (function, traits) = (&module[id], effects.body(id).traits);
    if function.has_errors {
        return;
    }
    let mut flow =
        Flow { module, effects, variables: FxHashMap::default(), parts: Vec::new(), clock: 0, found: Vec::new() };
    // Terms cancel only where one is subtracted or negative.
    if traits.has_negative_float || (traits.reads_float_global && reads_negative_constant(module, function)) {
        report(&flow.recoveries(function), diagnostics);
    } else {
        debug_assert_eq!(flow.recoveries(function), []);
    }
}

fn reads_negative_constant(module: &dyn Definitions, function: &Function) -> bool {
    let is_negative = |global: &Global| match &global.kind {
        GlobalKind::Constant(Expr { kind: ExprKind::Literal(value), .. }) => value.as_f64() < 0.0,
        _ => false,
    };
    let reads_one = |node: Node<'_>| match node {
        Node::Expr(Expr { kind: ExprKind::Global(id), .. }) => module.global(*id).is_some_and(is_negative),
        _ => false,
    };
    function.body.iter().any(|stmt| Node::Stmt(stmt).any(reads_one))
}

fn report(found: &[(Span, Span)], diagnostics: &mut Vec<Diagnostic>) {
    for &(at, rounded) in found {
        let message = "this recovers an `f32` rounding error, and GPU drivers fold it to zero";
        Diagnostic::push(diagnostics, Rule::FloatCancellation, at, message)
            .label(rounded, "a driver may treat this as exact")
            .help(
                "compute in `f64`, which keeps about 48 bits on every GPU; WGSL lets a driver regroup `f32` arithmetic",
            );
    }
}

#[derive(Clone)]
struct Value {
    number: Number,
    /// Each unknown with its coefficient, sorted, none of them zero.
    terms: SmallVec<[(Number, f64); 2]>,
    /// The last step that lost bits, with its time.
    rounded: Option<(u64, Span)>,
}

impl Value {
    fn unknown(number: Number) -> Self {
        Self { number, terms: smallvec![(number, 1.0)], rounded: None }
    }

    fn as_constant(&self) -> Option<f64> {
        match self.terms[..] {
            [] => Some(0.0),
            [(ONE, value)] => Some(value),
            _ => None,
        }
    }

    fn scaled(mut self, factor: f64) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        self.number = number((self.number, factor.to_bits()));
        self
    }

    /// Whether this is `(2^n + 1) * other`, as Veltkamp's split starts.
    fn is_splitter_of(&self, other: &Self) -> bool {
        let ([(a, large)], [(b, small)]) = (&self.terms[..], &other.terms[..]) else { return false };
        a == b && *a != ONE && large / small > 256.0 && is_power_of_two(large / small - 1.0)
    }
}

fn number(parts: impl Hash) -> Number {
    FxBuildHasher.hash_one(parts)
}

/// The same for both orders of the operands.
fn commuted(op: BinaryOp, left: Number, right: Number) -> Number {
    number((op, left.min(right), left.max(right)))
}

fn is_power_of_two(value: f64) -> bool {
    value.to_bits() << 12 == 0
}

fn is_float(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::F32) | Type::Vector(Scalar::F32, _))
}

struct Flow<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    variables: FxHashMap<Root, Value>,
    /// The last few fields and elements that were assigned, by the number of the place.
    parts: Vec<(Number, Value)>,
    clock: u64,
    /// Each recovery, with the step whose error it recovers.
    found: Vec<(Span, Span)>,
}

impl Flow<'_> {
    fn recoveries(&mut self, function: &Function) -> Vec<(Span, Span)> {
        self.variables.clear();
        self.parts.clear();
        self.block(&function.body);
        std::mem::take(&mut self.found)
    }

    fn fresh(&mut self) -> Value {
        self.clock += 1;
        Value::unknown(number(("fresh", self.clock)))
    }

    fn block(&mut self, block: &Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init: Some(init) } => {
                let value = self.expr(init);
                self.variables.insert(Root::Local(*local), value);
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value, stmt.origin),
            StmtKind::Block(block) => self.block(block),
            _ => {
                if matches!(stmt.kind, StmtKind::Loop(_)) {
                    self.forget(Node::Stmt(stmt));
                }
                stmt.children(|child| self.child(child));
            }
        }
    }

    /// A block here may not run, so what it writes is unknown after it.
    fn child(&mut self, child: Child<&Expr, &Block>) {
        match child {
            Child::Expr(expr) => _ = self.expr(expr),
            Child::Block(block) => {
                self.block(block);
                block.iter().for_each(|stmt| self.forget(Node::Stmt(stmt)));
            }
        }
    }

    fn forget(&mut self, node: Node<'_>) {
        self.effects.writes(node, &mut |write| self.renew(write.root));
    }

    fn renew(&mut self, root: Root) {
        let value = self.fresh();
        self.variables.insert(root, value);
    }

    fn assign(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr, at: Span) {
        let value = match op {
            Some(op) => self.binary(op, target, value, &target.ty, at),
            None => self.expr(value),
        };
        let Some(root) = target.root() else { return };
        if target.whole().is_none() {
            self.variables.insert(root, value);
        } else {
            self.renew(root);
            let place = self.expr(target).number;
            self.parts.truncate(3);
            self.parts.insert(0, (place, value));
        }
    }

    fn expr(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Literal(literal) => constant(*literal),
            ExprKind::Global(id)
                if let Some(GlobalKind::Constant(Expr { kind: ExprKind::Literal(literal), .. })) =
                    self.module.global(*id).map(|global| &global.kind) =>
            {
                constant(*literal)
            }
            ExprKind::Local(_) | ExprKind::Global(_) => {
                let root = expr.root();
                root.and_then(|it| self.variables.get(&it))
                    .cloned()
                    .unwrap_or_else(|| Value::unknown(number(("root", root))))
            }
            ExprKind::Field(whole, field) => self.part(whole, number(field)),
            ExprKind::Swizzle(whole, lanes) => self.part(whole, number(lanes)),
            ExprKind::Index(whole, index) => {
                let index = self.expr(index).number;
                self.part(whole, index)
            }
            ExprKind::Unary(UnaryOp::Negate, inner) => self.expr(inner).scaled(-1.0),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, &expr.ty, expr.origin),
            ExprKind::Builtin(Builtin::Fma, arguments) if let [left, right, addend] = &arguments[..] => {
                // The fused product is meant to be exact, unlike the same product written with `*`.
                let product = self.binary(BinaryOp::Multiply, left, right, &expr.ty, expr.origin);
                let addend = Value { rounded: Some((0, addend.origin)), ..self.expr(addend) };
                self.sum(Value { number: number(("fused", product.number)), ..product }, addend, expr.origin);
                self.fresh()
            }
            kind => {
                expr.children(|child| self.child(child));
                if matches!(kind, ExprKind::Call(callee, _) if self.effects.get(*callee).is_some_and(|it| it.writes()))
                {
                    self.forget(Node::Expr(expr));
                }
                self.fresh()
            }
        }
    }

    fn part(&mut self, whole: &Expr, selector: Number) -> Value {
        let place = number(("part", self.expr(whole).number, selector));
        self.parts.iter().find(|(known, _)| *known == place).map_or_else(|| Value::unknown(place), |it| it.1.clone())
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, ty: &Type, at: Span) -> Value {
        let is_linear = is_float(ty) && is_float(&left.ty) && is_float(&right.ty);
        let (left, right) = (self.expr(left), self.expr(right));
        match (op, left.as_constant(), right.as_constant()) {
            (BinaryOp::Add, ..) if is_linear => self.sum(left, right, at),
            (BinaryOp::Subtract, ..) if is_linear => self.sum(left, right.scaled(-1.0), at),
            (BinaryOp::Multiply, Some(factor), _) if is_linear => self.product(right, factor, at),
            (BinaryOp::Multiply, _, Some(factor)) if is_linear => self.product(left, factor, at),
            (BinaryOp::Multiply, ..) if is_linear => Value::unknown(commuted(op, left.number, right.number)),
            _ => Value::unknown(number((op, left.number, right.number))),
        }
    }

    fn product(&mut self, value: Value, factor: f64, at: Span) -> Value {
        if factor == 0.0 {
            return self.fresh();
        }
        self.clock += 1;
        let rounded = if is_power_of_two(factor) { value.rounded } else { Some((self.clock, at)) };
        Value { rounded, ..value.scaled(factor) }
    }

    fn sum(&mut self, left: Value, right: Value, at: Span) -> Value {
        if left.terms.is_empty() || right.terms.is_empty() {
            return if left.terms.is_empty() { right } else { left };
        }
        let mut terms = left.terms.clone();
        for &(unknown, coefficient) in &right.terms {
            match terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(slot) => terms[slot].1 += coefficient,
                Err(slot) => terms.insert(slot, (unknown, coefficient)),
            }
        }
        terms.retain(|term| term.1 != 0.0);
        self.clock += 1;
        let has_grown = terms.len() > left.terms.len().max(right.terms.len());
        let rounded = if has_grown { Some((self.clock, at)) } else { left.rounded.max(right.rounded) };
        let result = Value { number: commuted(BinaryOp::Add, left.number, right.number), terms, rounded };
        let is_itself = || left.clone().scaled(-1.0).number == right.number;
        let is_lost = (result.terms.is_empty() && left.as_constant().is_none() && !is_itself())
            || (left.is_splitter_of(&result)
                && right.as_constant().is_none()
                && right.rounded.is_some()
                && right.rounded == left.rounded);
        match rounded {
            Some((_, step)) if is_lost => {
                // A twoSum recovers one error in two halves.
                if self.found.iter().all(|(seen, rounded)| *rounded != step && *seen != at) {
                    self.found.push((at, step));
                }
                self.fresh()
            }
            _ if result.terms.len() > MAX_TERMS => Value::unknown(result.number),
            _ => result,
        }
    }
}

fn constant(literal: Literal) -> Value {
    let value = literal.as_f64();
    let terms = if value == 0.0 { SmallVec::new() } else { smallvec![(ONE, value)] };
    Value { number: number(("literal", value.to_bits())), terms, rounded: None }
}
