//! The formatter, and `typeshade fmt`.

use std::sync::Arc;

use typeshade_compiler::Project;
use typeshade_disk::{Disk, find_shaders};

use crate::support::{DIRECTIVE, Sandbox, check, repository};

const MESSY: &str = "'use typeshade'\n@compute( [8,8] )\nexport function f( ){let a=1.\n}";
const TIDY: &str = "\"use typeshade\";\n@compute([8, 8])\nexport function f() {\n  let a = 1.;\n}\n";

#[test]
fn decorators_numbers_and_comments_survive() {
    let source = r#"'use typeshade'
import {b,a} from './z.shade.ts'
/*_______*/
class Io{@builtin('position') at:vec4;@location(0) @interpolate("flat") id:u32
  /** The tint. */
  @location(1)
  tint:vec4 // linear
}
@vertex export function vs(@builtin("vertex_index") index:u32,@builtin("instance_index") instance:u32,@location(0) at:vec2):Io{
return {at:vec4(at,0.,1.),id:index,tint:vec4(.5,1e3,0xFF,1.50)}}
export @fragment function fs(io:Io):vec4{if(io.id>1)return io.tint;else{discard}
return (io.tint)}
// Doubles each cell.
@compute([64 /* one wave */ ])
@diagnostic("off",
   "derivative_uniformity")
export function cs(){const swap=(@inout a:f32,@out b:f32)=>{b=a}
const rows=[
0.0625,-0.125,0.1875,0.25,0.3125,0.375,0.4375,0.5,0.5625,0.625,0.6875,0.75,0.8125,

0.875,1.]
// prettier-ignore
const kept  =  mat2x2( 1., 0.,
                       0., 1. )
const total=firstOperand*secondOperand+thirdOperand*fourthOperand-fifthOperand/sixthOperand
const picked=total>1.?mix(firstOperand,secondOperand,thirdOperand):mix(fourthOperand,fifthOperand,0.)
switch(1){case 0:case 1:{break}default:break}
for(let i=0;i<4;i++)xs.forEach(x=>{total+=x})}
"#;
    let ran = Sandbox::new(&[]).run_with_input(&["fmt", "-"], source);
    insta::assert_snapshot!(ran.stdout + ran.stderr.as_str());
}

