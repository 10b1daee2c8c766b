"use typeshade";

// Four spellings of the array with no size.
export function weigh(xs: ReadonlyArray<f32>, ws: readonly f32[], out: Array<f32>) { //: tiers +webgpu +webgl2
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] * ws[i];
  }
}

export function sumX(points: ReadonlyArray<vec2>): f32 { //: tiers +webgpu -webgl2
  return points.reduce((sum: f32, p) => sum + p.x, 0);
}

//> weigh xs=[1, 2, -3, 4] ws=[0.5, 2, 1, -1] out=[9, 9, 9, 9] => out=[0.5, 4, -3, -4]
//> sumX points=[[1, 9], [2.5, 9], [-4, 9]] => -0.5
