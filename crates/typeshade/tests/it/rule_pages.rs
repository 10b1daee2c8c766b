//! The pages under `docs/rules` agree with the table of rules, and their examples do what they say.

use std::collections::BTreeSet;

use typeshade_compiler::{CheckOptions, GpuTier};
use typeshade_diagnostics::{Rule, Severity};
use typeshade_exec::run::{Request, run_checked, sample_arguments};

use crate::support::{Checked, MAIN, check, check_files, check_portable, repository};

/// One rule for each page.
fn rules() -> Vec<Rule> {
    let mut rules = Rule::ALL.to_vec();
    rules.dedup_by_key(|rule| rule.name());
    rules
}

fn checked(rule: Rule, example: &str) -> Checked {
    let mut checked = match rule {
        Rule::MissingDirective => check_files(&[(MAIN, example)]),
        Rule::KernelShape | Rule::NestedGrid => check_portable(example),
        _ => check(example),
    };
    if matches!(rule, Rule::OutOfRange | Rule::NotFinite) {
        let analysis = checked.project.clean_analysis(checked.root).unwrap();
        let export = analysis.module.exports[0].name.to_string();
        let request = Request { args: sample_arguments(&analysis, &export).unwrap(), export, ..Request::default() };
        let faults = run_checked(&analysis, &request).unwrap().faults.into_iter();
        checked.findings = faults.map(|fault| fault.map(|span| checked.project.locate(span))).collect();
    }
    if rule == Rule::RequireTier {
        let options = CheckOptions { require_tier: Some(GpuTier::WebGl2), ..CheckOptions::default() };
        checked.findings = checked.project.check(&[checked.root], &options).findings;
    }
    checked
}

#[test]
fn the_first_example_has_its_finding_alone_and_the_second_builds() {
    let mut faults = Vec::new();
    // No program causes these two.
    for rule in rules().into_iter().filter(|rule| ![Rule::InternalError, Rule::ConsoleNotRecorded].contains(rule)) {
        let blocks = rule.page().split("```ts").skip(1).filter_map(|rest| rest.split("```").next());
        let examples: Vec<Checked> = blocks.map(|example| checked(rule, example)).collect();
        let [refused, fixed] = &examples[..] else { panic!("`{}` needs two examples", rule.name()) };
        let names = |checked: &Checked| -> BTreeSet<&str> {
            let counts = |severity, found| severity <= Severity::Info || found == rule;
            checked.findings.iter().filter(|it| counts(it.severity, it.rule)).map(|it| it.rule.name()).collect()
        };
        // The only array that has no length to read is one that a buffer cannot hold.
        let cause = (rule == Rule::UnsizedLength).then_some(Rule::Layout.name());
        if names(refused) != cause.into_iter().chain([rule.name()]).collect() {
            faults.push(format!("{}, first example:\n{}", rule.name(), refused.render()));
        }
        if names(fixed).is_empty() {
            fixed.wgsl();
        } else {
            faults.push(format!("{}, fixed example:\n{}", rule.name(), fixed.render()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_headings_and_the_index_follow_the_table() {
    let folder = repository().join("docs/rules");
    let index = std::fs::read_to_string(folder.join("README.md")).unwrap();
    for rule in rules() {
        let (name, severity, summary) = (rule.name(), rule.severity().name(), rule.summary());
        let code = if rule.code() == name { "" } else { rule.code() };
        let row = format!("| [{name}]({name}.md) | {code} | {severity} | {summary} |");
        assert!(index.contains(&row), "docs/rules/README.md lacks\n{row}");
        let start = format!("{code}, {severity}. {summary}").trim_start_matches(", ").to_lowercase();
        let lines: Vec<String> = rule.page().lines().take(3).map(str::to_lowercase).collect();
        assert_eq!(lines, [&format!("# {name}"), "", &start]);
    }
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), rules().len() + 1, "a page has no rule");
}
