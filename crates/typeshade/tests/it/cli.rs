//! The real binary, in temporary folders.

use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::{Ran, Sandbox, has_gpu};

const CLEAN: &str = r#""use typeshade";
export function double(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] *= 2.;
  }
}
export function answer(): u32 {
  return 42;
}
"#;

const WARNS: &str = r#""use typeshade";
export function last(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[0] = xs[i];
  }
}
"#;

const BROKEN: &str = "\"use typeshade\";\nexport const A: f32 = /* 😀 */ missing;\n";

/// A source with a safe fix, before and after it.
const FIXABLE: [&str; 2] = ["\"use typeshade\";\n// é\n\"use typeshade\";// è\n", "\"use typeshade\";\n// é\n// è\n"];

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn checked_files(sandbox: &Sandbox, paths: &[&str]) -> Json {
    sandbox.run(&[&["check", "--format", "json"], paths].concat()).json()["files"].take()
}

#[track_caller]
fn assert_refused(ran: &Ran, words: &str) {
    assert!(ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains(words), "{ran:#?}");
}

#[test]
fn gates_set_the_exit_code() {
    let sandbox = Sandbox::new(&[("clean.shade.ts", CLEAN), ("warns.shade.ts", WARNS), ("broken.shade.ts", BROKEN)]);
    let codes = |flags: &[&str]| {
        ["clean.shade.ts", "warns.shade.ts", "broken.shade.ts"]
            .map(|it| sandbox.run(&[&["check", it], flags].concat()).code)
    };
    assert_eq!(codes(&[]), [0, 0, 1]);
    assert_eq!(codes(&["--deny-warnings"]), [0, 1, 1]);
    assert_eq!(codes(&["--require-tier", "webgl2"]), [0, 1, 1]);
    assert_eq!(codes(&["--deprecations"]), [0, 0, 1]);
    assert_eq!(codes(&["--format", "yaml"]), [2, 2, 2]);
}

#[test]
fn a_search_names_the_shaders_that_it_skips() {
    let importer = "\"use typeshade\";\nexport { answer } from \"./imported.ts\";\n";
    let plain = format!("\u{feff}// A comment.\r\n{BROKEN}");
    let sandbox =
        Sandbox::new(&[("a.shade.ts", importer), ("imported.ts", CLEAN), ("plain.ts", &plain), ("host.ts", "f();")]);
    let ran = sandbox.run(&["check"]);
    assert!(
        ran.code == 0 && ran.stderr.starts_with("skipped `plain.ts`") && ran.stderr.lines().count() == 1,
        "{ran:?}"
    );
    let named = sandbox.run(&["check", ".", "plain.ts"]);
    assert_eq!((named.code, named.stderr.as_str()), (1, ""));
}

#[test]
fn text_shows_the_source_and_a_summary() {
    let sandbox = Sandbox::new(&[("a.shade.ts", BROKEN), ("b.shade.ts", CLEAN)]);
    let text = sandbox.run(&["check"]).stdout;
    assert!(text.starts_with("error[TS8022 unknown-name]: ") && !text.contains('\x1b'), "{text}");
    assert!(
        text.contains("2 | export const A: f32 = /* 😀 */ missing;\n  |                                ^^^^^^^"),
        "{text}"
    );
    assert!(text.contains("Checked 2 files: 1 error.\n"), "{text}");
    assert!(sandbox.run(&["check", "--color", "always"]).stdout.contains("\x1b["));
    assert_eq!(sandbox.run(&["check", "b.shade.ts"]).stdout, "Checked 1 file: no problems.\n");
}

#[test]
fn every_format_counts_utf16_units_and_escapes_names() {
    let sandbox = Sandbox::new(&[("my 셰이더/50%,a.shade.ts", BROKEN)]);
    let output = |format| sandbox.run(&["check", "--format", format]);
    let json = output("json").json();
    let message = json["diagnostics"][0]["message"].as_str().unwrap();
    let expected = json!({
        "file": "my 셰이더/50%,a.shade.ts", "line": 2, "column": 32, "endLine": 2, "endColumn": 39, "length": 7,
        "severity": "error", "code": "TS8022", "rule": "unknown-name", "source": "typeshade", "related": [],
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&json["diagnostics"][0][key], value, "{key}"));
    assert_eq!((&json["version"], &json["summary"]), (&json!(1), &json!({ "errors": 1, "warnings": 0, "files": 1 })));

    assert_eq!(output("short").stdout, format!("my 셰이더/50%,a.shade.ts:2:32 - error TS8022: {message}\n"));
    let properties = "file=my 셰이더/50%25%2Ca.shade.ts,line=2,endLine=2,col=32,endColumn=39,title=TS8022 unknown-name";
    assert!(output("github").stdout.starts_with(&format!("::error {properties}::{message}")));
    assert_eq!(
        output("sarif").json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "my%20%EC%85%B0%EC%9D%B4%EB%8D%94/50%25%2Ca.shade.ts" },
            "region": { "startLine": 2, "startColumn": 32, "endLine": 2, "endColumn": 39 },
        })
    );
}

