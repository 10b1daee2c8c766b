//! URIs as clients write them.

use serde_json::json;

use super::client::{Client, REQUEST_FAILED, each, merged};
use super::{LIB, LIB_PATH, USER};
use crate::support::MAIN;

/// The URI of a saved file, with `start` for its `file://`.
fn respelled(client: &Client, name: &str, start: &str) -> String {
    client.uri(name).replacen("file://", start, 1)
}

#[test]
fn a_uri_that_does_not_parse_costs_no_other_change() {
    let mut client = Client::with(&[(MAIN, USER)], json!({}));
    client.open(MAIN);
    client.expect_pushed(MAIN, &["import"]);
    client.sandbox.write(LIB_PATH, LIB);
    let changes = json!([{ "uri": "_side_view:/x.ts", "type": 1 }, { "uri": client.uri(LIB_PATH), "type": 1 }]);
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    client.expect_pushed(MAIN, &[]);

    client.open_as("_side_view:/x.shade.ts", "typescript", &LIB.replace("x *", "y *"));
    client.expect_pushed("_side_view:/x.shade.ts", &["unknown-name"]);
}

#[test]
fn answers_keep_the_spelling_of_a_document() {
    for start in ["file:", "file://localhost"] {
        let mut client = Client::with(&[(LIB_PATH, LIB)], json!({}));
        let uri = respelled(&client, LIB_PATH, start);
        client.open_as(&uri, "typescript", &LIB.replace("2.", "y"));
        client.expect_pushed(&uri, &["unknown-name"]);
        assert_eq!(each(&client.ask_at("definition", &uri, "x *", json!({})), "/uri"), [&uri]);
        let edit = client.ask_at("rename", &uri, "x *", json!({ "newName": "z" }));
        assert_eq!(each(&edit["changes"][&uri], "/newText"), ["z", "z"]);
        client.close(&uri);
        client.expect_pushed(&uri, &[]);
    }
}

#[cfg(unix)]
#[test]
fn folders_are_escaped_as_the_client_escapes_them() {
    let user = USER.replace("./lib", "./[x] é^/lib");
    for (folder, written) in [("[id]", "%5Bid%5D"), ("a|b", "a%7cb"), ("@me+", "%40me%2B"), ("@me+", "@me+")] {
        let mut client = Client::new(&[(&format!("{folder}/[x] é^/lib.shade.ts"), LIB)]);
        let main = format!("{written}/{MAIN}");
        client.open_as(&main, "typescript", &user);
        let found = client.ask_at("definition", &main, "twice(x)", json!({}));
        assert_eq!(each(&found, "/uri"), [client.uri(&format!("{written}/%5Bx%5D%20%C3%A9%5E/lib.shade.ts"))]);
    }
}

#[test]
fn a_document_that_is_no_file_imports_from_the_folder_in_its_uri() {
    let mut client = Client::new(&[("deep/main.shade.ts", USER), ("deep/lib.shade.ts", LIB)]);
    for (start, end) in [("git:", "?%7B%22ref%22%3A%22~%22%7D"), ("vscode-remote://box", ""), ("untitled:", "")] {
        let uri = respelled(&client, "deep/main.shade.ts", start) + end;
        client.open_as(&uri, "typescript", USER);
        assert_eq!(client.rules(&uri), [""; 0], "{uri}");
        assert!(client.hover(&uri, "twice(x)").contains("Doubles."), "{uri}");
    }
    let elsewhere = "vscode-vfs://host/no/such/folder/main.shade.ts";
    client.open_as(elsewhere, "typescript", &USER.replace("(x))", "(y))"));
    assert_eq!(client.rules(elsewhere), ["unknown-name"]);
}

#[test]
fn an_old_version_neither_hides_its_file_nor_takes_part_in_edits() {
    let mut client = Client::new(&[(MAIN, USER), (LIB_PATH, LIB)]);
    let [old_main, old_lib] = [MAIN, LIB_PATH].map(|name| respelled(&client, name, "git:") + "?HEAD");
    client.open_as(&old_main, "typescript", USER);
    client.open_as(&old_lib, "typescript", &LIB.replace("twice", "twofold"));
    client.open(MAIN);
    assert_eq!(client.rules(MAIN), [""; 0]);
    assert!(!each(&client.ask_at("completion", MAIN, "ice(x)", json!({}))["items"], "/label").contains(&"twofold"));

    client.open(LIB_PATH);
    let edit = client.ask_at("rename", LIB_PATH, "twice", json!({ "newName": "doubled" }));
    let mut edited: Vec<&String> = edit["changes"].as_object().unwrap().keys().collect();
    edited.sort();
    assert_eq!(edited, [&client.uri(LIB_PATH), &client.uri(MAIN)]);

    let at = client.find(&old_main, "twice");
    let rename = json!({ "position": client.range(&old_main, at..at)["start"], "newName": "doubled" });
    let refused = client.try_request("textDocument/rename", merged(client.document(&old_main), rename));
    assert_eq!(refused.unwrap_err()["code"], REQUEST_FAILED);
}
