// TypeScript's answers about hosts, with each place in a view moved to the shader, and no edit of a view.

import type * as ts from 'typescript';
import { withoutSuffix } from './saved-views';
import type { Place, Views } from './views';

export function leadingToShaders(service: ts.LanguageService, views: Views): ts.LanguageService {
  const isInShader = ({ fileName }: { fileName: string }): boolean => views.isShader(fileName);
  const move = <Item extends Place>(item: Item): Item =>
    isInShader(item) ? { ...item, ...views.toSource(item), contextSpan: undefined } : item;
  /** The overloads of a view are one function in the shader. */
  const moveAll = <Item extends Place>(items: readonly Item[]): Item[] => [
    ...new Map(items.map(move).map((it) => [`${it.textSpan.start}:${it.fileName}`, it])).values(),
  ];
  const moveCall = (item: ts.CallHierarchyItem): ts.CallHierarchyItem => {
    if (!views.isShader(item.file)) return item;
    const { fileName, textSpan } = views.toSource({ fileName: item.file, textSpan: item.selectionSpan });
    return { ...item, file: fileName, span: textSpan, selectionSpan: textSpan };
  };
  const moveNote = (note: ts.DiagnosticRelatedInformation): ts.DiagnosticRelatedInformation => {
    if (!note.file || !isInShader(note.file)) return note;
    const place = { fileName: note.file.fileName, textSpan: { start: note.start ?? 0, length: note.length ?? 0 } };
    const { fileName, textSpan } = views.toSource(place);
    return { ...note, ...(fileName === place.fileName ? textSpan : { start: 0, length: 0 }) };
  };
  const moveHintPart = (part: ts.InlayHintDisplayPart): ts.InlayHintDisplayPart =>
    part.file && views.isShader(part.file) ? { text: part.text } : part;
  const onlyHosts = (changes: readonly ts.FileTextChanges[]): ts.FileTextChanges[] =>
    changes.filter((change) => !isInShader(change));

  return {
    ...service,
    getDefinitionAtPosition: (...args) => moveAll(service.getDefinitionAtPosition(...args) ?? []),
    getTypeDefinitionAtPosition: (...args) => moveAll(service.getTypeDefinitionAtPosition(...args) ?? []),
    getImplementationAtPosition: (...args) => moveAll(service.getImplementationAtPosition(...args) ?? []),
    getDefinitionAndBoundSpan(...args) {
      const found = service.getDefinitionAndBoundSpan(...args);
      return found && { ...found, definitions: moveAll(found.definitions ?? []) };
    },

    // The extension adds the uses in shaders, which TypeScript cannot see.
    findReferences: (...args) =>
      service
        .findReferences(...args)
        ?.map((symbol) => ({ ...symbol, references: symbol.references.filter((it) => !isInShader(it)) })),

    prepareCallHierarchy(...args) {
      const found = service.prepareCallHierarchy(...args);
      return found && [found].flat().map(moveCall);
    },
    provideCallHierarchyOutgoingCalls: (...args) =>
      service.provideCallHierarchyOutgoingCalls(...args).map((call) => ({ ...call, to: moveCall(call.to) })),
    getNavigateToItems: (...args) => service.getNavigateToItems(...args).filter((item) => !isInShader(item)),
    getSemanticDiagnostics: (path) =>
      service
        .getSemanticDiagnostics(path)
        .map((it) => ({ ...it, relatedInformation: it.relatedInformation?.map(moveNote) })),
    provideInlayHints: (...args) =>
      service
        .provideInlayHints(...args)
        .map((hint) => ({ ...hint, displayParts: hint.displayParts?.map(moveHintPart) })),

    getRenameInfo(path, position, preferences) {
      const info = service.getRenameInfo(path, position, preferences);
      if (!info.canRename || info.fileToRename) return info;
      const places = service.findRenameLocations(path, position, false, false, preferences as ts.UserPreferences);
      const refusal = { canRename: false, localizedErrorMessage: 'A shader declares this. Rename it there.' } as const;
      return places?.some(isInShader) ? refusal : info;
    },
    getCodeFixesAtPosition: (...args) =>
      service.getCodeFixesAtPosition(...args).filter((fix) => !fix.changes.some(isInShader)),
    getCombinedCodeFix(...args) {
      const fix = service.getCombinedCodeFix(...args);
      return { ...fix, changes: onlyHosts(fix.changes) };
    },
    getEditsForRefactor(...args) {
      const found = service.getEditsForRefactor(...args);
      return found?.edits.some(isInShader) ? { edits: [], notApplicableReason: 'It would change a shader.' } : found;
    },
    getEditsForFileRename(oldPath, newPath, ...rest) {
      const changes = onlyHosts(service.getEditsForFileRename(oldPath, newPath, ...rest));
      const isNamedSo = withoutSuffix(newPath) !== newPath;
      return isNamedSo ? changes : changes.map((file) => ({ ...file, textChanges: file.textChanges.map(unsuffixed) }));
    },
  };
}

function unsuffixed(change: ts.TextChange): ts.TextChange {
  return { ...change, newText: withoutSuffix(change.newText) };
}
