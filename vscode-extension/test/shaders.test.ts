// Editing, viewing, running and building a shader.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Locator } from 'playwright-core';
import type { SemanticTokens } from 'vscode';
import { eventually } from './editor';
import type { Editor } from './editor';
import { launch, needsEditor } from './launch';

const SIGNAL = 'signal.shade.ts';
const RAMP = 'portable/ramp.shade.ts';

const files = {
  [SIGNAL]: readFileSync('../examples/signal.shade.ts', 'utf8'),
  'portable/typeshade.toml': 'portable = true\n',
  [RAMP]: `"use typeshade";

export function ramp(out: array<f32>) {
  let height: f32 = 0.;
  for (let i: u32 = 0; i < out.length; i++) {
    height = f32(i) * 2.;
    out[i] = height;
  }
}
`,
  'entry.shade.ts': `"use typeshade";

declare const cells: storage<array<u32>, "read_write">;
const STEP: override<u32> = 1;

@compute([1])
export function count(@builtin("global_invocation_id") id: vec3u): void {
  cells[id.x] = (id.x + 1) * STEP;
}
`,
  'endless.shade.ts': `"use typeshade";
export function spin(x: f32): f32 {
  let y = x;
  while (y === y) y = abs(y);
  return y;
}
`,
  'pond.shade.ts': readFileSync('../examples/ripples/src/pond.shade.ts', 'utf8'),
  'bodies.shade.ts': `"use typeshade";

export interface Body {
  at: vec3;
}

export function large(xs: array<f32>, out: array<f32>) {
  for (const x of xs) if (x > 4.) out.push(x);
}

export function untilZero(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) if (xs[i] === 0.) break; else xs[i] *= 2.;
}
`,
  'closed.shade.ts': '"use typeshade";\nexport function lost(): f32 {\n  return missing;\n}\n',
};

test('shaders', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: true });
  await editing(editor);
  await generatedCode(editor);
  await running(editor);
  await building(editor);
});

function expectColours(code: Locator): Promise<void> {
  return eventually(async () => {
    const classes = await code.locator('span[class^=mtk]').evaluateAll((all) => all.map((it) => it.classList[0]));
    assert.ok(new Set(classes).size >= 4, `the tokens have the classes ${[...new Set(classes)]}`);
  });
}

/** Where the text of each element is drawn: the box around it, and on how many lines. */
function measure(elements: Locator): Promise<{ left: number; right: number; lines: number }[]> {
  return elements.evaluateAll((all) =>
    all.map((it) => {
      const range = new Range();
      range.setStart(it.firstChild!, 0);
      range.setEnd(it.firstChild!, it.firstChild!.textContent!.trimEnd().length);
      const { left, right } = range.getBoundingClientRect();
      return { left, right, lines: new Set([...range.getClientRects()].map((box) => box.top)).size };
    }),
  );
}

