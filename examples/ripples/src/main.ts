import { createDevice } from 'typeshade/runtime';
import { HEIGHT, WIDTH, advance, drop, paint } from './pond.shade.ts';

const canvas = document.querySelector('canvas')!;
const status = document.querySelector('output')!;

const device = await createDevice();
const now = device.array(WIDTH * HEIGHT, 'f32');
const before = device.array(WIDTH * HEIGHT, 'f32');

function splash(x: number, y: number): void {
  drop(now, [x * WIDTH, y * HEIGHT]);
  drop(before, [x * WIDTH, y * HEIGHT]);
}

canvas.addEventListener('pointerdown', (event) => {
  splash(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight);
});

for (let frame = 0; ; frame++) {
  if (frame % 12 === 0) splash((0.4 + frame * 0.0515) % 1, (0.5 + frame * 0.0629) % 1);
  // These calls only queue, and the arrays never leave the device.
  advance(now, before);
  advance(before, now);
  await paint(canvas, { water: now });
  status.value = `Frame ${frame}, on ${device.tier}.`;
  await new Promise(requestAnimationFrame);
}
