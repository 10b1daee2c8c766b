"use typeshade";

interface Hand {
  cards: array<i32, 3>;
}

let draws: i32 = 0;
let heading = vec2i(1, 2);

function draw(): i32 {
  draws += 1;
  return 1;
}

function deal(): array<i32, 2> {
  return [draw(), 0];
}

class Deck {
  get top(): array<i32, 2> {
    return deal();
  }
}

function handIf(isDealt: bool): Hand | undefined {
  return isDealt ? { cards: [draw(), 0, 0] } : undefined;
}

// A length is a constant, and its operand still runs.
//> lengths => [2, 2, 3, 3, -1, 4]
export function lengths(): array<i32, 6> {
  const hands = array<Hand, 2>();
  return [
    deal().length,
    new Deck().top.length,
    hands[draw()].cards.length,
    handIf(true)?.cards.length ?? -1,
    handIf(false)?.cards.length ?? -1,
    draws,
  ];
}

//> inCondition => [2, 3]
export function inCondition(): vec2i {
  let trips: i32 = 0;
  while (trips < 9) {
    if (trips === deal().length) break;
    trips++;
  }
  return vec2i(trips, draws);
}

function weights(): array<f32, 2> {
  return [0.25, 0.75];
}

//> inBound out=[0, 0, 0] => out=[0.25, 0.75, 0]
export function inBound(out: array<f32>) { //: tiers +webgpu
  for (let i = 0; i < weights().length; i++) out[i] = weights()[i];
}

function turn(): i32 {
  heading = vec2i(8, 9);
  return 1;
}

// A vector or a matrix is read before its index, but a store goes into the new one.
//> beforeIndex => [2, 4, 30, 8, 5]
export function beforeIndex(): array<i32, 5> {
  const lane = heading[turn()];
  let m = mat2(1, 2, 3, 4);
  const grow = (): i32 => {
    m = m * 10.;
    return 1;
  };
  const [first, second] = [m[grow()].y, m[1][grow() - 1]];
  heading = vec2i(0);
  heading[turn()] = 5;
  return [lane, i32(first), i32(second), heading.x, heading.y];
}
