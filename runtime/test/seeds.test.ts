// The host programs beside the checkout, unchanged.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { Project, SHARED, call, needs, open } from './harness.js';
import type { Machine } from './harness.js';

const SEEDS = join(SHARED, 'seeds');
const MACHINES: Machine[] = ['webgpu', 'webgl2', 'cpu'];

interface Counts {
  uploads: number[];
  downloads: number[];
  dispatches: number[][];
  submissions: number;
  pipelines: Record<string, number>[];
  result: { report: unknown };
}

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
      if (machine === 'webgpu') await checkTraffic(one, page);
      if (machine === 'webgl2') await checkDraws(page);
    });
  }
});

async function checkDraws(page: Page): Promise<void> {
  const draws = (host: string): Promise<{ draws: (string | undefined)[]; uploaded: number; downloaded: number }> =>
    call(page, 'seeds', 'draws', host, 'run');
  const resident = await draws('host-resident');
  assert.deepEqual([...new Set(resident.draws)], ['decay', 'accumulate', 'sum']);
  assert.deepEqual([resident.uploaded, resident.downloaded], [1024, 1024 + 1]);
  // The second draw puts the logged writes in their places.
  assert.deepEqual((await draws('host-compute')).draws, ['scale', undefined]);
  assert.deepEqual((await draws('host-set-unique')).draws, []);
}

async function checkTraffic(all: TestContext, page: Page): Promise<void> {
  await all.test('a resident array goes up once, and comes back once', async () => {
    const { uploads, downloads, dispatches } = await call<Counts>(page, 'seeds', 'counts', 'host-resident', 'run');
    const large = (sizes: number[]): number[] => sizes.filter((size) => size > 256);
    assert.deepEqual([large(uploads), large(downloads)], [[4096], [4096]]);
    assert.equal(downloads.length, 2);
    assert.equal(dispatches.length, 8 * 2 + 2);
  });

  await all.test('the specialized entry is one dispatch and one submission', async () => {
    const counts = await call<Counts>(page, 'seeds', 'counts', 'host-compute', 'runSpecialized');
    const groups = [{ calls: ['scale'], fused: false, workgroupShapes: [[32, 1, 1]] }];
    assert.deepEqual(counts.result.report, { tier: 'webgpu', dispatches: 1, submissions: 1, groups });
    // The direct call comes first, and each of the two arrays that come back takes a submission.
    assert.deepEqual(counts.dispatches, [
      [5, 1, 1],
      [9, 1, 1],
    ]);
    assert.equal(counts.submissions, 4);
    assert.deepEqual(counts.pipelines, [{ WIDTH: 32, GAIN: 1 }]);
  });
}
