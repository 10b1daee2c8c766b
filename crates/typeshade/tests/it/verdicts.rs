//! A function at a limit of every device keeps its tier, and one past it loses that tier with the limit's name.

use typeshade_compiler::{Target, Tier};

use crate::support::check;

/// `program` has the export `f`.
#[track_caller]
fn assert_limit(tier: Tier, name: &str, most: usize, program: impl Fn(usize) -> String) {
    let lost = |size: usize| {
        let checked = check(&program(size));
        assert!(!checked.findings.iter().any(|it| it.is_error()), "{}", checked.render());
        checked.verdicts("f").lost(tier).map(|lost| lost.reason.clone())
    };
    assert_eq!(lost(most), None);
    let reason = lost(most + 1).expect("the tier should be lost");
    assert!(reason.contains(name), "{reason}");
}

/// `text` once for each number below `count`, which replaces its `#`.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}

/// A kernel function whose loop has `sum`, of an element from each of `count` arrays.
fn kernel(count: usize, parameter: &str, before: &str, body: &str, after: &str) -> String {
    let (parameters, sum) = (each(count, "a#: array<f32>, "), each(count, " + a#[i]"));
    format!(
        "export function f(n: u32, {parameters}{parameter}) {{
          {before} for (let i = 0; i < n; i++) {{ const sum = 0.{sum}; {body} }} {after}
        }}"
    )
}

fn fragment(count: usize, declaration: &str, statement: &str) -> String {
    let (declarations, statements) = (each(count, declaration), each(count, statement));
    format!("{declarations} @fragment export function f(): vec4 {{ let c = vec4(0.); {statements} return c; }}")
}

#[test]
fn the_buffers_of_a_kernel_function() {
    let (name, out) = ("maxStorageBuffersPerShaderStage", "out: array<f32>");
    assert_limit(Tier::WebGpu, name, 7, |count| kernel(count, out, "", "out[i] = sum;", ""));
    assert_limit(Tier::WebGpu, "`totals`", 7, |count| kernel(count, "", "let s = 0.;", "s += sum;", "return s;"));
    assert_limit(Tier::WebGpu, name, 6, |count| kernel(count, out, "", "out.push(sum);", ""));
    let store = |count| format!("out[0] = 0.{};", each(count, " + a#[0]"));
    assert_limit(Tier::WebGpu, name, 7, |count| kernel(count, out, "", "out[i] = 1.;", &store(count)));
    assert_limit(Tier::WebGl2, "MAX_TEXTURE_IMAGE_UNITS", 15, |count| kernel(count, out, "", "out[i] = sum;", ""));
}

#[test]
fn each_loop_has_its_own_buffers() {
    let loops = each(12, "for (let i = 0; i < a#.length; i++) a#[i] += 1.;");
    let checked = check(&format!("export function f({}) {{ {loops} }}", each(12, "a#: array<f32>, ")));
    assert!(checked.verdicts("f").runs(Tier::WebGpu));
}

#[test]
fn the_bindings_of_an_entry() {
    let storage = |count| fragment(count, "declare const b#: storage<array<vec4>>;", "c += b#[0];");
    assert_limit(Tier::WebGpu, "maxStorageBuffersPerShaderStage", 8, storage);
    assert_limit(Tier::WebGl2, "MAX_TEXTURE_IMAGE_UNITS", 16, storage);
    let uniforms = |count| fragment(count, "declare const u#: uniform<vec4>;", "c += u#;");
    assert_limit(Tier::WebGpu, "maxUniformBuffersPerShaderStage", 12, uniforms);
    assert_limit(Tier::WebGl2, "MAX_FRAGMENT_UNIFORM_BLOCKS", 12, uniforms);
    assert_limit(Tier::WebGpu, "maxSampledTexturesPerShaderStage", 16, |count| {
        fragment(count, "declare const t#: texture_2d<f32>;", "c += textureLoad(t#, vec2u(0), 0);")
    });
    assert_limit(Tier::WebGpu, "maxSamplersPerShaderStage", 16, |count| {
        let entry = fragment(count, "declare const s#: sampler;", "c += textureSample(t, s#, vec2(0.));");
        format!("declare const t: texture_2d<f32>; {entry}")
    });
    assert_limit(Tier::WebGpu, "maxStorageTexturesPerShaderStage", 4, |count| {
        let declaration = r#"declare const t#: texture_storage_2d<"rgba8unorm", "write">;"#;
        fragment(count, declaration, "textureStore(t#, vec2u(0), c);")
    });
    assert_limit(Tier::WebGpu, "maxUniformBufferBindingSize", 4096, |length| {
        fragment(1, &format!("declare const u: uniform<array<vec4, {length}>>;"), "c += u[1];")
    });
}

