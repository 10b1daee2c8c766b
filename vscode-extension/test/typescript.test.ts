// VS Code's own TypeScript: silent about shaders, untouched elsewhere, and with the host's types in a host.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from './editor';
import type { Editor } from './editor';
import { launch, needsEditor } from './launch';

/** To TypeScript, the decorators are misplaced and the types unknown. */
const ENTRY = `
declare const cells: storage<array<u32>, "read_write">;

@compute([64])
export function count(@builtin("global_invocation_id") id: vec3u): void {
  cells[id.x] = id.x;
}
`;

const TONE = `"use typeshade";
// 音 🎵
export { half } from "./parts.shade.ts";

export interface Note {
  pitch: f32;
}

export function louder(level: f32): f32 {
  return level * 2.;
}

export function middleC(): Note {
  return { pitch: 261.6 };
}
${ENTRY}`;

const [HOST, SHADER] = ['app/src/main.ts', 'app/src/tone.shade.ts'];

const files = {
  'entry.shade.ts': `"use typeshade";\n${ENTRY}`,
  'plain.ts': `\uFEFF// A comment may come first.\n'use typeshade';\n${ENTRY}`.replaceAll('\n', '\r\n'),
  'ordinary.ts': 'export const count: number = "one";\n',
  'broken.shade.ts': '"use typeshade";\nexport function early(x: f32): f32 {\n  return missing;\n}\n',
  'loose.ts': 'import { early } from "./broken.shade";\nexport const late: number = `${early("one")}`;\n',

  // The set-up of docs/host.md, with a saved view that is out of date.
  'app/tsconfig.json': readFileSync('../examples/ripples/tsconfig.json', 'utf8'),
  'app/src/tone.shade.typeshade.ts': '// Do not edit.\nexport declare function louder(level: string): string;\n',
  'app/src/parts.shade.ts': '"use typeshade";\n\nexport function half(x: f32): f32 {\n  return x / 2.;\n}\n',
  [SHADER]: TONE.replaceAll('\n', '\r\n'),
  [HOST]: `import { count, half, louder, middleC } from './tone.shade.ts';
import * as tone from './tone.shade.ts';

export const level: number = louder(half(1)) + middleC().pitch;
export const done: Promise<void> = count({ cells: new Uint32Array(4) }, 1);
export const wrong: string = tone.louder(2);
`,
};

/** The last line of the host. It shows that TypeScript has read the file, and that the result is not `any`. */
const WRONG = 'ts 2322';

test('TypeScript', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: true });
  await silence(editor);
  await hosts(editor);
});

async function silence(editor: Editor): Promise<void> {
  /** Asks TypeScript's server itself, since an empty list of problems may only mean that it has not answered yet. */
  const findings = (file: string) =>
    editor.call(async (api, path) => {
      const request = ['typescript.tsserverRequest', 'semanticDiagnosticsSync', { file: api.Uri.file(path) }] as const;
      return (await api.commands.executeCommand<{ body: { code: number }[] }>(...request)).body.map((it) => it.code);
    }, editor.path(file));
  const language = () => editor.call((api) => api.window.activeTextEditor?.document.languageId);

  await editor.step('it reports on an ordinary file, and not on shaders', async () => {
    await editor.open('ordinary.ts');
    await editor.expectProblems('ordinary.ts', ['ts 2322']);
    assert.deepEqual(await findings('ordinary.ts'), [2322]);
    assert.equal(await language(), 'typescript');
    for (const file of ['entry.shade.ts', 'plain.ts']) {
      const hover = await editor.expectHover(file, 'count(', /WebGPU/);
      assert.doesNotMatch(hover, /Promise/);
      assert.deepEqual(await findings(file), []);
      await editor.expectProblems(file, []);
      await editor.replace(file, '= id.x', '= missing');
      await editor.expectProblems(file, ['typeshade TS8022']);
    }
  });

  await editor.step('a file is a shader while it has the directive', async () => {
    await editor.open('plain.ts');
    await editor.replace('plain.ts', "'use typeshade'", "'use strict'");
    await eventually(async () => assert.ok((await findings('plain.ts')).includes(2304)));
    await eventually(async () => assert.equal(await language(), 'typescript'));
    await editor.replace('plain.ts', "'use strict'", '"use typeshade"');
    await eventually(async () => assert.deepEqual(await findings('plain.ts'), []));
    await editor.expectProblems('plain.ts', []);
    await eventually(async () => assert.equal(await language(), 'typeshade'));
  });
}

async function hosts(editor: Editor): Promise<void> {
  const expectDefinition = (needle: string, place: string) =>
    eventually(async () => assert.deepEqual(await editor.places('Definition', HOST, needle), [place]));

  await editor.step("a host sees the host's types", async () => {
    await editor.open(HOST);
    await editor.expectProblems(HOST, [WRONG]);
    await editor.expectHover(HOST, 'louder(half', /louder\(level: number\): number/);
  });

  await editor.step('definitions and references cross between host and shader', async () => {
    await editor.open(HOST);
    await expectDefinition('louder(half', `${SHADER}:9 louder`);
    await expectDefinition('count({', `${SHADER}:20 count`);
    await expectDefinition('pitch;', `${SHADER}:6 pitch`);
    await expectDefinition('half(1', 'app/src/parts.shade.ts:3 half');
    const uses = [`${HOST}:1 middleC`, `${HOST}:4 middleC`, `${SHADER}:13 middleC`];
    assert.deepEqual(await editor.places('Reference', HOST, 'middleC()'), uses);
    await editor.open(SHADER);
    await eventually(async () =>
      assert.deepEqual([...new Set(await editor.places('Reference', SHADER, 'middleC'))], uses),
    );
  });

  await editor.step('a host follows unsaved edits, and keeps its types during errors', async () => {
    await editor.open(HOST);
    await editor.open(SHADER);
    await editor.replace(SHADER, 'export function louder(level: f32', '\n\nexport function louder(level: f32, by: f32');
    await editor.open(HOST);
    await editor.expectProblems(HOST, [WRONG, 'ts 2554', 'ts 2554']);
    await expectDefinition('louder(half', `${SHADER}:11 louder`);

    await editor.replace(SHADER, '// 音', 'const broken = ;\n// 音');
    await expectDefinition('louder(half', `${SHADER}:12 louder`);
    await editor.expectHover(HOST, 'louder(half', /louder\(level: number, by: number\)/);
  });

  await editor.step('a host cannot rename what a shader declares', async () => {
    await editor.open(HOST, 'louder(2');
    await editor.expectProblems(HOST, [WRONG]);
    await editor.start('editor.action.rename');
    await editor.page.locator('.monaco-editor-overlaymessage', { hasText: 'Rename it there' }).waitFor();
  });

  await editor.step('a host follows the files that its shader imports', async () => {
    await editor.open(HOST);
    await editor.expectProblems(HOST, [WRONG]);
    const parts = 'app/src/parts.shade.ts';
    writeFileSync(editor.path(parts), files[parts].replace('x: f32', 'x: f32, y: f32'));
    await editor.expectProblems(HOST, [WRONG, 'ts 2554']);
  });

  await editor.step('a shader that never compiled gives its host no false error', async () => {
    await editor.open('loose.ts');
    await editor.expectProblems('loose.ts', ['ts 2322']);
    await editor.open('broken.shade.ts');
    await editor.replace('broken.shade.ts', 'missing', 'x');
    await editor.open('loose.ts');
    await editor.expectProblems('loose.ts', ['ts 2322', 'ts 2345']);
  });
}
