// Builds the .vsix of this machine's platform, with the server inside.
//
//   npm run package [-- --binary PATH] [--out-dir DIR]    with no binary, it makes a release build

import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { buildSync } from 'esbuild';
import ts from 'typescript';

const STAGE = resolve('build/extension');
const PLATFORM = `${process.platform}-${process.arch}`;
const BINARY_NAME = process.platform === 'win32' ? 'typeshade.exe' : 'typeshade';

const { values } = parseArgs({ options: { binary: { type: 'string' }, 'out-dir': { type: 'string', default: '.' } } });
const { scripts: _scripts, devDependencies: _tools, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
const packagePath = fromCaller(join(values['out-dir'], `typeshade-${manifest.version}-${PLATFORM}.vsix`));

rmSync(STAGE, { recursive: true, force: true });
stageCode();
stageServer(values.binary ? fromCaller(values.binary) : buildServer());
for (const path of ['assets', 'README.md']) cpSync(path, join(STAGE, path), { recursive: true });
cpSync('../LICENSE', join(STAGE, 'LICENSE'));
writeFileSync(join(STAGE, '.vscodeignore'), '');
mkdirSync(resolve(packagePath, '..'), { recursive: true });
void createVSIX({ cwd: STAGE, packagePath, target: PLATFORM, allowMissingRepository: true });

/** npm runs a script in the package's folder, and not in the one where the user typed the path. */
function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function stageCode(): void {
  // TypeScript loads a plugin only from `node_modules`, and vsce packs only the `dependencies` there.
  const [{ name }] = manifest.contributes.typescriptServerPlugins;
  const { version } = manifest;
  const common = { bundle: true, target: 'es2022', outdir: STAGE, logLevel: 'warning', metafile: true } as const;
  const forNode = buildSync({
    ...common,
    entryPoints: { extension: 'src/extension.ts', [`node_modules/${name}/index`]: 'src/typescript-plugin/index.ts' },
    platform: 'node',
    external: ['vscode'],
  });
  const forPage = buildSync({
    ...common,
    entryPoints: ['run/page.ts', 'run/page.css', 'preview/page.ts', 'preview/page.css', 'preview/worker.ts'].map(
      (it) => `src/${it}`,
    ),
    alias: { 'typeshade/runtime': '../runtime/src/runtime.ts', 'typeshade/internal': '../runtime/src/internal.ts' },
  });
  stageRuntimeTypes(join(STAGE, 'node_modules', name, 'runtime'));
  writeFileSync(join(STAGE, 'node_modules', name, 'package.json'), JSON.stringify({ name, version }));
  writeFileSync(join(STAGE, 'package.json'), JSON.stringify({ ...manifest, dependencies: { [name]: version } }));
  const bundled = [forNode, forPage].flatMap((it) => Object.keys(it.metafile.inputs));
  writeFileSync(join(STAGE, 'ThirdPartyNotices.txt'), licencesOf(bundled));
}

function stageRuntimeTypes(outDir: string): void {
  const folder = resolve('../runtime');
  const { config } = ts.readConfigFile(join(folder, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  const program = ts.createProgram([join(folder, 'src/runtime.ts')], { ...options, outDir, emitDeclarationOnly: true });
  if (program.emit().emitSkipped) throw new Error("cannot write the runtime's types");
}

function licencesOf(bundledFiles: string[]): string {
  const folders = new Set(bundledFiles.flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []));
  const notices = [...folders].map((folder) => {
    const licences = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return [folder.split('/').at(-1), ...licences.map((name) => readFileSync(join(folder, name), 'utf8'))].join('\n\n');
  });
  return notices.join('\n\n');
}

function buildServer(): string {
  const args = ['build', '--release', '--locked', '--package', 'typeshade', '--target-dir', 'target'];
  execFileSync('cargo', args, { cwd: '..', stdio: 'inherit' });
  return resolve('../target/release', BINARY_NAME);
}

function stageServer(binary: string): void {
  const version = execFileSync(binary, ['--version'], { encoding: 'utf8' }).trim();
  if (version !== `typeshade ${manifest.version}`)
    throw new Error(`the extension is ${manifest.version}, and the binary is ${version}`);
  const staged = join(STAGE, 'server', BINARY_NAME);
  cpSync(binary, staged, { dereference: true });
  chmodSync(staged, 0o755);
}
