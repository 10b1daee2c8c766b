"use typeshade";

class Pen {
  pos: vec2 = vec2(0.);
  inked: f32 = 0.;

  right(d: f32): this {
    this.pos.x += d;
    this.inked += abs(d);
    return this;
  }
  up(d: f32): this {
    this.pos.y += d;
    this.inked += abs(d);
    return this;
  }
  reach(): f32 {
    return this.pos.x + this.pos.y;
  }
}

class Marker extends Pen {
  width: f32 = 1.;

  wider(k: f32): this {
    this.width *= k;
    return this;
  }
}

// Every call of the chain lands on `p` itself.
export function asStatement(a: f32, b: f32): vec3 {
  const p = new Pen();
  p.right(a).up(b).right(-1.);
  return vec3(p.pos, p.inked);
}

export function fromNew(a: f32): vec3 {
  const p = new Pen().up(a).up(a).right(2.);
  return vec3(p.pos, p.inked);
}

// An inherited link returns the derived object.
export function inherited(a: f32): vec3 {
  let m = new Marker();
  m.right(a).wider(3.).up(1.).wider(2.);
  return vec3(m.pos, m.width);
}

// A chain may stand inside an expression.
export function inExpression(a: f32): vec2 {
  const p = new Pen();
  const r = 100. + p.right(a).reach();
  return vec2(r, p.pos.x);
}

export function onElement(i: i32): vec2 {
  let pens = array<Pen, 2>(new Pen(), new Pen());
  pens[i].right(2.).up(3.);
  return vec2(pens[0].inked, pens[1].inked);
}

//> asStatement a=4 b=-2 => [3, -2, 7]
//> fromNew a=1.5 => [2, 3, 5]
//> inherited a=5 => [5, 1, 6]
//> inExpression a=3 => [103, 3]
//> onElement i=0 => [5, 0]
//> onElement i=1 => [0, 5]
