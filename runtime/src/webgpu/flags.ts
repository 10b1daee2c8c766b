// WebGPU's flags. Its own globals are missing where a host passes a device from a library.

export const BUFFER = {
  MAP_READ: 1,
  COPY_SRC: 4,
  COPY_DST: 8,
  INDEX: 16,
  VERTEX: 32,
  UNIFORM: 64,
  STORAGE: 128,
  INDIRECT: 256,
  QUERY_RESOLVE: 512,
};
export const TEXTURE = { COPY_SRC: 1, COPY_DST: 2, TEXTURE_BINDING: 4, STORAGE_BINDING: 8, RENDER_ATTACHMENT: 16 };
export const STAGE = { VERTEX: 1, FRAGMENT: 2, COMPUTE: 4 };
export const MAP_READ = 1;
