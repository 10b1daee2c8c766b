"use typeshade";

// With `objects = "values"`, every name, field and argument holds its own copy.
class Body {
  pos: vec2;
  mass: f32;
}

interface Pair {
  first: Body;
  second: Body;
}

// Assigned whole on one path only, and a local copy on both.
function atLeast(b: Body, mass: f32): Body {
  if (b.mass < mass) {
    b = { pos: b.pos, mass };
  }
  b.pos.y = 0.;
  return b;
}

export function copyThenWrite(b: Body): Pair {
  const pair: Pair = { first: b, second: { pos: vec2(1., 1.), mass: 1. } };
  let other = pair.first;
  other.pos.x = 50.;
  pair.first.mass += 1.;
  pair.second = other;
  other.mass = -1.;
  return pair;
}

export function callerKeepsIt(b: Body, mass: f32): Pair {
  return { first: atLeast(b, mass), second: b };
}

//> copyThenWrite b={"pos": [1, 2], "mass": 3}
//|   => {"first": {"pos": [1, 2], "mass": 4}, "second": {"pos": [50, 2], "mass": 3}}
//> callerKeepsIt b={"pos": [1, 2], "mass": 3} mass=1
//|   => {"first": {"pos": [1, 0], "mass": 3}, "second": {"pos": [1, 2], "mass": 3}}
//> callerKeepsIt b={"pos": [1, 2], "mass": 3} mass=5
//|   => {"first": {"pos": [1, 0], "mass": 5}, "second": {"pos": [1, 2], "mass": 3}}
