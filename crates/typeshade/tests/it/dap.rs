//! `typeshade dap`, over its streams.

mod client;

use serde_json::{Value as Json, json};

use self::client::{Debugger, shown};
use crate::lsp::client::{each, items};
use crate::support::MAIN;

const KERNEL: &str = r#""use typeshade";
function square(x: f32): f32 {
  const product = x * x;
  return product;
}
export function squares(xs: f32[], out: f32[]) {
  for (let i = 0; i < xs.length; i++) {
    const area = square(xs[i]);
    out[i] = area;
  }
}
export function spin(x: u32): u32 {
  let y = x;
  while (y % 2 === 0) y += 2;
  return y;
}
"#;

const ENTRY: &str = r#""use typeshade";
declare const data: storage<u32[]>;
const BIAS: override<u32> = 0;
let tile: workgroup<array<u32, 4>>;
@compute([4])
export function reverse(@builtin("local_invocation_index") lane: u32, @builtin("global_invocation_id") id: vec3u) {
  tile[lane] = data[id.x] + BIAS;
  workgroupBarrier();
  data[id.x] = tile[3 - lane];
}
"#;

fn squares(xs: &[f64]) -> Json {
    json!({ "export": "squares", "args": { "xs": xs, "out": vec![0; xs.len()] } })
}

#[test]
fn steps_go_in_over_and_out() {
    let mut debugger = Debugger::start(KERNEL, squares(&[3.0, 0.1]), &[("const area", json!({}))]);
    assert_eq!(debugger.wait()["reason"], "breakpoint");
    assert_eq!(shown(&debugger.scope("Locals")), ["xs = (2) [3, 0.10000000149011612]", "out = (2) [0, 0]", "i = 0"]);
    debugger.resume("stepIn");
    assert_eq!(debugger.stack(), ["square: const product = x * x;", "squares: const area = square(xs[i]);"]);
    debugger.resume("next");
    assert_eq!(shown(&debugger.scope("Locals")), ["x = 3", "product = 9"]);
    debugger.resume("stepOut");
    assert_eq!(debugger.stack().len(), 1);
    debugger.resume("continue");
    assert_eq!(debugger.value("out[0] + f32(i)"), "10");
    debugger.resume("next");
    assert_eq!(debugger.stack(), ["squares: out[i] = area;"]);
    assert_eq!(debugger.resume("continue")["exitCode"], 0);
    assert!(debugger.printed.contains("out = (2) [9, 0.010000000707805157]"), "{}", debugger.printed);
}

#[test]
fn breakpoints_have_conditions_counts_and_messages() {
    let breakpoints = [
        ("const area", json!({ "condition": "xs[i] > 2 && i % 2 === 1" })),
        ("out[i] = area", json!({ "logMessage": "{i} gives {area + 1}" })),
        ("return product", json!({ "hitCondition": "5" })),
    ];
    let mut debugger = Debugger::start(KERNEL, squares(&[1.0, 2.0, 3.0, 4.0, 5.0]), &breakpoints);
    debugger.wait();
    assert_eq!(debugger.value("i"), "3");
    assert_eq!(debugger.printed, "0 gives 2\n1 gives 5\n2 gives 10\n");
    debugger.resume("continue");
    assert_eq!(debugger.value("x"), "5");
}

#[test]
fn expressions_are_in_the_dialect() {
    let mut debugger = Debugger::start(KERNEL, squares(&[3.0]), &[("out[i] = area", json!({}))]);
    debugger.wait();
    assert_eq!(debugger.value("length(vec2(xs[0], 4)) + square(2)"), "9");
    assert_eq!(debugger.value("vec2(area, 1).yx * 2"), "vec2(2, 18)");
    assert!(debugger.evaluate("missing").unwrap_err().contains("`missing`"));
    assert!(debugger.evaluate("area +").is_err());
    assert!(debugger.evaluate("spin(0)").unwrap_err().contains("stopped after"));
    assert_eq!(debugger.value("area"), "9");
}

