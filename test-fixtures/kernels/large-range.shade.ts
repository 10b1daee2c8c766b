"use typeshade";

// 4,300,000 iterations are more than 65,535 workgroups of 64, the most that one dimension of a
// dispatch holds. Every iteration must still run exactly once.
export function spread(n: u32, buckets: array<u32>) {
  for (let i: u32 = 0; i < n; i++) {
    buckets[i % 7] += i >> 10;
  }
}

//> spread n=5000 buckets=[0, 0, 0, 0, 0, 0, 0] => buckets=[1395, 1396, 1393, 1393, 1394, 1394, 1395]
//> spread n=4300000 buckets=[0, 0, 0, 0, 0, 0, 0] @tier="webgpu"
//|   => buckets=[1289452314, 1289452914, 1289453514, 1289454114, 1289454714, 1289451115, 1289451715]
