"use typeshade";

// A loop keeps the array that it started on, and sees writes into it.

interface Bag {
  items: array<u32, 3>;
}

export function replaced(): u32 {
  let digits: array<u32, 3> = [1, 2, 3];
  let seen: u32 = 0;
  for (const digit of digits) {
    digits = [7, 8, 9];
    seen = seen * 10 + digit;
  }
  return seen * 10 + digits[0];
}
//> replaced => 1237

export function holderReplaced(): u32 {
  let bag: Bag = { items: [1, 2, 3] };
  let seen: u32 = 0;
  bag.items.forEach((item) => {
    bag = { items: [7, 8, 9] };
    seen = seen * 10 + item;
  });
  return seen;
}
//> holderReplaced => 123

export function writtenInto(): u32 {
  let digits: array<u32, 3> = [1, 2, 3];
  let seen: u32 = 0;
  for (const digit of digits) {
    digits[2] = 9;
    seen = seen * 10 + digit;
  }
  return seen;
}
//> writtenInto => 129
