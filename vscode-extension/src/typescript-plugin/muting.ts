// TypeScript has nothing to say about a shader: the TypeShade server answers for it.

import type * as ts from 'typescript';
import type { Views } from './views';

/** The methods whose first argument is a file, by their empty answers. */
const GIVE_LISTS = [
  'getSyntacticDiagnostics',
  'getSemanticDiagnostics',
  'getSuggestionDiagnostics',
  'getNavigationBarItems',
  'getOutliningSpans',
  'getTodoComments',
  'getBraceMatchingAtPosition',
  'getFormattingEditsForRange',
  'getFormattingEditsForDocument',
  'getFormattingEditsAfterKeystroke',
  'getCodeFixesAtPosition',
  'getApplicableRefactors',
  'provideInlayHints',
  'provideCallHierarchyIncomingCalls',
  'provideCallHierarchyOutgoingCalls',
] satisfies (keyof ts.LanguageService)[];

const GIVE_NOTHING = [
  // An empty list of tokens would hide ours, since VS Code takes the first provider that answers.
  'getEncodedSemanticClassifications',
  'getCompletionsAtPosition',
  'getQuickInfoAtPosition',
  'getSignatureHelpItems',
  'getDefinitionAtPosition',
  'getDefinitionAndBoundSpan',
  'getTypeDefinitionAtPosition',
  'getImplementationAtPosition',
  'getReferencesAtPosition',
  'findReferences',
  'findRenameLocations',
  'getDocumentHighlights',
  'getNavigationTree',
  'getDocCommentTemplateAtPosition',
  'prepareCallHierarchy',
] satisfies (keyof ts.LanguageService)[];

export function muted(service: ts.LanguageService, views: Views): ts.LanguageService {
  const mute = (name: keyof ts.LanguageService, empty: () => unknown): [string, unknown] => [
    name,
    (path: string, ...rest: unknown[]): unknown =>
      views.isShader(path) ? empty() : Reflect.apply(service[name] as () => unknown, service, [path, ...rest]),
  ];
  return {
    ...service,
    ...Object.fromEntries([
      ...GIVE_LISTS.map((name) => mute(name, () => [])),
      ...GIVE_NOTHING.map((name) => mute(name, () => undefined)),
      mute('getRenameInfo', () => ({ canRename: false, localizedErrorMessage: 'There is nothing to rename here.' })),
    ]),
    organizeImports: (args, ...rest) => (views.isShader(args.fileName) ? [] : service.organizeImports(args, ...rest)),
    getPasteEdits: (args, ...rest) =>
      views.isShader(args.targetFile) ? { edits: [] } : service.getPasteEdits(args, ...rest),
  };
}
