// A panel beside the editor, which runs the page of one of our folders.

import { Uri, ViewColumn, window } from 'vscode';
import type { WebviewPanel } from 'vscode';

export function openPanel(extensionUri: Uri, folder: 'run' | 'preview'): WebviewPanel {
  const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [extensionUri] };
  const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  const panel = window.createWebviewPanel(`typeshade.${folder}`, '', place, options);
  const url = (name: string): Uri => panel.webview.asWebviewUri(Uri.joinPath(extensionUri, folder, name));
  const ours = panel.webview.cspSource;
  // A webview can start a worker only from a blob, and the preview's worker imports the compiled shader as one.
  const scripts = folder === 'preview' ? `${ours} blob:; connect-src ${ours}` : ours;
  panel.webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${ours}; script-src ${scripts}">
        <link rel="stylesheet" href="${url('page.css')}">
      </head>
      <body><script src="${url('page.js')}"></script></body>
    </html>`;
  return panel;
}
