// `typeshade/webpack`: a loader, and a plugin that gives it every shader.

import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Compiler, SHADER, errorText } from './compiler.js';
import type { Options, SourceMap } from './compiler.js';

interface Context {
  resourcePath: string;
  getOptions(): Options;
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  emitWarning(warning: Error): void;
  async(): (error: Error | null, code?: string, map?: SourceMap) => void;
}

export interface Plugin {
  apply(webpack: { options: { module: { rules: unknown[] } } }): void;
}

export function typeshade(options: Options = {}): Plugin {
  const rule = { test: SHADER, enforce: 'pre', loader: fileURLToPath(import.meta.url), options };
  return { apply: (webpack) => void webpack.options.module.rules.push(rule) };
}

export default function loader(this: Context): void {
  const [finish, path] = [this.async(), this.resourcePath];
  const load = async (): Promise<[string, SourceMap]> => {
    const compiled = await new Compiler(this.getOptions()).compile(path);
    compiled.files.forEach((file) => this.addDependency(file));
    compiled.expected.forEach((file) => this.addMissingDependency(file));
    if (!compiled.module) throw new Error(errorText(compiled));
    const { code, map, warnings } = compiled.module;
    if (warnings) this.emitWarning(new Error(warnings));
    return [code, { ...map, sources: map.sources.map((source) => resolve(dirname(path), source)) }];
  };
  load().then(([code, map]) => finish(null, code, map), finish);
}
