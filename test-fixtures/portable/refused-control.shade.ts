"use typeshade";

declare const journal: storage<array<u32>, "read_write">;
let issued: u32 = 0;
let board: workgroup<array<f32, 8>>;

function issue(): u32 {
  issued += 1;
  return issued;
}

function loud(x: f32): f32 {
  console.log(x);
  return x;
}

export function drain(tank: array<u32>) { //: tiers -webgpu -webgl2 +cpu "`while`"
  let left = tank.length;
  while (left > 0) { //: warning counted-loop
    left -= 1;
    tank[left] = left;
  }
}
//> drain tank=[9, 9] @tier="cpu" => tank=[0, 1]

export function headers(stride: u32, out: array<f32>) {
  for (let k: u32 = 1; k < 9; k *= 3) out[k] = 1; //: warning counted-loop "multiplies"
  for (let k: u32 = 0; k < 9; k += stride) out[k] = 1; //: warning counted-loop "constant"
  for (let t = 0.; t < 1.; t += 0.25) out[u32(t * 4)] = t; //: warning counted-loop "`f32`"
  for (let k: u32 = 0; k < 9 && stride > 0; k++) out[k] = 1; //: warning counted-loop "condition"
  for (let k: u32 = 0, j: u32 = 8; k < j; k++, j--) out[k] = 1; //: warning counted-loop "one integer counter"
  for (let k: u32 = 0; k < 9; k++) k += u32(out[k]); //: warning counted-loop "writes the counter"
  for (let k: u32 = 0; k < u32(out[0]); k++) out[k] = 1; //: warning counted-loop "its own bound"
}

export function exits(xs: array<f32>): u32 {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning no-early-exit "`break`"
    if (xs[i] > 2) break;
    xs[i] = 0;
  }
  for (let i: u32 = 0; i < xs.length; i++) { //: warning no-early-exit "`return`"
    if (xs[i] > 0) return i;
  }
  return 99;
}
//> exits xs=[1, 3, 1] @tier="cpu" => 1 xs=[0, 3, 1]

export function tickets(out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) out[i] = issue(); //: warning pure-call "`issued`"
}
//> tickets out=[0, 0, 0] @tier="cpu" => out=[1, 2, 3]

export function shared(xs: array<f32>) {
  for (let i: u32 = 0; i < 8; i++) journal[i] = i; //: warning pure-call "binding"
  for (let i: u32 = 0; i < 8; i++) xs[i] = loud(xs[i]); //: warning no-sync "`console`"
  for (let i: u32 = 0; i < 8; i++) xs[i] = board[i]; //: warning no-sync "`board`"
  for (let i: u32 = 0; i < 8; i++) storageBarrier(); //: warning no-sync "`storageBarrier`"
}

export function storeFirst(out: array<u32>) {
  out[0] = 5;
  for (let i: u32 = 1; i < out.length; i++) out[i] = i; //: warning kernel-shape "before the last loop"
}

export function guarded(n: u32, out: array<u32>) {
  if (n > 0) { //: warning kernel-shape "inside another statement"
    for (let i: u32 = 0; i < n; i++) out[i] = i;
  }
}

export function returnsFirst(n: u32, out: array<u32>) {
  if (n === 0) return;
  for (let i: u32 = 0; i < n; i++) out[i] = i; //: warning kernel-shape "return before its end"
}

export function shares(parts: array<f32>) {
  let whole = 0.;
  for (const part of parts) whole += part;
  for (let i: u32 = 0; i < parts.length; i++) parts[i] /= whole; //: warning kernel-shape "`whole`"
}
//> shares parts=[1, 3] @tier="cpu" => parts=[0.25, 0.75]
