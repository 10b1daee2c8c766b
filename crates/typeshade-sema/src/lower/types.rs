//! The core IR's form of each type.

use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};
use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, HostShape, Scalar, Type};

use super::{global_id, names};
use crate::ty::{Absent, Length};
use crate::{Database, Query, StructTy, Ty, db, decl};

/// The fields of the struct that stands for an optional. Only one that admits both absent states has `IS_NULL`.
pub(super) const VALUE: u32 = 0;
pub(super) const PRESENT: u32 = 1;
pub(super) const IS_NULL: u32 = 2;

/// The form that a type has in the core IR.
pub fn lower_type(db: &Database, ty: &Ty) -> Type {
    match ty {
        Ty::Void => Type::Void,
        &Ty::Scalar(scalar) => Type::Scalar(scalar),
        &Ty::Vector(scalar, size) => Type::Vector(scalar, size),
        &Ty::Matrix { scalar, columns, rows } => Type::Matrix { scalar, columns, rows },
        Ty::Array(array) => {
            let length = match array.length {
                Length::Fixed(length) => ir::Length::Fixed(length),
                Length::Runtime => ir::Length::Runtime,
                Length::Override(def) => ir::Length::Override(global_id(def)),
            };
            Type::array(lower_type(db, &array.element), length)
        }
        Ty::Struct(strukt) => LOWERED_STRUCT.get(db, strukt).clone(),
        Ty::Key(_) => Type::U32,
        Ty::Record(record) => Type::array(lower_type(db, &record.value), ir::Length::Fixed(record.length)),
        Ty::Optional(payload, absent) => optional(lower_type(db, payload), *absent),
        &Ty::Atomic(scalar) => Type::Atomic(scalar),
        &Ty::Exchange(scalar) => generated_struct(
            format_smolstr!("Exchange_{}", scalar.name()),
            vec![field("old_value", Type::Scalar(scalar)), field("exchanged", Type::BOOL)],
        ),
        &Ty::Texture(texture) => Type::Texture(texture),
        &Ty::Sampler { comparison } => Type::Sampler { comparison },
        Ty::Collection(collection) => Type::Collection(Arc::new(ir::CollectionType {
            key: collection.key.scalar().unwrap_or(Scalar::U32),
            value: collection.value.as_ref().map(|value| lower_type(db, value)),
        })),
        Ty::Error | Ty::Absent(_) | Ty::Function(_) | Ty::Variable(_) | Ty::Unsettled(_) => Type::Invalid,
    }
}

static LOWERED_STRUCT: Query<StructTy, Type> = Query::new("lowered_struct", lower_struct);

fn lower_struct(db: &Database, strukt: &StructTy) -> Type {
    let fields = (decl::fields(db, strukt).iter())
        .map(|it| field(it.name.trim_start_matches('#'), lower_type(db, &it.ty)))
        .collect();
    let origin = db::declaration(db, strukt.def).map_or_else(Span::default, |(_, it)| strukt.def.span(it.name.range));
    let name = names::struct_name(db, strukt).into();
    Type::Struct(Arc::new(ir::StructType::new(ir::fingerprint(strukt), name, fields, origin)))
}

/// All zeros is `undefined` where that is admitted, and `null` otherwise.
fn optional(payload: Type, absent: Absent) -> Type {
    let prefix = if absent == Absent::BOTH { "Nullish" } else { "Optional" };
    let name = format_smolstr!("{prefix}_{}", names::identifier(&payload.to_string()));
    let mut fields = vec![field("value", payload), field("present", Type::BOOL)];
    fields.extend((absent == Absent::BOTH).then(|| field("isNull", Type::BOOL)));
    generated_struct(name, fields)
}

fn generated_struct(name: SmolStr, fields: Vec<ir::Field>) -> Type {
    Type::Struct(Arc::new(ir::StructType::new(0, name, fields, Span::default())))
}

fn field(name: &str, ty: Type) -> ir::Field {
    ir::Field { name: name.into(), ty }
}

/// What [`lower_type`] forgets of the form that a value has on the host.
pub fn host_shape(db: &Database, ty: &Ty) -> HostShape {
    let inner = |ty| Box::new(host_shape(db, ty));
    let shape = match ty {
        Ty::Key(keys) => HostShape::Key(keys.as_slice().into()),
        Ty::Optional(..) => HostShape::Optional,
        Ty::Record(record) => {
            let keys = match &record.keys {
                Some(keys) => keys.as_slice().into(),
                None => (0..record.length).map(|key| format_smolstr!("{key}")).collect(),
            };
            HostShape::Record(keys, inner(&record.value))
        }
        // A buffer holds ids and arrays.
        Ty::Array(array) if array.length != Length::Runtime => HostShape::Array(inner(&array.element)),
        Ty::Struct(strukt) => STRUCT_SHAPE.get(db, strukt).clone(),
        Ty::Collection(collection) => {
            HostShape::Collection(inner(&collection.key), inner(collection.value.as_ref().unwrap_or(&Ty::Void)))
        }
        _ => HostShape::Plain,
    };
    match &shape {
        HostShape::Array(element) if **element == HostShape::Plain => HostShape::Plain,
        HostShape::Collection(key, value) if [&**key, &**value] == [&HostShape::Plain; 2] => HostShape::Plain,
        _ => shape,
    }
}

static STRUCT_SHAPE: Query<StructTy, HostShape> = Query::new("host_shape", struct_shape);

fn struct_shape(db: &Database, strukt: &StructTy) -> HostShape {
    let fields: Vec<_> = decl::fields(db, strukt).iter().map(|field| host_shape(db, &field.ty)).collect();
    if fields.iter().all(|field| *field == HostShape::Plain) { HostShape::Plain } else { HostShape::Struct(fields) }
}
