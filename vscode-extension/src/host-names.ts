// A rename or a search for references that crosses between shaders and hosts. The TypeShade server answers for the
// shaders, and the plugin in TypeScript's server for the hosts.

import { Location, Range, Uri, commands, languages, window, workspace } from 'vscode';
import type { Disposable, LocationLink, Position, ReferenceContext, TextDocument } from 'vscode';
import type { Middleware } from 'vscode-languageclient';
import { hasDirective } from './directive';
import { typeScriptExtension } from './host-types';
import { isShader } from './shaders';
import { HOST_USES } from './typescript-plugin/protocol';
import type { HostUse, HostUsesRequest } from './typescript-plugin/protocol';

const HOST_LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];

export const withHosts: Middleware = {
  async provideRenameEdits(document, position, newName, token, next) {
    const edit = await next(document, position, newName, token);
    const places = edit?.entries().flatMap(([uri, edits]) => edits.map((it) => new Location(uri, it.range)));
    const uses = await hostUses(places ?? [], newName);
    if (!uses) void window.showWarningMessage("Hosts were not searched, since TypeScript's server did not answer.");
    for (const use of uses ?? []) edit?.replace(Uri.file(use.file), rangeOf(use), use.newText ?? newName);
    return edit;
  },

  async provideReferences(document, position, context, token, next) {
    // A host's name is known by its declaration.
    const places = (await next(document, position, { includeDeclaration: true }, token)) ?? [];
    const inShaders = context.includeDeclaration ? places : ((await next(document, position, context, token)) ?? []);
    const uses = (await hostUses(places)) ?? [];
    return [...inShaders, ...uses.map((use) => new Location(Uri.file(use.file), rangeOf(use)))];
  },
};

/** Adds to TypeScript's references in a host all those of the shader's declaration. */
export function provideReferencesInHosts(): Disposable {
  const selector = HOST_LANGUAGES.map((language) => ({ language, scheme: 'file' }));
  return languages.registerReferenceProvider(selector, { provideReferences: referencesBehind });
}

async function referencesBehind(
  host: TextDocument,
  position: Position,
  context: ReferenceContext,
): Promise<Location[]> {
  if (hasDirective(host.getText())) return [];
  const ask = <Result>(provider: string, uri: Uri, at: Position) =>
    commands.executeCommand<Result[]>(`vscode.execute${provider}Provider`, uri, at);
  const definitions = await ask<Location | LocationLink>('Definition', host.uri, position);
  const found = definitions.map(toLocation).map(async ({ uri, range }) => {
    if (range.isEmpty || !isShader(await workspace.openTextDocument(uri))) return [];
    const isDeclaration = (it: Location): boolean => it.uri.toString() === uri.toString() && it.range.isEqual(range);
    const references = await ask<Location>('Reference', uri, range.start);
    return references.filter((it) => context.includeDeclaration || !isDeclaration(it));
  });
  return (await Promise.all(found)).flat();
}

/** `undefined` if TypeScript's server runs without the plugin, or fails. */
async function hostUses(locations: Location[], newName?: string): Promise<HostUse[] | undefined> {
  const saved = locations.filter((it) => it.uri.scheme === 'file');
  if (saved.length === 0 || !typeScriptExtension()) return [];
  const places = saved.map(({ uri, range: { start } }) => ({
    file: uri.fsPath,
    line: start.line,
    character: start.character,
  }));
  const request: HostUsesRequest = { places, newName };
  const asked = commands.executeCommand<{ body?: HostUse[] }>('typescript.tsserverRequest', HOST_USES, request);
  return asked.then(
    (response) => response?.body,
    () => undefined,
  );
}

function rangeOf({ line, character, length }: HostUse): Range {
  return new Range(line, character, line, character + length);
}

function toLocation(it: Location | LocationLink): Location {
  return 'uri' in it ? it : new Location(it.targetUri, it.targetSelectionRange ?? it.targetRange);
}
