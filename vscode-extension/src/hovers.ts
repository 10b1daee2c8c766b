// The server's Markdown is made to read well as plain text too. This fits it to VS Code's hovers.

import { MarkdownString } from 'vscode';
import type { Middleware } from 'vscode-languageclient';

const NO_BREAK = '\u00a0';

export const withReadableHovers: Middleware = {
  async provideHover(document, position, token, next) {
    const hover = await next(document, position, token);
    for (const part of hover?.contents ?? []) if (part instanceof MarkdownString) part.value = forHover(part.value);
    return hover;
  },
};

/** Keeps the columns of tables apart, and gives WGSL our grammar, since VS Code has none. */
export function forHover(markdown: string): string {
  let fence = '';
  const lines = markdown.split('\n').map((line) => {
    const [, marks, language] = /^(`{3,})(.*)$/.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence)) fence = '';
      return line;
    }
    if (!marks) return line.startsWith('|') ? spaced(line) : line;
    fence = marks;
    return language === 'wgsl' ? `${marks}typeshade-wgsl` : line;
  });
  return lines.join('\n');
}

/** A hover pads no cell, and wraps any that it can. Only the last column is long enough to need that. */
function spaced(row: string): string {
  if (/^[|:\s-]+$/.test(row)) return row;
  const cells = row
    .replace(/(?<!\\)\|\s*$/, '')
    .split(/(?<!\\)\|/)
    .slice(1);
  // Markdown would trim the character itself from the end of a cell.
  const padded = cells.slice(0, -1).map((cell) => `${cell.trim().replaceAll(' ', NO_BREAK)}&emsp;`);
  return `| ${[...padded, cells.at(-1)].join(' | ')} |`;
}
