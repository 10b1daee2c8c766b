// The names that a shader declares, as far as TypeScript's parser can tell. It copes with half-typed text.

import type * as ts from 'typescript';

export interface Declaration extends ts.LineAndCharacter {
  name: string;
  /** It tells the declaration from the others of its file, and outlives edits that move it. */
  key: string;
  span: ts.TextSpan;
  isExported: boolean;
}

export interface Outline {
  /** In the order of the text. Locals are left out. */
  declarations: Declaration[];
  /** The specifier of each `export * from`. */
  stars: string[];
}

export function outlineOf(typescript: typeof ts, text: string): Outline {
  const file = typescript.createSourceFile('shader.ts', text, typescript.ScriptTarget.Latest, true);
  const outline: Outline = { declarations: [], stars: [] };
  const counts = new Map<string, number>();

  const declare = (node: ts.Node, name: ts.Identifier | ts.PrivateIdentifier, owner: string): string => {
    const path = `${owner}.${name.text}`;
    counts.set(path, (counts.get(path) ?? 0) + 1);
    const flags = typescript.getCombinedModifierFlags(node as ts.Declaration);
    outline.declarations.push({
      name: name.text,
      key: `${path} ${counts.get(path)}`,
      span: typescript.createTextSpanFromBounds(name.getStart(), name.end),
      ...file.getLineAndCharacterOfPosition(name.getStart()),
      isExported: !owner && (typescript.isExportSpecifier(node) || !!(flags & typescript.ModifierFlags.Export)),
    });
    return path;
  };
  const visit = (node: ts.Node, owner: string): void => {
    if (typescript.isExportDeclaration(node) && !node.exportClause) {
      const specifier = node.moduleSpecifier;
      if (specifier && typescript.isStringLiteral(specifier)) outline.stars.push(specifier.text);
    }
    const { name } = node as ts.NamedDeclaration;
    const isNamed = name && typescript.isMemberName(name) && !typescript.isPropertyAccessExpression(node);
    const path = isNamed ? declare(node, name, owner) : owner;
    if (!typescript.isBlock(node)) node.forEachChild((child) => visit(child, path));
  };
  visit(file, '');
  return outline;
}
