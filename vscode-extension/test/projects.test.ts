// Edits that reach many files, in a workspace of two folders. One is examples/ripples after a build.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from './editor';
import type { Editor } from './editor';
import { launch, needsEditor } from './launch';

const shader = (code: string): string => `"use typeshade";\n${code}\n`;
const scaling = (name: string, factor: string): string =>
  shader(`export function ${name}(x: f32): f32 {\n  return x * ${factor};\n}`);
const fromRipples = (file: string): string => readFileSync(`../examples/ripples/${file}`, 'utf8');

const [MAIN, POND] = ['pond/src/main.ts', 'pond/src/pond.shade.ts'];
const [SHAPES, BODIES, ALL] = ['shapes', 'bodies', 'all'].map((name) => `pond/src/${name}.shade.ts`);
const [SIM, OTHER] = ['pond/src/sim.ts', 'pond/src/other.ts'];

const files: Record<string, string> = {
  'pond/tsconfig.json': fromRipples('tsconfig.json'),
  [MAIN]: fromRipples('src/main.ts'),
  [POND]: fromRipples('src/pond.shade.ts'),

  [SHAPES]: shader(`export interface Round { radius: f32 }
export interface Ring { radius: f32 }
export interface Ball extends Round { mass: f32 }
export function area(round: Round): f32 { return round.radius * round.radius; }`),
  [BODIES]: shader(`import { Ball, area } from "./shapes.shade.ts";
export { area as surface };
export function make(radius: f32): Ball { return { radius, mass: area({ radius }) }; }`),
  [ALL]: shader('export * from "./bodies.shade.ts";\nexport * from "./shapes.shade.ts";'),
  [SIM]: `import { make, surface } from './bodies.shade.ts';
export const { radius } = make(1);
export const size: number = make(2).radius + surface({ radius });
`,
  [OTHER]: `\uFEFF// 音 🎵
import { type Ring, area, surface } from './all.shade.ts';
export const ring: Ring = { radius: area({ radius: 1 }) };
export const sum = (extent: number): number => area({ radius: extent }) + surface(ring);
`.replaceAll('\n', '\r\n'),

  'pond/src/lib/tone.shade.ts': scaling('louder', '2.'),
  'pond/src/lib/units.ts': 'export const UNIT = 1;\n',
  'pond/src/uses-lib.ts': `import { louder } from './lib/tone.shade.ts';
import { UNIT } from './lib/units.ts';
export const wrong: string = louder(UNIT);
`,
  'pond/src/gain.shade.ts': scaling('gain', '3.'),
  'pond/src/uses-gain.ts': "import { gain } from './gain.shade.ts';\nexport const wrong: string = gain(1);\n",
  'pond/src/doomed.shade.ts': scaling('doomed', '3.'),
  'pond/src/uses-doomed.ts': "import { doomed } from './doomed.shade.ts';\nexport const wrong: string = doomed(1);\n",
  'pond/src/lonely.shade.ts': scaling('unimported', '4.'),
  'pond/src/new.ts': "import './uses-lib.ts';\nexport const value = unimported",

  'blurs/.vscode/settings.json': JSON.stringify({ 'typeshade.build.outDir': 'gen' }),
  'blurs/a/blur.shade.ts': scaling('blur', '5.5'),
  'blurs/b/blur.shade.ts': scaling('blur', '6.5'),
  'blurs/plain.ts': scaling('plain', '7.5'),
};

/** It shows that TypeScript has read the host, and that the shader's types are not `any`. */
const WRONG = 'ts 2322';

test('projects', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: true, folders: ['pond', 'blurs'] });
  const extension = await editor.call((api) => api.extensions.getExtension('typeshade.typeshade')!.extensionPath);
  execFileSync(`${extension}/server/typeshade`, ['sync', editor.path('pond')], { stdio: 'ignore' });
  await closedFiles(editor);
  await renaming(editor);
  await navigating(editor);
  await building(editor);
  await moving(editor);
});