#[test]
fn every_fixture_formats_to_a_fixed_point() {
    let sandbox = Sandbox::new(&[]);
    let mut project = Project::new(Arc::new(Disk));
    let files = find_shaders(&mut project, &["test-fixtures", "examples"].map(|it| repository().join(it))).files;
    assert!(files.len() > 20);
    for path in files {
        let text = std::fs::read_to_string(&path).unwrap();
        if !["syntax", "limit", "missing-directive"].iter().any(|it| text.contains(&format!("error {it}"))) {
            sandbox.write(path.strip_prefix(repository()).unwrap().to_str().unwrap(), text);
        }
    }
    for args in [&["fmt"][..], &["fmt", "--check"]] {
        let ran = sandbox.run(args);
        assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_file_keeps_its_line_ends_and_encoding() {
    let utf16 =
        |text: &str| -> Vec<u8> { format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let spellings: [&dyn Fn(&str) -> _; 4] = [
        &|text| Vec::from(text),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(&text.replace('\n', "\r\n")),
    ];
    for spell in spellings {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("a.shade.ts", spell(MESSY));
        assert_eq!(sandbox.run(&["fmt"]).code, 0);
        assert_eq!(std::fs::read(sandbox.path("a.shade.ts")).unwrap(), spell(TIDY));
    }
}

#[test]
fn check_lists_what_would_change_and_writes_nothing() {
    let sandbox = Sandbox::new(&[("a.shade.ts", MESSY), ("b.shade.ts", TIDY)]);
    let ran = sandbox.run(&["fmt", "--check"]);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (1, "a.shade.ts\n", "1 of 2 files would change\n"));
    assert_eq!(sandbox.read("a.shade.ts"), MESSY);
    assert_eq!(sandbox.run(&["fmt", "--check", "b.shade.ts"]).code, 0);
}

#[test]
fn a_broken_file_is_named_and_the_others_are_formatted() {
    let broken = "'use typeshade'\nconst a = ;";
    let sandbox = Sandbox::new(&[("a.shade.ts", broken), ("b.shade.ts", MESSY)]);
    let ran = sandbox.run(&["fmt"]);
    assert!(ran.code == 1 && ran.stderr.contains("a.shade.ts:2:11: not formatted: expected an expression"), "{ran:?}");
    assert_eq!([sandbox.read("a.shade.ts"), sandbox.read("b.shade.ts")], [broken, TIDY]);
}

#[test]
fn standard_input_takes_the_style_of_its_folder() {
    let sandbox =
        Sandbox::new(&[("lib/typeshade.toml", "[format]\ntabs = true\nsingle-quotes = true\nsemicolons = false")]);
    assert_eq!(sandbox.run_with_input(&["fmt", "-"], MESSY).stdout, TIDY);
    let ran = sandbox.run_with_input(&["fmt", "--stdin-filename", "lib/a.shade.ts"], MESSY);
    assert_eq!(ran.stdout, TIDY.replace('"', "'").replace(';', "").replace("  ", "\t"));
}

#[test]
fn a_statement_that_nests_too_deeply_needs_an_ignore_comment() {
    let statement = format!("const a = {}1.{};\n", "max(0.123456, ".repeat(40), ")".repeat(40));
    let format = |text: &str| Sandbox::new(&[]).run_with_input(&["fmt", "-"], text);
    assert!(format(&format!("{TIDY}{statement}")).stderr.contains("nests too deeply"));
    let ignored = format!("{TIDY}// prettier-ignore\n{statement}");
    assert_eq!(format(&ignored).stdout, ignored);
}

/// Formats the code under a directive, and checks that formatting it again changes nothing.
#[track_caller]
fn formatted(code: &str) -> String {
    let format = |text: &str| {
        let ran = Sandbox::new(&[]).run_with_input(&["fmt", "-"], text);
        assert_eq!(ran.code, 0, "{}\n{text}", ran.stderr);
        ran.stdout
    };
    let source = format!("{DIRECTIVE}\n{code}");
    let once = format(&source);
    assert_eq!(format(&once), once);
    assert_eq!(format(&source.replace('\n', "\r\n")), once.replace('\n', "\r\n"));
    once[DIRECTIVE.len() + 1..].to_owned()
}

#[test]
fn a_comment_in_an_odd_place_is_kept() {
    let sources = [
        "const v = vec2(a\n// the second lane\n, 1.);",
        "type Mode = // how to blend\n\"a\" | \"b\";",
        "enum // bits\nE { A }",
        "export function f(@builtin(\"global_invocation_id\") // which\nid: vec3u) {}",
        "const kept = max(1., // stays\n2.);\nenum // moves\nE { A }\nconst too = 1. + /* stays */ 2.;",
    ];
    insta::assert_snapshot!(sources.map(formatted).join("\n"));
}

#[test]
fn a_comment_may_follow_any_token() {
    let code = "import { a as b } from './a.shade.ts'; type M = 'a' | 'b'; enum E { A = 1, B } \
        class C<T> extends D { @location(0) x: f32 = 1; constructor(public y: T, z: f32) { super(); } get w() { return this.x; } } \
        @compute([1]) export function f(@builtin('local_invocation_id') id: vec3u): void { const [p, q] = g(id.x, (k) => k * 2), r = { p }; \
        if (p > 0) for (let i = 0; i < 2; i++) h(-i); else q[0] += p ? 1 : 2; switch (p) { case 1: break; default: } }";
    let (sandbox, mut names) = (Sandbox::new(&[]), Vec::new());
    for token in typeshade_syntax::tokens(code).step_by(2) {
        let (before, after) = code.split_at(token.range.end as usize);
        let text = format!("{DIRECTIVE}\n{before} // note\n{after}");
        // A line break is not allowed everywhere.
        if typeshade_syntax::parse(text.as_str().into()).diagnostics.is_empty() {
            sandbox.write(names.push_mut(format!("{}.shade.ts", token.range.end)), text);
        }
    }
    let ran = sandbox.run(&["fmt"]);
    assert!(ran.code == 0 && names.len() > 75, "{}", ran.stderr);
    for text in names.iter().map(|name| sandbox.read(name)) {
        assert_eq!(text.matches("// note").count(), 1, "{text}");
    }
}

/// As Prettier 3 prints it.
const PRETTIER: &str = r#"class Parcel {
  constructor(
    public kg: f32,
    public size: vec3,
  ) {}
}
export function f(xs: array<f32>, n: u32, w: u32): f32 {
  const a = 1,
    b = 2;
  const total =
    firstOperand * secondOperand +
    thirdOperand * fourthOperand -
    fifthOperand / sixthOperand;
  xs[0] +=
    someRatherLongFunctionName(firstOperand, secondOperand) * anotherOperand;
  const rows: array<array<f32, 2>, 2> = [
    [1, 0],
    [0, 1],
  ];
  if (n > 0)
    for (let i = 0; i < n; i++) {
      xs[i] = 0;
    }
  else
    while (a < b) {
      xs[1] = 1;
    }
  if (n > 1) for (const x of xs) g(x);
  for (let y = 0; y < n; y++)
    for (let x = 0; x < w; x++)
      xs[y * w + x] = 2 * xs[y * w + x] + someRatherLongFunctionName(y * w + x);
  for (let k = 0; ; k++) if (k > n) break;
  const sum = rows
    .map((row) => row[0])
    .map(doubled)
    .reduce((all, x) => all + x, 0);
  return (
    min(firstOperand, secondOperand) * 0.125 +
    max(thirdOperand - fourthOperand, 0) * fifthOperand
  );
}
"#;

#[test]
fn what_prettier_has_formatted_stays() {
    assert_eq!(formatted(PRETTIER), PRETTIER);
}

#[test]
fn what_fits_is_joined() {
    let code = "function f() {\n  const a =\n    1 + 2;\n  if (a > 0)\n    for (;;)\n      g();\n  // prettier-ignore\n  b =\n    3;\n}\n";
    let joined =
        "function f() {\n  const a = 1 + 2;\n  if (a > 0) for (;;) g();\n  // prettier-ignore\n  b =\n    3;\n}\n";
    assert_eq!(formatted(code), joined);
}

#[test]
fn prettier_settings_give_the_style_where_ours_do_not() {
    let styled = TIDY.replace('"', "'").replace(';', "").replace("  ", "\t");
    let json = r#"{ "useTabs": true, "singleQuote": true, "semi": false, "plugins": [] }"#;
    let overridden = format!(
        r#"{{ "overrides": [{{ "files": "*.md", "options": {{ "tabWidth": 8 }} }}, {{ "files": ["*.{{js,ts}}"], "options": {json} }}] }}"#
    );
    let projects: [&[(&str, &str)]; 8] = [
        &[(".prettierrc", json), ("src/package.json", "{}"), ("typeshade.toml", "objects = \"values\"")],
        &[(".prettierrc", "# ours\nuseTabs: true\nsingleQuote: true\nsemi: false\n")],
        &[(".prettierrc.json", &overridden)],
        &[(".prettierrc.toml", "useTabs = true\nsingleQuote = true\nsemi = false\n")],
        &[("package.json", &format!(r#"{{ "prettier": {json} }}"#))],
        &[(
            "prettier.config.js",
            "/** {} */\nconst config = { useTabs: true, singleQuote: true, semi: false, };\nexport default config;",
        )],
        &[
            (".prettierrc.cjs", "module.exports = { singleQuote: true, semi: false }"),
            (".editorconfig", "[*.ts]\nindent_style = tab"),
        ],
        &[
            (".prettierrc", "tabWidth: 8"),
            ("typeshade.toml", "[format]\ntabs = true\nsingle-quotes = true\nsemicolons = false"),
        ],
    ];
    for files in projects {
        let sandbox = Sandbox::new(files);
        sandbox.write("src/a.shade.ts", MESSY);
        let ran = sandbox.run(&["fmt"]);
        assert_eq!(sandbox.read("src/a.shade.ts"), styled, "{files:?} {ran:?}");
    }
}

#[test]
fn prettier_settings_choose_commas_spaces_and_parentheses() {
    let settings = r#"{ "printWidth": 30, "trailingComma": "none", "bracketSpacing": false, "arrowParens": "avoid" }"#;
    let code = "const a = { b: (x) => x };\nconst c = max(firstOperand, secondOperand);\n";
    let wanted = "const a = {b: x => x};\nconst c = max(\n  firstOperand,\n  secondOperand\n);\n";
    let ran = Sandbox::new(&[(".prettierrc", settings)]).run_with_input(&["fmt", "-"], format!("{DIRECTIVE}\n{code}"));
    assert_eq!(ran.stdout, format!("{DIRECTIVE}\n{wanted}"));
}

#[test]
fn broken_prettier_settings_are_named() {
    let sandbox = Sandbox::new(&[(".prettierrc", r#"{ "semi": "never" }"#), ("a.shade.ts", MESSY)]);
    let ran = sandbox.run(&["fmt"]);
    assert!(ran.code == 1 && ran.stderr.contains(".prettierrc: invalid type"), "{ran:?}");
    assert_eq!(sandbox.read("a.shade.ts"), MESSY);
}

#[test]
fn an_ignore_comment_follows_its_finding() {
    let source = "\"use typeshade\";
// typeshade-ignore unused: the host passes it
export function blend(firstOperand: f32, secondOperand: f32, spareOperand: f32): f32 {
  // typeshade-ignore unused
  const one = 1.; const two = 2.;
  return firstOperand + secondOperand;
}
// typeshade-ignore write-own-element
export function last(xs: array<f32>) { for (let i = 1; i < xs.length; i++) xs[0] = 1; }
";
    assert_eq!(check(source).render(), "");
    let after = Sandbox::new(&[]).run_with_input(&["fmt", "-"], source).stdout;
    assert_eq!(check(&after).render(), "");
    insta::assert_snapshot!(after);
}
