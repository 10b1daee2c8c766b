"use typeshade";

// Each point finds its nearest centre, the first of equals, and the loop counts the labels that changed.

export function assign(points: array<vec2f>, centers: array<vec2f>, label: array<u32>): u32 { //: tiers +webgpu
  let changed = 0;
  for (let i = 0; i < points.length; i++) {
    let best = 0;
    let bestD = 1e30;
    for (let c = 0; c < centers.length; c++) {
      const d = distance(points[i], centers[c]);
      if (d < bestD) { bestD = d; best = c; }
    }
    if (label[i] !== best) changed++;
    label[i] = best;
  }
  return changed;
}

//> assign points=[[0, 0], [2, 0], [0, 3], [-4, -4], [-1, 2], [3, 1], [4, -1], [-5, 1], [1, -3], [1, -5], [0, -4]]
//|   centers=[[-1, 0], [1, 0], [3, 0]] label=[1, 1, 0, 2, 0, 2, 2, 0, 0, 0, 2] @width=11 => 5
//|   label=[0, 1, 0, 0, 0, 2, 2, 0, 1, 1, 0]
//> assign points=[[1, 1]] centers=[[0, 0]] label=[0] => 0 label=[0]