#[test]
fn a_users_text_cannot_start_a_line_or_steer_the_terminal() {
    let source = "\"use typeshade\";\nexport * from \"./x\\n::error::forged\\u001b[2J\"; // \x1b[2J\n";
    let sandbox = Sandbox::new(&[("a.shade.ts", source)]);
    for format in ["short", "github"] {
        assert_eq!(sandbox.run(&["check", "--format", format]).stdout.lines().count(), 1, "{format}");
    }
    for format in ["short", "github", "text"] {
        assert!(
            !sandbox.run(&["check", "--format", format, "--color", "always"]).stdout.contains("\x1b[2J"),
            "{format}"
        );
    }
}

#[test]
fn a_search_leaves_out_what_is_not_the_projects() {
    let skipped =
        ["node_modules/x/a.shade.ts", "src/dist/a.shade.ts", "made/a.shade.ts", "src/old/a.shade.ts", "plain.ts"];
    let sandbox = Sandbox::new(&[(".gitignore", "made/\n"), ("src/typeshade.toml", "exclude = ['./old']")]);
    skipped.iter().chain(&["src/b.shade.ts", ".hidden/a.shade.ts"]).for_each(|path| sandbox.write(path, CLEAN));
    assert_eq!(checked_files(&sandbox, &[]), json!([".hidden/a.shade.ts", "src/b.shade.ts"]));
    assert_eq!(checked_files(&sandbox, &["./src/", "src/b.shade.ts"]), json!(["src/b.shade.ts"]));
    skipped.iter().for_each(|path| assert_eq!(checked_files(&sandbox, &[path]), json!([path])));

    sandbox.write("repository/.git/HEAD", "");
    sandbox.write("repository/made/a.shade.ts", CLEAN);
    assert_eq!(checked_files(&sandbox, &["repository"]), json!(["repository/made/a.shade.ts"]));
}

#[test]
fn what_cannot_run_says_why() {
    let sandbox = Sandbox::new(&[("empty/notes.txt", ""), ("a.shade.ts", CLEAN), ("b.shade.ts", CLEAN)]);
    assert_refused(&sandbox.run(&["check", "empty"]), "found no `*.shade.ts` file in `empty`");
    assert_refused(&sandbox.run(&["check", "c.shade.ts"]), "cannot read `c.shade.ts`");
    assert_refused(&sandbox.run(&["build", "."]), "building 2 files needs `--out-dir`");
    assert_refused(&sandbox.run(&["explain", "write-own-elment"]), "did you mean `write-own-element`?");
    assert_refused(&sandbox.run(&["run", "a.shade.ts", "double", "--args", "[1]"]), "must hold an object");
    assert_refused(&sandbox.run(&["run", "a.shade.ts", "double", "--args", "@none.json"]), "cannot read `none.json`");
    assert_refused(&sandbox.run(&["run", "a.shade.ts", "double"]), "xs");
    sandbox.write("typeshade.toml", "# Settings.\nexlude = []");
    assert_refused(&sandbox.run(&["check"]), "error: typeshade.toml:2:1: unknown key `exlude`");
}

#[test]
fn an_unreadable_file_holds_back_no_other() {
    let ran =
        Sandbox::new(&[("a.shade.ts", BROKEN)]).run(&["check", "a.shade.ts", "gone.shade.ts", "--format", "short"]);
    assert!(
        ran.code == 2 && ran.stdout.starts_with("a.shade.ts:2:32") && ran.stderr.contains("`gone.shade.ts`"),
        "{ran:#?}"
    );
}

