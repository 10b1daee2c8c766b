// Reads the calls that the fixtures list, and compares answers as they say.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export interface Request {
  call: string;
  args?: Record<string, unknown>;
  result?: unknown;
  written?: Record<string, unknown>;
  /** The call must fail, with a message that contains this. */
  fails?: string;
  workgroups?: number[];
  constants?: Record<string, unknown>;
  tiers?: string[];
  tolerance?: number;
  fp64?: string;
}

export interface Case {
  /** The path of the shader. */
  path: string;
  requests: Request[];
}

function filesIn(folder: string, ending: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const wanted = (name: string): boolean =>
    name.endsWith(ending) && name.includes(process.env.TYPESHADE_FIXTURES ?? '');
  return names
    .filter(wanted)
    .sort()
    .map((name) => join(folder, name));
}

export function fixtureCases(folder: string): Case[] {
  const cases = filesIn(folder, '.shade.ts').map((path) => {
    const text = readFileSync(path, 'utf8').replace(/\r?\n\s*\/\/\|/g, ' ');
    return { path, requests: Array.from(text.matchAll(/\/\/>(.*)/g), ([, line]) => parseCall(line)) };
  });
  return cases.filter((it) => it.requests.length > 0);
}

/** Splits at the spaces that are outside JSON. */
function words(line: string): string[] {
  const found = [''];
  let depth = 0;
  for (const [token] of line.matchAll(/"(?:\\.|[^"\\])*"|./g)) {
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    if (depth === 0 && token.trim() === '') found.push('');
    else found[found.length - 1] += token;
  }
  return found.filter(Boolean);
}

function parseCall(line: string): Request {
  const [call, ...rest] = words(line);
  const options: Record<string, unknown> = {};
  const [args, written]: Record<string, unknown>[] = [{}, {}];
  let side = args;
  let outcome = 'result';
  for (const word of rest) {
    const named = /^(@?)([\p{ID_Continue}$]+)=(.*)/u.exec(word);
    if (word === '=>') side = written;
    else if (word === 'fails') outcome = word;
    else if (named) (named[1] ? options : side)[named[2]] = JSON.parse(named[3]);
    else options[outcome] = JSON.parse(word);
  }
  return {
    call,
    args,
    written,
    tiers: options.tier ? [options.tier === 'any' ? 'cpu' : (options.tier as string)] : undefined,
    ...options,
  };
}

/** The first place where two values differ. `slack` is what a driver may add to a float. */
export function difference(
  want: unknown,
  got: unknown,
  tolerance: number | undefined,
  slack: number,
  at: string,
): string | undefined {
  if (
    typeof want === 'object' &&
    typeof got === 'object' &&
    want &&
    got &&
    Object.keys(want).length === Object.keys(got).length
  ) {
    const parts = Object.entries(want).map(([key, part]) =>
      difference(part, (got as Record<string, unknown>)[key], tolerance, slack, `${at}.${key}`),
    );
    return parts.find(Boolean);
  }
  const isSame =
    want === got || (typeof want === 'number' && typeof got === 'number' && isClose(want, got, tolerance, slack));
  return isSame
    ? undefined
    : `${at}: want ${JSON.stringify(want)?.slice(0, 80)}, got ${JSON.stringify(got)?.slice(0, 80)}`;
}

function isClose(want: number, got: number, tolerance: number | undefined, slack: number): boolean {
  const isWithin = (share: number): boolean =>
    Math.abs(want - got) <= share * Math.max(Math.abs(want), Math.abs(got), 1);
  if (tolerance !== undefined) return isWithin(tolerance);
  const mayBeIntegers = [want, got].every((it) => Number.isInteger(it) && Math.abs(it) < 2 ** 32);
  return !mayBeIntegers && (Math.fround(want) === Math.fround(got) || isWithin(slack));
}
