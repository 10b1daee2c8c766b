// `npm run bench`: the CPU tier beside plain JavaScript, in Node and in Chromium, and WebGPU through the runtime.

import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, Project, call, needs, open } from './harness.js';

type Times = Record<string, number[]>;

function print(title: string, times: Times): void {
  const row = ([name, [own, plain]]: [string, number[]]): string =>
    `  ${name}: ${own.toFixed(1)} ms${plain ? `, ${(own / plain).toFixed(2)}x plain JavaScript` : ''}`;
  console.log([title, ...Object.entries(times).map(row)].join('\n'));
}

await test('speed', needs(), async (all) => {
  const project = new Project(all, 'speed');
  project.copy(join(CHECKOUT, 'crates/typeshade/benches/gpu/routines.shade.ts'), 'src/routines.shade.ts');
  const build = {
    ssr: 'src/speed.page.ts',
    outDir: 'node',
    rollupOptions: { output: { entryFileNames: 'speed.mjs' } },
  };
  await (await project.vite()).build({ root: project.root, logLevel: 'error', build });
  const inNode = await import(pathToFileURL(join(project.root, 'node/speed.mjs')).href);
  print(`The CPU tier in Node ${process.version}`, await inNode.besidePlainLoops());

  const url = await project.serve('built');
  print('The CPU tier in Chromium', await call<Times>(await open(all, url, 'cpu'), 'speed', 'besidePlainLoops'));
  print(
    'WebGPU on SwiftShader',
    await call<Times>(await open(all, url, 'webgpu'), 'speed', 'onResidentArrays', 'webgpu'),
  );
});
