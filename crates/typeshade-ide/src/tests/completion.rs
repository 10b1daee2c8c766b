use typeshade_diagnostics::{Edit, Location};

use super::fixture::with;
use crate::{Completion, completions};

fn items(source: &str) -> Vec<Completion> {
    with(source, |fixture| fixture.ask(completions).items)
}

fn labels(source: &str) -> Vec<String> {
    items(source).into_iter().map(|item| item.label).collect()
}

#[track_caller]
fn exactly(source: &str, expected: &str) {
    assert_eq!(labels(source).join(" "), expected, "in {source}");
}

#[track_caller]
fn first(source: &str, expected: &str) {
    let labels = labels(source);
    assert_eq!(labels[..labels.len().min(expected.split(' ').count())].join(" "), expected, "in {source}");
}

/// A word after `!` must be absent.
#[track_caller]
fn offers(source: &str, words: &str) {
    let labels = labels(source);
    for word in words.split(' ') {
        let is_offered = labels.iter().any(|label| label == word.trim_start_matches('!'));
        assert_eq!(is_offered, !word.starts_with('!'), "{word} in {source}\n{labels:?}");
    }
}

/// Accepts the first item with this label, and leaves its snippet's markers in the text.
#[track_caller]
fn writes(label: &str, before: &str, after: &str) {
    with(before, |fixture| {
        let found = fixture.ask(completions);
        let mut item = found.items.into_iter().find(|item| item.label == label).expect(label);
        item.edits
            .push(Edit::new(Location { file: fixture.file, range: found.range }, item.snippet.unwrap_or(item.label)));
        fixture.apply(&item.edits);
        fixture.assert_texts(after);
    });
}

const BODY: &str = "class Body { mass: f32; at: vec3; private id: u32; static G = 9.8; push(by: f32) {} }\n";

#[test]
fn members_in_half_typed_code() {
    for rest in [
        "b.$0\n}",
        "b.$0\n  const c = 1;\n}",
        "b.$0\n  f(b);\n}",
        "b.ma$0\n  return;\n}",
        "const c = max(b.$0\n}",
        "if (b.$0\n}",
        "if (b.$0) {}\n  let d = ;\n}",
        "for (let i = 0; i < b.$0\n}",
        "const bs = array(b, b);\n  bs[0].$0\n}",
        "new Body().$0\n}",
        "b\n    .$0\n}",
        "b.$0",
    ] {
        let source = format!("{BODY}function f(b: Body) {{\n  {rest}");
        let mut labels = labels(&source);
        labels.sort();
        assert_eq!(labels, ["at", "mass", "push"], "in {source}");
    }
}

#[test]
fn members_of_classes() {
    exactly(&format!("{BODY}const g = Body.$0"), "G");
    let base = "class A { private a: f32; protected b: f32; #c: f32; m() {} static s() {} }\n";
    exactly(&format!("{base}class B extends A {{ d: f32; m() {{ this.$0 }} }}"), "d b m");
    offers(&format!("{base}class B extends A {{ d: f32; m() {{ super.$0 }} }}"), "m !d");
    exactly(&format!("{base}class B extends A {{ static t() {{ this.$0 }} }}"), "t s");
    exactly("class A { #c: f32; get d() { return this.$0 } }", "#c d");
    exactly("class A { x: f32 } function f(a?: A) { return a?.$0 }", "x");
}

#[test]
fn members_in_generics_and_closures() {
    exactly("interface S { area(): f32 } function f<T extends S>(s: T) { s.$0 }", "area");
    exactly("class A { x: f32 } function f<T>(a: T) { a.$0 } function g() { f(new A()); }", "x");
    offers("function f<T>(xs: array<T, 3>) { xs.$0 }", "length map");
    exactly("class Box<T> { it: T; m() { this.$0 } }", "it m");
    exactly("interface P { x: f32 } function f<T>(a: T, p: P) { p.$0 }", "x");
    exactly("interface P { x: f32 } function f(ps: array<P, 2>) { ps.forEach((p) => { p.$0 }); }", "x");
    exactly("interface P { x: f32 } function f(ps: array<P, 2>) { ps.map((p) => p.$0) }", "x");
    exactly("interface P { x: f32 } class Box<T> { it: T } function f(b: Box<P>) { b.it.$0 }", "x");
}

