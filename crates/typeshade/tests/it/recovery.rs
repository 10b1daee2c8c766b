//! A half-typed declaration gets one error, and the declaration below it gets none.

use crate::support::check;

const ENTRY: &str = "@fragment\nexport function paint(@location(0) uv: vec2): vec4 { return vec4(uv, 0., 1.); }";
const PLAIN: &str = "export function after(uv: vec2): f32 { return uv.x; }";

#[track_caller]
fn assert_one_error_on_line_two(source: &str) {
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let checked = check(&source);
        let lines: Vec<u32> = checked.problems().iter().map(|it| checked.line(it.at)).collect();
        assert!(lines == [2] && checked.rules() == ["syntax"], "{source}\n{}", checked.render());
    }
}

#[test]
fn a_half_typed_declaration_leaves_the_next_alone() {
    let starts = [
        "const K = ",
        "class A extends ",
        "@compute(",
        "@compute([",
        "@compute([64",
        "@compute([64]",
        "import { ",
        "class A { x: ",
        "function f(x: ",
        "export ",
    ];
    for start in starts {
        for next in [ENTRY, PLAIN, &format!("  {ENTRY}")] {
            assert_one_error_on_line_two(&format!("\"use typeshade\";\n{start}\n\n{next}"));
        }
    }
}

#[test]
fn an_unfinished_decorator_keeps_the_function_right_below_it() {
    assert_one_error_on_line_two("\n@compute([64\nexport function main(@builtin('local_invocation_index') i: u32) {}");
}

#[test]
fn a_decorator_may_follow_export_on_a_line_of_its_own() {
    check("export\n@fragment\nfunction paint(): vec4 { return vec4(1.); }\nexport const A = 1;").assert_clean();
}

#[test]
fn a_mistake_in_an_exported_type_is_found_where_it_is() {
    for (head, member, tail) in [
        ("export interface P {\n  x: f32;", "age:", "}"),
        ("export interface P {\n  x: f32;", "age:", "  y: f32;\n}"),
        ("export interface P {\n  x: f32;", "mass: ;", "}"),
        ("export interface P {\n  x: f32;", "a: f32 b: f32", "}"),
        ("export type P = {\n  x: f32;", "mass: ;", "};"),
        ("export enum E {\n  A,", "B = ,", "}"),
        ("export abstract class P {\n  x: f32;", "mass: ;", "}"),
        ("export namespace N {\n  export function f(): f32 {", "let a = 1. let b = a;", "    return b;\n  }\n}"),
        ("namespace N {\n  export interface P {", "mass: ;", "  }\n}"),
    ] {
        let checked = check(&format!("{head}\n  {member}\n{tail}\n\n{PLAIN}"));
        let lines: Vec<u32> = checked.problems().iter().map(|it| checked.line(it.at)).collect();
        assert!(lines == [3] && checked.rules() == ["syntax"], "{head} {member}\n{}", checked.render());
    }
}

#[test]
fn an_open_comment_is_an_error_whatever_it_follows() {
    for before in [
        "export interface P { x: f32 }",
        "export type T = f32;",
        "export enum E { A }",
        "export const twice = (x: f32) => x * 2",
        "export const v = vec2<f32>(1, 2)",
    ] {
        let source = format!("{before}\n/* off\n{PLAIN}");
        assert_one_error_on_line_two(&source);
        assert_eq!(check(&source).problems()[0].message, "this comment is never closed");
    }
}
