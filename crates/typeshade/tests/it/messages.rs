//! A message uses the author's names, comes once for a mistake, and gives help that leads to a valid program.

use crate::support::{check, check_portable};

#[test]
fn a_static_field_has_its_own_name() {
    let meter = "class Meter { static total: f32 = 0; static add(x: f32) { Meter.total += x; return x; } }";
    for (rule, body) in [
        ("pure-call", "for (let i = 0; i < xs.length; i++) Meter.add(xs[i]);"),
        ("no-gpu-form", "const one = Meter.add(1); for (let i = 0; i < xs.length; i++) xs[i] = one + Meter.total;"),
    ] {
        let checked = check(&format!("{meter} export function f(xs: array<f32>) {{ {body} }}"));
        assert!(checked.finding(rule).message.contains("`Meter.total`"), "{}", checked.render());
        assert!(!format!("{} {:?}", checked.render(), checked.verdicts("f")).contains("Meter_total"));
    }
}

#[test]
fn numbers_around_a_logical_operator_are_one_mistake() {
    for value in ["scale || 1.", "(scale || other) * 2", "scale || other || 1.", "scale && 2", "!scale || (other)"] {
        let checked = check(&format!(
            "export function f(scale: f32, other: f32) {{ const chosen = {value}; return chosen * 2; }}"
        ));
        assert_eq!(checked.rules(), ["type-mismatch"], "{value}\n{}", checked.render());
    }
    let two = check("function g(on: bool) { return on; } export function f(x: f32) { return g(x) || x; }");
    assert_eq!(two.rules(), ["type-mismatch"; 2]);
}

#[test]
fn only_a_function_that_nothing_calls_is_told_to_become_a_kernel_function() {
    let helper = "function halve(xs: array<f32>) { for (let i = 0; i < xs.length; i++) xs[i] /= 2; }";
    let help = |source: &str| check_portable(source).problems()[0].help.clone().unwrap();
    assert!(help(helper).starts_with("export the function"));
    check(&format!("export {helper}")).assert_clean();

    let caller = "export function f(xs: array<f32>) { halve(xs); }";
    assert!(help(&format!("{helper} {caller}")).starts_with("take the elements that it needs"));
    assert!(help(&format!("export {helper} {caller}")).contains("a function that takes elements"));
    check(
        "function halve(x: f32) { return x / 2; }
         export function f(xs: array<f32>) { for (let i = 0; i < xs.length; i++) xs[i] = halve(xs[i]); }",
    )
    .assert_clean();
}
