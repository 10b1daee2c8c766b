// Gets the view of a shader from the binary.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type * as ts from 'typescript';
import { outlineOf } from './declarations';
import type { Declaration } from './declarations';

export interface View {
  text: string;
  /** In the order of the text. */
  names: ViewName[];
  /** The other shaders that it was made from. */
  imports: string[];
}

/** A name that the view declares, and the file and the key of its declaration in a shader. */
export interface ViewName {
  start: number;
  end: number;
  file: string;
  key: string;
}

interface Printed {
  text: string;
  names: { start: number; end: number; source: { file: string; line: number; column: number } }[];
  files: string[];
}

/** Throws when the shader has errors, or the binary cannot run. It blocks, as TypeScript's host interface demands. */
export function compileView(typescript: typeof ts, binary: string, path: string, source: string): View {
  const cwd = dirname(path);
  const args = ['sync', `--stdin-filename=${path}`, '--format', 'json'];
  const options = { cwd, input: source, encoding: 'utf8', maxBuffer: Infinity, timeout: 30_000 } as const;
  const { status, stdout, stderr, error } = spawnSync(binary, args, { ...options, windowsHide: true });
  if (status !== 0) throw error ?? new Error(stderr);

  const printed = JSON.parse(stdout) as Printed;
  const absolute = (file: string): string => typescript.server.toNormalizedPath(resolve(cwd, file));
  const known = new Map<string, Declaration[]>();
  const names = printed.names.flatMap(({ start, end, source: place }) => {
    const file = absolute(place.file);
    if (!known.has(file)) {
      const text = file === path ? source : readFileSync(file, 'utf8');
      known.set(file, outlineOf(typescript, text.replace(/^\uFEFF/, '')).declarations);
    }
    const declared = known.get(file)?.find((it) => it.line === place.line - 1 && it.character === place.column - 1);
    return declared ? [{ start, end, file, key: declared.key }] : [];
  });
  return { text: printed.text, names, imports: printed.files.map(absolute).filter((file) => file !== path) };
}

/** For a shader that has not compiled yet: its exports with no types, so that its hosts get no false error. */
export function untypedView(typescript: typeof ts, path: string, source: string): View {
  const exported = outlineOf(typescript, source).declarations.filter((it) => it.isExported);
  const view: View = { text: 'export {};\n', names: [], imports: [] };
  const declare = (before: string, { name, key }: Declaration, after: string): void => {
    const start = view.text.length + before.length;
    view.names.push({ start, end: start + name.length, file: path, key });
    view.text += `${before}${name}${after}\n`;
  };
  for (const declared of new Map(exported.map((it) => [it.name, it])).values()) {
    declare('/** Its type is known once the shader compiles. */\nexport declare const ', declared, ': any;');
    declare('export type ', declared, ' = any;');
  }
  return view;
}
