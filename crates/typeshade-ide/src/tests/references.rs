use super::fixture::with;
use crate::{Role, highlights, references};

#[track_caller]
fn check(source: &str) {
    with(source, |fixture| fixture.assert_marks(fixture.ask(references).into_iter().map(|it| it.at)));
}

#[track_caller]
fn highlighted(source: &str) {
    with(source, |fixture| fixture.assert_marks(fixture.ask(highlights).into_iter().map(|it| it.at)));
}

#[test]
fn through_aliases_and_re_exports() {
    check(
        "
        import { «noise», «hiss» as «n» } from './all.shade';
        import * as all from './all.shade';
        function f() { return «noise»() + «n»() + all.«hiss»(); }
        //- /all.shade.ts
        export * from './noise.shade';
        export { «noise» as «hiss» } from './noise.shade';
        //- /noise.shade.ts
        export function «noise$0»() { return 1.; }
        //- /unrelated.shade.ts
        function noise() { return 2.; }",
    );
}

#[test]
fn a_field_is_not_its_namesake() {
    check(
        "interface P { «x»: f32 } interface Q { x: f32; y: f32 }
         // x
         function f(p: P, q: Q, v: vec2): P { const { «x»: a } = p; return { «x»: p.«x$0» + q.x + v.x }; }",
    );
}

#[test]
fn overrides_and_contracts_go_together() {
    check(
        "interface Shape { «area»(): f32 }
         class A implements Shape { «area$0»() { return 1.; } }
         class B extends A { «area»() { return super.«area»(); } }
         class Other { area() { return 3.; } }
         function total<T extends Shape>(s: T) { return s.«area»(); }",
    );
}

#[test]
fn a_type_in_every_place() {
    check(
        "class «A$0» { static K = 1; x: f32 }
         type B = «A» | undefined;
         interface Unused { a: «A» }
         class C extends «A» {}
         function f(a: «A»): f32;
         function f(a: «A»): f32 { const b = new «A»() as «A»; return «A».K; }",
    );
}

#[test]
fn a_constructor() {
    check(
        "class A { «constructor$0»() {} } class B extends A {} class C extends A { constructor() { «super»(); } }
         function f(a: A) { const b = new «A»(); const c = new «B»(); const d = new C(); }",
    );
}

#[test]
fn broken_code() {
    check("function f(«a$0»: f32) {\n  let b = «a» +\n  if («a» > ) {}\n  g(«a», \n}");
}

#[test]
fn roles() {
    let source = "function f(x$0s: array<f32, 2>) { xs[0] = xs[1]; xs[1]++; [xs[0], xs[1]] = xs; }";
    let roles: Vec<Role> = with(source, |fixture| fixture.ask(highlights).iter().map(|it| it.role).collect());
    use Role::{Declaration, Read, Write};
    assert_eq!(roles, [Declaration, Write, Read, Write, Write, Write, Read]);
}

#[test]
fn highlights_stay_in_the_file() {
    highlighted("import { «a» } from './a.shade'; const b = «a$0»;\n//- /a.shade.ts\nexport const a = 1;");
    highlighted("function f(x: f32) { return «sin$0»(x) + Math.«sin»(x); }");
}

#[test]
fn highlights_of_jumps() {
    highlighted("function f(a: bool) { const g = () => { return 1; }; if (a) «return$0» 1; «return» 2; }");
    highlighted(
        "function f(n: i32) { «while$0» (n > 0) { switch (n) { case 1: break; default: «continue»; } «break»; } }",
    );
}
