// Generated JavaScript against the compiler's interpreter, bit for bit, on awkward and on seeded random numbers.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BINARY, Project, run } from './harness.js';

const ARRAYS = { f32: Float32Array, f64: Float64Array, i32: Int32Array, u32: Uint32Array };
type Scalar = keyof typeof ARRAYS;

const each = (names: string, args: string): string[] => names.split(' ').map((name) => `${name}(${args})`);
const infix = (operators: string): string[] => operators.split(' ').map((operator) => `a ${operator} b`);

const INTEGERS = [
  ...infix('+ - * / % & | ^'),
  '~a',
  'a / 7',
  'a % 7',
  'a << u32(b)',
  'a >> u32(b)',
  'a < b ? a : c',
  'dot(u, v)',
  '(u * v / w).y',
  'clamp(a, b, c)',
  ...each('abs countOneBits reverseBits countLeadingZeros countTrailingZeros firstLeadingBit firstTrailingBit', 'a'),
  ...each('min max', 'a, b'),
  'extractBits(a, u32(b) % 40, u32(c) % 40)',
  'insertBits(a, c, u32(b) % 40, u32(c) % 40)',
];
const FLOATS = [
  ...infix('+ - * /'),
  '-a',
  'a * 0.1',
  'dot(u, v)',
  'length(u)',
  'distance(u, v)',
  'normalize(u).z',
  '(u * a - v / w).y',
  'select(a, b, a >= c)',
  ...each('abs floor fract round sqrt', 'a'),
  ...each('min max', 'a, b'),
];
const MATRIX = 'mat3x3(u, v, vec3(b, 0.3, a))';

/** The type of `a`, `b` and `c`, that of the result, and expressions. `u`, `v` and `w` are vectors of the three. */
const TABLE: [Scalar, Scalar, string[]][] = [
  ['i32', 'i32', [...INTEGERS, '-a', 'sign(a)']],
  [
    'u32',
    'u32',
    [...INTEGERS, 'dot4U8Packed(a, b)', 'unpack4xU8(a).z', ...each('pack4xU8 pack4xU8Clamp', 'vec4u(u, a)')],
  ],
  ['u32', 'i32', ['i32(a)', 'dot4I8Packed(a, b)', 'unpack4xI8(a).z']],
  ['i32', 'u32', ['u32(a)', 'u32(bool(a))', ...each('pack4xI8 pack4xI8Clamp', 'vec4i(u, a)')]],
  ['i32', 'f32', ['f32(a)', 'ldexp(f32(b), a)']],
  [
    'u32',
    'f32',
    [
      'f32(a)',
      'bitcast<f32>(a)',
      ...each('unpack4x8unorm unpack4x8snorm unpack2x16unorm unpack2x16snorm unpack2x16float', 'a').map(
        (it) => `${it}.y`,
      ),
    ],
  ],
  ['f32', 'i32', ['i32(a)', 'vec3i(u).z', 'i32(any(u < v))', 'i32(all(u !== v))', 'i32(bool(a))']],
  [
    'f32',
    'u32',
    [
      'u32(a)',
      ...each('pack4x8unorm pack4x8snorm', 'vec4(u, a)'),
      ...each('pack2x16unorm pack2x16snorm', 'u.zx'),
      'pack2x16float(max(u.xy, vec2(-1e30)))',
    ],
  ],
  [
    'f32',
    'f32',
    [
      ...FLOATS,
      ...each('sign saturate ceil trunc inverseSqrt exp exp2 log log2 sin cos tan asin acos atan', 'a'),
      ...each('sinh cosh tanh asinh acosh atanh degrees radians quantizeToF16 length', 'a'),
      ...each('mod step pow atan2 distance hypot', 'a, b'),
      ...each('log1p expm1 cbrt', 'a'),
      ...each('clamp mix smoothstep fma', 'a, b, c'),
      'a % b',
      'cross(u, v).y',
      'reflect(u, v).x',
      'refract(u, v, c).z',
      'faceForward(u, v, w).y',
      'mix(u, v, a).y',
      `determinant(${MATRIX})`,
      `(${MATRIX} * w).y`,
      `(w * ${MATRIX}).z`,
      `(${MATRIX} * transpose(${MATRIX}))[1].z`,
      `(${MATRIX} * a)[2].x`,
      'determinant(mat4x4(vec4(u, 1.), vec4(v, b), vec4(c, w), vec4(0.7, u)))',
      'select(u, v, u < w).y',
    ],
  ],
  ['f64', 'f64', [...FLOATS, 'mix(a, b, f32(c))']],
  ['f64', 'f32', ['f32(a)']],
];

