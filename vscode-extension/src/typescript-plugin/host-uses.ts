// Finds what the hosts call a declaration of a shader. The TypeShade server finds the uses in shaders.

import type * as ts from 'typescript';
import type { Declaration } from './declarations';
import type { HostUse, HostUsesRequest } from './protocol';
import type { HostName, Views } from './views';

/** A shorthand keeps its other meaning, and a re-export keeps its name. */
const KEEP_OTHER_NAMES = { providePrefixAndSuffixTextForRename: true };

interface Site {
  file: string;
  declaration: Declaration;
}

/** One search in one project. `service` is not muted. */
export class HostUses {
  private readonly program: ts.Program | undefined;

  constructor(
    private readonly typescript: typeof ts,
    private readonly views: Views,
    private readonly service: ts.LanguageService,
    private readonly request: HostUsesRequest,
  ) {
    this.program = service.getProgram();
  }

  /** Each view has its own copy of a struct, and each overload its own bindings, so a use may come several times. */
  find(): HostUse[] {
    const { newName } = this.request;
    return (this.program?.getSourceFiles() ?? []).flatMap(({ fileName: shader }) =>
      this.views.names(shader).flatMap((name) => {
        if (newName === undefined) return this.isAsked(name) ? this.references(shader, name) : [];
        const site = name.isExport ? this.exportSite(shader, name.text, new Set()) : name;
        return site && this.isAsked(site) ? this.renames(shader, name, newName) : [];
      }),
    );
  }

  private isAsked({ file, declaration: { line, character } }: Site): boolean {
    const { toNormalizedPath } = this.typescript.server;
    const isHere = (path: string): boolean => toNormalizedPath(path) === file;
    return this.request.places.some((it) => it.line === line && it.character === character && isHere(it.file));
  }

  /** Where an export gets its spelling, which after `export { a as b }` is not its declaration. */
  private exportSite(file: string, name: string, seen: Set<string>): Site | undefined {
    if (seen.has(file)) return undefined;
    seen.add(file);
    const { typescript } = this;
    const { declarations, stars } = this.views.outline(file);
    const declaration = declarations.find((it) => it.isExported && it.name === name);
    if (declaration) return { file, declaration };
    const options = { moduleResolution: typescript.ModuleResolutionKind.Bundler };
    const sites = stars.map((specifier) => {
      const { resolvedModule } = typescript.resolveModuleName(specifier, file, options, typescript.sys);
      return resolvedModule && this.exportSite(resolvedModule.resolvedFileName, name, seen);
    });
    return sites.find(Boolean);
  }

  private references(shader: string, { position }: HostName): HostUse[] {
    return (this.service.getReferencesAtPosition(shader, position) ?? []).flatMap((it) => this.inHost(it));
  }

  private renames(shader: string, name: HostName, newName: string): HostUse[] {
    let places = this.placesToRename(shader, name.position);
    // Where a host has a use for the new name already, the import keeps the old one as an alias.
    const clashes = name.isExport ? places.filter((it) => this.wouldImportTakenName(it, newName)) : [];
    for (const clash of clashes) {
      const locals = new Set(this.placesToRename(clash.fileName, clash.textSpan.start).map(keyOf));
      places = [...places.filter((it) => !locals.has(keyOf(it))), { ...clash, suffixText: ` as ${name.text}` }];
    }
    return places.flatMap((it) => this.inHost(it, `${it.prefixText ?? ''}${newName}${it.suffixText ?? ''}`));
  }

  private placesToRename(file: string, position: number): readonly ts.RenameLocation[] {
    return this.service.findRenameLocations(file, position, false, false, KEEP_OTHER_NAMES) ?? [];
  }

  private wouldImportTakenName({ fileName, textSpan }: ts.RenameLocation, newName: string): boolean {
    const { typescript } = this;
    const file = this.program?.getSourceFile(fileName);
    const has = (isMatch: (node: ts.Node) => boolean, node: ts.Node): boolean =>
      isMatch(node) || !!node.forEachChild((child) => has(isMatch, child));
    const isTheImport = (node: ts.Node): boolean =>
      typescript.isImportSpecifier(node) && !node.propertyName && node.name.getStart(file) === textSpan.start;
    const isNamesake = (node: ts.Node): boolean => typescript.isIdentifier(node) && node.text === newName;
    return !!file && has(isTheImport, file) && has(isNamesake, file);
  }

  private inHost({ fileName, textSpan }: ts.DocumentSpan, newText?: string): HostUse[] {
    const file = this.program?.getSourceFile(fileName);
    if (!file || this.views.isShader(fileName) || this.program?.isSourceFileFromExternalLibrary(file)) return [];
    return [
      { file: fileName, ...file.getLineAndCharacterOfPosition(textSpan.start), length: textSpan.length, newText },
    ];
  }
}

function keyOf({ fileName, textSpan }: ts.DocumentSpan): string {
  return `${textSpan.start}:${fileName}`;
}
