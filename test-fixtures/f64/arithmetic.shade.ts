"use typeshade";

export function fourOperations(a: f64, b: f64): vec4f64 {
  return vec4f64(a + b, a - b, a * b, a / b);
}

export function hypotenuse(a: f64, b: f64): f64 {
  return sqrt(a * a + b * b);
}

// The large terms cancel, and f32 leaves nothing of the answer.
export function determinant2(a: f64, b: f64, c: f64, d: f64): f64 {
  return a * d - b * c;
}

export function nextOffset(bytes: f64, chunk: f32): f64 {
  let at = bytes;
  at += chunk;
  at *= 2.;
  at++;
  at -= bytes;
  return -at;
}

//> fourOperations a=12345.678901234 b=-0.987654321012 @tolerance=1e-12
//|   => [12344.691246912987, 12346.666555555012, -12193.26311263044, -12499.9998871913]
//> fourOperations a=100000000.5 b=3 @tolerance=1e-12 => [100000003.5, 99999997.5, 300000001.5, 33333333.5]
//> hypotenuse a=1234567.891 b=7654321.987 @tolerance=1e-12 => 7753244.672919836
//> determinant2 a=1000001 b=1000003 c=999999 d=1000001 => 4
//> nextOffset bytes=5000000001 chunk=48 @tolerance=1e-12 => -5000000098
