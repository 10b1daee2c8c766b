"use typeshade";

//> cube xs=[-2, 3, -0.5] => xs=[-8, 27, -0.125]
export function cube(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = xs[i] ** 3;
}

//> raise xs=[-2, 3, 0, -1, "-Infinity"] y=3 => xs=[-8, 27, 0, -1, "-Infinity"] @tolerance=1e-5
//> raise xs=[-2, 4, 0, -1, "-Infinity"] y=-2 => xs=[0.25, 0.0625, "Infinity", 1, 0] @tolerance=1e-5
//> raise xs=[-2, 0, "NaN"] y=0 => xs=[1, 1, 1]
//> raise xs=[-4, 4, 0, "NaN"] y=0.5 => xs=["NaN", 2, 0, "NaN"] @tolerance=1e-5
//> raise xs=[-1, -0.5] y=1e10 => xs=[1, 0]
export function raise(xs: array<f32>, y: f32) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.pow(xs[i], y);
}

//> constantPowers x=-2 => [4, -32, -0.5, 1, -8, -1, 0.25] @tolerance=1e-5
export function constantPowers(x: f32): array<f32, 7> {
  return [x ** 2, x ** 5, x ** -1, x ** 0, (-2.) ** 3, (x / 2) ** 101, 2 ** x];
}

//> lanePowers vs=[[-3, -3, 4]] => vs=[[-18, -54, 66]] @tolerance=1e-5
export function lanePowers(vs: array<vec3>) {
  for (let i = 0; i < vs.length; i++) vs[i] = vs[i] ** vec3(2, 3, 0.5) + vs[i] ** vec3(3);
}

//> roots xs=[-8, 27, -0.001, 0, "-Infinity", 1e30] => xs=[-2, 3, -0.1, 0, "-Infinity", 1e10] @tolerance=3e-7
export function roots(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.cbrt(xs[i]);
}

//> squash xs=[50, 100, -100, "Infinity"] => xs=[1, 1, -1, 1]
//> squash xs=[0.5, -9] => xs=[0.462117157, -1] @tolerance=1e-5
export function squash(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.tanh(xs[i]);
}

// Each is divided by its argument, so that the tolerance is relative.
//> nearZero vs=[[1e-10, 1e-10], [-3e-6, -3e-6], [-0.49, -0.49], [0.75, 0.75]] @tolerance=2e-6
//|   => vs=[[1, 1], [1.0000015, 0.9999985], [1.37417256, 0.79055838], [0.74615438, 1.48933336]]
export function nearZero(vs: array<vec2>) {
  for (let i = 0; i < vs.length; i++) vs[i] = vec2(Math.log1p(vs[i].x), Math.expm1(vs[i].y)) / vs[i];
}

//> inverses vs=[[1e30, -1e30, 1e30], [1e4, -1e4, 1e4]] @tolerance=1e-5
//|   => vs=[[69.7707, -69.7707, 69.7707], [9.9034876, -9.9034876, 9.9034876]]
export function inverses(vs: array<vec3>) {
  for (let i = 0; i < vs.length; i++) vs[i] = vec3(asinh(vs[i].xy), acosh(vs[i].z));
}

//> outsideDomain vs=[[0, 0, -1, -1], [-2, 0.5, 2, -2], [4, 1, 0, 0]] @tolerance=1e-5
//|   => vs=[["-Infinity", "NaN", "-Infinity", "-Infinity"], ["NaN", "NaN", "NaN", "NaN"], [2, 0, 0, 0]]
export function outsideDomain(vs: array<vec4>) {
  for (let i = 0; i < vs.length; i++) vs[i] = vec4(log2(vs[i].x), acosh(vs[i].y), atanh(vs[i].z), Math.log1p(vs[i].w));
}

//> edges vs=[[-89, -89, 0], [-1, -1, -1]] @tolerance=1e-4
//|   => vs=[[-2.2448064e38, 2.2448064e38, 0], [-1.1752012, 1.5430806, -2.3561945]]
export function edges(vs: array<vec3>) {
  for (let i = 0; i < vs.length; i++) vs[i] = vec3(sinh(vs[i].x), cosh(vs[i].y), atan2(vs[i].z, vs[i].z));
}

//> hypotenuses vs=[[1, 0], [1e30, 0], [1e-30, 0]] => vs=[[5, 3], [5, 3], [5, 3]] @tolerance=1e-5
export function hypotenuses(vs: array<vec2>) {
  for (let i = 0; i < vs.length; i++) {
    const unit = vs[i].x;
    vs[i] = vec2(Math.hypot(3 * unit, -4 * unit), Math.hypot(unit, 2 * unit, 2 * unit)) / unit;
  }
}

const REACH: override<f32> = 2.;
declare const out: storage<array<f32>, "read_write">;

//> capped out=[0, 0, 0] => out=[4, 4, 4]
//> capped out=[0, 0, 0] @constants={"REACH": 3e38} => out=[100, 100, 100]
@compute([1])
export function capped(): void {
  out[0] = min(REACH * REACH, 100.);
  out[1] = min(REACH / 0.5, 100.);
  out[2] = min((vec2(REACH) + vec2(REACH)).y, 100.);
}
