// The Preview panel: one fragment entry at a time, which follows the text.

import { Disposable, workspace } from 'vscode';
import type { Uri, WebviewPanel } from 'vscode';
import { startDebugging } from '../debugging';
import { messageOf } from '../server';
import type { Server } from '../server';
import { afterMove, fileName, keepOpen, onShadersChange } from '../shaders';
import { chooseFunction, functionsOf } from '../tiers';
import { openPanel } from '../webview';
import type { FromPage, ToPage } from './messages';

export class PreviewPanel {
  private panel: WebviewPanel | undefined;
  private subject: { uri: string; name: string; key: string } | undefined;
  private requestCount = 0;
  private readonly listeners: Disposable;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: Uri,
  ) {
    this.listeners = Disposable.from(
      onShadersChange(() => void this.refresh()),
      server.onDidChange(() => void this.refresh()),
      workspace.onDidRenameFiles((move) => {
        if (this.subject) this.subject.uri = afterMove(this.subject.uri, move) ?? this.subject.uri;
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.panel?.dispose();
  }

  /** With no name, the user chooses. */
  async show(uri: string, given?: string): Promise<void> {
    const name = given ?? (await this.choose(uri));
    if (!name) return;
    this.subject = { uri, name, key: `${uri}#${name}` };
    // A new page asks for its entry when it is ready.
    if (this.panel) void this.refresh();
    this.panel ??= this.open();
    this.panel.title = `Preview ${name}`;
    this.panel.reveal(undefined, true);
  }

  private async choose(uri: string): Promise<string | undefined> {
    const entries = (await functionsOf(this.server, uri)).filter((it) => it.kind === 'fragment');
    if (entries.length === 0) throw new Error(`${fileName(uri)} has no fragment entry.`);
    return (await chooseFunction(uri, entries, 'Preview'))?.name;
  }

  private open(): WebviewPanel {
    const panel = openPanel(this.extensionUri, 'preview');
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'ready') return void this.refresh();
      const { uri, name } = this.subject!;
      void this.server.reportingErrors(() => startDebugging(uri, name, { pixel: message.pixel, ...message.inputs }));
    });
    panel.onDidDispose(() => (this.panel = this.subject = undefined));
    return panel;
  }

  private async refresh(): Promise<void> {
    if (!this.subject) return;
    const { uri, name, key } = this.subject;
    const request = ++this.requestCount;
    let message: ToPage;
    try {
      await keepOpen(uri);
      const preview = await this.server.ask('preview', uri, { export: name });
      if (!preview) throw new Error(`${fileName(uri)} has errors`);
      message = { type: 'preview', key, preview };
    } catch (error) {
      message = { type: 'problem', message: messageOf(error) };
    }
    if (request === this.requestCount) void this.panel?.webview.postMessage(message);
  }
}
