// The value calls of the fixtures, through generated JavaScript, with one tier required.

import assert from 'node:assert/strict';
import { join, relative, resolve } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import { difference, fixtureCases } from './cases.js';
import type { Case, Request } from './cases.js';
import { BINARY, CHECKOUT, Project, call, needs, open, run, verdictsIn } from './harness.js';
import type { Machine, Verdict } from './harness.js';

const TIERS = (process.env.TYPESHADE_TEST_TIER?.split(',') ?? ['cpu', 'webgpu', 'webgl2']) as Machine[];
/** Where the Rust tests have saved random programs with their calls. If it is set, only those run. */
const GENERATED = process.env.TYPESHADE_GENERATED_DIR;

/** Verdicts excuse the other calls, and a compiler that says no to everything must not pass. */
const LEAST_SHARE: Record<Machine, number> = { cpu: 0.9, webgpu: 0.2, webgl2: 0.1 };

interface Answer {
  skipped?: string;
  /** Whether the arguments, and not the function, are why. */
  isExcused?: boolean;
  kind: string;
  result: unknown;
  written: Record<string, unknown>;
}

if (GENERATED) {
  await test('the generated programs', needs(), (all) => checkAll(all, fixtureCases(GENERATED)));
} else {
  await test('the fixtures', needs(), (all) => checkAll(all, fixtureCases(join(CHECKOUT, 'test-fixtures'))));
}

async function checkAll(all: TestContext, cases: Case[]): Promise<void> {
  if (cases.length === 0 && process.env.TYPESHADE_FIXTURES) return all.skip('no path fits TYPESHADE_FIXTURES');
  assert.notEqual(cases.length, 0, 'there are no cases');
  const project = new Project(all, 'calls');
  const built: [number, Case][] = [];
  const tuned = new Set<number>();
  await all.test('build', () => {
    const faults: string[] = [];
    for (const [number, it] of cases.entries()) {
      try {
        const code = run(CHECKOUT, BINARY, 'build', '--target', 'js', it.path);
        project.write(`built/${number}.js`, code.replace('"typeshade/internal"', '"../src/described.js"'));
        project.write(
          `src/views/${number}.ts`,
          run(CHECKOUT, 'sh', '-c', '"$0" sync --stdin-filename "$1" <"$1"', BINARY, it.path),
        );
        built.push([number, it]);
        // Each tuned pass takes long to compile, and these have all kinds.
        if (code.includes('cooperates:') && /natural|tuned|schedules/.test(it.path)) tuned.add(number);
      } catch (error) {
        faults.push((error as Error).message.slice(0, 400));
      }
    }
    assert.equal(faults.length, 0, faults.join('\n'));
  });
  await all.test('have views that pass tsc --strict', () => void run(project.root, 'node_modules/.bin/tsc', '-p', '.'));
  const url = await project.serve('dev');
  const verdicts = verdictsIn(CHECKOUT, ...built.map(([, it]) => it.path));

  const ways = TIERS.flatMap((tier) =>
    (tier === 'webgpu' ? [false, true] : [false]).map((isTuned) => ({ tier, isTuned })),
  );
  for (const { tier, isTuned } of ways) {
    await all.test(`give their answers on ${tier}${isTuned ? ', in tuned passes' : ''}`, async (one) => {
      const page = await open(one, url, tier);
      const faults: string[] = [];
      const tally = new Map<string, number>();
      for (const [number, { path, requests }] of built.filter(([it]) => !isTuned || tuned.has(it))) {
        for (const request of requests.filter((it) => it.tiers?.includes(tier === 'cpu' ? tier : 'webgpu') ?? true)) {
          const answer = await call<Answer>(page, 'calls', 'make', `/built/${number}.js`, request, tier, isTuned).catch(
            (error: Error) => error,
          );
          const verdict = verdicts.find((it) => it.name === request.call && resolve(CHECKOUT, it.file) === path);
          const fault = faultOf(request, answer, tier, verdict);
          if (fault) faults.push(`${relative(CHECKOUT, path)}: ${request.call}: ${fault}`);
          const outcome = fault ? 'wrong' : ((answer as Answer).skipped ?? 'right');
          tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
        }
      }
      one.diagnostic(Array.from(tally, ([outcome, count]) => `${outcome}: ${count}`).join('; '));
      assert.equal(faults.length, 0, faults.join('\n'));
      const share = (tally.get('right') ?? 0) / Array.from(tally.values()).reduce((sum, count) => sum + count, 0);
      assert.ok(process.env.TYPESHADE_FIXTURES || share >= LEAST_SHARE[tier], `only ${share} of the calls ran`);
    });
  }
}

function faultOf(request: Request, answer: Answer | Error, tier: Machine, verdict?: Verdict): string | undefined {
  if (answer instanceof Error) {
    const message = answer.message.split('\n    at ')[0];
    return request.fails !== undefined && message.includes(request.fails) ? undefined : message;
  }
  if (answer.skipped) {
    const isPromised = verdict?.tiers[tier].runs && !answer.isExcused;
    return isPromised ? `its verdict is yes, but it was skipped: ${answer.skipped}` : undefined;
  }
  return request.fails === undefined ? judge(request, answer, tier) : 'it does not fail';
}

function judge({ result, written = {}, tolerance }: Request, answer: Answer, tier: Machine): string | undefined {
  const slack = tier !== 'cpu' && answer.kind !== 'kernel' ? 1e-5 : 0;
  // A plain function works on copies, so a host sees only its result.
  const outputs = Object.entries(answer.kind === 'function' ? {} : written);
  const faults = outputs.map(([name, want]) => difference(want, answer.written[name], tolerance, slack, name));
  return [
    result === undefined ? undefined : difference(result, answer.result, tolerance, slack, 'result'),
    ...faults,
  ].find(Boolean);
}
