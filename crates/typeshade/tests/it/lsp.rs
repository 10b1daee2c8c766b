//! The real server, over its standard input and output.

mod capabilities;
pub mod client;
mod closed_files;
mod commands;
mod disk;
mod features;
mod kernels;
mod protocol;
mod seeing;
mod typing;
mod uris;
mod workspace;

const SCALE: &str = r#""use typeshade";

export function scale(gain: f32, xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] * gain;
  }
}
"#;

const LIB_PATH: &str = "lib.shade.ts";

const LIB: &str = "\"use typeshade\";\n\n/** Doubles. */\nexport function twice(x: f32): f32 {\n  return x * 2.;\n}\n";

const USER: &str = r#""use typeshade";
import { twice } from "./lib.shade.ts";

export function quadruple(x: f32): f32 {
  return twice(twice(x));
}
"#;
