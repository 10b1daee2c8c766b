"use typeshade";

export function compound(principal: f64, rate: f64, periods: u32): f64 {
  let balance = principal;
  for (let p: u32 = 0; p < periods; p++) {
    balance += balance * rate;
  }
  return balance;
}

// In f32 the total never moves.
export function trickle(start: f64, drop: f32, drops: u32): f64 {
  let total = start;
  for (let k: u32 = 0; k < drops; k++) {
    total += drop;
  }
  return total - start;
}

// sin and cos promise fewer bits than the arithmetic does.
export function phase(angle: f64): vec2f64 {
  return vec2f64(cos(angle), sin(angle));
}

//> compound principal=250000.01 rate=0.0003125 periods=24 @tolerance=1e-11 => 251881.7638237807
//> trickle start=100000000 drop=0.25 drops=1000 => 250
//> phase angle=100.123456789 @tolerance=1e-09 => [0.9181112586593253, -0.3963227431311373]
//> phase angle=-37.000001234 @tolerance=1e-09 => [0.7654148460708189, 0.6435371888355673]
