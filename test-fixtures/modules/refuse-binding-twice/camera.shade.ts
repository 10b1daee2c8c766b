"use typeshade";

interface Lens {
  exposure: f32;
}

// Private, but a binding is never renamed, and the root has one of this name.
declare const settings: uniform<Lens>; //: error duplicate-name

export function exposed(x: f32): f32 {
  return x * settings.exposure;
}
