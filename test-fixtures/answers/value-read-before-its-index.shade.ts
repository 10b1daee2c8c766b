"use typeshade";

export function lane(k: i32): f32 {
  let v = vec3(1., 2., 3.);
  const next = (): i32 => {
    v = v * 10.;
    return k;
  };
  return v[next()] + v.x * 100.;
}

export function column(k: i32): vec2 {
  let m = mat2(1., 2., 3., 4.);
  const next = (): i32 => {
    m = m * 10.;
    return k;
  };
  return m[next()];
}

//> lane k=2 => 1003
//> column k=1 => [3, 4]
