"use typeshade";

// One generation of the game of life on a torus, with signed sizes.

export function life(cur: array<u32>, next: array<u32>, w: i32, h: i32) { //: tiers +webgpu
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      let n = 0;
      for (let dy = -1; dy <= 1; dy++)
        for (let dx = -1; dx <= 1; dx++)
          if (dx !== 0 || dy !== 0) n += cur[((y + dy + h) % h) * w + ((x + dx + w) % w)];
      const alive = cur[y * w + x] === 1;
      next[y * w + x] = n === 3 || (alive && n === 2) ? 1 : 0;
    }
  }
}

//> life cur=[0, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1]
//|   next=[7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7] w=7
//|   h=5 @width=35
//|   => next=[0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]
//> life cur=[1, 0, 0] next=[7, 7, 7] w=1 h=3 @width=3 => next=[1, 1, 1]
