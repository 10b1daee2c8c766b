"use typeshade";
// A start or a bound that would go below zero gives no iterations. Each `break` only keeps a wrong run short.

export function interior(xs: array<f32>, out: array<f32>) {
  for (let i = 1; i < xs.length - 1; i++) out[i] = xs[i - 1] + xs[i + 1];
}
//> interior xs=[1, 2, 4] out=[9, 9, 9] => out=[9, 5, 9]
//> interior xs=[] out=[9] => out=[9]

export function windows(xs: array<f32>, size: u32): vec2u {
  const last = xs.length - size;
  let inclusive: u32 = 0;
  let exclusive: u32 = 0;
  for (let i = 0; i <= last; i++) inclusive += 1;
  for (let i = 0; xs.length - size + 1 > i; i++) exclusive += 1;
  return vec2u(inclusive, exclusive);
}
//> windows xs=[1, 2, 3] size=2 => [2, 2]
//> windows xs=[1, 2, 3] size=3 => [1, 1]
//> windows xs=[1, 2, 3] size=4 => [0, 0]
//> windows xs=[1, 2, 3] size=9 => [0, 0]
//> windows xs=[1, 2, 3] size=4000000000 => [0, 0]

export function backwards(xs: array<f32>) {
  for (let i = xs.length - 1; i > 0; i--) xs[i] *= 2.;
}
//> backwards xs=[1, 2, 3] => xs=[1, 4, 6]
//> backwards xs=[] => xs=[]

// The bound is also the width of a row, and the loop is still proved.
export function gaps(width: u32, height: u32, out: array<u32>) { //: tiers +webgpu
  for (let y = 0; y < height - 1; y++) for (let x = 0; x < width - 1; x++) out[y * (width - 1) + x] = x + 1;
}
//> gaps width=3 height=3 out=[0, 0, 0, 0] => out=[1, 2, 1, 2]
//> gaps width=0 height=3 out=[0] => out=[0]
//> gaps width=3 height=0 out=[0] => out=[0]

export function forms(n: u32): vec4u {
  let trips = vec4u(0);
  let k: u32 = 0;
  while (k < n - 2 && k < 50) k++;
  trips.x = k;
  for (let i: u32 = 0; i !== n - 2; i++) {
    trips.y += 1;
    if (trips.y === 50) break;
  }
  for (let i: u32 = 0; i < (n - 1) / 2; i++) {
    trips.z += 1;
    if (trips.z === 50) break;
  }
  for (let low: u32 = 0, high = n - 1; low <= high; low++) {
    trips.w += 1;
    if (trips.w === 50) break;
  }
  return trips;
}
//> forms n=5 => [3, 3, 2, 5]
//> forms n=0 => [0, 0, 0, 0]
//> forms n=4000000000 => [50, 50, 50, 50]

export function pending(head: u32, tail: u32): u32 {
  let trips: u32 = 0;
  for (let i: u32 = 0; i < head - tail; i++) trips++;
  return trips;
}
//> pending head=2 tail=4294967294 => 4

//> lastOdd n=3 out=[0, 0, 0, 0] => 9 out=[0, 1, 0, 1]
export function lastOdd(n: u32, out: array<u32>): u32 {
  for (let i = n; i > 0; i -= 2) out[i] = 1;
  for (let i = n; i > 0; i -= 2) if (i > 5) return i;
  return 9;
}

//> downTo low=0 out=[0, 0] => out=[3, 4]
export function downTo(low: u32, out: array<u32>) {
  for (let row: u32 = 0; row < out.length; row++) {
    let steps: u32 = 0;
    for (let i = row + 2; i >= low; i--) steps = max(steps + 1, 1);
    out[row] = steps;
  }
}
