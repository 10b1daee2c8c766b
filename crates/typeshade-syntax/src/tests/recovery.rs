//! Broken text gives one diagnostic for each mistake, and keeps the tree around it.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use typeshade_diagnostics::TextRange;

use super::{SAMPLE, diagnostics, has_syntax_error, parse};
use crate::ast::{ExprKind, StmtKind};
use crate::{SourceFile, tokens};

/// Each declaration and each statement that holds no other: its line, and the name of the item that it is in.
fn outline(file: &SourceFile) -> BTreeSet<(usize, &str)> {
    let mut outline = BTreeSet::new();
    for placed in &file.items {
        let item = &placed.item;
        let Some(&root) = item.roots.first() else { continue };
        let is_simple = |kind: &StmtKind| {
            matches!(kind, StmtKind::Let { .. } | StmtKind::Expr(_) | StmtKind::Return(_) | StmtKind::Break)
        };
        let statements = item.stmts.values().filter(|it| is_simple(&it.kind)).map(|it| it.range);
        let starts = statements.chain(item.decls.values().map(|it| it.name.range)).map(|it| it.start);
        outline.extend(starts.map(|at| (line_of(&file.text, placed.range.start + at), item[root].name.text.as_str())));
    }
    outline
}

fn line_of(text: &str, offset: u32) -> usize {
    text[..offset as usize].matches('\n').count()
}

#[derive(Default)]
struct Tally {
    broken: usize,
    /// The variants that have more than one diagnostic, or that lose something of another line.
    failures: Vec<String>,
}

impl Tally {
    /// Removes each range from `text`, one at a time.
    fn of(text: &str, removals: impl Iterator<Item = TextRange>) -> Self {
        let whole = crate::parse(text.into());
        let whole = outline(&whole);
        let mut tally = Self::default();
        for range in removals {
            let (before, after) = (&text[..range.start as usize], &text[range.end as usize..]);
            let file = crate::parse([before, after].concat().into());
            let line = line_of(text, range.start);
            if !has_syntax_error(&file) || line == 0 {
                continue;
            }
            tally.broken += 1;
            let kept: BTreeSet<usize> = outline(&file).iter().map(|it| it.0).collect();
            let is_present = |it: usize| it < line || (it > line && !after.is_empty());
            let lost: Vec<_> = whole.iter().filter(|it| is_present(it.0) && !kept.contains(&it.0)).collect();
            let messages: Vec<_> = diagnostics(&file).into_iter().map(|it| it.message).collect();
            if messages.len() > 1 || !lost.is_empty() {
                let shown = file.text.lines().nth(line).unwrap_or_default();
                tally.failures.push(format!("{shown:?}: {messages:?}, and {} lost", lost.len()));
            }
        }
        tally
    }

    #[track_caller]
    fn assert_failures_below(&self, percent: usize) {
        let report = format!("{} of {}:\n{}", self.failures.len(), self.broken, self.failures.join("\n"));
        assert!(self.broken > 100 && self.failures.len() * 100 <= self.broken * percent, "{report}");
    }
}

fn code_tokens(text: &str) -> impl Iterator<Item = TextRange> {
    tokens(text).filter(|token| !token.is_comment()).map(|token| token.range)
}

fn line_cuts(text: &str) -> impl Iterator<Item = TextRange> {
    code_tokens(text).map(|it| TextRange::new(it.end, it.end + text[it.end as usize..].find('\n').unwrap() as u32))
}

fn without_semicolons() -> String {
    SAMPLE.replace(";\n", "\n")
}

#[test]
fn a_half_typed_line_spoils_no_other() {
    Tally::of(SAMPLE, line_cuts(SAMPLE)).assert_failures_below(1);
}

#[test]
fn a_half_typed_line_spoils_no_other_without_semicolons() {
    Tally::of(&without_semicolons(), line_cuts(&without_semicolons())).assert_failures_below(2);
}

#[test]
fn a_missing_token_spoils_no_other_line() {
    Tally::of(SAMPLE, code_tokens(SAMPLE)).assert_failures_below(4);
}

#[test]
fn a_file_that_breaks_off_keeps_what_it_has() {
    let cuts = code_tokens(SAMPLE).map(|it| TextRange::new(it.end, SAMPLE.len() as u32));
    Tally::of(SAMPLE, cuts).assert_failures_below(1);
}

