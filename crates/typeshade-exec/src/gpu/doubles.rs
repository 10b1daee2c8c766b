//! A GPU holds an `f64` as the sum of two `f32`: with fewer digits, and with their range.

use typeshade_ir::layout::Layout;
use typeshade_ir::value::Value;
use typeshade_ir::{Literal, Scalar};

/// Stands for an outlier that a call does not read. No arithmetic gives this pair, so any write replaces it.
const STAND_IN: [f32; 2] = [f32::MAX; 2];

/// Whether a GPU would take the number for an infinity or for zero, although it is neither.
fn is_outlier(double: f64) -> bool {
    double.is_finite() && double != 0.0 && !(double as f32).is_normal()
}

pub fn split(double: f64) -> [f32; 2] {
    let high = double as f32;
    match double {
        _ if is_outlier(double) => STAND_IN,
        _ if high.is_finite() => [high, (double - f64::from(high)) as f32],
        _ => [high, 0.0],
    }
}

/// An infinity's low word means nothing, and adding a zero would lose the sign of another.
pub fn join([high, low]: [f32; 2]) -> f64 {
    if high.is_finite() && low != 0.0 { f64::from(high) + f64::from(low) } else { f64::from(high) }
}

pub fn first_outlier(value: &Value) -> Option<f64> {
    if let Value::Collection(collection) = value {
        return collection.entries().find_map(|(_, value)| first_outlier(value));
    }
    let outlier = |component| if let Literal::F64(it) = component { is_outlier(it).then_some(it) } else { None };
    value.components().find_map(outlier).or_else(|| value.parts().iter().find_map(first_outlier))
}

pub fn are_in(layout: &Layout) -> bool {
    match layout {
        Layout::Scalar { scalar, .. } | Layout::Vector { scalar, .. } | Layout::Matrix { scalar, .. } => {
            *scalar == Scalar::F64
        }
        Layout::Array { element, .. } => are_in(element),
        Layout::Struct { fields, .. } => fields.iter().any(|field| are_in(&field.layout)),
    }
}

/// Gives each double that came back as it went all the bits that it had in `given`.
pub fn restore(returned: &mut Value, given: &Value) {
    if returned.width() == 0 {
        returned.parts_mut().iter_mut().zip(given.parts()).for_each(|(part, given)| restore(part, given));
        return;
    }
    let restored = returned.components().zip(given.components()).map(|(returned, given)| match given {
        Literal::F64(double) if returned == Literal::F64(join(split(double))) => given,
        _ => returned,
    });
    *returned = Value::from_components(restored.collect::<Vec<_>>());
}
