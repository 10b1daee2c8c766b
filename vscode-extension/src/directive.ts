/** Whether the first statement is `"use typeshade"`. */
export function hasDirective(text: string): boolean {
  const trivia = /\s+|(?:\/\/|#!).*|\/\*[^]*?\*\//y;
  const directive = /(["'])use typeshade\1[ \t]*(?:$|[;\r\n]|\/[/*])/y;
  while (trivia.test(text)) directive.lastIndex = trivia.lastIndex;
  return directive.test(text);
}
