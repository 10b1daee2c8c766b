//! The TypeScript types of plans and of the server's requests are made from the Rust ones, and must not be stale.
//! `TYPESHADE_UPDATE=1` writes them anew.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};
use typeshade_codegen::webgl2;
use typeshade_ir::plan;
use typeshade_lsp::protocol;

use crate::support::repository;

/// The declaration of each type that was visited, and of all that it names.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[track_caller]
fn assert_generated(path: &str, source: &str, head: &str, declarations: &Declarations) {
    let types: String = declarations.0.values().map(|declaration| format!("\nexport {declaration}\n")).collect();
    let types: String = types.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let text = format!("// Generated from `{source}` by the test `typescript_types`. Do not edit.\n{head}{types}");
    let path = repository().join(path);
    if std::env::var_os("TYPESHADE_UPDATE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == text,
        "{} is stale: run with TYPESHADE_UPDATE=1",
        path.display()
    );
}

#[test]
fn plans() {
    let mut declarations = Declarations::default();
    declarations.visit::<plan::Plan>();
    let constants = [
        ("PLAN_VERSION", plan::VERSION),
        ("MAX_WORKGROUPS", plan::MAX_WORKGROUPS),
        ("MAX_ITERATIONS", plan::MAX_ITERATIONS),
    ];
    let head = constants.map(|(name, value)| format!("\nexport const {name} = {value};")).concat() + "\n";
    assert_generated("runtime/src/generated/plan.ts", "crates/typeshade-ir/src/plan.rs", &head, &declarations);
}

#[test]
fn webgl2_passes() {
    let mut declarations = Declarations::default();
    declarations.visit::<webgl2::Pass>();
    let source = "crates/typeshade-codegen/src/webgl2/format.rs";
    assert_generated("runtime/src/generated/webgl2.ts", source, "", &declarations);
}

#[test]
fn requests() {
    let mut declarations = Declarations::default();
    declarations.visit::<protocol::GeneratedCode>();
    declarations.visit::<protocol::FileTiers>();
    declarations.visit::<protocol::Samples>();
    declarations.visit::<protocol::Preview>();
    let head = "\nimport type { Location, Range } from 'vscode-languageclient';\n";
    let source = "crates/typeshade-lsp/src/protocol.rs";
    assert_generated("vscode-extension/src/generated/protocol.ts", source, head, &declarations);
}
