import { expect, test } from 'vitest';
import { Particle, advance } from './swarm.shade.ts';

// Node has no GPU, so the shader runs on the CPU here.
test('a particle at rest falls towards the centre', async () => {
  const particle = new Particle();
  particle.position = [0.5, 0];
  const particles = [particle];
  await advance(particles, [0, 0], 0.1);
  expect(particles[0].position[0]).toBeLessThan(0.5);
  expect(particles[0].position[1]).toBe(0);
});
