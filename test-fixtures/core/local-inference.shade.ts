"use typeshade";

// An unannotated local takes i32 or u32 from a declared use. Each value would differ as an f32.
interface Hit {
  shape: i32;
  depth: f32;
}

function successor(n: u32): u32 {
  return n + 1;
}

function magnitude(n: i32): i32 {
  return abs(n);
}

export function fromArgument(): u32 {
  const id = 16777217;
  return successor(id);
}

export function fromLaterUse(times: u32): u32 {
  let left = 2;
  left -= times;
  return successor(left);
}

export function fromAnnotation(): i32 {
  const low = (-2147483647);
  const copy: i32 = low;
  return copy + 2;
}

export function fromField(hit: Hit, limit: f32): i32 {
  let nearest = -1;
  if (hit.depth < limit) {
    nearest = hit.shape;
  }
  return nearest * 2;
}

export function eachDeclarationAlone(): f32 {
  let total = 0.;
  {
    const k = -9;
    total += f32(magnitude(k));
  }
  {
    const k = 9;
    total += k / 2;
  }
  return total;
}

//> fromArgument => 16777218
//> fromLaterUse times=5 => 4294967294
//> fromAnnotation => -2147483645
//> fromField hit={"shape": 16777217, "depth": 1} limit=2 => 33554434
//> fromField hit={"shape": 4, "depth": 3} limit=2 => -2
//> eachDeclarationAlone @tolerance=1e-05 => 13.5
