"use typeshade";

// Each row has two sums and then a loop that uses them. The rows, at least, run in parallel.

export function layerNorm(x: array<f32>, gamma: array<f32>, beta: array<f32>, out: array<f32>, rows: u32, d: u32) { //: tiers +webgpu
  for (let r = 0; r < rows; r++) {
    const base = r * d;
    let mean = 0;
    for (let j = 0; j < d; j++) mean += x[base + j];
    mean /= f32(d);
    let v = 0;
    for (let j = 0; j < d; j++) v += (x[base + j] - mean) ** 2;
    const inv = 1 / Math.sqrt(v / f32(d) + 1e-5);
    for (let j = 0; j < d; j++) out[base + j] = (x[base + j] - mean) * inv * gamma[j] + beta[j];
  }
}

//> layerNorm x=[-3, 0, -7, 6, -9, 0, 5, -7, 7, 5, -1, 3, -3, -3, -7, 9, -7, -5, 7, -1] gamma=[2, 1, 3, 3]
//|   beta=[7, -1, -6, 2] out=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] rows=5
//|   d=4 @tolerance=0.0001 @width=5 => out=[6.156725883483887, -0.7891815304756165, -9.794733047485352,
//|   6.427187919616699, 4.761693000793457, -0.5075724720954895, -1.8367490768432617, -0.28307294845581055,
//|   9.366430282592773, -0.4929077625274658, -10.563830375671387, 1.4929077625274658, 6.333333492279053,
//|   -1.3333332538604736, -9, 6.999999046325684, 4.948490142822266, -1.652753233909607, -1.2442264556884766,
//|   2.2797513008117676]
//> layerNorm x=[-2, 6, 6] gamma=[2] beta=[1] out=[-1, -1, -1] rows=3 d=1 @tolerance=0.0001 @width=3 => out=[1, 1, 1]
