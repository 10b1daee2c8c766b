//! The errors of files that are not open.

use serde_json::json;

use super::client::Client;
use super::{LIB, LIB_PATH, USER};
use crate::support::MAIN;

/// As VS Code is: it pulls for what it shows, and takes pushes too.
fn pulling(files: &[(&str, &str)]) -> Client {
    Client::with(files, json!({ "textDocument": { "diagnostic": {}, "publishDiagnostics": {} } }))
}

#[test]
fn a_changed_signature_shows_in_closed_importers_until_it_is_undone() {
    let all = "\"use typeshade\";\nexport * from \"./lib.shade.ts\";\n";
    let files = [(MAIN, USER), (LIB_PATH, LIB), ("all.shade.ts", all), ("far.shade.ts", &USER.replace("lib", "all"))];
    for mut client in [pulling(&files), Client::with(&files, json!({}))] {
        client.open(LIB_PATH);
        client.replace(LIB_PATH, "x: f32", "x: f32, y: f32");
        for name in [MAIN, "far.shade.ts"] {
            client.expect_pushed(name, &["argument-count"; 2]);
        }
        client.close(LIB_PATH);
        for name in [MAIN, "far.shade.ts"] {
            client.expect_pushed(name, &[]);
        }
    }
}

#[test]
fn a_broken_file_keeps_its_error_while_it_is_closed() {
    let mut client = pulling(&[(MAIN, &USER.replace("(x))", "(y))")), (LIB_PATH, LIB)]);
    client.open(MAIN);
    client.close(MAIN);
    client.expect_pushed(MAIN, &["unknown-name"]);

    // The pulled error takes the place of the pushed one.
    client.open(MAIN);
    client.expect_pushed(MAIN, &[]);
    assert_eq!(client.rules(MAIN), ["unknown-name"]);
    client.close(MAIN);
    client.expect_pushed(MAIN, &["unknown-name"]);

    client.save(MAIN, Some(USER));
    client.expect_pushed(MAIN, &[]);
    client.save(LIB_PATH, None);
    client.expect_pushed(MAIN, &["import"]);
    client.save(MAIN, None);
    client.expect_pushed(MAIN, &[]);
}

#[test]
fn an_excluded_file_loses_its_error_when_it_is_closed() {
    let mut client = Client::with(&[("old/a.shade.ts", USER), ("typeshade.toml", "exclude = ['old/']")], json!({}));
    client.open("old/a.shade.ts");
    client.expect_pushed("old/a.shade.ts", &["import"]);
    client.close("old/a.shade.ts");
    client.expect_pushed("old/a.shade.ts", &[]);
}
