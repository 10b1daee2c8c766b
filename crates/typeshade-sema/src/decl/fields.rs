//! The fields of a struct, and what a type holds at any depth.

use smol_str::SmolStr;
use typeshade_syntax::ast::{DeclKind, Visibility};

use super::{MemberKind, settled, shape};
use crate::infer::{Outcome, summary};
use crate::resolve::{Mark, Resolver};
use crate::ty::{Absent, Length};
use crate::{Database, DefId, Instance, Query, StructTy, Ty, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// A private name keeps its `#`.
    pub name: SmolStr,
    /// The first declaration.
    pub def: DefId,
    pub ty: Ty,
    pub visibility: Visibility,
}

/// The instance fields, in layout order. A struct that holds itself or is too large has fields of type `Error`,
/// so following them always ends.
pub fn fields<'db>(db: &'db Database, ty: &StructTy) -> &'db [Field] {
    static FIELDS: Query<StructTy, Vec<Field>> = Query::new("fields", struct_fields);
    fn struct_fields(db: &Database, ty: &StructTy) -> Vec<Field> {
        let facts = struct_facts(db, ty);
        let field = |slot: &FieldSlot| Field {
            name: slot.name.clone(),
            def: slot.def,
            ty: if facts.is_recursive || facts.is_too_large() { Ty::Error } else { settled_ty(db, &slot.ty(db, ty)) },
            visibility: slot.visibility,
        };
        field_slots(db, ty).iter().map(field).collect()
    }
    FIELDS.get(db, ty)
}

pub(super) fn settled_ty(db: &Database, ty: &Ty) -> Ty {
    match ty {
        Ty::Unsettled(def) => Ty::Scalar(settled(db, *def).scalar()),
        _ => ty.map_parts(&mut |part| settled_ty(db, part)),
    }
}

/// A field, before its type is inferred.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldSlot {
    pub name: SmolStr,
    pub def: DefId,
    pub visibility: Visibility,
    pub is_optional: bool,
    /// `None` when its initializer gives it.
    pub written: Option<Ty>,
}

impl FieldSlot {
    /// It may be `Unsettled`.
    pub fn ty(&self, db: &Database, owner: &StructTy) -> Ty {
        if let Some(written) = &self.written {
            return written.clone();
        }
        match &summary(db, &Instance::member(self.def, owner), true).outcome {
            Outcome::Type(ty) => ty.clone(),
            Outcome::Open { .. } | Outcome::Cyclic => Ty::Error,
        }
    }
}

pub(crate) fn field_slots<'db>(db: &'db Database, ty: &StructTy) -> &'db [FieldSlot] {
    static SLOTS: Query<StructTy, Vec<FieldSlot>> = Query::new("field_slots", slots);
    fn slots(db: &Database, ty: &StructTy) -> Vec<FieldSlot> {
        let mut slots = typeshade_ir::OrderedMap::default();
        for member in shape(db, ty).members().filter(|member| !member.is_static) {
            let MemberKind::Field { is_optional, .. } = member.kind else { continue };
            slots.entry(&member.name).or_insert_with(|| FieldSlot {
                name: member.name.clone(),
                def: member.def,
                visibility: member.visibility,
                is_optional,
                written: Resolver::of_instance(db, &Instance::member(member.def, ty))
                    .and_then(|mut it| it.field_annotation()),
            });
        }
        slots.into_values().collect()
    }
    SLOTS.get(db, ty)
}

impl Resolver<'_> {
    /// The written type of the field that this resolver is in, or `None` when its initializer gives it.
    pub(crate) fn field_annotation(&mut self) -> Option<Ty> {
        let decl = self.decl();
        let DeclKind::Field { ty, init, is_optional, is_parameter } = decl.kind else { return Some(Ty::Error) };
        let Some(written) = ty else {
            if init.is_none() && !is_parameter {
                let message = format!("the field `{}` needs a type", decl.name.text);
                self.error(typeshade_diagnostics::Rule::StructField, decl.name.range, message);
            }
            return init.is_none().then_some(Ty::Error);
        };
        let range = self.item[written].range;
        let ty = self.resolve_unsized(written);
        let ty = self.not_void(ty, range);
        if matches!(ty, Ty::Texture(_) | Ty::Sampler { .. }) {
            self.error(typeshade_diagnostics::Rule::UnknownType, range, format!("a field cannot hold `{ty}`"))
                .help("declare it as a resource, or pass it as a parameter");
            return Some(Ty::Error);
        }
        Some(if is_optional { self.optional(ty, Absent::UNDEFINED, range) } else { ty })
    }
}

