// Packs the runtime and installs it, with Vite and TypeScript, in the folder that each test's project copies.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALLED, RUNTIME, run } from './harness.js';

const { version, devDependencies } = JSON.parse(readFileSync(join(RUNTIME, 'package.json'), 'utf8'));
const packages = [`./typeshade-${version}.tgz`, `vite@${devDependencies.vite}`, 'typescript@5.9.3'];

rmSync(INSTALLED, { recursive: true, force: true });
mkdirSync(INSTALLED, { recursive: true });
writeFileSync(join(INSTALLED, 'package.json'), '{ "private": true, "type": "module" }');
run(RUNTIME, 'npm', 'pack', '--silent', '--pack-destination', INSTALLED);
run(INSTALLED, 'npm', 'install', '--silent', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
