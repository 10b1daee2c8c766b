//! The tuned passes: which loops get one, and that it gives the plain answer at sizes around its own.

use serde_json::{Value as Json, json};
use typeshade_codegen::plan::{PlanOptions, plans};
use typeshade_compiler::Tier;
use typeshade_exec::run::Request;

use crate::gpu::{agree, words};
use crate::support::{Checked, check, check_portable, has_gpu, request};

const HEAD: &str = "export function f(a: array<i32>, b: array<i32>, c: array<i32>, w: u32, h: u32, d: u32)";
const CELLS: &str = "for (let y = 0; y < h; y++) for (let x = 0; x < w; x++)";

/// What follows the loop's name in the entries of the tuned passes.
fn kinds(program: &Checked) -> Vec<String> {
    let gpu = plans(&program.analysis(), PlanOptions::default()).remove(0).gpu.unwrap();
    gpu.tuned.iter().map(|it| it.pass.entry.rsplit('_').next().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_tuned(body: &str, wanted: &[&str]) {
    let program = check(&format!("{HEAD} {{ {body} }}"));
    assert_eq!(kinds(&program), wanted, "{body}");
    for [w, h, d] in [[1, 1, 1], [5, 3, 0], [64, 64, 16], [67, 70, 35], [3, 9, 600]] {
        let length = 2 * (w * h).max(d * w.max(h)) + 9;
        let [a, b, c] = [0, 1, 2].map(|seed| words(length + seed, 9));
        agree(&program, json!({ "a": a, "b": b, "c": c, "w": w, "h": h, "d": d }));
    }
}

#[test]
fn cells_that_share_loads_get_tiles() {
    let inner = "for (let k = 0; k < d; k++)";
    for body in [
        format!("{CELLS} {{ let s: i32 = 0; {inner} s = s * 3 + a[y * d + k] * b[k * w + x]; c[y * w + x] = s; }}"),
        format!(
            "for (let y = 0; y < h; y++) {inner} for (let x = 0; x < w; x++) c[y * w + x] += a[y * d + k] * b[x * d + k];"
        ),
        "for (let cell = 0; cell < w * h; cell++) {
               const row = (cell / w) * d; let near: i32 = 99; let at: u32 = 0;
               for (let k = d; k > 0; k--) {
                 const gap = a[row + k] - b[k * w + (cell % w)];
                 if (gap >= near) continue;
                 near = gap; at = k + cell;
               }
               if (near === 0) continue;
               c[cell] += near * i32(at);
             }"
        .to_owned(),
        format!(
            "for (let z = 0; z < 2; z++) {CELLS} {{
               let s = vec2i(0, i32(x));
               {inner} s += vec2i(a[(z * h + y) * d + k], 1) * b[k * w + x];
               c[(z * h + y) * w + x] = s.x - s.y;
             }}"
        ),
    ] {
        assert_tuned(&body, &["tiles"]);
    }
}

#[test]
fn inner_reductions_are_shared_among_lanes() {
    let (rows, inner) = ("for (let y = 0; y < h; y++)", "for (let k = 0; k < d; k++)");
    for body in [
        format!("{rows} {{ let s: i32 = 5; {inner} s += a[y * d + k] * b[k]; c[y] = s; }}"),
        format!("for (let x = 0; x < w; x++) {inner} c[x] += a[k * w + x];"),
        format!("{rows} {{ c[y] = 1; {inner} c[y] ^= a[y * d + k]; }}"),
        format!("{rows} {{ let at: u32 = 0; {inner} if (a[y * d + k] > a[y * d + at]) at = k; c[y] = i32(at); }}"),
        format!(
            "{rows} {{ let s: i32 = 0; for (let k = u32(b[y]); k < d; k += 2) {{ if (a[k] === 1) continue; s -= a[k]; }} c[y] = s; }}"
        ),
        format!(
            "{rows} {{
               let top = -1.; let low: i32 = 9; let total = 0.;
               {inner} {{ top = max(top, f32(a[y * d + k])); if (b[k] < low) low = b[k]; }}
               {inner} total += f32(a[y * d + k]) - top;
               if (low > 0) continue;
               c[y] = i32(total);
             }}"
        ),
    ] {
        assert_tuned(&body, &["rows"]);
    }
}

