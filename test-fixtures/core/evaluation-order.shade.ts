"use typeshade";

// Every host call starts with a fresh `counter`.
let counter: i32 = 1;

function bump(): i32 {
  counter *= 2;
  return counter;
}

function bumpIsLarge(): bool {
  return bump() > 100;
}

function digits(a: i32, b: i32, c: i32): i32 {
  return a * 100 + b * 10 + c;
}

export function operands(): vec3i {
  const readFirst = counter + bump();
  const callFirst = bump() - counter;
  return vec3i(readFirst, callFirst, bump() - bump());
}

export function callArguments(): i32 {
  return digits(bump(), counter, bump());
}

// Only the arm that is taken runs.
export function oneArm(c: bool): vec2i {
  const picked: i32 = c ? bump() : -1;
  return vec2i(picked, counter);
}

export function shortCircuit(c: bool): vec3i {
  const both = c && bumpIsLarge();
  const afterAnd = counter;
  const either = c || bumpIsLarge();
  return vec3i(afterAnd, counter, i32(both) + 2 * i32(either));
}

export function droppedResults(): i32 {
  bump();
  _ = bump();
  const unused = bump();
  max(counter, 3);
  return counter;
}

// The condition runs again before each trip.
export function inCondition(limit: i32): vec2i {
  let trips: i32 = 0;
  while (bump() < limit) {
    trips++;
  }
  return vec2i(trips, counter);
}

// An `else if` condition runs only when it is reached.
export function inElseIf(skip: bool): i32 {
  if (skip) {
    return counter;
  } else if (counter + bump() === 3) {
    return counter * 10;
  }
  return -1;
}

//> operands => [3, 0, -8]
//> callArguments => 224
//> oneArm c=true => [2, 2]
//> oneArm c=false => [-1, 1]
//> shortCircuit c=true => [2, 2, 2]
//> shortCircuit c=false => [1, 2, 0]
//> droppedResults => 8
//> inCondition limit=50 => [5, 64]
//> inElseIf skip=true => 1
//> inElseIf skip=false => 20
