//! Values as JSON.
//!
//! | Type | JSON |
//! | --- | --- |
//! | a number | a number, or `"NaN"`, `"Infinity"`, `"-Infinity"` |
//! | a vector, an array, a `Set` | a list |
//! | a matrix | one flat list, column by column |
//! | a struct, a `Record` | an object |
//! | a string key | its string |
//! | a `Map` | a list of `[key, value]` pairs |
//! | a sampler | `{ "filter": "linear", "address": "clamp" }`, which are the defaults |
//! | a texture | `{ "width": 2, "height": 1, "texels": [[1, 0, 0, 1], [0, 1, 0, 1]] }`; without `texels` it is zero |

mod compare;
mod data;
mod read;
mod sample;

pub use compare::{Difference, first_difference};
pub use data::Data;
pub use read::{Error, from_json, from_text};
pub use sample::sample;
use serde_json::{Value as Json, json};
use smol_str::SmolStr;
use typeshade_ir::value::Value;
use typeshade_ir::{HostShape, Literal, Type};

/// Integers are written as integers, and an `f32` is widened to a double.
pub fn to_json(value: &Value, ty: &Type, shape: &HostShape) -> Json {
    match (value, ty) {
        (Value::Void, _) => Json::Null,
        (_, Type::Sampler { .. }) => {
            let (filter, address) = crate::interpret::sampling::settings(value);
            json!({ "filter": filter, "address": address })
        }
        (Value::Scalar(literal), _) => scalar_to_json(*literal, shape),
        (Value::Vector(vector), _) => vector.lanes().map(number_to_json).collect(),
        (Value::Composite(columns), Type::Matrix { .. }) => {
            columns.iter().flat_map(Value::components).map(number_to_json).collect()
        }
        (Value::Composite(values), Type::Struct(strukt)) => (values.iter().zip(&strukt.fields).enumerate())
            .map(|(at, (value, field))| (field.name.as_str(), to_json(value, &field.ty, field_shape(shape, at))))
            .collect(),
        (Value::Composite(elements), _) => {
            let element_ty = ty.element().unwrap_or(Type::Invalid);
            let elements = elements.iter().map(|element| to_json(element, &element_ty, element_shape(shape)));
            match shape {
                HostShape::Record(keys, _) => keys.iter().map(SmolStr::as_str).zip(elements).collect(),
                _ => elements.collect(),
            }
        }
        (Value::Words(words), _) => {
            let element = |&word| scalar_to_json(Literal::from_word(words.scalar, word), element_shape(shape));
            words.bits.iter().map(element).collect()
        }
        (Value::Collection(collection), _) => {
            let (key_shape, value_shape) = collection_shapes(shape);
            let value_ty = if let Type::Collection(ty) = ty { ty.value.as_ref() } else { None };
            let entry = |(key, value)| match value_ty {
                Some(ty) => json!([scalar_to_json(key, key_shape), to_json(value, ty, value_shape)]),
                None => scalar_to_json(key, key_shape),
            };
            collection.entries().map(entry).collect()
        }
        (Value::Texture(texture), _) => {
            let texels: Json =
                texture.texels.iter().map(|it| it.lanes().map(number_to_json).collect::<Json>()).collect();
            json!({ "width": texture.width, "height": texture.height, "texels": texels })
        }
    }
}

fn scalar_to_json(literal: Literal, shape: &HostShape) -> Json {
    match (literal, shape) {
        (Literal::U32(id), HostShape::Key(keys)) => keys.get(id as usize).map_or(id.into(), |key| key.as_str().into()),
        _ => number_to_json(literal),
    }
}

fn number_to_json(literal: Literal) -> Json {
    match (literal, literal.as_f64()) {
        (Literal::Bool(value), _) => value.into(),
        (Literal::I32(value), _) => value.into(),
        (Literal::U32(value), _) => value.into(),
        (_, f64::INFINITY) => "Infinity".into(),
        (_, f64::NEG_INFINITY) => "-Infinity".into(),
        (_, number) if number.is_nan() => "NaN".into(),
        (_, number) => number.into(),
    }
}

fn number_from_json(json: &Json) -> Option<f64> {
    match json.as_str() {
        Some("NaN") => Some(f64::NAN),
        Some("Infinity") => Some(f64::INFINITY),
        Some("-Infinity") => Some(f64::NEG_INFINITY),
        _ => json.as_f64(),
    }
}

pub fn field_shape(shape: &HostShape, index: usize) -> &HostShape {
    match shape {
        HostShape::Struct(fields) => fields.get(index).unwrap_or(&HostShape::Plain),
        _ => &HostShape::Plain,
    }
}

pub fn element_shape(shape: &HostShape) -> &HostShape {
    match shape {
        HostShape::Array(element) | HostShape::Record(_, element) => element,
        _ => &HostShape::Plain,
    }
}

pub fn collection_shapes(shape: &HostShape) -> (&HostShape, &HostShape) {
    match shape {
        HostShape::Collection(key, value) => (key, value),
        _ => (&HostShape::Plain, &HostShape::Plain),
    }
}
