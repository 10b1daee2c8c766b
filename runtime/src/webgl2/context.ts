// One WebGL2 context: its programs, its draws, and its loss.

/** The words in one row of a texture. The shaders have the same number. */
export const ROW = 2048;

/** A triangle that covers the target. */
const COVER = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

const LOST = 'the WebGL2 context was lost';

export function withDefines(source: string, defines: string): string {
  return source.replace('\n', `\n${defines}`);
}

export class Context {
  readonly lost: Promise<string>;
  /** The most words in one texture. */
  readonly capacity: number;
  /** The most layers in one texture. */
  readonly layers: number;
  draws = 0;
  #isLost = false;
  readonly #framebuffer: WebGLFramebuffer;
  readonly #programs = new Map<string, Map<string, Program | string>>();

  constructor(readonly gl: WebGL2RenderingContext) {
    this.capacity = ROW * (gl.getParameter(gl.MAX_TEXTURE_SIZE) as number);
    this.layers = gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS) as number;
    this.#framebuffer = gl.createFramebuffer();
    gl.disable(gl.DITHER);
    this.lost = new Promise((resolve) =>
      gl.canvas.addEventListener('webglcontextlost', () => {
        // Someone may restore it, but not what it held.
        this.#isLost = true;
        resolve(LOST);
      }),
    );
  }

  get isLost(): boolean {
    return this.#isLost || this.gl.isContextLost();
  }

  checkAlive(): void {
    if (this.isLost) throw new Error(LOST);
  }

  /** Throws if any call so far has failed. It waits for the driver. */
  checkErrors(): void {
    const error = this.gl.getError();
    this.checkAlive();
    if (error === this.gl.OUT_OF_MEMORY) throw new RangeError('WebGL2 is out of memory');
    if (error !== this.gl.NO_ERROR) throw new Error(`WebGL2 refused the work, with error 0x${error.toString(16)}`);
  }

  /** Waits for the work so far, and leaves the page free meanwhile. */
  async finish(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
      await new Promise((resolve) => setTimeout(resolve));
    }
    gl.deleteSync(fence);
    this.checkErrors();
  }

  /** The program, or the driver's complaint. `defines` go after the first line of `fragment`. */
  program(fragment: string, defines = '', vertex = COVER): Program | string {
    const variants = this.#programs.get(fragment) ?? new Map<string, Program | string>();
    const key = vertex === COVER ? defines : defines + vertex;
    const program = variants.get(key) ?? this.#link(vertex, withDefines(fragment, defines));
    this.#programs.set(fragment, variants.set(key, program));
    return program;
  }

  /** Makes a program the current one. */
  use(...source: Parameters<Context['program']>): Program {
    const program = this.program(...source);
    this.checkAlive();
    if (typeof program === 'string') throw new Error(program);
    return program.use();
  }

  /** Draws and reads go to `texture`, or to as many of its `layers`, from now on. */
  target(texture: WebGLTexture, width: number, height: number, layers?: number[]): void {
    const { gl } = this;
    const attachments = [0, 1, 2, 3].map((at) => gl.COLOR_ATTACHMENT0 + at);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    attachments.forEach((attachment, at) => {
      if (layers && at < layers.length) gl.framebufferTextureLayer(gl.FRAMEBUFFER, attachment, texture, 0, layers[at]);
      else gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, at === 0 ? texture : null, 0);
    });
    gl.drawBuffers(attachments.slice(0, layers?.length ?? 1));
    gl.viewport(0, 0, width, height);
  }

  /** Runs the current program for each pixel of the target. */
  cover(): void {
    this.draw(this.gl.TRIANGLES, 3);
  }

  draw(mode: GLenum, vertices: number): void {
    this.gl.drawArrays(mode, 0, vertices);
    this.draws++;
  }

  /** Four words for each pixel of some rows of the target. WebGL2 promises no narrower format. */
  readRows(width: number, first: number, rows: number): Uint32Array {
    const words = new Uint32Array(4 * width * rows);
    this.gl.readPixels(0, first, width, rows, this.gl.RGBA_INTEGER, this.gl.UNSIGNED_INT, words);
    this.checkAlive();
    return words;
  }

  /** A new texture, bound to `kind`, that is read texel by texel. */
  texture(kind: GLenum): WebGLTexture {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(kind, texture);
    gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return texture;
  }

  #link(vertex: string, fragment: string): Program | string {
    const { gl } = this;
    const program = gl.createProgram();
    const logs: (() => string | null)[] = [];
    for (const [stage, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ] as const) {
      const shader = gl.createShader(stage);
      if (!shader) return LOST;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      // It lives as long as the program.
      gl.deleteShader(shader);
      logs.push(() => gl.getShaderInfoLog(shader));
    }
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return new Program(gl, program);
    const log = logs.map((read) => read()).find(Boolean) ?? gl.getProgramInfoLog(program) ?? '';
    gl.deleteProgram(program);
    return `the driver refuses its GLSL: ${log.replaceAll('\0', '').trim()}`;
  }
}

/** A linked program. Its setters need it to be the current one. */
export class Program {
  readonly #locations = new Map<string, WebGLUniformLocation | null>();
  /** The position of each texture's unit, and of each block's binding point. */
  readonly #units: string[] = [];
  readonly #blocks: string[] = [];

  constructor(
    readonly gl: WebGL2RenderingContext,
    readonly program: WebGLProgram,
  ) {}

  use(): this {
    this.gl.useProgram(this.program);
    return this;
  }

  location(name: string): WebGLUniformLocation | null {
    if (!this.#locations.has(name)) this.#locations.set(name, this.gl.getUniformLocation(this.program, name));
    return this.#locations.get(name) ?? null;
  }

  uint(name: string, value: number): void {
    this.gl.uniform1ui(this.location(name), value);
  }

  /** Binds a texture, and leaves its unit the active one. Unit 0 is kept for making and filling textures. */
  texture(name: string, texture: WebGLTexture, kind: GLenum = this.gl.TEXTURE_2D): void {
    if (!this.#units.includes(name)) this.gl.uniform1i(this.location(name), this.#units.push(name));
    this.select(name);
    this.gl.bindTexture(kind, texture);
  }

  /** Makes the unit of a bound texture the active one. */
  select(name: string): void {
    this.gl.activeTexture(this.gl.TEXTURE1 + this.#units.indexOf(name));
  }

  block(name: string, buffer: WebGLBuffer): void {
    const { gl, program } = this;
    if (!this.#blocks.includes(name)) {
      gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), this.#blocks.push(name) - 1);
    }
    gl.bindBufferBase(gl.UNIFORM_BUFFER, this.#blocks.indexOf(name), buffer);
  }
}
