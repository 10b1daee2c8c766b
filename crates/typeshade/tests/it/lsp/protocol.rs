//! Bad messages, odd documents, and the end of a session.

use serde_json::{Value as Json, json};

use super::SCALE;
use super::client::{Client, each};
use crate::support::MAIN;

fn editing() -> Client {
    let mut client = Client::new(&[(MAIN, SCALE)]);
    client.open(MAIN);
    client
}

fn change(client: &mut Client, name: &str, changes: Json) {
    let params = json!({ "textDocument": { "uri": client.uri(name), "version": 2 }, "contentChanges": changes });
    client.notify("textDocument/didChange", params);
}

#[test]
fn bad_messages_get_an_error_and_the_server_goes_on() {
    let mut client = editing();
    let nested = "[".repeat(100_000);
    let bodies: [(&[u8], i64); 6] = [
        (b"{", -32700),
        (b"", -32700),
        (b"\xff\xfe", -32700),
        (nested.as_bytes(), -32700),
        (b"[]", -32600),
        (b"7", -32600),
    ];
    for (body, code) in bodies {
        client.write_frame(body);
        assert_eq!(client.wait_for(|message| message["id"].is_null())["error"]["code"], code);
    }
    client.write_raw(b"Content-Length: many\r\n\r\nno header at all\r\n\r\n");
    client.write_frame(br#"{"jsonrpc":"2.0","id":"never asked","result":null}"#);
    client.notify("no/suchNotification", json!({}));
    client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    client.notify("$/cancelRequest", json!({ "id": 999 }));
    for (method, code) in [("no/suchMethod", -32601), ("$/noSuchMethod", -32601), ("textDocument/hover", -32602)] {
        assert_eq!(client.try_request(method, json!({ "position": "here" })).unwrap_err()["code"], code);
    }
    assert_eq!(client.execute("no.suchCommand", json!({})).unwrap_err()["code"], -32602);
    assert_eq!(client.execute("typeshade.run", json!(4)).unwrap_err()["code"], -32602);
    assert!(client.hover(MAIN, "gain").contains("gain: f32"));
}

#[test]
fn ranges_past_the_end_mean_the_end() {
    let mut client = editing();
    let far = json!({ "line": u32::MAX, "character": u32::MAX });
    let past_first_line = json!({ "line": 0, "character": 999 });
    let appended = json!({ "range": { "start": far, "end": far }, "text": "export const LAST = missing;" });
    change(
        &mut client,
        MAIN,
        json!([appended, { "range": { "start": past_first_line, "end": past_first_line }, "text": "\n" }]),
    );
    let found = client.diagnostics(MAIN);
    assert_eq!((each(&found, "/data/rule"), &found[0]["range"]["start"]["line"]), (vec!["unknown-name"], &json!(8)));
    client.ask("hover", MAIN, json!({ "position": far }));
    client.ask("inlayHint", MAIN, json!({ "range": { "start": far, "end": past_first_line } }));
    change(&mut client, MAIN, json!([{ "text": SCALE }]));
    assert_eq!(client.rules(MAIN), [""; 0]);
}

#[test]
fn a_document_that_is_not_open_takes_no_edit_and_gets_empty_answers() {
    let mut client = Client::new(&[(MAIN, SCALE)]);
    change(&mut client, MAIN, json!([{ "text": "broken" }]));
    client.close(MAIN);
    assert_eq!(client.diagnostics(MAIN), json!([]));
    assert!(client.ask("codeLens", MAIN, json!({})).is_null());
    client.open(MAIN);
    assert_eq!(client.rules(MAIN), [""; 0]);
}

#[test]
fn half_a_surrogate_pair_does_not_lose_its_edit() {
    let mut client = editing();
    let params =
        json!({ "textDocument": { "uri": client.uri(MAIN), "version": 2 }, "contentChanges": [{ "text": "// HALF" }] });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
    client.write_frame(message.to_string().replace("HALF", r"\ud83d").as_bytes());
    assert_eq!(client.rules(MAIN), ["missing-directive"]);
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    for (offered, agreed, column) in [(json!(["utf-16"]), "utf-16", 27), (json!(["utf-16", "utf-8"]), "utf-8", 31)] {
        let capabilities = json!({ "general": { "positionEncodings": offered }, "textDocument": { "diagnostic": {} } });
        let mut client =
            Client::with(&[(MAIN, "\u{feff}\"use typeshade\";\r\n/* 😀한 */ export const A = 1;")], capabilities);
        client.open(MAIN);
        client.replace(MAIN, "1;", "oops;");
        assert_eq!(client.capabilities["positionEncoding"], agreed);
        assert_eq!(client.diagnostics(MAIN)[0]["range"]["start"], json!({ "line": 1, "character": column }));
    }
}

#[test]
fn a_burst_of_edits_and_questions_keeps_its_order() {
    let mut client = editing();
    let at = client.find(MAIN, "gain;");
    let mut asked = Vec::new();
    for step in 0..600 {
        let is_broken = step % 2 == 0;
        if is_broken {
            client.edit(MAIN, at..at, "x")
        } else {
            client.edit(MAIN, at..at + 1, "")
        }
        if step % 7 == 0 {
            asked.push((client.send("textDocument/diagnostic", client.document(MAIN)), is_broken));
        }
    }
    for (id, is_broken) in asked {
        assert_eq!(each(&client.response(id).unwrap()["items"], "/data/rule").contains(&"unknown-name"), is_broken);
    }
}

#[test]
fn the_exit_code_says_whether_shutdown_came_first() {
    let mut orderly = editing();
    assert_eq!(orderly.request("shutdown", Json::Null), Json::Null);
    assert_eq!(orderly.try_request("workspace/symbol", json!({ "query": "" })).unwrap_err()["code"], -32600);
    orderly.notify("exit", Json::Null);
    assert_eq!(orderly.exit_code(), Some(0));

    let mut hasty = Client::uninitialized(&[]);
    assert_eq!(hasty.try_request("workspace/symbol", json!({ "query": "" })).unwrap_err()["code"], -32002);
    hasty.notify("exit", Json::Null);
    assert_eq!(hasty.exit_code(), Some(1));
}

#[test]
fn a_request_is_answered_though_the_input_ends() {
    let mut client = editing();
    let id = client.send("textDocument/diagnostic", client.document(MAIN));
    client.close_input();
    assert_eq!(client.response(id).unwrap()["kind"], "full");
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn the_server_ends_with_the_process_of_its_client() {
    let mut editor = Client::new(&[]);
    let mut client = Client::uninitialized(&[]);
    client.initialize(json!({ "capabilities": {}, "processId": editor.process_id() }));
    assert_eq!(client.request("workspace/symbol", json!({ "query": "" })), json!([]));
    editor.close_input();
    editor.exit_code();
    client.wait_until_silent();
    assert_eq!(client.exit_code(), Some(1));
}
