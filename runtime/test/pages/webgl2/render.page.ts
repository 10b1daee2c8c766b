// Pictures, and shaders as a host with its own pipelines takes them.

import { configure } from 'typeshade/runtime';
import type { TierName } from 'typeshade/runtime';
import { picture } from './frame.shade.ts';
import type { View } from './frame.shade.ts';

const [WIDTH, HEIGHT] = [96, 64];

/** The bytes of the fixture's picture. */
export async function frame(tier: TierName): Promise<number[]> {
  configure({ prefer: [tier] });
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const photo = new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 90, 90, 0, 255), 2);
  const view: View = { size: [WIDTH, HEIGHT], tints: [0.5, 0.75, 1], origin: 1e9 + 0.125 };
  await picture(canvas, { view, photo, repeating: { address: 'repeat' } }, { constants: { x: 0.5 } });
  const copy = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d')!;
  copy.drawImage(canvas, 0, 0);
  return Array.from(copy.getImageData(0, 0, WIDTH, HEIGHT).data);
}

const gl = new OffscreenCanvas(1, 2).getContext('webgl2', { antialias: false })!;

function compiled(name: string, source: string): WebGLShader {
  const shader = gl.createShader(name.endsWith('.vert') ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
  gl.shaderSource(shader, name.endsWith('.glsl') ? `${source}\nvoid main() {}` : source);
  gl.compileShader(shader);
  return shader;
}

/** The browser's complaint about each file that it refuses. */
export function complaints(files: [string, string][]): string[] {
  return files.flatMap(([name, source]) => {
    const shader = compiled(name, source);
    const complaint = gl.getShaderParameter(shader, gl.COMPILE_STATUS)
      ? []
      : [`${name}: ${gl.getShaderInfoLog(shader)}`];
    gl.deleteShader(shader);
    return complaint;
  });
}

/** Draws a triangle with the mesh fixture, as `docs/webgl2.md` says to, and gives the pixels from the bottom up. */
export function mesh(vertex: string, fragment: string, depth: number): number[] {
  const program = gl.createProgram();
  gl.attachShader(program, compiled('.vert', vertex));
  gl.attachShader(program, compiled('.frag', fragment.replace('\n', '\n#define AMBIENT 1\n')));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);

  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, Float32Array.of(...identity, 0, 0, 0, 0), gl.STATIC_DRAW);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'ts_block_camera'), 0);

  const colours = new Uint32Array(Float32Array.of(1, 0, 0, 0, 0, 1, 0.2, 0).buffer);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const size of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, size, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32UI, colours.length, 1, 0, gl.RED_INTEGER, gl.UNSIGNED_INT, colours);
  gl.uniform1ui(gl.getUniformLocation(program, 'ts_words_colours'), colours.length);
  gl.uniform1i(gl.getUniformLocation(program, 'shadows'), 1);

  // It covers the upper pixel.
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-2, 0, depth, 2, 0, depth, 0, 2, depth), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
  gl.vertexAttrib3f(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 2);
  const pixels = new Uint8Array(8);
  gl.readPixels(0, 0, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return Array.from(pixels);
}
