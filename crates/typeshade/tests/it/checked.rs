//! Checked runs, and the races that are found with no run.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use typeshade_compiler::{Tier, threads};
use typeshade_exec::run::{Request, run_checked};

use crate::support::{Checked, MAIN, Sandbox, check, request, with_directive};

/// Each fault of `run --checked` as `LINE RULE: MESSAGE`.
fn faults(source: &str, export: &str, more: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new(&[(MAIN, &with_directive(source))]);
    let ran = sandbox.run(&[&["run", MAIN, export, "--checked", "--format", "json"], more].concat());
    let describe =
        |it: &Json| format!("{} {}: {}", it["line"], it["rule"].as_str().unwrap(), it["message"].as_str().unwrap());
    let found: Vec<_> = ran.json()["faults"].as_array().unwrap().iter().map(describe).collect();
    assert_eq!(ran.code, i32::from(!found.is_empty()), "{ran:#?}");
    found
}

#[test]
fn a_fault_has_its_line_iteration_and_values() {
    let source = "export function ratios(xs: f32[], out: f32[]) {
        for (let i = 0; i < xs.length; i++) {
          const next = xs[i + 1];
          const ratio = next / xs[i];
          out[i] = ratio * 2 + 1;
        }
      }";
    assert_eq!(
        faults(source, "ratios", &["--args", r#"{"xs": [3, 0, 4], "out": [0, 0]}"#]),
        [
            "4 not-finite: `4 / 0` gives Infinity (i = 1)",
            "3 out-of-range: `xs[3]` is read, but `xs` has 3 elements (i = 2)",
            "5 out-of-range: `out[2]` is written, but `out` has 2 elements (i = 2)",
        ]
    );
}

#[test]
fn a_nan_that_is_only_passed_on_is_no_fault() {
    let source = "export function twice(xs: f32[]) { for (let i = 0; i < xs.length; i++) xs[i] = sqrt(xs[i] * 2); }";
    assert!(faults(source, "twice", &["--args", r#"{"xs": ["NaN", "Infinity", 2]}"#]).is_empty());
}

#[test]
fn a_barrier_orders_no_two_workgroups_and_an_atomic_does() {
    let source = "declare const cells: storage<u32[]>;
      declare const counts: storage<array<atomic<u32>>>;
      @compute([1]) export function shift(@builtin('global_invocation_id') id: vec3u) {
        cells[id.x] = 1;
        storageBarrier();
        cells[id.x + 2] = cells[1 - id.x];
      }
      @compute([4]) export function count() { atomicAdd(counts[0], 1); }";
    let found = faults(source, "shift", &["--args", r#"{"cells": [0, 0, 0, 0]}"#, "--workgroups", "2"]);
    assert!(found.len() == 1 && found[0].contains(" race: ") && found[0].contains("`cells[1]`"), "{found:?}");
    assert!(faults(source, "count", &["--args", r#"{"counts": [0]}"#, "--workgroups", "2"]).is_empty());
}

#[test]
fn the_fix_of_a_race_inserts_the_barrier() {
    let source = "declare const data: storage<f32[]>;
let tile: workgroup<array<f32, 64>>;
@compute([64]) export function reverse(@builtin('local_invocation_index') lane: u32) {
  tile[lane] = data[lane];
  if (lane < 32) {
    data[lane] = tile[63 - lane];
  }
}";
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let checked = check(&source);
        let message = &checked.finding("race").message;
        assert_eq!(
            message,
            "invocation [0, 0, 0] reads `tile[63]`, with no barrier after invocation [63, 0, 0] writes it"
        );
        let line_end = if source.contains('\r') { "\r\n" } else { "\n" };
        let fixed = checked.fixed("race");
        assert!(fixed.contains(&format!("{line_end}  workgroupBarrier();{line_end}  if (lane < 32)")), "{fixed}");
        check(&fixed).assert_clean();
    }
}

#[test]
fn what_has_no_witness_gets_no_warning() {
    let bodies = [
        "data[0] = 1;",
        "if (lane === 0) data[0] = lane;",
        "data[keys[lane]] = lane;",
        "if (keys[lane] === 7) data[0] = lane;",
        "if (lane > 0) return; data[0] = lane;",
        "tile[lane] = lane; data[lane] = tile[lane];",
    ];
    for body in bodies {
        check(&format!(
            "declare const data: storage<u32[]>; declare const keys: storage<u32[]>; let tile: workgroup<array<u32, 8>>;
             @compute([8]) export function main(@builtin('local_invocation_index') lane: u32) {{ {body} }}"
        ))
        .assert_clean();
    }
}

/// An entry of several steps, and its twin in which one step has a race.
fn entry_and_racy_twin(rng: &mut Rng) -> (u32, [String; 2]) {
    let size = 2 << rng.u32(1..6);
    let step = |rng: &mut Rng| {
        let offset = rng.u32(1..size);
        let other = [
            format!("(lane + {offset}) % {size}"),
            format!("{} - lane", size - 1),
            format!("lane ^ {offset}"),
            format!("(keys[lane] + {offset}) % {size}"),
        ];
        let other = rng.choice(other).unwrap();
        // `A|B` between marks is `A` in the mended entry and `B` in the racy one.
        match rng.u32(0..7) {
            0 => format!("tile[lane] = value; «workgroupBarrier();|» value += tile[{other}];"),
            1 => format!("value += tile[{other}]; «workgroupBarrier();|» tile[lane] = value;"),
            2 => format!("data[id.x] = value; «storageBarrier();|» value += data[id.x - lane + ({other})];"),
            3 => format!("data[id.x - lane + «lane|lane / {}»] = value + lane;", offset + 1),
            4 => format!("if (lane «===|<=» {offset}) tile[0] += 1;"),
            5 => format!(
                "for (let gap: u32 = {}; gap > 0; gap >>= 1) {{
                   if (lane < gap) tile[lane] += tile[lane + gap];
                   «workgroupBarrier();|»
                 }}",
                size / 2
            ),
            _ => format!("put(lane, value); «workgroupBarrier();|» value ^= get({other});"),
        }
    };
    let steps = Vec::from_iter((0..rng.usize(1..4)).map(|_| step(rng)));
    let planted = rng.usize(..steps.len());
    let entry = |is_racy: bool| {
        let mut body = String::new();
        for (at, step) in steps.iter().enumerate() {
            let [before, choice, after] = step.split(['«', '»']).collect::<Vec<_>>()[..] else { unreachable!() };
            let chosen = choice.split('|').nth(usize::from(is_racy && at == planted)).unwrap();
            body += &format!("{before}{chosen}{after}\nworkgroupBarrier(); storageBarrier();\n");
        }
        format!(
            "declare const data: storage<u32[]>; declare const keys: storage<u32[]>;
             let tile: workgroup<array<u32, {size}>>;
             function put(at: u32, value: u32) {{ tile[at] = value; }}
             function get(at: u32): u32 {{ return tile[at]; }}
             @compute([{size}])
             export function main(@builtin('local_invocation_index') lane: u32, @builtin('global_invocation_id') id: vec3u) {{
               let value = keys[lane] * 3 + 1;
               tile[lane] = value; workgroupBarrier();
               {body}
               data[id.x] = value;
             }}"
        )
    };
    (size, [entry(false), entry(true)])
}

fn rules_of_a_run(checked: &Checked, size: u32) -> Vec<&'static str> {
    let args = json!({ "data": vec![0; 2 * size as usize], "keys": Vec::from_iter(0..size) });
    let request = Request { workgroups: Some([2, 1, 1]), ..request("main", args, Tier::Cpu) };
    let analysis = checked.analysis();
    let faults = threads::on_big_stack(|| run_checked(&analysis, &request)).unwrap().faults;
    faults.iter().map(|fault| fault.rule.name()).collect()
}

/// `TYPESHADE_RACES` sets how many.
#[test]
fn planted_races_are_caught_and_their_mended_twins_are_not() {
    let count = std::env::var("TYPESHADE_RACES").map_or(150, |count| count.parse().unwrap());
    let mut warned = 0;
    for seed in 0..count {
        let (size, [mended, racy]) = entry_and_racy_twin(&mut Rng::with_seed(seed));
        let found = rules_of_a_run(check(&mended).assert_clean(), size);
        assert!(found.is_empty(), "{found:?} in:\n{mended}");
        let checked = check(&racy);
        let found = rules_of_a_run(&checked, size);
        assert!(!found.is_empty() && found.iter().all(|&rule| rule == "race"), "{found:?} in:\n{racy}");
        warned += u64::from(checked.rules().contains(&"race"));
    }
    println!("{warned} of {count} were also found with no run");
    assert!(warned * 3 > count, "only {warned} of {count} were found with no run");
}
