use super::fixture::with;
use crate::signature_help;

/// `expected` is the active signature with its active parameter marked, or empty.
#[track_caller]
fn check(source: &str, expected: &str) {
    let shown = with(source, |fixture| fixture.ask(signature_help)).map(|help| {
        let mut signature = help.signatures[help.active_signature].clone();
        if let Some(range) = signature.params.get(help.active_parameter) {
            signature.label.insert(range.end, '»');
            signature.label.insert(range.start, '«');
        }
        signature.label
    });
    assert_eq!(shown.unwrap_or_default(), expected, "in {source}");
}

#[test]
fn follows_the_arguments_of_unfinished_calls() {
    let head = "function g(a: f32, b: f32 = 2.) { return a; }\nfunction f(x: f32) {\n";
    let (first, second) = ("g(«a: f32», b: f32 = 2.): f32", "g(a: f32, «b: f32 = 2.»): f32");
    for (code, expected) in [
        ("g($0)", first),
        ("g($0", first),
        ("g(x$0, 1)", first),
        ("g(x, $0", second),
        ("g(max(x, 1), $0)", second),
        ("g(array<f32, 2>(1, 2)[0]$0", first),
        ("g(x, (1 + $0", second),
        ("g(1, 2, $0)", "g(a: f32, b: f32 = 2.): f32"),
        ("g(x)$0", ""),
        ("g(x,\n  const y = $0", ""),
        ("if ($0", ""),
    ] {
        check(&format!("{head}  {code}\n}}"), expected);
    }
    check("function g(a: f32) {}\nconst c = g( $0\n\nfunction h() {}", "g(«a: f32»): void");
    check("function g(a$0: f32) {}", "");
}

#[test]
fn methods_constructors_and_closures() {
    let class = "class A { constructor(public x: f32) {} m(y: f32): void {} static s<T>(t: T): T { return t; } }\n";
    check(&format!("{class}function f() {{ new A($0 }}"), "A(«x: f32»)");
    check(&format!("{class}class B extends A {{}} function f(b: B) {{ b.m($0) }}"), "m(«y: f32»): void");
    check(&format!("{class}class B extends A {{ constructor() {{ super($0) }} }}"), "A(«x: f32»)");
    check(&format!("{class}function f() {{ A.s<f32>($0) }}"), "s<T>(«t: T»): T");
    check("function f() { const g = (x: f32) => x; g($0) }", "g(«x: f32»): f32");
    check("function f(g: (at: vec2) => f32) { g($0) }", "g(«at: vec2»): f32");
    check("function f(xs: array<f32, 2>) { xs.forEach((x) => { $0 }) }", "");
}

#[test]
fn built_ins_choose_their_form() {
    check("function f(v: vec2) { vec4(v, $0) }", "vec4(xy: vec2, «z: f32», w: f32): vec4");
    check("function f(v: vec3) { vec4(v, $0) }", "vec4(xyz: vec3, «w: f32»): vec4");
    check("function f(a: f32) { atan(a, $0) }", "atan(y: F, «x: F»): F");
    check("function f(a: f32) { console.log(a, a, $0) }", "log(«...values»): void");
    check("export function f(xs: array<f32>) { xs.push($0) }", "push(«value: T»): void");
    check("@compute([8, $0]) function f() {}", "compute(«size: [x, y?, z?]»)");
    check(
        "declare const t: texture_2d<f32>; declare const s: sampler;\nfunction f(uv: vec2) { textureSampleLevel(t, s, uv, $0) }",
        "textureSampleLevel(t: texture, s: sampler, at: vecN, «level: f32»): vec4",
    );
}

#[test]
fn a_parameter_has_the_text_of_its_tag() {
    let source =
        "/** Moves.\n * @param dt seconds */\nfunction g(@inout x: f32, dt: f32 = 1.) {}\nfunction f() { g($0) }";
    let help = with(source, |fixture| fixture.ask(signature_help)).unwrap();
    assert_eq!(help.parameter_documentation, [None, Some("seconds".to_owned())]);
}
