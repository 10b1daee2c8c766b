// A running VS Code, as the tests see it: its window, and its extension API.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import type * as vscode from 'vscode';
import type { MessageConnection } from 'vscode-jsonrpc';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

/** Repeats `check` until it does not throw. */
export async function eventually<Result>(check: () => Promise<Result> | Result): Promise<Result> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Editor {
  constructor(
    private readonly test: TestContext,
    readonly root: string,
    readonly page: Page,
    private readonly driver: MessageConnection,
  ) {}

  /**
   * A subtest, which leaves no editor open and no edit unsaved. `ONLY` picks steps by a pattern for their title, and
   * `SCREENSHOTS` names a folder for a picture of each.
   */
  async step(title: string, body: () => Promise<void>): Promise<void> {
    if (!new RegExp(process.env.ONLY ?? '').test(title)) return;
    await this.test.test(title, async () => {
      try {
        await body();
      } finally {
        const folder = process.env.SCREENSHOTS;
        if (folder) await this.page.screenshot({ path: join(folder, `${title.replace(/\W+/g, '-')}.png`) });
        await this.closeAll();
      }
    });
  }

  /** Runs `action` in the extension host. It is sent as text, so it sees only its arguments. */
  call<Args extends unknown[], Result>(
    action: (api: typeof vscode, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    return this.driver.sendRequest('call', { source: action.toString(), args });
  }

  path(file: string): string {
    return join(this.root, file);
  }

  /** It does not wait for the command, which may be waiting for the user. */
  async start(command: string, ...args: unknown[]): Promise<void> {
    await this.call((api, name, rest) => void api.commands.executeCommand(name, ...rest), command, args);
  }

  /** Shows a file in the first column, with the cursor at the start of `needle`. */
  async open(file: string, needle = ''): Promise<void> {
    await this.call(
      async (api, path, text) => {
        const document = await api.workspace.openTextDocument(path);
        const at = document.positionAt(document.getText().indexOf(text));
        await api.window.showTextDocument(document, {
          viewColumn: 1,
          preview: false,
          selection: new api.Range(at, at),
        });
      },
      this.path(file),
      needle,
    );
  }

  text(file: string): Promise<string> {
    return this.call(async (api, path) => (await api.workspace.openTextDocument(path)).getText(), this.path(file));
  }

  async expectText(file: string, pattern: RegExp): Promise<void> {
    await eventually(async () => assert.match(await this.text(file), pattern));
  }

  /** Moves a file or a folder, as the Explorer does. */
  async move(from: string, to: string): Promise<void> {
    await this.call(
      async (api, oldPath, newPath) => {
        const edit = new api.WorkspaceEdit();
        edit.renameFile(api.Uri.file(oldPath), api.Uri.file(newPath));
        await api.workspace.applyEdit(edit);
      },
      this.path(from),
      this.path(to),
    );
  }

  /** An edit that is not saved. */
  async replace(file: string, before: string, after: string): Promise<void> {
    const start = (await this.text(file)).indexOf(before);
    assert.notEqual(start, -1, `${file} has no ${before}`);
    await this.call(
      async (api, path, from, to, text) => {
        const document = await api.workspace.openTextDocument(path);
        const edit = new api.WorkspaceEdit();
        edit.replace(document.uri, new api.Range(document.positionAt(from), document.positionAt(to)), text);
        await api.workspace.applyEdit(edit);
      },
      this.path(file),
      start,
      start + before.length,
      after,
    );
  }

  /** Waits until the file's errors and warnings are these, each as `SOURCE CODE`. */
  async expectProblems(file: string, expected: string[]): Promise<void> {
    const read = (api: typeof vscode, path: string): string[] =>
      api.languages
        .getDiagnostics(api.Uri.file(path))
        .filter((it) => it.source === 'ts' || it.severity <= api.DiagnosticSeverity.Warning)
        .map(({ source, code }) => `${source} ${typeof code === 'object' ? code.value : code}`);
    await eventually(async () => assert.deepEqual((await this.call(read, this.path(file))).sort(), expected));
  }

  /** The line of each error, from 1. */
  errorLines(file: string): Promise<number[]> {
    const read = (api: typeof vscode, path: string): number[] =>
      api.languages
        .getDiagnostics(api.Uri.file(path))
        .filter((it) => it.severity === api.DiagnosticSeverity.Error)
        .map((it) => it.range.start.line + 1);
    return this.call(read, this.path(file));
  }

  /** The places that a provider gives for the start of `needle`, each as `FILE:LINE TEXT`. */
  places(provider: 'Definition' | 'Reference', file: string, needle: string): Promise<string[]> {
    return this.call(
      async (api, command, path, text) => {
        const document = await api.workspace.openTextDocument(path);
        const at = document.positionAt(document.getText().indexOf(text));
        const found: (vscode.Location | vscode.LocationLink)[] = await api.commands.executeCommand(
          command,
          document.uri,
          at,
        );
        const described = found.map(async (it) => {
          const [uri, range] =
            'uri' in it ? [it.uri, it.range] : [it.targetUri, it.targetSelectionRange ?? it.targetRange];
          const name = (await api.workspace.openTextDocument(uri)).getText(range);
          return `${api.workspace.asRelativePath(uri)}:${range.start.line + 1} ${name}`;
        });
        return (await Promise.all(described)).sort();
      },
      `vscode.execute${provider}Provider`,
      this.path(file),
      needle,
    );
  }

  /** Opens the hover at the start of `needle`, and waits until its text matches. */
  async expectHover(file: string, needle: string, pattern: RegExp): Promise<string> {
    return eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.open(file, needle);
      await this.start('editor.action.showHover');
      const hover = this.page.locator('.monaco-hover:visible', { hasText: pattern });
      return hover.innerText({ timeout: 5000 });
    });
  }

  async setSetting(name: string, value: unknown): Promise<void> {
    await this.call(
      (api, key, it) => api.workspace.getConfiguration().update(key, it ?? undefined, false),
      name,
      value,
    );
  }

  async pick(label: string): Promise<void> {
    await this.page.locator('.quick-input-list .monaco-list-row:visible', { hasText: label }).first().click();
  }

  /** The code lens with this title, above the `index`th function that has one. */
  lens(title: string, index = 0): Locator {
    return this.page.locator('.codelens-decoration a:visible', { hasText: title }).nth(index);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-list-item', { hasText: text });
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id$="typeshade.tiers"]');
  }

  private async closeAll(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.call(async (api) => {
      for (const document of api.workspace.textDocuments.filter((it) => it.isDirty)) {
        await api.window.showTextDocument(document);
        await api.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      for (const command of [
        'workbench.action.closeAllEditors',
        'workbench.action.closePanel',
        'notifications.clearAll',
      ])
        await api.commands.executeCommand(command);
    });
  }
}
