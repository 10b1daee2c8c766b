"use typeshade";

type Suit = "clubs" | "hearts" | "spades";
type Side = "left" | "right";

export function notAMember(): Suit {
  return "cups"; //: error type-mismatch
}

export function ordering(a: Suit, b: Suit): bool {
  return a < b; //: error type-mismatch
}

export function keyAsNumber(s: Suit): void {
  const n: u32 = s; //: error type-mismatch
}

export function numberAsKey(n: u32): void {
  const s: Suit = n; //: error type-mismatch
}

export function twoKeyTypes(s: Suit, d: Side): bool {
  return s === d; //: error type-mismatch
}

export function openString(s: string): void {} //: error unknown-type

export function openRecord(r: Record<u32, f32>): void {} //: error unknown-type

export function recordWithGap(r: Record<0 | 2, f32>): void {} //: error unknown-type

export function missingKey(): void {
  const r: Record<Side, f32> = { left: 1. }; //: error struct-field
}

export function extraKey(): void {
  const r: Record<Side, f32> = { left: 1., right: 2., middle: 3. }; //: error struct-field
}

export function indexByNumber(r: Record<Side, f32>, i: u32): f32 {
  return r[i]; //: error type-mismatch
}

export function indexByOtherKey(r: Record<Side, f32>, s: Suit): f32 {
  return r[s]; //: error type-mismatch
}

export function recordLength(r: Record<Side, f32>): i32 {
  return r.length; //: error unknown-name
}

export function optionalValues(r: Record<Side, f32 | undefined>): void {} //: error unknown-type

export function accepted(r: Record<Side, f32>, d: Side): f32 {
  return d === "left" ? r.right : r[d];
}
