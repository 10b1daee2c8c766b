"use typeshade";

// What `new` does, step by step: zeros, parameter properties, initializers, then the body.
class Emitter {
  rate = 4.;
  enabled = true;
  spawned: u32;
  drift = vec2(0.5, -0.25);
  budget: f32 = this.rate * 2.;

  constructor(public origin: vec2, readonly life: f32, boost: f32 = 1.) {
    life = life * 100.; // the parameter only: the field keeps what was passed
    this.rate = this.rate * boost + life;
  }

  at(t: f32): vec2 {
    return this.origin + this.drift * min(t, this.life);
  }
}

// No constructor, no initializer: every field is zero, however deep.
class Extent {
  lo: vec2;
  hi: vec2;
}

class TreeNode {
  box: Extent;
  children: array<i32, 2>;
  leaf: bool;
  depth: i32 = -1;
}

// No fields at all.
class Ramp {
  ease(t: f32): f32 {
    return t * t * (3. - 2. * t);
  }
  twice(t: f32): f32 {
    return this.ease(this.ease(t));
  }
}

export function emitterFields(life: f32, boost: f32): vec4 {
  const e = new Emitter(vec2(1., 2.), life, boost);
  return vec4(e.rate, e.budget, e.life, e.enabled ? f32(e.spawned) : -1.);
}

export function emitterAt(t: f32): vec3 {
  const e = new Emitter(vec2(1., 2.), 3.);
  return vec3(e.at(t), e.rate);
}

export function blankNode(): vec4 {
  const n = new TreeNode();
  return vec4(n.box.lo.x + n.box.hi.y, f32(n.children[1]), n.leaf ? 1. : 0., f32(n.depth));
}

export function extentWidth(a: f32, b: f32): f32 {
  const e: Extent = { lo: vec2(min(a, b)), hi: vec2(max(a, b)) };
  return e.hi.x - e.lo.x;
}

export function eased(t: f32): f32 {
  return new Ramp().twice(t);
}

//> emitterFields life=0.5 boost=3 => [62, 8, 0.5, 0]
//> emitterAt t=2 => [2, 1.5, 304]
//> emitterAt t=50 => [2.5, 1.25, 304]
//> blankNode => [0, 0, 0, -1]
//> extentWidth a=5 b=-1.5 => 6.5
//> eased t=0.25 => 0.06561279296875
