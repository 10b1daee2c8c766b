//! `typeshade render`.

use crate::support::{MAIN, Sandbox, has_gpu, repository, with_directive};

/// The red, green and blue of each pixel, by rows.
fn render(sandbox: &Sandbox, entry: &str, tier: &str, more: &[&str]) -> Vec<Vec<[u8; 3]>> {
    let ran = sandbox.run(&[&["render", MAIN, entry, "--out", "out.png", "--tier", tier], more].concat());
    assert_eq!(ran.code, 0, "{ran:#?}");
    let file = std::io::Cursor::new(std::fs::read(sandbox.path("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let line_size = reader.next_frame(&mut bytes).unwrap().line_size;
    bytes.chunks(line_size).map(|row| row.chunks(4).map(|it| [it[0], it[1], it[2]]).collect()).collect()
}

fn tiers() -> &'static [&'static str] {
    if has_gpu() { &["cpu", "webgpu"] } else { &["cpu"] }
}

#[test]
fn row_zero_is_the_top_and_uniforms_are_filled_or_given() {
    let source = "class Look { resolution: vec2; blue: f32 }
      declare const look: uniform<Look>;
      @fragment export function corners(@builtin('position') at: vec4): vec4 {
        if (at.x > 2) discard;
        return vec4(floor(at.xy) / (look.resolution - 1) * vec2(2, 1), look.blue, 1);
      }";
    let sandbox = Sandbox::new(&[(MAIN, &with_directive(source))]);
    for tier in tiers() {
        let rows = render(&sandbox, "corners", tier, &["--size", "3x2", "--args", r#"{"look": {"blue": 0.2}}"#]);
        assert_eq!(rows, [[[0, 0, 51], [255, 0, 51], [0; 3]], [[0, 255, 51], [255, 255, 51], [0; 3]]], "{tier}");
    }
}

#[test]
fn both_tiers_draw_one_picture() {
    let textured = "declare const photo: texture_2d<f32>; declare const soft: sampler;
      class Corner { @builtin('position') at: vec4; @location(0) uv: vec2 }
      @vertex export function corner(@builtin('vertex_index') index: u32): Corner {
        const uv = vec2(f32(index & 1), f32(index >> 1));
        return { at: vec4(uv * 2 - 1, 0, 1), uv };
      }
      @fragment export function waves(given: Corner): vec4 {
        return vec4(textureSample(photo, soft, given.uv * 0.9).x, given.uv.y, fwidth(given.uv.x * given.uv.x) * 9, 1);
      }";
    let example = std::fs::read_to_string(repository().join("examples/waves.shade.ts")).unwrap();
    for source in [with_directive(textured), example] {
        let sandbox = Sandbox::new(&[(MAIN, &source)]);
        let pictures =
            Vec::from_iter(tiers().iter().map(|tier| render(&sandbox, "waves", tier, &["--size", "33x21"]).concat()));
        assert!(pictures[0].iter().any(|pixel| *pixel != pictures[0][0]));
        let channels = pictures[0].as_flattened().iter().zip(pictures.last().unwrap().as_flattened());
        assert!(channels.map(|(a, b)| a.abs_diff(*b)).max() <= Some(2), "{source}");
    }
}

#[test]
fn what_cannot_be_drawn_says_why_and_writes_nothing() {
    let source = "export function plain(): f32 { return 1; }
      @fragment export function meshed(@location(0) uv: vec2): vec4 { return vec4(uv, 0, 1); }
      @fragment export function flat(): vec4 { return vec4(1); }";
    let sandbox = Sandbox::new(&[(MAIN, &with_directive(source))]);
    let cases = [
        ("plain", "4x4", "no fragment entry"),
        ("meshed", "4x4", "`@vertex`"),
        ("flat", "0x4", "from 1"),
        ("flat", "big", "size"),
    ];
    for (entry, size, words) in cases {
        let ran = sandbox.run(&["render", MAIN, entry, "--size", size, "--out", "out.png"]);
        assert!(ran.code == 2 && ran.stderr.contains(words) && !sandbox.path("out.png").exists(), "{ran:#?}");
    }
}
