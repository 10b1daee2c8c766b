//! Each quick fix removes its finding, and leaves the values as they were.

use serde_json::{Value as Json, json};
use typeshade_compiler::Tier;

use crate::support::check_portable;

/// Fixes the function `f`, and gives the new text.
#[track_caller]
fn fixed(rule: &str, source: &str, args: &Json) -> String {
    let before = check_portable(source);
    let text = before.fixed(rule);
    let after = check_portable(&text);
    assert!(
        after.problems().is_empty() && after.findings.iter().all(|it| it.rule.name() != rule),
        "{text}\n{}",
        after.render()
    );
    assert!(after.verdicts("f").runs(Tier::WebGpu), "{text}");
    let expected = before.run_cpu("f", args.clone());
    for outcome in [Some(after.run_cpu("f", args.clone())), after.run_gpu("f", args.clone())].into_iter().flatten() {
        assert_eq!((&outcome.result, &outcome.written), (&expected.result, &expected.written), "{text}");
    }
    let windows = check_portable(&source.replace('\n', "\r\n")).fixed(rule);
    assert_eq!(windows, text.replace('\n', "\r\n"));
    text
}

#[track_caller]
fn assert_no_fix(rule: &str, source: &str) {
    let checked = check_portable(source);
    assert!(checked.finding(rule).fixes.is_empty(), "{}", checked.render());
}

/// A loop over `xs` that may write `s`, which is returned.
fn over_elements(ty: &str, body: &str) -> String {
    format!(
        "export function f(xs: array<{ty}>): {ty} {{\n  let s: {ty} = 4;\n  for (const x of xs) {{\n    {body}\n  }}\n  return s;\n}}"
    )
}

#[test]
fn a_write_becomes_a_reduction() {
    for (ty, body, wanted) in [
        ("f32", "if (x > s) {\n      s = x;\n    }", "s = max(s, x);"),
        ("f32", "if (s >= x * 2) s = x * 2;", "s = min(s, x * 2);"),
        ("u32", "s = x < s ? x : s;", "s = min(s, x);"),
        ("i32", "s = s > (x + 1) ? s : (x + 1)", "s = max(s, x + 1)"),
        ("i32", "if (x === 1) s = max(s, 5); else if (x > s) s = x;", "else s = max(s, x);"),
        ("f32", "s -= x;", "s += -x;"),
        ("f32", "s -= -x;", "s += x;"),
        ("f32", "s -= x ** 0 - 2 * x;", "s += -(x ** 0 - 2 * x);"),
        ("i32", "s = s - (x - 1);", "s += -(x - 1);"),
        ("i32", "if (x > 2) s++; else s--;", "if (x > 2) s++; else s += -1;"),
        ("u32", "s -= x + 1;", "s += 0 - (x + 1);"),
        ("f32", "if (x > 1 && x < s) s = x;", "if (x > 1) s = min(s, x);"),
        ("i32", "if (x > s && (x < 9 || x === 1)) { s = x; }", "if (x < 9 || x === 1) s = max(s, x);"),
        ("f32", "s = s + x + 1.;", "s += x + 1.;"),
        ("i32", "s = s + (x - 1) * 2 - (x + 3);", "s += (x - 1) * 2 - (x + 3);"),
        ("u32", "s = s * (x + 1) * 2;", "s *= (x + 1) * 2;"),
    ] {
        let text = fixed("reduction-shape", &over_elements(ty, body), &json!({ "xs": [3, 1, 9, 2] }));
        assert!(text.contains(&format!("{wanted}\n")), "{text}");
    }
}

#[test]
fn a_flag_becomes_a_reduction() {
    for (start, body, wanted) in [
        (false, "if (x < 0) flag = true;", "flag = flag | (x < 0);"),
        (true, "if (x < 0 || x > 8) {\n      flag = false;\n    }", "flag = flag & !(x < 0 || x > 8);"),
        (false, "flag = flag || x < 0;", "flag = flag | (x < 0);"),
        (false, "if (x < 0) { flag = true; n += 1; }", "{ flag = flag | true; n += 1; }"),
    ] {
        let source = format!(
            "export function f(xs: array<i32>): bool {{\n  let flag = {start};\n  let n: u32 = 0;\n  for (const x of xs) {{\n    {body}\n  }}\n  return flag;\n}}"
        );
        for xs in [[3, -1, 2], [3, 1, 2]] {
            let text = fixed("reduction-shape", &source, &json!({ "xs": xs }));
            assert!(text.contains(&format!("{wanted}\n")), "{text}");
        }
    }
}

