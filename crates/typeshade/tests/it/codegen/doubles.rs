//! The emulated `f64` against real doubles, on random operands and in both flavours.

use fastrand::Rng;
use serde_json::json;
use typeshade_codegen::Fp64Flavor;
use typeshade_compiler::Tier;
use typeshade_exec::run::Request;

use crate::support::{check, has_gpu, request};

const COUNT: usize = 4096;

/// Runs `formula` of `a` and `b` on pairs of `operands`, and compares with `exact` within a relative `bound`.
#[track_caller]
fn compare(formula: &str, operands: fn(&mut Rng) -> [f64; 2], exact: fn(f64, f64) -> f64, bound: f64) {
    if !has_gpu() {
        return;
    }
    let checked = check(&format!(
        "export function each(out: array<f64>, xs: array<f64>, ys: array<f64>): void {{
          for (let i: u32 = 0; i < out.length; i++) {{ const a = xs[i]; const b = ys[i]; out[i] = {formula}; }}
        }}"
    ));
    let mut rng = Rng::with_seed(64);
    let (xs, ys): (Vec<f64>, Vec<f64>) = (0..COUNT).map(|_| operands(&mut rng)).map(|[a, b]| (a, b)).unzip();
    for fp64_flavor in [Fp64Flavor::Float, Fp64Flavor::Integer] {
        let args = json!({ "out": vec![0; COUNT], "xs": xs, "ys": ys });
        let outcome = checked.run(&Request { fp64_flavor, ..request("each", args, Tier::WebGpu) }).unwrap();
        for (at, got) in outcome.written["out"].as_array().unwrap().iter().enumerate() {
            let (a, b) = (xs[at], ys[at]);
            let (got, wanted) = (got.as_f64().unwrap(), exact(a, b));
            let is_close = (got - wanted).abs() <= bound * wanted.abs();
            assert!(is_close, "{fp64_flavor:?}: `{formula}` of {a:e} and {b:e} is {got:e}, not {wanted:e}");
        }
    }
}

/// A number of `bits` significant bits, of either sign, whose last place is 2 to the `power`.
fn number(rng: &mut Rng, bits: u32, power: i32) -> f64 {
    let digits = rng.u64(1 << (bits - 1)..1 << bits) as f64;
    digits * 2_f64.powi(power) * if rng.bool() { 1.0 } else { -1.0 }
}

fn singles(rng: &mut Rng) -> [f64; 2] {
    [rng.i32(-14..14), rng.i32(-14..14)].map(|power| number(rng, 24, power))
}

fn pairs(rng: &mut Rng) -> [f64; 2] {
    [rng.i32(-60..-20), rng.i32(-60..-20)].map(|power| number(rng, 48, power))
}

#[test]
fn the_promised_results_are_exact() {
    compare("a + b", singles, |a, b| a + b, 0.0);
    compare("a * b", singles, |a, b| a * b, 0.0);
    compare("a - b", |rng| [rng.u32(30..44), rng.u32(1..44)].map(|bits| number(rng, bits, -20)), |a, b| a - b, 0.0);
    let factors = |rng: &mut Rng| {
        let bits = rng.u32(1..44);
        [number(rng, bits, -9), number(rng, 44 - bits, 3)]
    };
    compare("a * b", factors, |a, b| a * b, 0.0);
    let near_whole = |rng: &mut Rng| [rng.u32(1..46), 2].map(|bits| number(rng, bits, -2));
    compare("round(a) + floor(a) * 2", near_whole, |a, _| a.round_ties_even() + a.floor() * 2.0, 0.0);
}

#[test]
fn the_others_have_44_bits() {
    let bound = 2_f64.powi(-44);
    compare("a + b", pairs, |a, b| a + b, bound);
    compare("a * b", pairs, |a, b| a * b, bound);
    compare("a / b", pairs, |a, b| a / b, bound);
    compare("sqrt(abs(a))", pairs, |a, _| a.abs().sqrt(), bound);
    let angles = |rng: &mut Rng| [rng.i32(-50..-38), -45].map(|power| number(rng, 48, power));
    compare("sin(a) + cos(b) + 3", angles, |a, b| a.sin() + b.cos() + 3.0, 2_f64.powi(-40));
}