#[test]
fn variables_have_the_authors_names_and_shapes() {
    let source = r#""use typeshade";
class Body { mass: f32 = 2; at: vec2 = vec2(1, 2) }
function first<T>(pair: array<T, 2>): T {
  const chosen = pair[0];
  return chosen; // generic
}
export function main(bodies: Body[]): f32 {
  const body = bodies[1];
  body.mass = 7;
  let total: f32 = 0.5;
  const add = (by: f32) => {
    total += by; // closure
  };
  add(first(array(body.mass, 0)));
  return total; // end
}
"#;
    let body = json!({ "mass": 1, "at": [3, 4] });
    let launch = json!({ "export": "main", "args": { "bodies": [body, body] } });
    let breakpoints = ["// generic", "// closure", "// end"].map(|at| (at, json!({})));
    let mut debugger = Debugger::start(source, launch, &breakpoints);
    debugger.wait();
    assert_eq!(shown(&debugger.scope("Locals")), ["pair = (2) [7, 0]", "chosen = 7"]);
    debugger.resume("continue");
    assert_eq!(debugger.value("total + by"), "7.5");
    debugger.resume("continue");
    let locals = debugger.scope("Locals");
    assert_eq!(each(&locals, "/name"), ["bodies", "body", "total"]);
    assert_eq!(shown(&debugger.children(&locals[1], json!({}))), ["mass = 7", "at = vec2(3, 4)"]);
    assert_eq!(debugger.value("bodies[1].mass"), "7");
}

#[test]
fn a_long_array_comes_in_pages() {
    let xs = Vec::from_iter((0..5000).map(f64::from));
    let mut debugger = Debugger::start(KERNEL, squares(&xs), &[("const area", json!({}))]);
    debugger.wait();
    let array = debugger.scope("Locals")[0].take();
    assert!(array["indexedVariables"] == 5000 && array["value"].as_str().unwrap().len() < 200, "{array}");
    let page = debugger.children(&array, json!({ "filter": "indexed", "start": 4000, "count": 2 }));
    assert_eq!(shown(&page), ["4000 = 4000", "4001 = 4001"]);
}

#[test]
fn invocations_are_threads_and_barriers_hold() {
    let args = json!({ "data": [1, 2, 3, 4, 5, 6, 7, 8] });
    let launch = json!({ "export": "reverse", "args": args, "workgroups": [2], "constants": { "BIAS": 10 } });
    let breakpoints = [("tile[lane] =", json!({ "condition": "id.x === 5" }))];
    let mut debugger = Debugger::start(ENTRY, launch, &breakpoints);
    debugger.wait();
    let threads = debugger.ask("threads", json!({}));
    let names = each(&threads["threads"], "/name");
    assert_eq!(names[..2], ["invocation [4, 0, 0], at a barrier", "invocation [5, 0, 0]"]);
    assert_eq!(shown(&debugger.scope("Workgroup")), ["tile = (4) [15, 0, 0, 0]"]);
    debugger.resume("next");
    debugger.resume("next");
    assert_eq!(
        (debugger.stack()[0].as_str(), debugger.value("lane").as_str()),
        ("reverse: data[id.x] = tile[3 - lane];", "1")
    );
    assert_eq!(shown(&debugger.scope("Workgroup")), ["tile = (4) [15, 16, 17, 18]"]);
    debugger.resume("continue");
    assert!(debugger.printed.contains("[14, 13, 12, 11, 18, 17, 16, 15]"), "{}", debugger.printed);
}

#[test]
fn a_pixel_is_one_thread() {
    let source = r#""use typeshade";
@fragment
export function shade(@builtin("position") at: vec4): vec4 {
  const slope = dpdx(at.x * 3);
  return vec4(slope, at.y, 0, 1);
}
"#;
    let launch = json!({ "export": "shade", "pixel": [11, 20] });
    let mut debugger = Debugger::start(source, launch, &[("return vec4", json!({}))]);
    debugger.wait();
    assert_eq!(debugger.value("vec3(at.xy, slope)"), "vec3(11.5, 20.5, 3)");
    assert_eq!(each(&debugger.ask("threads", json!({}))["threads"], "/name"), ["pixel [11, 20]"]);
    assert_eq!(debugger.resume("continue")["exitCode"], 0);
    assert!(debugger.printed.contains("the pixel is vec4(3, 20.5, 0, 1)"), "{}", debugger.printed);
}

