"use typeshade";

export function build(x: f32) {
  const made = new [x](); //: error class-member "no class"
}
