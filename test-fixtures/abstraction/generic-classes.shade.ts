"use typeshade";

class History<T> {
  items: array<T, 3>;
  pushed: i32 = 0;

  static readonly DEPTH: i32 = 3;

  remember(v: T): void {
    this.items[this.pushed % 3] = v;
    this.pushed += 1;
  }

  back(steps: i32): T {
    return this.items[(this.pushed - 1 - steps) % 3];
  }
}

class Knob<T = f32> {
  constructor(public current: T) {}

  exchange(next: T): T {
    const old = this.current;
    this.current = next;
    return old;
  }
}

class Labelled<K, V> {
  constructor(public label: K, public payload: V) {}
}

class Trail extends History<vec2> {
  stride(): vec2 {
    return this.back(0) - this.back(1);
  }
}

export function lastThree(n: i32): vec3i {
  const h = new History<i32>();
  for (let i = 0; i < n; i++) {
    h.remember(i * i);
  }
  return vec3i(h.back(0), h.back(1), h.back(History.DEPTH - 1));
}

export function stride(k: f32): vec2 {
  const t = new Trail();
  t.remember(vec2(1., 1.));
  t.remember(vec2(k, 2. * k));
  return t.stride();
}

// `Knob` and `Knob<f32>` are one type.
function readKnob(k: Knob): f32 {
  return k.current;
}

export function knobs(x: f32): vec3 {
  const level = new Knob<f32>(1.);
  const notch = new Knob<u32>(3);
  const was = level.exchange(x);
  notch.exchange(notch.current + 4);
  return vec3(was, readKnob(level), f32(notch.current));
}

export function nested(x: f32): vec2 {
  const e = new Labelled<u32, Knob<f32>>(5, new Knob<f32>(x));
  e.payload.exchange(x * 2.);
  return vec2(f32(e.label), e.payload.current);
}

//> lastThree n=3 => [4, 1, 0]
//> lastThree n=8 => [49, 36, 25]
//> stride k=2.5 => [1.5, 4]
//> knobs x=0.75 => [1, 0.75, 7]
//> nested x=1.25 => [5, 2.5]
