//! `typeshade init`.

use crate::support::Sandbox;

const MANIFEST: &str = "{\n\t\"name\": \"app\",\n\t\"scripts\": { \"build\": \"tsc && vite build\" },\n\t\"devDependencies\": { \"vite\": \"^8.0.0\" }\n}\n";

fn init(sandbox: &Sandbox) -> String {
    let ran = sandbox.run(&["init", "--no-install"]);
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.stderr
}

/// Whether `after` is `before` with text put in, and none but blanks taken out.
fn only_adds(before: &str, after: &str) -> bool {
    let mut rest = after.chars();
    before.chars().filter(|it| *it != ' ').all(|kept| rest.any(|it| it == kept))
}

#[test]
fn an_empty_folder_gets_an_application_that_checks() {
    let sandbox = Sandbox::new(&[]);
    init(&sandbox);
    let manifest: serde_json::Value = serde_json::from_str(&sandbox.read("package.json")).unwrap();
    assert!(["dev", "build", "test"].iter().all(|name| manifest["scripts"][name].is_string()), "{manifest}");
    let settings = sandbox.read("typeshade.toml");
    assert!(settings.contains("\nportable = ") && settings.contains("\nobjects = "), "{settings}");
    assert_eq!(sandbox.run(&["check", "--deny-warnings", "--require-tier", "webgpu"]).code, 0);
    assert!(init(&sandbox).contains("nothing to change"));
}

#[test]
fn a_project_keeps_every_comment_and_setting() {
    let configs = [
        "// mine\nimport { defineConfig } from 'vite'\nimport vue from 'vue-plugin'\n\nexport default defineConfig({\n  /* plugins: [] */\n  plugins: [vue()], // 插件\n})\n",
        "\u{feff}export default {\r\n\tbase: \"/x/\", // kept\r\n};\r\n",
        "import { defineConfig } from 'vite';\nexport default defineConfig(({ mode }) => ({ base: mode }));\n",
        "const config = { plugins: [] };\nexport default config;\n",
    ];
    for config in configs {
        let files = [
            ("vite.config.ts", config),
            ("package.json", MANIFEST),
            (
                "tsconfig.json",
                "{\r\n  // strict\r\n  \"compilerOptions\": { \"strict\": true, /* é */ },\r\n  \"exclude\": [\"old\"],\r\n}\r\n",
            ),
            ("typeshade.toml", "# ours\nportable = true\n\n[rules]\nrace = \"off\"\n"),
            (".gitignore", "dist"),
            ("src/main.ts", ""),
        ];
        let sandbox = Sandbox::new(&files);
        init(&sandbox);
        for (name, before) in files {
            assert!(only_adds(before, &sandbox.read(name)), "{name}:\n{}", sandbox.read(name));
        }
        let changed = sandbox.read("vite.config.ts");
        assert!(changed.contains("typeshade()") && changed.contains("typeshade/vite"), "{changed}");
        assert!(sandbox.read("tsconfig.json").contains(".typeshade") && !sandbox.path("index.html").exists());
        assert_eq!(
            sandbox.run(&["check", "--stdin-filename", "a.shade.ts"]).stderr.matches("typeshade.toml").count(),
            0
        );
        assert!(init(&sandbox).contains("nothing to change"));
    }
}

#[test]
fn a_file_that_cannot_be_read_stops_every_change() {
    let sandbox = Sandbox::new(&[
        ("package.json", MANIFEST),
        ("vite.config.js", "export default {};"),
        ("tsconfig.json", "{ oops"),
    ]);
    let ran = sandbox.run(&["init", "--no-install"]);
    assert!(ran.code == 2 && ran.stderr.contains("tsconfig.json"), "{ran:#?}");
    assert_eq!([sandbox.read("package.json"), sandbox.read("vite.config.js")], [MANIFEST, "export default {};"]);
}

#[test]
fn a_config_that_is_computed_is_left_to_the_user() {
    let config = "import { shared } from './shared.js';\nexport default shared();\n";
    let sandbox = Sandbox::new(&[("package.json", MANIFEST), ("vite.config.js", config)]);
    let ran = sandbox.run(&["init", "--no-install"]);
    assert!(
        ran.code == 1 && ran.stderr.contains("left for you") && sandbox.read("vite.config.js") == config,
        "{ran:#?}"
    );
}
