// The two imports that must lead elsewhere in an editor than they do for `tsc`.

import { join } from 'node:path';
import type * as ts from 'typescript';
import type { Views } from './views';

export function resolveForViews(typescript: typeof ts, host: ts.LanguageServiceHost, views: Views): void {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (!resolve) return;
  // Until the package is installed, the types of a view would be `any`, and calls would take the wrong overloads.
  const ownRuntime: ts.ResolvedModuleFull = {
    resolvedFileName: typescript.server.toNormalizedPath(join(__dirname, 'runtime/runtime.d.ts')),
    extension: typescript.Extension.Dts,
    isExternalLibraryImport: true,
  };
  host.resolveModuleNameLiterals = (literals, importer, ...rest) =>
    resolve(literals, importer, ...rest).map((resolution, index) => {
      const found = resolution.resolvedModule;
      const isOfView = literals[index].text === 'typeshade/runtime' && views.isShader(importer);
      const resolvedModule = found ? pastSavedView(host, found) : isOfView ? ownRuntime : undefined;
      return resolvedModule === found ? resolution : { ...resolution, resolvedModule };
    });
}

/** `moduleSuffixes` leads an import to the view that `typeshade sync` saved, which knows nothing of unsaved edits. */
function pastSavedView(host: ts.LanguageServiceHost, found: ts.ResolvedModuleFull): ts.ResolvedModuleFull {
  const shader = found.resolvedFileName.replace(/\.shade\.typeshade\.ts$/, '.shade.ts');
  return shader !== found.resolvedFileName && host.fileExists(shader) ? { ...found, resolvedFileName: shader } : found;
}
