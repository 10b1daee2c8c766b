"use typeshade";

declare const weights: storage<array<f32>, "read">;
const UP = vec3(0., 1., 0.);

function bump(@inout x: f32): void {
  x += 1.;
}

function refused(v: vec3, x: f32): void {
  const k = x;
  k = 2.; //: error read-only-write "declare it with `let`"
  const copy = v;
  copy.x = 1.; //: error read-only-write
  v.x = 1.; //: error assign-target "is a copy"
  UP.y = 2.; //: error read-only-write "a constant"
  weights[0] = 1.; //: error read-only-write "read-only storage"
  let w = v;
  w.xx = vec2(1.); //: error assign-target "repeats"
  w++; //: error assign-target
  bump(w.x); //: error reference "component"
  bump(x); //: error reference "is a copy"
  x + 1.; //: error unsupported "not used"
}

function accepted(v: vec3): vec3 {
  const built = vec3(0.);
  built.x = 1.;
  v = v * 2.;
  v.y = 0.;
  return built + v;
}
