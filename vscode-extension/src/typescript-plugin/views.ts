// What TypeScript reads in place of a shader: the source blanked to spaces, and then the view. The editor's positions
// stay valid in such a text, and whatever TypeScript finds past the source is mapped back by name.

import type * as ts from 'typescript';
import { hasDirective } from '../directive';
import { compileView, untypedView } from './compiler';
import type { View } from './compiler';
import { declarationsIn } from './declarations';
import type { Declaration } from './declarations';
import type { Settings } from './settings';

export interface Place {
  fileName: string;
  textSpan: ts.TextSpan;
}

interface Served {
  source: string;
  settings: Settings | undefined;
  /** The last good one, while the source has errors. */
  view: View;
  hasCompiled: boolean;
  declarations?: Declaration[];
}

export class Views {
  private readonly served = new Map<string, Served>();

  constructor(
    private readonly typescript: typeof ts,
    private readonly service: ts.server.ProjectService,
    private readonly settings: () => Settings | undefined,
  ) {}

  isShader(path: string): boolean {
    return isShader(path, () => this.currentText(path));
  }

  snapshot(path: string, original: ts.IScriptSnapshot): ts.IScriptSnapshot {
    if (!isShader(path, () => textOf(original))) {
      this.served.delete(path);
      return original;
    }
    const source = textOf(original);
    const served = this.update(path, source);
    this.served.set(path, served);
    return this.typescript.ScriptSnapshot.fromString(`${source.replace(/[^\r\n]/g, ' ')}\n${served.view.text}`);
  }

  /** A view can change while its source does not. */
  versionSuffix(path: string): string {
    return this.served.has(path) ? `:${this.settings()?.revision}` : '';
  }

  /** Moves a place in a view to the name in the shader. Any other place stays as it is. */
  toSource({ fileName, textSpan }: Place): Place {
    const served = this.served.get(fileName);
    if (!served) return { fileName, textSpan };
    const start = textSpan.start - served.source.length - 1;
    const top = { fileName, textSpan: { start: 0, length: 0 } };
    // A span that reaches into the source is that of the whole module.
    if (start < 0) return top;

    const word = /^[\p{ID_Continue}$]*/u.exec(served.view.text.slice(start, start + textSpan.length))?.[0];
    const owner = served.view.names.findLast((name) => name.start <= start);
    if (!owner) return top;
    const all = this.declarations(owner.file);
    const index = all.findIndex((it) => it.isTopLevel && it.name === owner.sourceName);
    // A field or a parameter follows its owner. A struct that is not exported may come before it.
    const candidates = start === owner.start ? [] : [...all.slice(index + 1), ...all];
    const found = candidates.find((it) => it.name === word) ?? all[index];
    return found ? { fileName: owner.file, textSpan: found.span } : top;
  }

  /** The position in the view of the export that the shader declares at `position`. */
  toView(path: string, position: number): number | undefined {
    const served = this.served.get(path);
    const at = ({ span }: Declaration): boolean => span.start <= position && position <= span.start + span.length;
    const declared = this.declarations(path).find((it) => it.isTopLevel && at(it));
    const name = served?.view.names.find((it) => it.file === path && it.sourceName === declared?.name);
    return served && name && served.source.length + 1 + name.start;
  }

  private update(path: string, source: string): Served {
    const { typescript } = this;
    const settings = this.settings();
    const last = this.served.get(path);
    if (last?.source === source && last.settings === settings) return last;
    try {
      if (!settings) throw new Error('the extension has not named the binary yet');
      return { source, settings, view: compileView(typescript, settings.binary, path, source), hasCompiled: true };
    } catch (error) {
      this.service.logger.info(`typeshade: no new view of ${path}: ${error}`);
      const view = last?.hasCompiled ? last.view : untypedView(typescript, path, source);
      return { source, settings, view, hasCompiled: last?.hasCompiled ?? false };
    }
  }

  private declarations(path: string): Declaration[] {
    const served = this.served.get(path);
    if (served) return (served.declarations ??= declarationsIn(this.typescript, served.source));
    return declarationsIn(this.typescript, this.currentText(path));
  }

  private currentText(path: string): string {
    const snapshot = this.service.getScriptInfo(path)?.getSnapshot();
    return snapshot ? textOf(snapshot) : (this.service.host.readFile(path) ?? '');
  }
}

function isShader(path: string, text: () => string): boolean {
  return path.endsWith('.shade.ts') || (!path.endsWith('.d.ts') && hasDirective(text()));
}

function textOf(snapshot: ts.IScriptSnapshot): string {
  return snapshot.getText(0, snapshot.getLength());
}
