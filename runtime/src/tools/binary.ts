// Where the compiler is.

import { createRequire } from 'node:module';

/** The optional package that holds this machine's binary. */
export const PLATFORM_PACKAGE = `@typeshade/${process.platform}-${process.arch}`;

/** `undefined` if that package is not installed. */
export function packagedBinary(): string | undefined {
  const name = process.platform === 'win32' ? 'typeshade.exe' : 'typeshade';
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${name}`);
  } catch {
    return undefined;
  }
}
