//! Judges the dialect's rules by the interpreter's trace, which knows nothing of it, and every tier by program order.
//!
//! `TYPESHADE_LOOPS` sets how many loops, and `TYPESHADE_FIRST_LOOP` the seed of the first.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value as Json};
use typeshade_analysis::kernel::{Proof, Refusal, Verdict, Witness, WriteForm};
use typeshade_compiler::{Analysis, Tier, threads};
use typeshade_diagnostics::Rule;
use typeshade_exec::interpret::{Access, AccessKind, Interpreter, Limits, LoopTrace};
use typeshade_exec::json::{from_json, to_json};
use typeshade_ir::{ExportKind, FunctionId, HostShape, Root};

use super::generate::{Expected, PRELUDE, Sample};
use crate::fixtures::{assignments, keep_as_fixture};
use crate::support::{Checked, check_portable, has_gpu, request};

const LOOPS_IN_A_FILE: usize = 20;

#[test]
fn random_loops_are_judged_rightly() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, count) = (setting("TYPESHADE_FIRST_LOOP", 0), setting("TYPESHADE_LOOPS", 300));
    let mut seen: BTreeMap<&str, u32> = BTreeMap::new();
    let has_gpu = has_gpu();
    for seeds in Vec::from_iter(first..first + count).chunks(LOOPS_IN_A_FILE) {
        let samples: Vec<Sample> = seeds.iter().map(|&seed| Sample::new(seed)).collect();
        let source = samples.iter().fold(PRELUDE.to_owned(), |text, sample| text + sample.source.as_str());
        let checked = check_portable(&source);
        assert!(!checked.findings.iter().any(|it| it.is_error()), "{source}\n{}", checked.render());
        let mut calls = Vec::new();
        for mut sample in samples {
            let mut note = |event| *seen.entry(event).or_default() += 1;
            if let Err(fault) = judge(&checked, &mut sample, has_gpu, &mut calls, &mut note) {
                panic!("{fault}\n{}", sample.source);
            }
        }
        keep_as_fixture(&format!("portable/loops{}", seeds[0]), &(source + calls.concat().as_str()));
    }
    println!("{count} loops: {seen:#?}");
    if count >= 300 {
        let rules = Rule::ALL.iter().filter(|rule| rule.code() == "TS8070").map(|rule| rule.name());
        for event in rules
            .chain(["accepted", "witness", "refused at the call", "an index outside, and the same answer"])
            .chain(has_gpu.then_some("equal on the GPU"))
        {
            assert!(seen.contains_key(event), "no loop was `{event}`");
        }
    }
}

fn judge(
    checked: &Checked,
    sample: &mut Sample,
    has_gpu: bool,
    calls: &mut Vec<String>,
    note: &mut impl FnMut(&'static str),
) -> Result<(), String> {
    let analysis = checked.analysis();
    let ExportKind::Function { id, .. } = analysis.module.export(&sample.name).unwrap().kind else { unreachable!() };
    let verdict = &analysis.kernels[&id].dialect.loops[0].verdict;
    let found = match verdict {
        Verdict::Proved(_) => Expected::Accepted,
        Verdict::Refused(refusal) => Expected::Refused(refusal.rule.name()),
    };
    if ![found, Expected::Unknown].contains(&sample.expected) {
        return Err(format!("expected {:?}, and found {found:?}", sample.expected));
    }
    if let Verdict::Refused(Refusal { rule, witness }) = verdict {
        note(rule.name());
        if let Some(witness) = witness {
            note("witness");
            let arguments = sample.arguments(witness.writer.counter.max(witness.other.counter) as u32);
            confirm(witness, *rule, &Run::of(&analysis, id, &arguments).trace)?;
        }
    }
    // The interpreter runs no barrier outside an entry.
    if found == Expected::Refused("no-sync") {
        return Ok(());
    }
    let arguments = sample.arguments(0);
    let in_order = Run::of(&analysis, id, &arguments);
    if let Verdict::Proved(proof) = verdict {
        note("accepted");
        let kernel = &analysis.kernels[&id];
        if let (None, Some(obstacle)) = (&kernel.dialect.obstacle, &kernel.own_obstacle) {
            return Err(format!("the dialect accepts it, and it has no schedule: {}", obstacle.reason));
        }
        has_no_conflict(proof, &in_order.trace)?;
    }
    let awkward = sample.awkward_arguments();
    let call = Call { checked, name: &sample.name, has_gpu };
    calls.extend(call.compare(arguments, &in_order, Arguments::Fitting, note)?);
    let in_order = Run::of(&analysis, id, &awkward);
    calls.extend(call.compare(awkward, &in_order, Arguments::Awkward, note)?);
    Ok(())
}

#[derive(PartialEq)]
enum Arguments {
    Fitting,
    Awkward,
}

struct Call<'a> {
    checked: &'a Checked,
    name: &'a str,
    has_gpu: bool,
}

