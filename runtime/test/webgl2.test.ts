// The WebGL2 tier, and the GLSL that `build` writes. Most of the tests are in `pages/webgl2`.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { BINARY, CHECKOUT, Project, call, needs, open, runEach } from './harness.js';
import type { Verdict } from './harness.js';

const FIXTURES = join(CHECKOUT, 'test-fixtures');

await test('WebGL2', needs(), async (all) => {
  const project = new Project(all, 'webgl2');
  project.copy(join(FIXTURES, 'webgl2/frame.shade.ts'), 'src/frame.shade.ts');
  await all.test('has pages that pass tsc --strict', () => project.checkTypes());
  const url = await project.serve('built');
  const page = await open(all, url, 'webgl2');
  await runEach(all, page, 'tier');

  const built = join(project.root, 'fixtures');
  await all.test('compiles the fixtures', (one) => compileAll(one, page, FIXTURES, built));

  await all.test("runs a host's own pipeline, which clips z as WebGPU does", async () => {
    const stages = ['place.vert', 'shade.frag'].map((it) => readFileSync(join(built, `webgl2/mesh.${it}`), 'utf8'));
    assert.deepEqual(await call(page, 'render', 'mesh', ...stages, 0.25), [0, 0, 0, 0, 0, 255, 51, 255]);
    assert.deepEqual(await call(page, 'render', 'mesh', ...stages, -0.25), [0, 0, 0, 0, 0, 0, 0, 0]);
  });

  await all.test('draws the picture that WebGPU draws', async (one) => {
    const got = await call<number[]>(page, 'render', 'frame', 'webgl2');
    const want = await call<number[]>(await open(one, url, 'webgpu'), 'render', 'frame', 'webgpu');
    const worst = Math.max(...want.map((level, at) => Math.abs(level - got[at])));
    assert.ok(worst <= 1, `a channel differs by ${worst} levels`);
    assert.ok(new Set(want).size > 100, 'the picture is flat');
  });
});

/** Builds every program of `folder` that has no error. Each verdict of "yes" has a file, and each file compiles. */
async function compileAll(one: TestContext, page: Page, folder: string, out: string): Promise<void> {
  const typeshade = (...args: string[]): { stdout: string; stderr: string } =>
    spawnSync(BINARY, args, { cwd: folder, encoding: 'utf8', maxBuffer: Infinity });
  assert.doesNotMatch(typeshade('build', '.', '--target', 'glsl', '--out-dir', out).stderr, /the compiler failed/);
  const names = readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((it) => /\.(vert|frag|glsl)$/.test(it));

  const verdicts: Verdict[] = JSON.parse(typeshade('tiers', '.', '--format', 'json').stdout).functions;
  const stemOf = ({ file }: Verdict): string => relative(folder, resolve(folder, file)).replace(/shade\.ts$/, '');
  const promised = verdicts.filter((it) => it.tiers.webgl2.runs && names.some((name) => name.startsWith(stemOf(it))));
  const missing = promised.filter((it) => !names.some((name) => name.startsWith(`${stemOf(it)}${it.name}.`)));
  assert.deepEqual(missing, []);
  assert.ok(promised.length > 0);

  const files = names.map((name) => [name, readFileSync(join(out, name), 'utf8')]);
  const shaders = files.filter(([, text]) => text.startsWith('#version'));
  assert.deepEqual(await call(page, 'render', 'complaints', shaders), []);
  one.diagnostic(`${shaders.length} shaders, for ${promised.length} verdicts of "yes" and the rest`);
}
