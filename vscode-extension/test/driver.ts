// An extension that the tests install beside ours. It runs their functions with VS Code's API.

import { connect } from 'node:net';
import { runInThisContext } from 'node:vm';
import * as vscode from 'vscode';
import { createMessageConnection } from 'vscode-jsonrpc/node';

export function activate(): void {
  const socket = connect(process.env.DRIVER_SOCKET ?? '');
  const connection = createMessageConnection(socket, socket);
  connection.onRequest('call', ({ source, args }: { source: string; args: unknown[] }) =>
    runInThisContext(`(${source})`)(vscode, ...args),
  );
  connection.listen();
}
