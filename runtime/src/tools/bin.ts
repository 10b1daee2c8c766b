#!/usr/bin/env node
// `npx typeshade`: runs the binary of this platform's package.

import { spawn } from 'node:child_process';
import { PLATFORM_PACKAGE, packagedBinary } from './binary.js';

const COULD_NOT_RUN = 2;

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(COULD_NOT_RUN);
}

const binary = packagedBinary() ?? fail(`the package ${PLATFORM_PACKAGE}, which holds the compiler, is not installed`);
const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
// An editor ends its server with a signal to this process alone.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(`cannot run \`${binary}\`: ${error.message}`));
child.on('exit', (code) => process.exit(code ?? COULD_NOT_RUN));
