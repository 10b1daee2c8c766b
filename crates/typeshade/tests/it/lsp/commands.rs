//! Building, running and showing, all from unsaved text.

use serde_json::{Value as Json, json};

use super::client::{Client, REQUEST_FAILED, each, items};
use super::{LIB, SCALE, USER};
use crate::support::{MAIN, has_gpu};

const ENDLESS: &str = r#""use typeshade";
export function spin(start: u32): u32 {
  let x = start;
  while (x % 2 === 0) {
    x += 2;
  }
  return x;
}
"#;

fn failure(outcome: Result<Json, Json>) -> String {
    let error = outcome.unwrap_err();
    assert_eq!(error["code"], REQUEST_FAILED);
    error["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_build_gives_the_bytes_of_the_command_line() {
    let mut client = Client::new(&[(MAIN, USER), ("lib.shade.ts", LIB), ("deep/scale.shade.ts", SCALE)]);
    client.open("lib.shade.ts");
    client.replace("lib.shade.ts", "2.", "3.5");
    let built = ["wgsl", "reflect", "spirv"].map(|target| {
        (target, client.execute("typeshade.build", json!({ "target": target, "outDir": "by-server" })).unwrap())
    });
    client.sandbox.write("lib.shade.ts", client.text("lib.shade.ts"));
    for (target, built) in built {
        assert_eq!(client.sandbox.run(&["build", ".", "--target", target, "--out-dir", "by-hand"]).code, 0);
        assert_eq!((items(&built["written"]).len(), &built["errors"]), (3, &json!([])));
        for path in each(&built["written"], "") {
            assert_eq!(std::fs::read(path).unwrap(), std::fs::read(path.replace("by-server", "by-hand")).unwrap());
        }
    }
    assert!(client.sandbox.read("by-server/main.wgsl").contains("3.5"));
}

#[test]
fn one_file_is_built_where_the_workspace_would_put_it() {
    let blurs = ["src/a/blur.shade.ts", "src/b/blur.shade.ts"];
    let mut client = Client::new(&[(blurs[0], SCALE), (blurs[1], LIB), ("src/plain.ts", LIB), ("src/host.ts", "")]);
    let all = client.execute("typeshade.build", json!({ "target": "wgsl", "outDir": "out" })).unwrap();
    let skipped = each(&all["skipped"], "");
    assert!(skipped.len() == 1 && skipped[0].ends_with("plain.ts"), "{all}");
    for (position, file) in blurs.into_iter().enumerate() {
        let argument = json!({ "uri": client.uri(file), "target": "wgsl", "outDir": "out" });
        assert_eq!(client.execute("typeshade.build", argument).unwrap()["written"], json!([all["written"][position]]));
    }
    assert!(client.sandbox.read("out/a/blur.wgsl").contains("@compute"));
}

#[test]
fn each_workspace_folder_gets_its_own_outputs() {
    let files = [("one/blur.shade.ts", SCALE), ("two/blur.shade.ts", LIB), ("two/inner/blur.shade.ts", LIB)];
    let mut client = Client::uninitialized(&files);
    let folders = ["one", "two", "two/inner"].map(|name| json!({ "uri": client.uri(name), "name": name }));
    client.initialize(json!({ "capabilities": {}, "workspaceFolders": folders }));
    let shared = client.sandbox.path("shared");
    for argument in [
        json!({ "target": "wgsl", "outDir": "out", "outDirs": { client.uri("two"): "gen" } }),
        json!({ "target": "wgsl", "outDir": shared }),
    ] {
        assert_eq!(items(&client.execute("typeshade.build", argument).unwrap()["written"]).len(), 3);
    }
    for folder in ["one/out", "two/gen", "two/inner/out", "shared/one", "shared/two", "shared/two/inner"] {
        assert!(client.sandbox.path(&format!("{folder}/blur.wgsl")).exists(), "{folder}");
    }
}

#[test]
fn a_build_reports_progress_and_goes_past_a_broken_file() {
    let mut client = Client::new(&[(MAIN, SCALE), ("broken.shade.ts", &LIB.replace("x *", "y *"))]);
    let argument = json!({ "target": "wgsl", "outDir": "out" });
    let params = json!({ "command": "typeshade.build", "arguments": [argument], "workDoneToken": "mine" });
    let built = client.request("workspace/executeCommand", params);
    assert_eq!(
        (items(&built["written"]).len(), each(&built["errors"], "/location/uri")),
        (1, vec![&*client.uri("broken.shade.ts")])
    );
    for kind in ["begin", "end"] {
        client.wait_for(|it| it["params"]["token"] == "mine" && it["params"]["value"]["kind"] == kind);
    }
    let into_a_file = json!({ "uri": client.uri(MAIN), "target": "wgsl", "outDir": MAIN });
    assert!(failure(client.execute("typeshade.build", into_a_file)).starts_with("cannot write"));
}

#[test]
fn a_run_sees_unsaved_text_and_has_sample_arguments() {
    let mut client = Client::new(&[(MAIN, SCALE)]);
    client.open(MAIN);
    client.replace(MAIN, "* gain", "+ gain");
    let call = json!({ "uri": client.uri(MAIN), "export": "scale", "tier": "cpu" });
    let mut given = call.clone();
    given["args"] = json!({ "gain": 10, "xs": [1, 2] });
    assert_eq!(client.execute("typeshade.run", given).unwrap()["written"], json!({ "xs": [11.0, 12.0] }));

    let samples = client.ask("typeshade/sampleArguments", MAIN, json!({ "export": "scale" }));
    let sampled = client.execute("typeshade.run", call.clone()).unwrap();
    assert!(sampled["args"] == samples["args"] && sampled["times"]["totalMs"].is_number());

    let compared =
        client.execute("typeshade.run", json!({ "uri": client.uri(MAIN), "export": "scale", "compare": true }));
    let compared = compared.unwrap();
    assert_eq!(compared["written"], sampled["written"]);
    if has_gpu() {
        assert_eq!((&compared["tier"], &compared["cpu"]["tier"]), (&json!("webgpu"), &json!("cpu")));
        assert_eq!(compared.get("difference"), Some(&Json::Null));
    }

    client.replace(MAIN, "+ gain", "+ oops");
    assert!(failure(client.execute("typeshade.run", call)).contains("main.shade.ts:5:"));
}

#[test]
fn a_run_counts_what_was_pushed_on_each_tier() {
    let large = r#""use typeshade";
export function large(xs: array<f32>, out: array<f32>) { for (const x of xs) if (x > 4.) out.push(x); }
"#;
    let mut client = Client::new(&[(MAIN, large)]);
    client.open(MAIN);
    let args = json!({ "xs": [1, 5, 2, 6], "out": [0, 0, 0, 0] });
    let call = json!({ "uri": client.uri(MAIN), "export": "large", "args": args, "compare": true });
    let outcome = client.execute("typeshade.run", call).unwrap();
    assert_eq!(outcome["pushed"], json!({ "out": 2 }));
    if has_gpu() {
        assert_eq!(outcome["cpu"]["pushed"], json!({ "out": 2 }));
    }
}

#[test]
fn the_samples_name_the_overrides_and_tell_when_the_program_changes() {
    let entry = r#""use typeshade";
import { scale } from "./scale.shade.ts";
export { scale };
declare const cells: storage<array<u32>, "read_write">;
const STEP: override<u32> = 3;
@compute([1]) export function count() { cells[0] = STEP; }
"#;
    let mut client = Client::new(&[(MAIN, entry), ("scale.shade.ts", SCALE), ("lib.shade.ts", LIB)]);
    [MAIN, "scale.shade.ts", "lib.shade.ts"].into_iter().for_each(|file| client.open(file));
    let samples = |client: &mut Client, name| client.ask("typeshade/sampleArguments", MAIN, json!({ "export": name }));
    let first = samples(&mut client, "count");
    assert_eq!(first["constants"], json!({ "STEP": 3 }));
    assert_eq!(samples(&mut client, "scale")["constants"], json!({}));
    client.replace("lib.shade.ts", "2.", "3.");
    assert_eq!(samples(&mut client, "count")["fingerprint"], first["fingerprint"]);
    client.replace("scale.shade.ts", "* gain", "+ gain");
    assert_ne!(samples(&mut client, "count")["fingerprint"], first["fingerprint"]);
}

#[test]
fn an_endless_run_ends_by_its_steps_its_time_or_a_cancellation() {
    let endless = |run: Json| {
        let mut client = Client::uninitialized(&[(MAIN, ENDLESS)]);
        client.initialize(json!({ "capabilities": {}, "initializationOptions": { "run": run } }));
        client.open(MAIN);
        let argument = json!({ "uri": client.uri(MAIN), "export": "spin", "args": { "start": 0 }, "tier": "cpu" });
        let id =
            client.send("workspace/executeCommand", json!({ "command": "typeshade.run", "arguments": [argument] }));
        (client, id)
    };
    let (mut client, id) = endless(json!({ "stepLimit": 1000 }));
    assert!(failure(client.response(id)).contains("after 1000 loop trips"));
    let (mut client, id) = endless(json!({ "stepLimit": u64::MAX, "timeoutSeconds": 1 }));
    assert!(failure(client.response(id)).contains("after 1 s"));

    let (mut client, id) = endless(json!({ "stepLimit": u64::MAX, "timeoutSeconds": 3600 }));
    assert!(client.hover(MAIN, "start").contains("u32"));
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id).unwrap_err()["code"], -32800);
}