async function editing(editor: Editor): Promise<void> {
  const { page } = editor;

  await editor.step('a rule warning has a quick fix that restores the tier', async () => {
    await editor.open(RAMP, 'for (');
    await editor.expectProblems(RAMP, ['typeshade TS8070']);
    await editor.status.getByText('WebGPU ✗ · WebGL2 ✗ · CPU ✓ (portable)').waitFor();
    await editor.start('editor.action.quickFix');
    await page.locator('.action-widget .focused', { hasText: 'Declare `height` inside the loop' }).waitFor();
    await page.keyboard.press('Enter');
    await editor.expectProblems(RAMP, []);
    assert.match(await editor.text(RAMP), /i\+\+\) \{\s+(let|const) height/);
    await editor.status.getByText('WebGPU ✓ · WebGL2 ✓ · CPU ✓').waitFor();
  });

  await editor.step('the hover names the tiers and the reason', async () => {
    const hover = await editor.expectHover(SIGNAL, 'downsample(', /WebGPU.*WebGL2.*CPU/s);
    assert.match(hover, /both write halved\[0\]/);
    const verdicts = await measure(page.locator('.monaco-hover:visible td:nth-child(2)'));
    assert.deepEqual(
      verdicts.map((it) => it.lines),
      [1, 1, 1],
    );
  });

  await editor.step('the hover colours WGSL', async () => {
    await editor.expectHover(SIGNAL, 'amplify(', /fn amplify/);
    await expectColours(page.locator('.monaco-hover:visible .monaco-tokenized-source', { hasText: 'fn amplify' }));
  });

  await editor.step('the hover keeps its columns apart', async () => {
    await editor.expectHover('bodies.shade.ts', 'Body', /Offset/);
    const heads = await measure(page.locator('.monaco-hover:visible th'));
    assert.deepEqual(
      heads.slice(1).map((head, index) => head.left - heads[index].right > 8),
      [true, true, true],
    );
  });

  await editor.step('Show Tiers has room for a whole reason', async () => {
    await editor.open('bodies.shade.ts');
    await editor.lens('WebGPU ✗').click();
    const rows = page.locator('.quick-input-list .monaco-icon-label-container:visible');
    await rows.filter({ hasText: 'CPU' }).waitFor();
    assert.match(
      (await rows.allInnerTexts()).join(' ').replace(/\s+/g, ' '),
      /one iteration may end it, and a GPU would have done the work of the later ones by then/,
    );
    assert.ok(await rows.evaluateAll((all) => all.every((it) => it.scrollWidth <= it.clientWidth)));
  });

  await editor.step('the status item lists the reasons', async () => {
    await editor.open(SIGNAL);
    await editor.status.getByText('WebGPU 3/4').click();
    await editor.pick('halved');
    const line = () => editor.call((api) => api.window.activeTextEditor?.selection.active.line);
    await eventually(async () => assert.equal(await line(), 23));
  });

  await editor.step('snippets, comments and formatting work', async () => {
    await editor.open(RAMP, '\nexport');
    await page.keyboard.type('unifor');
    await eventually(async () => {
      await editor.start('editor.action.triggerSuggest');
      await page.locator('.suggest-widget .monaco-list-row', { hasText: 'a uniform buffer' }).click({ timeout: 5000 });
    });
    const expectText = (pattern: RegExp) => editor.expectText(RAMP, pattern);
    await expectText(/^declare const params: uniform<vec4>;/m);
    await editor.start('editor.action.commentLine');
    await expectText(/^\/\/ declare const/m);
    await editor.replace(RAMP, 'out[i] = height', 'out[ i ]=height');
    await editor.start('editor.action.formatDocument');
    await expectText(/out\[i\] = height/);
  });

  await editor.step('a completion keeps the word after the cursor', async () => {
    await editor.open(SIGNAL, 'sample * sample');
    await page.keyboard.type('ab');
    await eventually(async () => {
      await editor.start('editor.action.triggerSuggest');
      await page.locator('.suggest-widget .label-name', { hasText: /^abs$/ }).click({ timeout: 5000 });
    });
    await editor.expectText(SIGNAL, /total \+= abs(\(\))?sample \* sample;/);
  });

  await editor.step('a half-typed field or an open comment is one error, where it is', async () => {
    const file = 'bodies.shade.ts';
    const expectErrorAt = (line: number) =>
      eventually(async () => assert.deepEqual(await editor.errorLines(file), [line]));
    await editor.open(file);
    await editor.replace(file, 'vec3;\n', 'vec3;\n  age:\n');
    await expectErrorAt(5);
    await editor.replace(file, '  age:', '\n  mass: ;');
    await expectErrorAt(6);
    await editor.replace(file, 'mass: ;\n}', '\n}\n/* off');
    await expectErrorAt(8);
  });

  await editor.step("the semantic colours are the server's, and not TypeScript's", async () => {
    await editor.open(SIGNAL);
    const countTokens = () =>
      editor.call(async (api) => {
        const { uri } = api.window.activeTextEditor!.document;
        const ask = api.commands.executeCommand;
        await ask('typescript.tsserverRequest', 'semanticDiagnosticsSync', { file: uri });
        return (await ask<SemanticTokens>('vscode.provideDocumentSemanticTokens', uri)).data.length / 5;
      });
    await eventually(async () => assert.ok((await countTokens()) > 20));
  });

  await editor.step('a setting reaches the server', async () => {
    await editor.open(SIGNAL);
    await editor.lens('Run').waitFor();
    await editor.setSetting('typeshade.codeLens.enabled', false);
    await editor.lens('Run').waitFor({ state: 'hidden' });
    await editor.setSetting('typeshade.codeLens.enabled', null);
    await editor.lens('Run').waitFor();
  });
}

