//! Files that change on disk while the client says nothing.

use serde_json::{Value as Json, json};

use super::client::{Client, each, items};
use super::{LIB, LIB_PATH, USER};
use crate::support::MAIN;

fn references(client: &mut Client) -> usize {
    items(&client.ask_at("references", LIB_PATH, "twice", json!({ "context": { "includeDeclaration": false } }))).len()
}

/// A saved file after a workspace edit.
fn edited(client: &mut Client, name: &str, edit: &Json) -> String {
    client.open(name);
    client.apply(name, &edit["changes"][client.uri(name)]);
    client.text(name).to_owned()
}

#[test]
fn a_rename_edits_the_text_that_is_on_disk() {
    // A client that watches may be late with its report.
    for watches in [false, true] {
        let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": watches } } });
        let mut client = Client::with(&[(MAIN, USER), (LIB_PATH, LIB), ("gone.shade.ts", USER)], capabilities);
        client.open(LIB_PATH);
        assert_eq!(references(&mut client), 6);

        let pulled = USER.replace("  return", "  const k = 12345.678;\n  return k *");
        client.sandbox.write(MAIN, &pulled);
        client.sandbox.write("new.shade.ts", USER);
        std::fs::remove_file(client.sandbox.path("gone.shade.ts")).unwrap();
        let edit = client.ask_at("rename", LIB_PATH, "twice", json!({ "newName": "doubled" }));
        assert_eq!(edit["changes"].as_object().unwrap().len(), 3);
        assert_eq!(edited(&mut client, MAIN, &edit), pulled.replace("twice", "doubled"));
        assert_eq!(edited(&mut client, "new.shade.ts", &edit), USER.replace("twice", "doubled"));
    }
}

#[test]
fn a_move_edits_the_text_that_is_on_disk_though_its_size_and_time_are_the_same() {
    let mut client = Client::new(&[(MAIN, &format!("{USER}\n")), (LIB_PATH, LIB)]);
    client.open(LIB_PATH);
    assert_eq!(references(&mut client), 3);
    let modified = client.sandbox.path(MAIN).metadata().unwrap().modified().unwrap();
    client.sandbox.write(MAIN, format!("\n{USER}"));
    std::fs::File::options().write(true).open(client.sandbox.path(MAIN)).unwrap().set_modified(modified).unwrap();

    let files = json!([{ "oldUri": client.uri(LIB_PATH), "newUri": client.uri("math.shade.ts") }]);
    let edit = client.request("workspace/willRenameFiles", json!({ "files": files }));
    assert_eq!(edited(&mut client, MAIN, &edit), format!("\n{}", USER.replace("lib", "math")));
}

#[test]
fn a_move_keeps_an_alias_where_it_still_reaches() {
    let config = r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }"#;
    let user = USER.replace("./lib", "@/a/lib");
    for (from, to, expected) in [
        ("app/src/a", "app/src/b", Some("@/b/lib.shade.ts")),
        ("app/src/a/lib.shade.ts", "app/src/math.shade.ts", Some("@/math.shade.ts")),
        ("app/src/a/lib.shade.ts", "app/lib.shade.ts", Some("../lib.shade.ts")),
        ("app", "web", None),
    ] {
        let files = [("app/tsconfig.json", config), ("app/src/main.shade.ts", &user), ("app/src/a/lib.shade.ts", LIB)];
        let mut client = Client::new(&files);
        let files = json!([{ "oldUri": client.uri(from), "newUri": client.uri(to) }]);
        let edit = client.request("workspace/willRenameFiles", json!({ "files": files }));
        assert_eq!(edit["changes"][client.uri("app/src/main.shade.ts")][0]["newText"].as_str(), expected);
    }
}

#[test]
fn an_import_is_not_offered_from_a_file_that_has_lost_the_export() {
    let mut client = Client::new(&[(LIB_PATH, LIB)]);
    client.open_as(MAIN, "typescript", &USER.replace("import", "// import"));
    let offers = |client: &mut Client| {
        let found = client.ask_at("completion", MAIN, "ce(x)", json!({}));
        let context = json!({ "diagnostics": client.diagnostics(MAIN) });
        let actions = client.ask("codeAction", MAIN, json!({ "range": client.whole(MAIN), "context": context }));
        let has_fix = each(&actions, "/title").iter().any(|title| title.starts_with("Import"));
        (each(&found["items"], "/label").contains(&"twice"), has_fix)
    };
    assert_eq!(offers(&mut client), (true, true));
    client.sandbox.write(LIB_PATH, LIB.replace("export ", ""));
    assert_eq!(offers(&mut client), (false, false));
}

#[test]
fn diagnostics_follow_imports_and_settings() {
    let mut client = Client::new(&[(MAIN, USER), (LIB_PATH, LIB)]);
    client.open(MAIN);
    assert_eq!(client.rules(MAIN), [""; 0]);
    client.sandbox.write(LIB_PATH, LIB.replace("export ", ""));
    assert_eq!(client.rules(MAIN), ["import"]);

    let mut client = Client::with(&[(MAIN, USER), (LIB_PATH, LIB)], json!({}));
    let mut reopen_after = |name: &str, text: &str, expected: &[&str]| {
        client.sandbox.write(name, text);
        client.close(MAIN);
        client.open(MAIN);
        client.expect_pushed(MAIN, expected);
    };
    reopen_after(LIB_PATH, LIB, &[]);
    reopen_after(LIB_PATH, &LIB.replace("export ", ""), &["import"]);
    reopen_after(LIB_PATH, LIB, &[]);
    reopen_after(MAIN, &USER.replace("./", "@/"), &["import"]);
    reopen_after("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#, &[]);
}

#[test]
fn formatting_follows_new_settings() {
    let mut client = Client::new(&[(LIB_PATH, LIB)]);
    client.open(LIB_PATH);
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    assert_eq!(client.ask("formatting", LIB_PATH, options.clone()), json!([]));
    client.sandbox.write("typeshade.toml", "[format]\nindent-width = 4\n");
    assert_eq!(each(&client.ask("formatting", LIB_PATH, options), "/newText"), ["    return x * 2.;\n"]);
}
