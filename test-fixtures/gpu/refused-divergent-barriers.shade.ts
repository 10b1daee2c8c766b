"use typeshade";

declare const cells: storage<array<f32>, "read_write">;

let tile: workgroup<array<f32, 8>>;
let leader: workgroup<u32>;

@compute([8])
export function underBranch(@builtin("local_invocation_index") lane: u32): void {
  if (lane < 4) {
    workgroupBarrier(); //: error uniformity
  }
}

@compute([8])
export function afterBoundsCheck(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= cells.length) {
    return;
  }
  tile[gid.x % 8] = cells[gid.x];
  workgroupBarrier(); //: error uniformity
}

@compute([8])
export function ownTripCount(@builtin("local_invocation_id") lid: vec3u): void {
  for (let k: u32 = 0; k < lid.x; k++) {
    storageBarrier(); //: error uniformity
  }
}

// The barrier is above the break, and some lanes miss it on the next trip.
@compute([8])
export function aboveBreak(@builtin("local_invocation_index") lane: u32): void {
  for (let k: u32 = 0; k < 8; k++) {
    workgroupBarrier(); //: error uniformity
    if (k === lane) {
      break;
    }
  }
}

// Every lane reads the same element, but writable storage never counts as uniform.
@compute([8])
export function onWritableStorage(): void {
  if (cells[0] > 0.) {
    workgroupBarrier(); //: error uniformity
  }
}

@compute([8])
export function onWorkgroupMemory(): void {
  if (leader === 0) {
    workgroupBarrier(); //: error uniformity
  }
}

@compute([8])
export function rightOfAnd(@builtin("local_invocation_index") lane: u32): void {
  const follow = lane > 0 && workgroupUniformLoad(leader) > 0; //: error uniformity
  tile[lane] = follow ? 1. : 0.;
}
