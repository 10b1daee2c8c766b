// The views that `typeshade sync` saves are for `tsc`. In an editor they would hide unsaved edits and dead imports, and
// their names would get into the imports that TypeScript writes. So no import can reach one.

import { basename } from 'node:path';
import type * as ts from 'typescript';

const SUFFIX = '.typeshade';

export function isSavedView(path: string): boolean {
  return path.endsWith(`.shade${SUFFIX}.ts`);
}

export function hideSavedViews(host: ts.LanguageServiceHost): void {
  const fileExists = host.fileExists.bind(host);
  const readDirectory = host.readDirectory?.bind(host);
  host.fileExists = (path) => !isSavedView(path) && fileExists(path);
  host.readDirectory = readDirectory && ((...args) => readDirectory(...args).filter((path) => !isSavedView(path)));
}

/** What TypeScript reads in place of a saved view. It brings in the shader, which `tsconfig.json` excludes. */
export function textOfSavedView(path: string): string {
  return importOf(`./${basename(path, `${SUFFIX}.ts`)}.ts`);
}

export function importOf(specifier: string): string {
  return `import ${JSON.stringify(specifier)};\n`;
}

/** For a file that has moved, TypeScript takes the first name that it looked for, which has the suffix of views. */
export function withoutSuffix(specifier: string): string {
  return specifier.replace(/\.typeshade(?=(\.[cm]?[jt]sx?)?$)/, '');
}
