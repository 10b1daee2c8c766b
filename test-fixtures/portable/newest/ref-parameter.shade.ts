"use typeshade";

function twice(level: Ref<f32>): void {
  level = level * 2;
}

export function doubled(start: f32): f32 {
  let level = start;
  twice(ref(level));
  return level;
}

//> doubled start=4 => 8
