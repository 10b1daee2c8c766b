//! The quick fix of an error leaves a program that has none, and that computes what the author meant.

use serde_json::json;
use typeshade_compiler::apply_edits;

use crate::support::{Checked, check, check_portable};

/// Applies each fix of the one error. The texts must hold `wanted`, in order.
#[track_caller]
fn fixed<const N: usize>(source: &str, wanted: [&str; N]) -> Vec<Checked> {
    let before = check_portable(source);
    let [error] = before.problems()[..] else { panic!("{source}\n{}", before.render()) };
    assert_eq!(error.fixes.len(), N, "{source}\n{}", before.render());
    let texts = error.fixes.iter().map(|fix| apply_edits(before.project.lines(before.root), &fix.edits));
    let after = |(text, wanted): (String, &str)| {
        assert!(text.contains(wanted), "no `{wanted}` in {text}");
        let after = check(&text);
        after.assert_clean();
        after
    };
    texts.zip(wanted).map(after).collect()
}

/// `body` is that of a function whose `a` is 1 and whose `b` is 6.
#[track_caller]
fn gives<const N: usize>(body: &str, wanted: [&str; N], result: u32) {
    let source =
        format!("interface P {{ x: u32; y: u32; on: bool }} export function f(a: i32, b: u32): u32 {{ {body} }}");
    for after in fixed(&source, wanted) {
        assert_eq!(after.run_cpu("f", json!({ "a": 1, "b": 6 })).result, Some(json!(result)), "{body}");
    }
}

#[test]
fn a_constant_that_is_written_becomes_a_variable() {
    gives("const s = 2; s += b; return s;", ["{ let s = 2;"], 8);
    gives("const s = b; s++; return s;", ["{ let s = b;"], 7);
    gives("const { x } = vec2u(b); x = x * 2; return x;", ["{ let { x }"], 12);
    let checked = check("export function f(): f32 { const s = 0.; s += 1.; return s; }");
    assert_eq!(checked.problems()[0].message, "`s` is a constant, so it cannot be written");
}

#[test]
fn either_of_two_integers_is_converted() {
    gives("return a < b ? 1 : 0;", ["a < i32(b)", "u32(a) < b"], 1);
    gives("b += a; return b;", ["b += u32(a)"], 7);
}

#[test]
fn a_number_is_compared_with_zero() {
    gives("if (b) return 1; return 0;", ["if (b !== 0)"], 1);
    gives("if (!b) return 1; return 0;", ["if (b === 0)"], 0);
    gives("if (a > 0 && b & 1) return 1; return 0;", ["&& (b & 1) !== 0)"], 0);
    gives("return !(b & 1) ? 1 : 0;", ["return (b & 1) === 0 ?"], 1);
}

#[test]
fn a_list_becomes_a_call() {
    gives("const v: vec2u = [b, 2]; return v.y;", ["= vec2u(b, 2);"], 2);
}

#[test]
fn a_logical_shift_is_respelled() {
    gives("return (b) /* > */ >>> 1;", ["u32((b)) /* > */ >> 1", " (b) /* > */ >> 1"], 3);
    let signed = check("export function f(a: i32): u32 { return a >>> 28; }").fixed("not-portable");
    assert_eq!(check(&signed).run_cpu("f", json!({ "a": -1 })).result, Some(json!(15)));
}

#[test]
fn a_suffix_becomes_the_type_that_it_named() {
    let text = check("export function f(): f32 { const n = 7u; return f32(n / 2); }").fixed("syntax");
    assert_eq!(check(&text).run_cpu("f", json!({})).result, Some(json!(3.0)));
}

#[test]
fn integers_are_converted_before_they_would_truncate_or_wrap() {
    for (value, wanted, result) in [
        ("i / n", "f32(i) / f32(n)", 0.25),
        ("(i + 1) / n * scale", "f32(i + 1) / f32(n) * scale", 1.0),
        ("scale * (i / 2)", "scale * (f32(i) / 2)", 1.0),
        ("i - n", "f32(i) - f32(n)", -3.0),
        ("n > 0 ? i / n : 0", "n > 0 ? f32(i) / f32(n) : 0", 0.25),
        ("floor(3 * n / 8)", "floor(f32(3 * n) / 8)", 1.0),
        ("n % 3", "f32(n % 3)", 1.0),
        ("dot(vec2(1), vec2u(n, 0) / 8)", "vec2(vec2u(n, 0)) / 8", 0.5),
        ("area({ n })", "{ n: f32(n) }", 16.0),
    ] {
        let source = format!(
            "interface Square {{ n: f32 }} function area(it: Square) {{ return it.n * it.n; }}
             export function f(i: u32, n: u32, scale: f32): f32 {{ return {value}; }}"
        );
        let after = &fixed(&source, [wanted])[0];
        assert_eq!(after.run_cpu("f", json!({ "i": 1, "n": 4, "scale": 2 })).result, Some(json!(result)), "{value}");
    }
    let ramp = "export function f(out: array<f32>) { for (let i = 0; i < out.length; i++) out[i] = i / out.length; }";
    let after = &fixed(ramp, ["f32(i) / f32(out.length)"])[0];
    assert_eq!(after.run_cpu("f", json!({ "out": [9, 9] })).written["out"], json!([0.0, 0.5]));
    fixed("export function f(n: u32): u32 { let m = n; m *= 0.5; return m; }", []);
}

#[test]
fn a_default_for_zero_stays_a_number() {
    let source = "export function f(scale: f32): f32 { const chosen = scale || 1.; return chosen; }";
    let after = &fixed(source, ["= scale !== 0 ? scale : 1.;"])[0];
    for (scale, chosen) in [(0.0, 1.0), (3.0, 3.0)] {
        assert_eq!(after.run_cpu("f", json!({ "scale": scale })).result, Some(json!(chosen)));
    }
    gives("if (a || b) return 1; return 0;", ["if (a !== 0 || b !== 0)"], 1);
}

#[test]
fn a_literal_gets_its_missing_fields() {
    gives("const p: P = { x: (b), }; return p.x + p.y;", ["{ x: (b), y: 0, on: false, }"], 6);
    gives("const p: P = {}; return p.x;", ["{ x: 0, y: 0, on: false }"], 0);
}

#[test]
fn a_built_in_value_gets_its_name_and_its_type() {
    let entry = |param: &str| format!("@compute([1]) export function main({param}) {{}}");
    fixed(&entry("@builtin('global_id') id: vec3u"), ["(\"global_invocation_id\")"]);
    fixed(&entry("@builtin('global_invocation_id') id: vec3"), ["id: vec3u)"]);
    fixed(&format!("class In {{ @builtin('workgroup_id') id: u32; }} {}", entry("it: In")), ["id: vec3u;"]);
    let help = check(&entry("@builtin('thread') id: u32")).problems()[0].help.clone().unwrap();
    assert!(help.contains("`workgroup_id`") && !help.contains("vertex_index"), "{help}");
}
