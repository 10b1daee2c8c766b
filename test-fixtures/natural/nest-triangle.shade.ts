"use typeshade";

// The inner loop starts after the outer counter, so only the upper triangle is written.

export function pairDistances(points: array<vec2f>, out: array<f32>) { //: tiers +webgpu
  const n = points.length;
  for (let i = 0; i < n; i++)
    for (let j = i + 1; j < n; j++) {
      const d = points[i] - points[j];
      out[i * n + j] = dot(d, d);
    }
}

//> pairDistances points=[[-6, 1], [-9, 1], [1, 3], [-6, -3], [-9, 0], [-1, 2], [-7, 3]] out=[-1, -1, -1, -1, -1, -1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] @width=21 => out=[-1, 9, 53, 16, 10, 26, 5, -1, -1,
//|   104, 25, 1, 65, 8, -1, -1, -1, 85, 109, 5, 64, -1, -1, -1, -1, 18, 50, 37, -1, -1, -1, -1, -1, 68, 13, -1, -1, -1,
//|   -1, -1, -1, 37, -1, -1, -1, -1, -1, -1, -1]
//> pairDistances points=[[3, 9], [-7, 2]] out=[-1, -1, -1, -1] => out=[-1, 149, -1, -1]
//> pairDistances points=[[4, -1]] out=[-1] => out=[-1]
