"use typeshade";

export function firstGap(ids: array<u32>): i32 {
  for (let i: u32 = 0; i < ids.length; i++) { //: warning no-early-exit
    if (ids[i] !== i) {
      return i32(i);
    }
  }
  return -1;
}

export function copyUntilZero(src: array<u32>, dst: array<u32>) {
  for (let i: u32 = 0; i < src.length; i++) { //: warning no-early-exit
    if (src[i] === 0) {
      break;
    }
    dst[i] = src[i];
  }
}

// A return leaves the outer loop from any depth.
export function hasRepeat(ids: array<u32>): bool {
  for (let i: u32 = 0; i < ids.length; i++) { //: warning no-early-exit
    for (let j: u32 = 0; j < i; j++) {
      if (ids[j] === ids[i]) {
        return true;
      }
    }
  }
  return false;
}

// A continue ends one iteration only.
export function copyNonZero(src: array<u32>, dst: array<u32>) {
  for (let i: u32 = 0; i < src.length; i++) {
    if (src[i] === 0) {
      continue;
    }
    dst[i] = src[i];
  }
}

//> firstGap ids=[0, 1, 3, 4] @tier="cpu" => 2
//> firstGap ids=[0, 1] @tier="cpu" => -1
//> copyUntilZero src=[4, 5, 0, 6] dst=[9, 9, 9, 9] @tier="cpu" => dst=[4, 5, 9, 9]
//> hasRepeat ids=[3, 1, 3] @tier="cpu" => true
//> hasRepeat ids=[3, 1] @tier="cpu" => false
//> copyNonZero src=[4, 5, 0, 6] dst=[9, 9, 9, 9] => dst=[4, 5, 9, 6]
