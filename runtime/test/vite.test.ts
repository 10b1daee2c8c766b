// The Vite plugin, as a developer meets it.

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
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

const MAIN = "import { louder } from './tone.shade.ts';\ndocument.body.textContent = `is ${louder(3)}`;";

/** Its result depends on the setting `objects`. */
const SHARING = `"use typeshade";
interface Level { value: f32 }
export function louder(x: f32): f32 {
  const level: Level = { value: x };
  let raised = level;
  raised.value += 1.;
  return level.value;
}
`;

const WORK = `"use typeshade";
export function half(x: i32): i32 {
  return abs(x) / 2;
}
export function double(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] *= 2.;
}
`;

const INNER_WORKER = `import { resident } from 'typeshade/runtime';
import { double } from './work.shade.ts';
const xs = resident(Float32Array.of(1, 2));
double(xs);
xs.read().then((numbers) => postMessage(numbers.join()));
`;

await test('the Vite plugin', needs(), async (all) => {
  const project = new Project(all);
  const read = (path: string): string => readFileSync(join(project.root, path), 'utf8');
  const build = async (): Promise<unknown> => (await project.vite()).build({ root: project.root, logLevel: 'silent' });
  project.write('index.html', '<link rel="icon" href="data:,"><script type="module" src="/src/main.ts"></script>');
  project.write('src/main.ts', MAIN);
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

  await all.test('recovers when a missing shader is created, outside the root too', async (one) => {
    const outside = mkdtempSync(`${project.root}-`);
    one.after(() => rmSync(outside, { recursive: true }));
    const page = await open(one, await project.serve('dev', one), 'cpu');
    const overlay = page.locator('vite-error-overlay .message-body');
    const places = ['./new.shade.ts', `../../${basename(outside)}/new.shade.ts`];
    for (const [at, place] of places.entries()) {
      project.write('src/tone.shade.ts', TONE.replace('./gain.shade.ts', place));
      assert.match(await overlay.innerText(), /cannot find/);
      // Vite may send the error to the socket of the page before.
      for (let tries = 0; tries === 0 || (tries < 5 && !(await overlay.count())); tries++) {
        await page.reload();
        await overlay.waitFor({ timeout: 5000 }).catch(() => {});
      }
      assert.match(await overlay.innerText(), /cannot find/);
      project.write(join('src', place), GAIN.replace('2.', `${at + 10}.`));
      await page.getByText(`is ${3 * (at + 10)}`).waitFor();
      assert.equal(await overlay.count(), 0);
    }
    project.write('src/tone.shade.ts', TONE);

    project.write('src/main.ts', MAIN.replace('tone', 'later'));
    assert.match(await overlay.innerText(), /later\.shade\.ts/);
    project.write('src/later.shade.ts', TONE.replace('x * gain()', 'x'));
    await page.getByText('is 3', { exact: true }).waitFor();
    project.write('src/main.ts', MAIN);
  });

  await all.test('compiles again when the settings appear, change or go', async (one) => {
    project.write('src/tone.shade.ts', SHARING);
    const page = await open(one, await project.serve('dev', one), 'cpu');
    await page.getByText('is 4').waitFor();
    project.write('typeshade.toml', 'objects = "values"\n');
    await page.getByText('is 3').waitFor();
    project.write('typeshade.toml', 'objects = 7\n');
    assert.match(await page.locator('vite-error-overlay .message-body').innerText(), /typeshade\.toml/);
    rmSync(join(project.root, 'typeshade.toml'));
    await page.getByText('is 4').waitFor();
    project.write('src/tone.shade.ts', TONE);
  });

  await all.test('compiles the shaders of Web Workers, nested ones too', async (one) => {
    const start = (name: string): string => `new Worker(new URL('./${name}.ts', import.meta.url), { type: 'module' })`;
    project.write('src/main.ts', `${start('outer')}.onmessage = ({ data }) => (document.body.textContent = data);`);
    project.write(
      'src/outer.ts',
      `import { half } from './work.shade.ts';
      ${start('inner')}.onmessage = ({ data }) => postMessage(\`is \${half(-7)} and \${data}\`);`,
    );
    project.write('src/inner.ts', INNER_WORKER);
    project.write('src/work.shade.ts', WORK);
    for (const mode of ['built', 'dev'] as const) {
      const page = await open(one, await project.serve(mode, one), 'cpu');
      await page.getByText('is 3 and 2,4').waitFor();
    }
    project.write('src/main.ts', MAIN);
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
    await assert.rejects(build(), /cannot run `\.\/missing`: install its package/);
  });
});
