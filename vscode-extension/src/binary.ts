import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { Disposable, EventEmitter, workspace } from 'vscode';

export const PATH_SETTING = 'typeshade.server.path';

/** Which `typeshade` runs: as the server, in tasks, and inside TypeScript's server. */
export class Binary {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: Disposable;
  path: string;

  constructor(private readonly extensionPath: string) {
    this.path = this.find();
    this.listeners = Disposable.from(
      this.changed,
      workspace.onDidChangeConfiguration(() => this.update()),
      workspace.onDidGrantWorkspaceTrust(() => this.update()),
    );
  }

  get isBundled(): boolean {
    return this.path === this.bundled;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get bundled(): string {
    return join(this.extensionPath, 'server', process.platform === 'win32' ? 'typeshade.exe' : 'typeshade');
  }

  private update(): void {
    const before = this.path;
    this.path = this.find();
    if (this.path !== before) this.changed.fire();
  }

  /** In an untrusted workspace, VS Code gives the user's value alone: the manifest restricts the setting. */
  private find(): string {
    const setting = workspace.getConfiguration().get(PATH_SETTING);
    if (typeof setting !== 'string' || !setting.trim()) return this.bundled;
    const path = setting
      .trim()
      .replace(/^~(?=[\\/])/, homedir)
      .replace(/^\$\{workspaceFolder\}/, '.');
    if (isAbsolute(path)) return path;
    // The user's own relative path would name a file of the workspace. On Windows, so could a bare name.
    if (!workspace.isTrusted) return this.bundled;
    const folder = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    return /[\\/]/.test(path) ? resolve(folder, path) : path;
  }
}
