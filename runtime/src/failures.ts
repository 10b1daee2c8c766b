// The errors of calls that gave no promise. The next `read()` or call throws each once.

import type { Owner } from './owner.js';

const unreported: unknown[] = [];
/** A call that had spoiled input fails with the error of the call that spoiled it. */
const noted = new WeakSet<object>();
const watched = new WeakMap<Owner, Promise<void>>();

export function watch(owner: Owner, done: Promise<unknown>): void {
  const settled = done.then(undefined, (error: object) => {
    if (!noted.has(error)) unreported.push(error);
    noted.add(error);
  });
  watched.set(
    owner,
    Promise.all([watched.get(owner), settled]).then(() => {}),
  );
}

/** Resolves when each call that was watched so far has failed or not. */
export function verdictsOf(owner: Owner): Promise<void> | undefined {
  return watched.get(owner);
}

export function throwUnreported(): void {
  if (unreported.length > 0) throw unreported.shift();
}
