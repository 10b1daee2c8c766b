// The build commands. The server builds, so unsaved text counts, and it shows its own progress.

import { Uri, commands, window, workspace } from 'vscode';
import type { Commands } from './protocol';
import { toRange } from './ranges';
import type { Server } from './server';
import { fileName } from './shaders';

const TARGETS = [
  { label: 'wgsl', description: 'WebGPU' },
  { label: 'js', description: 'The module that a host imports' },
  { label: 'glsl', description: 'WebGL2' },
  { label: 'reflect', description: 'Bindings, layouts and plans, as JSON' },
  { label: 'spirv', description: 'Vulkan' },
  { label: 'msl', description: 'Metal' },
  { label: 'hlsl', description: 'Direct3D' },
];

/** Builds one shader, or with no `uri` all of the workspace. */
export async function build(server: Server, uri?: string): Promise<void> {
  const folders = workspace.workspaceFolders?.map((it) => it.uri) ?? [];
  const outDirOf = (scope?: Uri): string => workspace.getConfiguration('typeshade', scope).get('build.outDir', '');
  const outDirs = Object.fromEntries(folders.map((folder) => [folder.toString(), outDirOf(folder)]));
  const places = [...new Set(uri ? [outDirOf(Uri.parse(uri))] : Object.values(outDirs))].join(' and ');
  const title = `Build ${uri ? fileName(uri) : 'the workspace'} into ${places}`;
  const target = await window.showQuickPick(TARGETS, { title, placeHolder: 'Target', matchOnDescription: true });
  if (!target) return;
  const result = await server.execute('build', { uri, target: target.label, outDir: outDirOf(), outDirs });
  void report(result, places);
  if (result.skipped.length > 0) reportSkipped(result.skipped);
}

function reportSkipped(paths: string[]): void {
  const others = paths.length > 1 ? ` and ${count(paths.length - 1, 'other shader')}` : '';
  const text = `TypeShade skipped ${workspace.asRelativePath(paths[0])}${others}`;
  void window.showWarningMessage(`${text}: Build Workspace takes only *.shade.ts files. Build File takes any.`);
}

async function report({ written, errors }: Commands['build']['result'], outDir: string): Promise<void> {
  const wrote = `TypeShade wrote ${count(written.length, 'file')} to ${outDir}.`;
  if (errors.length > 0) {
    const [{ location, message }] = errors;
    const where = location ? `, first in ${fileName(location.uri)}` : '';
    const text = `${wrote} It found ${count(errors.length, 'error')}${where}: ${message}`;
    if ((await window.showErrorMessage(text, ...(location ? ['Go to Error'] : []))) && location)
      await window.showTextDocument(Uri.parse(location.uri), { selection: toRange(location.range) });
  } else if (await window.showInformationMessage(wrote, ...(written.length > 0 ? ['Open'] : []))) {
    await commands.executeCommand('vscode.open', Uri.file(written[0]));
  }
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
