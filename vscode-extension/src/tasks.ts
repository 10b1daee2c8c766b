// The `check` task, which reports on the shaders that are not open too.

import { ProcessExecution, Task, TaskGroup, tasks, workspace } from 'vscode';
import type { Disposable, TaskDefinition, TaskScope, WorkspaceFolder } from 'vscode';
import type { Binary } from './binary';

export function provideTasks(binary: Binary): Disposable {
  const check = (definition: TaskDefinition, scope: WorkspaceFolder | TaskScope, name: string): Task => {
    const execution = new ProcessExecution(binary.path, ['check', '--format', 'short', ...(definition.args ?? [])]);
    const task = new Task(definition, scope, name, 'typeshade', execution, '$typeshade');
    task.group = TaskGroup.Build;
    task.presentationOptions = { clear: true };
    return task;
  };
  return tasks.registerTaskProvider('typeshade', {
    provideTasks: () =>
      workspace.workspaceFolders?.map((folder) => check({ type: 'typeshade', command: 'check' }, folder, 'check')),
    resolveTask: ({ definition, scope, name }) =>
      definition.command === 'check' && scope ? check(definition, scope, name) : undefined,
  });
}
