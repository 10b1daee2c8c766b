"use typeshade";

export function border(w: u32, h: u32): vec2u[] { //: tiers +webgpu -webgl2
  const out: vec2u[] = [];
  for (let y: u32 = 0; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) {
      if (x === 0 || y === 0 || x === w - 1 || y === h - 1) out.push(vec2u(x, y));
    }
  }
  return out;
}

// The headers give no bound for these two, so their pushes are counted first.
export function neighbours(places: f32[], reach: f32): vec2u[] { //: tiers +webgpu -webgl2
  const out: vec2u[] = [];
  for (let a: u32 = 0; a < places.length; a++) {
    for (let b: u32 = a + 1; b < places.length; b++) {
      if (abs(places[a] - places[b]) <= reach) out.push(vec2u(a, b));
    }
  }
  return out;
}

export function owners(counts: u32[]): u32[] { //: tiers +webgpu -webgl2
  const out: u32[] = [];
  for (let i: u32 = 0; i < counts.length; i++) {
    for (let k: u32 = 0; k < counts[i]; k++) {
      out.push(i);
    }
  }
  return out;
}

//> border w=4 h=3 => [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1], [3, 1], [0, 2], [1, 2], [2, 2], [3, 2]]
//> neighbours places=[0, 5, 1, 5.5, 1.5] reach=1 => [[0, 2], [1, 3], [2, 4]]
//> owners counts=[2, 0, 9, 1] => [0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3]
//> owners counts=[0, 0] => []
