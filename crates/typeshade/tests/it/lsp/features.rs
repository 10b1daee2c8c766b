//! Each standard request once, for its conversion. `typeshade-ide` tests the features themselves.

use serde_json::{Value as Json, json};

use super::client::{Client, REQUEST_FAILED, each, items, merged};
use super::{LIB, LIB_PATH, SCALE, USER};
use crate::support::MAIN;

fn project() -> Client {
    let capabilities = json!({ "textDocument": {
        "diagnostic": {},
        "completion": { "completionItem": { "snippetSupport": true, "insertReplaceSupport": true } },
        "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
        "codeAction": { "codeActionLiteralSupport": {} },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
    } });
    let mut client = Client::with(&[(MAIN, USER), (LIB_PATH, LIB), ("scale.shade.ts", SCALE)], capabilities);
    client.open(MAIN);
    client
}

#[test]
fn navigation_reaches_files_that_are_not_open() {
    let mut client = project();
    let found = client.ask_at("definition", MAIN, "twice(x)", json!({}));
    assert_eq!((&found[0]["uri"], &found[0]["range"]["start"]["line"]), (&json!(client.uri(LIB_PATH)), &json!(3)));
    assert_eq!(items(&client.ask_at("documentHighlight", MAIN, "x)", json!({}))).len(), 2);

    client.close(MAIN);
    client.open(LIB_PATH);
    let uses = client.ask_at("references", LIB_PATH, "twice", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(each(&uses, "/uri"), [&*client.uri(MAIN); 3]);
    let item = client.ask_at("prepareCallHierarchy", LIB_PATH, "twice", json!({}))[0].take();
    let incoming = client.request("callHierarchy/incomingCalls", json!({ "item": item }));
    assert_eq!((each(&incoming, "/from/name"), items(&incoming[0]["fromRanges"]).len()), (vec!["quadruple"], 2));
    let outgoing = client.request("callHierarchy/outgoingCalls", json!({ "item": incoming[0]["from"] }));
    assert_eq!(each(&outgoing, "/to/name"), ["twice"]);
}

#[test]
fn a_definition_in_a_built_in_module_is_a_file_to_open() {
    let mut client = Client::new(&[(MAIN, "\"use typeshade\";\nimport * as random from \"typeshade/random\";\n")]);
    client.open(MAIN);
    let found = client.ask_at("definition", MAIN, "typeshade/random", json!({}));
    let path = each(&found, "/uri")[0].trim_start_matches(if cfg!(windows) { "file:///" } else { "file://" });
    assert!(std::fs::read_to_string(path).unwrap().contains("export function"));
}

#[test]
fn a_rename_and_a_move_edit_every_file() {
    let mut client = project();
    client.open(LIB_PATH);
    let range = client.ask_at("prepareRename", MAIN, "twice(x)", json!({}));
    assert_eq!(client.under(MAIN, &range), "twice");
    let clash = merged(client.document(MAIN), json!({ "position": range["start"], "newName": "quadruple" }));
    assert_eq!(client.try_request("textDocument/rename", clash).unwrap_err()["code"], REQUEST_FAILED);

    let edit = client.ask_at("rename", LIB_PATH, "twice", json!({ "newName": "double" }));
    for name in [MAIN, LIB_PATH] {
        client.apply(name, &edit["changes"][client.uri(name)]);
    }
    assert_eq!(
        (client.text(MAIN), client.text(LIB_PATH)),
        (&*USER.replace("twice", "double"), &*LIB.replace("twice", "double"))
    );

    let files = json!([{ "oldUri": client.uri(LIB_PATH), "newUri": client.uri("math/lib.shade.ts") }]);
    let edit = client.request("workspace/willRenameFiles", json!({ "files": files }));
    client.apply(MAIN, &edit["changes"][client.uri(MAIN)]);
    assert!(client.text(MAIN).contains("\"./math/lib.shade.ts\""));
}

#[test]
fn an_import_comes_with_a_completion_or_as_a_fix() {
    let without_import =
        USER.replace("import { twice } from \"./lib.shade.ts\";\n", "").replace("twice(twice(x))", "twice(x)");
    let mut client = project();
    client.open_as(MAIN, "typescript", &without_import);
    let found = client.ask_at("completion", MAIN, "ce(x)", json!({}));
    let item = items(&found["items"]).iter().find(|item| item["label"] == "twice").unwrap();
    assert_eq!(client.under(MAIN, &item["textEdit"]["replace"]), "twice");
    client.apply(MAIN, &item["additionalTextEdits"]);
    assert_eq!(client.rules(MAIN), [""; 0]);

    let mut client = project();
    client.open_as(MAIN, "typescript", &without_import);
    let diagnostics = client.diagnostics(MAIN);
    let actions = client.ask(
        "codeAction",
        MAIN,
        json!({ "range": client.whole(MAIN), "context": { "diagnostics": diagnostics } }),
    );
    client.apply(MAIN, &actions[0]["edit"]["changes"][client.uri(MAIN)]);
    assert_eq!(client.rules(MAIN), [""; 0]);
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut client = project();
    client.replace(MAIN, "twice(x)", "clamp(x, 0., ");
    let help = client.ask_at("signatureHelp", MAIN, ");", json!({}));
    let signature = &help["signatures"][0];
    let [start, end] = [0, 1].map(|it| signature["parameters"][2]["label"][it].as_u64().unwrap() as usize);
    assert_eq!((&help["activeParameter"], &signature["label"].as_str().unwrap()[start..end]), (&json!(2), "high: N"));
}

#[test]
fn the_structure_of_a_file() {
    let mut client = project();
    assert_eq!(each(&client.ask("documentSymbol", MAIN, json!({})), "/name"), ["quadruple"]);
    assert_eq!(client.ask("foldingRange", MAIN, json!({})), json!([{ "startLine": 3, "endLine": 4 }]));
    let at = client.find(MAIN, "x))");
    let selection =
        &client.ask("selectionRange", MAIN, json!({ "positions": [client.range(MAIN, at..at)["start"]] }))[0];
    assert_eq!(client.under(MAIN, &selection["range"]), "x");
    assert!(client.under(MAIN, &selection["parent"]["range"]).contains("(x)"));

    let legend = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let data = client.ask("semanticTokens/range", MAIN, json!({ "range": client.range(MAIN, at - 12..at + 2) }));
    let describe = |token: &[Json]| {
        format!("{} {} {} {}", token[0], token[1], token[2], legend[token[3].as_u64().unwrap() as usize])
    };
    let tokens: Vec<String> = items(&data["data"]).chunks(5).map(describe).collect();
    assert_eq!(tokens, [r#"4 9 5 "function""#, r#"0 6 5 "function""#, r#"0 6 1 "parameter""#]);
}

#[test]
fn formatting_touches_only_what_changes_and_leaves_broken_code_alone() {
    let mut client = project();
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    assert_eq!(client.ask("formatting", MAIN, options.clone()), json!([]));
    client.replace(MAIN, "  return twice(", "return   twice( ");
    let edits = client.ask("formatting", MAIN, options.clone());
    assert_eq!(each(&edits, "/newText"), ["  return twice(twice(x));\n"]);
    client.apply(MAIN, &edits);
    assert_eq!(client.text(MAIN), USER);
    client.replace(MAIN, "(x));", "(x");
    assert!(client.ask("formatting", MAIN, options).is_null());
    assert_eq!(client.hear("window/showMessage")["message"], "Not formatted: line 5 has an error.");
}

#[test]
fn settings_switch_hints_and_lenses_off() {
    let mut client = Client::with(
        &[(MAIN, SCALE)],
        json!({ "workspace": { "configuration": true, "inlayHint": { "refreshSupport": true } } }),
    );
    client.hear("workspace/configuration");
    client.open(MAIN);
    let whole = json!({ "range": client.whole(MAIN) });
    assert_eq!(each(&client.ask("inlayHint", MAIN, whole.clone()), "/label"), ["GPU: map"]);
    client.settings =
        json!({ "inlayHints": { "loopVerdicts": false, "types": "perhaps" }, "codeLens": { "enabled": false } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    client.hear("workspace/inlayHint/refresh");
    assert_eq!((client.ask("inlayHint", MAIN, whole), client.ask("codeLens", MAIN, json!({}))), (json!([]), json!([])));
}

#[test]
fn a_keyword_with_a_snippet_is_offered_once() {
    for mut client in [project(), Client::new(&[(MAIN, USER), (LIB_PATH, LIB)])] {
        client.open(MAIN);
        let found = client.ask_at("completion", MAIN, "return", json!({}));
        assert_eq!(each(&found["items"], "/label").into_iter().filter(|label| *label == "for").count(), 1);
    }
}

#[test]
fn a_completion_in_front_of_a_word_keeps_that_word() {
    let typed = |mut client: Client, needle: &str, label: &str| {
        client.open(MAIN);
        client.replace(MAIN, "x))", "abx))");
        let found = client.ask_at("completion", MAIN, needle, json!({}));
        let edit = &items(&found["items"]).iter().find(|item| item["label"] == label).unwrap()["textEdit"];
        ["insert", "replace", "range"].map(|it| edit.get(it).map_or("", |range| client.under(MAIN, range)).to_owned())
    };
    assert_eq!(typed(project(), "x))", "abs"), ["ab", "abx", ""]);
    assert_eq!(typed(Client::new(&[(MAIN, USER), (LIB_PATH, LIB)]), "x))", "abs"), ["", "", "ab"]);
    assert_eq!(typed(project(), "b.shade", "./scale.shade.ts"), ["", "", "./lib.shade.ts"]);
}