#[test]
fn files_as_people_save_them_give_one_result() {
    let source = format!("{WARNS}// 주석\n// typeshade-ignore unused\nconst IDLE = 1.;\n");
    let crlf = source.replace('\n', "\r\n");
    let sandbox = Sandbox::new(&[]);
    let result = |bytes: &[u8]| {
        sandbox.write("a.shade.ts", bytes);
        [
            sandbox.run(&["check"]).stdout,
            sandbox.run(&["check", "--format", "short"]).stdout,
            sandbox.run(&["build", "."]).stdout,
        ]
    };
    let expected = result(source.as_bytes());
    assert!(expected[1].starts_with("a.shade.ts:3:3 - warning TS8070"), "{expected:#?}");
    for bytes in [
        format!("\u{feff}{source}").into_bytes(),
        source.trim_end().into(),
        source.replace('\n', "\r").into_bytes(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(&source, u16::to_be_bytes),
        [source.as_bytes(), b"// caf\xe9\n"].concat(),
        crlf.into_bytes(),
    ] {
        assert_eq!(result(&bytes), expected);
    }
}

#[cfg(unix)]
#[test]
fn links_as_pnpm_makes_them() {
    let counter = "\"use typeshade\"; let n: u32 = 0; export function next(): u32 { n += 1; return n; }";
    let main = r#""use typeshade";
        import { next } from "counter/a.shade.ts";
        import { next as again } from "user/a.shade.ts";
        export function second(): u32 { next(); return again(); }"#;
    let store = |package: &str, name: &str| format!("node_modules/.pnpm/{package}@1/node_modules/{name}");
    let sandbox = Sandbox::new(&[
        ("main.shade.ts", main),
        (&store("counter", "counter/package.json"), r#"{ "name": "counter", "version": "1.0.0" }"#),
        (&store("counter", "counter/a.shade.ts"), counter),
        (&store("user", "user/package.json"), r#"{ "name": "user", "version": "1.0.0" }"#),
        (&store("user", "user/a.shade.ts"), "\"use typeshade\"; export { next } from \"inner/a.shade.ts\";"),
    ]);
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(name)).unwrap();
    link("node_modules/counter", &store("counter", "counter"));
    link("node_modules/user", &store("user", "user"));
    link(&store("user", "inner"), &store("counter", "counter"));
    link("loop", ".");
    link("same.shade.ts", "main.shade.ts");
    assert_eq!(sandbox.run(&["check"]).stdout, "Checked 3 files: no problems.\n");
    assert_eq!(sandbox.run(&["run", "same.shade.ts", "second", "--tier", "cpu"]).stdout, "2\n");

    link("self.shade.ts", "self.shade.ts");
    let ran = sandbox.run(&["check"]);
    assert!(ran.code == 2 && ran.stdout.contains("3 files") && ran.stderr.contains("`self.shade.ts`"), "{ran:#?}");
}

#[test]
fn standard_input_stands_in_for_a_path() {
    let sandbox = Sandbox::new(&[("src/lib.shade.ts", CLEAN), ("src/a.shade.ts", CLEAN)]);
    let source = "\"use typeshade\";\nexport { answer, missing } from \"./lib.shade.ts\";";
    let ran = sandbox.run_with_input(&["check", "--format", "short", "--stdin-filename", "src/a.shade.ts"], source);
    assert!(
        ran.code == 1 && ran.stdout.starts_with("src/a.shade.ts:2:") && ran.stdout.contains("`missing`"),
        "{ran:#?}"
    );
    assert_eq!(sandbox.run_with_input(&["check", "-"], utf16(CLEAN, u16::to_le_bytes)).code, 0);
    assert_refused(&sandbox.run(&["check", "-", "src"]), "standard input is read alone");
}

#[test]
fn a_fix_keeps_the_form_of_the_file() {
    let sandbox = Sandbox::new(&[]);
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text.trim_end(), u16::to_be_bytes),
    ];
    for form in forms {
        sandbox.write("a.shade.ts", form(FIXABLE[0]));
        let ran = sandbox.run(&["check", "--fix"]);
        assert_eq!((ran.code, &*ran.stdout), (0, "Checked 1 file: no problems.\n"));
        assert_eq!(std::fs::read(sandbox.path("a.shade.ts")).unwrap(), form(FIXABLE[1]));
    }
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 1);
    assert_eq!(sandbox.run_with_input(&["check", "--fix", "-"], FIXABLE[0]).stdout, FIXABLE[1]);
}

