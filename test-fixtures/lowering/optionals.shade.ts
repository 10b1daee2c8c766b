"use typeshade";

interface Leaf {
  at: vec2;
  weight: f32 | null;
}

interface Branch {
  leaf?: Leaf;
  sizes: array<f32, 2>;
}

let calls: i32 = 0;

function branch(kind: i32): Branch | undefined {
  calls += 1;
  if (kind === 0) {
    return;
  }
  if (kind === 1) {
    return { sizes: [1., 2.] };
  }
  return { sizes: [3., 4.], leaf: { at: vec2(5., 6.), weight: kind === 2 ? null : 7. } };
}

function counted(): i32 {
  calls += 10;
  return 1;
}

function state(v: f32 | null | undefined): f32 {
  if (v === undefined) {
    return -1.;
  }
  return v === null ? -2. : v;
}

// A `?.` skips all that follows it, and keeps the member's own `null`.
export function chains(kind: i32): vec4 {
  const size = branch(kind)?.sizes[counted()] ?? -1.;
  return vec4(size, branch(kind)?.leaf?.at.y ?? -1., state(branch(kind)?.leaf?.weight), f32(calls));
}
//> chains kind=0 => [-1, -1, -1, 3]
//> chains kind=1 => [2, -1, -1, 13]
//> chains kind=2 => [4, 6, -2, 13]
//> chains kind=3 => [4, 6, 7, 13]

function three(kind: i32): f32 | null | undefined {
  if (kind === 0) {
    return undefined;
  }
  return kind === 1 ? null : f32(kind) - 2.;
}

export function equality(a: i32, b: i32): vec4b {
  return vec4b(three(a) === three(b), three(a) !== 0., three(a) == null, three(a) !== undefined);
}
//> equality a=0 b=0 => [true, true, true, false]
//> equality a=0 b=1 => [false, true, true, false]
//> equality a=1 b=1 => [true, true, true, true]
//> equality a=1 b=2 => [false, true, true, true]
//> equality a=2 b=2 => [true, false, false, true]
//> equality a=2 b=3 => [false, false, false, true]

export function widening(has: bool): vec2 {
  const nullable: f32 | null = has ? 1. : null;
  const maybe: f32 | undefined = has ? 2. : undefined;
  return vec2(state(nullable), state(maybe));
}
//> widening has=true => [1, 2]
//> widening has=false => [-2, -1]

export function assignIfAbsent(): vec3 {
  const slots: array<f32 | undefined, 2> = [1., undefined];
  slots[counted()] ??= 5.;
  slots[0] ??= f32(counted());
  return vec3(slots[0] ?? 0., slots[1] ?? 0., f32(calls));
}
//> assignIfAbsent => [1, 5, 10]

export function narrowedUpdate(kind: i32): f32 {
  let v = three(kind);
  if (v != null) {
    v += 2.;
    v++;
  }
  return state(v);
}
//> narrowedUpdate kind=1 => -2
//> narrowedUpdate kind=3 => 4

// An optional vector is a value, as a vector is.
export function vectorsAreCopied(): vec2 {
  let a: vec2 | undefined = vec2(1.);
  const b: vec2 | undefined = a;
  if (a !== undefined) {
    a.x = 9.;
  }
  return vec2(a?.x ?? 0., b?.x ?? 0.);
}
//> vectorsAreCopied => [9, 1]

function firstOver(xs: array<f32, 3>, limit: f32) {
  for (const x of xs) {
    if (x > limit) {
      return x;
    }
  }
}

export function fallsOff(limit: f32): f32 {
  return firstOver([1., 2., 3.], limit) ?? -1.;
}
//> fallsOff limit=1 => 2
//> fallsOff limit=3 => -1
