// The runtime as a host uses it. The tests are in `pages/behaviour`.

import { test } from 'node:test';
import { Project, needs, open, runEach, titleOf } from './harness.js';
import type { Machine } from './harness.js';

/** They need no browser. */
const PORTABLE = ['returns', 'classes', 'buffers'];

const PAGES: [Machine, string[]][] = [
  ['webgpu', ['everywhere', 'answers', ...PORTABLE, 'webgpu', 'fusing', 'traffic', 'drawing', 'sharing']],
  ['webgl2', ['everywhere', 'answers', ...PORTABLE, 'drawing']],
  ['cpu', ['everywhere', 'answers']],
];

await test('the runtime in Node', async (all) => {
  const project = new Project(all, 'behaviour');
  const server = await (
    await project.vite()
  ).createServer({ root: project.root, server: { middlewareMode: true, ws: false } });
  all.after(() => server.close());
  for (const name of [...PORTABLE, 'logs']) {
    for (const [exported, run] of Object.entries(await server.ssrLoadModule(`/src/${name}.page.ts`)))
      await all.test(titleOf(exported), () => run('cpu'));
  }
});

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
  await all.test('in development', async (one) => {
    await runEach(one, await open(one, await project.serve('dev', one), 'webgpu'), 'logs', 'webgpu');
  });
});
