// The plugins of other bundlers, source maps, and a module of another version.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, Project, run } from './harness.js';

const SHADER = `"use typeshade";
import { GAIN } from "./gain.shade.ts";

// 音量
export function louder(x: f32): f32 {
  console.log(x);
  return x * GAIN;
}
`;

/** It prints the result, and where the shader called `console.log`. */
const HOST = `import { louder } from './tone.shade.ts';
let stack;
const { log } = console;
console.log = () => (stack = new Error().stack);
log(louder(3), stack);
`;

const BUILDS = {
  rollup: `import { rollup } from 'rollup';
    const bundle = await rollup({ input: 'src/main.js', plugins: [typeshade()], external: [/^typeshade/] });
    await bundle.write({ file: 'out/main.js', sourcemap: true });`,
  rolldown: `import { build } from 'rolldown';
    await build({ input: 'src/main.js', plugins: [typeshade()], output: { file: 'out/main.js', sourcemap: true } });`,
  esbuild: `import { build } from 'esbuild';
    await build({ entryPoints: ['src/main.js'], plugins: [typeshade()], bundle: true, format: 'esm', outdir: 'out', sourcemap: true });`,
  webpack: `import webpack from 'webpack';
    const options = { mode: 'none', entry: './src/main.js', plugins: [typeshade()], devtool: 'source-map' };
    webpack({ ...options, output: { path: process.cwd() + '/out' } }, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
    });`,
};

await test('other bundlers', async (all) => {
  const project = new Project(all);
  const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: project.root, encoding: 'utf8' });
  const runs = (file: string): void =>
    assert.match(run(project.root, process.execPath, '--enable-source-maps', file), /^6 [^]*tone\.shade\.ts:6:3/);
  project.write('src/main.js', HOST);
  project.write('src/tone.shade.ts', SHADER);

  for (const [name, script] of Object.entries(BUILDS)) {
    await all.test(`${name} builds a shader with its source map, and shows its errors`, () => {
      project.write('build.js', `import { typeshade } from 'typeshade/${name}';\n${script}`);
      project.write('src/gain.shade.ts', '"use typeshade";\nexport const GAIN: f32 = missing;');
      const failed = node('build.js');
      assert.ok(failed.status !== 0 && failed.stderr.includes('gain.shade.ts:2'), failed.stderr);
      project.write('src/gain.shade.ts', '"use typeshade";\nexport const GAIN: f32 = 2;');
      run(project.root, process.execPath, 'build.js');
      runs('out/main.js');
    });
  }

  await all.test('a built module has a source map, and needs the runtime of its version', () => {
    run(project.root, BINARY, 'build', 'src/tone.shade.ts', '--target', 'js', '--out-dir', 'plain');
    project.write('plain/main.js', HOST.replace('.shade.ts', '.js'));
    runs('plain/main.js');
    const built = readFileSync(join(project.root, 'plain/tone.js'), 'utf8');
    project.write('plain/tone.js', built.replace(/requireVersion\("[^"]+"/, 'requireVersion("0.0.1"'));
    assert.match(node('plain/main.js').stderr, /tone\.shade\.ts was built by typeshade 0\.0\.1.*rebuild it/);
  });
});
