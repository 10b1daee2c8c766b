"use typeshade";

// By algebra each loss is zero, which is the answer of a driver that sees through the emulation.
// A pair holds 1e10 + 1e-10, which a real double does not.

//> sumLoss a=10000000000 b=1e-10 @tier="webgpu" @tolerance=1e-06 => 1.000000013351432
//> sumLoss a=10000000000 b=1e-10 @tier="webgpu" @tolerance=1e-06 @fp64="integer" => 1.000000013351432
//> sumLoss a=16777216 b=-0.25 @tolerance=1e-06 => -2500000000
//> sumLoss a=16777216 b=-0.25 @tolerance=1e-06 @fp64="integer" => -2500000000
export function sumLoss(a: f32, b: f32): f32 {
  const exact = f64(a) + f64(b);
  return f32(exact - f32(exact)) * 1e10;
}

//> product a=16777215 b=16777213 @tolerance=0 => 281474909601795
//> product a=16777215 b=16777213 @tolerance=0 @fp64="integer" => 281474909601795
//> product a=-4097 b=8191.5 @tolerance=0 => -33560575.5
//> product a=-4097 b=8191.5 @tolerance=0 @fp64="integer" => -33560575.5
export function product(a: f32, b: f32): f64 {
  return f64(a) * f64(b);
}

// A driver may regroup a product with a constant, or fuse one into a sum.
//> constantFactor a=16777215 d=1 @tolerance=0 => [68736249855, 281474943156225]
//> constantFactor a=16777215 d=1 @tolerance=0 @fp64="integer" => [68736249855, 281474943156225]
export function constantFactor(a: f32, d: f64): vec2f64 {
  return vec2f64(f64(a) * 4097, d + a * a);
}

//> wholeQuotients a=6 b=3 @tolerance=0 => [2, 6]
//> wholeQuotients a=6 b=3 @tolerance=0 @fp64="integer" => [2, 6]
//> wholeQuotients a=49000147 b=49 @tolerance=0 => [1000003, 49000147]
//> wholeQuotients a=49000147 b=49 @tolerance=0 @fp64="integer" => [1000003, 49000147]
export function wholeQuotients(a: f64, b: f64): vec2f64 {
  return vec2f64(floor(a / b), floor(sqrt(a * a)));
}
