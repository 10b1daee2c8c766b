"use typeshade";

class Body {
  pos: vec2;
  mass: f32;
}

// The same fields as Body: only the position of a literal tells them apart.
interface Probe {
  pos: vec2;
  mass: f32;
}

type Tagged = { pos: vec2; mass: f32; tag: u32 };

interface Pair {
  first: Body;
  second: Body;
}

// Nothing uses this, so it is not checked.
interface HostOptions {
  label: string;
  retries: number;
}

function moment(p: Probe): vec2 {
  return p.pos * p.mass;
}

export function build(pos: vec2, mass: f32): Body {
  return { mass, pos };
}

export function asArgument(b: Body): vec2 {
  return moment({ pos: b.pos, mass: 2 });
}

export function spread(b: Body): array<Tagged, 2> {
  const heavier: Tagged = { ...b, mass: 9., tag: 1 };
  const unchanged: Tagged = { tag: 2, mass: 9., ...b };
  return [heavier, unchanged];
}

export function heavier(pair: Pair): Body {
  return pair.first.mass >= pair.second.mass ? pair.first : { ...pair.second, pos: vec2(0.) };
}

export function byFieldNames(b: Body): f32 {
  const both = { second: b, first: b };
  return both.first.mass + both.second.pos.y;
}

//> build pos=[1, 2] mass=3 => {"pos": [1, 2], "mass": 3}
//> asArgument b={"pos": [1, 2], "mass": 3} => [2, 4]
//> spread b={"pos": [1, 2], "mass": 3} => [{"pos": [1, 2], "mass": 9, "tag": 1}, {"pos": [1, 2], "mass": 3, "tag": 2}]
//> heavier pair={"first": {"pos": [1, 2], "mass": 3}, "second": {"pos": [4, 5], "mass": 2}}
//|   => {"pos": [1, 2], "mass": 3}
//> heavier pair={"first": {"pos": [1, 2], "mass": 3}, "second": {"pos": [4, 5], "mass": 6}}
//|   => {"pos": [0, 0], "mass": 6}
//> byFieldNames b={"pos": [1, 2], "mass": 3} => 5