#[test]
fn members_of_built_in_things() {
    exactly("function f(v: vec2) { v.$0 }", "x y xy yx r g");
    exactly("function f(v: vec3) { v.zy$0 }", "zy zyx zyy zyz");
    offers("function f(xs: array<f32, 2>) { xs.$0 }", "length map reduce !push");
    offers("export function f(xs: array<f32>) { xs.$0 }", "length push !map");
    exactly("export function f(xs: array<f32>, s: Set<u32>) { s.$0 }", "size add has");
    offers("const a = Math.$0", "PI SQRT2 sin !clamp !TAU");
    offers("const a = Number.$0", "NaN POSITIVE_INFINITY isFinite !sin");
    exactly("function f(r: Record<'a' | 'b' | 'c d', f32>) { r.$0 }", "a b");
    exactly("enum E { A, B } const e = E.$0", "A B");
}

#[test]
fn members_of_namespaces_and_modules() {
    let space = "namespace N { export class C { x: f32 } export const k = 1; const hidden = 2; }\n";
    exactly(&format!("{space}function f() {{ N.$0 }}"), "C k");
    exactly(&format!("{space}function f(c: N.$0) {{}}"), "C");
    exactly("import * as m from './m.shade'; const a = m.$0\n//- /m.shade.ts\nexport const k = 1; const l = 2;", "k");
    offers("namespace N { const hidden = 2; function f() { $0 } }", "hidden N");
}

#[test]
fn names_in_scope() {
    offers(
        "const K = 1; interface I { x: f32 } function g() {} @compute function main() {}
         function f(a: f32) { { const gone = 1; } const own = $0; const later = 2; function hoisted() {} }",
        "a K g hoisted sin vec3 Math true !I !gone !own !later !main !f !return !sampler",
    );
    offers("function f() { for (;;) { $0 } }", "const return break continue discard !case !else");
    offers("function f(a: bool) { if (a) {}\n el$0 }", "else !break");
    offers("function f(xs: array<f32, 2>) { for (const x of $0\n}", "xs !x");
    offers("function f() { const g = () => $0; const later = 2.; }", "later !g");
    offers("enum E { A, B = $0, C }", "A !B !C");
    offers("function f(index: u32) { const i = in$0 }", "index");
    assert_eq!(labels("const sin = 1; const b = si$0").iter().filter(|label| *label == "sin").count(), 1);
}

#[test]
fn the_expected_type_goes_first() {
    let head =
        "interface P { n: u32 } function g(x: f32, y: u32) {}\nfunction f(a: vec3, b: u32, c: bool, d: f32): vec3 {\n";
    for (code, best) in [
        ("$0", "d c b a"),
        ("return $0", "a vec3"),
        ("g(d, $0", "b"),
        ("if ($0) {}", "c true false"),
        ("let e: u32 = $0", "b"),
        ("const e = b + $0", "b"),
        ("const p: P = { n: $0 };", "b"),
        ("a = c ? a : $0", "a"),
    ] {
        first(&format!("{head}  {code}\n}}"), best);
    }
}

#[test]
fn types() {
    let head = "interface P { x: f32 } const N = 4; function g() {}\n";
    for code in [
        "function f(p: $0) {}",
        "function f(p: $0",
        "function f(): $0 {}",
        "function f() {\n  let a: $0\n}",
        "class C { a: ve$0 }",
        "declare const u: uniform<$0",
        "function f() {\n  const a = array<$0\n}",
    ] {
        offers(&format!("{head}{code}"), "P f32 vec3 array !N !g !sin");
    }
    first("function f<T>(a: $0) {}", "T");
    first(&format!("{head}declare const u: $0"), "uniform storage");
    offers(&format!("{head}class Box<T> {{ it: T }} function f() {{ const b = new Box<$0\n}}"), "P !g");
    exactly(&format!("{head}function f(a: array<f32, $0>) {{}}"), "N");
    exactly(&format!("{head}class C {{ x: f32 }} function f() {{ const c = new $0 }}"), "C Array Float32Array");
    exactly(&format!("{head}class C extends $0 {{}}"), "P");
}

