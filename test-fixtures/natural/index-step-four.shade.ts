"use typeshade";

// The step of the loop keeps the three stores of one pixel away from the next pixel.

export function grayscale(px: array<f32>) { //: tiers +webgpu
  for (let i = 0; i < px.length; i += 4) {
    const g = 0.25 * px[i] + 0.625 * px[i + 1] + 0.125 * px[i + 2];
    px[i] = g;
    px[i + 1] = g;
    px[i + 2] = g;
  }
}

//> grayscale px=[0, 9, 16, 2, 6, 15, 6, 9, 6, 7, 14, 7, 8, 9, 3, 15, 5, 7, 15, 13, 1, 4, 12, 1, 6, 0, 4, 13, 1, 1, 5,
//|   12, 14, 10, 3, 2, 5, 10, 6, 5, 16, 14, 1, 9] @width=11 => px=[7.625, 7.625, 7.625, 2, 11.625, 11.625, 11.625, 9,
//|   7.625, 7.625, 7.625, 7, 8, 8, 8, 15, 7.5, 7.5, 7.5, 13, 4.25, 4.25, 4.25, 1, 2, 2, 2, 13, 1.5, 1.5, 1.5, 12,
//|   10.125, 10.125, 10.125, 2, 8.25, 8.25, 8.25, 5, 12.875, 12.875, 12.875, 9]
//> grayscale px=[12, 11, 10, 14] => px=[11.125, 11.125, 11.125, 14]
