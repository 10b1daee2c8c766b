// Comments may stand above the directive, and no line here has a semicolon.
'use typeshade'

type Seconds = f32 & { readonly __brand: 's' }
type Colour = vec3
type Tint = Colour
type Quadrant = 0 | 1 | 2 | 3

interface Segment {
  head: vec2
  tail: vec2
}

let calls: u32

function corners(): array<vec2, 3> {
  calls++
  return [vec2(1., 2.), vec2(3., 4.), vec2(5., 6.)]
}

export function fade(c: Tint, age: Seconds): Colour {
  const rate = 0.5 as const
  return c * (1. - age * rate)
}

export function opposite(q: Quadrant): i32 {
  return (q + 2) % 4
}

export function claims(x: f32): f32 {
  const s = { head: vec2(x), tail: <vec2>vec2(1., 2.) } satisfies Segment
  return s.head.x + (s.tail.y as f32)
}

export function objectPatterns(s: Segment): vec4 {
  const { head: { x, y: rise }, tail } = s
  let { yx } = tail * 2.
  yx.x += 1.
  return vec4(x, rise, yx)
}

// The source is evaluated once.
export function arrayPatterns(): vec4 {
  const [first, , { y }] = corners()
  return vec4(first, y, f32(calls))
}

export function assignedOnEveryPath(k: i32): f32 {
  let weight: f32
  if (k < 0) {
    return 0.
  } else if (k === 0) {
    weight = 1.
  } else {
    weight = 0.5
  }
  return weight
}

//> fade c=[1, 2, 4] age=0.5 => [0.75, 1.5, 3]
//> opposite q=3 => 1
//> claims x=5 => 7
//> objectPatterns s={"head": [1, 2], "tail": [3, 4]} => [1, 2, 9, 6]
//> arrayPatterns => [1, 2, 6, 1]
//> assignedOnEveryPath k=-1 => 0
//> assignedOnEveryPath k=0 => 1
//> assignedOnEveryPath k=3 => 0.5
