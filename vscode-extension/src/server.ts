// The life of the language server, and what the user is told when it has none.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CancellationTokenSource, Disposable, EventEmitter, commands, window, workspace } from 'vscode';
import type { CancellationToken } from 'vscode';
import { CloseAction, ErrorAction, ExecuteCommandRequest, LanguageClient } from 'vscode-languageclient/node';
import type { InitializeParams, LanguageClientOptions } from 'vscode-languageclient/node';
import { PATH_SETTING } from './binary';
import type { Binary } from './binary';
import { withHosts } from './host-names';
import { withReadableHovers } from './hovers';
import type { Commands, Requests } from './protocol';
import { LANGUAGE } from './shaders';

const MOST_RESTARTS = 3;
const CRASH_WINDOW_MS = 180_000;

export class Server {
  readonly log = window.createOutputChannel('TypeShade');
  private readonly changed = new EventEmitter<void>();
  /** The server has started or failed. */
  readonly onDidChange = this.changed.event;
  /** Why there is no server, and what to do. */
  problem: string | undefined;

  /** Absent until a server is needed. Each start waits for the one before it. */
  private client: Promise<Client | undefined> | undefined;
  private crashTimes: number[] = [];
  private readonly takenOver = new Map<string, (argument: never) => unknown>();
  private readonly listeners: Disposable;

  constructor(private readonly binary: Binary) {
    const restartIfStarted = () => this.client && this.restart();
    this.listeners = Disposable.from(
      this.log,
      this.changed,
      binary.onDidChange(restartIfStarted),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('typeshade.server.logLevel') && restartIfStarted(),
      ),
    );
  }

  start(): void {
    this.client ??= this.launch();
  }

  async restart(): Promise<void> {
    this.crashTimes = [];
    await this.relaunch();
  }

  async stop(): Promise<void> {
    const client = await this.client;
    // A server that does not answer is killed, which is all that is wanted here.
    await client?.dispose().catch(() => {});
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Answers a command of the server's code lenses in the editor. */
  takeOver<Argument>(command: string, action: (argument: Argument) => unknown): void {
    this.takenOver.set(command, action);
  }

  async ask<Name extends keyof Requests>(
    name: Name,
    uri: string,
    params: Requests[Name]['params'],
  ): Promise<Requests[Name]['result'] | null> {
    return (await this.connected()).sendRequest(`typeshade/${name}`, { textDocument: { uri }, ...params });
  }

  async execute<Name extends keyof Commands>(
    name: Name,
    argument: Commands[Name]['argument'],
    token: CancellationToken = new CancellationTokenSource().token,
  ): Promise<Commands[Name]['result']> {
    const params = { command: `typeshade.${name}`, arguments: [argument] };
    return (await this.connected()).sendRequest(ExecuteCommandRequest.type, params, token);
  }

  /** Runs what the user asked for. The message of a failure is meant for them. */
  async reportingErrors(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (messageOf(error) === this.problem) void this.showProblem();
      else void window.showErrorMessage(`TypeShade: ${messageOf(error)}`);
    }
  }

  private async connected(): Promise<Client> {
    this.start();
    const client = await this.client;
    if (!client) throw new Error(this.problem);
    return client;
  }

  private relaunch(): Promise<unknown> {
    return (this.client = this.stop().then(() => this.launch()));
  }

  private async launch(): Promise<Client | undefined> {
    const { path, isBundled } = this.binary;
    const remedy = isBundled
      ? `Install the extension that was built for this platform, or set ${PATH_SETTING} to a typeshade binary.`
      : `Correct the setting ${PATH_SETTING}, or clear it to use the server inside the extension.`;
    try {
      this.log.appendLine(`Starting ${await versionOf(path)} from ${path}`);
      const env = { ...process.env, TYPESHADE_LOG: workspace.getConfiguration('typeshade').get('server.logLevel') };
      const executable = { command: path, args: ['lsp'], options: { env } };
      let hasStarted = false;
      const options = this.clientOptions(() => hasStarted && this.onCrash());
      const client = new Client('typeshade', 'TypeShade', executable, options);
      await client.start();
      hasStarted = true;
      this.problem = undefined;
      this.changed.fire();
      return client;
    } catch (error) {
      this.log.appendLine(String(error));
      this.fail(`TypeShade cannot start its server: ${path} ${describeFailure(error)}. ${remedy}`);
      return undefined;
    }
  }

  private clientOptions(onClosed: () => void): LanguageClientOptions {
    return {
      documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: LANGUAGE })),
      outputChannel: this.log,
      initializationOptions: workspace.getConfiguration().get('typeshade'),
      initializationFailedHandler: () => false,
      synchronize: { configurationSection: 'typeshade' },
      middleware: {
        ...withHosts,
        ...withReadableHovers,
        executeCommand: (command, args, next) => {
          const action = this.takenOver.get(command);
          return action ? this.reportingErrors(() => action(args[0] as never)) : next(command, args);
        },
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          setImmediate(onClosed);
          return { action: CloseAction.DoNotRestart, message: 'The server has ended.', handled: true };
        },
      },
    };
  }

  private onCrash(): void {
    this.crashTimes = [...this.crashTimes.filter((time) => time > Date.now() - CRASH_WINDOW_MS), Date.now()];
    if (this.crashTimes.length <= MOST_RESTARTS) return void this.relaunch();
    this.client = Promise.resolve(undefined);
    this.fail(`The TypeShade server crashed ${this.crashTimes.length} times. See its log for why, then restart it.`);
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.changed.fire();
    void this.showProblem();
  }

  private async showProblem(): Promise<void> {
    const choice = await window.showErrorMessage(this.problem ?? '', 'Open Setting', 'Show Log', 'Restart Server');
    if (choice === 'Open Setting') await commands.executeCommand('workbench.action.openSettings', PATH_SETTING);
    if (choice === 'Show Log') this.log.show();
    if (choice === 'Restart Server') await this.restart();
  }
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { triggerParameterHints: true, debugCommand: true };
    // The library drops pulled diagnostics with a file's tab, minutes before it may tell the server. Pushed ones stay.
    delete params.capabilities.textDocument?.diagnostic;
  }

  /** The library notifies of each message that a stopped server misses. They go to the log, and `Server` shows one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function versionOf(path: string): Promise<string> {
  const { stdout } = await promisify(execFile)(path, ['--version'], { timeout: 30_000 });
  if (!stdout.startsWith('typeshade ')) throw Object.assign(new Error(stdout), { code: 'OTHER_PROGRAM' });
  return stdout.trim();
}

function describeFailure(error: unknown): string {
  const reasons: Record<string, string> = {
    ENOENT: 'was not found',
    EACCES: 'is not executable',
    OTHER_PROGRAM: 'is not typeshade',
  };
  return reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? 'failed to run';
}
