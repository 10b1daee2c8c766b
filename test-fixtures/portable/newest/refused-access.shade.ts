"use typeshade";

declare const promised: storage<readonly f32[]>;
declare const named: storage<array<f32>, "read">;
declare const heights: storage<array<f32>>;
declare const visits: storage<array<u32>>;

export function clearAll(xs: readonly f32[]) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = 0; //: error read-only-write
  }
}

export function doubleAll(xs: ReadonlyArray<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] *= 2; //: error read-only-write
  }
}

@compute([1])
export function breakPromises() {
  promised[0] = 1; //: error read-only-write
  named[0] = 1; //: error read-only-write
}

@compute([1])
export function raise() {
  heights[0] += 1;
}

// The vertex stage has no writable storage.
@vertex export function terrain(i: builtin<"vertex_index">): vec4 { return vec4(0, heights[i], 0, 1); } //: error stage-operation
@vertex export function counted(i: builtin<"vertex_index">): vec4 { visits[i] = 1; return vec4(0); } //: error stage-operation
