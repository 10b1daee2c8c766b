"use typeshade";

interface Contact {
  a: u32;
  b: u32;
  gap: f32;
}

export function contacts(xs: array<f32>, reach: f32, out: array<Contact>): u32 {
  for (let a: u32 = 0; a < xs.length; a++) {
    for (let b: u32 = a + 1; b < xs.length; b++) {
      const gap = abs(xs[a] - xs[b]);
      if (gap <= reach) {
        const contact: Contact = { a, b, gap };
        out.push(contact);
      }
    }
  }
  return out.length;
}

// The loop may also write another array at its own index.
export function aboveGround(points: array<vec3>, kept: array<vec3>, flags: array<u32>): u32 {
  for (let i: u32 = 0; i < points.length; i++) {
    const above = points[i].y > 0.;
    flags[i] = above ? 1 : 0;
    if (above) {
      kept.push(points[i]);
    }
  }
  return kept.length;
}

// A second loop appends after the first, and a store after the loops may read the count.
export function negativesFirst(xs: array<i32>, out: array<i32>, count: array<u32>) {
  for (const x of xs) {
    if (x < 0) {
      out.push(x);
    }
  }
  for (const x of xs) {
    if (x > 0) {
      out.push(x);
    }
  }
  count[0] = out.length;
}

//> contacts xs=[0, 5, 0.5, 5.25, 1] reach=0.5 out=[{"a": 9, "b": 9, "gap": -1}, {"a": 9, "b": 9, "gap": -1}, {"a": 9,
//|   "b": 9, "gap": -1}, {"a": 9, "b": 9, "gap": -1}] => 3 out=[{"a": 0, "b": 2, "gap": 0.5}, {"a": 1, "b": 3,
//|   "gap": 0.25}, {"a": 2, "b": 4, "gap": 0.5}, {"a": 9, "b": 9, "gap": -1}]
//> aboveGround points=[[1, 2, 3], [4, -5, 6], [7, 8, 9]] kept=[[0, 0, 0], [0, 0, 0], [0, 0, 0]] flags=[7, 7, 7] => 2
//|   kept=[[1, 2, 3], [7, 8, 9], [0, 0, 0]] flags=[1, 0, 1]
//> negativesFirst xs=[3, -1, 0, 4, -5] out=[99, 99, 99, 99, 99] count=[0] => out=[-1, -5, 3, 4, 99] count=[4]
//> negativesFirst xs=[3, -1, 0, 4, -5] out=[99, 99, 99] count=[0] => out=[-1, -5, 3] count=[4]
//> negativesFirst xs=[3, 4] out=[99, 99, 99] count=[7] => out=[3, 4, 99] count=[2]
