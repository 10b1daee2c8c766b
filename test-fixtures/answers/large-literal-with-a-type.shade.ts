"use typeshade";

// Each of these literals is exact, or has a type that its use asks for. None gets a finding.
export function byUse(n: u32): u32 {
  let base = 16777217;
  base += n;
  return base;
}

export function exact(): u32 {
  let size = 16777216;
  return u32(size);
}

export function declaredFloat(): f32 {
  let rounded: f32 = 16777217;
  return rounded;
}

export function toUnit(word: u32): f32 {
  return f32(word) / 4294967295;
}

//> byUse n=2 => 16777219
//> exact => 16777216
//> declaredFloat => 16777216
//> toUnit word=2147483648 @tolerance=1e-06 => 0.5
