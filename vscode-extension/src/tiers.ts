// The list of a shader's functions, with their verdicts.

import { QuickPickItemKind, Uri, window } from 'vscode';
import type { QuickPickItem } from 'vscode';
import { TIERS, TIER_TITLES } from './protocol';
import type { FunctionTiers } from './protocol';
import { toRange } from './ranges';
import type { Server } from './server';
import { fileName, visibleEditor } from './shaders';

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
  const verdicts = TIERS.map((tier): Item => {
    const verdict = it.tiers[tier];
    const label = `${verdict.runs ? '$(check)' : '$(close)'} ${TIER_TITLES[tier]}`;
    return { label, description: it.name, detail: verdict.runs ? undefined : verdict.reason, function: it };
  });
  return [{ label: it.kind, kind: QuickPickItemKind.Separator, function: it }, ...verdicts];
}
