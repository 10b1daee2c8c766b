"use typeshade";

type Curve = (x: f32) => f32;

function slope(f: Curve, x: f32): f32 {
  return f(x + 0.5) - f(x - 0.5);
}

// Hands its parameter on, inside an arrow.
function curvature(f: Curve, x: f32): f32 {
  return slope((t) => slope(f, t), x);
}

function forCells(w: i32, h: i32, visit: (col: i32, row: i32) => void): void {
  for (let row = 0; row < h; row++) {
    for (let col = 0; col < w; col++) {
      visit(col, row);
    }
  }
}

function cubic(x: f32): f32 {
  return x * x * x;
}

export function slopes(x: f32, k: f32): vec3 {
  const line = (t: f32): f32 => k * t;
  return vec3(slope(cubic, x), slope(line, x), slope(function (t) { return t * t + k; }, x));
}

export function bend(x: f32): f32 {
  return curvature(cubic, x);
}

export function visits(w: i32, h: i32): vec2i {
  let weighted: i32 = 0;
  let calls: i32 = 0;
  forCells(w, h, (col, row) => {
    weighted += col + row * 10;
  });
  forCells(w, h, () => calls += 1);
  return vec2i(weighted, calls);
}

class Walker {
  pos: f32 = 1.;

  // Writes nothing itself, and must see what the callback writes to the same object.
  trace(advance: () => void): vec2 {
    const before = this.pos;
    advance();
    return vec2(before, this.pos);
  }

  static iterate(f: Curve, x: f32): f32 {
    return f(f(f(x)));
  }
}

export function sameObject(d: f32): vec3 {
  let w = new Walker();
  const seen = w.trace(() => {
    w.pos += d;
  });
  return vec3(seen, Walker.iterate((x) => x * d + 1., w.pos));
}

//> slopes x=2 k=-3 => [12.25, -3, 4]
//> bend x=1.5 => 9
//> visits w=3 h=2 => [36, 6]
//> visits w=0 h=4 => [0, 0]
//> sameObject d=2 => [1, 3, 31]
