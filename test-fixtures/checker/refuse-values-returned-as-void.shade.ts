"use typeshade";

// These take their type from their place, and a result of `void` gives them none.

export function object(): void {
  return { colour: vec4() }; //: error unknown-name
}

export function list(): void {
  return [1, 2]; //: error type-mismatch
}

export function arrow(): void {
  return (x: f32) => x; //: error unsupported
}

export function text(): void {
  return "a"; //: error unsupported
}
