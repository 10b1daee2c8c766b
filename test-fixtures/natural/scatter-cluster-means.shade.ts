"use typeshade";

// Clear, add vectors and counts by label, then divide. One cluster is empty.

export function update(points: array<vec2f>, label: array<u32>, centers: array<vec2f>, counts: array<u32>) { //: tiers +webgpu
  for (let c = 0; c < centers.length; c++) {
    centers[c] = vec2f(0);
    counts[c] = 0;
  }
  for (let i = 0; i < points.length; i++) {
    centers[label[i]] += points[i];
    counts[label[i]]++;
  }
  for (let c = 0; c < centers.length; c++) if (counts[c] > 0) centers[c] /= f32(counts[c]);
}

//> update points=[[-5, -6], [-6, -8], [6, -2], [0, -6], [3, -7], [6, -8], [-6, 2], [-2, -5], [-8, 9], [-6, 4], [-5, 0]]
//|   label=[0, 3, 1, 0, 3, 3, 0, 1, 3, 0, 3] centers=[[6, -2], [3, 6], [-3, 3], [-4, -8]] counts=[9, 9, 9, 9]
//|   @tolerance=1e-05 @width=4 => centers=[[-4.25, -1.5], [2, -3.5], [0, 0], [-2, -2.799999952316284]]
//|   counts=[4, 2, 0, 5]
//> update points=[[3, 4]] label=[1] centers=[[1, 7], [-3, 9]] counts=[9, 9] => centers=[[0, 0], [3, 4]] counts=[0, 1]
