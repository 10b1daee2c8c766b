// The Vite plugin, as a developer meets it.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Project, needs, open } from './harness.js';

const GAIN = '"use typeshade";\nexport function gain(): f32 {\n  return 2.;\n}\n';
const TONE = `"use typeshade";
import { gain } from "./gain.shade.ts";

declare const out: storage<array<f32>, "read_write">;

export function louder(x: f32): f32 {
  return x * gain();
}

@compute([1])
export function fill() {
  out[0] = gain();
}
`;

await test('the Vite plugin', needs(), async (all) => {
  const project = new Project(all);
  const read = (path: string): string => readFileSync(join(project.root, path), 'utf8');
  const build = async (): Promise<unknown> => (await project.vite()).build({ root: project.root, logLevel: 'silent' });
  project.write('index.html', '<link rel="icon" href="data:,"><script type="module" src="/src/main.ts"></script>');
  project.write(
    'src/main.ts',
    "import { louder } from './tone.shade.ts';\ndocument.body.textContent = `is ${louder(3)}`;",
  );
  project.write('src/tone.shade.ts', TONE);
  project.write('src/gain.shade.ts', GAIN);

  await all.test('follows edits of an imported shader, and shows its errors in the overlay', async (one) => {
    const page = await open(one, await project.serve('dev', one), 'cpu');
    await page.getByText('is 6').waitFor();
    assert.match(read('src/tone.shade.typeshade.ts'), /function louder\(x: number\): number/);

    project.write('src/gain.shade.ts', GAIN.replace('2.', '5.'));
    await page.getByText('is 15').waitFor();

    project.write('src/gain.shade.ts', GAIN.replace('2.', 'true'));
    const overlay = page.locator('vite-error-overlay');
    assert.match(await overlay.locator('.message-body').innerText(), /TS8003/);
    assert.match(await overlay.locator('.file').innerText(), /gain\.shade\.ts:3:10/);
    assert.match(await overlay.locator('.frame').innerText(), /return true;/);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, 'overlay.png') });

    project.write('src/gain.shade.ts', `${GAIN.replace('2.', '7.')}export const MORE = 1;\n`);
    await page.getByText('is 21').waitFor();
    assert.match(read('src/gain.shade.typeshade.ts'), /const MORE: number/);
  });

  await all.test('fails a build on an error', async () => {
    project.write('src/gain.shade.ts', GAIN.replace('2.', 'true'));
    await assert.rejects(build(), /TS8003/);
    project.write('src/gain.shade.ts', GAIN);
  });

  await all.test('fails a build on a shader with another name', async () => {
    project.write('src/other.ts', `\ufeff// A comment\r\n${GAIN.replaceAll('"', "'")}`);
    project.write('src/main.ts', "import './other.ts';");
    await assert.rejects(build(), /must be named \*\.shade\.ts/);
  });

  await all.test('says what to do when there is no binary', async () => {
    project.write(
      'vite.config.js',
      read('vite.config.js').replace('typeshade()', "typeshade({ binary: './missing' })"),
    );
    await assert.rejects(build(), /cannot run `\.\/missing`: put it on the PATH/);
  });
});
