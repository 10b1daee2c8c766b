//! The whole compiler on a line that is being typed.

use typeshade_compiler::Rule;

use crate::support::check;

const LINES: [&str; 9] = [
    "const half: vec2 = mix(p.at, vec2(1., 2.), min(total, 0.5));",
    "if (p.at.x > 1. && total < 4.) { total += 1.; }",
    "for (let i: u32 = 0; i < xs.length; i++) { total += xs[i]; }",
    "for (const x of ys) { total = max(total, x); }",
    "const q: Point = { at: p.at, mass: total > 1. ? 2. : 3. };",
    "const zs = ys.map((y: f32) => y * p.weight());",
    "switch (i32(total)) { case 1: return 2.; }",
    "console.log(\"total\", total);",
    "return ys[0] + f32(xs.length);",
];

#[test]
fn a_line_with_a_syntax_error_gives_no_other_problem() {
    let mut cascades = Vec::new();
    for line in LINES {
        for end in typeshade_syntax::tokens(line).map(|token| token.range.end as usize) {
            let typed = &line[..end];
            let last = if line.starts_with("return") { "" } else { "return total;" };
            let checked = check(&format!(
                "\nclass Point {{\n  at: vec2;\n  mass: f32;\n  weight() {{ return this.mass; }}\n}}\n\
                 declare const xs: storage<array<f32>>;\n\
                 export function f(p: Point, ys: array<f32, 2>): f32 {{\n  let total = 0.;\n  {typed}\n  {last}\n}}\n\
                 export function g(p: Point): f32 {{\n  return f(p, [1., 2.]);\n}}"
            ));
            let problems = checked.problems();
            if problems.len() > 1 && problems.iter().any(|it| it.rule == Rule::Syntax) {
                cascades.push(format!("{typed}: {:?}", problems.iter().map(|it| &it.message).collect::<Vec<_>>()));
            }
        }
    }
    assert!(cascades.is_empty(), "{}", cascades.join("\n"));
}

#[test]
fn an_arrow_after_a_list_is_a_syntax_error() {
    assert_eq!(check("export const k = (a, b, 1 => d);").problems()[0].rule, Rule::Syntax);
}
