"use typeshade";

interface Span {
  length: f32;
}

class Rod {
  span: Span = { length: 1. };
}

class Wand extends Rod {
  charge: f32 = 0.;
}

function stretch(span: Span): void {
  span.length *= 2.;
}

export function writtenThroughCallee(): f32 {
  const wand = new Wand();
  const rod: Rod = wand; //: error type-mismatch "`span` is written after construction"
  stretch(wand.span);
  return rod.span.length;
}

class Token {
  id: u32 = 1;
  itself(): Token {
    return this;
  }
}

class Badge extends Token {
  rank: u32 = 2;
}

export function leaksThis(): u32 {
  const token: Token = new Badge(); //: error type-mismatch "`Token.itself` lets `this` out"
  return token.id;
}

class Shape {
  sides: u32;
  constructor(sides: u32) {
    this.sides = sides;
  }
}

class Tile extends Shape {
  glaze: f32 = 0.;
  constructor() {
    super(3);
    this.sides += 1;
  }
}

// Constructors may write the inherited fields, and anything may write the others.
export function allowed(): u32 {
  const tile = new Tile();
  tile.glaze = 1.;
  const shape: Shape = tile;
  return shape.sides;
}
