'use typeshade';

export class Body {
  place: vec3;
  speed: f32;

  height(): f32 {
    return this.place.y;
  }
}

export class Light {
  colour: vec3;
  mode: 'spot' | 'sun';
}

export class Frame {
  time: f32;
  place: vec3;
  view: mat2;
  lights: array<Light, 2>;
}

export class Odd {
  set: f32;
}

interface Summary {
  range: vec2;
  ends: array<vec3, 2>;
  isFlat: bool;
}

export declare const frame: uniform<Frame>;
export declare const bodies: storage<Body[]>;
export declare const twins: storage<array<Body, 2>>;
export declare const odd: uniform<Odd>;
export declare const weights: storage<f32[]>;

@compute([8])
export function rise(@builtin('global_invocation_id') id: vec3u) {
  if (id.x >= bodies.length) return;
  bodies[id.x].place.y += bodies[id.x].speed * frame.time + frame.place.z;
}

@compute([2])
export function brake(@builtin('local_invocation_index') lane: u32) {
  twins[lane].speed /= 2;
}

export function advance(all: Body[], now: Frame) {
  for (const body of all) body.place.y += body.speed * now.time + (now.lights[1].mode === 'sun' ? 100 : 0);
}

export function sum(xs: f32[]): f32 {
  let total = 0;
  for (const x of xs) total += x;
  return total;
}

export function divide(xs: f32[], by: f32) {
  for (let i: u32 = 0; i < xs.length; i++) xs[i] /= by;
}

export function shift(points: vec2[], by: vec2) {
  for (let i: u32 = 0; i < points.length; i++) points[i] += by;
}

export function summarize(xs: f32[]): Summary {
  let low = xs[0];
  let high = xs[0];
  for (const x of xs) {
    low = min(low, x);
    high = max(high, x);
  }
  return { range: vec2(low, high), ends: [vec3(low), vec3(high, 0, 1)], isFlat: low === high };
}

export function countOdd(xs: u32[]): u32 {
  let count: u32 = 0;
  for (const x of xs) count += x & 1;
  return count;
}

export function number(count: u32, out: u32[]) {
  for (let i: u32 = 0; i < count; i++) out[i] = i + 1;
}

export function halve(xs: f64[]) {
  for (let i: u32 = 0; i < xs.length; i++) xs[i] /= 2;
}
