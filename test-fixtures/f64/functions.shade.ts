"use typeshade";

const TURN: f64 = 2 * Math.PI;

//> arithmetic a=98765.4321012345 b=-0.00123456789012 @tolerance=1e-13
//|   => [98765.43086666662, -121.9326311260112, -80000000.72222395, 314.26968053128275]
//> arithmetic a=98765.4321012345 b=-0.00123456789012 @tolerance=1e-13 @fp64="integer"
//|   => [98765.43086666662, -121.9326311260112, -80000000.72222395, 314.26968053128275]
export function arithmetic(a: f64, b: f64): vec4f64 {
  return vec4f64(a + b, a * b, a / b, sqrt(a));
}

//> wholes x=4000000000.5 @tolerance=0 => [4000000000, 0.5, 4000000000, 4000000000.5]
//> wholes x=4000000000.5 @tolerance=0 @fp64="integer" => [4000000000, 0.5, 4000000000, 4000000000.5]
//> wholes x=-4000000001.5 @tolerance=0 => [-4000000002, 0.5, -4000000002, 4000000001.5]
//> wholes x=-4000000001.5 @tolerance=0 @fp64="integer" => [-4000000002, 0.5, -4000000002, 4000000001.5]
//> wholes x=-0.25 @tolerance=0 => [-1, 0.75, 0, 0.25]
//> wholes x=-0.25 @tolerance=0 @fp64="integer" => [-1, 0.75, 0, 0.25]
export function wholes(x: f64): vec4f64 {
  return vec4f64(floor(x), fract(x), round(x), abs(x));
}

//> circle turns=0.1 @tolerance=1e-11 => [0.8090169943749475, 0.5877852522924731]
//> circle turns=0.1 @tolerance=1e-11 @fp64="integer" => [0.8090169943749475, 0.5877852522924731]
//> circle turns=0.3 @tolerance=1e-11 => [-0.30901699437494734, 0.9510565162951536]
//> circle turns=0.3 @tolerance=1e-11 @fp64="integer" => [-0.30901699437494734, 0.9510565162951536]
//> circle turns=-12.45 @tolerance=1e-11 => [-0.9510565162951532, -0.3090169943749486]
//> circle turns=-12.45 @tolerance=1e-11 @fp64="integer" => [-0.9510565162951532, -0.3090169943749486]
//> circle turns=100.7 @tolerance=1e-11 => [-0.3090169943750013, -0.9510565162951361]
//> circle turns=100.7 @tolerance=1e-11 @fp64="integer" => [-0.3090169943750013, -0.9510565162951361]
export function circle(turns: f64): vec2f64 {
  return vec2f64(cos(turns * TURN), sin(turns * TURN));
}

//> order a=3000000001 b=3000000002 => [true, false, false, true]
//> order a=3000000001 b=3000000002 @fp64="integer" => [true, false, false, true]
export function order(a: f64, b: f64): vec4b {
  return vec4b(a < b, a >= b, a === b, min(a, b) !== max(a, b));
}
