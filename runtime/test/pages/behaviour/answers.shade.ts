"use typeshade";

export function two(a: array<f32>, b: array<f32>) {
  for (let i = 0; i < a.length; i++) {
    a[i] += 1;
    b[i] *= 2;
  }
}

export function count(a: array<f32>, out: array<f32>) {
  for (let i = 1; i < a.length; i++) out[i] = a[i - 1] + 1;
}

export function writeThenRead(a: array<f32>, out: array<f32>) {
  for (let i = 0; i < a.length; i++) {
    out[i] = 1;
    out[i] += a[i];
  }
}

export function add(a: array<f32>, b: array<f32>, out: array<f32>) {
  for (let i = 0; i < a.length; i++) out[i] = a[i] + b[i];
}

export function sets(a: array<u32>, s: Set<u32>, t: Set<u32>) {
  for (const x of a) s.add(x);
  for (const x of a) t.add(x + 10);
}

export interface Cell {
  heat: f32;
}

export function warm(sources: array<Cell>, cells: array<Cell>) {
  for (let i = 0; i < cells.length; i++) cells[i].heat += sources[0].heat;
}

export function setFirst(a: array<f64>) {
  for (let i = 0; i < 1; i++) a[i] = 1;
}

export function copy64(a: array<f64>, out: array<f64>) {
  for (let i = 0; i < a.length; i++) out[i] = a[i];
}

export function fill64(value: f64, out: array<f64>) {
  for (let i = 0; i < out.length; i++) out[i] = value;
}

export interface Ramp {
  start: f64;
}

export function raise(ramp: Ramp, out: array<f64>) {
  ramp.start += 1;
  for (let i = 0; i < out.length; i++) out[i] = ramp.start;
}

export function positives(a: array<f32>, out: array<f32>) {
  for (const x of a) {
    if (x > 0) out.push(x);
  }
}

export function twice(a: array<f32>, first: array<f32>, second: array<f32>) {
  for (const x of a) first.push(x);
  for (const x of a) second.push(x);
}