async function closedFiles(editor: Editor): Promise<void> {
  const expectErrors = (file: string, lines: number[]) =>
    eventually(async () => assert.deepEqual(await editor.errorLines(file), lines));

  await editor.step('a new signature shows errors in closed importers, and they outlast a visit', async () => {
    await editor.open(SHAPES);
    await editor.replace(SHAPES, 'round: Round', 'round: Round, _by: f32');
    await expectErrors(BODIES, [4]);
    await editor.expectHover(BODIES, 'make(', /make/);
    await editor.start('workbench.action.closeActiveEditor');
    await editor.page.getByRole('tab', { name: 'bodies.shade.ts' }).waitFor({ state: 'hidden' });
    await editor.expectHover(SHAPES, 'area(', /_by/);
    assert.deepEqual(await editor.errorLines(BODIES), [4]);
    await editor.replace(SHAPES, ', _by: f32', '');
    await expectErrors(BODIES, []);
  });
}

async function renaming(editor: Editor): Promise<void> {
  /** No host is open. */
  const rename = async (file: string, needle: string, newName: string): Promise<void> => {
    await editor.expectHover(file, needle, /./);
    await editor.start('editor.action.rename');
    await editor.page.locator('input.rename-input:focus').fill(newName);
    await editor.page.keyboard.press('Enter');
    await editor.expectText(file, new RegExp(newName));
  };
  const expectChanges = async (file: string, ...changes: [string, string][]): Promise<void> => {
    const expected = changes.reduce((text, [from, to]) => text.replaceAll(from, to), files[file].replace('\uFEFF', ''));
    await eventually(async () => assert.equal(await editor.text(file), expected));
  };

  await editor.step('renaming an export changes its hosts', async () => {
    await rename(POND, 'advance(', 'propagate');
    await expectChanges(MAIN, ['advance', 'propagate']);
  });

  await editor.step('renaming a binding changes its key in a host', async () => {
    await rename(POND, 'water:', 'depths');
    await expectChanges(MAIN, ['{ water:', '{ depths:']);
  });

  await editor.step('renaming a field changes the hosts of every shader that has it', async () => {
    await rename(SHAPES, 'radius', 'reach');
    const shorthand: [string, string] = ['{ radius }', '{ reach: radius }'];
    await expectChanges(SIM, shorthand, ['.radius', '.reach']);
    await expectChanges(OTHER, ['area({ radius', 'area({ reach']);
  });

  await editor.step('a rename stops at an alias, and takes no name of a host', async () => {
    await rename(SHAPES, 'area(', 'extent');
    await expectChanges(OTHER, ['Ring, area,', 'Ring, extent as area,']);
    await expectChanges(SIM);
  });

  await editor.step('renaming an alias changes the hosts behind a star', async () => {
    await rename(BODIES, 'surface', 'skin');
    await expectChanges(SIM, ['surface', 'skin']);
    await expectChanges(OTHER, ['surface', 'skin']);
  });
}

async function navigating(editor: Editor): Promise<void> {
  const expectPlaces = (provider: 'Definition' | 'Reference', needle: string, places: string[]) =>
    eventually(async () => assert.deepEqual(await editor.places(provider, SIM, needle), places));

  await editor.step('a host leads to an inherited field of an imported struct', async () => {
    await editor.open(SIM);
    await expectPlaces('Definition', 'radius + ', [`${SHAPES}:2 radius`]);
  });

  await editor.step('the references of a host include other shaders and their hosts', async () => {
    await editor.open(SIM);
    await expectPlaces('Reference', 'surface(', [
      `${BODIES}:2 area`,
      `${BODIES}:3 area`,
      `${BODIES}:3 surface`,
      `${BODIES}:4 area`,
      `${OTHER}:2 area`,
      `${OTHER}:2 surface`,
      `${OTHER}:3 area`,
      `${OTHER}:4 area`,
      `${OTHER}:4 surface`,
      `${SHAPES}:5 area`,
      `${SIM}:1 surface`,
      `${SIM}:3 surface`,
    ]);
  });

  await editor.step('auto-import offers the shader, and never its view', async () => {
    const host = 'pond/src/new.ts';
    await editor.open(host);
    await editor.expectProblems(host, ['ts 2304']);
    const offers = editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'unimported' });
    await eventually(async () => {
      await editor.start('cursorBottom');
      await editor.start('editor.action.triggerSuggest');
      await offers.first().waitFor({ timeout: 5000 });
    });
    assert.equal(await offers.count(), 1);
    await offers.click();
    await editor.expectText(host, /import \{ unimported \} from '\.\/lonely\.shade\.ts';/);
  });
}

