"use typeshade";

export function setBits(members: array<u32>, words: array<u32>) {
  for (const m of members) {
    words[m / 32] |= u32(1) << (m % 32);
  }
}

export function clearBits(members: array<u32>, words: array<u32>) {
  for (const m of members) {
    words[m / 32] &= ~(u32(1) << (m % 32));
  }
}

export function parityByShard(values: array<u32>, shards: array<u32>) {
  for (let i: u32 = 0; i < values.length; i++) {
    shards[i % 3] ^= values[i];
  }
}

// Two arrays, each with one operator of its own.
export function extentByGroup(groups: array<u32>, xs: array<i32>, lo: array<i32>, hi: array<i32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    const g = groups[i];
    lo[g] = min(lo[g], xs[i]);
    hi[g] = max(hi[g], xs[i]);
  }
}

//> setBits members=[0, 31, 33, 33, 64] words=[4, 0, 0] => words=[2147483653, 2, 1]
//> clearBits members=[0, 31, 33, 33] words=[4294967295, 7] => words=[2147483646, 5]
//> parityByShard values=[41247, 63661, 29873, 6782, 16606, 64134, 41814, 274, 14664, 41576, 16310, 47667, 27080, 41719,
//|   9247, 33829, 15111, 60517, 44158, 22886, 29541, 22578, 45148, 11079, 31526, 48995, 41592, 43858, 56464, 16951,
//|   33947, 49187, 31052, 38646, 60419, 65364, 28786, 58048, 2693, 7583, 51907, 23407, 8446, 36218, 4454, 31582, 52597,
//|   42306, 16778, 3279, 37584, 15520, 28638, 38282, 2304, 61405, 12655, 54997, 60359, 51494, 18341, 57489, 406, 40617,
//|   33403, 40386, 33272, 51053, 23616, 28607] shards=[1, 2, 3] => shards=[49695, 4940, 8585]
//> extentByGroup groups=[0, 1, 0, 1, 0] xs=[-5, 3, 8, -1, 2] lo=[100, 100, 100] hi=[-100, -100, -100]
//|   => lo=[-5, -1, 100] hi=[8, 3, -100]
