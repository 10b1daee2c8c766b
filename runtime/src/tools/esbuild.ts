// `typeshade/esbuild`.

import { Compiler, SHADER, errorText } from './compiler.js';
import type { Options } from './compiler.js';

interface Loaded {
  contents?: string;
  loader: 'js';
  watchFiles: string[];
  errors?: { text: string }[];
  warnings?: { text: string }[];
}

export interface Plugin {
  name: string;
  setup(build: { onLoad(options: { filter: RegExp }, load: (args: { path: string }) => Promise<Loaded>): void }): void;
}

export function typeshade(options: Options = {}): Plugin {
  const compiler = new Compiler(options);
  const load = async ({ path }: { path: string }): Promise<Loaded> => {
    const compiled = await compiler.compile(path);
    const loaded = { loader: 'js' as const, watchFiles: [path, ...compiled.files, ...compiled.expected] };
    if (!compiled.module) return { ...loaded, errors: [{ text: errorText(compiled) }] };
    const { code, map, warnings } = compiled.module;
    const url = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
    return {
      ...loaded,
      contents: `${code}//# sourceMappingURL=${url}`,
      warnings: warnings ? [{ text: warnings }] : [],
    };
  };
  return { name: 'typeshade', setup: (build) => build.onLoad({ filter: SHADER }, load) };
}

export default typeshade;
