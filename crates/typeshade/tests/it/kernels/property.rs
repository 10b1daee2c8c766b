//! Judges the proof by the interpreter's trace, which knows nothing of it, and the GPU by the interpreter.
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
use crate::support::{Checked, check, has_gpu, request};

const LOOPS_IN_A_FILE: usize = 20;

#[test]
fn random_loops_are_judged_rightly() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, count) = (setting("TYPESHADE_FIRST_LOOP", 0), setting("TYPESHADE_LOOPS", 300));
    let mut seen: BTreeMap<&str, u32> = BTreeMap::new();
    let has_gpu = has_gpu();
    for seeds in Vec::from_iter(first..first + count).chunks(LOOPS_IN_A_FILE) {
        let samples: Vec<Sample> = seeds.iter().map(|&seed| Sample::new(seed)).collect();
        let source = samples.iter().fold(PRELUDE.to_owned(), |text, sample| text + &sample.source);
        let checked = check(&source);
        assert!(!checked.findings.iter().any(|it| it.is_error()), "{source}\n{}", checked.render());
        for mut sample in samples {
            if let Err(fault) = judge(&checked, &mut sample, has_gpu, &mut |event| *seen.entry(event).or_default() += 1)
            {
                panic!("{fault}\n{}", sample.source);
            }
        }
    }
    println!("{count} loops: {seen:#?}");
    if count >= 300 {
        let rules = Rule::ALL.iter().filter(|rule| rule.code() == "TS8070").map(|rule| rule.name());
        for event in rules.chain(["accepted", "witness"]).chain(has_gpu.then_some("equal on the GPU")) {
            assert!(seen.contains_key(event), "no loop was `{event}`");
        }
    }
}

fn judge(
    checked: &Checked,
    sample: &mut Sample,
    has_gpu: bool,
    note: &mut impl FnMut(&'static str),
) -> Result<(), String> {
    let analysis = checked.analysis();
    let ExportKind::Function { id, .. } = analysis.module.export(&sample.name).unwrap().kind else { unreachable!() };
    let verdict = &analysis.kernels[&id].loops[0].verdict;
    let found = match verdict {
        Verdict::Proved(_) => Expected::Accepted,
        Verdict::Refused(refusal) => Expected::Refused(refusal.rule.name()),
    };
    if ![found, Expected::Unknown].contains(&sample.expected) {
        return Err(format!("expected {:?}, and found {found:?}", sample.expected));
    }
    match verdict {
        Verdict::Refused(Refusal { rule, witness }) => {
            note(rule.name());
            let Some(witness) = witness else { return Ok(()) };
            note("witness");
            let arguments = sample.arguments(witness.writer.counter.max(witness.other.counter) as u32);
            confirm(witness, *rule, &Run::of(&analysis, id, &arguments).trace)
        }
        Verdict::Proved(proof) => {
            note("accepted");
            let arguments = sample.arguments(0);
            let in_order = Run::of(&analysis, id, &arguments);
            has_no_conflict(proof, &in_order.trace)?;
            // A random index may leave its array, and the dialect gives that no meaning.
            if in_order.has_strayed && sample.expected == Expected::Unknown {
                return Ok(());
            }
            let run =
                |tier| checked.run(&request(&sample.name, arguments.clone().into(), tier)).map_err(|it| it.message);
            let cpu = run(Tier::Cpu)?;
            if cpu.result.as_ref().map(|it| &it[0]) != Some(&in_order.result[0]) {
                return Err(format!("the tree gives {:?}, and program order {}", cpu.result, in_order.result));
            }
            if has_gpu && checked.verdicts(&sample.name).runs(Tier::WebGpu) {
                let gpu = run(Tier::WebGpu)?;
                let [cpu, gpu] = [cpu, gpu].map(|it| format!("{:?} {}", it.result, Json::from(it.written)));
                if cpu != gpu {
                    return Err(format!("with {}\nthe CPU gives {cpu}\nthe GPU gives {gpu}", Json::from(arguments)));
                }
                note("equal on the GPU");
            }
            Ok(())
        }
    }
}

/// A call in program order.
struct Run {
    trace: LoopTrace,
    result: Json,
    has_strayed: bool,
}

impl Run {
    fn of(analysis: &Analysis, id: FunctionId, arguments: &Map<String, Json>) -> Self {
        let function = &analysis.module[id];
        let locals = function.params.iter().map(|param| &function[param.local]);
        let values = locals
            .map(|it| from_json(&it.name, &arguments[it.name.as_str()], &it.ty, &HostShape::Plain).unwrap())
            .collect();
        threads::on_big_stack(|| {
            let mut interpreter = Interpreter::new(&analysis.module, Limits::default());
            let (returned, mut loops) = interpreter.trace(id, values).unwrap();
            let result = to_json(&returned.result, &function.result, &HostShape::Plain);
            Self { trace: loops.remove(0), result, has_strayed: interpreter.stray_access().is_some() }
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
