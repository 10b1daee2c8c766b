"use typeshade";

// A refused loop is a warning. The function still runs, on the CPU, in program order.
export function numberAll(out: array<u32>) {
  let i: u32 = 0;
  while (i < out.length) { //: warning counted-loop
    out[i] = i;
    i += 1;
  }
}

export function markPowersOfTwo(out: array<u32>) {
  for (let k: u32 = 1; k < out.length; k *= 2) { //: warning counted-loop
    out[k] = 1;
  }
}

export function markHalvings(out: array<u32>) {
  for (let k: u32 = 12; k > 0; k /= 2) { //: warning counted-loop
    out[k] = k;
  }
}

// A constant step of any size is counted.
export function markEveryFourth(out: array<u32>) {
  for (let k: u32 = 0; k < out.length; k += 4) {
    out[k] = 1;
  }
}

//> numberAll out=[9, 9, 9, 9] @tier="cpu" => out=[0, 1, 2, 3]
//> markPowersOfTwo out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] @tier="cpu" => out=[0, 1, 1, 0, 1, 0, 0, 0, 1, 0]
//> markHalvings out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] @tier="cpu" => out=[0, 1, 0, 3, 0, 0, 6, 0, 0, 0, 0, 0, 12]
//> markEveryFourth out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] => out=[1, 0, 0, 0, 1, 0, 0, 0, 1, 0]
