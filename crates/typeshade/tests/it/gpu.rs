//! Plans, and running them. Small calls are in `test-fixtures/plans/`; these need long arrays, or look at a refusal.

use serde_json::{Value as Json, json};
use typeshade_codegen::plan::{PlanOptions, plans};
use typeshade_codegen::{Shader, naga_targets};
use typeshade_compiler::Tier;
use typeshade_exec::json::first_difference;
use typeshade_exec::run::{ErrorKind, Outcome, Request, RunError, Tuning, sample_arguments};
use typeshade_ir::plan::{BindingKind, Fusion, Linkable};
use typeshade_ir::{Access, TexelFormat};

use crate::support::{Checked, check, check_portable, has_gpu, request};

/// Around the sizes of a run of iterations, a block and a workgroup, and of each level of the tree.
const LENGTHS: [usize; 12] = [0, 1, 7, 33, 255, 256, 257, 513, 2048, 2049, 65_536, 65_537];

/// Runs `f` on both tiers, which must give the same bits. Gives the number of dispatches.
#[track_caller]
pub fn agree(program: &Checked, args: Json) -> Option<u32> {
    let in_passes = |tuning| program.run(&Request { tuning, ..request("f", args.clone(), Tier::WebGpu) }).unwrap();
    let (gpu, tuned) = has_gpu().then(|| (in_passes(Tuning::Never), in_passes(Tuning::Always)))?;
    let answer = |it: &Outcome| json!({ "result": it.result, "written": it.written });
    let (expected, found) = (answer(&program.run_cpu("f", args)), answer(&gpu));
    assert_eq!(first_difference("", &expected, &found, 0.0), None);
    assert_eq!(first_difference("", &expected, &answer(&tuned), 0.0), None, "in the tuned passes");
    Some(gpu.dispatches)
}

/// Of such different sizes that any other order of adding them gives other bits.
fn uneven(length: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| (random.f32() - 0.5) * 2_f32.powi(random.i32(0..12))).collect()
}

pub fn words(length: usize, limit: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| random.u32(..limit)).collect()
}

#[test]
fn a_sum_has_the_same_bits_at_any_length() {
    let program =
        check("export function f(xs: array<f32>): f32 { let s = 0.1; for (const x of xs) s += x; return s; }");
    for length in LENGTHS {
        let levels = [0, 256, 65_536].into_iter().filter(|&most| length > most).count() as u32;
        assert!(agree(&program, json!({ "xs": uneven(length) })).is_none_or(|it| it == levels), "{length} values");
    }
}

#[test]
fn no_product_is_fused_into_the_sum_of_another_iteration() {
    let program =
        check("export function f(xs: array<f32>): f32 { let s = 0.; for (const x of xs) s += x * x; return s; }");
    for length in [160, 256, 300, 512, 1000, 2048] {
        agree(&program, json!({ "xs": uneven(length) }));
    }
}

#[test]
fn a_heavy_loop_folds_in_the_same_order() {
    let program = check(
        "export function f(xs: array<f32>, ys: array<f32>): vec2 {
           let s = 0.; let high = -1.;
           for (let i: u32 = 0; i < xs.length; i++) {
             if (xs[i] < -9.) continue;
             for (let j: u32 = 0; j < i % 3; j++) high = max(high, xs[i - j]);
             ys[i] = high2(xs[i]);
             s += xs[i];
           }
           return vec2(s, high);
         }
         function high2(x: f32): f32 { return x * 2.; }",
    );
    for length in [1, 256, 257, 3000] {
        agree(&program, json!({ "xs": uneven(length), "ys": vec![0; length] }));
    }
}

#[test]
fn a_map_writes_exactly_its_range() {
    let program =
        check("export function f(n: u32, out: array<u32>) { for (let i: u32 = 0; i < n; i++) out[i] += i + 1; }");
    for length in [0, 1, 63, 64, 65, 448, 449, 511, 512, 513, 1500] {
        agree(&program, json!({ "n": length, "out": vec![1; length + 600] }));
    }
}

