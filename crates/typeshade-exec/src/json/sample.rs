//! Arguments for trying a function when the author gives none.

use std::sync::Arc;

use typeshade_ir::value::{Collection, Texture, Value, Vector};
use typeshade_ir::{HostShape, Length, Literal, Scalar, TextureClass, Type};

use super::{element_shape, field_shape};

/// The length of an unsized array. Every sample integer is below it, and so is a valid index.
const LENGTH: u32 = 8;

/// Past this many numbers the rest are zero, so that a huge type takes no time.
const MOST_NUMBERS: u32 = 4096;

/// A small value of a type: a lone number is 2, an unsized array has 8 elements, and a collection is empty.
pub fn sample(ty: &Type, shape: &HostShape) -> Value {
    let mut next = if matches!(ty, Type::Scalar(_)) { 2 } else { 1 };
    build(ty, shape, &mut next)
}

fn number(scalar: Scalar, next: &mut u32) -> Literal {
    *next += 1;
    let ordinal = (*next - 2) % LENGTH + 1;
    Literal::of(scalar, f64::from(if scalar.is_integer() { ordinal % LENGTH } else { ordinal }))
}

fn build(ty: &Type, shape: &HostShape, next: &mut u32) -> Value {
    match (ty, shape) {
        (Type::Array(_) | Type::Struct(_), _) if *next > MOST_NUMBERS && !ty.contains(&Type::is_runtime_array) => {
            Value::zero(ty).unwrap_or_default()
        }
        (Type::Scalar(_), HostShape::Key(keys)) => {
            (number(Scalar::U32, next).as_f64() as u32).checked_rem(keys.len() as u32).unwrap_or(0).into()
        }
        (&Type::Scalar(scalar), _) => number(scalar, next).into(),
        (&Type::Vector(scalar, size), _) => Value::from_components((0..size).map(|_| number(scalar, next))),
        (&Type::Matrix { scalar, columns, rows }, _) => {
            Value::composite((0..columns).map(|_| build(&Type::Vector(scalar, rows), shape, next)))
        }
        (Type::Array(array), _) => {
            let length = if let Length::Fixed(length) = array.length { length } else { LENGTH };
            let elements =
                (0..length.min(Value::MAX_ZERO_LENGTH)).map(|_| build(&array.element, element_shape(shape), next));
            Value::composite(elements)
        }
        (Type::Struct(strukt), _) => Value::composite(
            strukt.fields.iter().enumerate().map(|(at, field)| build(&field.ty, field_shape(shape, at), next)),
        ),
        (Type::Collection(collection), _) => Value::Collection(Arc::new(Collection::new(collection.key))),
        (Type::Texture(texture), _) => {
            let scalar = match texture.class {
                TextureClass::Sampled(scalar) => scalar,
                TextureClass::Storage(format, _) => format.scalar(),
                TextureClass::Depth => Scalar::F32,
            };
            let black = Vector::new([0.0, 0.0, 0.0, 1.0].map(|channel| Literal::of(scalar, channel)));
            Value::Texture(Arc::new(Texture { width: 4, height: 4, texels: vec![black; 16] }))
        }
        (Type::Sampler { comparison: false }, _) => Value::composite([0_u32.into(), 0_u32.into()]),
        _ => Value::zero(ty).unwrap_or_default(),
    }
}
