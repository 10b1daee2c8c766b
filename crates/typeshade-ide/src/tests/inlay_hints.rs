use typeshade_compiler::apply_edits;
use typeshade_diagnostics::{Edit, Location, TextRange};

use super::fixture::{Fixture, with};
use super::hover::{noted, retype};
use crate::{LastGood, inlay_hints};

/// The text with each hint in it, between `‹` and `›`.
fn shown(fixture: &Fixture, last_good: &LastGood) -> String {
    let file = fixture.file;
    let hints = inlay_hints(&fixture.project, file, last_good, TextRange::new(0, u32::MAX));
    let edit = |offset, label| Edit::new(Location { file, range: TextRange::empty(offset) }, format!("‹{label}›"));
    let edits: Vec<_> = hints.into_iter().map(|hint| edit(hint.offset, hint.label)).collect();
    apply_edits(fixture.project.lines(file), &edits)
}

#[track_caller]
fn check(expected: &str) {
    let source: String = expected.split('‹').map(|part| part.rsplit('›').next().unwrap()).collect();
    let expected = with(expected, |fixture| fixture.project.text(fixture.file).to_owned());
    assert_eq!(with(&source, |fixture| shown(fixture, &noted(fixture))), expected);
}

#[test]
fn types_that_the_text_does_not_say() {
    check(
        "
        class Ray { reach‹: f32› = 1.; origin = vec3(0.); }
        const SIZE = 4;
        export function f(n: u32, xs: array<f32, 2>)‹: f32› {
          let count‹: u32› = 0;
          count += n;
          const said: f32 = 1., ray = new Ray(), v = vec2(said), open = 2.;
          const { x‹: f32› } = v;
          for (const item‹: f32› of xs) count += u32(item);
          return xs.map((each‹: f32›) => each * open)[0] + x + ray.reach + f32(count);
        }
        function same<T>(value: T) { const copy = value; return copy; }",
    );
}

#[test]
fn names_of_parameters_that_add_something() {
    check(
        "
        function fade(start: f32, end: f32, t: f32): f32 { return mix(start, end, t); }
        export function f(start: f32, x: f32): f32 {
          return fade(start, ‹end:›2., sqrt(x)) + clamp(x, ‹low:›0., ‹high:›1.);
        }",
    );
}

#[test]
fn each_loop_of_a_kernel_function_has_a_verdict() {
    check(
        "
        export function good(xs: array<u32>, bins: array<u32>) {
          for (const x‹: u32› of xs) ‹GPU: scatter›bins[x] += 1;
        }
        export function method(xs: array<f32>): f32 {
          return xs.reduce((a: f32, b: f32) => a + b, 0.);‹GPU: reduction›
        }
        export function bad(xs: array<f32>) {
          for (let i: u32 = 0; i < xs.length; i++) {‹CPU: map, held back›
            for (let k: u32 = 0; k < 2; k++) ‹sequential›xs[i] += 1.;
          }
          for (let i: u32 = 0; i < xs.length; i++) {‹CPU: write-own-element›
            xs[0] = 1.;
          }
        }",
    );
}

#[test]
fn a_verdict_stays_on_its_loop_while_the_function_is_broken() {
    let source =
        "export function f(xs: array<f32>) {\n  for (let i: u32 = 0; i < xs.length; i++) {\n    xs[i] = 1.;\n  }\n}";
    with(source, |fixture| {
        let mut last_good = noted(fixture);
        retype(fixture, &mut last_good, "  for", "  oops(\n  for");
        retype(fixture, &mut last_good, "1.;", "2.;");
        assert!(shown(fixture, &last_good).contains("i++) {‹GPU: map (stale)›\n"), "{}", shown(fixture, &last_good));
    });
}
