"use typeshade";

// The same holds in an inner loop and in a plain function. The `break` only keeps a wrong run short.
export function gaps(posts: array<u32>, out: array<u32>) {
  for (let i = 0; i < posts.length; i++) {
    let trips: u32 = 0;
    for (let k = 0; k < posts[i] - 1; k++) {
      trips += 1;
      if (trips === 50) break;
    }
    out[i] = trips;
  }
}

export function innerCells(width: u32): u32 {
  let trips: u32 = 0;
  for (let x = 0; x < width - 2; x++) {
    trips += 1;
    if (trips === 50) break;
  }
  return trips;
}

//> gaps posts=[4, 1, 0] out=[9, 9, 9] => out=[3, 0, 0]
//> innerCells width=5 => 3
//> innerCells width=2 => 0
//> innerCells width=1 => 0
