"use typeshade";

class Lens {
  zoom: f32;
}

declare let lens: uniform<Lens>; //: error unsupported
declare const bare: f32; //: error unsupported
declare const sink: storage<array<f32>, "write">; //: error unknown-type
declare const otherLens: uniform<Lens, "read">; //: error unknown-type
declare const inlineLens: uniform<{ zoom: f32 }>; //: error unknown-type
let forgotten: storage<array<f32>>; //: error module-variable

declare let tallies: storage<array<u32>>;
declare const fixedLens: uniform<Lens>;
declare const lenses: storage<array<Lens>, "read">;
declare const scores: storage<array<f32>, "read_write">;

// `declare let` makes storage writable, and the refused `sink` counts as writable too.
@compute([1])
export function recovered(): void {
  tallies[0] = 1;
  sink[0] = 1.;
}

@compute([1])
export function writeUniform(): void {
  fixedLens.zoom = 2.; //: error read-only-write
}

@compute([1])
export function writeReadOnly(): void {
  lenses[0].zoom += 1.; //: error read-only-write
}

@compute([1])
export function resize(): void {
  scores.length = 4; //: error assign-target
}
