"use typeshade";

declare const factors: storage<array<u32>>;
declare const product: storage<array<atomic<u32>>, "read_write">;
declare const found: storage<array<u32>, "read_write">;

// There is no atomic multiply, so retry until nobody has changed the value in between.
@compute([4])
export function multiplyAll(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= factors.length) {
    return;
  }
  let expected = atomicLoad(product[0]);
  while (true) {
    const attempt = atomicCompareExchangeWeak(product[0], expected, expected * factors[gid.x]);
    if (attempt.exchanged) {
      break;
    }
    expected = attempt.old_value;
  }
}

// The comparison fails, so nothing is stored.
@compute([1])
export function missedClaim(): void {
  const attempt = atomicCompareExchangeWeak(product[0], 0, 99);
  found[0] = attempt.old_value;
  found[1] = u32(attempt.exchanged);
}

//> multiplyAll factors=[3, 1009, 7, 65537, 11, 40503] product=[5] @workgroups=[2] => product=[1095386069]
//> missedClaim product=[42] found=[7, 7] @workgroups=[1] => product=[42] found=[42, 0]