#[test]
fn each_fault_of_a_checked_run_can_stop_it() {
    let racy = ENTRY.replace("workgroupBarrier();", "");
    let cases = [
        ("out-of-range", KERNEL, json!({ "export": "squares", "args": { "xs": [1, 2], "out": [0] } }), "out[i] = area"),
        ("not-finite", KERNEL, squares(&[1e30]), "x * x"),
        ("race", &racy, json!({ "export": "reverse", "args": { "data": [1, 2, 3, 4] } }), "tile["),
    ];
    for (rule, source, launch, line) in cases {
        let mut debugger = Debugger::new(&[(MAIN, source)]);
        debugger.launch(launch).unwrap();
        debugger.ask("setExceptionBreakpoints", json!({ "filters": [rule] }));
        debugger.ask("configurationDone", json!({}));
        assert_eq!(debugger.wait()["reason"], "exception", "{rule}");
        assert_eq!(debugger.ask("exceptionInfo", json!({ "threadId": debugger.thread }))["exceptionId"], rule);
        assert!(debugger.stack()[0].contains(line), "{rule}: {:?}", debugger.stack());
    }
}

#[test]
fn an_endless_loop_can_be_paused_and_ended() {
    let mut debugger = Debugger::start(KERNEL, json!({ "export": "spin", "args": { "x": 0 } }), &[]);
    debugger.ask("pause", json!({ "threadId": 1 }));
    assert_eq!(debugger.wait()["reason"], "pause");
    debugger.ask("continue", json!({ "threadId": 1 }));
    debugger.ask("terminate", json!({}));
    assert_eq!(debugger.wait()["exitCode"], 1);
}

#[test]
fn a_breakpoint_holds_in_an_import_saved_with_a_mark_and_crlf() {
    let library = format!(
        "\u{feff}{}",
        KERNEL.replace("function square(", "// 面积\nexport function square(").replace('\n', "\r\n")
    );
    let main = "'use typeshade';\nimport { square } from './lib.shade.ts';\nexport function area(side: f32): f32 {\n\treturn square(side);\n}\n";
    let mut debugger = Debugger::new(&[(MAIN, main), ("lib.shade.ts", &library)]);
    debugger.launch(json!({ "export": "area", "stopOnEntry": true })).unwrap();
    let set = debugger.set_breakpoints("lib.shade.ts", &[("return product", json!({}))]);
    assert!(items(&set["breakpoints"]).iter().all(|it| it["verified"] == true), "{set}");
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.wait()["reason"], "entry");
    debugger.resume("continue");
    assert_eq!(debugger.stack(), ["square: return product;", "area: return square(side);"]);
}

#[test]
fn a_bad_launch_gets_a_plain_message() {
    let cases = [
        (json!({}), "`export` must name"),
        (json!({ "export": "sqares" }), "`squares`"),
        (json!({ "export": "spin", "args": [1] }), "`args` must be an object"),
        (json!({ "export": "spin", "args": { "x": -1 } }), "`x`"),
        (json!({ "export": "spin", "pixel": [0, 0] }), "no fragment entry"),
        (json!({ "export": "spin", "workgroups": [1, 1, 1, 1] }), "`workgroups` must be"),
        (json!({ "export": "spin", "program": "absent.shade.ts" }), "absent.shade.ts"),
        (json!({ "export": "spin", "program": "broken.shade.ts" }), "`nothing`"),
    ];
    for (launch, words) in cases {
        let broken = KERNEL.replace("return y", "return nothing");
        let error = Debugger::new(&[(MAIN, KERNEL), ("broken.shade.ts", &broken)]).launch(launch).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
