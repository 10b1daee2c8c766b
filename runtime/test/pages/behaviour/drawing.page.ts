// `draw`, on each GPU tier. A canvas of 2 by 2 pixels is read from its top left.

import { array, draw, resident, shaderOf } from 'typeshade/runtime';
import { f32, pixels } from './devices.ts';
import { contains, equal, refuses } from './expect.ts';
import { Dot, dotted, paint, placed, shift, slide } from './meshes.shade.ts';

const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0, 255],
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];
/** A strip that turns counter-clockwise. */
const WHOLE = f32(-1, -1, 1, -1, -1, 1, 1, 1);
const TOP = f32(-1, 0, 1, 0, -1, 1, 1, 1);

function sheet(corner: Float32Array, colour: number[], depth = 0.5, opacity = 1) {
  return {
    vertex: placed,
    fragment: paint,
    bindings: { look: { opacity } },
    attributes: { corner, colour: { perInstance: f32(...colour) }, depth: { perInstance: f32(depth) } },
    topology: 'triangle-strip' as const,
  };
}

async function seen(work: (canvas: OffscreenCanvas) => Promise<void>): Promise<number[][]> {
  const canvas = new OffscreenCanvas(2, 2);
  await work(canvas);
  return pixels(canvas);
}

export async function yPointsUpOverTheClearColour(): Promise<void> {
  equal(await seen((canvas) => draw(canvas, sheet(TOP, [1, 0, 0]), { clear: [0, 0, 1] })), [RED, RED, BLUE, BLUE]);
}

export async function theNearestFragmentStays(): Promise<void> {
  const sheets = [sheet(TOP, [1, 0, 0], 0.2), sheet(WHOLE, [0, 1, 0], 0.7)];
  equal(await seen((canvas) => draw(canvas, sheets)), [GREEN, GREEN, GREEN, GREEN]);
  const deep = sheets.map((it) => Object.assign(it, { depth: true }));
  equal(await seen((canvas) => draw(canvas, deep)), [RED, RED, GREEN, GREEN]);
}

export async function coloursBlend(): Promise<void> {
  const expected = { alpha: [204, 51, 0], premultiplied: [204, 255, 0], add: [255, 255, 0], multiply: [0, 0, 0] };
  for (const blend of ['alpha', 'premultiplied', 'add', 'multiply'] as const) {
    const over = { ...sheet(WHOLE, [0, 1, 0], 0.5, 0.2), blend };
    const [first] = await seen((canvas) => draw(canvas, over, { clear: [1, 0, 0] }));
    equal(first, [...expected[blend], 255]);
  }
}

export async function indicesCullingAndOverridesCount(): Promise<void> {
  // The first triangle turns counter-clockwise and covers the bottom, and the second covers the top.
  const corner = f32(-3, 0, 0, -9, 3, 0, 0, 9);
  const mesh = { ...sheet(corner, [5, 0, 0]), topology: 'triangle-list' as const, constants: { GAIN: 0.2 } };
  const indices = Uint32Array.of(0, 1, 2, 0, 3, 2);
  equal(await seen((canvas) => draw(canvas, { ...mesh, indices, cull: 'back' })), [BLACK, BLACK, RED, RED]);
  equal(await seen((canvas) => draw(canvas, { ...mesh, indices, cull: 'front' })), [RED, RED, BLACK, BLACK]);
}

export async function aDrawingSeesTheCallsBeforeItAndNoLaterOne(): Promise<void> {
  const dots = array(Dot, [{ at: [-0.5, -0.5] }]);
  const drawing = { vertex: dotted, fragment: paint, bindings: { dots, look: { opacity: 1 } } };
  const picture = await seen((canvas) => {
    slide([1, 0], dots);
    const drawn = draw(canvas, { ...drawing, vertices: 1, topology: 'point-list' });
    slide([0, 1], dots);
    return drawn;
  });
  equal(picture, [BLACK, BLACK, BLACK, GREEN]);
}

export async function anAttributeCanComeFromACall(): Promise<void> {
  const corner = resident(WHOLE);
  shift(1, corner);
  const drawing = sheet(WHOLE, [1, 0, 0]);
  const attributes = { ...drawing.attributes, corner };
  equal(await seen((canvas) => draw(canvas, { ...drawing, attributes })), [BLACK, RED, BLACK, RED]);
}

export function aWrongDrawingIsRefusedAtOnce(): void {
  const [canvas, good] = [new OffscreenCanvas(2, 2), sheet(WHOLE, [1, 0, 0])];
  refuses('`vertices` is 5', () => draw(canvas, { ...good, vertices: 5 }));
  refuses('needs a `vertex`', () => draw(canvas, [{ fragment: paint, bindings: good.bindings }]));
  // @ts-expect-error
  refuses('look', () => draw(canvas, { ...good, bindings: {} }));
  // @ts-expect-error
  refuses('topology', () => draw(canvas, { ...good, topology: 'quads' }));
}

export function anEntryGivesItsCodeAndLayouts(): void {
  const { wgsl, entryPoint, glsl, attributes } = shaderOf(placed);
  contains(wgsl, `fn ${entryPoint}(`);
  contains(glsl?.source, '#version 300 es');
  equal(attributes[1], { name: 'colour', shaderLocation: 1, format: 'float32x3', arrayStride: 16 });
}