#[test]
fn keys_of_objects() {
    let head = "interface P { x: f32; y: f32; z: f32 } interface Q { p: P }\n";
    exactly(&format!("{head}const p: P = {{ y: 1, $0 }};"), "x z");
    exactly(&format!("{head}function f(): Q {{\n  return {{ p: {{ $0\n}}"), "x y z");
    exactly(&format!("{head}function f() {{ return {{ x: 1, $0 }}; }}"), "y z");
    exactly(&format!("{head}function f(p: P) {{ const {{ x, $0 }} = p; }}"), "y z");
}

#[test]
fn string_keys() {
    let head = "type Side = 'left' | 'right'; function g(side: Side) {}\nfunction f(s: Side, r: Record<Side, f32>) {\n";
    for code in
        ["g('$0');", "g(\"$0", "if (s === 'l$0') {}", "switch (s) { case '$0': }", "r['$0'] = 1;", "let t: Side = '$0"]
    {
        exactly(&format!("{head}  {code}\n}}"), "left right");
    }
    first(&format!("{head}  g($0);\n}}"), "s \"left\" \"right\"");
}

#[test]
fn decorators_and_their_strings() {
    exactly("@$0\nfunction f() {}", "vertex fragment compute workgroup_size diagnostic");
    first("@vertex function f(@$0", "builtin location");
    first("function f(@$0 a: f32) {}", "inout out");
    first("class V {\n  @lo$0\n}", "builtin location");
    exactly("@vertex function f(@builtin(\"$0\") i: u32) {}", "vertex_index instance_index");
    offers("@compute([8])\nexport function f(id: builtin<\"$0", "global_invocation_id !position");
    offers("class V { @builtin('$0') p: vec4 }", "position frag_depth");
    exactly("class V { @interpolate('flat', '$0') p: f32 }", "first either");
    exactly("declare const xs: storage<array<f32>, \"$0\">;", "read_write read");
    offers("declare const t: texture_storage_2d<'$0", "rgba8unorm r32float");
    assert!(labels("\"enable $0\";").contains(&"enable subgroups".to_owned()));
}

#[test]
fn declarations_and_class_members() {
    offers("const a = 1;\n$0", "function export kernel compute !a !sin");
    offers("export fu$0", "function class !import");
    let base = "abstract class A { m() {} abstract area(scale: f32): f32; }\n";
    first(&format!("{base}class B extends A {{\n$0\n}}"), "area m constructor");
    writes(
        "area",
        &format!("{base}class B extends A {{ a$0 }}"),
        &format!("{base}class B extends A {{ area(scale: f32): f32 {{\n\t$0\n}} }}"),
    );
}

#[test]
fn nothing_where_nothing_fits() {
    for source in [
        "// a.$0",
        "/* a$0 */",
        "const a = 1.$0",
        "const a = 1 /$0",
        "const na$0 = 1;",
        "import $0",
        "const { sqrt: ro$0ot } = Math;",
        "function f(pa$0) {}",
        "function f() { let $0 }",
        "interface P { x$0 }",
        "function f() { console.log('a$0'); }",
        "function f() { missing.$0 }",
    ] {
        exactly(source, "");
    }
}

#[test]
fn calls_get_their_parentheses() {
    writes("mix", "const a = mi$0;", "const a = mix($0);");
    writes("mix", "const a = m$0ax(1., 2.);", "const a = mix(1., 2.);");
    writes("g$", "function g$() {} function f() { $0 }", "function g$() {} function f() { g\\$() }");
    writes("array", "type A = $0;", "type A = array<$0>;");
    let takes = "function g(x: f32) { return x; } function h(f: (x: f32) => f32) {} function f() { h(";
    writes("g", &format!("{takes}$0); }}"), &format!("{takes}g); }}"));
}

#[test]
fn items_are_described() {
    let items = items("/** Doubles it. */\nfunction twice(x: f32) { return x * 2; }\nfunction f() { $0 }");
    let item = |label| items.iter().find(|item| item.label == label).unwrap();
    assert_eq!(item("twice").detail.as_deref(), Some("(x: f32): f32"));
    assert_eq!(item("twice").documentation.as_deref(), Some("Doubles it."));
    assert!(item("pow").is_deprecated && !item("sin").is_deprecated);
}

