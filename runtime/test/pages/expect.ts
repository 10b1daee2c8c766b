/** A value as JSON: a typed array or a `Set` as a list, a `Map` as pairs, and a number that JSON lacks as a string. */
export function plain(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, plain);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]));
}

export function equal(got: unknown, want: unknown): void {
  const [left, right] = [got, want].map((value) => JSON.stringify(plain(value)));
  if (left !== right) throw new Error(`got ${left}, not ${right}`);
}

export function contains(text: string | undefined, part: string): void {
  if (!text?.includes(part)) throw new Error(`${JSON.stringify(text)} lacks ${JSON.stringify(part)}`);
}

function checkError(error: unknown, type: ErrorConstructor, part: string): void {
  if (!(error instanceof type)) throw new Error(`expected a ${type.name} with ${JSON.stringify(part)}, got ${error}`);
  contains(error.message, part);
}

/** `attempt` throws at once, before anything can run. */
export function refuses(part: string, attempt: () => unknown, type: ErrorConstructor = TypeError): void {
  try {
    attempt();
  } catch (error) {
    return checkError(error, type, part);
  }
  checkError(undefined, type, part);
}

export async function rejects(part: string, promise: Promise<unknown>, type: ErrorConstructor = Error): Promise<void> {
  checkError(
    await promise.then(
      () => undefined,
      (error: unknown) => error,
    ),
    type,
    part,
  );
}
