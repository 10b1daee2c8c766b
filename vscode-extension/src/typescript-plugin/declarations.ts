// The names that a shader declares, as far as TypeScript's parser can tell. It copes with half-typed text.

import type * as ts from 'typescript';

export interface Declaration {
  name: string;
  span: ts.TextSpan;
  isTopLevel: boolean;
  isExported: boolean;
}

/** In the order of the text. Locals are left out. */
export function declarationsIn(typescript: typeof ts, text: string): Declaration[] {
  const file = typescript.createSourceFile('shader.ts', text, typescript.ScriptTarget.Latest, true);
  const found: Declaration[] = [];
  const visit = (node: ts.Node, isTopLevel: boolean): void => {
    const { name } = node as ts.NamedDeclaration;
    const isNamed = name && typescript.isIdentifier(name) && !typescript.isPropertyAccessExpression(node);
    if (isNamed) {
      const flags = typescript.getCombinedModifierFlags(node as ts.Declaration);
      const isExported =
        isTopLevel && (typescript.isExportSpecifier(node) || !!(flags & typescript.ModifierFlags.Export));
      const span = typescript.createTextSpanFromBounds(name.getStart(), name.end);
      found.push({ name: name.text, span, isTopLevel, isExported });
    }
    if (!typescript.isBlock(node)) node.forEachChild((child) => visit(child, isTopLevel && !isNamed));
  };
  visit(file, true);
  return found;
}
