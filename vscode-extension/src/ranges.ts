import { Range } from 'vscode';
import type { Position } from 'vscode';
import type * as lsp from 'vscode-languageclient';

export function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** The item with the smallest range around `position`. In a line's indentation, what starts on that line counts. */
export function innermost<Item>(items: Item[], rangeOf: (item: Item) => Range, position: Position): Item | undefined {
  const touches = (range: Range): boolean => range.start.line <= position.line && position.line <= range.end.line;
  const near = items.filter((item) => touches(rangeOf(item)));
  const lines = (item: Item): number => rangeOf(item).end.line - rangeOf(item).start.line;
  const misses = (item: Item): number => Number(!rangeOf(item).contains(position));
  const width = (item: Item): number => rangeOf(item).end.character - rangeOf(item).start.character;
  return near.sort((a, b) => lines(a) - lines(b) || misses(a) - misses(b) || width(a) - width(b))[0];
}
