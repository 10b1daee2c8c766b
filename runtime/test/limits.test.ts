// The verdicts against a real device, and what the runtime does past them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BINARY, Project, call, needs, open, run, verdictsIn } from './harness.js';

/** `text` once for each number below `count`, which replaces its `#`. */
function each(count: number, text: string): string {
  return Array.from({ length: count }, (_, number) => text.replaceAll('#', String(number))).join('');
}

function kernel(arrays: number, body: string, before = '', after = ''): string {
  return `export function f(${each(arrays, 'a#: array<f32>, ')}out: array<f32>) {
    ${before} for (let i = 0; i < a0.length; i++) { const sum = 0.${each(arrays, ' + a#[i]')}; ${body} } ${after}
  }`;
}

function entry(declarations: string, body: string, size = 1): string {
  return `declare const out: storage<array<f32>, "read_write">; ${declarations}
    @compute([${size}]) export function f() { ${body} }`;
}

interface Shape {
  /** The largest size that WebGPU takes by default. */
  most: number;
  source(size: number): string;
  inputs?(size: number): { arrays?: number; table?: number };
  /** Whether SwiftShader's adapter offers more. */
  isOffered?: boolean;
}

const arrays = (size: number): { arrays: number } => ({ arrays: size });

const SHAPES: Record<string, Shape> = {
  arrays: { most: 7, source: (n) => kernel(n, `out[i] = sum / ${n}.;`), inputs: arrays, isOffered: true },
  pushes: { most: 6, source: (n) => kernel(n, `out.push(sum / ${n}.);`), inputs: arrays, isOffered: true },
  reductions: {
    most: 7,
    source: (n) => kernel(n, 's += sum;', 'let s = 0.;', `out[0] = s / ${n}.;`),
    inputs: arrays,
    isOffered: true,
  },
  memory: {
    most: 4096,
    source: (n) => entry(`let w: workgroup<array<f32, ${n}>>;`, 'w[1] = 1.; out[0] = w[1];'),
    isOffered: true,
  },
  invocations: { most: 256, source: (n) => entry('', 'out[0] = 1.;', n) },
  uniform: {
    most: 4096,
    source: (n) =>
      entry(`interface T { v: array<vec4, ${n}> } declare const table: uniform<T>;`, 'out[0] = table.v[9].x;'),
    inputs: (size) => ({ table: size }),
  },
  variable: {
    most: 4096,
    source: (n) => kernel(1, `const t = array<vec4, ${n}>(); t[i].x = sum; out[i] = t[u32(sum) - 1].x;`),
    inputs: () => ({ arrays: 1 }),
  },
};

const PARTICLES = `declare const places: storage<array<vec2>, "read_write">;
  @compute([1]) export function advance() { places[0].x += 1.; }
  @vertex export function f(@builtin("vertex_index") i: u32): vec4 { return vec4(places[i], 0., 1.); }`;

await test('limits', needs(), async (all) => {
  const project = new Project(all, 'limits');
  const build = (name: string, source: string): string => {
    project.write(`${name}.shade.ts`, `"use typeshade";\n${source}`);
    project.write(`built/${name}.js`, run(project.root, BINARY, 'build', '--target', 'js', `${name}.shade.ts`));
    return `/built/${name}.js`;
  };
  const runs = (name: string, tier: string): boolean =>
    verdictsIn(project.root, `${name}.shade.ts`).some((it) => it.name === 'f' && it.tiers[tier].runs);
  for (const [name, { most, source }] of Object.entries(SHAPES)) {
    build(`${name}-at`, source(most));
    build(`${name}-past`, source(most + 1));
  }
  const wide = build('wide', kernel(40, 'out[i] = sum / 40.;'));
  const fill = build('fill', 'export function f(x: f64, out: array<f64>) { for (let i = 0; i < 1; i++) out[i] = x; }');
  project.write('particles.shade.ts', `"use typeshade";\n${PARTICLES}`);

  const url = await project.serve('dev');
  const watched = async (machine: 'webgpu' | 'webgl2') => {
    const [page, said] = [await open(all, url, machine), [] as string[]];
    page.on('console', (line) => line.text().startsWith('typeshade:') && said.push(line.text()));
    return { page, said, attempt: (trial: object) => call<number | string>(page, 'limits', 'attempt', trial) };
  };
  const { page, said, attempt } = await watched('webgpu');

  for (const [name, { most, inputs, isOffered }] of Object.entries(SHAPES)) {
    await all.test(`on ${name}`, async () => {
      const at = { path: `/built/${name}-at.js`, ...inputs?.(most) };
      const past = { path: `/built/${name}-past.js`, ...inputs?.(most + 1) };
      const required = { prefer: ['webgpu'], hasDefaultLimits: true };
      assert.deepEqual([runs(`${name}-at`, 'webgpu'), runs(`${name}-past`, 'webgpu')], [true, false]);
      assert.equal(await attempt({ ...at, ...required }), 1);
      assert.match(String(await attempt({ ...past, ...required })), /no tier can run this call/);
      assert.equal(await attempt({ ...past, hasDefaultLimits: true }), 1);
      if (isOffered) assert.equal(await attempt({ ...past, prefer: ['webgpu'] }), 1);
    });
  }

  await all.test("on WebGL2's textures", async () => {
    assert.equal(runs('wide', 'webgl2'), false);
    assert.equal(await attempt({ path: wide, arrays: 40 }), 1);
  });

  await all.test('leave a module valid beside a vertex entry with writable storage', async () => {
    assert.equal(runs('particles', 'webgpu'), false);
    const wgsl = run(project.root, BINARY, 'build', 'particles.shade.ts');
    assert.equal(await call(page, 'limits', 'complaint', wgsl), undefined);
  });

  await all.test('are on the console once, and only where no verdict foretold them', async () => {
    assert.equal(await call(page, 'limits', 'beyondF32', fill), 1e50);
    assert.equal(said.length, 1, said.join('\n'));
    assert.match(said[0], /`f` runs on cpu, not on webgpu: `x` holds 1e\+40/);

    const old = await watched('webgl2');
    assert.equal(await old.attempt({ path: '/built/arrays-at.js', arrays: 7 }), 1);
    assert.equal(await old.attempt({ path: '/built/invocations-at.js' }), 1);
    assert.deepEqual(old.said, ['typeshade: `f` runs on webgl2, not on webgpu: there is no navigator.gpu']);
  });
});