async function building(editor: Editor): Promise<void> {
  const built = (file: string): string => readFileSync(editor.path(file), 'utf8');

  await editor.step('Build File writes where Build Workspace would', async () => {
    for (const [folder, factor] of Object.entries({ a: /5\.5f/, b: /6\.5f/ })) {
      await editor.open(`blurs/${folder}/blur.shade.ts`);
      await editor.start('typeshade.buildFile');
      await editor.pick('wgsl');
      await eventually(() => assert.match(built(`blurs/gen/${folder}/blur.wgsl`), factor));
    }
  });

  await editor.step('Build Workspace fills the folder of each, and names what it skips', async () => {
    await editor.start('typeshade.buildWorkspace');
    await editor.pick('reflect');
    // VS Code shows only a few toasts in quick succession, and the builds before this one had theirs.
    await editor.start('notifications.showList');
    await editor.notification('skipped blurs/plain.ts').waitFor();
    assert.match(built('pond/dist/shaders/pond.json'), /"advance"/);
    assert.match(built('blurs/gen/b/blur.json'), /"plans"/);
  });

  await editor.step('the check task names what it skips', async () => {
    await editor.call(async (api) => {
      const tasks = await api.tasks.fetchTasks({ type: 'typeshade' });
      await api.tasks.executeTask(tasks.find(({ scope }) => typeof scope === 'object' && scope.name === 'blurs')!);
    });
    await editor.page.locator('.xterm-rows', { hasText: 'skipped `plain.ts`' }).waitFor();
  });
}

async function moving(editor: Editor): Promise<void> {
  const moveWithImports = async (from: string, to: string): Promise<void> => {
    await editor.move(from, to);
    const dialog = editor.page.getByRole('dialog').filter({ hasText: 'Update imports' });
    await dialog.getByRole('button', { name: 'Yes' }).click();
  };

  await editor.step('a moved host imports the shader, and not its view', async () => {
    await editor.open(MAIN);
    await moveWithImports(MAIN, 'pond/src/app/main.ts');
    await editor.expectText('pond/src/app/main.ts', /from '\.\.\/pond\.shade\.ts';/);
  });

  await editor.step('imports follow a renamed folder', async () => {
    const host = 'pond/src/uses-lib.ts';
    await editor.open(host);
    await editor.expectProblems(host, [WRONG]);
    await moveWithImports('pond/src/lib', 'pond/src/sound');
    await eventually(async () => assert.equal(await editor.text(host), files[host].replaceAll('./lib', './sound')));
  });

  await editor.step('a closed host follows a renamed shader', async () => {
    await editor.expectHover('pond/src/gain.shade.ts', 'gain(', /gain/);
    await moveWithImports('pond/src/gain.shade.ts', 'pond/src/boost.shade.ts');
    await editor.expectText('pond/src/uses-gain.ts', /from '\.\/boost\.shade\.ts';/);
    await editor.open('pond/src/uses-gain.ts');
    await editor.expectProblems('pond/src/uses-gain.ts', [WRONG]);
  });

  await editor.step('a view that has lost its shader hides no dead import', async () => {
    const host = 'pond/src/uses-doomed.ts';
    await editor.open(host);
    await editor.expectProblems(host, [WRONG]);
    rmSync(editor.path('pond/src/doomed.shade.ts'));
    await editor.expectProblems(host, ['ts 2307']);
  });
}
