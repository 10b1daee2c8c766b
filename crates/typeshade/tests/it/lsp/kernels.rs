//! The main job: rule findings as one types, verdicts, and the code that a kernel becomes.

use serde_json::json;
use typeshade_compiler::Encoding;

use super::SCALE;
use super::client::{Client, bytes, each, items};
use crate::support::MAIN;

const KERNELS: &str = r#""use typeshade";

export function scale(gain: f32, xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] * gain;
  }
}

export function total(xs: array<f32>): f32 {
  let sum: f32 = 0.;
  for (const x of xs) {
    sum += x;
  }
  return sum;
}

export function price(ids: array<u32>, prices: Map<u32, f32>, banned: Set<u32>, costs: array<f32>) {
  for (let i: u32 = 0; i < ids.length; i++) {
    const id = ids[i];
    if (prices.has(id)) {
      costs[i] = prices.get(id)!;
    }
  }
}
"#;

const BREAKS: [(&str, &str, &str, &str); 4] = [
    ("out[i] =", "out[i / 2] =", "write-own-element", "TS8070"),
    ("sum += x", "sum = sum * 0.5 + x", "reduction-shape", "TS8070"),
    ("prices.has(id)", "id > 12345", "guarded-get", "TS8099"),
    ("Set<u32>", "Set<vec2>", "collection-key", "TS8002"),
];

fn editing(text: &str) -> Client {
    let mut client = Client::new(&[(MAIN, text)]);
    client.open(MAIN);
    client
}

#[test]
fn each_rule_comes_and_goes_with_an_edit() {
    let mut client = editing(KERNELS);
    for (good, bad, rule, code) in BREAKS {
        assert_eq!(client.rules(MAIN), [""; 0]);
        client.replace(MAIN, good, bad);
        assert_eq!(client.rules(MAIN), [rule]);
        assert!(each(&client.diagnostics(MAIN), "/code").contains(&code));
        client.replace(MAIN, bad, good);
    }
    assert_eq!(client.rules(MAIN), [""; 0]);
}

#[test]
fn a_client_that_cannot_pull_gets_the_same_pushed() {
    let mut client = Client::with(&[(MAIN, KERNELS)], json!({}));
    assert!(client.capabilities["diagnosticProvider"].is_null());
    client.open(MAIN);
    for (good, bad, rule, _) in BREAKS {
        client.expect_pushed(MAIN, &[]);
        client.replace(MAIN, good, bad);
        client.expect_pushed(MAIN, &[rule]);
        client.replace(MAIN, bad, good);
    }
    client.replace(MAIN, "sum += x", "sum += y");
    client.expect_pushed(MAIN, &["unknown-name"]);
    client.close(MAIN);
    client.expect_pushed(MAIN, &[]);
}

#[test]
fn hover_names_each_tier_with_its_verdict() {
    let mut client = editing(KERNELS);
    let verdicts = |hover: String| {
        ["WebGPU", "WebGL2", "CPU"]
            .map(|tier| hover.lines().find(|it| it.starts_with(&format!("| {tier}"))).unwrap().contains('✓'))
    };
    assert_eq!(verdicts(client.hover(MAIN, "scale")), [true, true, true]);
    assert_eq!(verdicts(client.hover(MAIN, "total")), [true, true, true]);
    assert_eq!(verdicts(client.hover(MAIN, "price")), [true, false, true]);
    client.replace(MAIN, "out[i] =", "out[0] =");
    assert_eq!(verdicts(client.hover(MAIN, "scale")), [false, false, true]);
}

