//! A fix that `--fix` applies keeps every type and value, and the program still checks clean.
//!
//! `TYPESHADE_FIXABLE` sets how many programs are generated, and `TYPESHADE_FIRST_FIXABLE` the seed of the first.

mod generate;

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use typeshade_compiler::{CheckOptions, Tier, apply_edits};

use self::generate::Program;
use crate::support::{Checked, MAIN, check_files, check_portable, with_directive};

/// With `objects` chosen, `--fix` also rewrites `@inout`.
fn check_with_settings(source: &str) -> Checked {
    let library = with_directive("export const SPARE = 3; export function spare(x: f32): f32 { return x; }");
    check_files(&[
        (MAIN, source),
        ("typeshade.toml", "objects = \"references\"\nportable = true"),
        ("library.shade.ts", &library),
    ])
}

fn values(checked: &Checked, args: &Json) -> String {
    let outcome = checked.run_cpu("f", args.clone());
    format!("{:?} {}", outcome.result, Json::from(outcome.written))
}

fn with_every_fix(mut checked: Checked) -> String {
    checked.project.fix(&[checked.root], &CheckOptions::default());
    checked.project.text(checked.root).to_owned()
}

#[test]
fn generated_programs_keep_their_values() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, count) = (setting("TYPESHADE_FIRST_FIXABLE", 0), setting("TYPESHADE_FIXABLE", 150));
    let mut applied = BTreeSet::new();
    for seed in first..first + count {
        let Program { source, args } = Program::new(seed);
        let before = check_with_settings(&source);
        assert!(!before.findings.iter().any(|it| it.is_error()), "seed {seed}:\n{source}\n{}", before.render());
        let (expected, warnings) = (values(&before, &args), before.problems().len());

        // Each fix alone too, as an editor applies it, with nothing to take a bad one back.
        let mut texts = BTreeSet::new();
        for finding in &before.findings {
            for fix in finding.fixes.iter().filter(|fix| fix.is_safe) {
                applied.insert((finding.rule.name(), fix.title.split(' ').next().unwrap().to_owned()));
                texts.insert(apply_edits(before.project.lines(before.root), &fix.edits));
            }
        }
        texts.insert(with_every_fix(before));
        for text in texts {
            let after = check_with_settings(&text);
            let story = format!("seed {seed}:\n{source}\nbecame\n{text}\n{}", after.render());
            assert!(after.problems().len() <= warnings && !after.findings.iter().any(|it| it.is_error()), "{story}");
            assert_eq!(values(&after, &args), expected, "{story}");
        }
    }
    let kinds = [
        ("old-spelling", "Update"),
        ("reduction-shape", "Declare"),
        ("reduction-shape", "Write"),
        ("unused", "Remove"),
        ("write-own-element", "Write"),
    ];
    if count >= 150 {
        assert_eq!(applied, kinds.map(|(rule, verb)| (rule, verb.to_owned())).into());
    }
}

const LOOP: &str = "for (let i = 0; i < xs.length; i++)";

/// `--fix` must put `f` on the GPU, where it gives what it gave before.
#[track_caller]
fn assert_fixed(source: &str, args: &Json, wanted: &str) {
    let before = check_portable(source);
    let expected = before.run_cpu("f", args.clone());
    let text = with_every_fix(before);
    let after = check_portable(&text);
    assert!(text.contains(wanted) && after.assert_clean().verdicts("f").runs(Tier::WebGpu), "{text}");
    for outcome in [Some(after.run_cpu("f", args.clone())), after.run_gpu("f", args.clone())].into_iter().flatten() {
        assert_eq!((&outcome.result, &outcome.written), (&expected.result, &expected.written), "{text}");
    }
}

#[test]
fn a_variable_that_moves_keeps_its_type() {
    let halves =
        format!("export function f(xs: array<f32>) {{ let t = u32(0); {LOOP} {{ t = 7; xs[i] = f32(t / 2); }} }}");
    assert_eq!(check_portable(&halves).run_cpu("f", json!({ "xs": [0] })).written["xs"], json!([3.0]));
    assert_fixed(&halves, &json!({ "xs": [0] }), "let t: u32 = 7;");
    let doubles = format!(
        "export function f(xs: array<f32>, out: array<f32>) {{
           let t = f64(0);
           {LOOP} {{ t = xs[i]; t += 1 / 1073741824; out[i] = f32(t - xs[i]); }}
         }}"
    );
    assert_fixed(&doubles, &json!({ "xs": [1], "out": [0] }), "let t: f64 = xs[i];");
    let keys = format!(
        "export function f(xs: array<f32>, start: 'up' | 'down') {{
           let way = start;
           {LOOP} {{ way = xs[i] > 0 ? 'up' : 'down'; xs[i] = way === 'up' ? 1 : -1; }}
         }}"
    );
    assert_fixed(&keys, &json!({ "xs": [4, -4], "start": "up" }), "const way: \"down\" | \"up\" =");
}

#[test]
fn a_reduction_avoids_a_name_that_hides_its_function() {
    let body = format!("let s: i32 = 0; {LOOP} if (xs[i] > s) s = xs[i]; return s + max;");
    for (above, inside) in [("", "const max = 100;"), ("const max = 100;", ""), ("const max: i32 = 100;", "")] {
        let source = format!("{above} export function f(xs: array<i32>): i32 {{ {inside} {body} }}");
        assert_fixed(&source, &json!({ "xs": [3, 9, 4] }), "s = Math.max(s, xs[i]);");
    }
}

#[test]
fn a_fix_follows_a_name_that_is_declared_later() {
    let function = format!(
        "export function f(xs: array<i32>): i32 {{ let s: i32 = 0; {LOOP} if (xs[i] > s) s = xs[i]; return s; }}"
    );
    let mut checked = check_portable(&function);
    assert!(checked.fixed("reduction-shape").contains("s = max("));
    checked.project.set_text(MAIN, with_directive(&format!("{function}\nexport const max = 100;")));
    assert!(Checked::new(checked.project, MAIN).fixed("reduction-shape").contains("s = Math.max("));
}

#[test]
fn no_fix_turns_a_warning_into_an_error() {
    let source = format!(
        "@workgroup_size([64]) export function f(xs: array<i32>): i32 {{ let s: i32 = 0; {LOOP} s -= xs[i]; return s; }}"
    );
    assert!(check_portable(&source).finding("reduction-shape").fixes.is_empty());
}
