// Makes a Vite project with the packed runtime outside the checkout, and opens that in Chromium.
//
// A module `src/NAME.page.ts` of the project is a page: a test calls its exports by name, and gets their results.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { TestContext } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import type { Page } from 'playwright-core';

export const RUNTIME = fileURLToPath(new URL('..', import.meta.url));
export const CHECKOUT = resolve(RUNTIME, '..');
export const SHARED = resolve(CHECKOUT, '../shared');
/** What `install.ts` has made. */
export const INSTALLED = join(RUNTIME, 'build/installed');
export const BINARY = resolve(process.env.TYPESHADE_BIN ?? join(CHECKOUT, 'target/debug/typeshade'));
const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';

process.env.PATH = dirname(BINARY) + delimiter + process.env.PATH;

/** The best tier that the browser has. */
export type Machine = 'webgpu' | 'webgl2' | 'cpu';

const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

/** The options of a test that needs the browser, and perhaps a folder beside the checkout. */
export function needs(folder?: string): { skip: string | false } {
  const lacksBrowser = !existsSync(CHROMIUM) && !process.env.CI;
  const missing = lacksBrowser ? CHROMIUM : folder && !existsSync(folder) && folder;
  if (missing) console.error(`SKIPPED: there is no ${missing}`);
  return { skip: missing ? `there is no ${missing}` : false };
}

/** Gives the standard output of a command that must succeed. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

export interface Verdict {
  file: string;
  name: string;
  kind: string;
  tiers: Record<string, { runs: boolean }>;
}

/** What `typeshade tiers` says of shaders with no errors. */
export function verdictsIn(cwd: string, ...paths: string[]): Verdict[] {
  return JSON.parse(run(cwd, BINARY, 'tiers', '--format', 'json', ...paths)).functions;
}

const FILES = {
  'vite.config.js':
    "import { typeshade } from 'typeshade/vite';\nexport default { plugins: [typeshade()], oxc: { target: 'es2022' } };",
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="/pages.js"></script>',
  'pages.js': "window.pages = import.meta.glob('./src/*.page.ts');",
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      strict: true,
      noEmit: true,
      target: 'es2022',
      module: 'esnext',
      moduleResolution: 'bundler',
      allowImportingTsExtensions: true,
      verbatimModuleSyntax: true,
      moduleSuffixes: ['.typeshade', ''],
      types: [],
    },
    include: ['src'],
    exclude: ['src/**/*.shade.ts'],
  }),
};

export class Project {
  readonly root = mkdtempSync(join(process.env.SCRATCH ?? tmpdir(), 'host app '));

  /** Everything is removed when `test` ends. `pages` names a folder of `test/pages`, which becomes `src`. */
  constructor(
    readonly test: TestContext,
    pages?: string,
  ) {
    test.after(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 3 }));
    for (const [path, text] of Object.entries(FILES)) this.write(path, text);
    if (pages) {
      for (const helper of ['expect.ts', 'spy.ts']) this.copy(join(RUNTIME, 'test/pages', helper), `src/${helper}`);
      this.copy(join(RUNTIME, 'test/pages', pages), 'src');
    }
    cpSync(INSTALLED, this.root, { recursive: true, verbatimSymlinks: true });
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  copy(from: string, to: string): void {
    cpSync(from, join(this.root, to), { recursive: true });
  }

  /** Writes the views, and runs `tsc --strict`. */
  checkTypes(): void {
    run(this.root, BINARY, 'sync');
    run(this.root, 'node_modules/.bin/tsc', '-p', '.');
  }

  vite(): Promise<typeof import('vite')> {
    return import(pathToFileURL(createRequire(join(this.root, 'package.json')).resolve('vite')).href);
  }

  /** Serves a production build, or runs the development server, and gives its address. */
  async serve(mode: 'built' | 'dev', until = this.test): Promise<string> {
    const vite = await this.vite();
    const address = { host: '127.0.0.1', port: 0 };
    const config = { root: this.root, logLevel: 'error' as const, server: address, preview: address };
    if (mode === 'built') await vite.build(config);
    const server = mode === 'built' ? await vite.preview(config) : await (await vite.createServer(config)).listen();
    until.after(() => server.close());
    return server.resolvedUrls!.local[0];
  }
}

/** A browser of its own, until `test` ends. An uncaught error in the page fails the test. */
export async function open(test: TestContext, url: string, machine: Machine): Promise<Page> {
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: machine === 'cpu' ? ['--disable-gpu'] : SOFTWARE_GPU,
  });
  const uncaught: Error[] = [];
  test.after(async () => {
    await browser.close();
    assert.deepEqual(uncaught, []);
  });
  const page = await browser.newPage();
  page.on('pageerror', (error) => uncaught.push(error));
  if (machine !== 'webgpu') await page.addInitScript('delete Navigator.prototype.gpu');
  if (machine === 'cpu') await page.addInitScript(hideWebGl);
  await page.goto(url);
  return page;
}

/** Chromium's flags leave WebGL to an `OffscreenCanvas`. */
function hideWebGl(): void {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas] as {
    prototype: { getContext(kind: string): unknown };
  }[]) {
    const { getContext } = prototype;
    prototype.getContext = function (...args) {
      return args[0].startsWith('webgl') ? null : getContext.apply(this, args);
    };
  }
}

type Pages = { pages: Record<string, () => Promise<Record<string, (...args: unknown[]) => unknown>>> };

/** Calls an export of `src/NAME.page.ts`. */
export function call<T>(page: Page, name: string, exported: string, ...args: unknown[]): Promise<T> {
  return page.evaluate(
    async ([path, key, given]) => (await (window as unknown as Pages).pages[path]())[key](...given) as T,
    [`./src/${name}.page.ts`, exported, args] as const,
  );
}

export function titleOf(exported: string): string {
  return exported.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** Runs each export of `src/NAME.page.ts` as a test of its own, with `args`. */
export async function runEach(test: TestContext, page: Page, name: string, ...args: unknown[]): Promise<void> {
  const list = async (path: string): Promise<string[]> => Object.keys(await (window as unknown as Pages).pages[path]());
  for (const exported of await page.evaluate(list, `./src/${name}.page.ts`)) {
    await test.test(titleOf(exported), { timeout: 120_000 }, () => call<void>(page, name, exported, ...args));
  }
}
