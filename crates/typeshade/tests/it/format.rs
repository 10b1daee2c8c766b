//! The formatter, and `typeshade fmt`.

use std::sync::Arc;

use typeshade_compiler::Project;
use typeshade_disk::{Disk, find_shaders};

use crate::support::{Sandbox, repository};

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