impl Call<'_> {
    /// Each tier gives the answer of program order, or each refuses the call for a reason that the trace bears out.
    /// Gives the call as a fixture's comment.
    fn compare(
        &self,
        arguments: Map<String, Json>,
        in_order: &Run,
        kind: Arguments,
        note: &mut impl FnMut(&'static str),
    ) -> Result<Option<String>, String> {
        let given = Json::from(arguments.clone());
        let run = |tier| {
            let outcome = self.checked.run(&request(self.name, given.clone(), tier));
            outcome.map(|it| (it.result.unwrap(), it.written)).map_err(|it| it.message)
        };
        let cpu = run(Tier::Cpu);
        let has_gpu_form = self.checked.verdicts(self.name).runs(Tier::WebGpu);
        if self.has_gpu && has_gpu_form {
            let gpu = run(Tier::WebGpu);
            if cpu != gpu {
                return Err(format!("with {given}\nthe CPU gives {cpu:?}\nthe GPU gives {gpu:?}"));
            }
            note("equal on the GPU");
        }
        let expected = match &cpu {
            Ok((result, written)) => {
                let differs = |(name, value): (&String, &Json)| in_order.arguments[name] != *value;
                if result[0] != in_order.result[0] || written.iter().any(differs) {
                    return Err(format!(
                        "with {given}\nthe CPU gives {cpu:?}\nand program order {:?}",
                        in_order.arguments
                    ));
                }
                if in_order.leaves_an_array() {
                    note("an index outside, and the same answer");
                }
                format!("{result} {}", assignments(written))
            }
            Err(message) => {
                // A write under a condition on the data is refused whether or not it would have happened.
                let is_write = message.contains(" writes `") && self.source_has_condition();
                let is_stride = message.contains("stride") && kind == Arguments::Awkward;
                if !(in_order.leaves_an_array() || is_write || is_stride) {
                    return Err(format!("with {given}\nthe call is refused for nothing: {message}"));
                }
                note("refused at the call");
                format!(
                    "fails {}",
                    Json::from(format!("`{}`", message.split('`').nth(if is_stride { 3 } else { 1 }).unwrap()))
                )
            }
        };
        let is_portable = has_gpu_form && !arguments.contains_key("image");
        Ok(is_portable.then(|| format!("//> {} {} => {expected}\n", self.name, assignments(&arguments))))
    }

    fn source_has_condition(&self) -> bool {
        let text = self.checked.project.text(self.checked.root);
        let function = text.split("export function ").find(|it| it.starts_with(&format!("{}(", self.name))).unwrap();
        ["if (", "switch (", "x < keys", "x += i"].iter().any(|word| function.contains(word))
    }
}

/// A call in program order.
struct Run {
    trace: LoopTrace,
    result: Json,
    /// Each as the call leaves it.
    arguments: Map<String, Json>,
    lengths: HashMap<Root, usize>,
}

