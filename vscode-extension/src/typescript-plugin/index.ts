// A plugin for TypeScript's server. It keeps TypeScript silent about shaders, and shows their views to hosts.

import type * as ts from 'typescript';
import { HostUses } from './host-uses';
import { muted } from './muting';
import { leadingToShaders } from './navigation';
import { HOST_USES, PLUGIN_NAME } from './protocol';
import type { HostUse, HostUsesRequest, Settings } from './protocol';
import { supplyRuntimeTypes } from './resolution';
import { hideSavedViews } from './saved-views';
import { Views } from './views';

/** Projects share their parsed files, so they must share the views too. */
let sharedViews: Views | undefined;
const unmutedServices = new WeakMap<ts.server.Project, ts.LanguageService>();

/** What TypeScript itself uses for a search in all projects. Its declarations leave them out. */
interface AllProjects {
  loadAncestorProjectTree(): void;
  forEachEnabledProject(action: (project: ts.server.Project) => void): void;
}

function plugin({ typescript }: { typescript: typeof ts }): ts.server.PluginModule {
  let project: ts.server.Project | undefined;
  return {
    create(info) {
      project = info.project;
      const { projectService } = project;
      if (!sharedViews) {
        const created = (sharedViews = new Views(typescript, projectService, () => editorSettings(projectService)));
        info.session?.addProtocolHandler(HOST_USES, (request) => ({
          response: hostUses(typescript, projectService as unknown as AllProjects, created, request.arguments),
          responseRequired: true,
        }));
      }
      const views = sharedViews;
      // The server that only parses resolves no import.
      if (projectService.serverMode !== typescript.LanguageServiceMode.Semantic)
        return muted(info.languageService, views);
      serveViews(info.languageServiceHost, views);
      hideSavedViews(info.languageServiceHost);
      supplyRuntimeTypes(typescript, info.languageServiceHost, views);
      unmutedServices.set(project, info.languageService);
      return leadingToShaders(muted(info.languageService, views), views);
    },

    onConfigurationChanged() {
      (project as { markAsDirty?(): void } | undefined)?.markAsDirty?.();
      project?.refreshDiagnostics();
    },
  };
}

function hostUses(typescript: typeof ts, projects: AllProjects, views: Views, request: HostUsesRequest): HostUse[] {
  const uses = new Map<string, HostUse>();
  projects.loadAncestorProjectTree();
  projects.forEachEnabledProject((project) => {
    // This brings the project up to date.
    project.getLanguageService();
    const service = unmutedServices.get(project);
    for (const use of service ? new HostUses(typescript, views, service, request).find() : [])
      uses.set(`${use.line}:${use.character}:${use.file}`, use);
  });
  return [...uses.values()];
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
