//! The text of generated GLSL. A browser compiles and runs it in `runtime/test/webgl2.test.ts`.

use typeshade_compiler::{BuildOptions, Output, Target};

use crate::support::check;

const STAGES: &str = "
const GAIN: override<f32> = 1.5;
class Corner { @builtin(\"position\") position: vec4; cell: i32; }
declare const grid: uniform<vec4i>;
let steps: array<array<f32, 2>, 2>;

@vertex
export function place(at: vec2, input: i32): Corner {
  return { position: vec4(at, 0, 1), cell: input % grid.x << grid.y };
}

@fragment
export function paint(corner: Corner): vec4 {
  steps[1] = [0.5, 1];
  return vec4(round(steps[corner.cell & 1][1] * GAIN));
}";

fn options() -> BuildOptions {
    BuildOptions { target: Target::Glsl, ..BuildOptions::default() }
}

fn outputs(source: &str) -> Vec<Output> {
    let checked = check(source);
    checked.project.build(checked.root, &options()).unwrap()
}

/// The source, and then each file under its name.
fn shown(source: &str) -> String {
    let file =
        |it: &Output| format!("----- {}\n\n{}", it.path.display(), String::from_utf8_lossy(it.contents.as_bytes()));
    format!("{}\n\n{}", source.trim(), outputs(source).iter().map(file).collect::<Vec<_>>().join("\n"))
}

#[test]
fn each_stage_is_a_file_with_the_authors_names() {
    insta::assert_snapshot!(shown(STAGES));
}

#[test]
fn a_loop_is_one_draw_and_a_scatter_says_why_it_has_none() {
    insta::assert_snapshot!(shown(
        "
export function scale(k: f32, xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) xs[i] *= k;
}

export function count(keys: array<u32>, bins: array<u32>) {
  for (const key of keys) bins[key] += 1;
}"
    ));
}

#[test]
fn the_statements_of_every_stage_map_to_their_source() {
    let checked = check(STAGES);
    let code = checked.project.generated_code(checked.root, None, &options()).unwrap().unwrap();
    let source_of = |start: &str| {
        let mapping = code.mappings.iter().find(|it| it.generated.slice(&code.text).starts_with(start)).unwrap();
        checked.text(mapping.source)
    };
    assert!(source_of("return Corner(").starts_with("return { position"));
    assert!(source_of("return vec4(roundEven(").starts_with("return vec4(round("));
    assert_eq!(source_of("#ifndef GAIN"), "GAIN");
}
