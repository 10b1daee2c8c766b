// The preview, the debugger, and the faults of a run.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from './editor';
import type { Editor } from './editor';
import { launch, needsEditor } from './launch';

const FLAT = 'flat.shade.ts';
const WAVES = 'waves.shade.ts';
const SUMS = 'sums.shade.ts';

const files = {
  [WAVES]: readFileSync('../examples/waves.shade.ts', 'utf8'),
  [FLAT]: `"use typeshade";

class Look { tint: vec3; mouse: vec2 }
declare const look: uniform<Look>;
const GAIN: override<f32> = 1;

@fragment
export function solid(@builtin("position") at: vec4): vec4 {
  const colour = vec3(1, 0, 0.2) * look.tint * GAIN;
  return vec4(colour, 1 + look.mouse.x);
}
`,
  'photo.shade.ts': `"use typeshade";

declare const photo: texture_2d<f32>;
declare const nearest: sampler;
class Corner { @builtin("position") at: vec4; @location(0) uv: vec2 }

@vertex
export function corner(@builtin("vertex_index") index: u32): Corner {
  const uv = vec2(f32(index & 1), f32(index >> 1));
  return { at: vec4(uv * 2 - 1, 0, 1), uv };
}

@fragment
export function shown(given: Corner): vec4 {
  return textureSample(photo, nearest, given.uv * 0.1 + 0.01);
}
`,
  [SUMS]: `"use typeshade";

export function shifted(xs: f32[], out: f32[]) {
  for (let i = 0; i < xs.length; i++) {
    const doubled = f32(i) * 2.5;
    out[i] = doubled + sqrt(7 - xs[i]);
  }
}
`,
};

/** One green pixel. */
const GREEN_BITMAP = Buffer.from('424d1e000000000000001a0000000c000000010001000100180000ff0000', 'hex');

test('seeing and debugging', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: true });
  await previewing(editor, 'WebGL2');
  await debugging(editor);
});

test('a preview on WebGPU', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: true, hasWebGpu: true });
  await editor.step('the preview takes WebGPU where there is one', async () => {
    const { panel, expectColour } = await openPreview(editor, FLAT);
    await expectColour([255, 0, 51]);
    await panel.getByText('on WebGPU').waitFor();
  });
});

async function openPreview(editor: Editor, file: string) {
  await editor.open(file);
  await editor.lens('Preview').click();
  const panel = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const picture = panel.getByRole('img', { name: 'Picture' });
  const colour = () =>
    picture.evaluate((canvas: HTMLCanvasElement) => [...canvas.getContext('2d')!.getImageData(40, 40, 1, 1).data]);
  const expectColour = (expected: number[]) =>
    eventually(async () => assert.deepEqual(await colour(), [...expected, 255]));
  return { panel, picture, colour, expectColour };
}

function variable(editor: Editor, name: string, value: RegExp): Promise<void> {
  const row = editor.page.locator('.debug-variables .monaco-list-row', { hasText: new RegExp(`^${name}\\b`) });
  return eventually(async () => assert.match(await row.locator('.value').innerText({ timeout: 2000 }), value));
}

async function setBreakpoint(editor: Editor, file: string, line: number): Promise<void> {
  await editor.call(
    (api, path, at) => {
      api.debug.removeBreakpoints(api.debug.breakpoints);
      const place = new api.Location(api.Uri.file(path), new api.Position(at - 1, 0));
      api.debug.addBreakpoints([new api.SourceBreakpoint(place)]);
    },
    editor.path(file),
    line,
  );
}

async function previewing(editor: Editor, tier: string): Promise<void> {
  await editor.step('the preview follows edits, and keeps its picture during errors', async () => {
    const { panel, picture, expectColour } = await openPreview(editor, FLAT);
    await expectColour([255, 0, 51]);
    await panel.getByText(`on ${tier}`).waitFor();
    await editor.replace(FLAT, 'vec3(1, 0, 0.2)', 'vec3(0, 1, 0.4)');
    await expectColour([0, 255, 102]);
    await editor.replace(FLAT, 'GAIN;', '"<b>";');
    await panel.getByText('This is the last good picture: flat.shade.ts has errors.').waitFor();
    await expectColour([0, 255, 102]);
    await editor.replace(FLAT, '"<b>";', 'GAIN;\n  let x = at.x;\n  while (x > 0) x = abs(x);');
    await panel.getByText(/last good picture: .*stopped after/).waitFor();
    await editor.replace(FLAT, 'x > 0', 'x < 0');

    await panel.getByLabel('look.tint', { exact: true }).fill('#ff80ff');
    await expectColour([0, 128, 102]);
    await panel.getByRole('spinbutton', { name: 'GAIN' }).fill('0.5');
    await expectColour([0, 64, 51]);
    await picture.hover({ position: { x: 30, y: 20 } });
    await panel.getByText(/\((29|30), (19|20)\) +0\.000 +0\.251 +0\.200 +#004033/).waitFor();
    assert.equal(await panel.getByRole('alert').innerText(), '');
  });

  await editor.step("a preview draws the file's own vertices, with a checker or an image", async () => {
    const { panel, expectColour } = await openPreview(editor, 'photo.shade.ts');
    await expectColour([204, 204, 204]);
    await panel.getByLabel('photo').setInputFiles({ name: 'green.bmp', mimeType: 'image/bmp', buffer: GREEN_BITMAP });
    await expectColour([0, 255, 0]);
  });

  await editor.step('a preview moves, pauses, and debugs a pixel', async () => {
    const { panel, picture, colour } = await openPreview(editor, WAVES);
    await panel.getByText(`on ${tier}`).waitFor();
    const first = await colour();
    await eventually(async () => assert.notDeepEqual(await colour(), first));
    await panel.getByRole('button', { name: 'Pause' }).click();
    await picture.click({ position: { x: 120, y: 90 } });
    await setBreakpoint(editor, WAVES, files[WAVES].split('\n').findIndex((it) => it.includes('return vec4')) + 1);
    await panel.getByRole('button', { name: 'Debug this pixel' }).click();
    await variable(editor, 'at', /(119|120)\.5, (89|90)\.5/);
    await editor.call((api) => api.commands.executeCommand('workbench.action.closePanel'));
    await eventually(async () => assert.equal(await editor.page.locator('.repl:visible').count(), 0));
  });
  await editor.call((api) => api.debug.stopDebugging());
}

async function debugging(editor: Editor): Promise<void> {
  await editor.step('Debug stops at a breakpoint, and shows variables', async () => {
    await editor.open(SUMS);
    await setBreakpoint(editor, SUMS, 6);
    await editor.lens('Debug').click();
    await variable(editor, 'doubled', /^0$/);
    await editor.start('workbench.action.debug.continue');
    await variable(editor, 'doubled', /^2\.5$/);
  });
  await editor.call((api) => api.debug.stopDebugging());

  await editor.step('the faults of a run show in the panel and in the source', async () => {
    await editor.open(SUMS);
    await editor.lens('Run').click();
    const panel = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await panel.getByRole('region', { name: 'Faults' }).getByText('`sqrt(-1)` gives NaN (i = 7)').waitFor();
    await editor.expectProblems(SUMS, ['typeshade not-finite']);
    await editor.replace(SUMS, '7 - ', '');
    await editor.expectProblems(SUMS, []);
  });
}
