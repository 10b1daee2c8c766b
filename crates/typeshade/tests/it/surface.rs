//! What entries and directives become, and what a module needs of a device.

use typeshade_analysis::capabilities::Capabilities;
use typeshade_ir::{Extent, IoBinding, StageIo};

use crate::support::{check, check_files};

/// The attributes of each value, such as `position` or `2 flat`.
fn attributes<'a>(groups: impl IntoIterator<Item = &'a StageIo>) -> Vec<String> {
    let bindings = groups.into_iter().flat_map(|group| match group {
        StageIo::Value(binding) => std::slice::from_ref(binding),
        StageIo::Struct(bindings) => bindings,
    });
    let describe = |binding: &IoBinding| match binding {
        IoBinding::Builtin { name, is_invariant } => format!("{name}{}", if *is_invariant { " invariant" } else { "" }),
        IoBinding::Location { location, interpolation: Some((kind, _)), .. } => format!("{location} {kind}"),
        IoBinding::Location { location, .. } => location.to_string(),
    };
    bindings.map(describe).collect()
}

#[test]
fn unmarked_values_take_the_lowest_free_locations() {
    let checked = check(
        r#"class Base { id: u32; @invariant @builtin("position") clip: vec4; }
           class Out extends Base { @location(0) uv: vec2; fog: f32; }
           interface Targets { colour: vec4; mask: location<0, u32>; depth: builtin<"frag_depth"> }
           @vertex export function v(at: vec2, @location(0) id: u32, far: f64): Out {
             return { id, clip: vec4(), uv: at, fog: f32(far) };
           }
           @fragment export function f(fog: f32, id: u32): Targets { return { colour: vec4(fog), mask: id, depth: 0 }; }"#,
    );
    let analysis = checked.assert_clean().analysis();
    let [vertex, fragment] = &analysis.module.entries[..] else { panic!() };
    assert_eq!(attributes(&vertex.inputs), ["1", "0", "2"]);
    assert_eq!(attributes(&vertex.output), ["1 flat", "position invariant", "0", "2"]);
    assert_eq!(attributes(&fragment.inputs), ["2", "1 flat"]);
    assert_eq!(attributes(&fragment.output), ["1", "0", "frag_depth"]);
}

#[test]
fn attributes_come_through_imported_aliases() {
    let checked = check_files(&[
        (
            "main.shade.ts",
            r#""use typeshade"; import * as io from "./io.shade.ts";
               @fragment export function f(at: io.Pixel, uv: io.Third) { return at.xy + uv; }"#,
        ),
        (
            "io.shade.ts",
            r#""use typeshade"; type Position = builtin<"position">; export type Pixel = Position;
               export type Third = location<3, vec2, { interpolate: "flat" }>;"#,
        ),
    ]);
    let entry = &checked.assert_clean().analysis().module.entries[0];
    assert_eq!(attributes(&entry.inputs), ["position", "3 flat"]);
    assert_eq!(attributes(&entry.output), ["0"]);
}

#[test]
fn workgroup_sizes_are_filled_in() {
    let checked = check(
        "const N: override<u32> = 4; const ROWS = 2;
         @compute export function bare() {}
         @compute([N, ROWS]) export function sized() {}",
    );
    let module = &checked.assert_clean().analysis().module;
    let n = *module.globals.iter().find(|(_, global)| global.name == "N").unwrap().0;
    assert_eq!(module.entries[0].workgroup_size, [64, 1, 1].map(Extent::Fixed));
    assert_eq!(module.entries[1].workgroup_size, [Extent::Override(n), Extent::Fixed(2), Extent::Fixed(1)]);
}

#[test]
fn misspelled_names_have_fixes() {
    let stage = check("@fragmet export function f() {}").fixed("decorator");
    assert!(stage.ends_with("@fragment export function f() {}"), "{stage}");
    let builtin = check("@fragment export function f(p: builtin<'positon'>) {}").fixed("builtin-name");
    assert!(builtin.contains(r#"builtin<"position">"#), "{builtin}");
}

#[test]
fn an_entry_needs_only_what_it_reaches() {
    let checked = check(
        r#"declare const heights: texture_storage_2d<"r32float", "read">;
           declare const words: storage<array<u32>, "read_write">;
           function bytes(x: u32): u32 { return dot4U8Packed(x, x); }
           @compute export function a() { words[0] = subgroupAdd(bytes(words[1])); }
           @compute export function b() { words[0] = textureDimensions(heights).x; }"#,
    );
    let analysis = checked.assert_clean().analysis();
    let (module, effects) = (&analysis.module, &analysis.effects);
    let names = |found: &Capabilities| found.used.iter().map(|(capability, _)| capability.name()).collect::<Vec<_>>();
    let first = Capabilities::of_entry(module, effects, &module.entries[0]);
    assert_eq!(names(&first), ["compute", "storageBuffer", "packed4x8Dot", "subgroups"]);
    assert_eq!(first.features().collect::<Vec<_>>(), ["subgroups"]);
    assert_eq!((first.language_features, first.requires), (vec!["packed_4x8_integer_dot_product"], vec![]));
    let all = Capabilities::of_module(module, effects);
    assert_eq!(names(&all), ["compute", "storageBuffer", "storageTexture", "packed4x8Dot", "subgroups"]);
    assert_eq!(all.requires, ["readonly_and_readwrite_storage_textures"]);
}

#[test]
fn a_program_with_an_error_gets_no_glsl_warning() {
    let render = r#"@fragment export function f(sample: builtin<"sample_index">): u32 { return sample; }"#;
    assert_eq!(check(render).rules(), ["backend"]);
    assert_eq!(check(&format!("{render} declare const x: uniform<Missing>;")).rules(), ["unknown-type"]);
}

#[test]
fn deeply_nested_loops_reach_a_fixpoint() {
    let loops: String =
        (0..32).map(|n| format!("let a{n}: u32 = 0; for (let i = 0; i < 2; i++) {{ a{n} = lane; ")).collect();
    let entry = r#"@compute export function f(lane: builtin<"local_invocation_index">)"#;
    let source = format!("{entry} {{ {loops} if (a0 > 0) workgroupBarrier(); {} }}", "}".repeat(32));
    assert_eq!(check(&source).rules(), ["uniformity"]);
}