#[test]
fn a_fix_that_would_lose_bytes_is_refused() {
    let sandbox = Sandbox::new(&[]);
    let latin = [FIXABLE[0].as_bytes(), b"// caf\xe9\n"].concat();
    sandbox.write("a.shade.ts", &latin);
    let ran = sandbox.run(&["check", "--fix"]);
    assert!(ran.code == 2 && ran.stderr.contains("not UTF-8") && ran.stdout.contains("`--fix` can fix"), "{ran:#?}");
    assert_eq!(std::fs::read(sandbox.path("a.shade.ts")).unwrap(), latin);
}

#[cfg(unix)]
#[test]
fn a_write_is_whole_or_not_at_all() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new(&[("real.ts", FIXABLE[0])]);
    symlink("real.ts", sandbox.path("link.shade.ts")).unwrap();
    std::fs::set_permissions(sandbox.path("real.ts"), PermissionsExt::from_mode(0o640)).unwrap();

    // A limit of zero on the size of files fails every write, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" check --fix"#;
    let mut limited = std::process::Command::new("sh");
    let output = limited.args(["-c", script, env!("CARGO_BIN_EXE_typeshade")]).current_dir(sandbox.path(".")).output();
    assert_eq!(output.unwrap().status.code(), Some(2));
    assert_eq!(sandbox.read("real.ts"), FIXABLE[0]);
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 2);

    assert_eq!(sandbox.run(&["check", "--fix"]).code, 0);
    assert_eq!(sandbox.read("real.ts"), FIXABLE[1]);
    assert!(sandbox.path("link.shade.ts").is_symlink());
    assert_eq!(sandbox.path("real.ts").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new(&[("a.shade.ts", WARNS)]);
    for args in
        [&["check"][..], &["check", "--watch"], &["build", "."], &["tiers"], &["explain"], &["completions", "zsh"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{args:?}");
    }
}

/// A running `check --watch`, which ends when this is dropped.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(sandbox: &Sandbox) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.command(&["check", "--watch", "--format", "short"]);
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(Duration::from_secs(60)).ok());
        assert!(lines.any(|line| line.contains(words)), "it never printed {words:?}");
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watching_sees_files_folders_and_settings() {
    let sandbox = Sandbox::new(&[("a.shade.ts", CLEAN)]);
    let watching = Watching::start(&sandbox);
    watching.wait_for("Checked 1 file: no problems");
    sandbox.write("a.shade.ts", WARNS);
    watching.wait_for("Checked 1 file: 1 warning");
    sandbox.write("typeshade.toml", "nonsense");
    watching.wait_for("typeshade.toml:1:");
    sandbox.write("typeshade.toml", "rules = { TS8070 = 'off' }");
    watching.wait_for("Checked 1 file: no problems");
    for _ in 0..2 {
        sandbox.write("new/deep/b.shade.ts", BROKEN);
        watching.wait_for("Checked 2 files: 1 error");
        sandbox.write("new/deep/b.shade.ts", CLEAN);
        watching.wait_for("Checked 2 files: no problems");
        std::fs::remove_dir_all(sandbox.path("new")).unwrap();
        watching.wait_for("Checked 1 file: no problems");
    }
}

#[test]
fn a_build_writes_each_target() {
    let entry = r#""use typeshade";
        declare const out: storage<array<f32>, "read_write">;
        @compute([1]) export function fill() { out[0] = 1.; }"#;
    let sandbox = Sandbox::new(&[("src/a.shade.ts", entry), ("src/more/b.shade.ts", CLEAN)]);
    for (target, ending, mark) in [
        ("wgsl", "wgsl", "@compute"),
        ("reflect", "json", "\"plans\""),
        ("spirv", "spv", "\x03\x02\x23\x07"),
        ("msl", "metal", "kernel void"),
        ("hlsl", "hlsl", "numthreads"),
    ] {
        let ran = sandbox.run(&["build", "src", "--target", target, "--out-dir", "out"]);
        assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", "built 2 files in `out`\n"));
        for name in ["a", "more/b"] {
            let mut bytes = Vec::new();
            std::fs::File::open(sandbox.path(&format!("out/{name}.{ending}")))
                .unwrap()
                .read_to_end(&mut bytes)
                .unwrap();
            let printed = sandbox.run(&["build", &format!("src/{name}.shade.ts"), "--target", target]).stdout;
            assert!(printed == String::from_utf8_lossy(&bytes) && printed.contains(mark), "{name} as {target}");
        }
    }

    let before = sandbox.read("out/a.wgsl");
    sandbox.write("src/a.shade.ts", BROKEN);
    let ran = sandbox.run(&["build", "src", "--out-dir", "out"]);
    assert!(ran.code == 1 && ran.stderr.contains("TS8022") && sandbox.read("out/a.wgsl") == before, "{ran:#?}");
}

