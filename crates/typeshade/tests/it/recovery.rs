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
