"use typeshade";

// `Mark` is the vertex buffer of one entry, and comes after another attribute in the other.
interface Mark {
  at: vec2;
  kind: u32;
}

interface Varyings {
  clip: builtin<"position">;
  kind: u32;
}

@vertex
export function plain(mark: Mark): Varyings {
  mark.at.y = -mark.at.y;
  return { clip: vec4(mark.at, 0, 1), kind: mark.kind };
}

@vertex
export function scaled(scale: f32, mark: Mark): Varyings {
  return { clip: vec4(mark.at * scale, 0, 1), kind: mark.kind };
}

@fragment
export function shade(input: Varyings): vec4 {
  if (input.kind === 0) discard;
  return vec4(input.kind > 1 ? fwidth(input.clip.x) : 0);
}