#[test]
fn workgroups() {
    let invocations = "maxComputeInvocationsPerWorkgroup";
    assert_limit(Tier::WebGpu, invocations, 256, |size| format!("@compute([{size}]) export function f() {{}}"));
    assert_limit(Tier::WebGpu, invocations, 256, |size| {
        format!("@workgroup_size([{size}]) {}", kernel(1, "out: array<f32>", "", "out[i] = sum;", ""))
    });
    assert_limit(Tier::WebGpu, "maxComputeWorkgroupSizeZ", 64, |size| {
        format!("@compute([1, 1, {size}]) export function f() {{}}")
    });
    assert_limit(Tier::WebGpu, "maxComputeWorkgroupStorageSize", 4096, |length| {
        format!("let w: workgroup<array<f32, {length}>>; @compute([1]) export function f() {{ w[0] = 1.; }}")
    });
}

#[test]
fn locations() {
    let vertex = |fields: String| {
        format!(
            r#"class Out {{ @builtin("position") p: vec4 = vec4(0.); {fields} }}
            @vertex export function f(): Out {{ return new Out(); }}"#
        )
    };
    let varyings = |count| vertex(each(count, "@location(#) v#: vec4 = vec4(0.);"));
    assert_limit(Tier::WebGpu, "maxInterStageShaderVariables", 16, varyings);
    assert_limit(Tier::WebGl2, "MAX_VARYING_VECTORS", 15, varyings);
    assert_limit(Tier::WebGpu, "maxInterStageShaderVariables", 15, |location| {
        vertex(format!("@location({location}) v: f32 = 0.;"))
    });
    assert_limit(Tier::WebGpu, "maxVertexAttributes", 15, |location| {
        format!("@vertex export function f(@location({location}) p: vec4): vec4 {{ return p; }}")
    });
    assert_limit(Tier::WebGpu, "maxColorAttachments", 7, |location| {
        format!(
            "class Out {{ @location({location}) c: vec4 = vec4(0.); }}
            @fragment export function f(): Out {{ return new Out(); }}"
        )
    });
}

#[test]
fn large_values() {
    let local = |length| {
        let body = format!("const t = array<vec4, {length}>(); t[i].x = sum; out[i] = t[n].x;");
        kernel(1, "out: array<f32>", "", &body, "")
    };
    assert_limit(Tier::WebGpu, "`t` takes 65552 bytes", 4096, local);
    assert_limit(Tier::WebGl2, "`t` takes 65536 bytes", 4095, local);
    assert_limit(Tier::WebGpu, "16383", 16_383, |count| {
        let declarations = format!("interface Wide {{ {} }} declare const w: storage<Wide>;", each(count, "x#: f32;"));
        fragment(1, &declarations, "c.x = w.x0;")
    });
}

#[test]
fn a_vertex_entry_with_writable_storage_is_left_out_of_the_wgsl() {
    let checked = check(
        r#"declare const places: storage<array<vec2>, "read_write">;
        @compute([1]) export function advance() { places[0].x += 1.; }
        @vertex export function f(@builtin("vertex_index") i: u32): vec4 { return vec4(places[i], 0., 1.); }"#,
    );
    assert!(checked.verdicts("f").lost(Tier::WebGpu).unwrap().reason.contains("`places`"));
    assert!(checked.verdicts("advance").runs(Tier::WebGpu));
    let wgsl = checked.wgsl();
    assert!(wgsl.contains("fn advance") && wgsl.contains("`f` is left out") && !wgsl.contains("@vertex"), "{wgsl}");
    assert!(checked.build(Target::Msl).contains("vertex "));
}
