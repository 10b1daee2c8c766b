"use typeshade";

type Seconds = f32 & { readonly __brand: "s" };
type Span = [start: f32, end: f32];
type Quadrant = 0 | 1 | 2 | 3;

// Nothing uses it, so it may hold host types.
type HostOptions = { title: string; retries: number };

interface Clip {
  span: Span;
  tint: vec3;
  speed: f32;
}

type Take = Clip;

let reads: i32 = 0;

function ordered(a: f32, b: f32): Span {
  reads += 1;
  return [min(a, b), max(a, b)];
}

function duration(s: array<f32, 2>): Seconds {
  return (s[1] - s[0]) as Seconds;
}

export function sourceRunsOnce(a: f32, b: f32): vec4 {
  const [lo, hi] = ordered(a, b);
  const [] = ordered(b, a);
  return vec4(lo, hi, duration([lo, hi]), f32(reads));
}

export function holesAndPrefixes(xs: array<i32, 4>): vec3i {
  const [first, , third] = xs;
  let [head] = xs;
  head += 100;
  return vec3i(first + xs[0], third, head);
}

export function nestedPatterns(c: Take): vec4 {
  const { span: [start, end], tint: { xy, z: blue }, speed } = c;
  return vec4(xy * speed, blue, end - start);
}

export function inferredList(k: f32): f32 {
  const [a, b] = [k, 2.];
  return a * 10. + b;
}

// In a literal the later entry wins, spread or written.
export function respeed(c: Clip, speed: f32): vec2 {
  const after: Clip = { ...c, speed };
  const other: Clip = { ...after, span: [0., 1.], ...c };
  return vec2(after.speed + after.span[1], other.speed + other.span[1]);
}

export function opposite(q: Quadrant): i32 {
  return (q + 2) % 4;
}

//> sourceRunsOnce a=7 b=2.5 => [2.5, 7, 4.5, 2]
//> holesAndPrefixes xs=[1, 2, 3, 4] => [2, 3, 101]
//> nestedPatterns c={"span": [1.5, 4], "tint": [0.25, 0.5, 0.75], "speed": 2} => [0.5, 1, 0.75, 2.5]
//> inferredList k=3 => 32
//> respeed c={"span": [1.5, 4], "tint": [0.25, 0.5, 0.75], "speed": 2} speed=10 => [14, 6]
//> opposite q=3 => 1
//> opposite q=1 => 3
