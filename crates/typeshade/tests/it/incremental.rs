//! Reuse must change no answer, and an edit must cost only what it reaches.

mod edits;
mod reruns;

use std::sync::Arc;

use typeshade_compiler::{CheckOptions, MemoryFiles, Project};

use crate::support::with_directive;

#[test]
fn a_check_that_keeps_nothing_finds_the_same() {
    let padding = format!("//{}", "-".repeat(70_000));
    let count = 2 * typeshade_compiler::threads::pool().current_num_threads() + 2;
    let mut project = Project::new(Arc::new(MemoryFiles::default()));
    project.set_text("lib.shade.ts", with_directive("export function twice<T>(x: T): T { return x + x; }"));
    let user = r#"import { twice } from "./lib.shade.ts";
        export function f(): bool { return twice(true); }
        export function g(xs: array<f32>) { for (let i: u32 = 0; i < 9; i++) xs[0] = f32(i); }"#;
    let roots: Vec<_> = (0..count)
        .map(|n| project.set_text(format!("{n}.shade.ts"), with_directive(user) + padding.as_str()))
        .collect();
    let report = project.check(&roots, &CheckOptions { keeps_nothing: true, ..CheckOptions::default() });
    assert!(report.findings.len() > count && report.has_errors());
    assert_eq!(report, project.check(&roots, &CheckOptions::default()));
}
