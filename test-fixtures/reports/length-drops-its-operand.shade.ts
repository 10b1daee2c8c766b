"use typeshade";
// The length of a sized array is a constant, but the calls in its operand still run.

let draws: i32 = 0;
function deal(): array<f32, 2> { draws += 1; return [1., 2.]; }
export function once(): i32 {
  const size = deal().length;
  return size * 10 + draws;
}
export function inCondition(): i32 {
  let trips: i32 = 0;
  const size = (): i32 => deal().length;
  for (let n = 0; n < size(); n++) trips += 1;
  return trips * 10 + draws;
}

//> once => 21
//> inCondition => 23
