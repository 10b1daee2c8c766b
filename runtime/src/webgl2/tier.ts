// The WebGL2 tier. `docs/webgl2.md` says how it works.

import { byteLength, tailOf } from '../bytes.js';
import type { Call, Canvas } from '../call.js';
import type { GpuPlan } from '../plan.js';
import { preflight } from '../preflight.js';
import { outOfRange } from '../range.js';
import { callsOf, fullScreen, otherContext } from '../scene.js';
import type { Scene } from '../scene.js';
import { loadSources } from '../sources.js';
import type { Outcome, Tier } from '../tier.js';
import { WebGl2Backend } from './backend.js';
import { defines } from './bindings.js';
import { Context } from './context.js';
import type { Pass } from './plan.js';
import { drawScene } from './render.js';

/** A frame is opaque, and stays until the next draw. */
const ATTRIBUTES: WebGLContextAttributes = {
  alpha: false,
  antialias: false,
  preserveDrawingBuffer: true,
};

/**
 * A canvas that a full-screen entry draws first gets a context of its own, whichever device draws to it. One that
 * `draw` takes first gets copies of the tier's frames, since the arrays that it shows are in the tier's context.
 */
const surfaces = new WeakMap<Canvas, WebGl2Backend | 'copied'>();

function open(canvas: Canvas): WebGl2Backend | undefined {
  const gl = (canvas as OffscreenCanvas).getContext('webgl2', ATTRIBUTES);
  return gl ? new WebGl2Backend(new Context(gl)) : undefined;
}

/** Opens the tier, or says why this machine lacks it. */
export function openWebGl2(): Tier | string {
  if (typeof OffscreenCanvas === 'undefined') return 'there is no OffscreenCanvas';
  const backend = open(new OffscreenCanvas(1, 1));
  return backend ? new WebGl2Tier(backend) : 'the browser gives no WebGL2 context';
}

class WebGl2Tier implements Tier {
  readonly name = 'webgl2';
  readonly lost: Promise<string>;

  constructor(readonly backend: WebGl2Backend) {
    this.lost = backend.context.lost;
  }

  async refuse(call: Call): Promise<string | undefined> {
    const { webgl2 } = call.program;
    if (typeof webgl2 === 'string') return webgl2;
    const { context } = this.backend;
    // The call must reject, and not go on without the data that was there.
    if (context.isLost) return undefined;
    const reasons = [
      ...call.args.map((_, position) => this.#unfitArgument(call, position)),
      ...webgl2.passes.map((pass) => this.#unfitPass(call, pass)),
      preflight(call).scratchBytes > 4 * context.capacity
        ? 'it keeps more between its steps than a texture holds'
        : undefined,
    ];
    return context.isLost ? undefined : (reasons.find(Boolean) ?? outOfRange(call, webgl2));
  }

  async run(call: Call): Promise<Outcome> {
    const { canvas, program } = call;
    if (canvas) return this.draw(fullScreen(call, canvas), true);
    await loadSources(call);
    return this.backend.run(call, program.webgl2 as GpuPlan<Pass>);
  }

  async draw(scene: Scene, wantsOwnContext = false): Promise<Outcome> {
    const { canvas } = scene;
    for (const call of scene.strokes.flatMap(callsOf)) await loadSources(call);
    const surface = surfaces.get(canvas) ?? (wantsOwnContext ? open(canvas) : 'copied');
    const copy = surface === 'copied' ? (canvas as OffscreenCanvas).getContext('2d', { alpha: false }) : undefined;
    if (!surface || copy === null) throw otherContext(scene);
    surfaces.set(canvas, surface);
    const backend = surface === 'copied' ? this.backend : surface;
    const frame = backend.context.gl.canvas;
    return backend.session(async () => {
      if (canvas.width * canvas.height === 0) return {};
      if (frame.width !== canvas.width || frame.height !== canvas.height)
        [frame.width, frame.height] = [canvas.width, canvas.height];
      await drawScene(backend, scene);
      copy?.drawImage(frame, 0, 0);
      return {};
    });
  }

  wait(): Promise<void> {
    return this.backend.context.finish();
  }

  /** A page may have few contexts, so this one is not left to the garbage collector. */
  dispose(): void {
    this.backend.context.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  #unfitArgument({ args, program: { plan } }: Call, position: number): string | undefined {
    const [argument, { name }] = [args[position], plan.parameters[position]];
    if (argument.kind === 'texture' && !argument.image) return `\`${name}\` is a Texture, and WebGL2 takes an image`;
    if (argument.kind !== 'buffer') return undefined;
    // An entry measures its buffers, and none is empty.
    const isOnlyAnArray = argument.layout.kind === 'array' || tailOf(argument.layout)?.offset === 0;
    if (plan.kind !== 'kernel' && isOnlyAnArray && argument.length === 0) {
      return `\`${name}\` is empty, and cannot be bound`;
    }
    const [bytes, limit] = [byteLength(argument.layout, argument.length), 4 * this.backend.context.capacity];
    return bytes > limit ? `\`${name}\` takes ${bytes} bytes, and a texture here holds ${limit}` : undefined;
  }

  #unfitPass({ constants, program, canvas }: Call, { fold, map, invocations, frame }: Pass): string | undefined {
    const { context } = this.backend;
    const changed = program.plan.overrides.find(
      (it) => invocations?.fixed.includes(it.name) && constants[it.name] !== it.default,
    );
    if (changed)
      return `\`${changed.name}\` shapes the workgroup, and WebGL2 takes only its default, ${changed.default}`;
    if (invocations && invocations.layers > context.layers) {
      return `an invocation keeps ${16 * invocations.layers} bytes between passes, and the limit is ${16 * context.layers}`;
    }
    const shaders = [fold?.slots, fold?.halve, fold?.totals.shader, map?.shader, invocations?.shader];
    // A stage links only with the other, so its drawing reports the error.
    if (canvas) shaders.push(frame);
    const programs = shaders.map((shader) => shader && context.program(shader.source, defines(shader, constants)));
    return programs.find((it) => typeof it === 'string');
  }
}
