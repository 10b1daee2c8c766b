//! A program at a limit of WGSL builds, and one past it is refused. `scripts/extreme-inputs` goes far beyond them.

use crate::support::check;

#[track_caller]
fn assert_limit(limit: usize, program: impl Fn(usize) -> String) {
    check(&program(limit)).assert_clean().wgsl();
    assert_eq!(check(&program(limit + 1)).rules(), ["limit"]);
}

#[test]
fn nested_blocks() {
    assert_limit(36, |depth| {
        format!(
            "export function f(x: f32) {{ {} x += 1.; {} return x; }}",
            "while (x < 9.) {".repeat(depth),
            "}".repeat(depth)
        )
    });
}

#[test]
fn listed_elements() {
    assert_limit(2047, |count| {
        format!(
            "const T: array<f32, {count}> = [{}]; export function f(i: i32) {{ return T[i]; }}",
            "1., ".repeat(count)
        )
    });
}

#[test]
fn parameters() {
    assert_limit(255, |count| {
        format!("export function f({}) {{}}", (0..count).map(|n| format!("p{n}: f32,")).collect::<String>())
    });
}