impl Run {
    fn of(analysis: &Analysis, id: FunctionId, arguments: &Map<String, Json>) -> Self {
        let function = &analysis.module[id];
        let locals = function.params.iter().map(|param| &function[param.local]);
        let values = (locals.clone())
            .map(|it| from_json(&it.name, &arguments[it.name.as_str()], &it.ty, &HostShape::Plain).unwrap())
            .collect();
        threads::on_big_stack(|| {
            let mut interpreter = Interpreter::new(&analysis.module, Limits::default()).with_kernels(&analysis.kernels);
            let (returned, mut loops) =
                interpreter.trace(id, values, &[analysis.kernels[&id].dialect.loops[0].header]).unwrap();
            let result = to_json(&returned.result, &function.result, &HostShape::Plain);
            let after = locals.clone().zip(&returned.arguments);
            let after = after.map(|(it, value)| (it.name.to_string(), to_json(value, &it.ty, &HostShape::Plain)));
            let length = |local| Some((Root::Local(local), arguments[function[local].name.as_str()].as_array()?.len()));
            let lengths = function.params.iter().filter_map(|param| length(param.local)).collect();
            Self { trace: loops.remove(0), result, arguments: after.collect(), lengths }
        })
    }

    fn leaves_an_array(&self) -> bool {
        self.trace.iterations.iter().flatten().any(|access| match (self.lengths.get(&access.root), access.element) {
            (Some(&length), Some(element)) => !(0..length as i64).contains(&element),
            _ => false,
        })
    }
}

fn confirm(witness: &Witness, rule: Rule, trace: &LoopTrace) -> Result<(), String> {
    let does = |iteration: u32, kind| {
        let access = Access { root: Root::Local(witness.array), element: Some(witness.element), kind };
        trace.iterations.get(iteration as usize).is_some_and(|accesses| accesses.contains(&access))
    };
    let other = if rule == Rule::WriteOwnElement { AccessKind::Write } else { AccessKind::Read };
    let Witness { writer, other: second, .. } = witness;
    let holds = writer.number != second.number && does(writer.number, AccessKind::Write) && does(second.number, other);
    if holds { Ok(()) } else { Err(format!("the trace does not show {witness:?}")) }
}

/// Iterations may meet only where they combine, and then each reads a value only to write it back.
fn has_no_conflict(proof: &Proof, trace: &LoopTrace) -> Result<(), String> {
    let scattered = proof.writes().filter(|(_, it)| matches!(it.form, WriteForm::Scatter(_))).map(|(array, _)| array);
    let combined: Vec<Root> = proof.reductions.iter().map(|it| it.variable).chain(scattered).map(Root::Local).collect();
    let mut places: HashMap<_, Vec<(usize, AccessKind)>> = HashMap::new();
    let all = || {
        trace.iterations.iter().enumerate().flat_map(|(number, accesses)| accesses.iter().map(move |it| (number, it)))
    };
    let appended: Vec<Root> = all().filter(|(_, it)| it.kind == AccessKind::Append).map(|(_, it)| it.root).collect();
    for (number, access) in all().filter(|(_, it)| it.kind != AccessKind::Append) {
        if appended.contains(&access.root) {
            return Err(format!("iteration {number} has {access:?} on what the loop appends to"));
        }
        places.entry((access.root, access.element)).or_default().push((number, access.kind));
    }
    for (place, uses) in places.iter().filter(|(_, uses)| uses.iter().any(|(_, kind)| *kind == AccessKind::Write)) {
        let is_private = uses.iter().all(|(number, _)| *number == uses[0].0);
        let only_combines =
            uses.chunks(2).all(|pair| matches!(pair, [(a, AccessKind::Read), (b, AccessKind::Write)] if a == b));
        if !(is_private || combined.contains(&place.0) && only_combines) {
            return Err(format!("iterations meet at {place:?}: {uses:?}"));
        }
    }
    Ok(())
}
