//! Members and indexes: fields, swizzles, elements and lengths, with `?.` between them.

use typeshade_diagnostics::Rule;
use typeshade_ir::{Builtin, Scalar, Swizzle};
use typeshade_syntax::ast::{ExprId, ExprKind, Name};

use super::name::Container;
use super::numbers::Bounds;
use super::{Checker, NO_HINT, checked_math_member, checked_number_member};
use crate::Ty;
use crate::body::{ArrayMethod, Meaning, Target};
use crate::decl::{self, GlobalKind};
use crate::ty::{Absent, Length, RecordTy};

/// What is done with the last link of a chain, which decides the halves of an accessor that it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    Update,
}

pub(super) const REFUSED: (Ty, Meaning) = (Ty::Error, Meaning::Plain);

impl Checker<'_> {
    /// A member or an index expression. A read is narrowed.
    pub(super) fn access(&mut self, expr: ExprId, access: Access) -> Ty {
        let (ty, may_skip) = self.link(expr, access);
        if may_skip { ty.with_absent(ty.absent().or(Absent::UNDEFINED)) } else { ty }
    }

    /// The type of a link where each `?.` before it finds a value, and whether one may not.
    fn link(&mut self, expr: ExprId, access: Access) -> (Ty, bool) {
        let item = self.item;
        let (object, is_optional) = match item[expr].kind {
            ExprKind::Member { object, is_optional, .. } | ExprKind::Index { object, is_optional, .. } => {
                (object, is_optional)
            }
            _ => return (self.any(expr, NO_HINT), false),
        };
        if let ExprKind::Member { name, .. } = &item[expr].kind
            && let Some(container) = self.container(object)
        {
            let ty = self.static_member(expr, object, container, name, access);
            self.set_ty(expr, ty.clone());
            return (ty, false);
        }
        let (mut whole, mut may_skip) = self.link(object, Access::Read);
        match &whole {
            Ty::Optional(payload, _) if is_optional => (whole, may_skip) = (Ty::clone(payload), true),
            Ty::Optional(payload, _) => {
                self.mismatch(object, &whole, payload);
                whole = Ty::Error;
            }
            Ty::Void | Ty::Function(_) => whole = self.usable(object, whole),
            _ => {}
        }
        let (ty, meaning) = match &item[expr].kind {
            ExprKind::Member { name, .. } => self.member_of(&whole, name, access, Some(expr)),
            &ExprKind::Index { index, .. } => (self.element_of(&whole, object, index), Meaning::Plain),
            _ => REFUSED,
        };
        self.mean(expr, meaning);
        self.set_ty(expr, if may_skip { ty.with_absent(ty.absent().or(Absent::UNDEFINED)) } else { ty.clone() });
        (if may_skip || access == Access::Write { ty } else { self.narrow(expr, ty) }, may_skip)
    }

    fn static_member(&mut self, expr: ExprId, object: ExprId, container: Container, name: &Name, access: Access) -> Ty {
        match container {
            Container::Names(names) => {
                let symbol = self.exported(&names, name, Rule::UnknownName);
                self.symbol_value(expr, &symbol, name)
            }
            Container::Enum(def) => self.enum_member(expr, def, name),
            Container::Class(class) => self.static_of(expr, object, &class, name, access),
            Container::Super => self.super_member(expr, object, name, access),
            Container::Math => {
                let member = checked_math_member(&mut self.resolver, name);
                self.math_value(expr, member)
            }
            Container::Number => {
                let member = checked_number_member(&mut self.resolver, name);
                self.math_value(expr, member)
            }
            Container::Console => self.function_as_value(expr),
        }
    }

    /// A member of a value. `expr` is the member expression, or `None` for a key of a pattern.
    pub(super) fn member_of(&mut self, whole: &Ty, name: &Name, access: Access, expr: Option<ExprId>) -> (Ty, Meaning) {
        let known: Vec<&str> = match (whole, name.text.as_str()) {
            (Ty::Error, _) => return REFUSED,
            (Ty::Struct(strukt), _) => return self.struct_member(strukt, name, access, expr),
            (&Ty::Vector(scalar, size), _) => return self.swizzle(scalar, size, name),
            (Ty::Array(array), "length") => return self.length(array.length, name, expr),
            (Ty::Collection(_), "size") => {
                self.resolver.refer(name.range, Target::Builtin(Builtin::CollectionSize));
                return (Ty::U32, Meaning::Size);
            }
            (Ty::Collection(_), _) => return (self.refuse_collection_member(name), Meaning::Plain),
            (Ty::Array(_), text) if ArrayMethod::ALL.iter().any(|(method, _)| *method == text) => {
                self.error_at(Rule::Unsupported, name.range, format!("the method `{text}` can only be called"));
                return REFUSED;
            }
            (&Ty::Exchange(scalar), "old_value") => return (Ty::Scalar(scalar), Meaning::Field(0)),
            (Ty::Exchange(_), "exchanged") => return (Ty::BOOL, Meaning::Field(1)),
            (Ty::Record(record), text) => {
                let keys = record.keys.iter().flat_map(|keys| keys.iter().map(|key| key.as_str()));
                if let Some(position) = keys.clone().position(|key| key == text) {
                    return (record.value.clone(), Meaning::Element(position as u32));
                }
                keys.collect()
            }
            (Ty::Array(_), _) => vec!["length"],
            (Ty::Exchange(_), _) => vec!["old_value", "exchanged"],
            _ => Vec::new(),
        };
        self.unknown_member(
            Rule::UnknownName,
            name,
            format!("{} has no member `{}`", self.show(whole), name.text),
            known,
        );
        REFUSED
    }

    fn swizzle(&mut self, scalar: Scalar, size: u8, name: &Name) -> (Ty, Meaning) {
        let text = name.text.as_bytes();
        for letters in [b"xyzw", b"rgba"] {
            let lane = |letter: &u8| letters[..usize::from(size)].iter().position(|it| it == letter);
            if (1..=4).contains(&text.len()) && text.iter().all(|letter| lane(letter).is_some()) {
                let lanes = text.iter().filter_map(lane).map(|lane| lane as u8);
                return (super::coerce::shaped(scalar, text.len() as u8), Meaning::Swizzle(Swizzle::new(lanes)));
            }
        }
        let (ty, size) = (Ty::Vector(scalar, size), usize::from(size));
        let help = match text {
            b"" => {
                self.resolver.findings.has_errors = true;
                return REFUSED;
            }
            b"length" => "its length is `length(…)`".to_owned(),
            _ => format!("a swizzle is 1 to 4 letters, all of `{}` or all of `{}`", &"xyzw"[..size], &"rgba"[..size]),
        };
        self.error_at(Rule::UnknownName, name.range, format!("`{ty}` has no component `{}`", name.text)).help(help);
        REFUSED
    }

    fn length(&mut self, length: Length, name: &Name, expr: Option<ExprId>) -> (Ty, Meaning) {
        if let Length::Fixed(length) = length {
            return (Ty::I32, Meaning::Number(f64::from(length)));
        }
        self.resolver.refer(name.range, Target::Builtin(Builtin::ArrayLength));
        if let Some(&ExprKind::Member { object, .. }) = expr.map(|expr| &self.item[expr].kind)
            && !self.check_unsized_length(object)
        {
            return REFUSED;
        }
        (Ty::U32, Meaning::Size)
    }

    pub(super) fn check_unsized_length(&mut self, array: ExprId) -> bool {
        let is_uniform = matches!(
            self.root_global(array).map(|def| decl::global_info(self.db, def).kind),
            Some(GlobalKind::Uniform(_))
        );
        if is_uniform {
            self.refuse(
                Rule::UnsizedLength,
                array,
                "only an array in storage has a length that the host sets",
                "write `array<T, N>`, or use `storage<…>`",
            );
        }
        !is_uniform
    }

    /// The top-level variable that a checked expression is, or is a part of.
    pub(super) fn root_global(&self, expr: ExprId) -> Option<crate::DefId> {
        let expr = self.item.bare(expr);
        match (self.meaning(expr), &self.item[expr].kind) {
            (Meaning::Global(def), _) => Some(*def),
            (Meaning::Accessor(_), _) => None,
            (_, ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) => self.root_global(*object),
            _ => None,
        }
    }

    fn element_of(&mut self, whole: &Ty, object: ExprId, index: ExprId) -> Ty {
        let element = match *whole {
            Ty::Array(ref array) => array.element.clone(),
            Ty::Record(ref record) if record.keys.is_some() => return self.record_element(record, index),
            Ty::Record(ref record) => record.value.clone(),
            Ty::Vector(scalar, _) => Ty::Scalar(scalar),
            Ty::Matrix { scalar: Scalar::F32, rows, .. } => Ty::Vector(Scalar::F32, rows),
            Ty::Error => return self.pass_over(&[index]),
            Ty::Collection(_) => return self.usable(object, whole.clone()),
            _ => {
                let error = self.error(Rule::TypeMismatch, object, format!("{} cannot be indexed", self.show(whole)));
                if let Ty::Struct(_) = whole {
                    error.help("name the field, as in `.name`");
                }
                return self.pass_over(&[index]);
            }
        };
        let ty = self.value(index, NO_HINT);
        if !self.limit(&ty, Bounds::INTEGER) {
            self.error(
                Rule::TypeMismatch,
                index,
                format!("an index is an `i32` or a `u32`, but this is {}", self.show(&ty)),
            );
            self.explain_mismatch(index, &ty, &Ty::I32);
            self.discard(index);
        } else if matches!(whole, Ty::Vector(Scalar::F64, _)) && !ty.is_error() && self.constant(index).is_none() {
            return self.refuse(
                Rule::TypeMismatch,
                index,
                "a vector of `f64` only takes a constant index",
                "keep the doubles in an array",
            );
        }
        element
    }

    fn record_element(&mut self, record: &RecordTy, index: ExprId) -> Ty {
        let key = record.keys.clone().map_or(Ty::Error, Ty::Key);
        self.check(index, &key);
        record.value.clone()
    }
}
