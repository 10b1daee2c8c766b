// Connects VS Code's debugger to `typeshade dap`.

import { DebugAdapterExecutable, Disposable, Uri, debug, workspace } from 'vscode';
import type { DebugConfiguration } from 'vscode';
import type { Binary } from './binary';
import type { Server } from './server';
import { activeShader, isShader } from './shaders';
import { chooseFunction, functionsOf } from './tiers';

const TYPE = 'typeshade';

export function provideDebugger(binary: Binary, server: Server): Disposable {
  return Disposable.from(
    debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: () => new DebugAdapterExecutable(binary.path, ['dap']),
    }),
    debug.registerDebugConfigurationProvider(TYPE, {
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, given) => complete(server, given),
      // With no launch.json, F5 gives an empty configuration.
      resolveDebugConfiguration: (_folder, given) =>
        given.type ? given : configuration(Uri.parse(activeShader()), { name: 'Debug a shader' }),
    }),
  );
}

/** `launch` has further arguments of the adapter. */
export async function startDebugging(uri: string, name: string | undefined, launch: object = {}): Promise<void> {
  const file = Uri.parse(uri);
  if (file.scheme !== 'file') throw new Error('save the shader to debug it.');
  const chosen = configuration(file, { name: `Debug ${name ?? 'a shader'}`, export: name, ...launch });
  await debug.startDebugging(workspace.getWorkspaceFolder(file), chosen);
}

/** With no breakpoint in the file, a run would be over before the user saw anything. */
function configuration(file: Uri, rest: { name: string; export?: string }): DebugConfiguration {
  const hasBreakpoint = debug.breakpoints.some(
    (it) => it.enabled && 'location' in it && (it.location as { uri: Uri }).uri.toString() === file.toString(),
  );
  return { type: TYPE, request: 'launch', program: file.fsPath, stopOnEntry: !hasBreakpoint, ...rest };
}

async function complete(server: Server, given: DebugConfiguration): Promise<DebugConfiguration | undefined> {
  // The adapter reads the disk, and VS Code saves only the editors of the active group, which may be a preview.
  const unsaved = workspace.textDocuments.filter((it) => isShader(it) && it.isDirty && !it.isUntitled);
  await Promise.all(unsaved.map((it) => it.save()));
  if (given.export || typeof given.program !== 'string') return given;
  const uri = (await workspace.openTextDocument(given.program)).uri.toString();
  const functions = (await functionsOf(server, uri)).filter((it) => it.runnable || it.kind === 'fragment');
  const chosen = await chooseFunction(uri, functions, 'Debug');
  return chosen && { ...given, export: chosen.name };
}
