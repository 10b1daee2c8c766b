// Draws frames with the runtime. It is a worker, so that the page can end a shader that never returns.

import * as internal from 'typeshade/internal';
import { createDevice, draw } from 'typeshade/runtime';
import type { Device, Drawing } from 'typeshade/runtime';
import { TIERS } from '../protocol';
import type { Binding, Tier } from '../protocol';
import type { FromWorker, ToWorker } from './messages';

const RUNTIME_IMPORT = /^import \* as \$ from "typeshade\/internal";$/m;
const ARRAYS = { i32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };

type Entries = Pick<Drawing, 'vertex' | 'fragment'>;
type FullScreen = (canvas: OffscreenCanvas, bindings: object, options: object) => Promise<void>;

let loaded: { module: string; entries: Entries } | undefined;
const images: Record<string, ImageData> = {};
/** A canvas keeps its first kind of context, so each tier has its own. A tier that does not open has none. */
const easels = new Map<Tier, { device: Device; canvas: OffscreenCanvas } | undefined>();

// A worker has no import map, so a module takes the runtime from here.
Object.assign(globalThis, { typeshadeInternal: internal });

async function load(module: string): Promise<Entries> {
  const text = module.replace(RUNTIME_IMPORT, () => 'const $ = globalThis.typeshadeInternal;');
  const url = URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
  try {
    const { vertex, fragment } = await import(url);
    return { vertex, fragment };
  } finally {
    URL.revokeObjectURL(url);
  }
}

function hostValue({ name, kind, packed }: Binding, value: unknown): unknown {
  if (kind === 'texture') return images[name];
  return packed ? ARRAYS[packed].from([value].flat(2) as number[]) : value;
}

async function openEasel(tier: Tier): Promise<void> {
  const device = await createDevice({ prefer: [tier] }).catch(() => undefined);
  easels.set(tier, device && { device, canvas: new OffscreenCanvas(1, 1) });
  void device?.lost.then(() => easels.delete(tier));
}

function drawOn(canvas: OffscreenCanvas, { vertex, fragment }: Entries, { preview, inputs }: ToWorker): Promise<void> {
  if (canvas.width !== inputs.size[0] || canvas.height !== inputs.size[1]) [canvas.width, canvas.height] = inputs.size;
  const bindings = Object.fromEntries(preview.bindings.map((it) => [it.name, hostValue(it, inputs.args[it.name])]));
  const constants = inputs.constants as Drawing['constants'];
  // Only this call has a form for the CPU.
  if (!vertex) return (fragment as unknown as FullScreen)(canvas, bindings, { constants });
  const { vertices, topology } = preview;
  return draw(canvas, [{ vertex, fragment, vertices, topology, bindings, constants }]);
}

async function paint(frame: ToWorker): Promise<FromWorker> {
  Object.assign(images, frame.images);
  const { module } = frame.preview;
  if (loaded?.module !== module) loaded = { module, entries: await load(module) };
  const failures: unknown[] = [];
  for (const tier of TIERS) {
    if (!easels.has(tier)) await openEasel(tier);
    const easel = easels.get(tier);
    if (!easel) continue;
    const use = easel.device.use();
    try {
      await drawOn(easel.canvas, loaded.entries, frame);
      return { picture: await createImageBitmap(easel.canvas), tier };
    } catch (error) {
      failures.push(error);
    } finally {
      use.dispose();
    }
  }
  throw failures[0];
}

addEventListener('message', async ({ data }: MessageEvent<ToWorker>) => {
  const answer = await paint(data).catch((error: Error): FromWorker => ({ problem: error.message }));
  postMessage(answer, { transfer: 'picture' in answer ? [answer.picture] : [] });
});
