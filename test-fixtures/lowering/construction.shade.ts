"use typeshade";

let trace: i32 = 0;

function mark(step: i32): i32 {
  trace = trace * 10 + step;
  return step;
}

class Hull {
  plates: i32 = mark(1);
  constructor(public beam: i32, quiet: bool = false) {
    if (quiet) {
      return;
    }
    mark(2);
  }
}

class Deck extends Hull {
  boards: i32 = mark(3) + this.beam;
}

class Cabin extends Deck {
  windows: i32 = mark(5) + this.bunks;
  constructor(public bunks: i32) {
    super(mark(4));
    mark(6);
  }
}

class Suite extends Cabin {
  plates: i32 = mark(7);
}

// The argument of `super`, then each class's initializers and body, from the base down.
export function order(): vec4i {
  const suite = new Suite(2);
  return vec4i(trace, suite.plates, suite.boards, suite.windows);
}
//> order => [4123567, 7, 7, 7]

// An early `return` ends the constructor, and the initializers below it still run.
export function earlyReturn(quiet: bool): vec2i {
  const deck = new Deck(10, quiet);
  return vec2i(trace, deck.boards);
}
//> earlyReturn quiet=true => [13, 13]
//> earlyReturn quiet=false => [123, 13]

export function inheritedDefault(): i32 {
  return new Deck(1).boards + trace;
}
//> inheritedDefault => 127

class Table {
  cells: array<f32, 3>;
  total: f32 = 0.;
  constructor(rule: (at: f32) => f32) {
    for (let i = 0; i < 3; i++) {
      this.cells[i] = rule(f32(i));
      this.total += this.cells[i];
    }
  }
}

class Scaled extends Table {
  doubled: array<f32, 3> = this.cells.map((cell) => cell + this.total);
  constructor(k: f32) {
    super((at) => at * k);
  }
}

class Inherits extends Table {
  mean: f32 = this.total / 3.;
}

export function functionArguments(k: f32): vec2 {
  return vec2(new Scaled(k).doubled[2], new Inherits((at) => at + k).mean);
}
//> functionArguments k=2 => [10, 3]

class Blank {
  at: vec2;
  tag?: i32;
  link: f32 | null;
}

export function zeros(): vec3 {
  const blank = new Blank();
  return vec3(blank.at.y, f32(blank.tag === undefined), f32(blank.link === null));
}
//> zeros => [0, 1, 1]
