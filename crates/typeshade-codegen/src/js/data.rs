//! Plans and layouts as JavaScript literals.

use serde::Serialize;
use serde_json::Value as Json;

use super::text::{join, key};
use crate::writer::Writer;

const WIDTH: usize = 110;

/// A literal that starts on a line of this depth. A field that is `None` is left out.
pub fn literal(data: &impl Serialize, depth: usize) -> String {
    write(&serde_json::to_value(data).expect("every key of a plan is a string"), depth)
}

fn write(json: &Json, depth: usize) -> String {
    match json {
        Json::String(text) if text.contains('\n') => {
            format!("`{}`", text.replace('\\', r"\\").replace('`', r"\`").replace("${", r"\${"))
        }
        Json::Array(items) => list(items.iter().map(|item| write(item, depth + 1)).collect(), depth),
        Json::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            let member = |(name, value): (&String, &Json)| match value {
                // The class of a layout may be declared after it.
                Json::String(class) if name == "class" => format!("class: () => {class}"),
                _ => format!("{}: {}", key(name), write(value, depth + 1)),
            };
            object(fields.map(member).collect(), depth)
        }
        _ => json.to_string(),
    }
}

/// An object of these members, which are one level deeper than `depth`.
pub fn object(members: Vec<String>, depth: usize) -> String {
    group(["{ ", " }"], members, depth)
}

/// As [`object`].
pub fn list(items: Vec<String>, depth: usize) -> String {
    group(["[", "]"], items, depth)
}

fn group([open, close]: [&str; 2], items: Vec<String>, depth: usize) -> String {
    let (line, indent) = (join(&items), Writer::INDENT.repeat(depth));
    if indent.len() + line.len() <= WIDTH && !line.contains('\n') {
        return format!("{open}{line}{close}");
    }
    let lines: String = items.iter().map(|item| format!("{indent}{}{item},\n", Writer::INDENT)).collect();
    format!("{}\n{lines}{indent}{}", open.trim(), close.trim())
}

/// Code of several lines, for a line of this depth.
pub fn indented(code: &str, depth: usize) -> String {
    code.replace('\n', &format!("\n{}", Writer::INDENT.repeat(depth)))
}
