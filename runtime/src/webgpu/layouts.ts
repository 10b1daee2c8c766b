// Bind group layouts, from the bindings of a pass.

import type { Binding } from '../plan.js';

const ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

/** The entries of each group, from group 0 on. */
export function layoutEntries(
  bindings: Binding[],
  visibilityOf: (binding: Binding) => number,
  hasDynamicOffset = false,
): { binding: number; visibility: number }[][] {
  const isFiltered = bindings.some((it) => it.kind === 'sampler');
  return Array.from({ length: Math.max(0, ...bindings.map((it) => it.group + 1)) }, (_, group) =>
    bindings
      .filter((it) => it.group === group)
      .map((it) => ({
        binding: it.binding,
        visibility: visibilityOf(it),
        ...layoutOf(it, isFiltered, hasDynamicOffset),
      })),
  );
}

function layoutOf(binding: Binding, isFiltered: boolean, hasDynamicOffset: boolean): object {
  switch (binding.kind) {
    case 'uniform':
      return { buffer: { type: 'uniform', hasDynamicOffset } };
    case 'storage':
      return { buffer: { type: binding.access === 'read' ? 'read-only-storage' : 'storage' } };
    case 'texture': {
      // A texture of 32-bit floats can be loaded, but not filtered.
      const sampleType = binding.sampleType === 'float' && !isFiltered ? 'unfilterable-float' : binding.sampleType;
      return { texture: { sampleType, viewDimension: binding.viewDimension, multisampled: binding.multisampled } };
    }
    case 'storageTexture':
      return {
        storageTexture: {
          format: binding.format,
          access: ACCESS[binding.access],
          viewDimension: binding.viewDimension,
        },
      };
    case 'sampler':
      return { sampler: { type: binding.comparison ? 'comparison' : 'filtering' } };
  }
}
