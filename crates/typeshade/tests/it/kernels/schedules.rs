//! Judges the schedules of random functions: by a trace of their steps, and by program order on every tier.
//!
//! `TYPESHADE_LOOPS` sets how many functions, and `TYPESHADE_FIRST_LOOP` the seed of the first.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Map, Value as Json};
use typeshade_codegen::plan::{PlanOptions, plans};
use typeshade_compiler::{Severity, Tier, threads};
use typeshade_exec::json::{from_json, to_json};
use typeshade_exec::run::{Request, Tuning};
use typeshade_ir::{ExportKind, HostShape};

use super::natural::{FAMILIES, PRELUDE, Sample};
use super::replay;
use crate::fixtures::{assignments, keep_as_fixture};
use crate::support::{Checked, check, has_gpu, request};

const CALLS: usize = 3;
const FUNCTIONS_IN_A_FILE: usize = 20;
/// Some loops are too long to be worth running.
const STEP_LIMIT: u64 = 20_000;
const MOST_FAULTS: usize = 12;

#[test]
fn random_schedules_keep_program_order() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, count) = (setting("TYPESHADE_FIRST_LOOP", 0), setting("TYPESHADE_LOOPS", 300));
    let (mut seen, mut faults, has_gpu) = (BTreeMap::<String, u32>::new(), Vec::new(), has_gpu());
    for seeds in Vec::from_iter(first..first + count).chunks(FUNCTIONS_IN_A_FILE) {
        let mut fixture = PRELUDE.to_owned();
        for &seed in seeds.iter().filter(|_| faults.len() < MOST_FAULTS).collect::<Vec<_>>() {
            let mut sample = Sample::new(seed);
            let judged = catch_unwind(AssertUnwindSafe(|| {
                judge(&mut sample, has_gpu, &mut |it| *seen.entry(it).or_default() += 1)
            }));
            match judged.unwrap_or_else(|_| Err("it panicked".to_owned())) {
                Ok(calls) if calls.is_empty() => {}
                Ok(calls) => fixture.extend([sample.source, calls]),
                Err(fault) => faults.push(format!("{fault}\n{}", sample.source)),
            }
        }
        keep_as_fixture(&format!("schedules{}", seeds[0]), &fixture);
    }
    println!("{count} functions: {seen:#?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for family in FAMILIES.iter().filter(|_| count >= 300) {
        assert!(seen.contains_key(&format!("{family} accepted")), "no `{family}` was accepted");
    }
    assert!(count < 300 || seen.keys().filter(|event| event.ends_with(" refused")).count() >= FAMILIES.len() / 2);
}

/// Gives the calls that a GPU takes, as a fixture's comments.
fn judge(sample: &mut Sample, has_gpu: bool, note: &mut dyn FnMut(String)) -> Result<String, String> {
    let checked = check(&format!("{PRELUDE}{}", sample.source));
    match checked.findings.iter().find(|it| it.is_error()).map(|it| it.rule.name()) {
        // Some patterns count below zero in a `u32`.
        Some("unsigned-wrap") => return Ok(String::new()),
        Some(_) => return Err(checked.render()),
        None => {}
    }
    let verdicts = checked.verdicts(&sample.name);
    let is_too_large = verdicts.lost(Tier::WebGpu).is_some_and(|lost| lost.reason.contains("WebGPU's default"));
    let is_warned = is_too_large
        || checked
            .findings
            .iter()
            .any(|it| it.severity <= Severity::Info && ["TS8070", "no-gpu-form"].contains(&it.rule.code()));
    if is_warned == verdicts.runs(Tier::WebGpu) {
        return Err(format!("the verdict is {:?}, with\n{}", verdicts.lost(Tier::WebGpu), checked.render()));
    }
    note(format!("{} {}", sample.family, if is_warned { "refused" } else { "accepted" }));
    let mut calls = String::new();
    for _ in (0..CALLS).filter(|_| !is_warned) {
        let arguments = sample.arguments();
        let numbers =
            arguments.iter().filter(|(_, value)| !value.is_array()).map(|(name, value)| format!("{name}={value}"));
        let numbers = numbers.collect::<Vec<_>>().join(" ");
        let call = compare(&checked, &sample.name, arguments, has_gpu, note)
            .map_err(|fault| format!("with {numbers}: {fault}"))?;
        calls = call.unwrap_or(calls);
    }
    Ok(calls)
}

