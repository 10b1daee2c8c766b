//! The loop proof. Its verdicts and values are tested by `test-fixtures/kernels`.

mod fixes;
mod generate;
mod natural;
mod property;
mod replay;
mod schedules;

use typeshade_compiler::{Severity, Tier};

use crate::support::{check, check_portable, repository};

/// The messages are the product, so each one is read when it changes.
#[test]
fn refusals_explain_themselves() {
    let by_dialect = ["refused-control", "refused-elements", "refused-variables", "no-gpu-form"];
    let by_schedule = ["sequential", "cancellation"];
    for name in by_dialect.into_iter().chain(by_schedule) {
        let is_portable = by_dialect.contains(&name);
        let folder = if is_portable { "portable" } else { "kernels" };
        let source = std::fs::read_to_string(repository().join(format!("test-fixtures/{folder}/{name}.shade.ts")));
        let mut checked = if is_portable { check_portable(&source.unwrap()) } else { check(&source.unwrap()) };
        checked.findings.retain(|finding| finding.severity < Severity::Hint);
        insta::assert_snapshot!(name, checked.render());
    }
}

#[test]
fn a_function_with_an_error_is_not_proved_and_loses_every_tier() {
    let checked = check(
        "function broken(x: f32): f32 { return missing; }
         export function calls(xs: array<f32>) { for (const x of xs) xs[0] = broken(x); }
         export function sound(xs: array<f32>) { xs.fill(1); }",
    );
    assert_eq!(checked.rules(), ["unknown-name"]);
    for tier in Tier::ALL {
        assert_eq!(checked.verdicts("calls").lost(tier).unwrap().reason, "it calls `broken`, which has an error");
        assert!(checked.verdicts("sound").runs(tier));
    }
}

#[test]
fn an_index_that_doubles_with_each_const_stays_cheap() {
    let doublings: String = (1..=60).map(|k| format!("const k{k} = k{0} * k{0} + k{0} + w;", k - 1)).collect();
    let checked = check(&format!(
        "export function f(w: u32, out: array<u32>) {{
           for (let i: u32 = 0; i < 9; i++) {{ const k0 = i; {doublings} out[k60] = out[i]; }}
         }}"
    ));
    assert_eq!(checked.rules(), ["read-own-element"]);
}
