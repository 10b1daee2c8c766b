import { draw, zeros } from 'typeshade/runtime';
import { Particle, advance, corner, glow, scatter } from './swarm.shade.ts';

const canvas = document.querySelector('canvas')!;
// It stays on the GPU: `advance` writes it there, and `corner` reads it there.
const swarm = zeros(Particle, 20_000);
let centre: [number, number] = [0, 0];

canvas.onpointermove = ({ offsetX, offsetY }) => {
  centre = [(2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight];
};

async function frame(): Promise<void> {
  advance(swarm, centre, 1 / 120);
  await draw(canvas, {
    vertex: corner,
    fragment: glow,
    bindings: { swarm },
    vertices: 4,
    instances: swarm.length,
    topology: 'triangle-strip',
    blend: 'add',
  });
  requestAnimationFrame(frame);
}

scatter(swarm);
requestAnimationFrame(frame);
