// A plugin for TypeScript's server. It keeps TypeScript silent about shaders, and shows their views to hosts.

import type * as ts from 'typescript';
import { muted } from './muting';
import { leadingToShaders } from './navigation';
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
      resolvePastSavedViews(info.languageServiceHost);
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

/** `moduleSuffixes` leads an import to the view that `typeshade sync` saved, which knows nothing of unsaved edits. */
function resolvePastSavedViews(host: ts.LanguageServiceHost): void {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (!resolve) return;
  host.resolveModuleNameLiterals = (...args) =>
    resolve(...args).map((resolution) => {
      const { resolvedModule } = resolution;
      const shader = resolvedModule?.resolvedFileName.replace(/\.shade\.typeshade\.ts$/, '.shade.ts');
      if (!resolvedModule || !shader || shader === resolvedModule.resolvedFileName || !host.fileExists(shader))
        return resolution;
      return { ...resolution, resolvedModule: { ...resolvedModule, resolvedFileName: shader } };
    });
}

module.exports = plugin;
