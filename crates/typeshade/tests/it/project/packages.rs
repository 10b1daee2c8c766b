//! Specifiers that are no paths: packages, a package's own `imports`, and the aliases of `tsconfig.json`.

use std::path::Path;

use serde_json::json;
use typeshade_compiler::Origin;

use super::{Fixture, ONE};
use crate::support::MAIN;

#[test]
fn the_nearest_package_is_taken() {
    let mut fixture = Fixture::new(&[
        ("node_modules/@acme/kit/package.json", r#"{ "exports": { "./*": "./gpu/*.shade.ts" } }"#),
        ("node_modules/@acme/kit/gpu/fog.shade.ts", ONE),
        ("app/node_modules/@acme/kit/package.json", r#"{ "main": "fog.shade.ts" }"#),
        ("app/node_modules/@acme/kit/fog.shade.ts", ONE),
        ("node_modules/node_modules/hidden/package.json", "{}"),
        ("node_modules/broken/package.json", "{"),
        ("node_modules/typeshade/package.json", r#"{ "exports": { "./random": "./host.js" } }"#),
    ]);
    assert_eq!(fixture.resolve("a/b/c.shade.ts", "@acme/kit/fog"), "/node_modules/@acme/kit/gpu/fog.shade.ts");
    assert_eq!(fixture.resolve("app/c.shade.ts", "@acme/kit/fog.shade"), "/app/node_modules/@acme/kit/fog.shade.ts");
    assert!(fixture.resolve("app/c.shade.ts", "@acme/kit").ends_with("did you mean `@acme/kit/fog.shade.ts`?"));
    assert!(fixture.resolve("node_modules/x/a.shade.ts", "hidden/a").starts_with("no `node_modules` above"));
    assert!(fixture.resolve(MAIN, "broken/a").starts_with("cannot read the `package.json` of `broken`"));
    assert_eq!(fixture.resolve(MAIN, "typeshade/random"), "typeshade/random.shade.ts");
}

#[test]
fn copies_of_one_version_are_one_file() {
    let mut fixture = Fixture::new(&[]);
    for (folder, version) in [("a", "1.0.0"), ("b", "1.0.0"), ("c", "2.0.0")] {
        let manifest = json!({ "name": "kit", "version": version }).to_string();
        fixture.save(&format!("{folder}/node_modules/kit/package.json"), &manifest);
        fixture.save(&format!("{folder}/node_modules/kit/gpu/x.shade.ts"), ONE);
    }
    let found = ["a", "b", "c"].map(|folder| fixture.resolve(&format!("{folder}/{MAIN}"), "kit/gpu/x.shade.ts"));
    assert_eq!(found, ["a", "a", "c"].map(|folder| format!("/{folder}/node_modules/kit/gpu/x.shade.ts")));
    let copy = fixture.project.file_at(Path::new(&found[0])).unwrap();
    assert_eq!(fixture.project.origin(copy), Origin::Package);

    fixture.delete(&found[0]);
    assert_eq!(fixture.resolve("b/main.shade.ts", "kit/gpu/x.shade.ts"), "/b/node_modules/kit/gpu/x.shade.ts");
}

#[test]
fn built_javascript_leads_to_its_shader() {
    let exports = json!({ "exports": {
        "./a": { "types": "./src/a.shade.ts", "default": "./dist/a.shade.js" },
        "./b": "./src/b.shade.js",
        "./c": { "types": "./src/a.shade.ts" },
        "./host": { "types": "./host.d.ts", "default": "./host.js" },
        "./private": { "typeshade": null, "types": "./src/a.shade.ts" },
        "./lost": { "typeshade": "./lost.shade.ts", "default": "./src/a.shade.ts" },
    } });
    let mut fixture = Fixture::new(&[
        ("node_modules/kit/package.json", &exports.to_string()),
        ("node_modules/kit/src/a.shade.ts", ONE),
        ("node_modules/kit/src/b.shade.ts", ONE),
        ("node_modules/kit/dist/a.shade.js", "export {};"),
        ("node_modules/kit/host.js", "export {};"),
        ("node_modules/kit/host.d.ts", "export {};"),
    ]);
    let answers = ["a", "b", "c", "host", "private", "lost"].map(|name| fixture.resolve(MAIN, &format!("kit/{name}")));
    insta::assert_snapshot!(answers.join("\n"), @r#"
    /node_modules/kit/src/a.shade.ts
    /node_modules/kit/src/b.shade.ts
    /node_modules/kit/src/a.shade.ts
    `kit/host` is no shader: it does not start with `"use typeshade"`
    the `exports` of package `kit` keep `./private` private
    cannot find `kit/lost`: there is no file `lost.shade.ts`
    "#);
}

#[test]
fn a_package_imports_itself_by_its_name_and_its_imports() {
    let manifest = json!({
        "name": "self",
        "exports": { "./lib": "./src/l.shade.ts" },
        "imports": {
            "#l": { "typeshade": "./src/l.shade.ts", "default": "./host.js" },
            "#gpu/*": "./src/*.shade.js",
            "#kit": "kit/fog.shade.ts",
            "#random": "typeshade/random",
            "#outside": "../l.shade.ts",
        },
    });
    let mut fixture = Fixture::new(&[
        ("package.json", &manifest.to_string()),
        ("src/l.shade.ts", ONE),
        ("node_modules/kit/package.json", "{}"),
        ("node_modules/kit/fog.shade.ts", ONE),
        ("inner/package.json", r#"{ "name": "inner" }"#),
    ]);
    let outer = ["self/lib", "self/lip", "#l", "#gpu/l", "#kit", "#random", "#outside", "#randon"]
        .map(|specifier| fixture.resolve("src/deep/a.shade.ts", specifier));
    let inner = ["inner/lib", "self/lib", "#l"].map(|specifier| fixture.resolve("inner/a.shade.ts", specifier));
    insta::assert_snapshot!([&outer[..], &inner].concat().join("\n"), @r"
    /src/l.shade.ts
    the `exports` of package `self` do not name `./lip`; did you mean `self/lib`?
    /src/l.shade.ts
    /src/l.shade.ts
    /node_modules/kit/fog.shade.ts
    typeshade/random.shade.ts
    the `imports` of the nearest `package.json` map `#outside` to no path inside the package
    the `imports` of the nearest `package.json` do not name `#randon`; did you mean `#random`?
    package `inner` can import itself by name only through `exports`, and has none
    no `node_modules` above this file holds package `self`
    the `imports` of the nearest `package.json` do not name `#l`
    ");
}

#[test]
fn aliases_come_from_tsconfig() {
    let config = r#"{
      // As people write it.
      "compilerOptions": { "paths": {
        "@/*": ["./gone/*", "./src/*"], "@/lib/*": ["./lib/*"], "@lib/*": ["lib/*"], "~lib/*": ["lib/*"],
        "fog": ["./lib/l.shade.ts"], "kit/*": ["./host.ts"],
      }, },
    }"#;
    let mut fixture = Fixture::new(&[
        ("tsconfig.json", config),
        ("src/l.shade.ts", ONE),
        ("src/lib/l.shade.ts", ONE),
        ("lib/l.shade.ts", ONE),
        ("host.ts", ONE),
        ("node_modules/kit/package.json", "{}"),
        ("node_modules/kit/l.shade.ts", ONE),
    ]);
    for specifier in ["@lib/l.shade.ts", "~lib/l.shade.js", "@/lib/l.shade", "fog"] {
        assert_eq!(fixture.resolve("src/a.shade.ts", specifier), "/lib/l.shade.ts");
    }
    fixture.edit("src/unsaved.shade.ts", ONE);
    let answers = ["@/l.shade.ts", "@/unsaved.shade.ts", "kit/l.shade.ts", "@/m.shade.ts", "@other/l.shade.ts"]
        .map(|specifier| fixture.resolve("src/a.shade.ts", specifier));
    insta::assert_snapshot!(answers.join("\n"), @r"
    /src/l.shade.ts
    /src/unsaved.shade.ts
    /node_modules/kit/l.shade.ts
    the `paths` of `tsconfig.json` map `@/m.shade.ts` to `gone/m.shade.ts` or `src/m.shade.ts`, and no shader is there
    no `node_modules` above this file holds package `@other/l.shade.ts`, and no `paths` of a `tsconfig.json` match it
    ");
    assert!(fixture.resolve("node_modules/kit/a.shade.ts", "fog").starts_with("no `node_modules`"));

    fixture.save("tsconfig.json", "{ \"compilerOptions\": ");
    assert!(fixture.resolve(MAIN, "fog").contains("; `tsconfig.json` cannot be read: "));
    assert_eq!(fixture.resolve(MAIN, "kit/l.shade.ts"), "/node_modules/kit/l.shade.ts");
}

#[test]
fn aliases_are_inherited() {
    let paths = |target: &str| json!({ "compilerOptions": { "paths": { "@/*": [target] } } }).to_string();
    let mut fixture = Fixture::new(&[
        ("app/src/l.shade.ts", ONE),
        ("base.json", &paths("./app/src/*")),
        ("bare.json", &paths("*")),
        ("app/tsconfig.app.json", &paths("./src/*")),
        ("node_modules/@acme/config/tsconfig.json", &paths("${configDir}/src/*")),
    ]);
    for config in [
        json!({ "extends": "../base" }),
        json!({ "extends": ["../bare.json", "./tsconfig.json", "./missing.json", "../base.json"] }),
        json!({ "extends": "../bare.json", "compilerOptions": { "baseUrl": "src" } }),
        json!({ "extends": "@acme/config" }),
        json!({ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }] }),
    ] {
        fixture.save("app/tsconfig.json", &config.to_string());
        assert_eq!(fixture.resolve("app/src/deep/a.shade.ts", "@/l.shade.ts"), "/app/src/l.shade.ts", "{config}");
    }
    fixture.save("app/tsconfig.json", r#"{ "compilerOptions": { "baseUrl": "." } }"#);
    assert_eq!(fixture.resolve("app/src/deep/a.shade.ts", "src/l.shade"), "/app/src/l.shade.ts");
}