#[test]
fn elements_that_are_loaded_early_still_follow_the_writes() {
    let program = check(
        "function double(@inout x: i32) { x *= 2; }
         export function f(first: i32, xs: array<i32>, vs: array<vec2i>, ys: array<i32>) {
           for (let i = first; i >= 3; i -= 2) {
             xs[i] += ys[i];
             if (xs[i] % 3 === 0) xs[i] = -xs[i];
             vs[i].y += xs[i];
             double(ys[i]);
           }
         }",
    );
    let vs: Vec<[u32; 2]> = words(2400, 50).into_iter().map(|x| [x, x + 1]).collect();
    agree(&program, json!({ "first": 2301, "xs": words(2401, 99), "vs": vs, "ys": words(2402, 99) }));
    assert!(program.wgsl().contains("let vs_7 = vs["));
}

#[test]
fn pushes_keep_their_order_at_any_length() {
    let light = "for (const x of xs) { if (x > 0) out.push(x); if (x > 2) out.push(7); }";
    let heavy = "for (const x of xs) { for (let j: u32 = 0; j < x; j++) out.push(x + j); }";
    for (decorator, body) in [("", light), ("", heavy), ("@workgroup_size([5])", light)] {
        let program = check(&format!(
            "{decorator} export function f(xs: array<u32>, out: array<u32>): u32 {{ {body} return out.length; }}"
        ));
        for length in [1, 9, 256, 2049, 9000] {
            let dispatches = agree(&program, json!({ "xs": words(length, 4), "out": vec![0; length] }));
            assert!(dispatches.is_none_or(|it| it == 3));
        }
    }
}

#[test]
fn collections_keep_the_order_of_first_insertion() {
    let program = check(
        "export function f(keys: array<u32>, last: Map<u32, u32>, out: array<u32>) {
           for (let i: u32 = 0; i < keys.length; i++) last.set(keys[i] * 4000000, i);
           for (let i: u32 = 0; i < out.length; i++) { const k = i * 4000000; out[i] = last.has(k) ? last.get(k)! : 1; }
         }",
    );
    agree(&program, json!({ "keys": words(2500, 1000), "last": [[5, 6]], "out": vec![0; 1050] }));
}

#[test]
fn a_scatter_counts_every_iteration() {
    let program = check(
        "export function f(keys: array<u32>, bins: array<u32>, high: array<i32>) {
           for (const key of keys) { bins[key] += 2; high[key % 3] = max(high[key % 3], -i32(key)); }
         }",
    );
    for (length, bins) in [(5000, 7), (5000, 256), (40_000, 3000)] {
        agree(
            &program,
            json!({ "keys": words(length, bins + 1), "bins": words(bins as usize, 9), "high": [-9, -9, -9] }),
        );
    }
}

/// With one invocation in a workgroup and a heavy body, a short array is enough.
#[test]
fn more_than_65535_workgroups_spill_into_rows() {
    let heavy = "let v = i; for (let j: u32 = 0; j < i % 2; j++) v += 1;";
    for (bound, write) in [("n", "out[i] += v;"), ("count[0]", "out[i] += v;"), ("n", "if (v % 3 === 0) out.push(v);")]
    {
        let program = check(&format!(
            "@workgroup_size([1]) export function f(n: u32, count: array<u32>, out: array<u32>) {{
               for (let i: u32 = 0; i < {bound}; i++) {{ {heavy} {write} }}
             }}"
        ));
        let length = 65_537;
        agree(&program, json!({ "n": length, "count": [length], "out": vec![1; length + 2] }));
    }
}

