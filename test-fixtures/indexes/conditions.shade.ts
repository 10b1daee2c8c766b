"use typeshade";
// Which conditions keep a call from being refused.

export function whileThereIsRoom(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    const isFull = i >= out.length;
    if (isFull) continue;
    out[i] = i + 1 < xs.length ? xs[i + 1] : -1.;
  }
}
//> whileThereIsRoom xs=[1, 2, 3] out=[0, 0] => out=[2, 3]
//> whileThereIsRoom xs=[1, 2] out=[0, 0, 0] => out=[2, -1, 0]

// The condition could have kept the index inside. Where it does not, the write is dropped.
export function skipFirst(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) if (i > 0) out[i] = xs[i];
}
//> skipFirst xs=[1, 2, 3, 4] out=[0, 0] => out=[0, 2]

export function aboveAverage(xs: array<f32>, total: f32, out: array<f32>) {
  const mean = total / f32(xs.length);
  for (let i = 0; i < xs.length; i++) if (xs[i] > mean) out[i] = xs[i];
}
//> aboveAverage xs=[3, 1] total=4 out=[0, 0] => out=[3, 0]
//> aboveAverage xs=[3, 1] total=4 out=[0] => fails "`out[1]`"

export function eitherWay(count: u32, out: array<u32>) {
  for (let i = 0; i < count; i++) {
    if (i % 2 === 0) out[i] = 1;
    else out[i] = 2;
  }
}
//> eitherWay count=3 out=[0, 0, 0] => out=[1, 2, 1]
//> eitherWay count=3 out=[0, 0] => fails "`out[2]`"

export function optionalInput(xs: array<f32>, bias: array<f32>, mode: u32) {
  for (let i = 0; i < xs.length; i++) if (mode === 1) xs[i] += bias[i];
}
//> optionalInput xs=[1, 2] bias=[] mode=0 => xs=[1, 2]
//> optionalInput xs=[1, 2] bias=[5] mode=1 => fails "`bias[1]`"

export function optionalOutput(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) if (out.length > 0) out[i] = xs[i];
}
//> optionalOutput xs=[1, 2] out=[] => out=[]
//> optionalOutput xs=[1, 2] out=[0] => fails "`out[1]`"

// A read that depends on the data is never certain.
export function wherePositive(xs: array<f32>, ys: array<f32>) {
  for (let i = 0; i < xs.length; i++) if (xs[i] > 0.) xs[i] = ys[i];
}
//> wherePositive xs=[1, -2, 3] ys=[7] => xs=[7, -2, 0]

export function untilNegative(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) { //: warning no-early-exit
    if (xs[i] < 0.) break;
    out[i] = xs[i];
  }
}
//> untilNegative xs=[1, -2, 3] out=[0] @tier="cpu" => out=[1]
