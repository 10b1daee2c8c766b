"use typeshade";

// The last field of a struct has the length that was passed, whatever the struct's padding.

interface Path {
  start: vec3;
  points: array<vec2>;
}

interface Batch {
  tint: vec4;
  count: u32;
  weights: array<f32>;
}

declare const path: storage<Path>;
declare const batch: storage<Batch, "read_write">;
declare const out: storage<array<f32>, "read_write">;

//> last path={"start": [0, 0, 0], "points": [[1, 2]]} out=[0, 0] => out=[1, 2]
//> last path={"start": [0, 0, 0], "points": [[1, 2], [3, 4]]} out=[0, 0] => out=[2, 4]
//> last path={"start": [0, 0, 0], "points": [[1, 2], [3, 4], [5, 6]]} out=[0, 0] => out=[3, 6]
@compute([1])
export function last() {
  out[0] = f32(path.points.length);
  out[1] = path.points[path.points.length - 1].y;
}

//> bump batch={"tint": [1, 2, 3, 4], "count": 9, "weights": []}
//|   => batch={"tint": [1, 2, 3, 4], "count": 0, "weights": []}
//> bump batch={"tint": [1, 2, 3, 4], "count": 0, "weights": [1]}
//|   => batch={"tint": [1, 2, 3, 4], "count": 1, "weights": [2]}
//> bump batch={"tint": [1, 2, 3, 4], "count": 0, "weights": [1, 2, 3, 4, 5]}
//|   => batch={"tint": [1, 2, 3, 4], "count": 5, "weights": [2, 3, 4, 5, 6]}
@compute([1])
export function bump() {
  batch.count = 0;
  for (const _ of batch.weights) batch.count += 1;
  for (let i = 0; i < batch.weights.length; i++) batch.weights[i] += 1.;
}
