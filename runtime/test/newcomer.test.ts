// docs/tutorial.md, step by step, from the two tarballs and with no `typeshade` on the PATH.
//
// Each `sh` block runs, each `ts` block is written to the file that its first line names, and each `text` block must be
// in the output of the commands before it.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import { preview } from 'vite';
import { BINARY, CHECKOUT, needs, open, run } from './harness.js';
import { coloursOf } from './pictures.js';

interface Traffic {
  frames: number;
  readbacks: number;
  /** The most bytes that one upload had. */
  largestUpload: number;
}

/** It runs in the page. */
function watchFrames(count: number): Promise<Traffic> {
  const traffic = { frames: 0, readbacks: 0, largestUpload: 0 };
  return new Promise((finish) => {
    const watch = (owner: string, name: string, note: (...args: never[]) => void): void => {
      const { prototype } = Reflect.get(globalThis, owner);
      const original = prototype[name];
      prototype[name] = function (...args: never[]) {
        note(...args);
        return original.apply(this, args);
      };
    };
    const countFrame = (): void => void (++traffic.frames === count && finish(traffic));
    watch('GPUCanvasContext', 'getCurrentTexture', countFrame);
    watch('WebGL2RenderingContext', 'clear', countFrame);
    watch('GPUBuffer', 'mapAsync', () => traffic.readbacks++);
    watch('GPUQueue', 'writeBuffer', (_buffer: unknown, _at: number, data: ArrayBufferView) => {
      traffic.largestUpload = Math.max(traffic.largestUpload, data.byteLength);
    });
  });
}

await test('a newcomer', needs(), async (all) => {
  const home = mkdtempSync(join(process.env.SCRATCH ?? tmpdir(), 'newcomer '));
  all.after(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  const [root, PACKAGES] = [join(home, 'heat'), join(home, 'packages')];
  mkdirSync(root);
  run(home, join(CHECKOUT, 'scripts/pack-npm'), '--binary', BINARY, '--out-dir', PACKAGES);
  const folders = process.env.PATH!.split(delimiter).filter((folder) => !existsSync(join(folder, 'typeshade')));
  const env = { ...process.env, PACKAGES, PATH: folders.join(delimiter), npm_config_prefer_offline: 'true' };

  let output = '';
  const follow = (language: string, text: string): void => {
    if (language === 'text') return assert.ok(output.includes(text.trim()), `${text} is not in:\n${output}`);
    if (language === 'ts') return writeFileSync(join(root, text.slice('// '.length, text.indexOf('\n'))), text);
    const { status, stdout, stderr } = spawnSync('bash', ['-ec', text], { cwd: root, env, encoding: 'utf8' });
    output = stdout + stderr;
    assert.equal(status, 0, text + output);
  };
  const show = async (one: TestContext, machine: 'webgpu' | 'webgl2', frames: number): ReturnType<typeof open> => {
    const server = await preview({
      root,
      configFile: false,
      logLevel: 'error',
      preview: { host: '127.0.0.1', port: 0 },
    });
    one.after(() => server.close());
    const page = await open(one, server.resolvedUrls!.local[0], machine);
    await page.evaluate(watchFrames, frames);
    return page;
  };
  const tutorial = readFileSync(join(CHECKOUT, 'docs/tutorial.md'), 'utf8');
  const [first, ...blocks] = tutorial.matchAll(/^```(\w+)\n([^]*?)^```/gm);

  await all.test('gets an application that builds', () => {
    follow(first[1], first[2]);
    follow('sh', 'npm run build');
  });
  for (const machine of ['webgpu', 'webgl2'] as const) {
    await all.test(`sees particles on ${machine}`, { timeout: 300_000 }, async (one) => {
      const page = await show(one, machine, 3);
      if (machine === 'webgpu') {
        const { readbacks, largestUpload } = await page.evaluate(watchFrames, 100);
        assert.ok(readbacks === 0 && largestUpload <= 1024, `${readbacks} readbacks, an upload of ${largestUpload}`);
      }
      const { distinct, blueShare } = await coloursOf(page, `particles-${machine}`);
      assert.ok(distinct > 1000 && blueShare > 0.05, `${distinct} colours, ${blueShare} blue`);
    });
  }
  await all.test('follows the tutorial to a warm grid', { timeout: 300_000 }, async (one) => {
    for (const [, language, text] of blocks) follow(language, text);
    const { distinct } = await coloursOf(await show(one, 'webgpu', 20), 'tutorial');
    assert.ok(distinct > 100, `${distinct} colours`);
  });
});
