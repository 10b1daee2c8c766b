import { commands, workspace } from 'vscode';
import type { ExtensionContext, Uri } from 'vscode';
import type { Position } from 'vscode-languageclient';
import { Binary } from './binary';
import { build } from './build';
import { CodeViews } from './code-views';
import { provideDebugger, startDebugging } from './debugging';
import { provideReferencesInHosts } from './host-names';
import { connectTypeScript } from './host-types';
import { PreviewPanel } from './preview/panel';
import type { Target } from './protocol';
import { RunPanel } from './run/panel';
import { Server } from './server';
import { activeShader, adoptFilesWithDirective, isShader } from './shaders';
import { showStatus } from './status';
import { provideTasks } from './tasks';
import { listTiers } from './tiers';

/** What a code lens of the server passes to its command. */
interface LensArgument {
  uri: string;
  export?: string;
  target?: Target;
  position?: Position;
}

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const binary = new Binary(context.extensionPath);
  const running = (server = new Server(binary));
  const views = new CodeViews(running);
  const panel = new RunPanel(running, context.extensionUri);
  const preview = new PreviewPanel(running, context.extensionUri);

  running.takeOver<LensArgument>('typeshade.showCode', (it) => views.show(it.uri, it.target ?? 'wgsl', it.position));
  running.takeOver<LensArgument>('typeshade.showTiers', (it) => listTiers(running, it.uri, it.export));
  running.takeOver<LensArgument>('typeshade.run', (it) => panel.show(it.uri, it.export));
  running.takeOver<LensArgument>('typeshade.render', (it) => preview.show(it.uri, it.export));

  const command = (name: string, action: (clicked?: Uri) => unknown) =>
    commands.registerCommand(`typeshade.${name}`, (clicked?: Uri) => running.reportingErrors(() => action(clicked)));
  const shader = (clicked?: Uri): string => views.activeSource() ?? activeShader(clicked);

  context.subscriptions.push(
    binary,
    running,
    views,
    panel,
    preview,
    provideDebugger(binary, running),
    adoptFilesWithDirective(),
    connectTypeScript(binary),
    provideReferencesInHosts(),
    showStatus(running),
    provideTasks(binary),
    command('showWgsl', (clicked) => views.show(shader(clicked), 'wgsl')),
    command('showGlsl', (clicked) => views.show(shader(clicked), 'glsl')),
    command('showReflection', (clicked) => views.show(shader(clicked), 'reflect')),
    command('listTiers', (clicked) => listTiers(running, activeShader(clicked))),
    command('runFunction', (clicked) => panel.show(activeShader(clicked))),
    command('previewEntry', (clicked) => preview.show(activeShader(clicked))),
    command('debugFunction', (clicked) => startDebugging(activeShader(clicked), undefined)),
    commands.registerCommand('typeshade.debug', (it: LensArgument) =>
      running.reportingErrors(() => startDebugging(it.uri, it.export)),
    ),
    command('buildFile', (clicked) => build(running, activeShader(clicked))),
    command('buildWorkspace', () => build(running)),
    command('restartServer', () => binary.update() || running.restart()),
    command('showLog', () => running.log.show(true)),
    workspace.onDidOpenTextDocument((document) => isShader(document) && running.start()),
  );

  // A project with no shader gets no server.
  if (workspace.textDocuments.some(isShader)) running.start();
  else void workspace.findFiles('**/*.shade.ts', '**/node_modules/**', 1).then(([found]) => found && running.start());
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
