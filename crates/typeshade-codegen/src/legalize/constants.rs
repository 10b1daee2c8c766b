//! Keeps constant expressions from a shader compiler, which refuses some that are legal here: an integer that wraps,
//! a divisor that is an override of zero. They are folded, or made to wait until run time.
//!
//! Scalar arithmetic that is safe stays as written, so that the names of constants still show.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use typeshade_ir::build;
use typeshade_ir::fold::{self, Folder, NO_LOCALS};
use typeshade_ir::value::Value;
use typeshade_ir::{
    BinaryOp, Block, Builtin, BuiltinClass, Child, Expr, ExprKind, Function, GlobalKind, Length, Literal, LocalId,
    LocalKind, Module, Scalar, Stmt, StmtKind, Type, UnaryOp,
};

/// The most lanes that a subgroup has.
const MAX_LANES: i64 = 128;

pub fn settle(module: &mut Module) {
    let original = Module { globals: module.globals.clone(), ..Module::default() };
    let folder = Folder::new(&original);
    let pass = |function| Pass {
        module: &original,
        folder: &folder,
        function,
        held: Block::new(),
        known: FxHashMap::default(),
    };
    for global in module.globals.values_mut() {
        if matches!(global.kind, GlobalKind::Constant(_) | GlobalKind::Private(Some(_)))
            && let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &mut Arc::make_mut(global).kind
        {
            pass(None).expr(init);
        }
    }
    for function in module.functions.values_mut().map(Arc::make_mut) {
        let mut body = std::mem::take(&mut function.body);
        let mut pass = pass(Some(function));
        pass.block(&mut body);
        let Pass { held, function: Some(function), .. } = pass else { continue };
        function.body = held.into_iter().chain(body).collect();
    }
}

/// When a shader compiler learns a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Constant,
    /// When the pipeline is made.
    Override,
    RunTime,
}

