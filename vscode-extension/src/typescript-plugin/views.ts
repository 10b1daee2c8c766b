// What TypeScript reads in place of a shader: the source blanked to spaces, and then the view. The editor's positions
// stay valid in such a text, and whatever TypeScript finds past the source is mapped back to a declaration.

import type * as ts from 'typescript';
import { hasDirective } from '../directive';
import { compileView, untypedView } from './compiler';
import type { View, ViewName } from './compiler';
import { outlineOf } from './declarations';
import type { Declaration, Outline } from './declarations';
import type { Settings } from './protocol';
import { importOf, isSavedView, textOfSavedView } from './saved-views';

export interface Place {
  fileName: string;
  textSpan: ts.TextSpan;
}

/** A name that a view declares. */
export interface HostName {
  /** In what TypeScript reads. */
  position: number;
  text: string;
  isExport: boolean;
  /** Where a shader declares it. */
  file: string;
  declaration: Declaration;
}

interface Served {
  source: string;
  settings: Settings | undefined;
  /** The last good one, while the source has errors. */
  view: View;
  hasCompiled: boolean;
  /** All else that the view was made from. It is absent if the view is not that of `source`. */
  inputs?: string;
}

export class Views {
  private readonly served = new Map<string, Served>();
  private readonly outlines = new Map<string, { text: string; outline: Outline }>();

  constructor(
    private readonly typescript: typeof ts,
    private readonly service: ts.server.ProjectService,
    private readonly settings: () => Settings | undefined,
  ) {}

  /** A saved view counts, since TypeScript does not read its own text either. */
  isShader(path: string): boolean {
    return isSavedView(path) || isShader(path, () => this.currentText(path));
  }

  snapshot(path: string, original: ts.IScriptSnapshot): ts.IScriptSnapshot {
    const { fromString } = this.typescript.ScriptSnapshot;
    if (isSavedView(path)) return fromString(textOfSavedView(path));
    if (!isShader(path, () => textOf(original))) {
      this.served.delete(path);
      return original;
    }
    const source = textOf(original);
    const served = this.update(path, source);
    this.served.set(path, served);
    // They join the project of the hosts, which then stays loaded while only one of them is open.
    const imports = served.view.imports.filter((file) => !file.includes('/node_modules/')).map(importOf);
    return fromString(`${source.replace(/[^\r\n]/g, ' ')}\n${served.view.text}${imports.join('')}`);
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
    const names = this.names(fileName, (it) => it.start <= start);
    // What only the view declares, such as `options`, belongs to the export around it.
    const found = names.findLast((it) => it.position === textSpan.start || it.isExport);
    if (!found) return { fileName, textSpan: { start: 0, length: 0 } };
    return { fileName: found.file, textSpan: found.declaration.span };
  }

  /** The names in the view of `path` whose declarations still exist. */
  names(path: string, isWanted: (name: ViewName) => boolean = () => true): HostName[] {
    const served = this.served.get(path);
    if (!served) return [];
    const { text, names } = served.view;
    const exported = outlineOf(this.typescript, text).declarations.filter((it) => it.isExported);
    const exportStarts = new Set(exported.map((it) => it.span.start));
    const files = new Set(names.map((it) => it.file));
    const declared = new Map([...files].map((file) => [file, this.outline(file).declarations]));
    return names.filter(isWanted).flatMap(({ start, end, file, key }) => {
      const declaration = declared.get(file)?.find((it) => it.key === key);
      const position = served.source.length + 1 + start;
      const isExport = exportStarts.has(start);
      return declaration ? [{ position, text: text.slice(start, end), isExport, file, declaration }] : [];
    });
  }

  /** Of the shader's text in the editor, or else on disk. */
  outline(path: string): Outline {
    const text = this.currentText(path);
    const known = this.outlines.get(path);
    const outline = known?.text === text ? known.outline : outlineOf(this.typescript, text);
    this.outlines.set(path, { text, outline });
    return outline;
  }

  private update(path: string, source: string): Served {
    const { typescript } = this;
    const settings = this.settings();
    const last = this.served.get(path);
    if (last?.source === source && last.settings === settings) return last;
    if (last?.source === source && last.inputs === this.inputsOf(last.view)) return { ...last, settings };
    try {
      if (!settings) throw new Error('the extension has not named the binary yet');
      const startTime = Date.now();
      const view = compileView(typescript, settings.binary, path, source);
      const isSettled = this.savedTimes(view).every((time) => time < startTime);
      return { source, settings, view, hasCompiled: true, inputs: isSettled ? this.inputsOf(view) : undefined };
    } catch (error) {
      this.service.logger.info(`typeshade: no new view of ${path}: ${error}`);
      const view = last?.hasCompiled ? last.view : untypedView(typescript, path, source);
      return { source, settings, view, hasCompiled: last?.hasCompiled ?? false };
    }
  }

  private inputsOf(view: View): string {
    return [this.settings()?.setupRevision, ...this.savedTimes(view)].join();
  }

  private savedTimes(view: View): number[] {
    return view.imports.map((file) => Number(this.service.host.getModifiedTime?.(file)));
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