/// Whether a field is written `readonly T[]`.
pub(crate) fn is_readonly_array(db: &Database, field: DefId) -> bool {
    let Some(mut resolver) = Resolver::quiet(db, field) else { return false };
    let DeclKind::Field { ty: Some(ty), .. } = resolver.decl().kind else { return false };
    resolver.resolve_marked(ty).1 == Mark::Brackets { is_readonly: true }
}

/// What a type holds, at any depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Facts {
    pub has_optional: bool,
    pub has_atomic: bool,
    pub has_runtime_array: bool,
    /// Whether it holds a class with a method, an accessor or a `#` field.
    pub has_behaviour: bool,
    /// Whether this very struct holds itself.
    pub is_recursive: bool,
    depth: u32,
    fields: u64,
    scalars: u64,
}

impl Facts {
    pub fn is_too_large(self) -> bool {
        self.depth > limits::TYPE_DEPTH || self.fields > limits::TYPE_FIELDS || self.scalars > limits::TYPE_SCALARS
    }

    /// What stops a value of this type from being copied or built.
    pub fn uncopyable_part(self) -> Option<&'static str> {
        self.has_atomic.then_some("an atomic").or(self.has_runtime_array.then_some("an array with no size"))
    }

    fn repeated(self, times: u32) -> Self {
        Self { depth: self.depth + 1, scalars: self.scalars.saturating_mul(u64::from(times)), ..self }
    }
}

pub(crate) fn size_limits() -> String {
    let (depth, fields, scalars) = (limits::TYPE_DEPTH, limits::TYPE_FIELDS, limits::TYPE_SCALARS);
    format!("a type may nest {depth} deep, and hold {fields} fields and {scalars} numbers in all")
}

/// A struct that holds itself or is too large is reported at its declaration, and counts as empty here.
pub(crate) fn facts(db: &Database, ty: &Ty) -> Facts {
    let of = |scalars: u8| Facts { scalars: u64::from(scalars), ..Facts::default() };
    match ty {
        Ty::Vector(_, size) => of(*size),
        Ty::Matrix { columns, rows, .. } => of(columns * rows),
        Ty::Atomic(_) => Facts { has_atomic: true, ..of(1) },
        Ty::Optional(payload, _) => Facts { has_optional: true, ..facts(db, payload) },
        Ty::Array(array) => match array.length {
            Length::Fixed(length) => facts(db, &array.element).repeated(length),
            Length::Override(_) => facts(db, &array.element).repeated(1),
            Length::Runtime => Facts { has_runtime_array: true, ..facts(db, &array.element).repeated(1) },
        },
        Ty::Record(record) => facts(db, &record.value).repeated(record.length),
        Ty::Struct(strukt) => {
            Some(struct_facts(db, strukt)).filter(|it| !it.is_recursive && !it.is_too_large()).unwrap_or_default()
        }
        _ => of(1),
    }
}

pub(super) fn struct_facts(db: &Database, ty: &StructTy) -> Facts {
    static FACTS: Query<StructTy, Facts> = Query::new("struct_facts", gather_facts).in_cycle(recursive);
    *FACTS.get(db, ty)
}

fn gather_facts(db: &Database, ty: &StructTy) -> Facts {
    use typeshade_syntax::ast::MethodKind;
    let has_behaviour = shape(db, ty).members().filter(|member| !member.is_static).any(|member| {
        member.name.starts_with('#')
            || matches!(member.kind, MemberKind::Function(kind) if kind != MethodKind::Constructor)
    });
    let mut all = Facts { has_behaviour, ..Facts::default() };
    for slot in field_slots(db, ty) {
        let field = facts(db, &slot.ty(db, ty));
        all.has_optional |= field.has_optional;
        all.has_atomic |= field.has_atomic;
        all.has_runtime_array |= field.has_runtime_array;
        all.has_behaviour |= field.has_behaviour;
        all.depth = all.depth.max(field.depth + 1);
        all.fields += field.fields + 1;
        all.scalars = all.scalars.saturating_add(field.scalars);
    }
    all
}

fn recursive(_: &Database, _: &StructTy) -> Facts {
    Facts { is_recursive: true, ..Facts::default() }
}
