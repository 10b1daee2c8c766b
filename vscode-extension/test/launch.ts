// Installs the packaged extension in code-server, which is VS Code for a browser, and opens a new workspace there.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestContext } from 'node:test';
import { createVSIX } from '@vscode/vsce';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { Editor, PATIENCE_MS } from './editor';

const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';
const VSIX = process.env.TYPESHADE_VSIX ?? '';

const SWIFTSHADER = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'files.refactoring.autoSave': false,
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** The options of a test that needs the editor. */
export function needsEditor(): { skip: string | false; timeout: number } {
  const absent = [CHROMIUM, 'code-server'].find((program) => spawnSync(program, ['--version']).status !== 0);
  const missing = process.env.CI ? undefined : (absent ?? (VSIX ? undefined : 'TYPESHADE_VSIX'));
  if (missing) console.error(`SKIPPED: there is no ${missing}`);
  return { skip: missing ? `there is no ${missing}` : false, timeout: 20 * PATIENCE_MS };
}

export interface Workspace {
  /** In a text, `$ROOT` stands for the workspace's path. */
  files: Record<string, string>;
  isTrusted: boolean;
  /** For a workspace of several folders, their names. */
  folders?: string[];
  /** For webviews. It makes the whole window slower. */
  hasWebGpu?: boolean;
}

/** Everything ends and is removed with `test`. */
export async function launch(test: TestContext, workspace: Workspace): Promise<Editor> {
  const { files, isTrusted, folders, hasWebGpu } = workspace;
  const home = mkdtempSync(join(tmpdir(), 'vscode-'));
  const cleanUps: (() => unknown)[] = [() => rmSync(home, { recursive: true, force: true, maxRetries: 10 })];
  test.after(async () => {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  });
  const root = join(home, 'my shaders');
  writeFiles(root, files);
  writeFiles(home, { 'User/settings.json': JSON.stringify(SETTINGS) });

  const DRIVER_SOCKET = join(home, 'driver.sock');
  const env = { ...process.env, DRIVER_SOCKET, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const places = ['--user-data-dir', home, '--extensions-dir', join(home, 'extensions')];
  const installs = [VSIX, await packageDriver(join(home, 'driver'))].flatMap((it) => ['--install-extension', it]);
  execFileSync('code-server', [...places, ...installs], { env });

  const flags = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  const args = [...places, ...flags.split(' '), ...(isTrusted ? ['--disable-workspace-trust'] : [])];
  const server = spawn('code-server', args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  cleanUps.push(() => process.kill(-server.pid!, 'SIGKILL'));
  const address = new Promise<string>((found, fail) => {
    server.on('exit', (code) => fail(new Error(`code-server ended with ${code}`)));
    createInterface(server.stdout).on('line', (line) => /listening on (http\S+)/.exec(line)?.slice(1).forEach(found));
  });

  const listener = createServer().listen(DRIVER_SOCKET).unref();
  const driverConnects = once(listener, 'connection');
  const list = join(root, 'all.code-workspace');
  if (folders) writeFileSync(list, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  const query = folders ? `workspace=${encodeURIComponent(list)}` : `folder=${encodeURIComponent(root)}`;
  const url = `${await address}?${query}`;
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: hasWebGpu ? SWIFTSHADER : [] });
  cleanUps.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url);
  const [socket] = await driverConnects;
  const driver = createMessageConnection(socket, socket);
  driver.listen();
  return new Editor(test, root, page, driver);
}

function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text.replaceAll('$ROOT', root), { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

async function packageDriver(cwd: string): Promise<string> {
  const manifest = {
    name: 'driver',
    publisher: 'typeshade',
    version: '0.0.0',
    engines: { vscode: '^1.90.0' },
    main: 'driver.js',
    activationEvents: ['onStartupFinished'],
    capabilities: { untrustedWorkspaces: { supported: true } },
    files: ['driver.js'],
  };
  writeFiles(cwd, { 'package.json': JSON.stringify(manifest) });
  buildSync({
    entryPoints: ['test/driver.ts'],
    outdir: cwd,
    bundle: true,
    minify: true,
    platform: 'node',
    external: ['vscode'],
  });
  const packagePath = `${cwd}.vsix`;
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
