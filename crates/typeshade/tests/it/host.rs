//! What a host gets: the generated module, its view, and `typeshade sync`. `runtime/test` runs the modules.

use serde_json::{Value as Json, json};
use typeshade_compiler::Target;

use crate::support::{Sandbox, check};

const TONE: &str = "\"use typeshade\";\nexport function louder(x: f32): f32 {\n  return x * 2.;\n}\n";
const VIEW: &str = "tone.shade.typeshade.ts";

#[test]
fn the_cpu_tier_reads_like_its_source() {
    let module = check(
        "interface Body { at: vec2; hits: u32 }
        function moved(body: Body, by: vec2): Body {
          return { at: body.at + by * 0.1, hits: body.hits + 1 };
        }
        export function drift(bodies: array<Body>, by: vec2): f32 {
          let furthest = 0.;
          for (let i: u32 = 0; i < bodies.length; i++) {
            bodies[i] = moved(bodies[i], by);
            furthest = max(furthest, length(bodies[i].at));
          }
          return furthest;
        }",
    )
    .build(Target::Js);
    let (code, rest) = module.split_once("function drift_host(").unwrap();
    let helpers = &rest[rest.find("\nfunction $").unwrap()..];
    insta::assert_snapshot!(format!("{code}…\n{helpers}"));
}

#[test]
fn only_a_module_with_doubles_has_a_second_flavour() {
    let kernel = |element: &str| {
        let source = format!(
            "export function f(xs: array<{element}>) {{ for (let i: u32 = 0; i < xs.length; i++) xs[i] += xs[i]; }}"
        );
        check(&source).build(Target::Js).contains("integerGpu")
    };
    assert_eq!([kernel("f32"), kernel("f64")], [false, true]);
}

#[test]
fn a_view_declares_each_kind_of_export() {
    let shapes = "\"use typeshade\";\nexport interface Circle { center: vec2; radius: f32 }\n";
    let source = r#""use typeshade";
import { Circle } from "./shapes.shade.ts";
export type Side = "left" | "right";
export enum Phase { Solid, Liquid = 4 }
export interface Scene { main: Circle; weights: Record<Side, f32> }
export const UP = vec2(0., 1.);
const GAIN: override<f32> = 1.;
declare const scale: uniform<f32>;
declare const count: storage<u32, "read_write">;

/** A doc comment is kept.
 * It has two lines. */
export function area(scene: Scene, side: Side, pi: f32 = 3.14): f32 { return scene.weights[side] * pi; }
export function first<T>(a: T, b: T): T { return a; }
export function bump(@inout x: f32) { x += 1.; }
export function grow(circles: array<Circle>, radii: array<f32>) {
  for (const circle of circles) radii.push(circle.radius);
}
export function sides(xs: array<f32>, seen: Set<Side>) {
  // typeshade-ignore no-early-exit
  for (const x of xs) { if (x < 0.) break; seen.add("left"); }
}
@compute([1]) export function tally() { count = u32(scale * GAIN); }
@fragment export function fill(): vec4 { return vec4(scale); }
@vertex export function corner(): vec4 { return vec4(0.); }
"#;
    let sandbox = Sandbox::new(&[("shapes.shade.ts", shapes), ("scene.shade.ts", source)]);
    let ran = sandbox.run(&["sync", "scene.shade.ts"]);
    assert_eq!(ran.code, 0, "{ran:?}");
    insta::assert_snapshot!(sandbox.read("scene.shade.typeshade.ts"));
}

#[test]
fn check_lists_missing_and_stale_views_and_writes_nothing() {
    let sandbox = Sandbox::new(&[("tone.shade.ts", TONE)]);
    let checked = || {
        let ran = sandbox.run(&["sync", "--check"]);
        (ran.code, ran.stdout)
    };
    assert_eq!(checked(), (1, format!("{VIEW}: missing\n")));
    assert!(!sandbox.path(VIEW).exists());
    assert_eq!(sandbox.run(&["sync"]).stderr, "1 of 1 view changed\n");
    assert_eq!(checked(), (0, String::new()));

    sandbox.write(VIEW, format!("\u{feff}{}", sandbox.read(VIEW).replace('\n', "\r\n")));
    sandbox.write("tone.shade.ts", TONE.replace("2.", "3.").replace('\n', "\r\n"));
    assert_eq!(checked(), (0, String::new()));
    sandbox.write("tone.shade.ts", TONE.replace("louder", "softer"));
    assert_eq!(checked(), (1, format!("{VIEW}: stale\n")));
}

