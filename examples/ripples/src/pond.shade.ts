"use typeshade";

export const WIDTH: u32 = 360;
export const HEIGHT: u32 = 240;

/** Pushes the water down around a point. */
export function drop(heights: array<f32>, center: vec2) {
  for (let i: u32 = 0; i < heights.length; i++) {
    const offset = vec2(f32(i % WIDTH), f32(i / WIDTH)) - center;
    heights[i] -= 2. * exp(-dot(offset, offset) / 24.);
  }
}

/** One step of the wave equation. `other` holds the step before `now`, and gets the one after it. */
export function advance(now: array<f32>, other: array<f32>) {
  for (let i: u32 = 0; i < other.length; i++) {
    const x = i % WIDTH;
    const y = i / WIDTH;
    const across = now[x > 0 ? i - 1 : i] + now[x < WIDTH - 1 ? i + 1 : i];
    const along = now[y > 0 ? i - WIDTH : i] + now[y < HEIGHT - 1 ? i + WIDTH : i];
    other[i] = ((across + along) / 2. - other[i]) * 0.99;
  }
}

declare const water: storage<array<f32>>;

/** The floor of the pool, bent and lit by the slope of the water. */
@fragment
export function paint(@builtin("position") at: vec4): vec4 {
  const i = min(u32(at.y), HEIGHT - 2) * WIDTH + min(u32(at.x), WIDTH - 2);
  const slope = vec2(water[i + 1] - water[i], water[i + WIDTH] - water[i]);
  const tile = abs(fract((at.xy + slope * 12.) / 30.) - vec2(0.5));
  const grout = smoothstep(0.44, 0.49, max(tile.x, tile.y));
  const color = mix(vec3(0.1, 0.5, 0.68), vec3(0.05, 0.3, 0.48), grout);
  return vec4(color + vec3((slope.x + slope.y) * 0.6), 1.);
}
