use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, Location};

use super::fixture::with;
use crate::{Navigation, definitions, implementations, type_definitions};

/// The marks are the names that `feature` leads to.
#[track_caller]
fn leads(feature: fn(&Snapshot, FileId, u32) -> Option<Navigation>, source: &str) {
    with(source, |fixture| {
        let targets = fixture.ask(feature).into_iter().flat_map(|found| found.targets);
        fixture.assert_marks(targets.map(|it| Location { file: it.file, range: it.name_range }));
    });
}

#[track_caller]
fn check(source: &str) {
    leads(definitions, source);
}

#[test]
fn locals_follow_their_scopes() {
    check("function f(«a»: f32) { { const a = 1.; } return a$0; }");
    check("function f(a: f32) { { const «a» = 1.; return $0a; } }");
    check("function f() { const «k» = 2; const g = (x: f32) => x * k$0; return g(1); }");
    check("function f() { return g$0(1); function «g»(x: f32) { return x; } }");
    check("function f(xs: array<f32, 2>) { return xs.map((«x») => x$0 * 2); }");
}

#[test]
fn constants_that_fold_away_still_lead_home() {
    check("const «N» = 4; const M = N$0 * 2;");
    check("const «N» = 4; function f(xs: array<f32, N$0>) {}");
    check("const «N» = 64; @compute([N$0]) export function main() {}");
    check("enum E { «A», B = A$0 + 1 }");
    check("enum E { A, «B» } function f(e: E) { switch (e) { case E.B$0: break; } }");
}

#[test]
fn members() {
    check("interface P { «x»: f32 } function f(ps: array<P, 2>) { return ps[0].x$0; }");
    check("interface P { «x»: f32 } function f(): P { return { x$0: 1 }; }");
    check("interface P { «x»: f32 } function f(p: P) { const { x$0 } = p; }");
    check("interface P { «x»: f32 } function f(p?: P) { return p?.x$0; }");
    check("class A { «m»() {} } class B extends A {} function f(b: B) { b.m$0(); }");
    check("class A { «m»() {} } class B extends A { m() { super.m$0(); } }");
    check("class A { static «K» = 2; } class B extends A { static f() { return this.K$0; } }");
    check("class A { «#n»: f32; get n() { return this.#n$0; } }");
    check("class A { constructor(public «n»: f32) {} } function f() { return new A(1).n$0; }");
}

#[test]
fn namespaces() {
    check("namespace A.B { export function «f»() {} } function g() { A.B.f$0(); }");
    check("namespace «N» { export const a = 1; } namespace «N» { export const b = 2; } const c = N$0.a;");
    check("namespace N { export class «C» { x: f32 } } function f(c: N.C$0) {}");
}

#[test]
fn generic_code() {
    check("function id<«T»>(x: T$0) { return x; }");
    check("function id<T>(«x»: T) { return x$0; }");
    check("interface Shape { «area»(): f32 } function f<T extends Shape>(s: T) { return s.area$0(); }");
    check("class Box<T> { «value»: T; get(): T { return this.value$0; } }");
    check(
        "class A { «size»: f32 } class B { «size»: f32 } class C { size: f32 }
         function size<T>(it: T) { return it.size$0; }
         function f(a: A, b: B) { return size(a) + size(b); }",
    );
    check(
        "class Dot { «x»: f32 }
         function Moving<B extends AnyClass>(Base: B) { return class extends Base { move() { this.x$0 += 1; } }; }
         class Ball extends Moving(Dot) {}",
    );
}

#[test]
fn this_and_super() {
    check("class «A» { x: f32; m() { return this$0.x; } }");
    check("class A { «constructor»() {} } class B extends A { constructor() { super$0(); } }");
}

#[test]
fn across_files_and_packages() {
    let library = "
//- /node_modules/fog/package.json
{ \"name\": \"fog\", \"exports\": \"./all.shade.ts\" }
//- /node_modules/fog/all.shade.ts
export { density as fog } from './density.shade.ts';
//- /node_modules/fog/density.shade.ts
export function «density»() { return 1.; }";
    check(&format!("import {{ fog as mist }} from 'fog'; function f() {{ return mist$0(); }}{library}"));
    check(&format!("import {{ fog$0 }} from 'fog';{library}"));
    check(&format!("import * as all from 'fog'; function f() {{ return all.fog$0(); }}{library}"));
}

#[test]
fn a_specifier_leads_to_its_file() {
    check("import { a } from './o$0ther.shade';\n//- /other.shade.ts\n«»\"use typeshade\";\nexport const a = 1;");
}

#[test]
fn built_ins_lead_nowhere() {
    check("function f(v: vec3) { return sin$0(v.x); }");
    check("const x = 1; function f(v: vec3) { return v.x$0; }");
}

#[test]
fn broken_code() {
    check("function «g»(a: f32) {}\nfunction f() {\n  g$0(1 +\n}");
    check("interface P { «x»: f32 }\nfunction f(p: P) {\n  const a = p.x$0 *\n  return 1;\n}");
    check("function f(«a»: f32) {\n  if (a$0 >\n}");
    check("interface P { «x»: f32 }\nfunction f(p: P) {\n  unknown(p.x$0);\n}");
    check("interface P { «x»: f32 }\nfunction f(p: P) {\n  throw p.x$0;\n}");
}

#[test]
fn types_of_values() {
    let check = |source| leads(type_definitions, source);
    check("class «A» { x: f32 } function f() { const a$0 = new A(); }");
    check("interface «P» { x: f32 } declare const ps: storage<array<P>>; function f() { return ps$0.length; }");
    check("type «Meters» = f32; function f(m: Meters) { return m$0; }");
    check("enum «E» { A } function f() { return E.A$0; }");
    check("class «A» { x: f32 } class «Box»<T> { it: T } function f(b: Box<A>) { const c$0 = b; }");
    check("function f(a: f32) { return a$0; }");
}

#[test]
fn implementations_of_types_and_members() {
    let check = |source| leads(implementations, source);
    check("interface S$0 { area(): f32 } class «A» implements S { area() { return 1.; } } class «B» extends A {}");
    check("abstract class S { abstract m$0(): void; } class A extends S { «m»() {} } class B { m() {} }");
}