#[test]
fn unindented_code_degrades_gently() {
    let flat: String = SAMPLE.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    // Where a line loses its `{`, nothing is left to tell which `}` went with it.
    let cuts = line_cuts(&flat).filter(|it| !it.slice(&flat).ends_with('{'));
    Tally::of(&flat, cuts).assert_failures_below(3);
}

fn in_function(lines: &str) -> String {
    format!("function f(p: vec3): f32 {{\n  let before = 1.;\n  {lines}\n  let after = 2.;\n  return after;\n}}\n")
}

#[test]
fn messages_say_what_is_missing() {
    let statements = [
        "p.",
        "let x =",
        "let x = p.x + ;",
        "let x:",
        "let",
        "const x",
        "max(p.x,",
        "max(p., 1.);",
        "max(p.x 1.);",
        "max(abs(p.x);",
        "if (p.x > 1.",
        "if (p.x > 1.) {",
        "if (p.x > 1. {\n    before = 3.;\n  }",
        "if (p.x > 1.)\n    before = 3.;\n  }",
        "}",
        "for (let i = 0; i <",
        "const q = { x: 1.,",
        "const q = { x: };",
        "const xs: array<f32,",
        "let x = p.x > 1. ? 2.",
        "let x = 1u;",
        "let x = 1.5f;",
        "let x = -p.x ** 2.;",
        "let x = 1. − 2.;",
        "console.log(\"x is);",
        "/* a note",
        "retrun before;",
        "p.x + 1. = 2.;",
        "let x = $$ ## ) (;",
    ];
    let items = [
        "import { a",
        "import { a } from \"./",
        "export function",
        "export function g(a: f32",
        "function g(@in a: f32): f32 { return a; }",
        "class A {\n  m(a:\n  n() {}\n}",
        "interface A {\n  @location(0) a: f32;\n}",
        "type A",
        "@",
        "fn g(a: f32) -> f32 {\n  return a;\n}",
    ];
    let statements = statements.map(|it| (it, in_function(it)));
    let items = items.map(|it| (it, format!("{it}\n\nexport {}", in_function(""))));
    let mut report = String::new();
    for (shown, source) in statements.into_iter().chain(items) {
        let file = parse(&source);
        writeln!(report, "{shown}").unwrap();
        for it in diagnostics(&file) {
            writeln!(report, "    -> at `{}`: {}", it.at.slice(&file.text), it.message).unwrap();
        }
        let item = &file.items.last().unwrap().item;
        let has = |name: &str| item.patterns.iter().any(|(id, _)| item.pattern_name(id).is_some_and(|it| it == name));
        assert!(has("before") && has("after"), "{shown}");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn several_mistakes_get_one_diagnostic_each() {
    let lines =
        ["let a = p.", "let b = 1.;", "max(b,", "if (b > 1.) {", "  b = ;", "}", "let c = 2u;", "let d = (b + c;"];
    let file = parse(&in_function(&lines.join("\n  ")));
    let lines: Vec<_> = diagnostics(&file).iter().map(|it| line_of(&file.text, it.at.start)).collect();
    assert_eq!(lines, [3, 5, 7, 9, 10]);
    assert_eq!(outline(&file).len(), 10);
}

#[test]
fn a_function_of_nothing_but_mistakes_keeps_its_signature() {
    let file = parse(&in_function(&"let = = 1;\n  ".repeat(200)));
    assert!(diagnostics(&file).len() < 30);
    let item = &file.items[0].item;
    assert_eq!(item[item[item.roots[0]].function().unwrap()].params.len(), 1);
}

#[test]
fn a_dot_that_ends_a_line_gives_a_member_with_no_name() {
    for next_line in ["let x = 1.;", "return before;", "if (true) {}"] {
        let file = parse(&in_function(&format!("p.\n  {next_line}")));
        let cursor = file.text.find("p.\n").unwrap() as u32 + 2;
        let placed = &file.items[0];
        let names = placed.item.exprs.values().filter_map(|expr| match &expr.kind {
            ExprKind::Member { name, .. } => Some((name.text.as_str(), name.range.shifted(placed.range.start))),
            _ => None,
        });
        assert_eq!(names.collect::<Vec<_>>(), [("", TextRange::empty(cursor))], "{next_line}");
    }
}
