//! The commands under a cap on memory, as some CI jobs have.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{DIRECTIVE, Sandbox};

/// The exit code and standard output of the binary under `ulimit CAP`, with threads asked for as on 64 cores.
fn capped(sandbox: &Sandbox, cap: &str, args: &[&str]) -> (Option<i32>, String) {
    let script = format!("ulimit {cap} && exec \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_typeshade")]).args(args);
    let output = command.env("RAYON_NUM_THREADS", "64").current_dir(sandbox.path("")).output().unwrap();
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
}

#[test]
fn many_cores_give_the_usual_answer() {
    let sandbox = Sandbox::new(&[]);
    for number in 0..16 {
        sandbox.write(
            &format!("{number}.shade.ts"),
            format!("{DIRECTIVE}\nexport function f(): f32 {{ return x{number}; }}"),
        );
    }
    for args in [&["check", "--format", "short"][..], &["fmt", "--check"]] {
        let usual = sandbox.run(args);
        for cap in ["-d 2097152", "-d 1200000", "-d 524288", "-v 4194304", "-v 2097152"] {
            assert_eq!(capped(&sandbox, cap, args), (Some(usual.code), usual.stdout.clone()), "{args:?} under {cap}");
        }
    }
}

#[test]
fn a_run_holds_a_long_array_in_a_small_multiple_of_its_size() {
    let source = "export function last(xs: array<f32>) { xs[xs.length - 1] = 3.; }";
    let sandbox = Sandbox::new(&[("a.shade.ts", &format!("{DIRECTIVE} {source}"))]);
    // A tree of these would take 144 MB, on the way in and again on the way out.
    let ones = vec!["1.0"; 2_000_000].join(",");
    sandbox.write("args.json", format!(r#"{{"xs": [{ones}]}}"#));
    let (code, output) =
        capped(&sandbox, "-d 160000", &["run", "a.shade.ts", "last", "--args", "@args.json", "--tier", "cpu"]);
    assert_eq!(code, Some(0));
    assert!(output == format!("xs = [{},3.0]\n", &ones[4..]));
}
