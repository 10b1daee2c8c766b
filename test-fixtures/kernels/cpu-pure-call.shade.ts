"use typeshade";

let nextId: u32 = 100;
let state: u32 = 1;
let lastSeen: f32 = 0.;

function takeId(): u32 {
  nextId += 1;
  return nextId;
}

function advanceState(): void {
  state = state * 1664525 + 1013904223;
}

function nextByte(): u32 {
  advanceState();
  return state >> 24;
}

// This helper writes only a local that has the name of a module variable.
function scrambled(seed: u32): u32 {
  let state = seed;
  state = state * 1664525 + 1013904223;
  return state >> 24;
}

export function assignIds(out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) { //: warning pure-call
    out[i] = takeId();
  }
}

// The write is two calls away.
export function noiseBytes(out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) { //: warning pure-call
    out[i] = nextByte();
  }
}

export function remember(xs: array<f32>) {
  for (const x of xs) { //: warning pure-call
    lastSeen = x;
  }
}

export function hashedBytes(out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = scrambled(i * 1000);
  }
}

//> assignIds out=[0, 0, 0] @tier="cpu" => out=[101, 102, 103]
//> noiseBytes out=[0, 0, 0, 0, 0] @tier="cpu" => out=[60, 94, 129, 180, 12]
//> hashedBytes out=[0, 0, 0, 0, 0] => out=[60, 159, 2, 102, 201]
