// Gives a shader its overrides and its resources.

import type { Argument, Constants } from '../call.js';
import { Uniforms } from './buffers.js';
import type { Buffer, Words } from './buffers.js';
import type { Context, Program } from './context.js';
import type { Shader } from './plan.js';

type Sampler = Argument & { kind: 'sampler' };

/** A texture, or a sampler. */
export type Handle = { kind: 'image'; texture: WebGLTexture } | Sampler;

/** What one dispatch works with. */
export interface Scene {
  context: Context;
  resources: (Buffer | Handle)[];
  constants: Constants;
}

/** The lines that choose the overrides of `shader`. It converts each to its type. */
export function defines({ overrides }: Shader, constants: Constants): string {
  const literal = (value: number | boolean): string => {
    if (typeof value === 'boolean') return String(value);
    if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 32 || value <= -(2 ** 31)) return value.toExponential();
    return value < 0 ? String(value) : `${value}u`;
  };
  return overrides.map(({ name, macro }) => `#define ${macro} ${literal(constants[name])}\n`).join('');
}

/** Makes `shader` the current program, with all that the plan binds to it. */
export function bind(scene: Scene, shader: Shader): Program {
  return bindTo(scene.context.use(shader.source, defines(shader, scene.constants)), scene, shader);
}

/** For one stage of the current program. */
export function bindTo(program: Program, { context, resources }: Scene, shader: Shader): Program {
  for (const binding of shader.bindings) {
    const resource = resources[binding.resource!];
    if (binding.kind === 'block') {
      program.block(binding.block, (resource as Uniforms).block);
    } else if (binding.kind === 'texture') {
      program.texture(binding.name, (resource as Handle & { kind: 'image' }).texture);
    } else if (binding.kind === 'words') {
      const words = resource instanceof Uniforms ? resource.words : (resource as Words);
      program.texture(binding.name, words.texture);
      program.uint(binding.words, words.length);
    }
  }
  for (const binding of shader.bindings) {
    if (binding.kind !== 'sampler') continue;
    for (const texture of binding.textures) {
      program.select(texture);
      setSampler(context.gl, resources[binding.resource!] as Sampler);
    }
  }
  return program;
}

function setSampler(gl: WebGL2RenderingContext, { filter, address }: Sampler): void {
  const wrap = { clamp: gl.CLAMP_TO_EDGE, repeat: gl.REPEAT, mirror: gl.MIRRORED_REPEAT }[address];
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, wrap);
  for (const size of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, size, filter === 'linear' ? gl.LINEAR : gl.NEAREST);
  }
}