#[test]
fn generated_code_maps_to_the_source_and_outlasts_an_error() {
    let mut client = editing(SCALE);
    let wgsl = json!({ "target": "wgsl" });
    let source_of = |client: &Client, code: &serde_json::Value, generated: &str| {
        let text = code["text"].as_str().unwrap();
        let mut around = items(&code["mappings"]).iter().rev();
        let mapping = around.find(|it| text[bytes(text, &it["generated"], Encoding::Utf16)].contains(generated));
        client.under(MAIN, &mapping.unwrap()["source"]["range"]).trim_end_matches(';').to_owned()
    };
    client.replace(MAIN, "* gain", "* gain * 7.5");
    let good = client.ask("typeshade/generatedCode", MAIN, wgsl.clone());
    assert!(good["text"].as_str().unwrap().contains("@compute") && good["stale"] == false);
    assert_eq!(source_of(&client, &good, "7.5"), "xs[i] = xs[i] * gain * 7.5");

    client.replace(MAIN, "  for", "  const half = gain.\n\n  for");
    client.replace(MAIN, "export", "// A new line.\nexport");
    let stale = client.ask("typeshade/generatedCode", MAIN, wgsl.clone());
    assert_eq!((&stale["text"], &stale["stale"]), (&good["text"], &json!(true)));
    assert_eq!(source_of(&client, &stale, "7.5"), "xs[i] = xs[i] * gain * 7.5");
    let tiers = client.ask("typeshade/tiers", MAIN, json!({}));
    assert_eq!((&tiers["stale"], &tiers["functions"][0]["tiers"]["webgpu"]), (&json!(true), &json!({ "runs": true })));

    client.replace(MAIN, "gain.\n", "gain;\n");
    assert_eq!(client.ask("typeshade/generatedCode", MAIN, wgsl)["stale"], false);
}

#[test]
fn the_text_as_opened_is_the_last_good_one_though_nobody_asked() {
    let mut client = editing(SCALE);
    client.replace(MAIN, "* gain", "* ");
    let code = client.ask("typeshade/generatedCode", MAIN, json!({ "target": "wgsl" }));
    assert!(code["stale"] == true && code["text"].as_str().unwrap().contains("gain"));
    assert!(
        editing("\"use typeshade\"; oops").ask("typeshade/generatedCode", MAIN, json!({ "target": "wgsl" })).is_null()
    );
}

#[test]
fn a_position_chooses_one_function() {
    let mut client = editing(KERNELS);
    let code = client.ask_at("typeshade/generatedCode", MAIN, "sum +=", json!({ "target": "wgsl" }));
    let text = code["text"].as_str().unwrap();
    assert!(text.contains("total") && !text.contains("scale"), "{text}");
    assert!(client.ask_at("typeshade/generatedCode", MAIN, "typeshade", json!({ "target": "wgsl" })).is_null());
    let reflection = client.ask("typeshade/generatedCode", MAIN, json!({ "target": "reflect" }));
    let reflection: serde_json::Value = serde_json::from_str(reflection["text"].as_str().unwrap()).unwrap();
    assert_eq!(each(&reflection["plans"], "/name"), ["scale", "total", "price"]);
}

#[test]
fn a_quick_fix_puts_a_loop_on_the_gpu_and_keeps_crlf() {
    let text = KERNELS.replace("sum += x;", "if (x > sum) {\n      sum = x;\n    }").replace('\n', "\r\n");
    let mut client = Client::new(&[(MAIN, &text), ("typeshade.toml", "portable = true")]);
    client.open(MAIN);
    assert_eq!(client.rules(MAIN), ["reduction-shape"]);
    let at = client.find(MAIN, "sum = x");
    let params = json!({ "range": client.range(MAIN, at..at), "context": { "diagnostics": [] } });
    let action = &client.ask("codeAction", MAIN, params)[0];
    assert_eq!(action["diagnostics"][0]["data"]["rule"], "reduction-shape");
    client.apply(MAIN, &action["edit"]["changes"][client.uri(MAIN)]);
    assert_eq!(client.rules(MAIN), [""; 0]);
    assert!(client.text(MAIN).contains("max(") && !client.text(MAIN).replace("\r\n", "").contains('\n'));
}