#[test]
fn a_fourth_level_folds_more_than_16_million_iterations() {
    let program = check(
        "export function f(n: u32, unused: array<u32>): u32 { let s: u32 = 0; for (let i: u32 = 0; i < n; i++) s += i; return s; }",
    );
    let n = (1_u64 << 24) + 5;
    if let Some(outcome) = program.run_gpu("f", json!({ "n": n, "unused": [] })) {
        assert_eq!((outcome.result, outcome.dispatches), (Some(json!((n * (n - 1) / 2) as u32)), 4));
    }
}

#[test]
fn every_storage_format_converts_as_on_the_cpu() {
    for format in TexelFormat::ALL.iter().filter(|format| **format != TexelFormat::Bgra8Unorm) {
        let (name, vector) = (format.name(), format!("vec4{}", format.scalar().vector_suffix()));
        let program = check(&format!(
            r#"export function f(vs: array<{vector}>, dst: texture_storage_2d<"{name}", "write">) {{
                 for (let i: u32 = 0; i < vs.length; i++) textureStore(dst, vec2u(i % 2, i / 2), vs[i]);
               }}"#
        ));
        let texel = match &vector[4..] {
            "u" => json!([0, 1, 100, 255]),
            "i" => json!([-128, -1, 0, 127]),
            _ => json!([0.25, -0.75, 1, 3]),
        };
        let texels = vec![json!([1, 0, 1, 0]); 4];
        agree(&program, json!({ "vs": [texel, texel, texel], "dst": { "width": 2, "height": 2, "texels": texels } }));
    }
}

/// The error, which must be the same on both tiers.
#[track_caller]
fn refusal(source: &str, request: Request) -> RunError {
    let program = check(source);
    let error = program.run(&request).unwrap_err();
    if has_gpu() {
        assert_eq!(program.run(&Request { tier: Some(Tier::WebGpu), ..request }).unwrap_err(), error);
    }
    error
}

#[test]
fn a_wrong_argument_is_refused_by_name() {
    let strided =
        "export function f(n: i32, k: i32, out: array<f32>) { for (let i = 0; i < n; i++) out[i * k + 1] = 1.; }";
    let pairs = "export function f(xs: array<f32>, out: array<f32>) {
                   const n = xs.length; for (let i: u32 = 0; i < n; i++) { out[2 * i] = 1.; out[2 * i + 1] = xs[i]; } }";
    let rows = "export function f(w: u32, h: u32, out: array<u32>) {
                  for (let y: u32 = 0; y < h; y++) for (let x: u32 = 0; x < w; x++) out[y * w + x] = x; }";
    let texels = r#"export function f(n: u32, dst: texture_storage_2d<"r32uint", "write">) {
                      for (let i: u32 = 0; i < n; i++) textureStore(dst, vec2u(i % 3, i / 3), vec4u(i)); }"#;
    for (source, args, message) in [
        (pairs, json!({ "xs": [1, 2], "out": [0, 0, 0] }), "`out` has 3 elements, but `f` writes `out[3]`"),
        (rows, json!({ "w": 65536, "h": 65536, "out": [0] }), "`out` has 1 element, but `f` writes `out[4294967295]`"),
        (strided, json!({ "n": 2, "k": 3, "out": [] }), "`out` has 0 elements, but `f` writes `out[4]`"),
        (texels, json!({ "n": 7, "dst": { "width": 3, "height": 2 } }), "`dst` is 3 by 2 texels, but `f` needs 3 by 3"),
        (pairs, json!({ "xs": [1] }), "`f` needs a value for `out`, of type `array<f32>`"),
        (pairs, json!({ "xs": [1], "out": [], "otu": 1 }), "`f` has no parameter `otu`; did you mean `out`?"),
        (pairs, json!({ "xs": [1, true], "out": [] }), "`xs[1]` must be a number, not `true`"),
    ] {
        let error = refusal(source, request("f", args, Tier::Cpu));
        assert!(error.kind == ErrorKind::Usage && error.message.ends_with(message), "{error:?}");
    }
}

