// The example application, built by its own scripts.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CHECKOUT, Project, needs, open, run } from './harness.js';

/** How many colours a picture has, and how many of its pixels are mostly blue. It runs in the page. */
async function colours(png: number[]): Promise<{ distinct: number; blueShare: number }> {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
  context.drawImage(image, 0, 0);
  const words = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
  const blue = words.filter((word) => ((word >> 16) & 255) > (word & 255) + 50);
  return { distinct: new Set(words).size, blueShare: blue.length / words.length };
}

await test('the example', needs(), async (all) => {
  const project = new Project(all);
  for (const name of ['index.html', 'package.json', 'tsconfig.json', 'vite.config.js', 'src']) {
    project.copy(join(CHECKOUT, 'examples/ripples', name), name);
  }
  run(project.root, 'npm', 'run', 'build');
  const url = await project.serve('built');
  for (const machine of ['webgpu', 'cpu'] as const) {
    await all.test(`draws ripples on ${machine}`, async (one) => {
      const page = await open(one, url, machine);
      await page.getByText(new RegExp(`Frame ([3-9]\\d|\\d{3,}), on ${machine}`)).waitFor({ timeout: 120_000 });
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `ripples-${machine}.png`) });
      const { distinct, blueShare } = await page.evaluate(
        colours,
        Array.from(await page.locator('canvas').screenshot()),
      );
      assert.ok(distinct > 400 && blueShare > 0.9, `${distinct} colours, ${blueShare} blue`);
    });
  }
});
