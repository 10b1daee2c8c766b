//! Expressions. JavaScript evaluates left to right, as the IR does.

use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Console, Expr, ExprKind, FunctionId, Literal, Node, Passing, Root, Scalar, Type,
};

use super::Printer;
use super::helpers::{Operand, vector};
use super::math::needs_gpu;
use super::number::Number;
use super::place::is_boxed;
use super::text::{Js, quote};

impl Printer<'_> {
    /// A value that may be, or be a part of, a variable's own object.
    pub(super) fn value(&mut self, expr: &Expr) -> Js {
        match &expr.kind {
            ExprKind::Literal(literal) => Number::literal(*literal).js,
            ExprKind::Local(local) if self.scope.boxed.contains(local) => self.local(*local).member("value"),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => Js::word(self.names.global(*global)),
            ExprKind::Field(whole, field) => self.value(whole).member(field_name(whole, *field)),
            ExprKind::Index(whole, index) => {
                let element = self.value(whole).at(self.value(index));
                if is_inside(whole, index) { element } else { element.or_else(&self.zero(&expr.ty)) }
            }
            ExprKind::Swizzle(whole, swizzle) => {
                let whole = self.operand(whole);
                self.swizzle(whole, *swizzle)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.operand(operand);
                self.unary(*op, operand)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.binary(*op, left, right)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                Js::choice(&self.value(condition), &self.value(then), &self.value(otherwise))
            }
            ExprKind::Convert(operand) => {
                let operand = self.operand(operand);
                self.convert(operand, &expr.ty)
            }
            ExprKind::Construct(parts) => self.construct(&expr.ty, parts),
            ExprKind::Call(id, arguments) => self.call(expr, *id, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, &expr.ty),
            ExprKind::Console(console) => self.console(console),
            ExprKind::Copy(_, value) => self.value(value),
            ExprKind::Block(block, value) => {
                let body = self.braced(|this| {
                    this.block(block);
                    let value = this.owned(value);
                    this.emit(format!("return {value};"));
                });
                Js::tight(format!("(() => {body})()"))
            }
            ExprKind::Invalid => Js::word("undefined"),
        }
    }

    /// A value that shares no struct or array with a variable.
    pub(super) fn owned(&mut self, expr: &Expr) -> Js {
        let value = self.value(expr);
        if is_new(expr) { value } else { self.copy(value, &expr.ty) }
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        Operand { js: self.value(expr), ty: expr.ty.clone() }
    }

    fn operands(&mut self, exprs: &[Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.operand(expr)).collect()
    }

    fn construct(&mut self, ty: &Type, parts: &[Expr]) -> Js {
        match ty {
            _ if parts.is_empty() => self.zero(ty),
            Type::Struct(strukt) => {
                Js::object(strukt.fields.iter().zip(parts).map(|(field, part)| (field.name.as_str(), self.owned(part))))
            }
            Type::Array(_) => Js::list(parts.iter().map(|part| self.owned(part))),
            _ => {
                let parts = self.operands(parts);
                self.assemble(ty, &parts)
            }
        }
    }

    /// A callee copies the parameters that it writes. The caller copies only what may change during the call.
    fn call(&mut self, call: &Expr, id: FunctionId, arguments: &[Expr]) -> Js {
        let callee = &self.module[id];
        let mut writes = false;
        if arguments.iter().any(|argument| argument.ty.is_object()) {
            self.effects.writes(Node::Expr(call), &mut |_| writes = true);
        }
        let arguments = callee.params.iter().zip(arguments).map(|(param, argument)| match param.passing {
            _ if is_boxed(callee, param) => self.reference(argument),
            Passing::Value if writes && !self.is_steady(argument) => self.owned(argument),
            _ => self.value(argument),
        });
        let arguments: Vec<Js> = arguments.collect();
        Js::call(self.names.function(id), arguments)
    }

    fn console(&mut self, console: &Console) -> Js {
        let mut values = console.values.iter();
        let arguments = console.labels.iter().filter_map(|label| match label {
            Some(label) => Some(Js::word(quote(label))),
            None => values.next().map(|value| self.owned(value)),
        });
        Js::word("console").method(&console.method, arguments)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Js {
        match (builtin.class(), arguments) {
            (BuiltinClass::Math, _) => {
                let arguments = self.operands(arguments);
                self.math(builtin, &arguments)
            }
            (BuiltinClass::Atomic, [place, rest @ ..]) => self.atomic(builtin, place, rest, ty),
            // An invocation of a kernel function is alone, and has nothing to wait for.
            (BuiltinClass::Barrier, []) => Js::word("undefined"),
            (BuiltinClass::Barrier, [place, ..]) => self.owned(place),
            (BuiltinClass::Subgroup, _) => self.subgroup(builtin, arguments),
            (BuiltinClass::Texture | BuiltinClass::Member, [object, rest @ ..]) => {
                self.member(builtin, object, rest, ty)
            }
            _ => needs_gpu(builtin),
        }
    }

    fn member(&mut self, builtin: Builtin, object: &Expr, arguments: &[Expr], ty: &Type) -> Js {
        let this = self.value(object);
        let arguments: Vec<Js> = arguments.iter().map(|argument| self.owned(argument)).collect();
        match builtin {
            Builtin::ArrayLength if matches!(object.root(), Some(Root::Local(it)) if self.scope.may_be_pushed(it)) => {
                Js::call("$.length", [this])
            }
            Builtin::ArrayLength | Builtin::CollectionSize => this.member(builtin.name()),
            Builtin::ArrayPush => Js::call("$.push", [this].into_iter().chain(arguments)),
            Builtin::ArrayReach => {
                let name = object.root().and_then(Root::local).map_or("", |local| &self.current()[local].name);
                let names = [&self.current().display_name, name].map(|name| Js::word(quote(name)));
                Js::call("$.reach", [this].into_iter().chain(arguments).chain(names))
            }
            Builtin::SetAdd | Builtin::MapSet | Builtin::CollectionHas => this.method(builtin.name(), arguments),
            Builtin::MapGet => this.method("get", arguments).or_else(&self.zero(ty)),
            Builtin::TextureDimensions => this.method("dimensions", arguments),
            Builtin::TextureLoad => this.method("load", arguments),
            Builtin::TextureStore => this.method("store", arguments),
            _ => needs_gpu(builtin),
        }
    }

    fn atomic(&mut self, builtin: Builtin, place: &Expr, rest: &[Expr], ty: &Type) -> Js {
        if builtin == Builtin::AtomicLoad {
            return self.value(place);
        }
        let scalar = place.ty.scalar().unwrap_or(Scalar::U32);
        let mut arguments = vec![Operand { js: self.reference(place), ty: Type::Scalar(scalar) }];
        arguments.extend(self.operands(rest));
        self.helper(builtin.name(), &arguments, |_, body, arguments| {
            let cell = arguments[0].js.member("value");
            let old = body.bind("old", Number { js: cell.clone(), scalar });
            let (first, last) = (arguments[1].number(), arguments[arguments.len() - 1].number());
            let is_expected = old.binary(BinaryOp::Equal, &first).js;
            let new = match builtin {
                Builtin::AtomicAdd => (&old + &last).js,
                Builtin::AtomicSub => (&old - &last).js,
                Builtin::AtomicAnd => old.binary(BinaryOp::BitAnd, &last).js,
                Builtin::AtomicOr => old.binary(BinaryOp::BitOr, &last).js,
                Builtin::AtomicXor => old.binary(BinaryOp::BitXor, &last).js,
                Builtin::AtomicMin => old.min(&last).js,
                Builtin::AtomicMax => old.max(&last).js,
                Builtin::AtomicCompareExchangeWeak => Js::choice(&is_expected, &last.js, &old.js),
                _ => last.js,
            };
            body.line(format!("{cell} = {new};"));
            match ty {
                Type::Struct(it) => Js::object(it.fields.iter().map(|it| it.name.as_str()).zip([old.js, is_expected])),
                _ => old.js,
            }
        })
    }

    /// A subgroup is one invocation.
    fn subgroup(&mut self, builtin: Builtin, arguments: &[Expr]) -> Js {
        let arguments = self.operands(arguments);
        self.helper(builtin.name(), &arguments, |_, _, arguments| {
            let Some(x) = arguments.first() else { return Js::word(true) };
            let filled = |value: f64| vector(x.lanes().iter().map(|lane| lane.like(value)));
            match builtin {
                Builtin::SubgroupExclusiveAdd => filled(0.0),
                Builtin::SubgroupExclusiveMul => filled(1.0),
                Builtin::SubgroupBallot => Js::tight(format!("[Number({}), 0, 0, 0]", x.js)),
                _ => x.js.clone(),
            }
        })
    }
}

pub fn field_name(whole: &Expr, field: u32) -> &str {
    if let Type::Struct(strukt) = &whole.ty { &strukt.fields[field as usize].name } else { "" }
}

/// Whether the index is a literal that is in range.
pub fn is_inside(whole: &Expr, index: &Expr) -> bool {
    let length = match &whole.ty {
        &Type::Vector(_, length) | &Type::Matrix { columns: length, .. } => length.into(),
        Type::Array(array) if let typeshade_ir::Length::Fixed(length) = array.length => length,
        _ => 0,
    };
    let literal = if let ExprKind::Literal(literal) = index.kind { Some(literal) } else { None };
    literal.and_then(Literal::as_integer).is_some_and(|index| (0..i64::from(length)).contains(&index))
}

/// Whether nothing else holds the object that it gives.
fn is_new(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Builtin(Builtin::MapGet, _) => false,
        ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Copy(_, whole) => is_new(whole),
        ExprKind::Conditional(_, then, otherwise) => is_new(then) && is_new(otherwise),
        _ => true,
    }
}
