"use typeshade";

declare const bins: storage<array<atomic<u32>>, "read_write">;
declare const frozen: storage<array<atomic<u32>>, "read">;
declare const plain: storage<array<u32>, "read_write">;
declare const delta: uniform<i32>;

declare const energy: storage<atomic<f32>, "read_write">; //: error unknown-type
declare const ticket: uniform<atomic<u32>>; //: error unsupported

@compute([1])
export function plainRead(): void {
  plain[0] = bins[0]; //: error type-mismatch
}

@compute([1])
export function plainWrite(): void {
  bins[0] = plain[0]; //: error type-mismatch
}

@compute([1])
export function notAtomic(): void {
  atomicAdd(plain[0], 1); //: error type-mismatch
}

@compute([1])
export function signedValue(): void {
  atomicAdd(bins[0], delta); //: error type-mismatch
}

@compute([1])
export function noValue(): void {
  atomicMax(bins[0]); //: error argument-count
}

@compute([1])
export function readOnly(): void {
  plain[0] = atomicLoad(frozen[0]); //: error read-only-write
}

@compute([1])
export function asLocal(): void {
  let own: atomic<u32>; //: error unsupported
}