struct Pass<'a> {
    module: &'a Module,
    folder: &'a Folder<'a>,
    /// `None` in the initializer of a global.
    function: Option<&'a mut Function>,
    /// The variables that go at the top of the function.
    held: Block,
    /// The scalar constants among the locals.
    known: FxHashMap<LocalId, Value>,
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        if let StmtKind::Assign { target, op: Some(op), value } = &mut stmt.kind {
            self.expr(target);
            let known = self.expr(value);
            return self.right_operand(*op, value, known);
        }
        stmt.children_mut(|child| _ = self.child(child));
        if let (StmtKind::Let { local, init: Some(init) }, Some(function)) = (&stmt.kind, &self.function)
            && function[*local].kind == LocalKind::Const
            && init.ty.scalar().is_some_and(Scalar::is_integer)
            && let Some(value @ Value::Scalar(_)) = self.with_locals(init)
        {
            self.known.insert(*local, value);
        }
    }

    fn with_locals(&self, expr: &Expr) -> Option<Value> {
        self.folder.fold(expr, &|local| self.known.get(&local).cloned()).ok()
    }

    fn child(&mut self, child: Child<&mut Expr, &mut Block>) -> Known {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => {
                self.block(block);
                Known::RunTime
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) -> Known {
        let mut operands: Vec<Known> = Vec::new();
        expr.children_mut(|child| operands.push(self.child(child)));
        let latest = operands.iter().copied().max().unwrap_or(Known::Constant);
        let known = match &expr.kind {
            &ExprKind::Literal(literal) if !(literal.as_f64() as f32).is_finite() => {
                return self.not_finite(expr, literal);
            }
            ExprKind::Literal(_) => return Known::Constant,
            &ExprKind::Global(id) => {
                return match self.module[id].kind {
                    GlobalKind::Constant(_) => Known::Constant,
                    GlobalKind::Override(_) => Known::Override,
                    _ => Known::RunTime,
                };
            }
            ExprKind::Local(_) | ExprKind::Call(..) | ExprKind::Console(_) | ExprKind::Invalid => {
                return Known::RunTime;
            }
            ExprKind::Builtin(builtin, _) if builtin.class() != BuiltinClass::Math => Known::RunTime,
            _ => latest,
        };
        match known {
            Known::Constant if self.may_stay(expr) => Known::Constant,
            Known::Constant => match self.folder.fold(expr, NO_LOCALS) {
                Ok(value) => {
                    *expr = fold::to_expr(&value, &expr.ty, expr.origin);
                    Known::Constant
                }
                Err(_) => self.postpone_operands(expr),
            },
            Known::Override if may_overflow(expr) => {
                let mut operands = operands.into_iter();
                expr.children_mut(|child| {
                    if let (Child::Expr(operand), Some(Known::Override)) = (child, operands.next()) {
                        self.postpone(operand);
                    }
                });
                Known::RunTime
            }
            Known::Override if can_fail(expr) => self.postpone_operands(expr),
            _ => {
                self.limited_operands(expr, &operands);
                known
            }
        }
    }

    /// Whether every compiler takes this operation on constants, and gets our answer.
    fn may_stay(&self, expr: &Expr) -> bool {
        let number = |expr: &Expr| self.folder.value(expr).and_then(|it| it.as_literal()).map(Literal::as_f64);
        let is_scalar = matches!(expr.ty, Type::Scalar(scalar) if scalar != Scalar::F64);
        match &expr.kind {
            ExprKind::Construct(parts) => parts.is_empty() || expr.ty.scalar() != Some(Scalar::F64),
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => {
                self.function.is_some()
                    && expr.root().is_some()
                    && whole.ty.is_object()
                    && self.folder.fault(expr, NO_LOCALS).is_none()
            }
            ExprKind::Unary(UnaryOp::Negate, operand) | ExprKind::Convert(operand) => {
                let is_named = !matches!(operand.kind, ExprKind::Literal(_)) && operand.ty != Type::F64;
                is_scalar
                    && is_named
                    && number(expr).zip(number(operand)).is_some_and(|(a, b)| a.abs() == b.abs() && a.abs() < 1e9)
            }
            ExprKind::Binary(op, left, right) if is_scalar => {
                let (Some(a), Some(b), Some(result)) = (number(left), number(right), number(expr)) else {
                    return false;
                };
                let exact = match op {
                    BinaryOp::Add => a + b,
                    BinaryOp::Subtract => a - b,
                    BinaryOp::Multiply => a * b,
                    BinaryOp::Divide => (a / b).trunc(),
                    _ => return false,
                };
                expr.ty == Type::F32 || exact == result
            }
            _ => false,
        }
    }

    /// The operands that a compiler checks even when the others are variables.
    fn limited_operands(&mut self, expr: &mut Expr, known: &[Known]) {
        let is_early = |position: usize| known[position] != Known::RunTime;
        let has_fault = known.contains(&Known::Constant) && self.folder.fault(expr, NO_LOCALS).is_some();
        let may_be_wrong = |low: usize, high: usize| has_fault || known[low].max(known[high]) == Known::Override;
        match &mut expr.kind {
            ExprKind::Binary(op, _, right) => self.right_operand(*op, right, known[1]),
            ExprKind::Index(whole, index) if is_early(1) => {
                let length = match &whole.ty {
                    Type::Array(array) if let Length::Fixed(length) = array.length => length.into(),
                    Type::Vector(_, size) | Type::Matrix { columns: size, .. } => i64::from(*size),
                    _ => i64::MAX,
                };
                self.postpone_unless(index, |at| (0..length).contains(&at));
            }
            ExprKind::Builtin(builtin, args) => match (*builtin, args.as_mut_slice()) {
                (Builtin::Clamp, [_, bound, _]) if may_be_wrong(1, 2) => self.postpone(bound),
                (Builtin::Smoothstep, [bound, _, _]) if may_be_wrong(0, 1) => self.postpone(bound),
                (Builtin::ExtractBits | Builtin::InsertBits, [.., offset, count])
                    if known.iter().rev().take(2).all(|it| *it != Known::RunTime) =>
                {
                    let count = self.folder.integer(count, NO_LOCALS);
                    self.postpone_unless(offset, |offset| count.is_some_and(|count| offset + count <= 32));
                }
                (Builtin::Ldexp, [_, exponent]) if is_early(1) => self.postpone_unless(exponent, |power| power <= 128),
                (Builtin::SubgroupBroadcast, [_, constant]) | (Builtin::TextureGather, [constant, ..]) => {
                    if let Some(value) =
                        self.with_locals(constant).filter(|_| !matches!(constant.kind, ExprKind::Global(_)))
                    {
                        *constant = fold::to_expr(&value, &constant.ty, constant.origin);
                    }
                }
                (builtin, [_, lane]) if builtin.class() == BuiltinClass::Subgroup && is_early(1) => {
                    self.postpone_unless(lane, |lane| (0..MAX_LANES).contains(&lane));
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn right_operand(&mut self, op: BinaryOp, right: &mut Expr, known: Known) {
        let is_limited =
            matches!(op, BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
                && right.ty.scalar().is_some_and(Scalar::is_integer);
        let may_fail = match known {
            Known::Constant => self.folder.operand_fault(op, right, NO_LOCALS).is_some(),
            Known::Override => is_limited,
            Known::RunTime => false,
        };
        if may_fail {
            self.postpone(right);
        }
    }

    fn postpone_unless(&mut self, operand: &mut Expr, is_fine: impl Fn(i64) -> bool) {
        let value = self.folder.value(operand);
        if !value.is_some_and(|value| value.components().all(|x| x.as_integer().is_some_and(&is_fine))) {
            self.postpone(operand);
        }
    }

    fn postpone_operands(&mut self, expr: &mut Expr) -> Known {
        expr.children_mut(|child| {
            if let Child::Expr(operand) = child {
                self.postpone(operand);
            }
        });
        Known::RunTime
    }

    /// Reads `operand`, which depends on no local, from a variable.
    fn postpone(&mut self, operand: &mut Expr) {
        let name = match operand.kind {
            ExprKind::Global(id) => format_smolstr!("{}_value", self.module[id].name),
            _ => "operand".into(),
        };
        self.postpone_as(name, operand);
    }

    fn postpone_as(&mut self, name: SmolStr, operand: &mut Expr) {
        let Some(function) = &mut self.function else { return };
        let earlier = self.held.iter().find_map(|stmt| match &stmt.kind {
            StmtKind::Let { local, init: Some(init) } if init.kind == operand.kind && init.ty == operand.ty => {
                Some(*local)
            }
            _ => None,
        });
        *operand = match earlier {
            Some(local) => function.read(local, operand.origin),
            None => build::hold(function, name, LocalKind::Let, operand.take(), &mut self.held),
        };
    }

    /// No shader language has a literal for an infinity or a NaN.
    fn not_finite(&mut self, expr: &mut Expr, literal: Literal) -> Known {
        let mut bits = build::word((literal.as_f64() as f32).to_bits()).located(expr.origin);
        self.postpone_as(if literal.as_f64().is_nan() { "nan_bits" } else { "infinity_bits" }.into(), &mut bits);
        *expr = build::builtin(Builtin::Bitcast, Type::F32, [bits]).located(expr.origin).convert(expr.ty.clone());
        Known::RunTime
    }
}

/// Whether `expr` is float arithmetic, which keeps a pipeline from being made if it passes the range of `f32`.
fn may_overflow(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Binary(..)) && expr.ty.scalar().is_some_and(Scalar::is_float)
}

/// Whether some values of the overrides in `expr` would keep a pipeline from being made.
fn can_fail(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(op, _, right) => match op {
            BinaryOp::Divide | BinaryOp::Remainder => !matches!(right.kind, ExprKind::Literal(it) if it.as_f64() > 0.0),
            _ => matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight),
        },
        ExprKind::Builtin(builtin, _) => !matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Select),
        ExprKind::Convert(operand) => operand.ty.scalar().is_some_and(Scalar::is_float),
        ExprKind::Index(..) => true,
        _ => false,
    }
}
