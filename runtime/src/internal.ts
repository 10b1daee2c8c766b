// `typeshade/internal`: what generated modules import. It changes with the compiler.

export * from './cpu/launch.js';
export * from './cpu/memory.js';
export * from './cpu/numbers.js';
export * from './cpu/texture.js';
export * from './cpu/tree.js';
export { compute, constant, fragment, kernel, plain, refused } from './exports.js';
