// Runs an entry on the CPU, one invocation after another.

import type { CpuLaunch, Triple } from '../call.js';

/** The built-in inputs of an invocation, by their WGSL names. A subgroup is one invocation. */
export type Inputs = Record<string, number | boolean | number[]>;

function forEach([width, height, depth]: Triple, visit: (id: Triple) => void): void {
  for (let z = 0; z < depth && width * height > 0; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) visit([x, y, z]);
    }
  }
}

export function dispatch(
  { extent }: CpuLaunch,
  size: Triple,
  invoke: (inputs: Inputs) => void,
  startWorkgroup?: () => void,
): void {
  forEach(extent, (group) => {
    startWorkgroup?.();
    let index = 0;
    forEach(size, (local) => {
      invoke({
        global_invocation_id: [
          (group[0] * size[0] + local[0]) >>> 0,
          (group[1] * size[1] + local[1]) >>> 0,
          (group[2] * size[2] + local[2]) >>> 0,
        ],
        local_invocation_id: local,
        local_invocation_index: index,
        workgroup_id: group,
        num_workgroups: extent,
        subgroup_id: index++,
        num_subgroups: size[0] * size[1] * size[2],
        subgroup_invocation_id: 0,
        subgroup_size: 1,
      });
    });
  });
}

/** What `discard` throws. */
export const DISCARD = Symbol('discard');

/** Fills an opaque frame. A discarded pixel is black. */
export function draw(
  { extent, pixels = new Uint8ClampedArray() }: CpuLaunch,
  shade: (inputs: Inputs) => number[],
): void {
  forEach(extent, ([x, y]) => {
    const at = 4 * (y * extent[0] + x);
    try {
      const color = shade({ position: [x + 0.5, y + 0.5, 0, 1], front_facing: true });
      for (let channel = 0; channel < 3; channel++) pixels[at + channel] = color[channel] * 255;
    } catch (thrown) {
      if (thrown !== DISCARD) throw thrown;
    }
    pixels[at + 3] = 255;
  });
}