#[test]
fn the_advice_on_an_extreme_with_its_place_works() {
    let search = |params: &str, body: &str| {
        check_portable(&format!(
            "export function f(xs: array<f32>{params}): u32 {{
               let at: u32 = xs.length; let s = 0.;
               for (let i: u32 = 0; i < xs.length; i++) {{ {body} }}
               return at;
             }}"
        ))
    };
    let second = "if (xs[i] === s) at = min(at, i)";
    for body in ["if (xs[i] > s) { s = xs[i]; at = i; }", "if (xs[i] > s) { at = i; s = xs[i]; }"] {
        let help = search("", body).finding("reduction-shape").help.clone().unwrap();
        assert!(help.contains("`s = max(s, xs[i])`") && help.contains(second), "{help}");
    }
    let advised = search(", best: f32", &second.replace("=== s", "=== best"));
    assert!(advised.assert_clean().verdicts("f").runs(Tier::WebGpu));
    assert_eq!(advised.run_cpu("f", json!({ "xs": [3, 9, 1, 9], "best": 9 })).result, Some(json!(1)));
}

#[test]
fn only_a_fix_that_keeps_every_result_is_safe() {
    let is_safe = |ty| check_portable(&over_elements(ty, "s -= x;")).finding("reduction-shape").fixes[0].is_safe;
    assert!(is_safe("i32") && !is_safe("f32"));
}

#[test]
fn a_write_that_is_no_reduction_gets_no_fix() {
    for body in [
        "if (x > s) s = x + 1;",
        "s -= s * x;",
        "s -= x; s *= 2;",
        "if (x > s) s = x; if (x < s) s = x;",
        "if (x > s) { /* kept */ s = x; }",
        "s = x;",
        "if (s > 1 && x < s) s = x;",
        "s = s * x + 1;",
        "s = s + x + s;",
    ] {
        assert_no_fix("reduction-shape", &over_elements("f32", body));
    }
    assert_no_fix(
        "reduction-shape",
        "export function f(xs: array<f32>): f32 { return xs.reduce((s, x) => s - x, 0.); }",
    );
}

#[test]
fn one_fix_covers_every_variable_and_avoids_their_names() {
    let source = "export function f(xs: array<i32>): i32 {
  let min: i32 = 99;
  let max: i32 = 0;
  for (const x of xs) {
    if (x < min) min = x;
    if (x > max) max = x;
  }
  return max - min;
}";
    let text = fixed("reduction-shape", source, &json!({ "xs": [3, -1, 9] }));
    assert!(text.contains("min = Math.min(min, x);\n    max = Math.max(max, x);"), "{text}");
}

#[test]
fn a_write_becomes_a_scatter_or_gets_a_constant_index() {
    for (body, wanted) in [
        ("out[k] = out[k] + 2;", "out[k] += 2;"),
        ("out[k] -= 1;", "out[k] += -1;"),
        ("if (i > out[k]) out[k] = i;", "out[k] = max(out[k], i);"),
        ("let at = 3 - i; out[at] = k;", "const at = 3 - i;"),
    ] {
        let source =
            format!("export function f(keys: array<i32>, out: array<i32>) {{ keys.forEach((k, i) => {{ {body} }}); }}");
        let text = fixed("write-own-element", &source, &json!({ "keys": [1, 1, 0, 1], "out": [5, 0, 0, 0] }));
        assert!(text.contains(wanted), "{text}");
    }
}

#[test]
fn scratch_variables_move_into_the_loop() {
    let source = "export function f(xs: array<f32>) {
  let square = 0;
  let sign: f32;
  // The counter of the inner loop.
  let j: u32 = 0;
  for (let i: u32 = 0; i < xs.length; i++) {
    square = xs[i] * xs[i];
    if (xs[i] < 0) {
      sign = -1;
    } else {
      sign = 1;
    }
    for (j = 0; j < 2; j++) xs[i] += sign * square;
  }
}";
    insta::assert_snapshot!(fixed("reduction-shape", source, &json!({ "xs": [3, -2] })));
}

#[test]
fn scratch_variables_leave_a_shared_declaration() {
    for (declaration, wanted) in [
        ("let t = 0., u = 0.;\n  let sum = 0.;", "{\n  let sum = 0.;\n  for"),
        ("let t = 0., sum = max(0., 1.), u = 0.;", "{\n  let sum = max(0., 1.);\n  for"),
    ] {
        let source = format!(
            "export function f(xs: array<f32>): f32 {{\n  {declaration}\n  for (const x of xs) {{ t = x * 2; u = t + 1; sum += u; }}\n  return sum;\n}}"
        );
        let text = fixed("reduction-shape", &source, &json!({ "xs": [3, -2] }));
        assert!(text.contains(wanted) && text.contains("const t: f32 = x * 2; const u: f32 = t + 1;"), "{text}");
    }
}

