"use typeshade";

let count: i32 = 0;

function next(): i32 {
  count += 1;
  return count;
}

//> earlierOperands => [0, 1, 1, 2]
export function earlierOperands(): vec4i {
  return vec4i(count, next(), count, next());
}

//> oldValueFirst => 11
export function oldValueFirst(): i32 {
  count = 10;
  count += next() - 10;
  return count;
}

//> indexBeforeValue => [1, 0, 0]
export function indexBeforeValue(): array<i32, 3> {
  const xs = array<i32, 3>();
  xs[count] = next();
  return xs;
}

//> shortCircuit go=false => 10
//> shortCircuit go=true => 1
export function shortCircuit(go: bool): i32 {
  const both = go && next() > 0;
  const picked = go ? 0 : next() * 9;
  return count + picked + i32(both && false);
}

//> conditionEachTrip => 43
export function conditionEachTrip(): i32 {
  let trips: i32 = 0;
  for (let i: i32 = 0, j: i32 = 9; next() < 4; i++, j--) {
    if (i === 1) continue;
    trips += i + j - 8;
  }
  return count * 10 + trips + 1;
}

function stepsToOne(start: u32): u32 {
  let steps: u32 = 0;
  for (let n = start; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : n * 3 + 1;
  return steps;
}

// From 0 the loop never ends, so the arm must not run.
//> guardedLoop n=0 => 0
//> guardedLoop n=6 => 8
export function guardedLoop(n: u32): u32 {
  return n > 0 ? stepsToOne(n) : 0;
}

//> loggedArgument => 1
export function loggedArgument(): i32 {
  console.log("next", next());
  return count;
}

//> swizzleStores => [12, 8, 3, 9]
export function swizzleStores(): vec4 {
  let v = vec4(1, 2, 3, 4);
  v.xw = v.wx;
  v.yx *= vec2(4, 3);
  v.wz[count] = 9;
  return v;
}
