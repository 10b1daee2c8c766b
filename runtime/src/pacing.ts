// Cuts long work into pieces that each stay within a time budget, since a system resets a GPU that is busy too long.

export interface Chunk {
  /** Names one kind of work. */
  key: string;
  /** How much of it the calls do. */
  units: number;
}

export class Pacing {
  readonly #latest = new Map<string, { units: number; elapsedMs: number }>();

  note({ key, units }: Chunk, elapsedMs: number): void {
    this.#latest.set(key, { units, elapsedMs });
  }

  size(key: string, budgetMs: number, max: number, min: number): number {
    if (!(Number.isInteger(min) && Number.isInteger(max) && min >= 1 && max >= 1)) {
      throw new TypeError(`chunkSize() takes two positive whole numbers, not ${max} and ${min}`);
    }
    const latest = this.#latest.get(key);
    // A short piece says little of a much longer one, so the size grows by steps.
    const fitting = latest ? latest.units * Math.min(budgetMs / latest.elapsedMs, 4) : min;
    return Math.min(Math.max(Math.floor(fitting), min), max);
  }
}
