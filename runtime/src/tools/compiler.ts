// Runs the compiler for a bundler. Each plugin only fits this to its bundler's hooks.

import { execFile } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { packagedBinary } from './binary.js';

export interface Options {
  /** The path of the `typeshade` binary. By default it is the project's own, or else the one on the `PATH`. */
  binary?: string;
  /** When `console` calls also print from WebGPU. By default that is `'dev'`: under Vite's development server. */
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

export interface SourceMap {
  version: number;
  sources: string[];
  names: string[];
  mappings: string;
}

export interface Compiled {
  /** The shaders that it was made from. */
  files: string[];
  /** Files that would change it, and that may not exist. */
  expected: string[];
  module?: { code: string; map: SourceMap; warnings: string };
  /** With no `module`: the first error. `frame` has its source, and the other errors. */
  error?: { message: string; frame: string; loc?: { file: string; line: number; column: number } };
}

export const SHADER = /\.shade\.ts$/;
export const SETTINGS = 'typeshade.toml';
const MAP_LINE = '//# sourceMappingURL=data:application/json;base64,';

export class Compiler {
  root = process.cwd();
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Writes views. A shader with errors keeps its own, and the errors show when it is imported. */
  async sync(path: string): Promise<void> {
    await this.#run('sync', path);
  }

  async compile(path: string, isServing = false): Promise<Compiled> {
    const { root } = this;
    const logs = this.#options.console ?? 'dev';
    const records = logs === 'always' || (logs === 'dev' && isServing) ? ['--console'] : [];
    const failed = (message: string): Compiled => ({
      files: [],
      expected: settingsAbove(path),
      error: { message, frame: '' },
    });
    if (/[\\/]node_modules[\\/]/.test(path))
      return failed("a host cannot import a package's shader; export it from one of your own");
    const [checked, built] = await Promise.all([
      this.#run('check', '--format', 'json', path),
      this.#run('build', '--target', 'js', '--source-map', 'inline', ...records, path),
      this.sync(path),
    ]);
    if (checked.code > 1) return failed(checked.stderr.trim());
    const { files, diagnostics } = JSON.parse(checked.stdout) as Report;
    const inputs = {
      files: files.map((file) => resolve(root, file)),
      expected: [...settingsAbove(path), ...missingImports(diagnostics, root)],
    };
    if (built.code === 0) {
      const end = built.stdout.lastIndexOf(MAP_LINE);
      const map = JSON.parse(Buffer.from(built.stdout.slice(end + MAP_LINE.length), 'base64').toString()) as SourceMap;
      return { ...inputs, module: { code: built.stdout.slice(0, end), map, warnings: built.stderr.trim() } };
    }
    const first = diagnostics.find((it) => it.severity === 'error');
    const loc = first && { file: resolve(root, first.file), line: first.line, column: first.column };
    const [message, ...frame] = built.stderr
      .slice(Math.max(built.stderr.search(/^error/m), 0))
      .trim()
      .split('\n');
    return { ...inputs, error: { message, frame: frame.join('\n'), loc } };
  }

  #run(...args: string[]): Promise<Finished> {
    return execute(this.#options.binary ?? packagedBinary() ?? 'typeshade', ['--color', 'never', ...args], this.root);
  }
}

/** For a bundler that takes one text. */
export function errorText({ error }: Compiled): string {
  return `${error?.message}\n${error?.frame}`.trim();
}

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

function execute(binary: string, args: string[], cwd: string): Promise<Finished> {
  // A relative path is the user's, and not the root's.
  const program = /[\\/]/.test(binary) ? resolve(binary) : binary;
  return new Promise((finish, fail) => {
    execFile(program, args, { cwd, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') return finish({ code: Number(error?.code ?? 0), stdout, stderr });
      const help =
        error.code === 'ENOENT'
          ? 'install its package, put it on the PATH, or give its path as typeshade({ binary })'
          : error.message;
      fail(new Error(`cannot run \`${binary}\`: ${help}`, { cause: error }));
    });
  });
}
