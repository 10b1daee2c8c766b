"use typeshade";

interface Cell {
  x: i32;
  y: i32;
}

// A key is a u32, an i32, an f32 or a union of string literals.
export function byVector(xs: array<u32>, seen: Set<vec2i>) {} //: error collection-key

export function byStruct(xs: array<u32>, seen: Map<Cell, u32>) {} //: error collection-key

export function byOpenString(xs: array<u32>, seen: Set<string>) {} //: error collection-key

export function byFlag(xs: array<u32>, seen: Map<bool, u32>) {} //: error collection-key

export function byDouble(xs: array<u32>, seen: Set<f64>) {} //: error collection-key

// A Set or a Map is a parameter of a kernel function, and nothing else.
function inHelper(seen: Set<u32>): void {} //: error collection-use

// With no array parameter, this is not a kernel function.
export function withoutArray(seen: Set<u32>): void {} //: error collection-use

interface Index {
  places: Map<u32, u32>; //: error collection-use
}

// An interface is checked only once something mentions it.
function consult(index: Index): void {}
