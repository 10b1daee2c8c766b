"use typeshade";

// A GPU has neither all the digits of an `f64` nor its range.

//> reset count=1 xs=[0, 1e40, 1e-50, 0.1, 1735689600000123] @tolerance=0
//|   => xs=[1.5, 1e40, 1e-50, 0.1, 1735689600000123]
export function reset(count: u32, xs: array<f64>) {
  for (let i = 0; i < count; i++) xs[i] = 1.5;
}

// A write shows, although a GPU would round the old value to the new one.
//> fill value=0 xs=[1e-50, 1e40] @tolerance=0 => xs=[0, 0]
//> fill value="Infinity" xs=[1e-50, 1e40] @tolerance=0 => xs=["Infinity", "Infinity"]
//> fill value=1e40 xs=[0] @tier="cpu" @tolerance=0 => xs=[1e40]
//> fill value=1e40 xs=[0] @tier="webgpu" => fails "`value` holds 1e"
export function fill(value: f64, xs: array<f64>) {
  for (let i = 0; i < xs.length; i++) xs[i] = value;
}

interface Sample {
  time: f64;
  place: vec2<f64>;
  count: u32;
}

//> tick samples=[{"time": 0.1, "place": [0.7, 0.3], "count": 1}] @tolerance=0
//|   => samples=[{"time": 2, "place": [0.7, 0.3], "count": 2}]
export function tick(samples: array<Sample>) {
  for (let i = 0; i < samples.length; i++) {
    samples[i].count += 1;
    samples[i].time = 2.;
  }
}

//> copy xs=[1, 1e40] out=[0, 0] @tier="webgpu" => fails "`xs` holds 1e"
//> copy xs=[1e-50] out=[0] @tier="webgpu" => fails "`xs` holds 1e-50"
//> copy xs=[1e40, 1e-50] out=[0, 0] @tier="cpu" @tolerance=0 => out=[1e40, 1e-50]
export function copy(xs: array<f64>, out: array<f64>) {
  for (let i = 0; i < xs.length; i++) out[i] = xs[i];
}

//> squared x=1e30 out=[0] @tier="webgpu" => fails "`square` holds 1"
export function squared(x: f64, out: array<f64>) {
  const square = x * x;
  for (let i = 0; i < out.length; i++) out[i] = square;
}

// Only the host reads `scale`.
//> scaled xs=[1, 3] scale=1e100 @tolerance=0 => 4e100
export function scaled(xs: array<f64>, scale: f64): f64 {
  let sum = f64(0.);
  for (const x of xs) sum += x;
  return sum * scale;
}

//> look keys=[1] table=[[1, 1e40]] out=[0] @tier="webgpu" => fails "`table` holds 1e"
export function look(keys: array<u32>, table: Map<u32, f64>, out: array<f64>) {
  for (let i = 0; i < keys.length; i++) {
    if (table.has(keys[i])) out[i] = table.get(keys[i]);
  }
}

declare const gain: uniform<f64>;
declare const cells: storage<array<f64>, "read_write">;

//> setFirst gain=2 cells=[0, 0.1, 1e40] @tolerance=0 => cells=[2, 0.1, 1e40]
//> setFirst gain=1e40 cells=[0] @tier="webgpu" => fails "`gain` holds 1e"
@compute([1])
export function setFirst() {
  cells[0] = gain;
}
