"use typeshade";

function gather<T>(first: T): Set<T> {} //: error collection-use

export function half(n: u32): u32 {
  return gather(n) / 2;
}