#[test]
fn a_stride_of_zero_runs_in_order_or_is_refused() {
    let source = "export function f(k: i32, out: array<f32>) { for (let i = 0; i < 2; i++) out[i * k + 1] = f32(i); }";
    let required = request("f", json!({ "k": 0, "out": [0, 0] }), Tier::WebGpu);
    let free = Request { tier: None, ..required.clone() };
    let outcome = check(source).run(&free).unwrap();
    assert_eq!((outcome.tier, &outcome.written["out"]), (Tier::Cpu, &json!([0.0, 1.0])));
    assert!(check(source).run(&required).is_err());
    assert!(check_portable(source).run(&free).unwrap_err().message.ends_with("its stride is 0, or wraps"));
}

#[test]
fn a_wrong_constant_is_refused() {
    let source = "const WIDTH: override<u32> = 4; @compute([WIDTH]) export function f() {}";
    for (name, value, message) in [
        ("WIDHT", json!(1), "the file has no override `WIDHT`; did you mean `WIDTH`?"),
        ("WIDTH", json!(0), "`WIDTH` is the size of a workgroup or of its memory, so it cannot be 0"),
        ("WIDTH", json!(1.5), "`WIDTH` must be a whole number from 0 to 4294967295, not `1.5`"),
    ] {
        let request = Request { constants: vec![(name.to_owned(), value)], ..request("f", json!({}), Tier::Cpu) };
        assert_eq!(refusal(source, request).message, message);
    }
}

#[test]
fn without_a_tier_a_call_says_why_it_passed_over_the_gpu() {
    let program = check(
        "declare const gain: uniform<u32>;
         export function f(out: array<u32>) { for (let i: u32 = 0; i < out.length; i++) out[i] = gain; }",
    );
    let required = request("f", json!({ "gain": 1, "out": [0] }), Tier::WebGpu);
    let outcome = program.run(&Request { tier: None, ..required.clone() }).unwrap();
    assert_eq!((outcome.tier, &outcome.written["out"]), (Tier::Cpu, &json!([1])));
    assert!(outcome.passed_over[0].1.contains("`gain`"), "{outcome:?}");
    assert_eq!(program.run(&required).unwrap_err().kind, ErrorKind::Unsupported);
    assert!(program.wgsl().contains("// `f` stays on the CPU: "));
}

#[test]
fn a_workgroup_beyond_the_device_is_no_fault_of_the_program() {
    let program = check("const WIDTH: override<u32> = 4; @compute([WIDTH]) export function f() {}");
    let request =
        Request { constants: vec![("WIDTH".to_owned(), json!(50_000))], ..request("f", json!({}), Tier::WebGpu) };
    if has_gpu() {
        let error = program.run(&request).unwrap_err();
        assert!(error.kind == ErrorKind::Unavailable && error.message.contains("needs 50000 invocations"), "{error:?}");
    }
}

#[test]
fn sample_arguments_fit_their_function() {
    let program = check(
        "declare const gain: uniform<f32>; declare const idle: uniform<f32>;
         export function f(v: vec2): f32 { return v.y * gain; }",
    );
    let args = Json::from(sample_arguments(&program.analysis(), "f").unwrap());
    assert_eq!(args, json!({ "v": [1.0, 2.0], "gain": 2.0 }));
    assert_eq!(program.run_cpu("f", args).result, Some(json!(4.0)));
}

#[test]
fn kernel_bindings_leave_the_authors_slots_alone() {
    let program = check(
        "export function f(ys: array<f32>) { ys.fill(1.); }
         export function g(ys: array<f32>) { ys.fill(2.); }
         declare const ys: storage<array<f64>, \"read_write\">;
         @compute([1]) export function main() { ys[0] *= ys[1]; }",
    );
    let wgsl = program.wgsl();
    assert!(wgsl.contains("@group(0) @binding(0) var<storage, read_write> ys:"), "{wgsl}");
    assert!(wgsl.contains("@group(0) @binding(1) var _fp64:"), "{wgsl}");
    assert_eq!(wgsl.matches("@compute").count(), 3);
}

