use typeshade_diagnostics::TextRange;

use super::fixture::with;
use crate::{findings, quick_fixes, safe_fixes};

/// The first fix at the cursor removes its finding, leaves no error, and writes `expected`.
#[track_caller]
fn check(source: &str, expected: &str) {
    with(source, |fixture| {
        let fixes = quick_fixes(&fixture.project, fixture.file, TextRange::empty(fixture.offset));
        let first = fixes.first().unwrap_or_else(|| panic!("no fix: {:#?}", findings(&fixture.project, fixture.file)));
        fixture.apply(&first.fix.edits);
        let (text, left) = (fixture.project.text(fixture.file), findings(&fixture.project, fixture.file));
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
        assert!(left.iter().all(|it| !it.is_error() && it.rule != first.finding.rule), "{text}\n{left:#?}");
    });
}

#[test]
fn a_loop_is_mended_from_the_statement_at_fault() {
    let kernel = |body: &str| {
        format!(
            "export function f(xs: array<f32>): f32 {{\n  let s = 0.;\n  for (const x of xs) {{\n    {body}\n  }}\n  return s;\n}}"
        )
    };
    check(&kernel("if (x < s) $0s = x;"), "min(");
    check(&kernel("$0s -= x;"), "s += ");
}

#[test]
fn a_guard_for_a_get() {
    let source = "
        export function f(ids: array<u32>, prices: Map<u32, f32>, out: array<f32>) {
          for (let i: u32 = 0; i < ids.length; i++) {
            out[i] = prices.g$0et(ids[i])!;
          }
        }";
    check(source, "prices.has(ids[i])");
}

#[test]
fn a_cast() {
    check("export function f(n: u32): f32 { return $0n; }", "return f32(n);");
}

#[test]
fn a_misspelled_name() {
    check("export function f(speed: f32): f32 { return spe$0d; }", "return speed;");
}

#[test]
fn an_import() {
    let source =
        "export function f(): f32 { return o$0ne(); }\n//- /lib.shade.ts\nexport function one(): f32 { return 1.; }";
    check(source, "import { one } from \"./lib.shade.ts\";");
}

#[test]
fn a_path_that_names_no_file() {
    for (written, path) in
        [("./lib/geo", "lib/geo"), ("./lib", "lib/index"), ("./geo.ts", "lib/geo"), ("./shpaes", "shapes")]
    {
        let source = format!(
            "import {{ ONE }} from '$0{written}';\nexport const TWO = ONE * 2;\n//- /{path}.shade.ts\nexport const ONE = 1;"
        );
        check(&source, &format!("from './{path}.shade.ts';"));
    }
}

#[test]
fn a_warning_can_be_ignored_and_an_error_cannot() {
    let source = "export function f(xs: array<f32>) {\n  for (const x of xs) {\n    $0xs[0] = x;\n  }\n}";
    check(source, "{\n  // typeshade-ignore read-own-element\n  for (");
    with("export function f(): f32 { return $0nothing; }", |fixture| {
        assert_eq!(quick_fixes(&fixture.project, fixture.file, TextRange::empty(fixture.offset)), []);
    });
}

#[test]
fn a_binding_that_is_written() {
    let source =
        "declare const out: storage<array<f32>, \"read\">;\n@compute([1]) export function main() { o$0ut[0] = 1.; }";
    check(source, "storage<array<f32>, \"read_write\">");
}

#[test]
fn the_directive() {
    check("$0export const A = 1; // No \"use typeshade\" here.", "\"use typeshade\";\n");
}

#[test]
fn what_is_unused() {
    check("export function f(x: f32): f32 {\n  const sp$0are = x * 2.;\n  return x;\n}", "{\n  return x;");
}

#[test]
fn every_safe_fix_at_once() {
    with("export function f(a: f32, b: f32): f32 { return pow(a, b) + log10(a); }", |fixture| {
        let edits = safe_fixes(&fixture.project, fixture.file);
        assert!(edits.len() > 1, "{edits:?}");
        fixture.apply(&edits);
        assert_eq!(findings(&fixture.project, fixture.file), []);
    });
}
