//! Clients that offer less than the usual ones, or more than the server knows.

use serde_json::{Value as Json, json};

use super::client::{Client, REQUEST_FAILED, each, items};
use super::{LIB, LIB_PATH, SCALE, USER};
use crate::support::MAIN;

fn actions(client: &mut Client, context: Json) -> Json {
    client.ask("codeAction", MAIN, json!({ "range": client.whole(MAIN), "context": context }))
}

#[test]
fn values_that_the_server_does_not_know_are_ignored() {
    let mut client = Client::uninitialized(&[(MAIN, SCALE)]);
    let capabilities = json!({
        "textDocument": {
            "hover": { "contentFormat": ["asciidoc", "markdown"] },
            "foldingRange": { "foldingRangeKind": { "valueSet": ["comment", "custom"] } },
            "diagnostic": {},
        },
        "workspace": { "workspaceEdit": { "resourceOperations": ["copy"], "failureHandling": "retry" } },
    });
    client.initialize(json!({ "capabilities": capabilities, "trace": "compact", "rootUri": client.uri("") }));
    client.open(MAIN);
    assert!(client.capabilities["diagnosticProvider"].is_object());
    assert!(client.hover(MAIN, "scale").starts_with("```typescript"));
}

#[test]
fn the_root_is_searched_when_the_list_of_folders_is_empty() {
    let mut client = Client::uninitialized(&[(LIB_PATH, LIB)]);
    client.initialize(json!({ "capabilities": {}, "rootUri": client.uri(""), "workspaceFolders": [] }));
    assert_eq!(each(&client.request("workspace/symbol", json!({ "query": "twice" })), "/name"), ["twice"]);
}

#[test]
fn a_plain_client_gets_only_what_it_offered() {
    let main = format!("{USER}type Pair = vec2;\n");
    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] } } });
    let mut client = Client::with(&[(MAIN, &main), (LIB_PATH, LIB)], capabilities);
    client.open(MAIN);
    assert_eq!([&client.capabilities["renameProvider"], &client.capabilities["codeActionProvider"]], [true, true]);

    let hover = client.ask_at("hover", MAIN, "twice(x)", json!({}))["contents"].take();
    let text = hover["value"].as_str().unwrap();
    assert_eq!(hover["kind"], "plaintext");
    assert!(
        text.contains("twice(x: f32): f32\n\nDoubles.") && !text.contains("```") && !text.contains("---"),
        "{text}"
    );

    client.open_as("scale.shade.ts", "typescript", SCALE);
    let tiers = client.hover("scale.shade.ts", "scale");
    assert!(tiers.contains("\nWebGPU  ✓ yes") && !tiers.contains('|') && tiers.contains("is a map:"), "{tiers}");

    let signature = client.ask_at("signatureHelp", MAIN, "x))", json!({}))["signatures"][0].take();
    assert_eq!([&signature["parameters"][0]["label"], &signature["documentation"]], ["x: f32", "Doubles."]);

    let completions = client.ask_at("completion", MAIN, "twice(x)", json!({}))["items"].take();
    let is_plain = |item: &Json| item["kind"].as_u64() <= Some(18) && !item["documentation"].is_object();
    assert!(items(&completions).len() > 10 && items(&completions).iter().all(is_plain));
    assert_eq!(client.ask("documentSymbol", MAIN, json!({}))[1]["kind"], 5);

    let shown = client.execute("typeshade.showCode", json!({ "uri": client.uri(MAIN), "target": "wgsl" })).unwrap();
    assert_eq!(
        client.hear("window/showMessage")["message"],
        format!("The code is in {}", shown["uri"].as_str().unwrap())
    );
    assert!(!client.has_heard("window/showDocument"));
}

#[test]
fn a_fix_is_a_command_for_a_client_that_takes_no_literals() {
    let misspelt = LIB.replace("x * 2.", "abz(x)");
    let mut client = Client::with(&[(MAIN, &misspelt)], json!({}));
    client.open(MAIN);
    assert_eq!(actions(&mut client, json!({ "diagnostics": [] })), json!([]), "it could apply no edit");

    let mut client = Client::with(&[(MAIN, &misspelt)], json!({ "workspace": { "applyEdit": true } }));
    client.open(MAIN);
    let fix = actions(&mut client, json!({ "diagnostics": [] }))[0].take();
    let choose = |client: &mut Client| client.execute(fix["command"].as_str().unwrap(), fix["arguments"][0].clone());
    choose(&mut client).unwrap();
    let edit = client.hear("workspace/applyEdit")["edit"].take();
    client.apply(MAIN, &edit["changes"][client.uri(MAIN)]);
    assert_eq!(client.text(MAIN), misspelt.replace("abz", "abs"));
    assert_eq!(choose(&mut client).unwrap_err()["code"], REQUEST_FAILED);
}

#[test]
fn the_empty_kind_asks_for_every_action() {
    let mut client = Client::new(&[(MAIN, &LIB.replace("x * 2.", "abz(x)"))]);
    client.open(MAIN);
    let mut kinds = |only: &str| {
        let found = actions(&mut client, json!({ "diagnostics": [], "only": [only] }));
        each(&found, "/kind").join(" ")
    };
    assert_eq!([kinds(""), kinds("quickfix"), kinds("quick"), kinds("refactor")], ["quickfix", "quickfix", "", ""]);
}
