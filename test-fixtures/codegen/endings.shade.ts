"use typeshade";

enum Side {
  Left,
  Right,
}

// Each of these ends in a way that a shader compiler cannot see.

//> firstMultiple from=10 => 14
export function firstMultiple(from: u32): u32 {
  while (true) {
    if (from % 7 === 0) return from;
    from++;
  }
}

//> firstSquare from=10 => 4
export function firstSquare(from: u32): u32 {
  for (let n: u32 = 0; ; n++) {
    if (n * n >= from) return n;
  }
}

//> direction side=1 => 1
export function direction(side: Side): i32 {
  switch (side) {
    case Side.Left:
      return -1;
    default:
      return 1;
  }
}