#[test]
fn every_lens_works_with_no_plugin() {
    let mut client = Client::new(&[(MAIN, SCALE)]);
    client.open(MAIN);
    let lenses = client.ask("codeLens", MAIN, json!({}));
    assert_eq!(each(&lenses, "/command/title"), ["WebGPU ✓ · WebGL2 ✓ · CPU ✓", "Show WGSL", "Run"]);
    for lens in items(&lenses) {
        client.execute(lens["command"]["command"].as_str().unwrap(), lens["command"]["arguments"][0].clone()).unwrap();
    }
    for start in ["scale: WebGPU ✓", "scale(gain = 2"] {
        let message = client.hear("window/showMessage")["message"].take();
        assert!(message.as_str().unwrap().starts_with(start), "{message}");
    }
    let shown = client.hear("window/showDocument")["uri"].take();
    let path = shown.as_str().unwrap().trim_start_matches(if cfg!(windows) { "file:///" } else { "file://" });
    assert!(path.ends_with("main.wgsl") && std::fs::read_to_string(path).unwrap().contains("@compute"));
    drop(client);
    assert!(!std::path::Path::new(path).exists());
}

#[test]
fn a_client_with_no_lenses_gets_their_commands_as_code_actions() {
    let actions = |client: &mut Client, word: &str| {
        let at = client.find(MAIN, word);
        client.ask(
            "codeAction",
            MAIN,
            json!({ "range": client.range(MAIN, at..at + 1), "context": { "diagnostics": [] } }),
        )
    };
    let mut client = Client::new(&[(MAIN, SCALE)]);
    client.open(MAIN);
    let offered = actions(&mut client, "scale");
    assert_eq!(each(&offered, "/title"), ["Show where `scale` runs", "Show the WGSL of `scale`", "Run `scale`"]);
    let outcome = client.execute(offered[2]["command"].as_str().unwrap(), offered[2]["arguments"][0].clone());
    assert!(outcome.unwrap()["written"]["xs"].is_array());
    assert_eq!(actions(&mut client, "gain"), json!([]));

    let mut client = Client::with(&[(MAIN, SCALE)], json!({ "textDocument": { "codeLens": {} } }));
    client.open(MAIN);
    assert_eq!(actions(&mut client, "scale"), json!([]));
}
