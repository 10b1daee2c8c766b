//! What the fixtures under `indexes/` cannot show: which guards are left out, and the fix of `unsigned-wrap`.

use serde_json::json;

use crate::support::check;

fn has_guard(body: &str) -> bool {
    let source = format!(
        "const TABLE: array<f32, 8> = [0., 1., 2., 3., 4., 5., 6., 7.];
         export function f(xs: array<f32>, keys: array<u32>, w: u32, out: array<f32>) {{
           for (let i = 0; i < keys.length; i++) {{ const key = keys[i]; {body} }}
         }}"
    );
    let wgsl = check(&source).assert_clean().wgsl();
    wgsl.contains("select(f32(), ") || wgsl.contains("select(0.0f, ") || wgsl.contains("< args.out_length")
}

#[test]
fn a_range_or_a_check_makes_a_guard_needless() {
    for body in [
        "out[i] = xs[i] + xs[i + 1];",
        "if (xs[i] > 0.) out[i] = xs[i];",
        "for (let x = 0; x < w; x++) out[i * w + x] = xs[x * keys.length + i];",
        "out[i] = TABLE[key % 8] + TABLE[key & 7] + TABLE[min(key, 7)] + TABLE[key >> 29];",
        "out[i] = TABLE[clamp(i32(key) - 1, 0, 7)];",
        "for (let y = 0; y < 2; y++) for (let x = 3; x >= 0; x--) out[i] += TABLE[y * 4 + x];",
        "if (key < xs.length) out[i] = xs[key];",
        "if (xs.length === 0) continue; out[i] = xs[key % xs.length] + xs[min(key, xs.length - 1)];",
    ] {
        assert!(!has_guard(body), "{body}");
    }
}

#[test]
fn an_index_that_may_be_outside_has_a_guard() {
    for body in [
        "out[i] = xs[key];",
        "if (i > 0) out[i] = 1.;",
        "out[i] = TABLE[key % 9];",
        "out[i] = TABLE[i32(key) % 8];",
        "out[i] = xs[min(key, xs.length - 1)];",
        "if (key <= xs.length) out[i] = xs[key];",
        "if (key + 1 < xs.length) out[i] = xs[key];",
        "if (i32(key) < 8) out[i] = TABLE[i32(key)];",
        "let k = key; if (k < 8) { k += 1; out[i] = TABLE[k]; }",
        "let k = key % 8; for (let x = 0; x < w; x++) { out[i] += TABLE[k]; k = x; }",
        "for (let x = key; x < 8; x++) { x += w; out[i] += TABLE[x]; }",
        "for (let x = 0; x < i; x++) out[i] += xs[i - 2 * x];",
    ] {
        assert!(has_guard(body), "{body}");
    }
}

#[test]
fn the_fix_of_unsigned_wrap_gives_the_answer_of_javascript() {
    for (body, fixed, answer) in [
        ("out[i] = xs[Math.max(i - 1, 0)];", "xs[Math.max(i32(i) - 1, 0)]", [1, 1, 2, 3]),
        ("out[i] = i - 1 >= 0 ? xs[i - 1] : xs[0];", "i32(i) - 1 >= 0 ? xs[i - 1]", [1, 1, 2, 3]),
        ("const j = clamp(i - 2, 0, xs.length - 1); out[i] = xs[j];", "u32(clamp(i32(i) - 2, 0, i32(", [1, 1, 1, 2]),
        ("const j: u32 = i - 1; out[i] = j < 0 ? 9. : f32(j & 1);", "const j: i32 = i32(i) - 1", [9, 0, 1, 0]),
        ("out[i] = f32(abs(i - xs.length / 2));", "f32(abs(i32(i) - i32(xs.length) / 2))", [2, 1, 0, 1]),
        (
            "for (let j = i - 1; j <= i + 1; j++) if (j >= 0 && j < xs.length) out[i] += xs[j];",
            "let j = i32(i) - 1; j <= i32(i) + 1; j++) if (j >= 0 && j < i32(xs.length)) out[i] += xs[j]",
            [3, 6, 9, 7],
        ),
        ("for (let k = i; k >= 0; k -= 2) out[i] += xs[k];", "let k = i32(i); k >= 0; k -= 2", [1, 2, 4, 6]),
    ] {
        let source = format!(
            "export function f(xs: array<f32>, out: array<f32>) {{ for (let i = 0; i < xs.length; i++) {{ {body} }} }}"
        );
        let checked = check(&source);
        assert!(!checked.finding("unsigned-wrap").fixes[0].is_safe);
        let text = checked.fixed("unsigned-wrap");
        assert!(text.contains(fixed), "{text}");
        let outcome = check(&text).assert_clean().run_cpu("f", json!({ "xs": [1, 2, 3, 4], "out": [0, 0, 0, 0] }));
        assert_eq!(outcome.written["out"], json!(answer.map(f64::from)), "{text}");
    }
}
