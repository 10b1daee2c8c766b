// Read-only editors of generated code, which follow their shader's text and cursor.

import { Disposable, EventEmitter, Position, Range, Selection, TextEditorRevealType, ThemeColor } from 'vscode';
import { TabInputText, Uri, ViewColumn, commands, languages, window, workspace } from 'vscode';
import type { FileDecoration, FileRenameEvent, Tab, TextDocument, TextEditor } from 'vscode';
import type * as lsp from 'vscode-languageclient';
import type { GeneratedCode, Mapping, Target } from './protocol';
import { innermost, toRange } from './ranges';
import { messageOf } from './server';
import type { Server } from './server';
import { afterMove, fileName, isShader, keepOpen, onShadersChange, visibleEditor } from './shaders';

const SCHEME = 'typeshade-code';

const TARGETS: Record<Target, { ending: string; language: string }> = {
  wgsl: { ending: 'wgsl', language: 'typeshade-wgsl' },
  glsl: { ending: 'glsl', language: 'typeshade-glsl' },
  reflect: { ending: 'json', language: 'json' },
};

/** The query of a view's URI. */
interface Origin {
  source: string;
  target: Target;
}

interface Shown extends Omit<GeneratedCode, 'stale'> {
  /** Why the text is not that of the shader as it is. */
  notice?: string;
}

