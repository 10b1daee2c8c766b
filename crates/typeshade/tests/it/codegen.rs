//! The text of generated code. What it computes is tested by `test-fixtures/codegen` and by `generated`.

mod builtins;
mod doubles;
mod hlsl_run;
mod translations;

use serde_json::{Value as Json, json};
use typeshade_codegen::{BindingSource, Options, naga_targets, wgsl};
use typeshade_compiler::{BuildOptions, Target};

use crate::support::check;

/// The source, and then its WGSL.
fn shown(source: &str) -> String {
    format!("{}\n\n-----\n\n{}", source.trim(), check(source).assert_clean().wgsl())
}

#[test]
fn keeps_the_authors_names_and_structure() {
    insta::assert_snapshot!(shown(
        "
const RINGS: u32 = 4;
const GAIN: override<f32> = 1.5;
interface View { size: vec2; weights: array<f32, 2>; }
declare const view: uniform<View>;

function glow(distance: f32, target: f32): f32 {
  let total = 0.;
  for (let ring: u32 = 0; ring < RINGS * 2; ring++) {
    if (ring === 3) continue;
    else if (distance < 0) break;
    total += mod(distance, target) * view.weights[ring % 2];
  }
  return total > 1 ? 1 : total;
}

@fragment
export function paint(@builtin(\"position\") pixel: vec4): vec4 {
  return vec4(vec3(glow(length(pixel.xy / view.size), 0.25) * GAIN), 1);
}"
    ));
}

#[test]
fn spells_out_order_and_places() {
    insta::assert_snapshot!(shown(
        "
class Random {
  state: u32 = 1;
  next(): u32 { this.state = this.state * 5 + 1; return this.state; }
}
declare const streams: storage<array<Random>, \"read_write\">;

@compute([8])
export function stir(@builtin(\"local_invocation_index\") lane: u32): void {
  const own = new Random();
  if (lane > 0 && own.state + own.next() > 6) streams[lane].next();
}"
    ));
}

#[test]
fn maps_each_statement_to_its_source() {
    let checked = check("export function twice(x: f32): f32 {\n  const y = x * 2;\n  return y;\n}");
    let code = checked.project.generated_code(checked.root, None, &BuildOptions::default()).unwrap().unwrap();
    let first_line = |text: &str| text.lines().next().unwrap().to_owned();
    let pairs: Vec<[String; 2]> = code
        .mappings
        .iter()
        .map(|it| [it.generated.slice(&code.text), checked.text(it.source)].map(first_line))
        .collect();
    assert_eq!(
        pairs,
        [
            ["fn twice(x: f32) -> f32 {", "export function twice(x: f32): f32 {"],
            ["let y = x * 2.0f;", "const y = x * 2;"],
            ["return y;", "return y;"]
        ]
    );
}

const SCENE: &str = "
const LANES: override<u32> = 32;
interface Clock { frame: u32; now: f64; gains: array<f32, 2>; }
declare const clock: uniform<Clock>;
declare const heights: storage<array<f32>, \"read_write\">;
declare const ramp: texture_2d<f32>;

@vertex
export function place(at: vec3, kind: u32): vec4 { return vec4(at, f32(kind + clock.frame)); }

@compute([LANES, 2])
export function raise(@builtin(\"global_invocation_id\") id: vec3u): void {
  console.log(\"at\", id.x, clock);
  heights[id.x] = f32(clock.now * 2);
}";

#[test]
fn reflects_bindings_layouts_and_entries() {
    let reflection: Json = serde_json::from_str(&check(SCENE).build(Target::Reflect)).unwrap();
    let columns = |rows: &Json, keys: &[&str]| -> Json {
        rows.as_array().unwrap().iter().map(|row| keys.iter().map(|key| row[key].clone()).collect::<Json>()).collect()
    };
    assert_eq!(
        columns(&reflection["bindGroups"][0]["entries"], &["binding", "name", "resourceKind", "stages"]),
        json!([
            [0, "clock", "uniform-buffer", ["vertex", "compute"]],
            [1, "heights", "storage-buffer", ["compute"]],
            [2, "ramp", "texture", []],
            [3, "_fp64", "texture", ["compute"]]
        ])
    );
    assert_eq!(columns(&reflection["uniforms"][0]["fields"], &["offset", "size"]), json!([[0, 4], [8, 8], [16, 32]]));
    assert_eq!(
        columns(&reflection["vertex"]["attributes"], &["name", "offset", "format"]),
        json!([["at", 0, "float32x3"], ["kind", 12, "uint32"]])
    );
    assert_eq!(reflection["entries"][1]["workgroupShape"], json!([32, 2, 1]));
    assert_eq!(reflection["overrides"], json!([{ "name": "LANES", "id": "LANES", "type": "u32", "default": 32 }]));
}

#[test]
fn records_console_calls_in_a_buffer_before_the_guard() {
    let shader = wgsl::emit(&check(SCENE).analysis().module, &Options { records_console: true, ..Options::default() });
    naga_targets::validate(&shader).unwrap_or_else(|error| panic!("{error}"));
    let slots = [BindingSource::Console, BindingSource::Fp64].map(|source| shader.slot_of(source).unwrap().binding);
    assert_eq!(slots, [3, 4]);
    assert_eq!(shader.console_calls[0].labels, [Some("at".into()), None, None]);
    // Four words of header, the index, and the five words of the clock.
    assert!(shader.text.contains("atomicAdd(&_console.cursor, 10u)"), "{}", shader.text);
}

#[test]
fn naga_gives_the_other_targets() {
    let checked = check(SCENE);
    assert!(checked.build(Target::Spirv).starts_with("\u{3}\u{2}#\u{7}"));
    let metal = checked.build(Target::Msl);
    assert!(metal.contains("kernel void raise(") && metal.contains("heights [[buffer(1)]]"), "{metal}");
    assert!(checked.build(Target::Hlsl).contains("[numthreads(32, 2, 1)]"));
}

#[test]
fn very_long_expressions_build() {
    let sum = vec!["x"; 1500].join(" + ");
    let checked = check(&format!("export function many(x: u32): u32 {{ return {sum}; }}"));
    assert!(checked.wgsl().lines().all(|line| line.len() < 200));
    if let Some(outcome) = checked.run_gpu("many", json!({ "x": 2 })) {
        assert_eq!(outcome.result, Some(json!(3000)));
    }
}

#[test]
fn very_long_chains_of_else_if_build() {
    let links: Vec<String> = (0..400).map(|at| format!("if (x <= {at}) found += {at};")).collect();
    let source =
        format!("export function find(x: u32): u32 {{ let found: u32 = 0; {} return found; }}", links.join(" else "));
    if let Some(outcome) = check(&source).run_gpu("find", json!({ "x": 250 })) {
        assert_eq!(outcome.result, Some(json!(250)));
    }
}

#[test]
fn a_lane_is_stored_with_its_vector_only_in_a_variable_that_is_indexed_at_run_time() {
    let wgsl = |index: &str| {
        let body = format!("const rows = array<vec2, 2>(); rows[1].y = x; return rows[{index}];");
        check(&format!("export function f(x: f32, at: u32): vec2 {{ {body} }}")).wgsl()
    };
    assert!(wgsl("at").contains("lanes.y = x;\n  rows[1i] = lanes;"), "{}", wgsl("at"));
    assert!(wgsl("0").contains("rows[1i].y = x;"), "{}", wgsl("0"));
}
