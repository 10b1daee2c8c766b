"use typeshade";

interface Priced {
  price(): f32;
}

class Loaf implements Priced {
  constructor(public grams: f32) {}
  price(): f32 {
    return this.grams * 0.25;
  }
}

class Crate implements Priced {
  constructor(public bottles: u32, public deposit: f32) {}
  price(): f32 {
    return f32(this.bottles) * 2. + this.deposit;
  }
}

function cheaper<T extends Priced>(a: T, b: T): T {
  return a.price() <= b.price() ? a : b;
}

function either<T>(first: bool, a: T, b: T): T {
  return first ? a : b;
}

function wrapAt<T>(xs: array<T, 3>, i: i32): T {
  const picked: T = xs[((i % 3) + 3) % 3];
  return picked;
}

function endOf<T>(xs: array<T, 3>, front: bool): T {
  return either<T>(front, wrapAt<T>(xs, 0), wrapAt<T>(xs, -1));
}

function square<T extends number>(x: T): f32 {
  return f32(x * x);
}

// Never instantiated, so never emitted.
function unused<T>(x: T): T {
  return x;
}

export function shop(grams: f32, bottles: u32): vec2 {
  const loaf = cheaper(new Loaf(grams), new Loaf(40.));
  const drinks = cheaper(new Crate(bottles, 1.5), new Crate(6, 0.));
  return vec2(loaf.grams, drinks.price());
}

export function perType(first: bool): vec4 {
  const n = either<u32>(first, 7, 9);
  const v = either(first, vec2(1., 2.), vec2(3., 4.));
  return vec4(f32(n), v, either(first, 0.5, 1.5));
}

export function ends(ids: array<i32, 3>, front: bool): vec3 {
  const corners = array<vec2, 3>(vec2(1., 2.), vec2(3., 4.), vec2(5., 6.));
  return vec3(f32(endOf(ids, front)), endOf(corners, front));
}

export function squares(n: i32, x: f32): vec2 {
  return vec2(square(n), square(x));
}

//> shop grams=20 bottles=9 => [20, 12]
//> shop grams=80 bottles=2 => [40, 5.5]
//> perType first=true => [7, 1, 2, 0.5]
//> perType first=false => [9, 3, 4, 1.5]
//> ends ids=[-4, 5, 6] front=true => [-4, 1, 2]
//> ends ids=[-4, 5, 6] front=false => [6, 5, 6]
//> squares n=-12 x=1.5 => [144, 2.25]
