"use typeshade";

class Token {
  constructor(public pos: vec2) {}

  score(): f32 {
    return this.pos.x;
  }
}

function Moving<B extends AnyClass>(Base: B) {
  return class extends Base {
    vel: vec2 = vec2(1., 0.5);

    advance(dt: f32): void {
      this.pos = this.pos + this.vel * dt;
    }
    rank(): f32 {
      return 1.;
    }
  };
}

function Shielded<B extends AnyClass>(Base: B) {
  return class extends Base {
    shield: f32 = 10.;

    absorb(hit: f32): f32 {
      const taken = min(hit, this.shield);
      this.shield -= taken;
      return hit - taken;
    }
    rank(): f32 {
      return 2.;
    }
  };
}

const MovingToken = Moving(Token);

class Scout extends MovingToken {}

// The outer mixin wins over the inner one, and the class over both.
class Tank extends Shielded(Moving(Token)) {}

class Runner extends Moving(Shielded(Token)) {}

class Boss extends Shielded(Moving(Token)) {
  rank(): f32 {
    return 9.;
  }
}

export function ranks(): vec4 {
  const p = vec2(0.);
  return vec4(new Scout(p).rank(), new Tank(p).rank(), new Runner(p).rank(), new Boss(p).rank());
}

export function skirmish(dt: f32, hit: f32): vec4 {
  const t = new Tank(vec2(2., 3.));
  t.advance(dt);
  t.absorb(hit);
  const through = t.absorb(hit);
  return vec4(t.score(), t.pos.y, t.shield, through);
}

//> ranks => [1, 2, 1, 9]
//> skirmish dt=2 hit=3 => [4, 4, 4, 0]
//> skirmish dt=0.5 hit=8 => [2.5, 3.25, 0, 6]
