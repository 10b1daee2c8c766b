"use typeshade";
// A runtime-sized field has the length that was passed, also below the alignment of its struct.

interface Batch { tint: vec4; weights: array<f32> }
declare const batch: storage<Batch>;
declare const seen: storage<array<u32>, "read_write">;
@compute([1])
export function measure() { seen[0] = batch.weights.length; }

//> measure batch={"tint": [0, 0, 0, 0], "weights": [1, 1, 1, 1, 1]} seen=[0] @workgroups=[1] => seen=[5]
//> measure batch={"tint": [0, 0, 0, 0], "weights": [1, 1]} seen=[0] @workgroups=[1] => seen=[2]