fn compare(
    checked: &Checked,
    name: &str,
    arguments: Map<String, Json>,
    has_gpu: bool,
    note: &mut dyn FnMut(String),
) -> Result<Option<String>, String> {
    let run =
        |tier| checked.run(&Request { step_limit: Some(STEP_LIMIT), ..request(name, arguments.clone().into(), tier) });
    let in_order = match run(Tier::Cpu) {
        Ok(outcome) => outcome,
        Err(error) if error.message.contains(", but `") => {
            note("calls with an index outside an array".to_owned());
            return Ok(None);
        }
        Err(error) if error.message.contains("was stopped") => return Ok(None),
        Err(error) => return Err(error.message),
    };
    let analysis = checked.analysis();
    let ExportKind::Function { id, .. } = analysis.module.export(name).unwrap().kind else { unreachable!() };
    let function = &analysis.module[id];
    let locals = || function.params.iter().map(|param| &function[param.local]);
    let values = locals()
        .map(|it| from_json(&it.name, &arguments[it.name.as_str()], &it.ty, &HostShape::Plain).unwrap())
        .collect();
    let replayed = threads::on_big_stack(|| replay::run(&analysis, id, values))?;
    let on_gpu = has_gpu.then(|| run(Tier::WebGpu));
    let Some(replayed) = replayed else {
        note("calls that fail a premise".to_owned());
        return if matches!(on_gpu, Some(Ok(_))) {
            Err("a premise fails, and the GPU takes the call".to_owned())
        } else {
            Ok(None)
        };
    };
    let after = locals()
        .zip(&replayed.arguments)
        .map(|(it, value)| (it.name.to_string(), to_json(value, &it.ty, &HostShape::Plain)));
    let result = to_json(&replayed.result, &function.result, &HostShape::Plain);
    let same = |who: &str, result: Option<&Json>, after: &Map<String, Json>| {
        let written = in_order.written.iter().map(|(name, value)| (name.as_str(), value, &after[name]));
        let mut all = written.chain([("result", in_order.result.as_ref().unwrap(), result.unwrap())]);
        let difference =
            all.find_map(|(name, left, right)| typeshade_exec::json::first_difference(name, left, right, 0.0));
        difference.map_or(Ok(()), |it| Err(format!("{who} gives {} for {}, and not {}", it.right, it.path, it.left)))
    };
    same("the schedule", Some(&result), &after.collect())?;
    note("calls traced with no conflict".to_owned());
    match on_gpu {
        None => {}
        // The host tests the premises of a branch that only the device decides.
        Some(Err(error)) if error.message.contains("only if") || error.message.contains("could wrap") => {
            note("calls that fail a premise".to_owned());
            return Ok(None);
        }
        Some(Err(error)) => return Err(error.message),
        Some(Ok(outcome)) => {
            same("the GPU", outcome.result.as_ref(), &outcome.written)?;
            note("calls equal on the GPU".to_owned());
            if !plans(&analysis, PlanOptions::default())[0].gpu.as_ref().unwrap().tuned.is_empty() {
                let tuned = Request { tuning: Tuning::Always, ..request(name, arguments.clone().into(), Tier::WebGpu) };
                let outcome = checked.run(&tuned).map_err(|error| error.message)?;
                same("a tuned pass", outcome.result.as_ref(), &outcome.written)?;
                note("calls equal in tuned passes".to_owned());
            }
        }
    }
    Ok(Some(format!("//> {name} {} => {result} {}\n", assignments(&arguments), assignments(&in_order.written))))
}
