// Tells the plugin in TypeScript's server which binary to run, and when files that a view depends on have changed.

import { Disposable, extensions } from 'vscode';
import type { Extension } from 'vscode';
import type { Binary } from './binary';
import { onShaderFilesChange } from './shaders';
import { PLUGIN_NAME } from './typescript-plugin/protocol';
import type { Settings } from './typescript-plugin/protocol';

interface TypeScriptExtension {
  getAPI(version: 0): { configurePlugin(name: string, settings: Settings): void } | undefined;
}

/** It is absent if the user has disabled it. */
export function typeScriptExtension(): Extension<TypeScriptExtension> | undefined {
  return extensions.getExtension('vscode.typescript-language-features');
}

export function connectTypeScript(binary: Binary): Disposable {
  let [revision, setupRevision] = [0, 0];
  const configure = async (isNewSetup: boolean): Promise<void> => {
    if (isNewSetup) setupRevision++;
    const api = (await typeScriptExtension()?.activate())?.getAPI(0);
    api?.configurePlugin(PLUGIN_NAME, { binary: binary.path, revision: ++revision, setupRevision });
  };
  void configure(true);
  return Disposable.from(
    binary.onDidChange(() => configure(true)),
    onShaderFilesChange((files) => configure(files.some((it) => it.path.endsWith('/typeshade.toml')))),
  );
}
