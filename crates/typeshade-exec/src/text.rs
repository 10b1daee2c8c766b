//! Values as text for people.

use serde_json::Value as Json;
use typeshade_ir::Literal;
use typeshade_ir::value::Value;

/// As JavaScript's console shows it. An `f32` has all the digits of the double that it equals.
pub fn number(literal: Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        _ if literal.as_f64().to_bits() == (-0.0_f64).to_bits() => "-0".to_owned(),
        _ => ryu_js::Buffer::new().format(literal.as_f64()).to_owned(),
    }
}

/// A number, a vector or a matrix, where its type is not at hand.
pub fn plain(value: &Value) -> String {
    let list = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Scalar(literal) => number(*literal),
        Value::Vector(vector) => {
            let suffix = vector.lane(0).scalar().vector_suffix();
            format!("vec{}{suffix}({})", vector.size(), list(vector.lanes().map(number).collect()))
        }
        _ => format!("[{}]", list(value.parts().iter().map(plain).collect())),
    }
}

/// A list in a line is cut short once its text is this long.
const SHOWN_LENGTH: usize = 20;

/// JSON on one short line: a list ends with the count of what it leaves out.
pub fn brief(value: &Json) -> String {
    match value {
        Json::Array(elements) => format!("[{}]", shortened(elements.iter().map(brief))),
        Json::Object(fields) => {
            format!("{{ {} }}", shortened(fields.iter().map(|(name, value)| format!("{name}: {}", brief(value)))))
        }
        // A double that an `f32` holds most likely is one, and needs only the digits of that.
        Json::Number(number) if let Some(double) = number.as_f64().filter(|_| number.is_f64()) => {
            let single = double as f32;
            let text = if f64::from(single) == double { format!("{single:?}") } else { format!("{double:?}") };
            text.trim_end_matches(".0").to_owned()
        }
        other => other.to_string(),
    }
}

fn shortened(mut parts: impl ExactSizeIterator<Item = String>) -> String {
    let mut text = parts.next().unwrap_or_default();
    while (text.len() < SHOWN_LENGTH || parts.len() == 1)
        && let Some(part) = parts.next()
    {
        text = format!("{text}, {part}");
    }
    if parts.len() == 0 { text } else { format!("{text}, … {} more", parts.len()) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_value_is_cut_at_an_element_and_has_no_more_digits_than_it_needs() {
        let thirds: Vec<f64> = (1..9u8).map(|it| f64::from(f32::from(it) / 3.0)).collect();
        assert_eq!(super::brief(&json!(thirds)), "[0.33333334, 0.6666667, … 6 more]");
        assert_eq!(super::brief(&json!({ "a": [2.0, 4_000_000_001u32], "b": 0.1 })), "{ a: [2, 4000000001], b: 0.1 }");
    }
}
