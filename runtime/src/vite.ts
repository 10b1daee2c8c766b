// `typeshade/vite`: replaces each imported shader with its generated module, and keeps the host views current.

import { basename } from 'node:path';
import type { EnvironmentModuleNode, Plugin, ViteDevServer } from 'vite';
import { Compiler, SETTINGS, SHADER } from './tools/compiler.js';
import type { Options } from './tools/compiler.js';

export type { Options };

const SCRIPT = /\.[cm]?tsx?$/;

export function typeshade(options: Options = {}): Plugin {
  const compiler = new Compiler(options);
  let server: ViteDevServer | undefined;
  /** The shaders whose last build failed. Vite knows none of their imports. */
  const broken = new Set<string>();

  const plugin: Plugin = {
    name: 'typeshade',
    enforce: 'pre',

    config: () => ({
      // Generated modules and hosts must share one copy of the runtime.
      optimizeDeps: { exclude: ['typeshade'] },
      resolve: { dedupe: ['typeshade'] },
      // A build gives a Web Worker none of the page's plugins.
      worker: { plugins: () => [{ name: plugin.name, enforce: plugin.enforce, transform: plugin.transform }] },
    }),

    configResolved(config) {
      compiler.root = config.root;
    },

    configureServer(started) {
      server = started;
    },

    async buildStart() {
      await compiler.sync(compiler.root);
    },

    async watchChange(path) {
      if (SHADER.test(path) || basename(path) === SETTINGS) await compiler.sync(compiler.root);
    },

    // New settings may change any shader, and any shader may mend a broken one.
    hotUpdate({ file, modules }) {
      const isSettings = basename(file) === SETTINGS;
      if (!isSettings && !SHADER.test(file)) return undefined;
      const isStale = ({ file: path }: EnvironmentModuleNode): boolean =>
        path !== null && (isSettings ? SHADER.test(path) : broken.has(path));
      const { moduleGraph } = this.environment;
      const stale = [...moduleGraph.idToModuleMap.values()].filter(isStale);
      stale.forEach((module) => moduleGraph.invalidateModule(module));
      return [...new Set([...modules, ...stale])];
    },

    // The scan for dependencies reads files from disk, and cannot parse a shader.
    resolveId(source, _importer, how) {
      return 'scan' in how && how.scan && /\.shade(\.[jt]s)?$/.test(source) ? `\0${source}` : null;
    },

    async transform(source, id) {
      const [path, query = ''] = id.split('?');
      if (!SCRIPT.test(path) || /(^|&)(raw|url)(&|$)/.test(query)) return null;
      if (!SHADER.test(path)) {
        if (hasDirective(source)) this.error('a file that starts with "use typeshade" must be named *.shade.ts');
        return null;
      }

      broken.add(path);
      const { files, expected, module, error } = await compiler.compile(path, server !== undefined);
      files.forEach((file) => this.addWatchFile(file));
      // The development server takes a watched file for an import, which must exist.
      expected.forEach((file) => (server ? server.watcher.add(file) : this.addWatchFile(file)));
      if (!module) return this.error({ ...error!, id: error?.loc?.file ?? path, stack: '' });
      broken.delete(path);
      if (module.warnings) this.warn(module.warnings);
      return { code: module.code, map: module.map };
    },
  };
  return plugin;
}

export default typeshade;

function hasDirective(source: string): boolean {
  const gap = /\s+|\/\/.*|\/\*[^]*?\*\//y;
  let start = 0;
  while (gap.test(source)) start = gap.lastIndex;
  return /^(["'])use typeshade\1/.test(source.slice(start, start + 16));
}
