import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { Disposable, EventEmitter, workspace } from 'vscode';

export const PATH_SETTING = 'typeshade.server.path';
const FILE_NAME = process.platform === 'win32' ? 'typeshade.exe' : 'typeshade';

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
      workspace.onDidChangeWorkspaceFolders(() => this.update()),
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
    return join(this.extensionPath, 'server', FILE_NAME);
  }

  /** Looks again, as after `npm install`, and says whether it found another. */
  update(): boolean {
    const before = this.path;
    this.path = this.find();
    if (this.path !== before) this.changed.fire();
    return this.path !== before;
  }

  /** In an untrusted workspace, VS Code gives the user's value alone: the manifest restricts the setting. */
  private find(): string {
    const setting = workspace.getConfiguration().get(PATH_SETTING);
    if (typeof setting !== 'string' || !setting.trim()) return projectBinary() ?? this.bundled;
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

/** The binary of the project's `typeshade` package, so that the editor and the build agree. */
function projectBinary(): string | undefined {
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  for (const folder of folders) {
    const installed = join(folder.uri.fsPath, 'node_modules', 'typeshade', 'package.json');
    if (!existsSync(installed)) continue;
    // Under pnpm, only the package itself can see what it depends on.
    const roots = createRequire(realpathSync(installed)).resolve.paths('@typeshade') ?? [];
    const candidates = roots.map((root) => join(root, '@typeshade', `${process.platform}-${process.arch}`, FILE_NAME));
    const found = candidates.find((path) => existsSync(path));
    if (found) return found;
  }
  return undefined;
}
