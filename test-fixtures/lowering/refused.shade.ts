"use typeshade";

function deeper(f: (x: f32) => f32, x: f32): f32 {
  return deeper((y) => f(y) + 1., x); //: error recursion "without end"
}

export function endlessCopies(x: f32): f32 {
  return deeper((y) => y, x);
}

function selfish(k: f32 = selfish()): f32 { //: error recursion
  return k;
}

export function endlessDefault(): f32 {
  return selfish();
}

function product<T>(a: T, b: T): T {
  return a * b; //: error type-mismatch "product<bool>"
}

export function badInstance(flag: bool): bool {
  return product(flag, flag) || product<bool>(true, false);
}

class Counter {
  n: u32 = 0;
  add(): void {
    this.n += 1;
  }
}

export function predicateWrites(xs: array<f32>): bool {
  const counter = new Counter();
  return xs.every((x) => {
    counter.add(); //: error unsupported "writes `counter`"
    return x > 0.;
  });
}

export function returnsEarly(xs: array<f32>, out: array<f32>): void {
  xs.forEach((x, i) => {
    if (x < 0.) {
      return; //: error unsupported "returns before its end"
    }
    out[i] = x;
  });
}

function twoCards(): array<i32, 2> {
  return [1, 2];
}

export function labelWithCall(k: i32): i32 {
  switch (k) {
    case twoCards().length: //: error switch-case "cannot run code"
      return 1;
  }
  return 0;
}
