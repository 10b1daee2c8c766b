// The list of a shader's functions, with their verdicts.

import { QuickPickItemKind, Uri, window } from 'vscode';
import type { QuickPickItem } from 'vscode';
import { TIERS, TIER_TITLES } from './protocol';
import type { FunctionTiers } from './protocol';
import { toRange } from './ranges';
import type { Server } from './server';
import { fileName, visibleEditor } from './shaders';

/** A row of the list never wraps, and holds about this many characters. */
const ROW_WIDTH = 80;

type Item = QuickPickItem & { function: FunctionTiers };

/** Lists every export, or the tiers of the one called `name`. A choice goes to the function. */
export async function listTiers(server: Server, uri: string, name?: string): Promise<void> {
  const functions = await functionsOf(server, uri);
  const items = functions.filter((it) => name === undefined || it.name === name).flatMap(verdictItems);
  const title = `Where ${name ?? `the exports of ${fileName(uri)}`} can run`;
  const chosen = await window.showQuickPick(items, { title, matchOnDescription: true });
  if (!chosen) return;
  const viewColumn = visibleEditor(uri)?.viewColumn;
  await window.showTextDocument(Uri.parse(uri), { viewColumn, selection: toRange(chosen.function.range) });
}

/** Throws when there is none. */
export async function functionsOf(server: Server, uri: string): Promise<FunctionTiers[]> {
  const tiers = await server.ask('tiers', uri, {});
  if (tiers?.functions.length) return tiers.functions;
  throw new Error(`${fileName(uri)} ${!tiers || tiers.stale ? 'has errors' : 'exports no function or entry'}.`);
}

function verdictItems(it: FunctionTiers): Item[] {
  const verdicts = TIERS.flatMap((tier): Item[] => {
    const verdict = it.tiers[tier];
    const label = `${verdict.runs ? '$(check)' : '$(close)'} ${TIER_TITLES[tier]}`;
    const reason = verdict.runs ? [] : wrapped(verdict.reason);
    const rows = reason.map((description) => ({ label: '$(blank)', description, function: it }));
    return [{ label, description: it.name, function: it }, ...rows];
  });
  return [{ label: it.kind, kind: QuickPickItemKind.Separator, function: it }, ...verdicts];
}

function wrapped(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const fits = lines.length > 0 && `${lines.at(-1)} ${word}`.length <= ROW_WIDTH;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}

/** The function at the cursor comes first. */
export async function chooseFunction(
  uri: string,
  functions: FunctionTiers[],
  title: string,
): Promise<FunctionTiers | undefined> {
  if (functions.length === 1) return functions[0];
  const line = visibleEditor(uri)?.selection.active.line ?? 0;
  const nearest = functions.findLast((it) => it.range.start.line <= line);
  const ordered = functions.toSorted((a, b) => Number(b === nearest) - Number(a === nearest));
  const items = ordered.map((it) => ({ label: it.name, description: it.kind, function: it }));
  return (await window.showQuickPick(items, { title }))?.function;
}
