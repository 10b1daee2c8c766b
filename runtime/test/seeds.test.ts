// The TypeShade project's own host programs, unchanged, where they lie beside the checkout.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Project, SHARED, call, needs, open } from './harness.js';
import type { Machine } from './harness.js';

const SEEDS = join(SHARED, 'seeds');
const MACHINES: Machine[] = ['webgpu', 'webgl2', 'cpu'];

await test('the seeds', needs(SEEDS), async (all) => {
  const project = new Project(all, 'seeds');
  for (const name of readdirSync(SEEDS).filter((it) => it.startsWith('host-')))
    project.copy(join(SEEDS, name), `src/${name}`);
  const expected: Record<string, Record<string, unknown>> = JSON.parse(
    readFileSync(join(SEEDS, 'expected.json'), 'utf8'),
  );

  await all.test('pass tsc --strict against their views', () => project.checkTypes());
  const url = await project.serve('built');

  for (const machine of MACHINES) {
    await all.test(`give the expected results on ${machine}`, async (one) => {
      const page = await open(one, url, machine);
      assert.equal(await call(page, 'seeds', 'tier'), machine);
      for (const [host, functions] of Object.entries(expected)) {
        for (const [name, want] of Object.entries(functions)) {
          const got = await call<{ report?: unknown }>(page, 'seeds', 'result', host, name);
          delete got.report;
          assert.deepEqual(got, want, `${host}: ${name}`);
        }
      }
    });
  }
});
