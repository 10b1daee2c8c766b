"use typeshade";

//> bin keys=[0, 1, 0, 1, 2] ws=[1e30, 1e-30, 1e30, 1e-30, -0.5] bins=[0, 0, 1, 7]
//|   => bins=[2e30, 2e-30, 0.5, 7]
//> bin keys=[0, 0, 1, 1, 2, 2] ws=["Infinity", 1, "Infinity", "-Infinity", "NaN", 1] bins=[0, 0, 0, "-Infinity"]
//|   => bins=["Infinity", "NaN", "NaN", "-Infinity"]
//> bin keys=[0, 0, 1, 1] ws=[3e38, 3e38, 0.25, -0.25] bins=[0, 0] => bins=["Infinity", 0]
//> bin keys=[] ws=[] bins=[1] => bins=[1]
//> bin keys=[0, 2] ws=[1, 1] bins=[0, 0] => bins=[1, 0]
export function bin(keys: array<u32>, ws: array<f32>, bins: array<f32>) { //: tiers +webgpu
  for (let i = 0; i < keys.length; i++) bins[keys[i]] += ws[i];
}

//> lowest keys=[0, 0, 1, 1] ws=[-1, -2, 5, "Infinity"] bins=[0, "Infinity", 3] => bins=[-2, 5, 3]
export function lowest(keys: array<u32>, ws: array<f32>, bins: array<f32>) { //: tiers +webgpu
  for (let i = 0; i < keys.length; i++) bins[keys[i]] = min(bins[keys[i]], ws[i]);
}
