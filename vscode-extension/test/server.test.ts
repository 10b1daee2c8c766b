// Which binary runs, and what the user sees when it does not.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from './editor';
import type { Editor } from './editor';
import { launch, needsEditor } from './launch';

const SIGNAL = 'signal.shade.ts';

const files = {
  [SIGNAL]: readFileSync('../examples/signal.shade.ts', 'utf8'),
  'host.ts': 'import { amplify } from "./signal.shade";\namplify("loud", new Float32Array(1));\n',
  // It notes each call's process and command, and then becomes the real binary.
  'tools/wrapper': '#!/bin/sh\necho "$$ $1" >>"$0.log"\nexec "$XDG_DATA_HOME"/extensions/*/server/typeshade "$@"\n',
  '.vscode/settings.json': JSON.stringify({ 'typeshade.server.path': '$ROOT/tools/wrapper' }),
  'tsconfig.json': JSON.stringify({
    compilerOptions: { plugins: [{ name: 'typeshade-typescript-plugin', binary: '$ROOT/tools/wrapper', revision: 1 }] },
  }),
};

test('the server', needsEditor(), async (context) => {
  const editor = await launch(context, { files, isTrusted: false });
  const log = editor.path('tools/wrapper.log');
  const calls = (command: string): number[] =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line.endsWith(` ${command}`))
      .map((line) => parseInt(line));

  await editor.step('an untrusted workspace cannot choose the binary', async () => {
    assert.equal(await editor.call((api) => api.workspace.isTrusted), false);
    await expectWorking(editor);
    assert.equal(existsSync(log), false);
  });

  await editor.step('a trusted one can', async () => {
    await editor.start('workbench.trust.manage');
    await editor.page.getByRole('button', { name: /^Trust(,|$)/ }).click();
    await eventually(() => assert.ok(calls('lsp').length > 0));
    await expectWorking(editor);
    await eventually(() => assert.ok(calls('sync').length > 0));
  });

  await editor.step('a crashed server is restarted, until it crashes too often', async () => {
    await editor.open(SIGNAL);
    for (let crashes = 0; crashes < 4; crashes++) {
      await editor.expectProblems(SIGNAL, ['typeshade TS8070']);
      const started = calls('lsp');
      process.kill(started.at(-1)!, 'SIGKILL');
      if (crashes < 3) await eventually(() => assert.ok(calls('lsp').length > started.length));
    }
    await editor.notification('crashed 4 times').getByRole('button', { name: 'Restart Server' }).click();
    await editor.expectProblems(SIGNAL, ['typeshade TS8070']);
  });

  await editor.step('a missing server gives one message that says what to do', async () => {
    await editor.open(SIGNAL);
    await editor.setSetting('typeshade.server.path', '${workspaceFolder}/tools/absent');
    await editor.notification(/tools\/absent was not found\. Correct the setting typeshade\.server\.path/).waitFor();
    await editor.status.locator('.codicon-error').waitFor();
    assert.equal(await editor.notification(/typeshade/i).count(), 1);
    await editor.expectProblems(SIGNAL, []);
  });

  await editor.step('it starts again when the setting is cleared', async () => {
    await editor.setSetting('typeshade.server.path', null);
    await expectWorking(editor);
  });
});

test("the project's own binary", needsEditor(), async (context) => {
  const binary = `node_modules/@typeshade/${process.platform}-${process.arch}/typeshade`;
  const installed = { 'node_modules/typeshade/package.json': '{}', [binary]: files['tools/wrapper'] };
  const sources = { [SIGNAL]: files[SIGNAL], 'host.ts': files['host.ts'] };
  const editor = await launch(context, { files: { ...sources, ...installed }, isTrusted: false });
  const log = editor.path(`${binary}.log`);

  await editor.step('does not run in an untrusted workspace', async () => {
    await expectWorking(editor);
    assert.equal(existsSync(log), false);
  });

  await editor.step('runs once the workspace is trusted', async () => {
    await editor.start('workbench.trust.manage');
    await editor.page.getByRole('button', { name: /^Trust(,|$)/ }).click();
    await eventually(() => assert.match(readFileSync(log, 'utf8'), / lsp$/m));
    await expectWorking(editor);
  });
});

/** Both the language server and the plugin in TypeScript's server have run a binary. */
async function expectWorking(editor: Editor): Promise<void> {
  await editor.open(SIGNAL);
  await editor.expectProblems(SIGNAL, ['typeshade TS8070']);
  await editor.open('host.ts');
  await editor.expectProblems('host.ts', ['ts 2769']);
}