#[test]
fn other_nests_get_a_grid() {
    for body in [
        format!("{CELLS} c[y * w + x] = a[x * h + y];"),
        format!("{CELLS} {{ if (x === y) continue; c[x * h + y] += a[x * h + y + 1]; }}"),
        "for (let x = i32(w) - 1; x >= 0; x--) for (let y = 1; y < h; y += 2) c[y * w + u32(x)] = x;".to_owned(),
        "for (let i = 0; i < w * h + d; i++) c[i] = a[i / w] - b[i % w];".to_owned(),
        format!("for (let z = 0; z < 2; z++) {CELLS} c[(z * h + y) * w + x] = a[x] + i32(z);"),
    ] {
        assert_tuned(&body, &["grid"]);
    }
}

#[test]
fn an_inner_loop_with_an_order_stays_in_one_invocation() {
    for body in ["s = s * 3 + a[y * d + k];", "{ s += a[y * d + k]; if (s > 20) break; }", "{ s += a[k]; t += s; }"] {
        let body = format!(
            "for (let y = 0; y < h; y++) {{ let s: i32 = 0; let t: i32 = 0; for (let k = 0; k < d; k++) {body} c[y] = s + t; }}"
        );
        assert_tuned(&body, &[]);
    }
}

#[test]
fn portable_regroups_no_row() {
    let source = |ty: &str| {
        format!(
            "export function f(a: array<{ty}>, c: array<{ty}>, d: u32) {{
               for (let y = 0; y < c.length; y++) {{ let s: {ty} = 0; for (let k = 0; k < d; k++) s += a[y * d + k]; c[y] = s; }}
             }}"
        )
    };
    assert_eq!([check(&source("f32")), check_portable(&source("i32"))].map(|it| kinds(&it)), [["rows"]; 2]);
    assert!(kinds(&check_portable(&source("f32"))).is_empty());
}

#[test]
fn scans_and_extremes_hold_across_rounds_and_workgroups() {
    let scan = check(
        "export function f(xs: array<u32>) { let s: u32 = 3; for (let i = 0; i < xs.length; i++) { s += xs[i]; xs[i] = s; } }",
    );
    let last_best = check(
        "export function f(xs: array<u32>): u32 {
           let best: u32 = 0; let at: u32 = 0;
           for (let i = 1; i < xs.length; i++) if (xs[i] >= best) { best = xs[i]; at = i; }
           return at;
         }",
    );
    for length in [1, 2047, 2049, 8192, 8193, 8194, 70_000] {
        agree(&scan, json!({ "xs": words(length, 99) }));
        agree(&last_best, json!({ "xs": words(length, 5000) }));
    }
    // With small workgroups, a short array takes several rounds.
    for size in [1, 3, 32] {
        let source = "export function f(n: u32, out: array<u32>) { for (let i = 0; i < n; i++) if (i % 997 === 0) out.push(i); }";
        let n = 2048 * 8 * size + 777;
        agree(&check(&format!("@workgroup_size([{size}]) {source}")), json!({ "n": n, "out": vec![0; 600] }));
    }
}

#[test]
fn a_time_loop_outlasts_the_buffer_of_its_values() {
    let program = check(
        "export function f(xs: array<u32>, steps: u32) {
           for (let t = 0; t < steps; t++) for (let i = t % 2; i + 1 < xs.length; i += 2) xs[i] += xs[i + 1] ^ t;
         }",
    );
    assert!(agree(&program, json!({ "xs": words(9, 99), "steps": 2500 })).is_none_or(|dispatches| dispatches == 2500));
}

#[test]
fn repeated_runs_give_the_answer_of_one() {
    let program = check("export function f(xs: array<u32>) { for (let i = 0; i < xs.length; i++) xs[i] *= 2; }");
    for tier in [Some(Tier::Cpu), has_gpu().then_some(Tier::WebGpu)].into_iter().flatten() {
        let repeated = Request { repeat: 4, ..request("f", json!({ "xs": [1, 2] }), tier) };
        assert_eq!(program.run(&repeated).unwrap().written["xs"], Json::from([2, 4]));
    }
}
