"use typeshade";

// A picture is an array of pixels, row by row. Each has four bytes, as in an `ImageData`.

function colourAt(image: u32[], size: vec2i, x: i32, y: i32): vec3 {
  const row = clamp(y, 0, size.y - 1);
  const column = clamp(x, 0, size.x - 1);
  return unpack4x8unorm(image[row * size.x + column]).rgb;
}

function brightness(colour: vec3): f32 {
  return dot(colour, vec3(0.3, 0.59, 0.11));
}

/** A bilateral filter. A neighbour counts less the more its colour differs, so grain goes and edges stay. */
export function smooth(size: vec2i, radius: i32, image: u32[], out: u32[]) {
  for (let y = 0; y < size.y; y++) {
    for (let x = 0; x < size.x; x++) {
      const own = colourAt(image, size, x, y);
      let total = vec4(0);
      for (let dy = -radius; dy <= radius; dy++) {
        for (let dx = -radius; dx <= radius; dx++) {
          const other = colourAt(image, size, x + dx, y + dy);
          const gap = other - own;
          total += vec4(other, 1) * exp(-dot(gap, gap) * 12);
        }
      }
      out[y * size.x + x] = pack4x8unorm(total / total.w);
    }
  }
}

/** Darkens each pixel by how fast the brightness changes there. */
export function outline(size: vec2i, ink: f32, image: u32[], out: u32[]) {
  for (let y = 0; y < size.y; y++) {
    for (let x = 0; x < size.x; x++) {
      const across = colourAt(image, size, x + 1, y) - colourAt(image, size, x - 1, y);
      const down = colourAt(image, size, x, y + 1) - colourAt(image, size, x, y - 1);
      const edge = Math.hypot(brightness(across), brightness(down));
      const shade = 1 - smoothstep(0.15, 0.6, edge * ink);
      out[y * size.x + x] = pack4x8unorm(vec4(colourAt(image, size, x, y) * shade, 1));
    }
  }
}

interface View {
  width: u32;
  split: f32;
}

declare const before: storage<u32[]>;
declare const after: storage<u32[]>;
declare const view: uniform<View>;

/** Left of the split is the picture as it was. */
@fragment
export function compare(@builtin("position") at: vec4): vec4 {
  if (abs(at.x - view.split) < 1) return vec4(1);
  const index = u32(at.y) * view.width + u32(at.x);
  return unpack4x8unorm(at.x < view.split ? before[index] : after[index]);
}
