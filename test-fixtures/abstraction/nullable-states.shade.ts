"use typeshade";

// A setting is a number, cleared (null) or never given (undefined).
interface Tweak {
  gain?: f32 | null;
}

class Link {
  weight: f32 = 1.;
  next: i32 | null;
}

function stateOf(v: f32 | null | undefined): f32 {
  if (v === undefined) {
    return -2.;
  }
  if (v === null) {
    return -1.;
  }
  return v;
}

function tweakFor(kind: i32): Tweak {
  if (kind === 0) {
    return {};
  }
  if (kind === 1) {
    return { gain: null };
  }
  return { gain: 0. };
}

function positive(x: f32): f32 | null {
  return x > 0. ? x : null;
}

function small(x: f32): f32 | undefined {
  return x < 10. ? x : undefined;
}

function linkFor(kind: i32): Link | null {
  if (kind === 0) {
    return null;
  }
  const l = new Link();
  if (kind === 2) {
    l.next = 7;
  }
  return l;
}

export function threeStates(kind: i32): vec3 {
  const t = tweakFor(kind);
  return vec3(stateOf(t.gain), t.gain == null ? 1. : 0., t.gain ?? 8.);
}

// Widening keeps which absent state it was.
export function widened(x: f32): vec3 {
  return vec3(stateOf(positive(x)), stateOf(small(x)), stateOf(positive(x) ?? small(x + 20.)));
}

// `?.` gives undefined for an absent object, and keeps a null member. The field starts as null.
export function followed(kind: i32): i32 {
  const l = linkFor(kind);
  const next = l?.next;
  if (next === undefined) {
    return -2;
  }
  if (next === null) {
    return -1;
  }
  return next;
}

//> threeStates kind=0 => [-2, 1, 8]
//> threeStates kind=1 => [-1, 1, 8]
//> threeStates kind=2 => [0, 0, 0]
//> widened x=4 => [4, 4, 4]
//> widened x=-3 => [-1, -3, -2]
//> widened x=-15 => [-1, -15, 5]
//> widened x=12 => [12, -2, 12]
//> followed kind=0 => -2
//> followed kind=1 => -1
//> followed kind=2 => 7