async function generatedCode(editor: Editor): Promise<void> {
  const { page } = editor;
  const beside = page.locator('.editor-group-container').nth(1);
  /** The editor in a column, with the line of its cursor. */
  const column = (index: number) =>
    editor.call((api, wanted) => {
      const { document, selection } = api.window.visibleTextEditors.find((it) => it.viewColumn === wanted)!;
      return { text: document.getText(), line: document.lineAt(selection.active.line).text };
    }, index);
  const expectIn = (index: number, part: 'text' | 'line', pattern: RegExp) =>
    eventually(async () => assert.match((await column(index))[part], pattern));

  await editor.step('the WGSL follows edits, and is stale during errors', async () => {
    await editor.open(SIGNAL);
    await editor.start('typeshade.showWgsl');
    await expectIn(2, 'text', /1\.0f \+ abs\(x\)/);
    await expectColours(beside.locator('.view-line'));
    await editor.replace(SIGNAL, '1. + abs', '7.5 + abs');
    await expectIn(2, 'text', /7\.5f \+ abs\(x\)/);

    const mark = beside.locator('.tab [aria-label*="Stale: signal.shade.ts has errors"]');
    await editor.replace(SIGNAL, '7.5 + abs', 'nothing + abs');
    await mark.waitFor();
    await expectIn(2, 'text', /7\.5f \+ abs\(x\)/);
    await editor.replace(SIGNAL, 'nothing + abs', '9.5 + abs');
    await mark.waitFor({ state: 'hidden' });
    await expectIn(2, 'text', /9\.5f \+ abs\(x\)/);
  });

  await editor.step('the WGSL follows the cursor both ways', async () => {
    await editor.open(SIGNAL);
    await editor.lens('Show WGSL').click();
    await expectIn(2, 'line', /^@compute/);
    await editor.open(SIGNAL, 'total += ');
    await expectIn(2, 'line', /sample \* sample/);
    await editor.open(SIGNAL, 'return x');
    await expectIn(2, 'line', /return x \//);
    await beside.locator('.view-line', { hasText: 'softClip(samples_element' }).first().click();
    await expectIn(1, 'line', /samples\[i\] = softClip/);
  });

  await editor.step('GLSL and the reflection open beside the shader', async () => {
    await editor.open(SIGNAL);
    await editor.start('typeshade.showReflection');
    await expectIn(2, 'text', /^\{.*"amplify"/s);
    await editor.start('typeshade.showGlsl');
    await expectIn(2, 'text', /#version 300 es/);
    await expectColours(beside.locator('.view-line'));
  });

  await editor.step('a shader that never compiled has no code yet', async () => {
    await editor.open('closed.shade.ts');
    await editor.start('typeshade.showWgsl');
    await beside.locator('.tab [aria-label*="No code yet"]').waitFor();
    await editor.replace('closed.shade.ts', 'missing', '4.');
    await expectIn(2, 'text', /fn lost/);
  });
}

async function running(editor: Editor): Promise<void> {
  const panel = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const run = () => panel.getByRole('button', { name: 'Run' }).click();
  const expectOnBothTiers = (name: string, value: string) =>
    eventually(async () => {
      assert.deepEqual(await panel.getByRole('region', { name }).locator('dd').allInnerTexts(), [value, value]);
    });

  await editor.step('Run compares the tiers on edited arguments', async () => {
    await editor.open(SIGNAL);
    await editor.lens('Run').click();
    await panel.getByText('The CPU and WebGPU agree.').waitFor();
    await panel.getByText(/ms in all.*1 dispatch/).waitFor();
    await panel.getByRole('textbox', { name: 'gain' }).fill('oops');
    await run();
    await panel.getByText('`gain` needs a value such as').waitFor();
    await panel.getByRole('textbox', { name: 'gain' }).fill('"<b>loud</b>"');
    await run();
    await panel.getByText('<b>loud</b>').waitFor();
    await panel.getByRole('textbox', { name: 'gain' }).fill('1.');
    await panel.getByRole('textbox', { name: 'samples' }).fill('[0, 1., 3, -1, .7e1]');
    await run();
    await expectOnBothTiers('samples', '[0, 0.5, 0.75, -0.5, 0.875]');
    assert.equal(await panel.getByRole('img', { name: 'Plot' }).locator('path').count(), 2);
    assert.equal(await panel.getByRole('textbox').count(), 2);
  });

  await editor.step('Run tells rounding from a difference', async () => {
    await editor.open('pond.shade.ts');
    await editor.lens('Run').click();
    await panel.locator('.verdict.good', { hasText: 'agree' }).waitFor();
  });

  await editor.step('Run shows only the elements that were pushed', async () => {
    await editor.open('bodies.shade.ts');
    await editor.lens('Run').click();
    await panel.getByRole('textbox', { name: 'xs' }).fill('[1, 5, 2, 6, 3, 7, 4, 8]');
    await run();
    await expectOnBothTiers('out', '[5, 6, 7, 8]');
    await panel.getByText('4 pushed, with room for 8').waitFor();
  });

  await editor.step('a result is stale while the code differs from what ran', async () => {
    const mark = panel.getByText('Stale: the code has changed');
    await editor.open(SIGNAL);
    await editor.lens('Run').click();
    await panel.getByText('The CPU and WebGPU agree').waitFor();
    await editor.replace(SIGNAL, '1. + abs', 'nothing + abs');
    await mark.waitFor();
    await editor.replace(SIGNAL, 'nothing + abs', '1. + abs');
    await mark.waitFor({ state: 'hidden' });
    await editor.replace(SIGNAL, '1. + abs', '2. + abs');
    await mark.waitFor();
    await run();
    await mark.waitFor({ state: 'hidden' });
    await editor.replace(SIGNAL, '2. + abs', '3. + abs');
    await mark.waitFor();
  });

  await editor.step('the WGSL and the Run panel follow a moved file', async () => {
    const moved = 'moved/tally.shade.ts';
    await editor.open('entry.shade.ts');
    await editor.lens('Run').click();
    await panel.getByText('The CPU and WebGPU agree').waitFor();
    await editor.start('typeshade.showWgsl');
    const tab = (name: string) => editor.page.getByRole('tab', { name });
    await tab('entry.wgsl').waitFor();
    await editor.move('entry.shade.ts', moved);
    try {
      await tab('tally.wgsl').waitFor();
      await tab('entry.wgsl').waitFor({ state: 'hidden' });
      await editor.replace(moved, '+ 1)', '+ 41)');
      await editor.page.locator('.view-line', { hasText: '41u' }).waitFor();
      await tab('Run count').click();
      await panel.getByText('compute in tally.shade.ts').waitFor();
      await panel.getByRole('textbox', { name: 'cells' }).fill('[0]');
      await run();
      await expectOnBothTiers('cells', '[41]');
    } finally {
      await editor.move(moved, 'entry.shade.ts');
    }
  });

  await editor.step('Run says why a function stays on the CPU, and follows its signature', async () => {
    await editor.open(SIGNAL);
    await editor.lens('Run', 2).click();
    await panel.getByText(/on the CPU only.*both write/).waitFor();
    await editor.replace(SIGNAL, 'downsample(', 'downsample(_extra: vec2, ');
    await panel.getByRole('textbox', { name: '_extra' }).waitFor();
  });

  await editor.step('Run gives an entry its workgroups and overrides', async () => {
    await editor.open('entry.shade.ts');
    await editor.start('typeshade.runFunction');
    await panel.getByText('The CPU and WebGPU agree.').waitFor();
    await panel.getByRole('textbox', { name: 'cells' }).fill('[0, 0, 0, 0]');
    await panel.getByRole('textbox', { name: 'Workgroups' }).fill('-1');
    await run();
    await panel.getByText('Workgroups must be one to three whole numbers').waitFor();
    await panel.getByRole('textbox', { name: 'Workgroups' }).fill('3');
    assert.equal(await panel.getByRole('textbox', { name: 'STEP' }).inputValue(), '1');
    await panel.getByRole('textbox', { name: 'STEP' }).fill('10');
    await run();
    await expectOnBothTiers('cells', '[10, 20, 30, 0]');
  });

  await editor.step('Run shows the first difference of a data race', async () => {
    await editor.open('entry.shade.ts');
    await editor.replace('entry.shade.ts', '[1]', '[64]');
    await editor.replace('entry.shade.ts', 'cells[id.x] =', 'cells[0] +=');
    await editor.lens('Run').click();
    await panel.getByText(/First difference:.*cells\[0\]/).waitFor();
  });

  await editor.step('a run that never ends can be stopped', async () => {
    await editor.setSetting('typeshade.run.stepLimit', 1e15);
    await editor.setSetting('typeshade.run.timeoutSeconds', 600);
    await editor.open('endless.shade.ts');
    await editor.lens('Run').click();
    await panel.getByRole('textbox', { name: 'x' }).fill('oops');
    await run();
    await panel.getByText('`x` needs a value').waitFor();
    const stop = panel.getByRole('button', { name: 'Stop' });
    await stop.click();
    await panel.getByText('Stopped.').waitFor();
    assert.ok(await stop.isDisabled());
  });
}

async function building(editor: Editor): Promise<void> {
  await editor.step('a build writes the unsaved text', async () => {
    await editor.open(SIGNAL);
    await editor.replace(SIGNAL, '1. + abs', '6.5 + abs');
    await editor.start('typeshade.buildFile');
    await editor.pick('wgsl');
    await editor.notification('wrote 1 file to dist/shaders').waitFor();
    assert.match(readFileSync(editor.path('dist/shaders/signal.wgsl'), 'utf8'), /6\.5f \+ abs/);
    await editor.start('typeshade.buildWorkspace');
    await editor.pick('reflect');
    await editor.notification(/wrote 6 files.*1 error, first in closed.shade.ts/).waitFor();
  });

  await editor.step('the check task reports on a file that is not open', async () => {
    const file = 'never opened.shade.ts';
    await editor.call(
      async (api, path, text) => {
        await api.workspace.fs.writeFile(api.Uri.file(path), new TextEncoder().encode(text));
        await api.tasks.executeTask((await api.tasks.fetchTasks({ type: 'typeshade' }))[0]);
      },
      editor.path(file),
      files['closed.shade.ts'],
    );
    await editor.expectProblems(file, ['typeshade TS8022']);
    // Once the file is open, the server's findings replace those of the task.
    await editor.open(file);
    await editor.replace(file, 'missing', '1.');
    await editor.expectProblems(file, []);
  });
}
