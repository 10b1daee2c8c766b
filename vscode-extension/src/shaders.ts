// Which documents are shaders.

import { Disposable, Uri, languages, window, workspace } from 'vscode';
import type { FileRenameEvent, TextDocument, TextEditor } from 'vscode';
import { hasDirective } from './directive';

export const LANGUAGE = 'typeshade';

export function isShader(document: TextDocument): boolean {
  return document.languageId === LANGUAGE && ['file', 'untitled'].includes(document.uri.scheme);
}

/** The URI of the shader that a command is about. A menu passes the one that was clicked. */
export function activeShader(clicked?: Uri): string {
  const document = workspace.textDocuments.find((it) => it.uri.toString() === clicked?.toString());
  const shader = document ?? window.activeTextEditor?.document;
  if (!shader || !isShader(shader)) throw new Error('open a shader first.');
  return shader.uri.toString();
}

export function visibleEditor(uri: string): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find((it) => it?.document.uri.toString() === uri);
}

export function fileName(uri: string): string {
  return Uri.parse(uri).path.split('/').at(-1) ?? '';
}

/** Where a file is after it has moved, alone or with a folder. `undefined` if it has stayed. */
export function afterMove(uri: string, { files }: FileRenameEvent): string | undefined {
  const move = files.find(({ oldUri }) => `${uri}/`.startsWith(`${oldUri}/`));
  return move && `${move.newUri}${uri.slice(move.oldUri.toString().length)}`;
}

/** The server answers only about open documents, and VS Code closes those that no editor shows. */
export async function keepOpen(uri: string): Promise<void> {
  await workspace.openTextDocument(Uri.parse(uri)).then(undefined, (cause) => {
    throw new Error(`${fileName(uri)} has been moved or deleted`, { cause });
  });
}

/**
 * Gives a TypeScript file our language while it has the directive, so that one server and one formatter answer for it.
 * Only a change of the directive switches, so a language that the user picks stays.
 */
export function adoptFilesWithDirective(): Disposable {
  const withDirective = new WeakSet<TextDocument>();
  const update = (document: TextDocument): void => {
    const { languageId, uri } = document;
    if (languageId !== 'typescript' && languageId !== LANGUAGE) return;
    const hasIt = hasDirective(document.getText());
    if (hasIt === withDirective.has(document)) return;
    if (hasIt) withDirective.add(document);
    else withDirective.delete(document);
    const wanted = hasIt || uri.path.endsWith('.shade.ts') ? LANGUAGE : 'typescript';
    if (wanted !== languageId) void languages.setTextDocumentLanguage(document, wanted);
  };
  workspace.textDocuments.forEach(update);
  return Disposable.from(
    workspace.onDidOpenTextDocument(update),
    workspace.onDidChangeTextDocument((event) => update(event.document)),
  );
}

/** Calls `action` once typing in any shader pauses, or a file that a shader may depend on is saved. */
export function onShadersChange(action: () => void): Disposable {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(action, 100);
  };
  return Disposable.from(
    workspace.onDidChangeTextDocument((event) => isShader(event.document) && soon()),
    workspace.onDidCloseTextDocument((document) => isShader(document) && soon()),
    onShaderFilesChange(soon),
    new Disposable(() => clearTimeout(timer)),
  );
}

export function onShaderFilesChange(action: (files: Uri[]) => void): Disposable {
  const watcher = workspace.createFileSystemWatcher('**/{*.shade.ts,typeshade.toml}');
  // The server learns of the change from a watcher of its own, whose events the client holds back for 250 ms.
  let timer: NodeJS.Timeout | undefined;
  const files: Uri[] = [];
  const later = (file: Uri): void => {
    files.push(file);
    clearTimeout(timer);
    timer = setTimeout(() => action(files.splice(0)), 400);
  };
  watcher.onDidChange(later);
  watcher.onDidCreate(later);
  watcher.onDidDelete(later);
  return Disposable.from(watcher, new Disposable(() => clearTimeout(timer)));
}
