use super::fixture::{Fixture, with};
use crate::LastGood;

const KERNELS: &str = "
    /** Adds up the *weights*. */
    export function total(xs: array<f32>, out: array<f32>): f32 {
      let sum = 0.;
      for (let i: u32 = 0; i < xs.length; i++) {
        out[i] = xs[i] * 7.5;
        sum += xs[i];
      }
      return sum;
    }
    export function other(x: f32): f32 { return x; }";

/// What an editor would remember after seeing the fixture as it is.
pub fn noted(fixture: &Fixture) -> LastGood {
    let mut last_good = LastGood::default();
    last_good.note(&fixture.project, fixture.file);
    last_good
}

/// Edits the first `old` into `new`, and notes that.
pub fn retype(fixture: &mut Fixture, last_good: &mut LastGood, old: &str, new: &str) {
    let (path, text) = (fixture.project.path(fixture.file).to_owned(), fixture.project.text(fixture.file).to_owned());
    assert!(text.contains(old), "no `{old}` in {text}");
    fixture.project.set_text(path, text.replacen(old, new, 1));
    last_good.note(&fixture.project, fixture.file);
}

fn on(fixture: &Fixture, last_good: &LastGood, needle: &str) -> String {
    let offset = fixture.project.text(fixture.file).find(needle).unwrap() as u32;
    crate::hover(&fixture.project, fixture.file, last_good, offset).map(|it| it.markdown).unwrap_or_default()
}

fn hover(source: &str) -> String {
    with(source, |it| {
        crate::hover(&it.project, it.file, &noted(it), it.offset).map(|it| it.markdown).unwrap_or_default()
    })
}

#[track_caller]
fn assert_says(hover: &str, parts: &[&str]) {
    for part in parts {
        assert!(hover.contains(part), "no `{part}` in:\n{hover}");
    }
}

#[test]
fn a_kernel_function_shows_its_tiers_its_loops_and_its_code() {
    assert_says(
        &hover(&KERNELS.replace("total", "tot$0al")),
        &[
            "```typescript\nfunction total(xs: array<f32>, out: array<f32>): f32\n```",
            "Adds up the *weights*.",
            "The loop on line 5 is a **map + reduction**: it writes its own part of `out` and folds `sum` by `+`.",
            "| WebGPU | ✓ yes | ",
            "dispatches, in workgroups of 256",
            "| WebGL2 | ✓ yes | ",
            "| CPU    | ✓ yes | ",
            "```wgsl\n",
            "* 7.5",
        ],
    );
}

#[test]
fn a_loop_says_what_it_became_or_why_not() {
    let at_loop = KERNELS.replace("for (", "f$0or (");
    assert_says(&hover(&at_loop), &["This loop is a **map + reduction**", "| WebGPU | ✓", "* 7.5"]);
    let refused = hover(&at_loop.replace("out[i]", "out[i / 2]"));
    assert_says(
        &refused,
        &["This loop is **sequential**, by the rule `write-own-element`", "| WebGPU | ✗", "`out", "(line 5)"],
    );
    assert!(!refused.contains("```wgsl"));
    assert_eq!(hover("export function f(): f32 { let s = 0.; f$0or (let i = 0; i < 3; i++) s += 1.; return s; }"), "");
}

#[test]
fn a_broken_function_keeps_its_last_verdicts_and_the_others_stay_fresh() {
    with(KERNELS, |fixture| {
        let mut last_good = noted(fixture);
        retype(fixture, &mut last_good, "  let sum", "  const broken = xs.\n\n  let sum");
        assert_says(&on(fixture, &last_good, "total"), &["**Stale:**", "| WebGPU | ✓", "The loop on line 7"]);
        assert_says(&on(fixture, &last_good, "for ("), &["**Stale:**", "map + reduction"]);
        assert_says(&on(fixture, &last_good, "sum +="), &["let sum: f32"]);

        retype(fixture, &mut last_good, "other(x: f32): f32 { return x;", "other(x: f32): f32 { return dpdx(x);");
        let fresh = on(fixture, &last_good, "other");
        assert!(
            !fresh.contains("**Stale:**") && fresh.contains("| CPU    | ✗") && fresh.contains("// Stale"),
            "{fresh}"
        );
        retype(fixture, &mut last_good, "dpdx(x)", "dpdx(y)");
        let table = |hover: &str| hover.lines().filter(|line| line.starts_with('|')).collect::<String>();
        assert_eq!(table(&on(fixture, &last_good, "other")), table(&fresh));

        retype(fixture, &mut last_good, "xs.\n", "1.;\n");
        assert!(!on(fixture, &last_good, "total").contains("**Stale:**"));
    });
}

#[test]
fn a_function_that_never_worked_has_no_verdict_to_keep() {
    assert_says(&hover("export function f$0(): f32 { return nothing; }"), &["| WebGPU | ✗ no | it has an error"]);
}

