//! Fields, elements and accessors, with `?.` between them.

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, Block, Builtin, Expr, ExprKind, Literal, Type};
use typeshade_syntax::ast::{self, ExprId};

use super::context::{Lowerer, after, builtin, choose, evaluate, integer, located};
use super::key::{Callable, Code};
use super::result_type;
use super::types::{PRESENT, VALUE};
use crate::body::Meaning;
use crate::ty::Absent;
use crate::{Instance, Ty, decl};

/// One `?.` of a chain: the statements that find the optional, and whether it is present.
struct Guard {
    before: Block,
    is_present: Expr,
}

impl Lowerer<'_> {
    /// A member or an index expression that is the last link of its chain.
    pub fn access(&mut self, expr: ExprId) -> Expr {
        let (ty, origin) = (self.frame.body.ty(expr), self.origin(expr));
        let mut guards = Vec::new();
        let (value, link_ty) = self.link(expr, &mut guards);
        let Some(link_ty) = link_ty else { return value };
        let mut value = self.convert(value, &link_ty, ty);
        while let Some(Guard { before, is_present }) = guards.pop() {
            value = after(before, choose(is_present, value, self.absent(Absent::UNDEFINED, ty, origin), origin));
        }
        value
    }

    /// The value of one link where every guard holds. After a `?.`, the body has only the type of the chain's result,
    /// so the link's own comes with it.
    fn link(&mut self, expr: ExprId, guards: &mut Vec<Guard>) -> (Expr, Option<Ty>) {
        let (item, body) = (self.frame.item, self.frame.body);
        let (meaning, origin) = (body.meaning(expr), self.origin(expr));
        let (object, index, is_optional) = match item[expr].kind {
            ast::ExprKind::Member { object, is_optional, .. } => (object, None, is_optional),
            ast::ExprKind::Index { object, index, is_optional } => (object, Some(index), is_optional),
            _ => return (self.raw(expr), None),
        };
        match meaning {
            Meaning::Number(_) if self.measures_at_run_time(expr) => {}
            Meaning::Number(_) | Meaning::Global(_) => return (self.raw(expr), None),
            _ if body.ty(expr).is_error() => return (self.invalid(origin), None),
            Meaning::Accessor(accessor) if accessor.is_static => {
                return (self.call_getter(accessor.get.as_ref(), None, origin), None);
            }
            _ => {}
        }
        let (mut value, own_ty) = self.link(object, guards);
        let is_chain = is_optional || own_ty.is_some();
        let ty = own_ty.as_ref().unwrap_or(body.ty(object));
        if let Ty::Optional(..) = ty {
            // Without a `?.`, a test has narrowed it.
            if is_optional && matches!(body.narrowed_ty(object), Ty::Optional(..) | Ty::Absent(_)) {
                let mut before = Block::new();
                value = self.repeatable("optional", value, &mut before);
                guards.push(Guard { before, is_present: value.clone().field(PRESENT) });
            }
            value = value.field(VALUE);
        }
        let ty = ty.payload();
        let value = match index {
            Some(index) if *meaning == Meaning::Plain => located(value.at(self.value(index)), origin),
            _ => self.member_of(value, ty, meaning, origin),
        };
        (value, is_chain.then(|| self.member_type(ty, meaning)))
    }

    /// Whether `expr` is the length of a sized array that must still be evaluated.
    pub fn measures_at_run_time(&self, expr: ExprId) -> bool {
        let body = self.frame.body;
        let ast::ExprKind::Member { object, .. } = self.frame.item[expr].kind else { return false };
        matches!(body.ty(object).payload(), Ty::Array(_))
            && (matches!(body.ty(expr), Ty::Optional(..)) || self.may_run_code(object))
    }

    fn may_run_code(&self, expr: ExprId) -> bool {
        use ast::ExprKind::{Binary, Index, Member, Name, Number, String, This, Unary};
        let (item, body) = (self.frame.item, self.frame.body);
        let expr = item.bare(expr);
        match item[expr].kind {
            Name(_) | This | Number(_) | String(_) => false,
            Member { object, .. } => matches!(body.meaning(expr), Meaning::Accessor(_)) || self.may_run_code(object),
            Unary { operand, .. } => self.may_run_code(operand),
            Index { object: left, index: right, .. } | Binary { left, right, .. } => {
                self.may_run_code(left) || self.may_run_code(right)
            }
            _ => true,
        }
    }

    /// Reads a member of `object`.
    pub fn member_of(&mut self, object: Expr, ty: &Ty, meaning: &Meaning, origin: Span) -> Expr {
        match meaning {
            _ if ty.is_error() || object.ty == Type::Invalid => self.invalid(origin),
            &Meaning::Field(field) => located(object.field(field), origin),
            &Meaning::Element(key) => located(object.at(integer(key as i32, origin)), origin),
            &Meaning::Swizzle(swizzle) => {
                let ty = self.ty(&self.member_type(ty, meaning));
                Expr::new(ExprKind::Swizzle(Box::new(object), swizzle), ty, origin)
            }
            Meaning::Size if matches!(ty, Ty::Collection(_)) => {
                builtin(Builtin::CollectionSize, vec![object], Type::U32, origin)
            }
            Meaning::Size | Meaning::Number(_) => located(self.length(object), origin),
            Meaning::Accessor(accessor) => self.call_getter(accessor.get.as_ref(), Some(object), origin),
            _ => self.invalid(origin),
        }
    }

    /// The type of a member, or for [`Meaning::Plain`] of an element.
    fn member_type(&self, ty: &Ty, meaning: &Meaning) -> Ty {
        match (ty, meaning) {
            (Ty::Struct(strukt), &Meaning::Field(field)) => {
                decl::fields(self.db, strukt).get(field as usize).map_or(Ty::Error, |field| field.ty.clone())
            }
            (_, Meaning::Accessor(accessor)) => {
                accessor.get.as_ref().map_or(Ty::Error, |getter| result_type(self.db, getter).clone())
            }
            (&Ty::Vector(scalar, _), Meaning::Swizzle(swizzle)) if swizzle.lanes().len() > 1 => {
                Ty::Vector(scalar, swizzle.lanes().len() as u8)
            }
            (_, Meaning::Size) => Ty::U32,
            (_, Meaning::Number(_)) => Ty::I32,
            (&Ty::Vector(scalar, _), _) => Ty::Scalar(scalar),
            (&Ty::Matrix { scalar, rows, .. }, _) => Ty::Vector(scalar, rows),
            (Ty::Array(array), _) => array.element.clone(),
            (Ty::Record(record), _) => record.value.clone(),
            _ => Ty::Error,
        }
    }

    /// The number of elements: an `i32` for a fixed array, and a `u32` for any other.
    pub fn length(&mut self, array: Expr) -> Expr {
        let origin = array.origin;
        let Type::Array(ty) = &array.ty else { return self.invalid(origin) };
        let length = match ty.length {
            ir::Length::Fixed(length) => Expr::literal(Literal::I32(length as i32), origin),
            ir::Length::Override(length) => Expr::new(ExprKind::Global(length), Type::U32, origin),
            ir::Length::Runtime => return builtin(Builtin::ArrayLength, vec![array], Type::U32, origin),
        };
        let mut before = Block::new();
        find_without_reading(array, &mut before);
        after(before, length)
    }

    pub fn call_getter(&mut self, getter: Option<&Instance>, receiver: Option<Expr>, origin: Span) -> Expr {
        let Some(getter) = getter else { return self.invalid(origin) };
        let result = self.ty(result_type(self.db, getter));
        self.call(Callable::new(getter.clone(), Code::Declared), receiver, Vec::new(), result, origin)
    }
}

/// Runs what finding a place would run.
fn find_without_reading(place: Expr, out: &mut Block) {
    let origin = place.origin;
    match place.kind {
        ExprKind::Field(whole, _) => find_without_reading(*whole, out),
        ExprKind::Index(whole, index) => {
            find_without_reading(*whole, out);
            evaluate(*index, origin, out);
        }
        _ => evaluate(place, origin, out),
    }
}
