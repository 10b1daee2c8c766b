// The status item: how many of the active shader's exports each tier runs, or that the server is down.

import { Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { forHover } from './hovers';
import { TIERS, TIER_TITLES } from './protocol';
import type { FileTiers, FunctionTiers, Tier } from './protocol';
import type { Server } from './server';
import { isShader, onShadersChange } from './shaders';

export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem('typeshade.tiers', StatusBarAlignment.Left);
  item.name = 'TypeShade Tiers';

  const update = async (): Promise<void> => {
    const document = window.activeTextEditor?.document;
    if (!document || !isShader(document)) return item.hide();
    const tiers = await server.ask('tiers', document.uri.toString(), {}).catch(() => null);
    if (window.activeTextEditor?.document !== document) return;
    item.text = server.problem ? '$(error) TypeShade' : summary(tiers);
    item.tooltip = server.problem ? `${server.problem}\nClick to restart it.` : table(tiers);
    item.command = server.problem ? 'typeshade.restartServer' : 'typeshade.listTiers';
    item.backgroundColor = server.problem ? new ThemeColor('statusBarItem.errorBackground') : undefined;
    item.show();
  };

  void update();
  return Disposable.from(
    item,
    window.onDidChangeActiveTextEditor(update),
    server.onDidChange(update),
    onShadersChange(update),
  );
}

function summary(tiers: FileTiers | null): string {
  if (!tiers?.functions.length) return 'TypeShade';
  const { functions, stale, portable } = tiers;
  const share = (tier: Tier): string => {
    const count = functions.filter((it) => it.tiers[tier].runs).length;
    return count === functions.length ? '✓' : count === 0 ? '✗' : `${count}/${functions.length}`;
  };
  const shares = TIERS.map((tier) => `${TIER_TITLES[tier]} ${share(tier)}`).join(' · ');
  return shares + (portable ? ' (portable)' : '') + (stale ? ' (stale)' : '');
}

function table(tiers: FileTiers | null): MarkdownString | string {
  if (!tiers?.functions.length) return 'No exported function or entry';
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const marks = (it: FunctionTiers): string[] => TIERS.map((tier) => (it.tiers[tier].runs ? '✓' : '✗'));
  const lines = [
    row(['', ...TIERS.map((tier) => TIER_TITLES[tier])]),
    row([':--', ...TIERS.map(() => ':-:')]),
    ...tiers.functions.map((it) => row([new MarkdownString().appendText(it.name).value, ...marks(it)])),
  ];
  const paragraphs = [forHover(lines.join('\n')), tiers.portable, 'Click for the reasons.'];
  return new MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
}
