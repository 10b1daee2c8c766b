//! Tells a difference that a driver's rounding explains from a wrong answer.

use serde_json::{Map, Value as Json};

use super::{Comparison, Outcome, Written};

/// About a hundred units in the last place of an `f32`.
const TOLERANCE: f64 = 1e-5;

impl Comparison {
    /// Whether the tiers differ only in the last digits of floats. `args` are those of the call.
    pub fn is_within_rounding(&self, args: &Map<String, Json>) -> bool {
        let values = |it: &Outcome<Written>| -> Json {
            it.result.iter().cloned().chain(it.written.iter().map(|(_, data)| data.to_json())).collect()
        };
        let least_scale = args.values().map(largest_number).fold(0.0, f64::max).min(1.0);
        is_close(&values(&self.cpu), &values(&self.webgpu), least_scale)
    }
}

/// A result near zero has the error of the numbers that cancelled, so no float counts as smaller than `least_scale`.
fn is_close(left: &Json, right: &Json, least_scale: f64) -> bool {
    let are_close = |(left, right)| is_close(left, right, least_scale);
    match (left, right) {
        (Json::Array(left), Json::Array(right)) => left.len() == right.len() && left.iter().zip(right).all(are_close),
        (Json::Object(left), Json::Object(right)) => left.values().zip(right.values()).all(are_close),
        _ => match left.as_f64().zip(right.as_f64()).filter(|_| left.is_f64() || right.is_f64()) {
            Some((left, right)) => (left - right).abs() <= TOLERANCE * left.abs().max(least_scale),
            None => left == right,
        },
    }
}

fn largest_number(value: &Json) -> f64 {
    match value {
        Json::Array(items) => items.iter().map(largest_number).fold(0.0, f64::max),
        Json::Object(fields) => fields.values().map(largest_number).fold(0.0, f64::max),
        other => other.as_f64().unwrap_or_default().abs(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::is_close;

    #[test]
    fn only_the_last_digits_of_a_float_may_differ() {
        assert!(is_close(&json!([{ "x": 0.1234567 }, 8e-8]), &json!([{ "x": 0.1234568 }, 0.0]), 1.0));
        assert!(!is_close(&json!(0.1234), &json!(0.1235), 1.0));
        assert!(!is_close(&json!(3e-7), &json!(2e-7), 1e-7));
        assert!(!is_close(&json!(10_000_000), &json!(10_000_001), 1.0));
        assert!(!is_close(&json!([1.0, "NaN"]), &json!([1.0, 0.0]), 1.0));
        assert!(!is_close(&json!([1.0]), &json!([1.0, 2.0]), 1.0));
    }
}
