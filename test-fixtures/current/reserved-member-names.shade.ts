"use typeshade";

// WGSL or GLSL reserves each of these names. The host still sees them as written.
interface filter {
  target: i32;
  move: i32;
  half: f32;
}

function pass(self: filter, active: bool): void {
  if (active) self.target += self.move;
  self.half /= 2;
}

export function advance(target: i32, active: bool): filter {
  const patch: filter = { target, move: 3, half: 5 };
  pass(patch, active);
  return patch;
}

//> advance target=4 active=true @tolerance=1e-05 => {"target": 7, "move": 3, "half": 2.5}
//> advance target=-1 active=false @tolerance=1e-05 => {"target": -1, "move": 3, "half": 2.5}
