"use typeshade";

class Deck {
  dealt: i32 = 0;
  deal(): array<i32, 5> {
    this.dealt += 5;
    return [1, 2, 3, 4, 5];
  }
}

// The length is a constant, and the call still runs in each iteration.
export function dealHands(out: array<i32>) {
  for (let i = 0; i < out.length; i++) {
    const deck = new Deck();
    const size = deck.deal().length + deck.deal().length;
    out[i] = size * 100 + deck.dealt;
  }
}

//> dealHands out=[0, 0] => out=[1010, 1010]
