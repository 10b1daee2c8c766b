"use typeshade";

// Exactly one index is outside: 48, of 37 elements. The error gives the name and both numbers.
export function thin(samples: array<f32>, out: array<f32>) {
  for (let i = 0; i < out.length; i++) out[i] = samples[i * 12];
}

export function tick(count: u32, marks: array<u32>) {
  for (let i = 0; i < count; i++) marks[i * 12] = 1;
}

//> thin samples=[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
//|   1, 1, 1] out=[0, 0, 0, 0, 0] => fails "samples"
//> thin samples=[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
//|   1, 1, 1] out=[0, 0, 0, 0, 0] => fails "37"
//> thin samples=[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
//|   1, 1, 1] out=[0, 0, 0, 0, 0] => fails "48"
//> tick count=5 marks=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0] => fails "marks"
//> tick count=5 marks=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0] => fails "37"
//> tick count=5 marks=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0] => fails "48"
