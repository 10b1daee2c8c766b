"use typeshade";

// One index whose coefficient of i does not change while the loop runs.
export function writeChannel(values: array<f32>, channels: u32, channel: u32, frames: array<f32>) {
  for (let i: u32 = 0; i < values.length; i++) {
    frames[i * channels + channel] = values[i];
  }
}

export function addToDiagonal(n: u32, amount: f32, matrix: array<f32>) {
  const stride = n + 1;
  for (let i: u32 = 0; i < n; i++) {
    matrix[i * stride] = matrix[i * stride] + amount;
  }
}

export function copyAt(block: array<i32>, base: u32, tape: array<i32>) {
  for (let i: u32 = 0; i < block.length; i++) {
    tape[base + i] = block[i];
  }
}

//> writeChannel values=[1, 2, 3] channels=4 channel=2 frames=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
//|   => frames=[0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0]
//> writeChannel values=[5, 6] channels=1 channel=0 frames=[-1, -1, -1] => frames=[5, 6, -1]
//> addToDiagonal n=3 amount=0.5 matrix=[0, 1, 2, 3, 4, 5, 6, 7, 8] => matrix=[0.5, 1, 2, 3, 4.5, 5, 6, 7, 8.5]
//> copyAt block=[-1, -2, -3] base=4 tape=[0, 1, 2, 3, 4, 5, 6, 7] => tape=[0, 1, 2, 3, -1, -2, -3, 7]
