//! SPIR-V, MSL and HLSL: what a host finds in them. `.ci/run outside-compilers` compiles the HLSL.

use serde_json::{Value as Json, json};
use typeshade_compiler::{BuildOptions, Target};

use crate::support::check;

const COUNTS: &str = r#"
declare const out: storage<array<u32>, "read_write">;
@compute([1]) export function blur3(@builtin("num_workgroups") grid: vec3u, @builtin("workgroup_id") cell: vec3u) {
  out[cell.x] = grid.x;
}
@compute([1]) export function main() { out[0] = 1; }
@vertex export function corner(@builtin("vertex_index") index: u32): vec4 { return vec4(f32(index)); }"#;

fn reflection(source: &str) -> Json {
    serde_json::from_str(&check(source).build(Target::Reflect)).unwrap()
}

#[test]
fn hlsl_reads_the_number_of_workgroups_from_the_register_that_reflect_names() {
    let hlsl = check(COUNTS).build(Target::Hlsl);
    assert_eq!(reflection(COUNTS)["hlslWorkgroupCount"], json!({ "space": 0, "register": 1 }));
    assert!(hlsl.contains("cbuffer num_workgroups : register(b1) { uint3 num_workgroups; }"), "{hlsl}");
    assert_eq!(hlsl.matches("SV_GroupID").count(), 1, "{hlsl}");
    assert_eq!(reflection("@compute([1]) export function idle() {}").get("hlslWorkgroupCount"), None);
}

#[test]
fn reflect_has_the_name_of_each_entry_in_msl_and_hlsl() {
    let (checked, reflection) = (check(COUNTS), reflection(COUNTS));
    let entries = reflection["entries"].as_array().unwrap();
    for (target, key, expected) in [
        (Target::Msl, "mslName", ["blur3_", "main_", "corner"]),
        (Target::Hlsl, "hlslName", ["blur3_", "main", "corner"]),
    ] {
        let text = checked.build(target);
        assert_eq!(entries.iter().map(|entry| &entry[key]).collect::<Vec<_>>(), expected);
        assert!(expected.iter().all(|name| text.contains(&format!(" {name}("))), "{text}");
        assert!(text.contains("// The entry `blur3` is named `blur3_` here."), "{text}");
    }
}

#[test]
fn an_hlsl_sampler_has_the_register_of_its_slot() {
    let hlsl = check(
        "declare const colours: texture_2d<f32>;
        declare const blend: sampler;
        declare const depths: texture_depth_2d;
        declare const nearer: sampler_comparison;
        @fragment export function paint(@location(0) uv: vec2): vec4 {
          return textureSample(colours, blend, uv) * textureSampleCompare(depths, nearer, uv, 0.5);
        }",
    )
    .build(Target::Hlsl);
    let declarations: Vec<&str> = hlsl.lines().filter(|line| line.contains("register(")).collect();
    insta::assert_snapshot!(declarations.join("\n"), @r"
    Texture2D<float4> colours : register(t0);
    SamplerState blend : register(s1, space0);
    Texture2D<float> depths : register(t2);
    SamplerComparisonState nearer : register(s3, space0);
    ");
    assert!(!hlsl.contains("naga"), "{hlsl}");
}

#[test]
fn no_index_leaves_its_array() {
    let checked = check(
        r#"declare const out: storage<array<u32>, "read_write">;
        declare const table: uniform<array<vec4u, 13>>;
        let tile: workgroup<array<u32, 11>>;
        @compute([1]) export function spread(@builtin("global_invocation_id") id: vec3u) {
          const own = fill<u32, 7>(0);
          own[id.y] = 1;
          tile[id.y] = table[id.z].x;
          out[id.x] = own[0] + tile[0];
        }"#,
    );
    let (msl, hlsl) = (checked.build(Target::Msl), checked.build(Target::Hlsl));
    for last in [6, 10, 12] {
        assert!(msl.contains(&format!("), {last}u)]")), "{msl}");
        assert!(hlsl.contains(&format!("), {last}u)]")), "{hlsl}");
    }
    assert!(msl.contains("out[metal::min(unsigned(id.x), (_buffer_sizes."), "{msl}");

    const ARRAY_LENGTH: u32 = 5 << 16 | 68;
    let options = BuildOptions { target: Target::Spirv, ..BuildOptions::default() };
    let spirv = checked.project.build(checked.root, &options).unwrap();
    assert!(spirv[0].contents.as_bytes().as_chunks().0.contains(&ARRAY_LENGTH.to_le_bytes()));
}
