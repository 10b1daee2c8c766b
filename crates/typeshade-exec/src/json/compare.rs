//! Where two results differ.

use std::fmt;

use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Such as `written.points[2].weight`.
    pub path: String,
    /// `null` where one side has nothing.
    pub left: Json,
    pub right: Json,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is {} on one side and {} on the other", self.path, self.left, self.right)
    }
}

/// The first part of `name` that differs. Integers must be equal. Floats may differ by `tolerance`, which is relative,
/// and absolute below 1.
pub fn first_difference(name: &str, left: &Json, right: &Json, tolerance: f64) -> Option<Difference> {
    let under = |step: fmt::Arguments<'_>, left: Option<&Json>, right: Option<&Json>| {
        let inner = first_difference("", left.unwrap_or(&Json::Null), right.unwrap_or(&Json::Null), tolerance)?;
        Some(Difference { path: format!("{name}{step}{}", inner.path), ..inner })
    };
    match (left, right) {
        (Json::Array(left), Json::Array(right)) => {
            (0..left.len().max(right.len())).find_map(|at| under(format_args!("[{at}]"), left.get(at), right.get(at)))
        }
        (Json::Object(left), Json::Object(right)) => {
            left.keys().chain(right.keys()).find_map(|key| under(format_args!(".{key}"), left.get(key), right.get(key)))
        }
        _ if left == right || is_near(left, right, tolerance) => None,
        _ => Some(Difference { path: name.to_owned(), left: left.clone(), right: right.clone() }),
    }
}

fn is_near(left: &Json, right: &Json, tolerance: f64) -> bool {
    let (Some(a), Some(b)) = (left.as_f64(), right.as_f64()) else { return false };
    let slack = if left.is_f64() || right.is_f64() { tolerance * a.abs().min(b.abs()).max(1.0) } else { 0.0 };
    (a - b).abs() <= slack
}
