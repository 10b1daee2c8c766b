use super::fixture::with;
use crate::{prepare_rename, rename};

/// The marks are what becomes `new_name`.
#[track_caller]
fn check(new_name: &str, source: &str) {
    with(source, |fixture| {
        let edits = rename(&fixture.project, fixture.file, fixture.offset, new_name).unwrap();
        assert!(edits.iter().all(|edit| edit.text == new_name), "{edits:?}");
        fixture.assert_marks(edits.iter().map(|edit| edit.at));
    });
}

#[track_caller]
fn rewrites(new_name: &str, before: &str, after: &str) {
    with(before, |fixture| {
        fixture.apply(&rename(&fixture.project, fixture.file, fixture.offset, new_name).unwrap());
        fixture.assert_texts(after);
        assert_eq!(fixture.errors(), [""; 0]);
    });
}

#[track_caller]
fn refused(new_name: &str, source: &str, reason: &str) {
    let error = with(source, |fixture| rename(&fixture.project, fixture.file, fixture.offset, new_name)).unwrap_err();
    assert!(error.0.contains(reason), "{error}");
}

#[test]
fn locals_closures_and_type_parameters() {
    check("b", "function f(«a$0»: f32) { const g = () => «a»; { const a = 2.; } return «a» + g(); }");
    check("U", "function first<«T»>(xs: array<«T», 2>): «T$0» { const x: «T» = xs[0]; return x; }");
    check("größe", "/* 😀 */ const «n$0» = 2;\r\nconst m = «n»;");
}

#[test]
fn shorthands_are_spelled_out() {
    let source = |field: &str, local: &str| {
        format!("interface P {{ x{field}: f32 }} function f(p: P): P {{ const {{ x }} = p; return {{ x{local} }}; }}")
    };
    rewrites(
        "y",
        &source("$0", ""),
        "interface P { y: f32 } function f(p: P): P { const { y: x } = p; return { y: x }; }",
    );
    rewrites(
        "y",
        &source("", "$0"),
        "interface P { x: f32 } function f(p: P): P { const { x: y } = p; return { x: y }; }",
    );
}

#[test]
fn members_that_must_agree() {
    check("m", "class A { constructor(public «n$0»: f32) { this.«n» = «n» * 2; } } function f(a: A) { return a.«n»; }");
    check(
        "y",
        "class A { #x: f32; get «x»() { return this.#x; } set «x$0»(v: f32) { this.#x = v; } m() { this.«x» += 1; } }",
    );
    check("#y", "class A { «#x$0»: f32; m() { return this.«#x»; } }");
    check("L", "class A { static «K» = 1; } class B extends A { static «K$0» = 2; K: f32 } const c = A.«K»;");
    check(
        "y",
        "interface P { «x$0»: f32 } interface Q { «x»: f32; w: f32 } function f(p: P): Q { return { ...p, w: 1 }; }",
    );
    check(
        "extent",
        "class A { «size$0»: f32 } class B { «size»: f32 } class C { size: f32 }
         function size<T>(it: T) { return it.«size»; }
         function f(a: A, b: B) { return size(a) + size(b); }",
    );
}

#[test]
fn both_stages_keep_one_name() {
    let source = "class Out { @builtin('position') p: vec4; «uv»: vec2 }
        @vertex export function vs(): Out { return { p: vec4(1), «uv»: vec2(1) }; }
        @fragment export function fs(@builtin('position') p: vec4, «uv»: vec2) { return vec4(«uv», p.xy); }";
    check("st", &source.replacen("«uv»", "«uv$0»", 1));
    check("st", &source.replace("(«uv»", "(«uv$0»"));
    check("at", &source.replace(['«', '»'], "").replace("p: vec4,", "«p$0»: vec4,").replace("p.xy", "«p».xy"));
}

#[test]
fn overloads_and_namespaces() {
    check(
        "g",
        "function «f»(a: f32): f32;\nfunction «f$0»(a: f32): f32 { return a; }\nfunction h() { return «f»(1); }",
    );
    check("M", "namespace «N$0» { export const a = 1; } namespace «N» { export const b = «N».a; }");
    check(
        "b",
        "const a = 0; namespace N { export const «a$0» = 1; function f() { return «a»; } } const c = N.«a» + a;",
    );
}

