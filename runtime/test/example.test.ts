// The example applications, built by their own scripts. `newcomer.test.ts` has the particles.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import { CHECKOUT, Project, needs, open, run } from './harness.js';
import { coloursOf } from './pictures.js';

function serve(until: TestContext, example: string): Promise<string> {
  const project = new Project(until);
  for (const name of ['index.html', 'package.json', 'tsconfig.json', 'vite.config.js', 'src']) {
    project.copy(join(CHECKOUT, 'examples', example, name), name);
  }
  run(project.root, 'npm', 'run', 'build');
  return project.serve('built');
}

await test('the ripples', needs(), async (all) => {
  const url = await serve(all, 'ripples');
  for (const machine of ['webgpu', 'cpu'] as const) {
    await all.test(`are drawn on ${machine}`, async (one) => {
      const page = await open(one, url, machine);
      await page.getByText(new RegExp(`Frame ([3-9]\\d|\\d{3,}), on ${machine}`)).waitFor({ timeout: 120_000 });
      const { distinct, blueShare } = await coloursOf(page, `ripples-${machine}`);
      assert.ok(distinct > 400 && blueShare > 0.9, `${distinct} colours, ${blueShare} blue`);
    });
  }
});

await test('the filters', needs(), async (all) => {
  const url = await serve(all, 'filters');
  for (const machine of ['webgpu', 'webgl2'] as const) {
    await all.test(`take the grain away on ${machine}`, { timeout: 120_000 }, async (one) => {
      const page = await open(one, url, machine);
      const waitForColours = async (name: string, fits: (distinct: number) => boolean): Promise<number> => {
        const { distinct } = await coloursOf(page, `filters-${name}-${machine}`);
        return fits(distinct) ? distinct : waitForColours(name, fits);
      };
      const halved = await waitForColours('half', (distinct) => distinct > 50_000);
      await page.locator('canvas').hover({ position: { x: 0, y: 0 } });
      assert.ok((await waitForColours('whole', (distinct) => distinct < halved * 0.6)) > 1000);
    });
  }
});