const AWKWARD = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  2.5,
  -3.5,
  7,
  31,
  32,
  65_520,
  6e-8,
  1e-40,
  3e38,
  2 ** 31,
  2 ** 31 - 1,
  -(2 ** 31),
  Infinity,
  -Infinity,
  NaN,
];

/** Every pair of awkward numbers for `a` and `b`, and then random ones. */
function inputs(scalar: Scalar): ArrayLike<number>[] {
  let state = 12_345;
  const random = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return scalar.startsWith('f') ? (state / 2 ** 32 - 0.5) * 4 : state;
  };
  const rows = AWKWARD.flatMap((a, row) =>
    AWKWARD.map((b, column) => [a, b, AWKWARD[(row * 5 + column * 2) % AWKWARD.length]]),
  );
  rows.push(...Array.from({ length: 200 }, () => [random(), random(), random()]));
  return [0, 1, 2].map((at) => new ARRAYS[scalar](rows.map((row) => row[at])));
}

function json(numbers: ArrayLike<number>): string {
  const text = (x: number): string => (Object.is(x, -0) ? '-0.0' : Number.isFinite(x) ? String(x) : `"${x}"`);
  return `[${Array.from(numbers, text).join()}]`;
}

function source(from: Scalar, to: Scalar, expressions: string[]): string {
  const vector = { f32: 'vec3', f64: 'vec3f64', i32: 'vec3i', u32: 'vec3u' }[from];
  return `"use typeshade";
export function table(xs: array<${from}>, ys: array<${from}>, zs: array<${from}>, out: array<${to}>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    const a = xs[i], b = ys[i], c = zs[i];
    const u = ${vector}(a, b, c), v = ${vector}(b, c, a), w = ${vector}(c, a, a);
    ${expressions.map((expression, at) => `out[${expressions.length} * i + ${at}] = ${expression};`).join('\n    ')}
  }
}`;
}

await test('generated arithmetic', async (all) => {
  const project = new Project(all);
  for (const [from, to, expressions] of TABLE) {
    await all.test(`from ${from} to ${to}`, async () => {
      const [xs, ys, zs] = inputs(from);
      const out = new ARRAYS[to](xs.length * expressions.length);
      project.write('table.shade.ts', source(from, to, expressions));
      project.write('args.json', `{"xs": ${json(xs)}, "ys": ${json(ys)}, "zs": ${json(zs)}, "out": ${json(out)}}`);
      const ran = run(
        project.root,
        BINARY,
        'run',
        'table.shade.ts',
        'table',
        '--args',
        '@args.json',
        '--tier',
        'cpu',
        '--format',
        'json',
      );
      const want: number[] = JSON.parse(ran).written.out.map(Number);

      project.write(`${from}-${to}.js`, run(project.root, BINARY, 'build', '--target', 'js', 'table.shade.ts'));
      const { table } = await import(pathToFileURL(join(project.root, `${from}-${to}.js`)).href);
      await table(xs, ys, zs, out);

      const faults = expressions.flatMap((expression, column) => {
        const at = (row: number): number => row * expressions.length + column;
        const row = Array.from(xs).findIndex((_, it) => !Object.is(out[at(it)], want[at(it)]));
        return row < 0
          ? []
          : `${expression} of ${json([xs[row], ys[row], zs[row]])}: want ${json([want[at(row)]])}, got ${json([out[at(row)]])}`;
      });
      assert.deepEqual(faults, []);
    });
  }
});