#[test]
fn an_alias_keeps_its_name() {
    check(
        "hash",
        "
        import { «noise», hiss, «noise» as n } from './all.shade';
        import * as all from './all.shade';
        function f() { return «noise$0»() + n() + hiss() + all.«noise»() + all.hiss(); }
        //- /all.shade.ts
        export { «noise», «noise» as hiss } from './noise.shade';
        //- /noise.shade.ts
        function «noise»() { return 1.; }
        export { «noise» };
        //- /round.shade.ts
        import { hiss as noise } from './all.shade';
        function f() { return noise(); }",
    );
}

#[test]
fn an_alias_is_renamed_alone() {
    let files =
        "\n//- /a.shade.ts\nexport const a = 1;\n//- /other.shade.ts\nimport { a as b } from './a.shade'; const c = b;";
    check("d", &format!("import {{ a as «b» }} from './a.shade'; const c = «b$0»;{files}"));
    check("d", &format!("import * as «m» from './a.shade'; const c = «m$0».a;{files}"));
    check(
        "d",
        &format!(
            "import {{ «b» }} from './all.shade'; const c = «b$0»;\n//- /all.shade.ts\nexport {{ a as «b» }} from './a.shade';{files}"
        ),
    );
    check("mix32", "import { hash32 as «h» } from 'typeshade/random'; function f() { return «h$0»(1); }");
}

#[test]
fn a_capture_is_refused() {
    refused("b", "const b = 2;\nfunction f(a$0: f32) {\n  return a + b;\n}", "clash with the `b` at main.shade.ts:2");
    refused(
        "b",
        "function f(a$0: f32) {\n  {\n    const b = 2.;\n    return a;\n  }\n}",
        "at main.shade.ts:5, that name means the variable at main.shade.ts:4",
    );
    refused("min", "function least$0(a: f32) { return a; } function f() { return min(1., 2.); }", "clash");
    refused("m", "class A { m() {} } class B extends A { n$0() {} }", "clash");
}

#[test]
fn a_clash_is_refused() {
    refused(
        "mass",
        "import { Ball } from './geo.shade';\nfunction f(b: Ball) { return b.mass + b.radius$0; }\n//- /geo.shade.ts\nclass Body { mass: f32; }\nexport class Ball extends Body { radius: f32; }",
        "the `mass` at geo.shade.ts:2",
    );
    refused("dt", "function f(dt: f32) {\n  let energy$0 = 1.;\n  return energy;\n}", "at main.shade.ts:2");
    refused("b", "function f() { const a$0 = 1.; const b = 2.; }", "cannot rename `a` to `b`");
    refused("y", "interface Unused { x$0: f32; y: f32 }", "clash");
    refused(
        "b",
        "import { a } from './a.shade'; const b = 2;\n//- /a.shade.ts\nexport const a$0 = 1;",
        "main.shade.ts:2",
    );
    refused("loop", "@compute export function main$0() {}", "`loop`");
}

#[test]
fn bad_names_are_refused() {
    for name in ["", "1a", "a b", "a.b", "#a", " a"] {
        refused(name, "const a$0b = 1;", "is not a valid name");
    }
    refused("class", "const a$0 = 1;", "is a keyword");
    refused("vec3", "function f$0() {}", "is a built-in type");
}

#[test]
fn only_the_projects_names_can_change() {
    let reason = |source| with(source, |fixture| fixture.ask(prepare_rename)).unwrap_err().0;
    assert!(reason("const a = sin$0(1.);").contains("is built in"));
    assert!(reason("function f(v: vec2) { return v.x$0; }").contains("is built in"));
    assert!(reason("import { hash32$0 } from 'typeshade/random';").contains("is built in"));
    assert!(reason("const a = $01;").contains("no name"));
    let package = "\n//- /node_modules/p/package.json\n{}\n//- /node_modules/p/a.shade.ts\nexport class A { m() {} }";
    assert!(reason(&format!("import {{ A$0 }} from 'p/a.shade';{package}")).contains("installed package"));
    refused("n", &format!("import {{ A }} from 'p/a.shade'; class B extends A {{ m$0() {{}} }}{package}"), "a package");
}

#[test]
fn broken_code() {
    check("b", "function f(«a$0»: f32) {\n  let c = «a» +\n  return missing(«a»);\n}");
}
