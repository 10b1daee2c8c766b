// `typeshade/vite`: replaces each imported shader with its generated module, and keeps the host views current.

import { execFile } from 'node:child_process';
import { basename, dirname, resolve } from 'node:path';
import type { EnvironmentModuleNode, Plugin, ViteDevServer } from 'vite';

export interface Options {
  /** The path of the `typeshade` binary. By default it is looked for on the `PATH`. */
  binary?: string;
  /** When `console` calls also print from WebGPU. By default that is `'dev'`: under the development server. */
  console?: 'dev' | 'always' | 'never';
  /** Has no effect: every module can be fused. The reference compiler's plugin needs it. */
  fuse?: boolean;
  /** Has no effect, like `fuse`. */
  ir?: boolean;
}

/** What `typeshade check --format json` prints. */
interface Report {
  files: string[];
  diagnostics: { file: string; line: number; column: number; severity: string; rule: string; message: string }[];
}

interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

const SHADER = /\.shade\.ts$/;
const SCRIPT = /\.[cm]?tsx?$/;
const SETTINGS = 'typeshade.toml';

export function typeshade({ binary = 'typeshade', console: logs = 'dev' }: Options = {}): Plugin {
  let root = process.cwd();
  let server: ViteDevServer | undefined;
  /** The shaders whose last build failed. Vite knows none of their imports. */
  const broken = new Set<string>();
  const run = (...args: string[]): Promise<Finished> => execute(binary, ['--color', 'never', ...args], root);
  // A shader with errors keeps its view. The errors show when it is imported.
  const sync = (path: string): Promise<Finished> => run('sync', path);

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
      root = config.root;
    },

    configureServer(started) {
      server = started;
    },

    async buildStart() {
      await sync(root);
    },

    async watchChange(path) {
      if (SHADER.test(path) || basename(path) === SETTINGS) await sync(root);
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
    resolveId(source, _importer, options) {
      return 'scan' in options && options.scan && /\.shade(\.[jt]s)?$/.test(source) ? `\0${source}` : null;
    },

    async transform(source, id) {
      const [path, query = ''] = id.split('?');
      if (!SCRIPT.test(path) || /(^|&)(raw|url)(&|$)/.test(query)) return null;
      if (!SHADER.test(path)) {
        if (hasDirective(source)) this.error('a file that starts with "use typeshade" must be named *.shade.ts');
        return null;
      }
      if (/[\\/]node_modules[\\/]/.test(path))
        this.error("a host cannot import a package's shader; export it from one of your own");

      broken.add(path);
      // The development server takes a watched file for an import, which must exist.
      const expect = (file: string): unknown => (server ? server.watcher.add(file) : this.addWatchFile(file));
      settingsAbove(path).forEach(expect);
      const [checked, built] = await Promise.all([
        run('check', '--format', 'json', path),
        run('build', '--target', 'js', ...(logs === 'always' || (logs === 'dev' && server) ? ['--console'] : []), path),
        sync(path),
      ]);
      if (checked.code > 1) this.error(checked.stderr.trim());
      const { files, diagnostics } = JSON.parse(checked.stdout) as Report;
      files.forEach((file) => this.addWatchFile(resolve(root, file)));
      missingImports(diagnostics, root).forEach(expect);
      const first = diagnostics.find((it) => it.severity === 'error');
      if (built.code !== 0) {
        const loc = first && { file: resolve(root, first.file), line: first.line, column: first.column };
        const [message, ...frame] = built.stderr
          .slice(Math.max(built.stderr.search(/^error/m), 0))
          .trim()
          .split('\n');
        this.error({ message, frame: frame.join('\n'), id: loc?.file ?? path, loc, stack: '' });
      }
      broken.delete(path);
      if (built.stderr) this.warn(built.stderr.trim());
      return { code: built.stdout, map: { mappings: '' } };
    },
  };
  return plugin;
}

export default typeshade;

/** Each place where a settings file would apply to `path`. */
function settingsAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [resolve(folder, SETTINGS), ...settingsAbove(folder)];
}

/** The files that relative imports name in vain. They may lie outside the root, where Vite does not watch. */
function missingImports(diagnostics: Report['diagnostics'], root: string): string[] {
  return diagnostics.flatMap(({ rule, file, message }) => {
    const specifier = rule === 'import' ? /`(\.[^`]*\.shade)(\.[jt]s)?`/.exec(message)?.[1] : undefined;
    return specifier ? [resolve(root, dirname(file), `${specifier}.ts`)] : [];
  });
}

function hasDirective(source: string): boolean {
  const gap = /\s+|\/\/.*|\/\*[^]*?\*\//y;
  let start = 0;
  while (gap.test(source)) start = gap.lastIndex;
  return /^(["'])use typeshade\1/.test(source.slice(start, start + 16));
}

function execute(binary: string, args: string[], cwd: string): Promise<Finished> {
  // A relative path is the user's, and not the root's.
  const program = /[\\/]/.test(binary) ? resolve(binary) : binary;
  return new Promise((finish, fail) => {
    execFile(program, args, { cwd, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') return finish({ code: Number(error?.code ?? 0), stdout, stderr });
      const help =
        error.code === 'ENOENT' ? 'put it on the PATH, or give its path as typeshade({ binary })' : error.message;
      fail(new Error(`cannot run \`${binary}\`: ${help}`, { cause: error }));
    });
  });
}
