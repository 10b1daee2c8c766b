"use typeshade";

class Volume {
  #steps: i32 = 4;
  writes: i32 = 0;

  get steps(): i32 {
    return this.#steps;
  }
  set steps(v: i32) {
    this.#steps = clamp(v, 0, 10);
    this.writes += 1;
  }

  // Neither half has a type: the getter's body gives it to both.
  get gain() {
    return f32(this.#steps) * 0.125;
  }
  set gain(g) {
    this.steps = i32(g * 8.);
  }

  static get muted(): Volume {
    let v = new Volume();
    v.steps = 0;
    return v;
  }
}

// A getter that fills a cache changes its object.
class LazySquare {
  private cached: f32 = -1.;
  misses: i32 = 0;
  constructor(private side: f32) {}

  get area(): f32 {
    if (this.cached < 0.) {
      this.cached = this.side * this.side;
      this.misses += 1;
    }
    return this.cached;
  }
}

export function turn(by: i32): vec2i {
  const v = new Volume();
  v.steps += by;
  v.steps++;
  v.steps--;
  return vec2i(v.steps, v.writes);
}

export function viaGain(g: f32): vec2 {
  let v = new Volume();
  v.gain = g;
  v.gain *= 2.;
  return vec2(v.gain, f32(v.steps));
}

export function mutedSteps(): vec2i {
  return vec2i(Volume.muted.steps, Volume.muted.writes);
}

export function cachedArea(side: f32): vec2 {
  const s = new LazySquare(side);
  const twice = s.area + s.area;
  return vec2(twice, f32(s.misses));
}

//> turn by=2 => [6, 3]
//> turn by=50 => [9, 3]
//> turn by=-50 => [0, 3]
//> viaGain g=0.375 => [0.75, 6]
//> viaGain g=1 => [1.25, 10]
//> mutedSteps => [0, 1]
//> cachedArea side=3 => [18, 1]
