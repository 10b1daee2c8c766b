// Until the package is installed, the types of a view would be `any`, and calls would take the wrong overloads.

import { join } from 'node:path';
import type * as ts from 'typescript';
import type { Views } from './views';

/** Leads a view's import of a missing `typeshade/runtime` to the types inside the extension. */
export function supplyRuntimeTypes(typescript: typeof ts, host: ts.LanguageServiceHost, views: Views): void {
  const resolve = host.resolveModuleNameLiterals?.bind(host);
  if (!resolve) return;
  const resolvedModule: ts.ResolvedModuleFull = {
    resolvedFileName: typescript.server.toNormalizedPath(join(__dirname, 'runtime/runtime.d.ts')),
    extension: typescript.Extension.Dts,
    isExternalLibraryImport: true,
  };
  host.resolveModuleNameLiterals = (literals, importer, ...rest) =>
    resolve(literals, importer, ...rest).map((resolution, index) => {
      const isOfView = literals[index].text === 'typeshade/runtime' && views.isShader(importer);
      return isOfView && !resolution.resolvedModule ? { ...resolution, resolvedModule } : resolution;
    });
}
