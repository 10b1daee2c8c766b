"use typeshade";
"enable f16";

// The directive is accepted, but it brings no type.
export function halfPrecision(x: f16): f32 { //: error unknown-type
  return 1.;
}

export function otherMethod(x: f32): void {
  console.assert(x > 0.); //: error unsupported
}

export function tableColumns(p: vec2): void {
  console.table(p, p); //: error unsupported
}

export function tableOfText(): void {
  console.table("positions"); //: error unsupported
}

export function builtText(x: f32): void {
  console.log(`x is ${x}`); //: error host-statement
}

export function packTooFew(c: vec2): u32 {
  return pack4x8unorm(c); //: error math-argument
}

export function signedPack(v: vec4i): i32 {
  return pack4xI8(v); //: error type-mismatch
}
