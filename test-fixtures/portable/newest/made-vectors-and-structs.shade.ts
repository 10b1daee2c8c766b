"use typeshade";

interface Pick {
  index: u32;
  score: f32;
}

// The length counts elements, not components.
export function stripes(n: u32, shade: f32): vec3[] { //: tiers +webgpu -webgl2
  const out = new Array(n).fill(vec3(shade, 0, 1));
  for (let i: u32 = 0; i < n; i += 2) {
    out[i] = vec3(f32(i), shade * 2, 0);
  }
  return out;
}

export function picks(scores: f32[], floorScore: f32): Pick[] { //: tiers +webgpu -webgl2
  const out = new Array(scores.length).fill({ index: 99, score: floorScore });
  for (let i: u32 = 0; i < scores.length; i++) {
    if (scores[i] > floorScore) out[i] = { index: i, score: scores[i] };
  }
  return out;
}

//> stripes n=5 shade=0.5 => [[0, 1, 0], [0.5, 0, 1], [2, 1, 0], [0.5, 0, 1], [4, 1, 0]]
//> picks scores=[0.25, 2, 0.5, 3] floorScore=1
//|   => [{"index": 99, "score": 1}, {"index": 1, "score": 2}, {"index": 99, "score": 1}, {"index": 3, "score": 3}]
