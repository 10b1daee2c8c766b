// Gets the view of a shader from the binary.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type * as ts from 'typescript';
import { declarationsIn } from './declarations';

export interface View {
  text: string;
  /** In the order of the text. Each is kept by its name in the source, and not its place, so it outlives edits. */
  names: { start: number; end: number; file: string; sourceName: string }[];
}

interface Printed {
  text: string;
  names: { start: number; end: number; source: { file: string; line: number; column: number; endColumn: number } }[];
}

/** Throws when the shader has errors, or the binary cannot run. It blocks, as TypeScript's host interface demands. */
export function compileView(typescript: typeof ts, binary: string, path: string, source: string): View {
  const cwd = dirname(path);
  const args = ['sync', `--stdin-filename=${path}`, '--format', 'json'];
  const options = { cwd, input: source, encoding: 'utf8', maxBuffer: Infinity, timeout: 30_000 } as const;
  const { status, stdout, stderr, error } = spawnSync(binary, args, { ...options, windowsHide: true });
  if (status !== 0) throw error ?? new Error(stderr);

  const printed = JSON.parse(stdout) as Printed;
  const lines = new Map([[path, linesOf(source)]]);
  const names = printed.names.map(({ start, end, source: place }) => {
    const file: string = typescript.server.toNormalizedPath(resolve(cwd, place.file));
    if (!lines.has(file)) lines.set(file, linesOf(readFileSync(file, 'utf8')));
    const line = lines.get(file)?.[place.line - 1] ?? '';
    return { start, end, file, sourceName: line.slice(place.column - 1, place.endColumn - 1) };
  });
  return { text: printed.text, names };
}

/** For a shader that has not compiled yet: its exports with no types, so that its hosts get no false error. */
export function untypedView(typescript: typeof ts, path: string, source: string): View {
  const exported = declarationsIn(typescript, source).filter((it) => it.isExported);
  const view: View = { text: 'export {};\n', names: [] };
  const declare = (before: string, name: string, after: string): void => {
    const start = view.text.length + before.length;
    view.names.push({ start, end: start + name.length, file: path, sourceName: name });
    view.text += `${before}${name}${after}\n`;
  };
  for (const name of new Set(exported.map((it) => it.name))) {
    declare('/** Its type is known once the shader compiles. */\nexport declare const ', name, ': any;');
    declare('export type ', name, ' = any;');
  }
  return view;
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
}