#[test]
fn a_variable_that_carries_a_value_stays_outside() {
    for body in
        ["xs[i] = t; t = 1;", "if (i > 0) t = 1; xs[i] = t;", "for (let j: u32 = 0; j < i; j++) t = 1; xs[i] = t;"]
    {
        let source = format!(
            "export function f(xs: array<f32>) {{ let t: f32 = 0; for (let i: u32 = 0; i < 4; i++) {{ {body} }} }}"
        );
        assert_no_fix("reduction-shape", &source);
    }
    assert_no_fix(
        "reduction-shape",
        "export function f(xs: array<f32>) {
           let t: f32 = 0;
           const twice = () => t * 2;
           for (let i: u32 = 0; i < 4; i++) { t = xs[i]; xs[i] = twice(); }
         }",
    );
}

fn grid(outer: &str, prefix: &str, inner: &str, body: &str) -> String {
    let [outer, inner] = [outer, inner].map(|axis| {
        let bound = if axis == "x" { "w" } else { "h" };
        format!("for (let {axis}: u32 = 0; {axis} < {bound}; {axis}++)")
    });
    format!("export function f(w: u32, h: u32, out: array<u32>) {{\n  {outer} {{\n{prefix}    {inner} {body}\n  }}\n}}")
}

#[test]
fn a_grid_is_flattened() {
    let args = json!({ "w": 3, "h": 2, "out": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] });
    let rows = "    // One row.\n    const row = y * w;\n    const shade = y * 10;\n";
    let body = "{\n      if (x === 1) {\n        continue;\n      }\n\n      out[row + x] += shade; // in place\n    }";
    let channels = "{\n      const at = (y * w + x) * 2;\n      out[at] = x;\n      out[at + 1] = y;\n    }";
    let texts = [
        fixed("nested-grid", &grid("y", rows, "x", body), &args),
        fixed("nested-grid", &grid("y", "", "x", "out[x + w * y] = 7;"), &args),
        fixed("write-own-element", &grid("x", "", "y", "{ out[y * w + x] = x * 10 + y; }"), &args),
        fixed("write-own-element", &grid("y", "", "x", channels), &args),
    ];
    let closure = "const row = y * w; const ahead = (k: u32) => row + k;";
    fixed("nested-grid", &grid("y", closure, "x", "out[row + x] = ahead(1);"), &args);
    insta::assert_snapshot!(texts.join("\n\n"));
}

