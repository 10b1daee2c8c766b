// The script of the Run panel: the form, and the state of the run.

import type { Call, Values } from '../protocol';
import { element } from './dom';
import { formatValue } from './format';
import type { Form, FromPage, ToPage } from './messages';
import { renderComparison } from './results';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const editor = acquireVsCodeApi();

/** What the user has typed, by function, field and sample. A new type brings a new sample, and so starts afresh. */
const edits = new Map<string, string>();
let form: Form | undefined;
let readCall: () => Call;

const heading = element('h1', {});
const fields = element('div', { className: 'fields' });
const output = element('section', { role: 'status' });
const stop = element('button', { className: 'secondary', disabled: true }, 'Stop');
const reset = element('button', { className: 'secondary', onclick: resetForm }, 'Reset to samples');
const start = element('button', { title: 'Ctrl+Enter', onclick: run }, 'Run');
document.body.append(heading, fields, element('p', { className: 'buttons' }, start, stop, reset), output);

stop.onclick = () => editor.postMessage({ type: 'cancel' });
fields.onkeydown = (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run();
};
window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'ran') finish(...renderComparison(data.comparison));
  if (data.type === 'failed') fail(data.message);
  if (data.type !== 'form') return;
  if (data.form.key !== form?.key) output.replaceChildren();
  showForm((form = data.form));
  if (data.runsAtOnce) run();
});
editor.postMessage({ type: 'ready' });

function showForm({ key, name, kind, file, samples }: Form): void {
  heading.replaceChildren(element('code', {}, name), element('small', {}, `${kind} in ${file}`));
  fields.replaceChildren();
  const args = Object.entries(samples).map(([label, sample]) => [label, addField(key, label, sample)] as const);
  const workgroups = kind === 'compute' ? addField(key, 'Workgroups', [1, 1, 1]) : undefined;
  const constants = kind === 'function' ? undefined : addField(key, 'Overrides', {});
  readCall = () => ({
    args: Object.fromEntries(args.map(([label, read]) => [label, read()])),
    workgroups: workgroups && ([workgroups()].flat() as number[]),
    constants: constants?.() as Values | undefined,
  });
}

/** Gives the reader of the field's value, which throws when that is no JSON. */
function addField(formKey: string, label: string, sample: unknown): () => unknown {
  const text = formatValue(sample);
  const key = `${formKey}\n${label}\n${text}`;
  const input = element('textarea', { value: edits.get(key) ?? text, rows: 1, spellcheck: false });
  input.oninput = () => {
    edits.set(key, input.value);
    input.ariaInvalid = null;
  };
  input.id = `field-${fields.childElementCount}`;
  fields.append(element('label', { htmlFor: input.id }, label), input);
  return () => {
    try {
      return JSON.parse(input.value);
    } catch (error) {
      input.ariaInvalid = 'true';
      throw new Error(`\`${label}\` is not JSON: ${(error as Error).message}`, { cause: error });
    }
  };
}

function resetForm(): void {
  if (!form) return;
  for (const key of edits.keys()) if (key.startsWith(`${form.key}\n`)) edits.delete(key);
  showForm(form);
  run();
}

function run(): void {
  try {
    editor.postMessage({ type: 'run', call: readCall() });
    stop.disabled = false;
    output.ariaBusy = 'true';
    if (!output.hasChildNodes()) output.append('Running…');
  } catch (error) {
    fail((error as Error).message);
  }
}

function fail(message: string): void {
  finish(element('pre', { className: 'bad' }, message));
}

function finish(...content: Node[]): void {
  stop.disabled = true;
  output.ariaBusy = 'false';
  output.replaceChildren(...content);
}
