// A plugin for TypeScript's server. It keeps TypeScript silent about shaders, and shows their views to hosts.

import type * as ts from 'typescript';
import { muted } from './muting';
import { leadingToShaders } from './navigation';
import { resolveForViews } from './resolution';
import { PLUGIN_NAME } from './settings';
import type { Settings } from './settings';
import { Views } from './views';

/** Projects share their parsed files, so they must share the views too. */
let sharedViews: Views | undefined;

function plugin({ typescript }: { typescript: typeof ts }): ts.server.PluginModule {
  let project: ts.server.Project | undefined;
  return {
    create(info) {
      project = info.project;
      const { projectService } = project;
      const views = (sharedViews ??= new Views(typescript, projectService, () => editorSettings(projectService)));
      // The server that only parses resolves no import.
      if (projectService.serverMode !== typescript.LanguageServiceMode.Semantic)
        return muted(info.languageService, views);
      serveViews(info.languageServiceHost, views);
      resolveForViews(typescript, info.languageServiceHost, views);
      return leadingToShaders(muted(info.languageService, views), info.languageService, views);
    },

    onConfigurationChanged() {
      (project as { markAsDirty?(): void } | undefined)?.markAsDirty?.();
      project?.refreshDiagnostics();
    },
  };
}

/**
 * `info.config` may come from a `tsconfig.json`, which must not choose a program to run: the workspace may be
 * untrusted. This table holds only what the editor has sent.
 */
function editorSettings(service: ts.server.ProjectService): Settings | undefined {
  const { currentPluginConfigOverrides } = service as { currentPluginConfigOverrides?: Map<string, Settings> };
  return currentPluginConfigOverrides?.get(PLUGIN_NAME);
}

function serveViews(host: ts.LanguageServiceHost, views: Views): void {
  const snapshotOf = host.getScriptSnapshot.bind(host);
  const versionOf = host.getScriptVersion.bind(host);
  host.getScriptSnapshot = (path) => {
    const snapshot = snapshotOf(path);
    return snapshot && views.snapshot(path, snapshot);
  };
  host.getScriptVersion = (path) => versionOf(path) + views.versionSuffix(path);
}

module.exports = plugin;