#[test]
fn a_grid_of_texels_is_flattened() {
    let source = grid("y", "", "x", "textureStore(out, vec2u(x, y), vec4u(x + 10 * y));")
        .replace("array<u32>", r#"texture_storage_2d<"r32uint", "write">"#);
    let text = fixed("write-own-element", &source, &json!({ "w": 3, "h": 2, "out": { "width": 3, "height": 2 } }));
    assert!(text.contains("const x = cell % w;\n    const y = cell / w;"), "{text}");
}

#[test]
fn a_row_whose_cells_depend_on_each_other_stays_whole() {
    for (prefix, body) in [
        ("let total: u32 = 0;", "{ total += x; out[y * w + x] = total; }"),
        ("", "{ if (out[y * w + x] === 0) break; out[y * w + x] = 1; }"),
        ("", "{ for (let k: u32 = 0; k < w; k++) out[y * w + x] += out[y * w + k]; }"),
        ("const v = y;", "{ const v = x; out[y * w + x] = v; }"),
    ] {
        let checked = check_portable(&grid("y", prefix, "x", body));
        assert!(checked.assert_clean().findings.iter().all(|it| it.rule.name() != "nested-grid"), "{body}");
    }
}

#[test]
fn a_get_is_guarded() {
    for (ty, stored, read, wanted) in [
        ("f32", json!(4), "m.get(ids[i])!", "= m.has(ids[i]) ? m.get(ids[i])! : 0;"),
        ("f32", json!(2), "2 * m.get(ids[i])", "= 2 * (m.has(ids[i]) ? m.get(ids[i])! : 0);"),
        ("vec2", json!([1, 4]), "m.get(ids[i])!.y", "= (m.has(ids[i]) ? m.get(ids[i])! : vec2(0)).y;"),
        ("Tag", json!({ "size": 4 }), "m.get(ids[i])!.size", "! : { size: 0 }).size;"),
    ] {
        let source = format!(
            "interface Tag {{ size: f32 }}
             export function f(ids: array<u32>, m: Map<u32, {ty}>, out: array<f32>) {{
               for (let i: u32 = 0; i < ids.length; i++) out[i] = {read};
             }}"
        );
        let text = check_portable(&source).fixed("guarded-get");
        assert!(text.contains(wanted), "{text}");
        let outcome = check_portable(&text)
            .assert_clean()
            .run_cpu("f", json!({ "ids": [7, 8], "m": [[7, stored]], "out": [9, 9] }));
        assert_eq!(outcome.written["out"], json!([4.0, 0.0]));
    }
}

#[test]
fn a_guard_keeps_what_was_written_for_a_missing_key() {
    for (statement, wanted, values) in [
        ("out[i] = m.get(k) ?? 1;", "= m.has(k) ? m.get(k)! : 1;", [4.0, 1.0]),
        ("out[i] = 2 * (m.get(k) ?? /* none */ -1);", "2 * (m.has(k) ? m.get(k)! : /* none */ -1);", [8.0, -2.0]),
        ("out[i] = m.get(k) ?? m.get(k + 9) ?? 3;", ": m.has(k + 9) ? m.get(k + 9)! : 3;", [4.0, 3.0]),
        ("out[i] = tags.get(k)?.size ?? 1;", "= tags.has(k) ? tags.get(k)!.size : 1;", [5.0, 1.0]),
        ("out[i] = m.get(k) === undefined ? 1 : 2;", "= !m.has(k) ? 1 : 2;", [2.0, 1.0]),
        ("const found = m.get(k); out[i] = found ?? 6;", "m.get(k)! : undefined;", [4.0, 6.0]),
    ] {
        let mut checked = check_portable(&format!(
            "interface Tag {{ size: f32 }}
             export function f(ids: array<u32>, m: Map<u32, f32>, tags: Map<u32, Tag>, out: array<f32>) {{
               for (let i: u32 = 0; i < ids.length; i++) {{ const k = ids[i]; {statement} }}
             }}"
        ));
        for _ in statement.matches(".get(") {
            checked = check_portable(&checked.fixed("guarded-get"));
        }
        let text = checked.project.text(checked.root);
        assert!(text.contains(wanted), "{text}");
        let args = json!({ "ids": [7, 8], "m": [[7, 4]], "tags": [[7, { "size": 5 }]], "out": [9, 9] });
        assert_eq!(checked.assert_clean().run_cpu("f", args).written["out"], json!(values), "{text}");
    }
}

#[test]
fn a_flat_grid_has_no_cells_where_a_size_is_below_zero() {
    let signed = grid("y", "", "x", "out[y * w + x] = 7;").replace("u32", "i32");
    for (w, h) in [(-2, -3), (-2, 3), (2, 3)] {
        fixed("nested-grid", &signed, &json!({ "w": w, "h": h, "out": [0, 0, 0, 0, 0, 0] }));
    }
    let shorter = grid("y", "", "x", "out[y * w + x] = 7;").replace("y < h", "y < h - 1");
    let text = fixed("nested-grid", &shorter, &json!({ "w": 2, "h": 3, "out": [0, 0, 0, 0, 0, 0] }));
    let empty = check_portable(&text).run_cpu("f", json!({ "w": 2, "h": 0, "out": [0, 0] }));
    assert_eq!(empty.written["out"], json!([0, 0]));
}

#[test]
fn a_negated_operand_keeps_its_parentheses_beside_a_double() {
    let source =
        "export function f(xs: array<f32>): f64 { let s = f64(0); for (const x of xs) s -= x + abs(x); return s; }";
    assert!(fixed("reduction-shape", source, &json!({ "xs": [1, 2] })).contains("s += -(x + abs(x));"));
}

#[test]
fn an_extreme_of_huge_values_stays_the_same() {
    let least = |ty: &str| {
        format!(
            "export function f(xs: array<{ty}>, start: {ty}): {ty} {{
               let s = start;
               for (let i = 0; i < xs.length; i++) if (xs[i] < s) s = xs[i];
               return s;
             }}"
        )
    };
    fixed("reduction-shape", &least("f32"), &json!({ "xs": ["Infinity", "Infinity"], "start": "Infinity" }));
    let doubles = check_portable(&check_portable(&least("f64")).fixed("reduction-shape"));
    let outcome = doubles.assert_clean().run_cpu("f", json!({ "xs": [2e100, 1e100], "start": 3e100 }));
    assert_eq!(outcome.result, Some(json!(1e100)));
}
