//! Properties of random well-typed programs: one that checks clean builds, the GPU gives the interpreter's answers, and
//! the interpreter gives JavaScript's. Their floats are small whole numbers, so every answer is exact.
//!
//! `TYPESHADE_PROGRAMS` sets how many are tried, or with `FIRST..END` which seeds. `TYPESHADE_GENERATED_DIR` names a
//! folder that gets each program as a fixture.

mod expression;
mod program;
mod statement;
mod types;

use std::io::{BufRead, BufReader, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio};

use serde_json::json;
use typeshade_compiler::{BuildOptions, Tier};
use typeshade_exec::json::first_difference;
use typeshade_exec::run::{Fp64Flavor, Outcome, Request};

use self::program::{Program, Subset};
use crate::fixtures::{assignments, keep_as_fixture};
use crate::support::{Checked, MAIN, check_files, has_gpu, repository, request, skip};

/// The generator does not track sharing, fold constants or know what wraps, so these rules may rightly refuse a program.
const FAIR_REFUSALS: [&str; 5] =
    ["unsigned-wrap", "reference-alias", "read-only-write", "shared-copy", "invalid-constant"];

/// The programs have `@inout` on objects, which would otherwise be a sign of code that is written for copies.
const SETTINGS: (&str, &str) = ("typeshade.toml", "objects = \"references\"");

#[test]
fn clean_programs_build_and_agree_with_the_interpreter() {
    for_each_clean(Subset::All, 30, agrees_with_the_gpu);
}

/// Both tiers share the lowering and the object pass, so only another implementation can judge those.
#[test]
fn objects_behave_as_in_javascript() {
    let script = repository().join("crates/typeshade/tests/it/generated/as-javascript.mjs");
    let spawned = Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let Ok(mut node) = spawned.inspect_err(|error| skip("Node.js", &error.to_string())) else { return };
    let (mut questions, mut answers) =
        (node.stdin.take().unwrap(), BufReader::new(node.stdout.take().unwrap()).lines());
    for_each_clean(Subset::JavaScript, 200, |program, checked, _| {
        writeln!(questions, "{}", json!({ "source": program.source, "args": program.args })).unwrap();
        let expected = answers.next().unwrap().unwrap();
        let got = checked.run_cpu("main", program.args.clone()).result.unwrap().to_string();
        if got == expected { Ok(()) } else { Err(format!("it gives {got}, and JavaScript {expected}")) }
    });
    drop(questions);
    node.wait().unwrap();
}

fn for_each_clean(
    subset: Subset,
    quick_count: u64,
    mut judge: impl FnMut(&Program, &Checked, u64) -> Result<(), String>,
) {
    let seeds = std::env::var("TYPESHADE_PROGRAMS").map_or(0..quick_count, |text| {
        let (first, end) = text.split_once("..").unwrap_or(("0", &text));
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (mut clean, mut failures) = (0, Vec::new());
    for seed in seeds.clone() {
        let program = Program::generate(seed, subset);
        let attempt = || {
            let checked = check_files(&[(MAIN, &program.source), SETTINGS]);
            if is_clean(&checked)? {
                clean += 1;
                judge(&program, &checked, seed)?;
            }
            Ok(())
        };
        if let Err(fault) = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Err("it panicked".to_owned())) {
            println!("seed {seed}: {fault}\n{}\nwith {}", program.source, program.args);
            failures.push(seed);
        }
    }
    let count = seeds.end - seeds.start;
    println!("{clean} of {count} programs were clean");
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    assert!(count < 20 || clean * 3 >= count, "too few programs were clean");
}

fn is_clean(checked: &Checked) -> Result<bool, String> {
    let problems = checked.problems();
    match problems.iter().find(|it| !FAIR_REFUSALS.contains(&it.rule.name())) {
        Some(it) => Err(format!(
            "line {}: {} at `{}`: {}",
            checked.line(it.at),
            it.rule.name(),
            checked.text(it.at),
            it.message
        )),
        None => Ok(problems.is_empty()),
    }
}

fn agrees_with_the_gpu(program: &Program, checked: &Checked, seed: u64) -> Result<(), String> {
    let fp64_flavor = if seed.is_multiple_of(2) { Fp64Flavor::Float } else { Fp64Flavor::Integer };
    let options = BuildOptions { fp64_flavor, ..BuildOptions::default() };
    checked.project.build(checked.root, &options).map_err(|error| format!("it does not build: {error}"))?;
    let run = |tier: Tier| {
        let request = Request { fp64_flavor, ..request("main", program.args.clone(), tier) };
        let Outcome { result, written, .. } =
            checked.run(&request).map_err(|it| format!("on {}: {it}", tier.title()))?;
        Ok::<_, String>(json!({ "result": result, "written": written }))
    };
    let expected = run(Tier::Cpu)?;
    let [given, written] = [&program.args, &expected["written"]].map(|it| assignments(it.as_object().unwrap()));
    let result = if expected["result"].is_null() { String::new() } else { expected["result"].to_string() };
    let call =
        format!("//> main {given} @fp64=\"{}\" => {result} {written}", format!("{fp64_flavor:?}").to_lowercase());
    keep_as_fixture(&format!("program{seed}"), &format!("{}{call}\n", program.source));
    if has_gpu()
        && let Some(it) = first_difference("", &expected, &run(Tier::WebGpu)?, 0.0)
    {
        return Err(format!("`{}` is {} on the CPU and {} on WebGPU", it.path, it.left, it.right));
    }
    Ok(())
}
