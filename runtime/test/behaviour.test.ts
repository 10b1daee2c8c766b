// The runtime as a host uses it. The tests are in `pages/behaviour`.

import { test } from 'node:test';
import { Project, needs, open, runEach } from './harness.js';
import type { Machine } from './harness.js';

const PAGES: [Machine, string[]][] = [
  ['webgpu', ['everywhere', 'answers', 'webgpu', 'fusing', 'traffic']],
  ['webgl2', ['everywhere', 'answers']],
  ['cpu', ['everywhere', 'answers']],
];

await test('the runtime', needs(), async (all) => {
  const project = new Project(all, 'behaviour');
  await all.test('has views that take right calls, and refuse wrong ones', () => project.checkTypes());
  const url = await project.serve('built');
  for (const [machine, names] of PAGES) {
    await all.test(`on ${machine}`, async (one) => {
      const page = await open(one, url, machine);
      for (const name of names) await runEach(one, page, name, machine);
    });
  }
});
