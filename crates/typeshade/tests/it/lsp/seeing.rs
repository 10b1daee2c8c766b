//! Pictures, and the faults of a run.

use serde_json::json;

use super::client::{Client, each};
use crate::support::MAIN;

const FLAT: &str = r#""use typeshade";
class Look { time: f32; tint: vec3 }
declare const look: uniform<Look>;
const GAIN: override<f32> = 0.5;
@fragment
export function flat(@builtin("position") at: vec4): vec4 {
  let level = GAIN + look.time;
  return vec4(look.tint * level, 1);
}
"#;

#[test]
fn a_preview_has_controls_and_refuses_an_endless_pixel() {
    let mut client = Client::new(&[(MAIN, FLAT)]);
    client.open(MAIN);
    let preview = client.ask("typeshade/preview", MAIN, json!({ "export": "flat" }));
    let controls = preview["controls"].as_array().unwrap();
    let mut described =
        Vec::from_iter(controls.iter().map(|it| format!("{} {} {}", it["path"], it["value"], it["isFilled"])));
    described.sort();
    assert_eq!(
        described,
        [r#"["GAIN"] [0.5] false"#, r#"["look","time"] [0.0] true"#, r#"["look","tint"] [1.0,1.0,1.0] false"#]
    );

    client.replace(MAIN, "look.time;", "look.time; while (level > 0) level = abs(level);");
    let params = json!({ "textDocument": { "uri": client.uri(MAIN) }, "export": "flat" });
    let error = client.try_request("typeshade/preview", params).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("stopped after"), "{error}");
    client.replace(MAIN, "abs(level)", "missing");
    assert!(client.ask("typeshade/preview", MAIN, json!({ "export": "flat" })).is_null());
}

#[test]
fn a_picture_is_of_the_unsaved_text() {
    let mut client = Client::new(&[(MAIN, FLAT)]);
    client.open(MAIN);
    client.replace(MAIN, "0.5", "0.25");
    let drawn =
        client.execute("typeshade.render", json!({ "uri": client.uri(MAIN), "export": "flat", "size": [4, 4] }));
    client.sandbox.write(MAIN, client.text(MAIN));
    assert_eq!(client.sandbox.run(&["render", MAIN, "flat", "--size", "4x4", "--out", "a.png"]).code, 0);
    let by_server = std::fs::read(drawn.unwrap()["path"].as_str().unwrap()).unwrap();
    assert_eq!(by_server, std::fs::read(client.sandbox.path("a.png")).unwrap());
}

#[test]
fn only_a_client_with_a_debugger_gets_its_lens() {
    for has_debugger in [true, false] {
        let mut client = Client::with(&[(MAIN, FLAT)], json!({ "experimental": { "debugCommand": has_debugger } }));
        client.open(MAIN);
        let lenses = client.ask("codeLens", MAIN, json!({}));
        let titles = each(&lenses, "/command/title");
        assert!(titles.contains(&"Preview") && titles.contains(&"Debug") == has_debugger, "{titles:?}");
    }
}

#[test]
fn the_faults_of_a_run_show_until_the_next_edit() {
    let source = "\"use typeshade\";\nexport function root(x: f32): f32 {\n  return sqrt(x);\n}\n";
    let mut client = Client::new(&[(MAIN, source)]);
    client.open(MAIN);
    let ran =
        client.execute("typeshade.run", json!({ "uri": client.uri(MAIN), "export": "root", "args": { "x": -4 } }));
    assert_eq!(each(&ran.unwrap()["faults"], "/rule"), ["not-finite"]);
    let shown = client.diagnostics(MAIN);
    assert_eq!(client.under(MAIN, &shown[0]["range"]), "sqrt(x)");
    client.replace(MAIN, "sqrt(x)", "sqrt(abs(x))");
    assert!(client.rules(MAIN).is_empty());
}
