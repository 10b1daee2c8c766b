"use typeshade";

// Each object here gets a second holder or a real copy, and no write is hidden by it.
interface Card {
  rank: i32;
  worn: f32;
}

interface Hand {
  best: Card;
  size: u32;
}

const BLANK: Card = { rank: 0, worn: 0.5 };

export function builtThenStored(first: i32): array<Card, 3> {
  const cards: array<Card, 3> = [{ ...BLANK }, { ...BLANK }, { ...BLANK }];
  for (let i = 0; i < 3; i++) {
    const card = { ...BLANK };
    card.rank = first + i;
    cards[i] = card;
  }
  return cards;
}

// `held` keeps the old element once its place is replaced.
export function exchanged(low: i32, high: i32): vec2i {
  const cards: array<Card, 2> = [{ rank: low, worn: 0 }, { rank: high, worn: 0 }];
  const held = cards[0];
  cards[0] = cards[1];
  cards[1] = held;
  cards[0].rank += 100;
  return vec2i(cards[0].rank, cards[1].rank);
}

// The write and the read are of different fields.
export function otherField(rank: i32): vec2 {
  const card: Card = { rank, worn: 1 };
  const hand: Hand = { best: card, size: 1 };
  card.worn = 0.25;
  return vec2(f32(hand.best.rank), card.worn);
}

export function sliced(k: f32): vec2 {
  const xs: array<f32, 2> = [1, 2];
  const ys = xs.slice();
  ys[0] = k;
  return vec2(xs[0], ys[0]);
}

export function cloned(rank: i32): vec2i {
  const hand: Hand = { best: { rank, worn: 0 }, size: 1 };
  const spare = structuredClone(hand);
  spare.best.rank = -1;
  return vec2i(hand.best.rank, spare.best.rank);
}

//> builtThenStored first=7 => [{"rank": 7, "worn": 0.5}, {"rank": 8, "worn": 0.5}, {"rank": 9, "worn": 0.5}]
//> exchanged low=2 high=9 => [109, 2]
//> otherField rank=6 => [6, 0.25]
//> sliced k=8 => [1, 8]
//> cloned rank=12 => [12, -1]
