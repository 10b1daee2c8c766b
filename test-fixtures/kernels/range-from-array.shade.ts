"use typeshade";

// The bound is an element, so the caller cannot check the writes first: one past the end is dropped.
export function stampLive(live: array<u32>, stamp: u32, out: array<u32>) {
  const n = live[0];
  for (let i: u32 = 0; i < n; i++) {
    out[i] = stamp + i;
  }
}

// The start and the bound both come from a table of offsets.
export function doubleSegment(offsets: array<u32>, segment: u32, xs: array<f32>) {
  const begin = offsets[segment];
  const end = offsets[segment + 1];
  for (let i: u32 = begin; i < end; i++) {
    xs[i] = xs[i] * 2.;
  }
}

//> stampLive live=[3] stamp=100 out=[0, 0, 0, 0, 0] => out=[100, 101, 102, 0, 0]
//> stampLive live=[0] stamp=100 out=[0, 0] => out=[0, 0]
//> stampLive live=[200] stamp=100 out=[0, 0, 0, 0] => out=[100, 101, 102, 103]
//> doubleSegment offsets=[0, 2, 5, 5] segment=1 xs=[1.5, 1.5, 1.5, 1.5, 1.5, 1.5] => xs=[1.5, 1.5, 3, 3, 3, 1.5]
//> doubleSegment offsets=[0, 2, 5, 5] segment=2 xs=[1.5, 1.5, 1.5, 1.5, 1.5, 1.5] => xs=[1.5, 1.5, 1.5, 1.5, 1.5, 1.5]
