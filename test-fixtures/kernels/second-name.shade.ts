"use typeshade";

interface Seed {
  age: u32;
}

export function sprout(before: array<Seed>, after: array<Seed>) {
  for (let i: u32 = 0; i < after.length; i++) { //: warning read-own-element "through a second name"
    const next = before[i];
    next.age += before[0].age;
    after[i] = next;
  }
}
