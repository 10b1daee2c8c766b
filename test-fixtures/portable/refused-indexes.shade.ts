"use typeshade";
// A call is refused when its lengths and values show that a loop must leave an array.

export function shiftLeft(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i - 1] = xs[i];
}
//> shiftLeft xs=[1, 2, 3, 4] out=[0, 0, 0, 99] => fails "`out[-1]`"
//> shiftLeft xs=[] out=[99] => out=[99]

export function dotProduct(xs: array<f32>, ys: array<f32>): f32 {
  let total = 0.;
  for (let i = 0; i < xs.length; i++) total += xs[i] * ys[i];
  return total;
}
//> dotProduct xs=[1, 2, 4, 8] ys=[1, 10] => fails "`ys` has 2 elements"
//> dotProduct xs=[1, 2, 4, 8] ys=[1, 10] => fails "reads `ys[3]`"
//> dotProduct xs=[1, 2] ys=[1, 10, 100] => 21

export function spread(count: u32, gap: u32, out: array<u32>) {
  for (let i = 0; i < count; i++) out[i * gap] += 1;
}
//> spread count=2 gap=3000000000 out=[0] => fails "`out[3000000000]`"
//> spread count=3 gap=2147483648 out=[0] => fails "`out[4294967296]`"
//> spread count=2 gap=0 out=[0] => fails "its stride is 0"
//> spread count=1 gap=0 out=[0] => out=[1]

// A difference that wraps is the negative number that JavaScript has.
export function moved(xs: array<f32>, from: u32, to: u32, out: array<f32>) {
  const shift = from - to;
  for (let i = to; i < out.length; i++) out[i] = xs[i + shift];
}
//> moved xs=[1, 2, 3] from=0 to=2 out=[0, 0, 0, 0] => out=[0, 0, 1, 2]

export function afterRead(xs: array<f32>, out: array<f32>) {
  const first = xs[0];
  let count = xs.length;
  if (count > 3) count = 3;
  for (let i = 0; i < count; i++) out[i] = xs[i] - first;
}
//> afterRead xs=[1, 2, 4, 8] out=[9, 9, 9] => out=[0, 1, 3]
//> afterRead xs=[1, 2, 4, 8] out=[9, 9] => fails "`out[2]`"
//> afterRead xs=[] out=[] => out=[]

function at(x: u32, y: u32, width: u32): u32 {
  return y * width + x;
}

export function columnSums(cells: array<f32>, height: u32, out: array<f32>) {
  for (let x = 0; x < out.length; x++) {
    let total = 0.;
    for (let y = 0; y < height; y++) total += cells[at(x, y, out.length)];
    out[x] = total;
  }
}
//> columnSums cells=[1, 2, 3, 4] height=2 out=[0, 0] => out=[4, 6]
//> columnSums cells=[1, 2, 3] height=2 out=[0, 0] => fails "`cells[3]`"
//> columnSums cells=[] height=0 out=[5, 5] => out=[0, 0]

export function aboveDiagonal(cells: array<f32>, n: u32): f32 {
  let total = 0.;
  for (let y = 0; y < n; y++) for (let x = y + 1; x < n; x++) total += cells[y * n + x];
  return total;
}
//> aboveDiagonal cells=[0, 1, 2, 0, 0, 4] n=3 => 7
//> aboveDiagonal cells=[0, 1, 2, 0, 0] n=3 => fails "`cells[5]`"

export function doubled(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < out.length; i++) out[i] = xs[i / 2];
}
//> doubled xs=[1, 2] out=[0, 0, 0, 0] => out=[1, 1, 2, 2]
//> doubled xs=[1, 2] out=[0, 0, 0, 0, 0] => fails "`xs[2]`"

export function throughClosure(xs: array<f32>, out: array<f32>) {
  const next = (k: u32): f32 => xs[k + 1];
  for (let i = 0; i < out.length; i++) out[i] = next(i);
}
//> throughClosure xs=[1, 2, 3] out=[0, 0] => out=[2, 3]
//> throughClosure xs=[1, 2] out=[0, 0] => fails "`xs[2]`"

export function weighted(xs: array<f32>, weights: array<f32, 2>) {
  for (let i = 0; i < xs.length; i++) xs[i] *= weights[i];
}
//> weighted xs=[1, 2] weights=[3, 4] => xs=[3, 8]
//> weighted xs=[1, 2, 3] weights=[3, 4] => fails "`weights[2]`"

export function inOrder(xs: array<f32>, out: array<f32>) {
  if (out.length === 1) return;
  for (let i = 1; i < xs.length; i++) out[i] = out[i - 1] * xs[i]; //: warning read-own-element
}
//> inOrder xs=[0, 2, 3] out=[1, 0, 0] @tier="cpu" => out=[1, 2, 6]
//> inOrder xs=[0, 2, 3] out=[1, 0] @tier="cpu" => fails "`out[2]`"
//> inOrder xs=[0, 2, 3] out=[1] @tier="cpu" => out=[1]
