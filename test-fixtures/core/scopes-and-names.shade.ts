"use typeshade";

const level: f32 = 1000.;
const shared: i32 = 6;

function readsModule(): f32 {
  return level;
}

export function parameterHides(level: f32): f32 {
  return level + readsModule();
}

export function nestedBlocks(x: f32): vec4 {
  let r = vec4(0.);
  const x_1 = 50.;
  {
    const x = 2.;
    r.x = x;
    if (x > 0.) {
      let x = x_1;
      x += 1.;
      r.y = x;
    }
    r.z = x;
  }
  r.w = x;
  return r;
}

// These are all words that WGSL keeps for itself, or spellings that it forbids.
export function reservedWords(target: i32, ref: i32): i32 {
  const target_ = 10 * target;
  const target_1 = 100 * target;
  let loop = ref + shared;
  const cost$ = loop * 2;
  const __spare = cost$ + 1;
  loop = __spare;
  return target + target_ + target_1 + loop * 1000;
}

// The ternary, `**` and `mod` must not reach these locals.
export function builtinNames(x: f32): vec3 {
  const select = x + 1.;
  const pow = 2.;
  const floor = 4.;
  return vec3(x > 0. ? select : floor, select ** pow, mod(x, floor));
}

// Nor may the hidden counter of a loop capture this name.
export function counterNames(xs: array<u32, 3>): u32 {
  const _i: u32 = 100;
  let total: u32 = 0;
  for (const x of xs) {
    total += x + _i;
  }
  return total;
}

//> parameterHides level=1 => 1001
//> nestedBlocks x=7 => [2, 51, 2, 7]
//> reservedWords target=2 ref=3 => 19222
//> builtinNames x=5 @tolerance=0.001 => [6, 36, 1]
//> builtinNames x=-0.5 @tolerance=0.001 => [4, 0.25, 3.5]
//> counterNames xs=[1, 2, 3] => 306