#[test]
fn an_imported_function_a_helper_and_an_entry() {
    let imported = "
        import { half } from './lib.shade.ts';
        export function f(): f32 { return ha$0lf(1.); }
        //- /lib.shade.ts
        export function half(x: f32): f32 { return x * 0.5; }";
    assert_says(&hover(imported), &["| CPU    | ✓", "fn half(x: f32) -> f32"]);
    let helper = "function h$0(x: f32): f32 { return x; }\nexport function f(): f32 { return h(1.); }";
    assert_says(&hover(helper), &["It runs wherever its callers do.", "fn h("]);
    let entry = "
        declare const out: storage<array<u32>, 'read_write'>;
        @compute([8, 4]) export function ma$0in() { out[0] = subgroupAdd(out[1]); }";
    assert_says(&hover(entry), &["in workgroups of 8 × 4 × 1", "On WebGPU it needs `subgroups`", "@compute"]);
}

#[test]
fn a_struct_shows_its_layout() {
    let expected = "\
```typescript
interface Body
```

---

In a buffer: size 48 bytes, alignment 16.

| Offset | Size | Align | In storage
| :----- | :--- | :---- | :--
| 0      | 4    | 4     | `mass: f32`
| 4      | 12   |       | *padding*
| 16     | 12   | 16    | `at: vec3`
| 28     | 4    |       | *padding*
| 32     | 8    | 8     | `spin: vec2`
| 40     | 8    |       | *padding*";
    assert_eq!(hover("interface Bo$0dy { mass: f32; at: vec3; spin: vec2 }"), expected);
    assert_eq!(hover("interface Pa$0ir<T> { a: T }"), "```typescript\ninterface Pair<T>\n```");
}

#[test]
fn a_field_shows_its_offset_in_each_space() {
    let source = "
        class Light { power: f32 = 1.; /** In linear RGB. */ tint: array<f32, 3> = [0., 0., 0.]; }
        export function f(light: Light): f32 { return light.ti$0nt[0]; }";
    let places =
        "In storage: offset 4, size 12 bytes, alignment 4. In a uniform: offset 16, size 48 bytes, alignment 16.";
    assert_says(&hover(source), &["Light.tint: array<f32, 3>", "In linear RGB.", places]);
}

#[test]
fn a_resource_shows_its_slot_and_what_reaches_it() {
    let source = "
        declare const gain: uniform<f32>;
        declare const da$0ta: storage<array<f32>, 'read_write'>;
        function first(): f32 { return data[0]; }
        @compute([1]) export function fill() { data[0] = gain; }
        @fragment export function show(): vec4 { return vec4(first()); }
        @compute([1]) export function idle() {}";
    assert_says(&hover(source), &["Group 0, binding 1. Written by `fill`. Read by `show`."]);
}

#[test]
fn a_constant_shows_its_value() {
    for (source, shown) in [
        ("const HALF = 1. / 2.; const X$0 = HALF * 3.;", "= 1.5\n"),
        ("export const X$0: u32 = 1 << 4;", "const X: u32 = 16\n"),
        ("export const X$0 = vec2(0.1, 2.) * 2.;", "= vec2(0.2, 4)\n"),
        (
            "interface P { a: i32; b: bool }\nexport const X$0: array<P, 1> = [{ a: -1, b: true }];",
            "= [{ a: -1, b: true }]\n",
        ),
        ("export const X$0: 'high' | 'low' = 'low';", "= \"low\"\n"),
        ("enum Mode { Off, On$0 }", "Mode.On = 1\n"),
        ("export function f(): f32 { const n$0 = 4 * 8; return n; }", "= 32\n"),
        ("export function f(): f32 { return Math.P$0I; }", "= 3.141592653589793\n"),
        ("export function f(): f32 { return Number.NEGATIVE_$0INFINITY; }", "= -Infinity\n"),
        ("export const X$0: Record<'a' | 'b', f32> = { a: 1., b: 2. };", "= { a: 1., b: 2. }\n"),
        ("enum Mo$0de { Off, On = 4 }", "enum Mode {\n  Off = 0,\n  On = 4,\n}"),
    ] {
        assert_says(&hover(source), &[shown]);
    }
}

#[test]
fn math_round_says_that_it_differs_from_javascript() {
    let shown = hover("export function f(): f32 { return Math.ro$0und(2.5); }");
    assert_says(&shown, &["A tie goes to the even one, unlike in JavaScript"]);
}

#[test]
fn a_built_in_shows_its_signatures_and_what_their_letters_mean() {
    let parts = ["function mix(a: V, b: V, t: f32): V", "The blend", "`F` is `f32` or a vector of it; `V` is"];
    assert_says(&hover("export function f(x: f32): f32 { return mi$0x(x, x, x); }"), &parts);
}

#[test]
fn a_resource_is_not_called_unused_while_an_error_may_hide_its_use() {
    let source = |body: &str| {
        hover(&format!(
            "declare const a$0: storage<array<f32>, 'read_write'>;\n@compute([1]) export function f() {{ {body} }}"
        ))
    };
    assert_says(&source(""), &["No entry or exported function reaches it."]);
    assert!(source("const l = [1., missing]; l.nothing(a[0]);").ends_with("Group 0, binding 0."));
}

#[test]
fn generic_code_shows_the_types_that_it_has_at_the_use() {
    let source = "
        class Pair<T> {
          constructor(public first: T, public second: T) {}
          swapped(): Pair<T> { return new Pair<T>(this.second, this.first); }
        }
        function lerp<T>(a: T, b: T, t: f32): T { const gap = b - a; return a + gap * t; }
        export function f(v: vec3, n: u32): f32 {
          const pair = new Pair(v, v);
          return dot(lerp(pair.first, pair.swapped().first, 0.5), v) + lerp(f32(n), v.x, 0.5);
        }";
    with(source, |fixture| {
        let last_good = noted(fixture);
        for (needle, shown) in [
            ("first, pair", "\nPair<vec3>.first: vec3\n"),
            ("swapped().", "\nPair<vec3>.swapped(): Pair<vec3>\n"),
            ("lerp(pair", "\nfunction lerp<vec3>(a: vec3, b: vec3, t: f32): vec3\n"),
            ("Pair(v", "\nnew Pair<vec3>(first: vec3, second: vec3)\n\nclass Pair<T>\n"),
            ("dot(", "typescript\nfunction dot(a: vec3, b: vec3): f32\n\nfunction dot(a: W"),
            ("f32(n", "typescript\nf32(value: u32): f32\n"),
            ("gap =", "it is `f32` or `vec3`."),
            ("second, this", "\nPair.second: T\n"),
        ] {
            assert_says(&on(fixture, &last_good, needle), &[shown]);
        }
    });
}

#[test]
fn a_declaration_shows_what_sort_it_is() {
    assert_says(&hover("class A { get si$0ze(): f32 { return 1.; } }"), &["get A.size: f32"]);
    assert_says(&hover("class A { m() {} } class B extends A { m() { su$0per.m(); } }"), &["super: A"]);
    assert_says(&hover("@compute([64]) export function ma$0in() {}"), &["@compute([64])\nfunction main()"]);
    let inner = "export namespace Ease { export function in$0Out(t: f32): f32 { return t; } }";
    assert!(!hover(inner).contains("not exported"));
}

#[test]
fn each_tag_of_a_doc_comment_is_a_paragraph() {
    let source = "
        /** Moves.
         * ```ts
         * @compute
         * ```
         * @param {f32} dt - seconds,
         * at most 1
         * @returns nothing */
        function st$0ep(dt: f32) {}";
    let shown = "Moves.\n```ts\n@compute\n```\n\n*@param* `dt` — seconds,\nat most 1\n\n*@returns* — nothing";
    assert_says(&hover(source), &[shown]);
}

#[test]
fn a_loop_counts_its_own_dispatches() {
    let source = "
        export function f(xs: array<f32>): f32 {
          for (let i: u32 = 0; i < xs.length; i++) xs[i] *= 2.;
          let sum = 0.;
          for (const x of xs) sum += x;
          return sum;
        }";
    with(source, |fixture| {
        let last_good = noted(fixture);
        assert_says(&on(fixture, &last_good, "for (let"), &["| 1 dispatch, in workgroups of 64\n"]);
        assert_says(&on(fixture, &last_good, "for (const"), &["dispatches, in workgroups of 256\n"]);
    });
}

#[test]
fn a_number_shows_the_type_that_its_use_gave_it() {
    assert_eq!(hover("export function f(x: u32): u32 { return x + 1$02; }"), "```typescript\n12: u32\n```");
}

#[test]
fn an_error_in_an_imported_file_spoils_the_functions_that_reach_it() {
    let source = "
        import { half, Cell, STEP } from './lib.shade.ts';
        export function halve(cells: array<Cell>) {
          for (let i: u32 = 0; i < cells.length; i++) cells[i].mass = half(cells[i].mass) + STEP.x;
        }
        //- /lib.shade.ts
        export interface Cell { mass: f32; age: u32 }
        export const STEP = vec2(1., 2.);
        export function half(x: f32): f32 { return x * 0.5; }
        export function spare(): f32 { return 3.; }";
    let edits = [
        ("x * 0.5", "x * "),
        ("x * 0.5", "y"),
        ("x * 0.5", "typeof x"),
        ("u32 }", "Age }"),
        ("1., 2.", "1., no"),
        ("3.", "no"),
    ];
    for (old, new) in edits {
        with(source, |fixture| {
            let mut last_good = noted(fixture);
            let text = fixture.project.text(fixture.files[1]).replace(old, new);
            fixture.project.set_text("/lib.shade.ts", text);
            last_good.note(&fixture.project, fixture.file);
            let shown = on(fixture, &last_good, "halve");
            assert_eq!(shown.contains("Stale"), old != "3.", "after `{new}`:\n{shown}");
            assert_says(&shown, &["```wgsl"]);
        });
    }
}
