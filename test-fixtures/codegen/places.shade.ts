"use typeshade";

class Counter {
  total: u32 = 0;
  add(amount: u32): u32 {
    this.total += amount;
    return this.total;
  }
}

interface Pair {
  left: Counter;
  right: Counter;
}

declare const stored: storage<array<Counter>, "read_write">;
let shared: workgroup<array<Counter, 2>>;
let own: Counter;

function addTwice(counter: Counter, amount: u32): void {
  counter.add(amount);
  counter.add(amount);
}

function swap(@inout a: u32, @inout b: u32): void {
  [a, b] = [b, a];
}

// One method reaches storage, workgroup memory, a module variable, a local and a part of one.
//> everySpace stored=[{"total": 1}, {"total": 2}, {"total": 0}]
//|   => stored=[{"total": 7}, {"total": 22}, {"total": 1234}]
@compute([1])
export function everySpace(@builtin("local_invocation_index") lane: u32): void {
  const local = new Counter();
  const pair: Pair = { left: new Counter(), right: new Counter() };
  addTwice(stored[lane + 1], 10);
  addTwice(shared[lane], 500);
  addTwice(own, 100);
  addTwice(local, 15);
  addTwice(pair.right, 2);
  let seven: u32 = 7;
  swap(seven, stored[lane].total);
  stored[2].total = shared[lane].total + own.total + local.total + pair.right.total * seven;
}

//> writtenParameter n=4 v=[1, 2] => [5, 8]
export function writtenParameter(n: f32, v: vec2): vec2 {
  n += 1;
  v = v * 4;
  const built = vec2(0, 0);
  built.x = n;
  built.y = v.y;
  return built;
}

declare const slot: storage<atomic<u32>, "read_write">;

//> exchange slot=5 => slot=16
@compute([1])
export function exchange(): void {
  let outcome = atomicCompareExchangeWeak(slot, 4, 9);
  if (!outcome.exchanged) atomicAdd(slot, outcome.old_value + 6);
}
