// The script of the Run panel: the form, and the state of the run.

import type { Call, Values } from '../protocol';
import { element } from '../dom';
import { formatValue } from './format';
import { readValue, readWorkgroups } from './input';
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
const badInput = element('p', { className: 'bad', role: 'alert', hidden: true });
const staleMark = element('p', { className: 'partial', hidden: true }, 'Stale: the code has changed since this run.');
const output = element('section', { role: 'status' });
const stop = element('button', { className: 'secondary', disabled: true }, 'Stop');
const reset = element('button', { className: 'secondary', onclick: resetForm }, 'Reset to samples');
const start = element('button', { title: 'Ctrl+Enter', onclick: run }, 'Run');
const buttons = element('p', { className: 'buttons' }, start, stop, reset);
document.body.append(heading, fields, buttons, badInput, staleMark, output);

stop.onclick = () => editor.postMessage({ type: 'cancel' });
fields.onkeydown = (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) run();
};
window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'ran') finish(...renderComparison(data.comparison));
  if (data.type === 'failed') finish(element('pre', { className: 'bad' }, data.message));
  if (data.type === 'stale') markStale(data.isStale);
  if (data.type !== 'form') return;
  // The panel has given up any run before this one.
  if (data.runsAtOnce) finish();
  showForm((form = data.form));
  if (data.runsAtOnce) run();
});
editor.postMessage({ type: 'ready' });

function showForm({ key, name, kind, file, samples, constants }: Form): void {
  heading.replaceChildren(element('code', {}, name), element('small', {}, `${kind} in ${file}`));
  fields.replaceChildren();
  const args = addFields(key, samples);
  const workgroups = kind === 'compute' ? addField(key, 'Workgroups', [1, 1, 1], readWorkgroups) : undefined;
  if (Object.keys(constants).length > 0) fields.append(element('h2', {}, 'Overrides'));
  const overrides = addFields(key, constants);
  readCall = () => ({ args: args(), workgroups: workgroups?.(), constants: overrides() });
}

function addFields(formKey: string, samples: Values): () => Values {
  const readers = Object.entries(samples).map(
    ([name, sample]) => [name, addField(formKey, name, sample, (text) => readValue(name, text))] as const,
  );
  return () => Object.fromEntries(readers.map(([name, read]) => [name, read()]));
}

/** Gives the reader of the field's value, which throws when `read` does. */
function addField<Value>(formKey: string, label: string, sample: unknown, read: (text: string) => Value): () => Value {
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
      return read(input.value);
    } catch (error) {
      input.ariaInvalid = 'true';
      throw error;
    }
  };
}

function resetForm(): void {
  if (!form) return;
  for (const key of edits.keys()) if (key.startsWith(`${form.key}\n`)) edits.delete(key);
  showForm(form);
  run();
}

/** Bad input starts nothing and ends nothing: an earlier run goes on, and can still be stopped. */
function run(): void {
  try {
    editor.postMessage({ type: 'run', call: readCall() });
    badInput.hidden = true;
    stop.disabled = false;
    output.ariaBusy = 'true';
    if (!output.hasChildNodes()) output.append('Running…');
  } catch (error) {
    badInput.textContent = (error as Error).message;
    badInput.hidden = false;
  }
}

function markStale(isStale: boolean): void {
  staleMark.hidden = !isStale;
  output.classList.toggle('stale', isStale);
}

function finish(...content: Node[]): void {
  stop.disabled = true;
  output.ariaBusy = 'false';
  output.replaceChildren(...content);
  markStale(false);
}