#[test]
fn a_run_prints_its_result_and_what_it_wrote() {
    let sandbox = Sandbox::new(&[("a.shade.ts", CLEAN), ("b.shade.ts", BROKEN)]);
    sandbox.write("args.json", utf16(r#"{ "xs": [1, 2.5] }"#, u16::to_le_bytes));
    let run = |args: &[&str]| sandbox.run(&[&["run", "a.shade.ts"], args].concat());
    let Ran { code, stdout, stderr } = run(&["answer", "--tier", "cpu"]);
    assert!((code, stdout.as_str()) == (0, "42\n") && stderr.starts_with("ran on CPU\nit took "), "{stderr}");
    let timed = run(&["answer", "--tier", "cpu", "--repeat", "3", "--format", "json"]).json();
    assert!(timed["times"]["totalMs"].is_number() && timed["times"]["gpuMs"].is_null(), "{timed}");
    assert_eq!(run(&["double", "--tier", "cpu", "--args", "@args.json"]).stdout, "xs = [2.0,5.0]\n");
    assert_eq!(sandbox.run(&["run", "b.shade.ts", "A"]).code, 1);
    if has_gpu() {
        let json = run(&["double", "--compare", "--format", "json", "--args", "@args.json"]).json();
        assert_eq!(
            (&json["tier"], &json["dispatches"], &json["difference"]),
            (&json!("webgpu"), &json!(1), &Json::Null)
        );
        assert_eq!([&json["written"], &json["cpu"]["written"]], [&json!({ "xs": [2.0, 5.0] }); 2]);
    }
}

#[test]
fn tiers_list_each_function_once() {
    let all = "\"use typeshade\"; export * from \"./a.shade.ts\"; export * from \"./b.shade.ts\";";
    let sandbox = Sandbox::new(&[("a.shade.ts", CLEAN), ("b.shade.ts", WARNS), ("index.shade.ts", all)]);
    let functions = sandbox.run(&["tiers", "--format", "json"]).json()["functions"].take();
    let runs = json!({ "runs": true });
    let tiers = json!({ "webgpu": runs, "webgl2": runs, "cpu": runs });
    assert_eq!(
        functions[0],
        json!({ "file": "a.shade.ts", "line": 2, "name": "double", "kind": "kernel", "tiers": tiers })
    );
    assert_eq!((&functions[2]["name"], &functions[3]), (&json!("last"), &Json::Null));
    let reason = functions[2]["tiers"]["webgpu"]["reason"].as_str().unwrap();
    let rows = format!("last      kernel    no      no      yes     b.shade.ts:2\n  no WebGPU or WebGL2: {reason}\n");
    let table = sandbox.run(&["tiers"]).stdout;
    assert!(table.contains(&rows) && table.matches("a plain function").count() == 1, "{table}");
}

#[test]
fn explain_takes_a_name_or_a_code() {
    let sandbox = Sandbox::new(&[]);
    let page = sandbox.run(&["explain", "write-own-element"]).stdout;
    assert!(page.contains("write-own-element"), "{page}");
    for code in ["TS8070", "ts8070", "8070"] {
        assert!(sandbox.run(&["explain", code]).stdout.contains(&page));
    }
    assert!(sandbox.run(&["completions", "bash"]).stdout.contains("--require-tier"));
}

#[test]
fn a_tolerance_forgives_rounding() {
    if has_gpu() {
        let source = "\"use typeshade\"; export function f(x: f64): f64 { return x / 3.; }";
        let sandbox = Sandbox::new(&[("a.shade.ts", source)]);
        let compare = ["run", "a.shade.ts", "f", "--args", r#"{"x": 1}"#, "--compare"];
        let exact = sandbox.run(&compare);
        assert!(exact.code == 1 && exact.stderr.contains("--tolerance"), "{exact:#?}");
        assert_eq!(sandbox.run(&[&compare[..], &["--tolerance", "1e-12"]].concat()).code, 0);
    }
}
