//! Every signature in the table of math built-ins, on the GPU against the interpreter.

use serde_json::json;
use typeshade_ir::{Builtin, BuiltinClass};

use crate::support::check;

/// The types that are tried for each letter of a signature. Those of doubles have tests of their own.
const LETTERS: [(&str, &[&str]); 8] = [
    ("F", &["f32", "vec3"]),
    ("V", &["vec3"]),
    ("I", &["i32", "vec3u"]),
    ("S", &["f32", "vec3i"]),
    ("N", &["f32", "i32", "vec3u"]),
    ("W", &["vec3", "vec3i"]),
    ("B", &["bool", "vec3b"]),
    ("T", &["bool", "vec3"]),
];

/// The element type and the number of components.
fn shape(ty: &str) -> (&str, usize) {
    let Some(rest) = ty.strip_prefix("vec").or(ty.strip_prefix("mat")) else { return (ty, 1) };
    let size: usize = rest[..1].parse().unwrap();
    let element = ["i32", "u32", "bool"].into_iter().find(|it| rest[1..] == it[..1]).unwrap_or("f32");
    (element, if ty.starts_with("mat") { size * size } else { size })
}

/// The parameter types and then the result type, for each choice of a signature's letter.
fn instances(signature: &str) -> Vec<Vec<String>> {
    let types: Vec<&str> = signature.split(": ").skip(1).map(|it| it.split([',', ')']).next().unwrap()).collect();
    let choices = LETTERS.iter().find(|(letter, _)| types.contains(letter)).map_or(&[""][..], |it| it.1);
    let instance = |chosen: &str| {
        let (element, size) = shape(chosen);
        let like = |scalar: &str| if size == 1 { scalar.to_owned() } else { format!("vec{size}{}", &scalar[..1]) };
        let resolve = |ty: &&str| match *ty {
            "E" => element.to_owned(),
            "J" => like("i32"),
            "C" => like("bool"),
            _ => if ty.len() == 1 { chosen } else { ty }.to_owned(),
        };
        types.iter().map(resolve).collect()
    };
    choices.iter().map(|chosen| instance(chosen)).collect()
}

/// Later arguments are larger, and floats lie between 0 and 1. `one` is 1, as a variable or a constant.
fn argument(ty: &str, position: usize, one: &str) -> String {
    let (element, size) = shape(ty);
    let component = |lane: usize| match element {
        "f32" => format!("f32({one}) * {}", (position * 16 + lane * lane % 13 + 3) as f32 / 64.0),
        "bool" => format!("{one} > {}", (position + lane) % 2),
        _ => format!("{element}({one}) * {}", position * 3 + lane + 5),
    };
    format!("{ty}({})", (0..size).map(component).collect::<Vec<_>>().join(", "))
}

#[test]
fn each_agrees_with_the_interpreter() {
    let mut results = Vec::new();
    // The signatures of the first two are not for instantiating, and `random` differs between drivers.
    let is_tried = |it: &&Builtin| !matches!(it, Builtin::Transpose | Builtin::Bitcast | Builtin::Random);
    for builtin in Builtin::ALL.iter().filter(|it| it.class() == BuiltinClass::Math).filter(is_tried) {
        let signatures = builtin.signatures().iter().filter(|it| !it.contains(['D', 'Q']) && !it.contains("f64"));
        for types in signatures.flat_map(|signature| instances(signature)) {
            let (result, params) = types.split_last().unwrap();
            for one in ["one", "ONE"] {
                let args: Vec<String> = params.iter().enumerate().map(|(at, ty)| argument(ty, at, one)).collect();
                let shift = if *builtin == Builtin::Acosh { " + 1" } else { "" };
                let lane = if shape(result).1 == 1 { "" } else { ".y" };
                results.push(format!("f32({}({}{shift}){lane})", builtin.name(), args.join(", ")));
            }
        }
    }
    let (count, list) = (results.len(), results.join(",\n"));
    let checked = check(&format!(
        "const ONE: u32 = 1; export function each(one: u32): array<f32, {count}> {{ return [\n{list}]; }}"
    ));
    let expected = checked.assert_clean().run_cpu("each", json!({ "one": 1 })).result.unwrap();
    let Some(outcome) = checked.run_gpu("each", json!({ "one": 1 })) else { return };
    let got = outcome.result.unwrap();
    for (at, call) in results.iter().enumerate() {
        let (got, expected) = (got[at].as_f64().unwrap(), expected[at].as_f64().unwrap());
        assert!((got - expected).abs() <= 1e-3 * expected.abs().max(1.0), "`{call}` is {got}, not {expected}");
    }
}
