//! Several files, several folders or none, and changes on disk.

use serde_json::json;

use super::client::{Client, each, items};
use super::{LIB, LIB_PATH, SCALE, USER};
use crate::support::MAIN;

#[test]
fn an_edit_updates_the_files_that_import_it() {
    let mut client = Client::with(&[(MAIN, USER), (LIB_PATH, LIB)], json!({}));
    client.open(MAIN);
    client.open(LIB_PATH);
    client.expect_pushed(MAIN, &[]);
    client.replace(LIB_PATH, "x: f32", "x: f32, y: f32");
    client.expect_pushed(MAIN, &["argument-count", "argument-count"]);
    client.close(LIB_PATH);
    client.expect_pushed(MAIN, &[]);
}

#[test]
fn a_client_that_pulls_is_told_to_pull_again() {
    let capabilities =
        json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let mut client = Client::with(&[(MAIN, USER), (LIB_PATH, LIB)], capabilities);
    client.open(MAIN);
    assert_eq!(client.rules(MAIN), [""; 0]);
    client.open_as(LIB_PATH, "typescript", &LIB.replace("x: f32", "x: f32, y: f32"));
    client.hear("workspace/diagnostic/refresh");
    assert_eq!(client.rules(MAIN), ["argument-count"; 2]);
}

#[test]
fn watched_files_and_settings_reload() {
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut client = Client::with(&[(MAIN, USER)], capabilities);
    let watchers = &client.hear("client/registerCapability")["registrations"][0]["registerOptions"]["watchers"];
    assert!(each(watchers, "/globPattern").contains(&"**/typeshade.toml"));
    client.open(MAIN);
    client.expect_pushed(MAIN, &["import"]);
    client.save(LIB_PATH, Some(LIB));
    client.expect_pushed(MAIN, &[]);
    client.save(LIB_PATH, None);
    client.expect_pushed(MAIN, &["import"]);

    client.open_as("kernel.shade.ts", "typescript", &SCALE.replace("xs[i] = xs[i] * gain", "xs[0] = gain"));
    client.expect_pushed("kernel.shade.ts", &["write-own-element"]);
    client.save("typeshade.toml", Some("[rules]\nwrite-own-element = \"off\"\n"));
    client.expect_pushed("kernel.shade.ts", &[]);
    client.save("typeshade.toml", Some("[rulez]\n"));
    client.expect_pushed("typeshade.toml", &["settings"]);
    client.save("typeshade.toml", Some(""));
    client.expect_pushed("typeshade.toml", &[]);
}

#[test]
fn a_shader_is_known_by_its_name_its_language_or_its_directive() {
    let mut client = Client::uninitialized(&[]);
    client.initialize(json!({ "capabilities": { "textDocument": { "diagnostic": {} } }, "rootUri": null }));
    let host = "export const page = document.title;\n";
    for (name, language, rules) in [
        ("a.shade.ts", "typescript", &["missing-directive"][..]),
        ("untitled:Untitled-1", "typeshade", &["missing-directive"]),
        ("host.ts", "typescript", &[]),
    ] {
        client.open_as(name, language, host);
        assert_eq!(client.rules(name), rules, "{name}");
    }
    assert_eq!(client.hover("host.ts", "page"), "");
    client.edit("host.ts", 0..0, "'use typeshade'\n");
    assert!(!client.rules("host.ts").is_empty());
    client.replace("host.ts", "'use typeshade'\n", "");
    assert_eq!(client.rules("host.ts"), [""; 0]);

    client.open_as("untitled:Untitled-2", "typescript", SCALE);
    assert!(client.hover("untitled:Untitled-2", "scale").contains("WebGPU"));
    let code = client.ask("typeshade/generatedCode", "untitled:Untitled-2", json!({ "target": "wgsl" }));
    assert_eq!(code["mappings"][0]["source"]["uri"], "untitled:Untitled-2");
}

#[test]
fn folders_and_new_files_join_the_index() {
    let mut client = Client::uninitialized(&[("one/lib.shade.ts", LIB), ("two/scale.shade.ts", SCALE)]);
    let [one, two] = ["one", "two"].map(|name| json!({ "uri": client.uri(name), "name": name }));
    client.initialize(json!({ "capabilities": {}, "workspaceFolders": [one] }));
    let knows = |client: &mut Client, name| {
        each(&client.request("workspace/symbol", json!({ "query": name })), "/name").contains(&name)
    };
    assert!(knows(&mut client, "twice") && !knows(&mut client, "scale"));
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [two], "removed": [one] } }));
    assert!(knows(&mut client, "scale") && !knows(&mut client, "twice"));
    client.save("two/new.shade.ts", Some(&LIB.replace("twice", "double")));
    assert!(knows(&mut client, "double"));
    client.save("two/new.shade.ts", None);
    assert!(!knows(&mut client, "double"));
}

#[cfg(unix)]
#[test]
fn a_folder_behind_a_link_keeps_the_spelling_of_the_client() {
    let mut client = Client::uninitialized(&[("real/main.shade.ts", USER), ("real/lib.shade.ts", LIB)]);
    std::os::unix::fs::symlink(client.sandbox.path("real"), client.sandbox.path("link")).unwrap();
    client.initialize(json!({ "capabilities": {}, "rootUri": client.uri("link") }));
    client.open("link/main.shade.ts");
    let found = client.ask_at("definition", "link/main.shade.ts", "twice(x)", json!({}));
    assert_eq!(each(&found, "/uri"), [client.uri("link/lib.shade.ts")]);
}

#[test]
fn an_error_that_a_call_causes_in_another_file_shows_at_the_call() {
    let generic = "\"use typeshade\";\nexport function flip<T>(x: T): T {\n  return -x;\n}\n";
    let user = "\"use typeshade\";\nimport { flip } from \"./lib.shade.ts\";\nexport function f(b: bool): bool {\n  return flip(b);\n}\n";
    let mut client = Client::new(&[(MAIN, user), (LIB_PATH, generic)]);
    client.open(MAIN);
    let found = client.diagnostics(MAIN);
    assert_eq!((items(&found).len(), &found[0]["range"]["start"]["line"]), (1, &json!(3)));
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], client.uri(LIB_PATH));
}
