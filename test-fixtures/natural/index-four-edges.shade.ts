"use typeshade";

// The top and bottom edges are set, and then the left and right edges copy their neighbours.

export function setBoundary(u: array<f32>, w: u32, h: u32) { //: tiers +webgpu
  for (let x = 0; x < w; x++) {
    u[x] = 0;
    u[(h - 1) * w + x] = 0;
  }
  for (let y = 0; y < h; y++) {
    u[y * w] = u[y * w + 1];
    u[y * w + w - 1] = u[y * w + w - 2];
  }
}

//> setBoundary
//|   u=[9, 7, 6, 5, 7, 6, 3, 6, 6, 2, 8, 4, 3, 1, 5, 9, 5, 5, 6, 1, 1, 4, 3, 5, 7, 7, 9, 6, 1, 3, 8, 4, 1, 1, 1] w=7
//|   h=5 @width=5
//|   => u=[0, 0, 0, 0, 0, 0, 0, 6, 6, 2, 8, 4, 3, 3, 9, 9, 5, 5, 6, 1, 1, 3, 3, 5, 7, 7, 9, 9, 0, 0, 0, 0, 0, 0, 0]
//> setBoundary u=[1, 6, 5, 2, 9, 6, 9, 4, 7, 5, 3, 4, 6, 8, 3, 3, 1, 4, 3, 8, 2, 2, 3, 5] w=4 h=6 @width=4
//|   => u=[0, 0, 0, 0, 6, 6, 9, 9, 5, 5, 3, 3, 8, 8, 3, 3, 4, 4, 3, 3, 0, 0, 0, 0]
//> setBoundary u=[7, 5, 1, 1, 9] w=5 h=1 @tier="any" => u=[0, 0, 0, 0, 0]
