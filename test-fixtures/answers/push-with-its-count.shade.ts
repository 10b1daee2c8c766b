"use typeshade";

// The length tells the caller what did not fit, so these calls do not fail.
export function returned(xs: array<i32>, out: array<i32>): u32 {
  for (const x of xs) {
    if (x % 2 === 0) out.push(x);
  }
  return out.length;
}

export function stored(xs: array<i32>, out: array<i32>, count: array<u32>) {
  for (const x of xs) {
    if (x % 2 === 0) out.push(x);
  }
  count[0] = out.length;
}

//> returned xs=[2, 3, 4, 6, 8] out=[0, 0] => 4 out=[2, 4]
//> returned xs=[2, 3, 4] out=[] => 2 out=[]
//> stored xs=[2, 3, 4, 6] out=[0] count=[0] => out=[2] count=[3]
