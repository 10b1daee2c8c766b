//! Two properties of random well-typed programs: one that checks clean builds, and the GPU gives the interpreter's
//! answers. Their floats are small whole numbers, so every answer is exact.
//!
//! `TYPESHADE_PROGRAMS` sets how many are tried, or with `FIRST..END` which seeds. `TYPESHADE_PROGRAMS_DIR` names a
//! folder that gets each program and its arguments.

mod expression;
mod program;
mod statement;
mod types;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use typeshade_compiler::{BuildOptions, Tier};
use typeshade_exec::json::first_difference;
use typeshade_exec::run::{Fp64Flavor, Outcome, Request};

use self::program::Program;
use crate::support::{check, has_gpu, request};

const QUICK_SEEDS: Range<u64> = 0..30;

/// The generator does not track sharing or fold constants, so these rules may rightly refuse a program.
const FAIR_REFUSALS: [&str; 3] = ["reference-alias", "shared-copy", "invalid-constant"];

#[test]
fn clean_programs_build_and_agree_with_the_interpreter() {
    let seeds = std::env::var("TYPESHADE_PROGRAMS").map_or(QUICK_SEEDS, |text| {
        let (first, end) = text.split_once("..").unwrap_or(("0", &text));
        first.parse().unwrap()..end.parse().unwrap()
    });
    let folder = std::env::var_os("TYPESHADE_PROGRAMS_DIR").map(PathBuf::from);
    let (mut clean, mut failures) = (0, Vec::new());
    for seed in seeds.clone() {
        let program = Program::generate(seed);
        if let Some(folder) = &folder {
            std::fs::write(folder.join(format!("{seed}.shade.ts")), &program.source).unwrap();
            std::fs::write(folder.join(format!("{seed}.args")), program.args.to_string()).unwrap();
        }
        let flavor = if seed % 2 == 0 { Fp64Flavor::Float } else { Fp64Flavor::Integer };
        match catch_unwind(AssertUnwindSafe(|| judge(&program, flavor))).unwrap_or(Err("it panicked".to_owned())) {
            Ok(is_clean) => clean += u64::from(is_clean),
            Err(fault) => {
                println!("seed {seed}: {fault}");
                failures.push(seed);
            }
        }
    }
    let count = seeds.end - seeds.start;
    println!("{clean} of {count} programs were clean, and passed");
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    assert!(count < 20 || clean * 2 >= count, "only {clean} of {count} programs were clean");
}

/// Tells whether the program is clean.
fn judge(program: &Program, fp64_flavor: Fp64Flavor) -> Result<bool, String> {
    let checked = check(&program.source);
    let problems = checked.problems();
    if let Some(it) = problems.iter().find(|it| !FAIR_REFUSALS.contains(&it.rule.name())) {
        return Err(format!(
            "line {}: {} at `{}`: {}",
            checked.line(it.at),
            it.rule.name(),
            checked.text(it.at),
            it.message
        ));
    }
    if !problems.is_empty() {
        return Ok(false);
    }
    let options = BuildOptions { fp64_flavor, ..BuildOptions::default() };
    checked.project.build(checked.root, &options).map_err(|error| format!("it does not build: {error}"))?;
    let run = |tier: Tier| {
        let request = Request { fp64_flavor, ..request("main", program.args.clone(), tier) };
        let Outcome { result, written, .. } =
            checked.run(&request).map_err(|it| format!("on {}: {it}", tier.title()))?;
        Ok::<_, String>(serde_json::json!({ "result": result, "written": written }))
    };
    let expected = run(Tier::Cpu)?;
    if has_gpu()
        && let Some(it) = first_difference("", &expected, &run(Tier::WebGpu)?, 0.0)
    {
        return Err(format!("`{}` is {} on the CPU and {} on WebGPU", it.path, it.left, it.right));
    }
    Ok(true)
}