const LIBRARY: &str = "
//- /lib/noise.shade.ts
export function noise(x: f32) { return x; }
export const OCTAVES = 4;
export interface Noise { seed: u32 }
function notExported() {}";

#[test]
fn imports_complete_their_paths_and_names() {
    exactly(
        &format!("import {{ noise }} from '$0{LIBRARY}"),
        "./lib/noise.shade.ts typeshade/algorithms typeshade/random",
    );
    first(&format!("import {{ hash32 }} from \"$0\";{LIBRARY}"), "typeshade/random");
    exactly(&format!("import {{ $0 }} from './lib/noise.shade';{LIBRARY}"), "noise OCTAVES Noise");
    exactly(&format!("import {{ noise, O$0 }} from './lib/noise.shade.ts';{LIBRARY}"), "OCTAVES Noise");
    exactly("import { noise } $0", "from");
    offers("import { $0 } from 'typeshade/random';", "hash32 fillWords");
}

#[test]
fn a_name_brings_its_import() {
    offers(&format!("function f() {{ no$0 }}{LIBRARY}"), "noise !Noise !notExported");
    writes(
        "noise",
        &format!("function f() {{ no$0 }}{LIBRARY}"),
        "\"use typeshade\";\n\nimport { noise } from \"./lib/noise.shade.ts\";\nfunction f() { noise($0) }",
    );
    writes(
        "Noise",
        &format!("import {{ noise }} from './lib/noise.shade';\nfunction f(n: No$0) {{}}{LIBRARY}"),
        "import { noise, Noise } from './lib/noise.shade';\nfunction f(n: Noise) {}",
    );
    offers("function f() { has$0 }", "hash32");
    offers("function f() { fillW$0 }", "!fillWords");
}

#[test]
fn nothing_is_offered_that_would_be_an_error() {
    offers(
        "declare const a: storage<array<f32>, 'read_write'>;\nexport function f(xs: array<f32>) { a.$0 }",
        "length !push",
    );
    offers("export function f(xs: array<f32>) { for (const x of xs) { xs.$0 } }", "length push");
    offers("class A { x: f32; m() {} } class B extends A { n() { super.$0 } }", "m !x");
    let namespaces = "namespace Ease { export function f() {} } namespace Geo { export class Ball { r: f32; } }\n";
    for code in ["function g() { new $0 }", "class C extends $0 {}", "function g() { const a: $0 }"] {
        offers(&format!("{namespaces}{code}"), "Geo !Ease");
    }
}

#[test]
fn the_type_of_a_built_in_value_comes_first() {
    first("@compute([1]) export function f(@builtin('local_invocation_id') i: $0) {}", "vec3u");
}

#[test]
fn the_members_of_an_expected_enum_come_first() {
    for code in ["const other: Kind = $0", "k = $0", "if (k === $0", "switch (k) { case $0", "g(1., $0"] {
        let source = format!(
            "enum Kind {{ Dust, Ice }}\nfunction g(x: f32, kind: Kind) {{}}\nfunction f(k: Kind) {{\n  {code}\n}}"
        );
        first(&source, "Kind.Dust Kind.Ice");
    }
}

#[test]
fn a_callback_in_an_unclosed_call_knows_its_parameter() {
    for rest in ["\n}", "\n  return 1.;\n}", ";\n}"] {
        offers(&format!("function f(uv: vec2): f32 {{\n  array(uv, uv).map((q) => q.$0{rest}"), "x y");
        offers(&format!("function f(uv: vec2): f32 {{\n  const a = array(uv, uv).map((q) => q.$0{rest}"), "x y");
    }
}

#[test]
fn arrays_that_are_made_or_grown() {
    offers("export function f(n: u32): f32[] { const out = new $0 }", "Array Float32Array");
    offers("export function f() { const row = Array.$0 }", "from");
    offers(
        "export function f(xs: f32[]): f32[] { const out: f32[] = []; for (const x of xs) out.$0; return out; }",
        "push",
    );
}
