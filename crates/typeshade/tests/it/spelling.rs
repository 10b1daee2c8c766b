//! The `old-spelling` and `unused` hints, and what their fixes make of a program.

use serde_json::json;

use crate::support::{Checked, DIRECTIVE, MAIN, check, check_files};

fn hints<'a>(checked: &'a Checked, rule: &str) -> Vec<&'a str> {
    checked.findings.iter().filter(|it| it.rule.name() == rule).map(|it| checked.text(it.at)).collect()
}

/// Applies the fix of the first hint again and again. Each step must leave a clean program.
#[track_caller]
fn fixed(source: &str, rule: &str) -> String {
    let mut checked = check(source);
    for _ in 0..10 {
        if hints(checked.assert_clean(), rule).is_empty() {
            return checked.project.text(checked.root)[DIRECTIVE.len()..].trim().to_owned();
        }
        checked = check(&checked.fixed(rule));
    }
    panic!("the hints do not go away:\n{}", checked.render());
}

/// The program has a function `f(x: f32)`, whose result must stay the same.
#[track_caller]
fn assert_updated(before: &str, after: &str) {
    assert_eq!(fixed(before, "old-spelling"), after);
    let [old, new] = [before, after].map(|source| check(source).run_cpu("f", json!({ "x": 1.5 })).result);
    assert!(old.is_some() && old == new, "{old:?} became {new:?}");
}

#[test]
fn built_ins_are_updated_without_changing_a_result() {
    let cases = [
        ("pow(x, 2.)", "x ** 2."),
        ("-pow(x + 1., -x)", "-((x + 1.) ** (-x))"),
        ("pow(pow(x, 2.), 3.) / pow(x, x)", "(x ** 2.) ** 3. / x ** x"),
        ("pow(vec2(x), vec2(2.)).y", "(vec2(x) ** vec2(2.)).y"),
        ("hypot(x, PI) + cbrt(E) * log1p(LN2)", "Math.hypot(x, Math.PI) + Math.cbrt(Math.E) * Math.log1p(Math.LN2)"),
        ("sum(xs)", "xs.reduce((a, b) => a + b)"),
        ("any(xs, (v) => v > 2.) ? 1. : 0.", "xs.some((v) => v > 2.) ? 1. : 0."),
        ("all(xs, (v) => v > 2.) ? 1. : 0.", "xs.every((v) => v > 2.) ? 1. : 0."),
        ("none(xs, (v) => v > 2.) ? 1. : 0.", "!xs.some((v) => v > 2.) ? 1. : 0."),
    ];
    let program =
        |value| format!("export function f(x: f32): f32 {{ const xs: array<f32, 2> = [x, 3.]; return {value}; }}");
    cases.into_iter().for_each(|(before, after)| assert_updated(&program(before), &program(after)));
}

#[test]
fn marks_give_way_to_results_or_to_nothing() {
    assert_updated(
        "function swap(@inout a: f32, b: inout<f32>): void {\n  if (a === b) return;\n  [a, b] = [b, a]; // done\n}\n\
         export function f(x: f32) { let y = 2.\n  swap(x2, y)\n  return x2 - y + x }\nlet x2: f32 = 5.;",
        "function swap(a: f32, b: f32): [f32, f32] {\n  if (a === b) return [a, b];\n  [a, b] = [b, a]; // done\n  return [a, b];\n}\n\
         export function f(x: f32) { let y = 2.\n  ;[x2, y] = swap(x2, y)\n  return x2 - y + x }\nlet x2: f32 = 5.;",
    );
    assert_updated(
        "function half(x: f32, @out y: f32) { y = x / 2.; }\nexport function f(x: f32) { let y: f32; half(x, y); return y; }",
        "function half(x: f32): f32 { let y: f32; y = x / 2.; return y; }\nexport function f(x: f32) { let y: f32; y = half(x); return y; }",
    );
    assert_updated(
        "function grow(@inout p: array<f32, 1>) { p[0] += 1.; }\nexport function f(x: f32) { let p: array<f32, 1> = [x]; grow(p); return p[0]; }",
        "function grow(p: array<f32, 1>) { p[0] += 1.; }\nexport function f(x: f32) { let p: array<f32, 1> = [x]; grow(p); return p[0]; }",
    );
}

#[test]
fn declarations_are_updated_to_the_same_wgsl() {
    let entry = "\n@compute([1]) export function k() { xs[0] = 1.; }";
    let resource = "declare const xs: storage<array<f32>, \"read_write\">;";
    let cases = [
        (format!("declare let xs: storage<array<f32>>;{entry}"), format!("{resource}{entry}")),
        (format!("const xs = storage<array<f32>>({{ access: \"read_write\" }});{entry}"), format!("{resource}{entry}")),
        (
            format!("const xs = storage<array<f32>>({{ binding: 3, access: \"read_write\" }});{entry}"),
            format!("const xs = storage<array<f32>, \"read_write\">({{ binding: 3 }});{entry}"),
        ),
        (
            format!(
                "{resource}\nexport const k = compute([8], function k() {{ xs[0] = f32(arrayLength(xs)); }}, {{ numerics: [] }});"
            ),
            format!("{resource}\n@compute([8])\nexport function k() {{ xs[0] = f32(xs.length); }}"),
        ),
        (
            "export const fs = fragment((): vec4 => vec4(1.), { diagnostic: [\"off\", \"derivative_uniformity\"] });"
                .into(),
            "@fragment\nexport function fs(): vec4 {\n  return vec4(1.);\n}".into(),
        ),
        (
            "export const g = numerics([], function g(x: f32) { return x; });".into(),
            "export function g(x: f32) { return x; }".into(),
        ),
        (
            "let s: perInvocation<f32>;\nexport function g() { return s; }".into(),
            "let s: f32;\nexport function g() { return s; }".into(),
        ),
        (
            "export function k(@out ys: array<f32>) { for (let i = 0; i < ys.length; i++) ys[i] = 1.; }".into(),
            "export function k(ys: array<f32>) { for (let i = 0; i < ys.length; i++) ys[i] = 1.; }".into(),
        ),
    ];
    let code = |source: &str| {
        check(source).wgsl().lines().filter(|it| !it.contains("diagnostic(") && !it.is_empty()).collect::<String>()
    };
    for (before, after) in cases {
        assert_eq!(fixed(&before, "old-spelling"), after);
        assert_eq!(code(&before), code(&after));
    }
}

