// The Run panel: one function at a time, with arguments that the user edits.

import { CancellationTokenSource, Disposable, workspace } from 'vscode';
import type { FileRenameEvent, Uri, WebviewPanel } from 'vscode';
import type { Call, Samples } from '../protocol';
import { messageOf } from '../server';
import type { Server } from '../server';
import { afterMove, fileName, keepOpen, onShadersChange } from '../shaders';
import { chooseFunction, functionsOf } from '../tiers';
import { openPanel } from '../webview';
import type { Form, FromPage, ToPage } from './messages';

interface Subject {
  uri: string;
  form: Form;
  /** The fingerprint of the program that the last run saw. */
  ran?: Promise<string | undefined>;
}

export class RunPanel {
  private panel: WebviewPanel | undefined;
  private subject: Subject | undefined;
  private currentRun: CancellationTokenSource | undefined;
  private readonly listener: Disposable;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: Uri,
  ) {
    this.listener = Disposable.from(
      onShadersChange(() => void this.followEdits()),
      workspace.onDidRenameFiles((move) => this.followMove(move)),
    );
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  /** With no name, the user chooses. */
  async show(uri: string, name?: string): Promise<void> {
    const runnable = (await functionsOf(this.server, uri)).filter((it) => it.runnable);
    if (runnable.length === 0)
      throw new Error(`${fileName(uri)} exports no function or compute entry that can be run.`);
    const chosen =
      runnable.find((it) => it.name === name) ?? (await chooseFunction(uri, runnable, 'Run on the CPU and the GPU'));
    if (!chosen) return;
    const samples = await this.server.ask('sampleArguments', uri, { export: chosen.name });
    if (!samples) throw new Error(`${fileName(uri)} has errors.`);

    const about = { key: `${uri}#${chosen.name}`, name: chosen.name, kind: chosen.kind, file: fileName(uri) };
    const form = { ...about, samples: samples.args, constants: samples.constants };
    this.subject = { uri, form };
    this.abandonRun();
    // A new page asks for its form when it is ready.
    if (this.panel) this.post({ type: 'form', form, runsAtOnce: true });
    this.panel ??= this.open();
    this.panel.title = `Run ${form.name}`;
    this.panel.reveal(undefined, true);
  }

  private open(): WebviewPanel {
    const panel = openPanel(this.extensionUri, 'run');
    panel.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'run') void this.run(message.call);
      else if (message.type === 'cancel') this.currentRun?.cancel();
      else if (this.subject) this.post({ type: 'form', form: this.subject.form, runsAtOnce: true });
    });
    panel.onDidDispose(() => {
      this.abandonRun();
      this.panel = this.subject = undefined;
    });
    return panel;
  }

  /** `undefined` while the shader has errors, or the function is gone. */
  private async samples({ uri, form }: Subject): Promise<Samples | undefined> {
    const asked = keepOpen(uri).then(() => this.server.ask('sampleArguments', uri, { export: form.name }));
    return (await asked.catch(() => null)) ?? undefined;
  }

  private async followEdits(): Promise<void> {
    const { subject } = this;
    if (!subject) return;
    const { ran } = subject;
    const [samples, fingerprint] = await Promise.all([this.samples(subject), ran]);
    if (subject !== this.subject) return;
    if (ran && ran === subject.ran) this.post({ type: 'stale', isStale: samples?.fingerprint !== fingerprint });
    // Half-typed code has no samples, and the form stays as it is.
    if (samples) this.changeForm(subject, { samples: samples.args, constants: samples.constants });
  }

  private followMove(move: FileRenameEvent): void {
    const uri = this.subject && afterMove(this.subject.uri, move);
    if (!this.subject || !uri) return;
    this.subject.uri = uri;
    this.changeForm(this.subject, { file: fileName(uri) });
  }

  private changeForm(subject: Subject, change: Partial<Form>): void {
    const form = { ...subject.form, ...change };
    if (JSON.stringify(form) === JSON.stringify(subject.form)) return;
    subject.form = form;
    this.post({ type: 'form', form, runsAtOnce: false });
  }

  private async run(call: Call): Promise<void> {
    const { subject } = this;
    if (!subject) return;
    const { uri, form } = subject;
    this.abandonRun();
    const run = (this.currentRun = new CancellationTokenSource());
    subject.ran = this.samples(subject).then((samples) => samples?.fingerprint);
    const argument = { ...call, uri, export: form.name, compare: true } as const;
    const reply = await subject.ran
      .then(() => this.server.execute('run', argument, run.token))
      .then(
        (comparison): ToPage => ({ type: 'ran', comparison }),
        (error): ToPage => ({
          type: 'failed',
          message: run.token.isCancellationRequested ? 'Stopped.' : messageOf(error),
        }),
      );
    if (this.currentRun !== run) return;
    this.post(reply);
    await this.followEdits();
  }

  private abandonRun(): void {
    this.currentRun?.cancel();
    this.currentRun = undefined;
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
