// Tells the plugin in TypeScript's server which binary to run, and when files that a view depends on have changed.

import { Disposable, extensions } from 'vscode';
import type { Binary } from './binary';
import { onShaderFilesChange } from './shaders';
import { PLUGIN_NAME } from './typescript-plugin/settings';
import type { Settings } from './typescript-plugin/settings';

interface TypeScriptExtension {
  getAPI(version: 0): { configurePlugin(name: string, settings: Settings): void } | undefined;
}

export function connectTypeScript(binary: Binary): Disposable {
  let revision = 0;
  const configure = async (): Promise<void> => {
    const typescript = extensions.getExtension<TypeScriptExtension>('vscode.typescript-language-features');
    const api = (await typescript?.activate())?.getAPI(0);
    api?.configurePlugin(PLUGIN_NAME, { binary: binary.path, revision: ++revision });
  };
  void configure();
  return Disposable.from(binary.onDidChange(configure), onShaderFilesChange(configure));
}
