// Packs the runtime and installs it, with bundlers and TypeScript, in the folder that each test's project copies.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALLED, RUNTIME, run } from './harness.js';

const BUNDLERS = ['rollup@5.2.1', 'esbuild@0.28.2', 'webpack@5.114.5'];

const { version, devDependencies } = JSON.parse(readFileSync(join(RUNTIME, 'package.json'), 'utf8'));
const packages = [
  `./typeshade-${version}.tgz`,
  `vite@${devDependencies.vite}`,
  'typescript@5.9.3',
  '@webgpu/types@0.1.74',
  ...BUNDLERS,
];

rmSync(INSTALLED, { recursive: true, force: true });
mkdirSync(INSTALLED, { recursive: true });
writeFileSync(join(INSTALLED, 'package.json'), '{ "private": true, "type": "module" }');
run(RUNTIME, 'npm', 'pack', '--silent', '--pack-destination', INSTALLED);
run(INSTALLED, 'npm', 'install', '--silent', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
