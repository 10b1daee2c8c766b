// `typeshade/rollup` and `typeshade/rolldown`.

import { Compiler, SHADER, errorText } from './compiler.js';
import type { Options, SourceMap } from './compiler.js';

interface Context {
  addWatchFile(path: string): void;
  warn(message: string): void;
  error(message: string): never;
}

export interface Plugin {
  name: string;
  load(this: Context, path: string): Promise<{ code: string; map: SourceMap; moduleType: 'js' } | null>;
}

export function typeshade(options: Options = {}): Plugin {
  const compiler = new Compiler(options);
  return {
    name: 'typeshade',
    async load(path) {
      if (!SHADER.test(path)) return null;
      const compiled = await compiler.compile(path);
      [path, ...compiled.files, ...compiled.expected].forEach((file) => this.addWatchFile(file));
      const { code, map, warnings } = compiled.module ?? this.error(errorText(compiled));
      if (warnings) this.warn(warnings);
      return { code, map, moduleType: 'js' };
    },
  };
}

export default typeshade;
