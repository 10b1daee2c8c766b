//! What valid text parses to, and what is refused by its syntax alone.

use typeshade_diagnostics::Rule;

use super::{SAMPLE, diagnostics, has_syntax_error, parse, sources};
use crate::ast::{DeclKind, ExprKind};
use crate::limits::{MAX_CHAIN, MAX_DEPTH, MAX_NESTING};
use crate::{doc_comment, on_big_stack};

fn rules(source: &str) -> Vec<Rule> {
    diagnostics(&parse(source)).iter().map(|it| it.rule).collect()
}

fn names(text: &str) -> Vec<String> {
    let file = crate::parse(text.into());
    assert_eq!(diagnostics(&file), []);
    file.items.iter().flat_map(|it| it.item.decls.values()).map(|decl| decl.name.text.to_string()).collect()
}

#[test]
fn only_marked_lines_of_fixtures_are_refused() {
    let files = ["test-fixtures", "examples"].map(sources);
    let mut wrong = Vec::new();
    for (path, text) in files.iter().flatten().filter(|it| crate::has_directive(&it.1)) {
        for found in diagnostics(&crate::parse(text.as_str().into())) {
            // A fixture may put its marker on the lines below.
            let mut lines = text[found.at.start as usize..].lines();
            let marks = lines.next().into_iter().chain(lines.take_while(|it| it.trim_start().starts_with("//:")));
            let marks: String = marks.filter_map(|line| Some(line.split_once("//")?.1)).collect();
            if !marks.contains(found.rule.name()) {
                wrong.push(format!("{}: `{}`: {}", path.display(), found.at.slice(text), found.message));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn any_layout_gives_the_same_declarations() {
    let flat: String = SAMPLE.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    let layouts = [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " "),
        SAMPLE.replace('\n', " // 한글 `{\n"),
        SAMPLE.replace("  ", "\t"),
        SAMPLE.replace('"', "'"),
        SAMPLE.replace(";\n", "\n"),
        SAMPLE.replace("export ", "export\n"),
        format!("\u{feff}{SAMPLE}"),
        format!("#!/usr/bin/env node\n/* a note */\n{SAMPLE}"),
        flat,
    ];
    for layout in layouts {
        assert_eq!(names(&layout), names(SAMPLE), "{layout}");
    }
}

#[test]
fn statements_that_need_a_runtime_are_refused() {
    let cases = [
        (
            Rule::HostStatement,
            "var a = 1; | throw 1; | try {} catch {} | for (const k in a) {} | f(...a); | f(`${a}`);",
        ),
        (Rule::HostStatement, "f([...a, 1]); | async function g() {} | function* g() {} | debugger;"),
        (Rule::Unsupported, "do {} while (a); | x: while (a) {} | typeof a; | a instanceof B; | 1n; | /a/;"),
        (Rule::Unsupported, "class A {} | const [a = 1] = b; | const { ...a } = b; | a **= 2; | delete a.b; | a?.b();"),
        (Rule::FunctionShape, "function g(...a: f32[]) {} | let g = () => 1; | function g({ a }: A) {}"),
        (Rule::AssignTarget, "f() = 1; | 1++;"),
        (Rule::Decorator, "@unroll for (;;) {} | @a const b = 1; | compute([1], () => {});"),
        (Rule::Import, "import(\"a\"); | require(\"a\");"),
    ];
    for (rule, statements) in cases {
        for statement in statements.split(" | ") {
            assert_eq!(rules(&format!("function f() {{ {statement} }}")), [rule], "{statement}");
        }
    }
}

#[test]
fn misplaced_declarations_are_refused() {
    let cases = [
        (Rule::TopLevel, "f(); | var a = 1; | if (a) {} | namespace N { let a = 1; } | declare module \"a\" {}"),
        (Rule::Import, "import a from \"a\"; | import \"a\"; | export default function f() {} | export = a;"),
        (Rule::FunctionShape, "declare function f(): f32; | function f(): f32; | const f: F = () => 1;"),
        (Rule::ClassMember, "class A { static {} } | class A { async m() {} } | class A { [k: string]: f32 }"),
        (Rule::MisplacedDirective, "\"use typeshade\";"),
    ];
    for (rule, sources) in cases {
        for source in sources.split(" | ") {
            assert_eq!(rules(source), [rule], "{source}");
        }
    }
}

#[test]
fn decorators_stay_with_their_function_wherever_they_stand() {
    for head in ["@compute([8])\nexport function", "export @compute([8]) function", "@compute([8]) function"] {
        let file = parse(&format!("{head} f(@builtin(\"a\") a: u32) {{}}"));
        let (placed, item) = (&file.items[0], &file.items[0].item);
        let decl = &item[item.roots[0]];
        assert_eq!(decl.decorators[0].range.slice(placed.range.slice(&file.text)), "@compute([8])");
        assert_eq!(item[decl.function().unwrap()].params[0].decorators[0].name.text, "builtin");
    }
}

#[test]
fn a_call_form_is_an_entry_unless_the_file_declares_its_name() {
    let entry = "export const k = compute([8], function k() {});\n";
    let is_entry = |source: &str| parse(source).items[0].item.decls.values().any(|decl| decl.is_entry());
    assert!(is_entry(entry));
    assert!(!is_entry(&format!("{entry}function compute() {{}}")));
}

#[test]
fn overload_signatures_give_way_to_their_implementation() {
    let file = parse("function f(a: f32): f32;\nfunction f(a: i32): i32;\nfunction f(a: f32) { return a; }");
    assert_eq!((file.items.len(), diagnostics(&file).len()), (1, 0));
    assert!(matches!(file.items[0].item.decls.values().next().unwrap().kind, DeclKind::Function { .. }));
}

#[test]
fn a_point_or_an_exponent_makes_a_float() {
    let file = parse("const a = [1, 1., .5, 1e3, 0xe, 1_000];");
    let numbers = file.items[0].item.exprs.values().filter_map(|expr| match expr.kind {
        ExprKind::Number(number) => Some((number.value, number.is_float)),
        _ => None,
    });
    let expected = [(1., false), (1., true), (0.5, true), (1000., true), (14., false), (1000., false)];
    assert_eq!(numbers.collect::<Vec<_>>(), expected);
}

#[test]
fn a_doc_comment_loses_its_stars() {
    let text = "/**\n * One.\n *\n * Two.\n */\nconst a = 1; /* plain */ const b = 2;";
    assert_eq!(doc_comment(text, text.find("const a").unwrap() as u32).as_deref(), Some("One.\n\nTwo."));
    assert_eq!(doc_comment(text, text.find("const b").unwrap() as u32), None);
}

#[test]
fn deep_or_long_code_is_past_a_limit_and_keeps_its_name() {
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let values = [nested(MAX_NESTING + 1), "1 + ".repeat(MAX_DEPTH + 1) + "1", "!".repeat(MAX_CHAIN + 1) + "a"];
    on_big_stack(|| {
        assert_eq!(rules(&format!("const a = {};", nested(MAX_NESTING))), []);
        for value in values {
            let file = parse(&format!("const a = {value};\nconst b = a;"));
            assert_eq!(diagnostics(&file).iter().map(|it| it.rule).collect::<Vec<_>>(), [Rule::Limit]);
            assert!(file.items.len() == 2 && !has_syntax_error(&file));
        }
    });
}
