// `typeshade/internal`: what generated modules import. It changes with the compiler.

export * from './cpu/launch.js';
export * from './cpu/memory.js';
export * from './cpu/numbers.js';
export * from './cpu/texture.js';
export * from './cpu/tree.js';
export { exportedBuffer } from './buffer.js';
export { hostClass } from './classes.js';
export { compute, fragment, kernel, stage } from './exports.js';
export { constant, plain, refused } from './plain.js';
export { exportedUniform } from './uniform.js';
export { manifest } from './shaders.js';
export { requireVersion } from './version.js';