#[test]
fn a_hint_comes_alone_where_no_rewrite_keeps_the_result() {
    let sources = [
        "export function g(x: f32) { return pow(x, /* squared */ 2.); }",
        "export function bump(@inout x: f32) { x += 1.; }",
        "function bump(@inout v: vec2) { v.x += 1.; }\nexport function g() { let v = vec2(1.); bump(v); return v; }",
        "function reset(@inout p: array<f32, 1>) { p = [0.]; }",
        "function two(@inout i: i32, @inout j: i32) { i = 1; j = 2; }\n\
         export function g() { let i: i32 = 0; let xs: array<i32, 2> = [0, 0]; two(i, xs[i]); return xs; }",
        "@fragment @diagnostic(\"off\", \"derivative_uniformity\")\n\
         export function fs(@location(0) x: f32): f32 { let y = x; while (y < 1.) { y += dpdx(y); } return y; }",
    ];
    for source in sources {
        let checked = check(source);
        assert!(checked.assert_clean().finding("old-spelling").fixes.is_empty(), "{source}");
    }
}

#[test]
fn current_spellings_and_own_names_get_no_hint() {
    let source = "const { PI } = Math; function pow(a: f32, b: f32) { return a * b; } enum Key { E, F = E + 1 }\n\
        export function g(v: vec2, LN2: f32) { return any(v > vec2(1.)) ? log10(v).x + pow(PI, LN2) : Math.cbrt(TAU); }";
    assert_eq!(hints(check(source).assert_clean(), "old-spelling"), [""; 0]);
    let marked = format!("{DIRECTIVE} function grow(@inout p: array<f32, 1>) {{ p[0] += 1.; }}");
    let checked = check_files(&[(MAIN, &marked), ("typeshade.toml", "objects = \"values\"")]);
    assert_eq!(hints(checked.assert_clean(), "old-spelling"), [""; 0]);
}

#[test]
fn what_is_unused_is_removed() {
    let source = "\nlet count: u32 = 0;\n/** Left over. */\nconst K = 2.;\nfunction old() { return K; }\ntype Id = u32;\n\
        function tick() { count++; return count; }\n\
        export function g(x: f32, y: f32) {\n  const a = sin(x);\n  const t = tick();\n  const h = () => 1.;\n  return x;\n}";
    assert_eq!(hints(&check(source), "unused"), ["old", "Id", "y", "a", "t", "h"]);
    let after = "let count: u32 = 0;\nfunction tick() { count++; return count; }\n\
        export function g(x: f32, _y: f32) {\n  _ = tick();\n  return x;\n}";
    assert_eq!(fixed(source, "unused"), after);
}

#[test]
fn an_unused_import_goes_with_its_comma_or_its_line() {
    let library = format!("{DIRECTIVE} export const a = 1., b = 2.; export type T = f32;");
    for (names, after) in [("a, b", "b"), ("type T, b", "b"), ("b, type T", "b"), ("b, a as c,", "b,")] {
        let program =
            |names| format!("{DIRECTIVE}\nimport {{ {names} }} from \"./lib.shade.ts\";\nexport const k = b;");
        assert_eq!(check_files(&[(MAIN, &program(names)), ("lib.shade.ts", &library)]).fixed("unused"), program(after));
    }
    let program = format!("{DIRECTIVE}\r\nimport {{ a }} from \"./lib.shade.ts\";\r\n");
    assert_eq!(
        check_files(&[(MAIN, &program), ("lib.shade.ts", &library)]).fixed("unused"),
        format!("{DIRECTIVE}\r\n")
    );
}

#[test]
fn a_name_that_is_used_in_any_way_gets_no_hint() {
    let sources = [
        "interface P { x: f32 } export function g() { const p = { x: 1. }; return p.x; }",
        "const N = 2; export function g(xs: array<f32, N>) { return xs[0]; }",
        "const a = 1.; export { a as b };",
        "const gain: override<f32> = 1.; declare const u: uniform<f32>; const s = storage<f32>();",
        "@fragment function fs(@location(0) x: f32): f32 { return 1.; }",
        "type AnyClass = new (...args: any[]) => object; export function M<B extends AnyClass>(Base: B) { return class extends Base {}; }",
        "const K = 1.; export function g(x: f32) { const y = x; throw K + y; }",
        "const K = 1.; export function g(x: f32) { const y = x; max(K, y, }",
        "export function g(_x: f32) { return h(); function h() { return 1.; } }",
    ];
    for source in sources {
        assert_eq!(hints(&check(source), "unused"), [""; 0], "{source}");
    }
}

#[test]
fn the_directive_is_added_below_a_shebang() {
    let checked = check_files(&[(MAIN, "#!/usr/bin/env node\r\nexport const a = 1.;\r\n")]);
    let after = checked.fixed("missing-directive");
    assert_eq!(after, "#!/usr/bin/env node\r\n\"use typeshade\";\r\n\r\nexport const a = 1.;\r\n");
    check(&after).assert_clean();
}
