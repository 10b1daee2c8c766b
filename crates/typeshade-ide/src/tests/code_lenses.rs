use super::fixture::with;
use super::hover::{noted, retype};
use crate::code_lenses;

#[test]
fn each_function_offers_what_can_be_done_with_it() {
    let source = "
        export { far } from './lib.shade.ts';
        function helper(): f32 { return 1.; }
        export function plain(): f32 { return helper(); }
        @fragment export function paint(): vec4 { return vec4(1.); }
        export function stuck(xs: array<f32>) { for (let i: u32 = 0; i < xs.length; i++) xs[0] = 1.; }
        export function same<T>(x: T): T { return x; }
        //- /lib.shade.ts
        export function far(): f32 { return 1.; }";
    with(source, |fixture| {
        let mut last_good = noted(fixture);
        retype(fixture, &mut last_good, "return 1.", "return oops");
        let lenses = code_lenses(&fixture.project, fixture.file, &last_good);
        let text = fixture.project.text(fixture.file);
        let lenses: Vec<String> = lenses.iter().map(|it| format!("{}: {}", it.range.slice(text), it.title)).collect();
        let expected = [
            "plain: CPU ✓ · GPU through its callers (stale)",
            "plain: Show WGSL",
            "plain: Run",
            "plain: Debug",
            "paint: WebGPU ✓ · WebGL2 ✓ · CPU ✓",
            "paint: Show WGSL",
            "paint: Preview",
            "paint: Debug",
            "stuck: WebGPU ✗ · WebGL2 ✗ · CPU ✓",
            "stuck: Run",
            "stuck: Debug",
            "same: Runs where its callers do",
        ];
        assert_eq!(lenses, expected);
    });
}
