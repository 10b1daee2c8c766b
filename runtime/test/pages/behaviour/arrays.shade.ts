"use typeshade";

export const GOLDEN = 1.618033988749895;
export const UP = vec3(0., 1., 0.);

export enum Phase {
  Solid,
  Liquid = 4,
}

export type Side = "left" | "right";

export interface Body {
  position: vec3;
  mass: f32;
}

/** The sum of two numbers, rounded as a GPU rounds it. */
export function add(a: f32, b: f32 = 1.): f32 {
  return a + b;
}

export function other(side: Side): Side {
  return side === "left" ? "right" : "left";
}

export function heavier(body: Body, extra: u32): Body {
  body.mass += f32(extra);
  return body;
}

export function first<T>(a: T, b: T): T {
  return a;
}

export function double(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] * 2.;
  }
}

export function accumulate(xs: array<f32>, into: array<f32>) {
  for (let i: u32 = 0; i < into.length; i++) {
    into[i] += xs[i];
  }
}

export function total(xs: array<f32>): f32 {
  let sum = 0.;
  for (const x of xs) {
    sum += x;
  }
  return sum;
}

export function runningTotal(xs: array<f32>) {
  // typeshade-ignore read-own-element
  for (let i: u32 = 1; i < xs.length; i++) {
    xs[i] = max(xs[i] + xs[i - 1], 0.);
  }
}

export function lift(points: array<vec3>, by: vec3) {
  for (let i: u32 = 0; i < points.length; i++) {
    points[i] += by;
  }
}

export function fall(bodies: array<Body>) {
  for (const body of bodies) {
    body.position.y -= body.mass;
  }
}

export function keepPositive(xs: array<i32>, kept: array<i32>) {
  for (const x of xs) {
    if (x > 0) {
      kept.push(x);
    }
  }
}

export function collect(keys: array<i32>, seen: Set<i32>): u32 {
  for (const key of keys) {
    seen.add(key);
  }
  return seen.size;
}

export function nudge(xs: array<f64>, by: f64) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] + by;
  }
}

export function invert(image: texture_2d<f32>, out: texture_storage_2d<"rgba8unorm", "write">, width: u32, height: u32) {
  for (let i: u32 = 0; i < width * height; i++) {
    const texel = textureLoad(image, vec2u(i % width, i / width), 0);
    textureStore(out, vec2u(i % width, i / width), vec4(vec3(1.) - texel.xyz, 1.));
  }
}
