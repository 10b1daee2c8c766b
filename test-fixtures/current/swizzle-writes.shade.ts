"use typeshade";

class Sprite {
  tint: vec4 = vec4(1, 2, 3, 4);
}

function halveColour(sprite: Sprite): void {
  sprite.tint.rgb *= 0.5;
}

export function assigned(c: vec4, p: vec2): vec4 {
  let out = c;
  out.wy = p;
  return out;
}

// Every old component is read before one is written.
export function crossed(v: vec3): vec3 {
  let d = v;
  d.xy = d.yx;
  d.zx -= d.xz;
  return d;
}

export function inObject(): vec4 {
  const sprite = new Sprite();
  halveColour(sprite);
  return sprite.tint;
}

export function inElement(i: u32): array<vec3i, 2> {
  const cells: array<vec3i, 2> = [vec3i(1, 2, 3), vec3i(4, 5, 6)];
  cells[i].xz += vec2i(10, 20);
  return cells;
}

//> assigned c=[1, 2, 3, 4] p=[8, 9] => [1, 9, 3, 8]
//> crossed v=[1, 2, 7] => [-5, 1, 5]
//> inObject => [0.5, 1, 1.5, 4]
//> inElement i=1 => [[1, 2, 3], [14, 5, 26]]