export class CodeViews {
  private readonly shown = new Map<string, Shown>();
  private readonly changed = new EventEmitter<Uri>();
  private readonly counterpart = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.wordHighlightStrongBackground'),
  });
  private readonly dimmed = window.createTextEditorDecorationType({ opacity: '0.55' });
  private readonly banner = window.createTextEditorDecorationType({
    before: {
      color: new ThemeColor('editorWarning.foreground'),
      backgroundColor: new ThemeColor('inputValidation.warningBackground'),
      margin: '0 1em 0 0',
    },
  });
  private readonly listeners: Disposable;

  constructor(private readonly server: Server) {
    const onDidChange = this.changed.event;
    const refreshAll = (): void => workspace.textDocuments.filter(isView).forEach((it) => void this.refresh(it.uri));
    this.listeners = Disposable.from(
      this.changed,
      this.counterpart,
      this.dimmed,
      this.banner,
      workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange,
        provideTextDocumentContent: async (uri) => (this.shown.get(uri.toString()) ?? (await this.load(uri))).text,
      }),
      window.registerFileDecorationProvider({
        onDidChangeFileDecorations: onDidChange,
        provideFileDecoration: (uri) => tabMark(this.shown.get(uri.toString())),
      }),
      onShadersChange(refreshAll),
      server.onDidChange(refreshAll),
      workspace.onDidRenameFiles(followMove),
      workspace.onDidOpenTextDocument((it) => (isView(it) ? highlight(it) : isShader(it) && setImmediate(refreshAll))),
      // A change of language closes a document in name only.
      workspace.onDidCloseTextDocument((it) => it.isClosed && this.shown.delete(it.uri.toString())),
      workspace.onDidChangeTextDocument((event) => isView(event.document) && this.decorate()),
      window.onDidChangeVisibleTextEditors(() => this.decorate()),
      window.onDidChangeTextEditorVisibleRanges((event) => this.markIfStale(event.textEditor)),
      window.onDidChangeTextEditorSelection((it) => it.textEditor === window.activeTextEditor && this.followCursor()),
      window.onDidChangeActiveTextEditor(() => this.followCursor()),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** The shader of the view that has the focus. */
  activeSource(): string | undefined {
    const document = window.activeTextEditor?.document;
    return document && isView(document) ? originOf(document.uri).source : undefined;
  }

  /** Opens the code beside its shader, at the code of `position`, or else of the cursor. */
  async show(source: string, target: Target, position?: lsp.Position): Promise<void> {
    const uri = viewOf({ source, target });
    const sibling = visibleEditor(uri.toString()) ?? window.visibleTextEditors.find((it) => isView(it.document));
    const viewColumn = sibling?.viewColumn ?? ViewColumn.Beside;
    await window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
    const editor = visibleEditor(source);
    if (editor && position) {
      const cursor = this.firstMapped(uri, editor.document, position);
      editor.selection = new Selection(cursor, cursor);
    }
    this.decorate();
  }

  /** The head of a kernel function has no code of its own. Its loops have. */
  private firstMapped(view: Uri, source: TextDocument, { line, character }: lsp.Position): Position {
    const mappings = this.shown.get(view.toString())?.mappings.filter((it) => isIn(source, it.source)) ?? [];
    const later = mappings.map((it) => toRange(it.source.range)).filter((it) => it.end.line >= line);
    const [first] = later.map((it) => it.start).sort((a, b) => a.compareTo(b));
    return first && first.line > line ? first : new Position(line, character);
  }

  private async load(uri: Uri): Promise<Shown> {
    const { source, target } = originOf(uri);
    let code: GeneratedCode | null = null;
    let problem = `${fileName(source)} has errors`;
    try {
      await keepOpen(source);
      code = await this.server.ask('generatedCode', source, { target });
    } catch (error) {
      problem = this.server.problem ? 'the server is not running' : messageOf(error);
    }
    const { text = '', mappings = [] } = code ?? { text: this.shown.get(uri.toString())?.text };
    const notice = code && !code.stale ? undefined : `${text ? 'Stale' : 'No code yet'}: ${problem}`;
    const shown = { text, mappings, notice };
    this.shown.set(uri.toString(), shown);
    return shown;
  }

  private async refresh(uri: Uri): Promise<void> {
    await this.load(uri);
    this.changed.fire(uri);
    this.decorate();
  }

  private decorate(): void {
    window.visibleTextEditors.forEach((editor) => this.markIfStale(editor));
    this.followCursor();
  }

  /** The mark is no part of the text, so the lines stay where they are, and a copy is still valid code. */
  private markIfStale(editor: TextEditor): void {
    if (!isView(editor.document)) return;
    const notice = this.shown.get(editor.document.uri.toString())?.notice;
    const topLine = editor.visibleRanges[0]?.start.line ?? 0;
    const renderOptions = { before: { contentText: `⚠ ${notice}` } };
    editor.setDecorations(this.dimmed, notice ? [new Range(0, 0, editor.document.lineCount, 0)] : []);
    editor.setDecorations(this.banner, notice ? [{ range: new Range(topLine, 0, topLine, 0), renderOptions }] : []);
  }

  private followCursor(): void {
    const active = window.activeTextEditor;
    for (const editor of window.visibleTextEditors) {
      const ranges = active && editor !== active ? this.counterparts(active, editor.document) : [];
      editor.setDecorations(this.counterpart, ranges);
      if (ranges.length === 0) continue;
      editor.selection = new Selection(ranges[0].start, ranges[0].start);
      editor.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  /** What stands in `other` for the code at the cursor. One statement may have been written out several times. */
  private counterparts({ document, selection }: TextEditor, other: TextDocument): Range[] {
    const mappingsOf = (view: TextDocument): Mapping[] => this.shown.get(view.uri.toString())?.mappings ?? [];
    if (isView(document)) {
      const found = innermost(mappingsOf(document), (it) => toRange(it.generated), selection.active);
      return found && isIn(other, found.source) ? [toRange(found.source.range)] : [];
    }
    const mappings = mappingsOf(other).filter((it) => isIn(document, it.source));
    const sourceOf = (mapping: Mapping): Range => toRange(mapping.source.range);
    const found = innermost(mappings, sourceOf, selection.active);
    return mappings.filter((it) => found && sourceOf(it).isEqual(sourceOf(found))).map((it) => toRange(it.generated));
  }
}

function isView(document: TextDocument): boolean {
  return document.uri.scheme === SCHEME;
}

function viewOf(origin: Origin): Uri {
  const path = `${Uri.parse(origin.source).path.replace(/(\.shade)?\.ts$/, '')}.${TARGETS[origin.target].ending}`;
  return Uri.from({ scheme: SCHEME, path, query: JSON.stringify(origin) });
}

/** A view's URI names its shader, so the view of a moved shader is a new document in the old one's column. */
async function followMove(move: FileRenameEvent): Promise<void> {
  for (const { view, tab } of viewTabs()) {
    const origin = originOf(view);
    const source = afterMove(origin.source, move);
    if (!source) continue;
    const place = { viewColumn: tab.group.viewColumn, preserveFocus: true, preview: false, background: !tab.isActive };
    await commands.executeCommand('vscode.open', viewOf({ ...origin, source }), place);
  }
  // Opening a tab can make the objects of the others invalid.
  const left = viewTabs().filter(({ view }) => afterMove(originOf(view).source, move));
  await window.tabGroups.close(
    left.map(({ tab }) => tab),
    true,
  );
}

function viewTabs(): { view: Uri; tab: Tab }[] {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.flatMap((tab) =>
    tab.input instanceof TabInputText && tab.input.uri.scheme === SCHEME ? [{ view: tab.input.uri, tab }] : [],
  );
}

function originOf(view: Uri): Origin {
  return JSON.parse(view.query) as Origin;
}

function isIn(document: TextDocument, location: lsp.Location): boolean {
  const uri = document.uri.toString();
  return location.uri === uri || Uri.parse(location.uri).toString() === uri;
}

/** Our grammars claim no file ending, so as to leave `*.wgsl` files to the extensions made for them. */
function highlight(view: TextDocument): void {
  const { language } = TARGETS[originOf(view.uri).target];
  if (view.languageId !== language) void languages.setTextDocumentLanguage(view, language);
}

function tabMark(shown: Shown | undefined): FileDecoration | undefined {
  return shown?.notice
    ? { badge: '!', tooltip: shown.notice, color: new ThemeColor('list.warningForeground') }
    : undefined;
}