#[test]
fn the_passes_of_each_kind_of_loop_are_for_reading() {
    let names = ["update(", "sum(", "histogram(", "filter(", "product(", "transpose(", "timesVector("];
    let routines = include_str!("../../benches/gpu/routines.shade.ts").split("\n\n");
    let source: String = routines.filter(|text| names.iter().any(|name| text.contains(&format!(" {name}")))).collect();
    insta::assert_snapshot!(check(&source).wgsl());
}

fn fusions(source: &str) -> Vec<Fusion> {
    let plans = plans(&check(source).analysis(), PlanOptions { fuses: true, ..PlanOptions::default() });
    plans.into_iter().map(|plan| plan.gpu.unwrap().fusion.unwrap()).collect()
}

/// As a runtime does it, but with no binding shared.
fn splice(calls: &[&Linkable]) -> String {
    let mut text = String::new();
    for (group, call) in calls.iter().enumerate() {
        let mut own: String = call.types.iter().map(|it| it.code.clone() + "\n").collect();
        for (binding, it) in call.bindings.iter().enumerate() {
            let space = match it.kind {
                BindingKind::Uniform => "<uniform>",
                BindingKind::Storage { access: Access::Read } => "<storage>",
                BindingKind::Storage { .. } => "<storage, read_write>",
                _ => "",
            };
            own += &format!("@group({group}) @binding({binding}) var{space} {}: {};\n", it.name, it.r#type);
        }
        let earlier = group.checked_sub(1).map(|earlier| format!("c{earlier}_iteration(k);")).unwrap_or_default();
        own += &format!("fn $earlier(k: u32) {{ {earlier} }}\n{}", call.code);
        own += if group + 1 == calls.len() { &call.entry } else { "" };
        text += &own.replace('$', &format!("c{group}_"));
    }
    text
}

#[test]
fn loop_bodies_link_into_one_shader() {
    let fusions = fusions(
        "interface P { at: f64; }
         function iteration(main: f64): f64 { return main * main; }
         export function f(ps: array<P>) { for (const p of ps) p.at = iteration(p.at); }
         export function g(ps: array<P>, xs: array<f32>): f32 {
           let s = 0.; for (let i: u32 = 0; i < ps.length; i++) s += f32(ps[i].at) * xs[0]; return s;
         }",
    );
    let [Fusion::Linkable(first), Fusion::Linkable(second)] = &fusions[..] else { panic!("{fusions:#?}") };
    let accesses =
        |call: &Linkable| call.arrays.iter().map(|it| (it.parameter, it.writes, it.at_counter)).collect::<Vec<_>>();
    assert_eq!((accesses(first), accesses(second)), (vec![(0, true, true)], vec![(0, false, true), (1, false, false)]));
    let text = splice(&[first, second]);
    assert!(text.contains("fn c1_main(") && text.contains("  c1_earlier(k);"), "{text}");
    naga_targets::validate(&Shader { text, ..Shader::default() }).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn a_loop_that_shares_no_dispatch_says_why() {
    for (body, why) in [
        ("ys.fill(1); ys.fill(2);", "`f` has more than one loop"),
        ("for (const x of xs) ys[x] += 1;", "`f` scatters"),
        ("for (const x of xs) ys.push(x);", "`f` pushes"),
        ("for (let i: u32 = 0; i < xs[0]; i++) ys[i] = 1;", "`f` has a device range"),
        ("ys.fill(1); ys[0] = 2;", "`f` has a store after its loop"),
    ] {
        let fusions = fusions(&format!("export function f(xs: array<u32>, ys: array<u32>) {{ {body} }}"));
        assert_eq!(fusions, [Fusion::Alone { why: why.to_owned() }]);
    }
}