#[test]
fn a_shader_with_errors_keeps_its_view_and_holds_back_no_other() {
    let sandbox = Sandbox::new(&[("tone.shade.ts", TONE)]);
    sandbox.run(&["sync"]);
    let view = sandbox.read(VIEW);
    sandbox.write("tone.shade.ts", TONE.replace("x * 2.", "true"));
    sandbox.write("z.shade.ts", TONE);
    let ran = sandbox.run(&["sync"]);
    assert!(ran.code == 1 && ran.stderr.contains("TS8003"), "{ran:?}");
    assert_eq!(sandbox.read(VIEW), view);
    assert!(sandbox.read("z.shade.typeshade.ts").contains("louder"));
}

#[test]
fn a_written_file_in_the_place_of_a_view_is_kept() {
    let sandbox = Sandbox::new(&[("tone.shade.ts", TONE), (VIEW, "export const mine = 1;")]);
    let ran = sandbox.run(&["sync"]);
    assert!(ran.code == 2 && ran.stderr.contains("not generated"), "{ran:?}");
    assert_eq!(sandbox.read(VIEW), "export const mine = 1;");
}

#[test]
fn the_view_of_standard_input_leads_back_to_the_source() {
    let sandbox = Sandbox::new(&[("tone.shade.ts", TONE)]);
    let unsaved = "\"use typeshade\";\n/** 😀 */\nexport const ONE = 1;\nexport { louder } from \"./tone.shade.ts\";\n";
    let view =
        sandbox.run_with_input(&["sync", "--stdin-filename", "new.shade.ts", "--format", "json"], unsaved).json();
    assert_eq!(names_in(&view), ["ONE new.shade.ts:3:14", "louder tone.shade.ts:2:17"]);
    assert_eq!(view["files"], json!(["new.shade.ts", "tone.shade.ts"]));
    assert!(!sandbox.path("new.shade.typeshade.ts").exists());
}

#[test]
fn members_bindings_and_overrides_lead_back_too() {
    let base = "\"use typeshade\";\nexport interface Named { id: u32 }\n";
    let source = r#""use typeshade";
import { Named } from "./base.shade.ts";
interface Body extends Named { mass: f32 }
export enum Phase { Solid }
declare const body: uniform<Body>;
const GAIN: override<f32> = 1.;
@fragment export function fill(): vec4 { return vec4(body.mass * GAIN); }
"#;
    let args = ["sync", "--stdin-filename", "a.shade.ts", "--format", "json"];
    let view = Sandbox::new(&[("base.shade.ts", base)]).run_with_input(&args, source).json();
    let expected = [
        "Phase a.shade.ts:4:13",
        "Solid a.shade.ts:4:21",
        "fill a.shade.ts:7:27",
        "body a.shade.ts:5:15",
        "GAIN a.shade.ts:6:7",
        "Body a.shade.ts:3:11",
        "id base.shade.ts:2:26",
        "mass a.shade.ts:3:32",
    ];
    assert_eq!(names_in(&view), expected);
}

/// Each name of a printed view, with the place of its source.
fn names_in(view: &Json) -> Vec<String> {
    let text: Vec<u16> = view["text"].as_str().unwrap().encode_utf16().collect();
    let describe = |name: &Json| {
        let [start, end] = ["start", "end"].map(|key| name[key].as_u64().unwrap() as usize);
        let (spelling, at) = (String::from_utf16_lossy(&text[start..end]), &name["source"]);
        format!("{spelling} {}:{}:{}", at["file"].as_str().unwrap(), at["line"], at["column"])
    };
    view["names"].as_array().unwrap().iter().map(describe).collect()
}
