'use typeshade';

interface Cell {
  at: vec2i;
  isOn: bool;
}

declare const seen: storage<u32[]>;

@compute([2, 2])
export function visit(@builtin('global_invocation_id') id: vec3u) {
  seen[2 * id.y + id.x] = 1;
  const cell: Cell = { at: -vec2i(id.xy), isOn: id.x === 1 };
  if (id.y === 1) console.warn('cell', cell);
  console.log(f32(id.x) / 2, 'of', id.y);
}

@compute([64])
export function chatter(@builtin('global_invocation_id') id: vec3u) {
  seen[0] = 1;
  console.log(id.x);
}

export function settle(xs: f32[]) {
  let total = 0;
  for (const x of xs) total += x;
  console.log('total', total, xs[0]);
}
