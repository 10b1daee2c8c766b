"use typeshade";

// A declaration hides the built-in of its name. `Math` and the operators still reach the built-in.
const E: f32 = 200.;

function pow(base: f32, times: f32): f32 {
  return base * times;
}

function step(position: i32): i32 {
  return position + 2;
}

function floor(height: f32): f32 {
  return height / 4. + 1.;
}

export function threePowers(x: f32): vec3 {
  return vec3(pow(x, 3.), Math.pow(x, 3.), x ** 3.);
}

export function walk(position: i32): i32 {
  return step(step(position));
}

export function storeys(height: f32): vec3 {
  return vec3(floor(height), Math.floor(height), mod(height, 4.));
}

// Constant arguments are not folded as the built-in.
export function constantArguments(): vec4 {
  return vec4(pow(-2., 3.), floor(2.), E, Math.E);
}

//> threePowers x=2 @tolerance=0.001 => [6, 8, 8]
//> walk position=1 => 5
//> storeys height=9.5 @tolerance=1e-05 => [3.375, 9, 1.5]
//> constantArguments @tolerance=1e-05 => [-6, 1.5, 200, 2.7182817]
