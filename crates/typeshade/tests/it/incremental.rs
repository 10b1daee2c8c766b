//! Reuse must change no answer: neither the memo of the analysis, nor a check in batches.

use std::sync::Arc;

use typeshade_compiler::{CheckOptions, MemoryFiles, Project};
use typeshade_disk::{Disk, find_shaders};

use crate::support::{repository, with_directive};

#[test]
fn an_edit_analyses_only_the_functions_that_reach_it() {
    let source = |factor: &str| {
        with_directive(&format!(
            "interface Cell {{ heat: f32 }}
             function edited(cell: Cell): f32 {{ return cell.heat * {factor}; }}
             function caller(cell: Cell): f32 {{ return edited(cell); }}
             function bystander(cell: Cell): f32 {{ return cell.heat; }}"
        ))
    };
    let mut project = Project::new(Arc::new(MemoryFiles::default()));
    let [before, after] = ["2.", "30."].map(|factor| {
        let file = project.set_text("main.shade.ts", source(factor));
        project.analysis(file).unwrap()
    });
    let kept = after.module.functions.iter().filter(|(id, it)| Arc::ptr_eq(it, &before.module.functions[*id]));
    assert_eq!(kept.map(|(_, it)| it.name.as_str()).collect::<Vec<_>>(), ["bystander"]);
}

#[test]
fn an_analysis_after_edits_equals_a_fresh_one() {
    let mut project = Project::new(Arc::new(Disk));
    let folders = ["kernels", "checker", "lowering"].map(|name| repository().join("test-fixtures").join(name));
    let paths = find_shaders(&mut project, &folders).files;
    assert!(paths.len() > 20);
    let mut random = fastrand::Rng::with_seed(1);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        for _ in 0..4 {
            let mut lines: Vec<&str> = text.lines().collect();
            lines.remove(random.usize(1..lines.len()));
            let file = project.set_text(&path, lines.join("\n"));
            assert!(project.analysis(file) == project.with_texts(&[]).analysis(file), "{}", lines.join("\n"));
        }
    }
}

#[test]
fn a_check_that_keeps_nothing_finds_the_same() {
    let padding = format!("//{}", "-".repeat(70_000));
    let count = 2 * typeshade_compiler::threads::pool().current_num_threads() + 2;
    let mut project = Project::new(Arc::new(MemoryFiles::default()));
    project.set_text("lib.shade.ts", with_directive("export function twice<T>(x: T): T { return x + x; }"));
    let user = r#"import { twice } from "./lib.shade.ts";
        export function f(): bool { return twice(true); }
        export function g(xs: array<f32>) { for (let i: u32 = 0; i < 9; i++) xs[0] = f32(i); }"#;
    let roots: Vec<_> =
        (0..count).map(|n| project.set_text(format!("{n}.shade.ts"), with_directive(user) + &padding)).collect();
    let report = project.check(&roots, &CheckOptions { keeps_nothing: true, ..CheckOptions::default() });
    assert!(report.findings.len() > count && report.has_errors());
    assert_eq!(report, project.check(&roots, &CheckOptions::default()));
}
