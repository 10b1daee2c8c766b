"use typeshade";

function corners(): array<f32, 2> {
  return [0., 1.];
}

function wrongWay(n: i32): void {
  for (let i = 0; i < n; i--) {} //: error infinite-loop
}

function stuckAtZero(n: i32): void {
  for (let i = 0; i < n; i *= 2) {} //: error infinite-loop
}

function noCondition(): void {
  for (let i = 0; ; i++) {} //: error infinite-loop
}

function overflows(): void {
  for (let i: i32 = 1; i < 2000000000; i *= 10) {} //: error loop-bound
}

// The only `break` belongs to the inner loop.
function neverLeaves(): void {
  while (true) { for (let i = 0; i < 4; i++) { break; } } //: error infinite-loop
}

function overVector(v: vec3): void {
  for (const x of v) {} //: error type-mismatch
}

function overCall(): void {
  for (const x of corners()) {} //: error loop-bound
}

function bottomTested(x: f32): void {
  do {} while (x > 1.); //: error unsupported
}

function labelled(): void {
  rows: for (let i = 0; i < 4; i++) {} //: error unsupported
}

function strayBreak(x: f32): void {
  if (x > 0.) {
    break; //: error break-outside
  }
}
