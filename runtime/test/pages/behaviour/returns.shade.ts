'use typeshade';

export class Spot {
  at: vec2;
  weight: f32;

  reach(): f32 {
    return length(this.at) * this.weight;
  }
}

interface Pair {
  low: u32;
  high: u32;
}

export function gaps(xs: f32[]): f32[] {
  const out = new Float32Array(i32(xs.length) - 1);
  for (let i: u32 = 0; i < out.length; i++) out[i] = xs[i + 1] - xs[i];
  return out;
}

export function ramp(count: f32, start: i32): i32[] {
  const out = new Array(count).fill(start);
  for (let i: u32 = 0; i < out.length; i++) out[i] += i32(i);
  return out;
}

export function corners(count: u32): vec3[] {
  const out = new Array(count).fill(vec3(1, 2, 3));
  for (let i: u32 = 1; i < out.length; i++) out[i] = out[i] * f32(i + 1);
  return out;
}

export function spots(xs: readonly f32[]): Spot[] {
  const out: Spot[] = new Array(xs.length).fill({ at: vec2(0), weight: 0 });
  for (let i: u32 = 0; i < out.length; i++) out[i] = { at: vec2(3, 4), weight: xs[i] };
  return out;
}

export function pairs(xs: u32[]): Pair[] {
  const out: Pair[] = new Array(xs.length).fill({ low: 0, high: 0 });
  for (let i: u32 = 0; i < out.length; i++) out[i] = { low: xs[i] & 15, high: xs[i] >> 4 };
  return out;
}

export function heavySpots(xs: f32[], rest: Spot): Spot[] {
  const out = new Array(xs.length).fill(rest);
  for (let i: u32 = 0; i < out.length; i++) {
    if (xs[i] > 1) out[i] = { at: vec2(1), weight: xs[i] };
  }
  return out;
}

export function spread(xs: f32[], count: u32): f32[] {
  const out = new Float32Array(count);
  for (let i: u32 = 0; i < xs.length; i++) out[2 * i] = xs[i];
  return out;
}

export function positives(xs: f32[]): f32[] {
  const out: f32[] = [];
  for (const x of xs) if (x > 0) out.push(x);
  return out;
}

export function repeats(counts: u32[]): u32[] {
  const out: u32[] = [];
  for (let i: u32 = 0; i < counts.length; i++) {
    for (let k: u32 = 0; k < counts[i]; k++) out.push(i);
  }
  return out;
}

export function echoes(xs: f32[], spot: Spot): Spot[] {
  const out: Spot[] = [];
  const same: Spot = { at: spot.at, weight: 2 };
  for (const x of xs) if (x > 0) out.push(same);
  return out;
}

export function withThird(xs: f32[], seen: u32[]): f32[] {
  const out: f32[] = [];
  for (let i: u32 = 0; i < xs.length; i++) {
    seen[i] = 1;
    out.push(xs[i] / 3);
  }
  out[out.length] = out[2] * 3;
  return out;
}

export function negate(xs: f32[]): f32[] {
  for (let i: u32 = 0; i < xs.length; i++) xs[i] = -xs[i];
  return xs;
}
