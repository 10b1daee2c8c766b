// Values as runs of scalars, with no padding.

import type { Layout, Scalar } from './plan.js';
import { isObject } from './values.js';
import type { Value } from './values.js';

/** The scalar of a number, a vector, a matrix or an array of those. A struct and a `Record` have none. */
export function scalarOf(layout: Layout): Scalar | undefined {
  if (layout.kind === 'array') return layout.keys ? undefined : scalarOf(layout.element);
  return layout.kind === 'struct' ? undefined : layout.scalar;
}

/** How many scalars a value of a fixed size has. */
export function widthOf(layout: Layout): number {
  switch (layout.kind) {
    case 'scalar':
      return 1;
    case 'vector':
      return layout.length;
    case 'matrix':
      return layout.columns * layout.rows;
    case 'array':
      return (layout.length ?? 0) * widthOf(layout.element);
    case 'struct':
      return layout.fields.reduce((sum, field) => sum + widthOf(field.layout), 0);
  }
}

export function flatten(value: Value): number[] {
  return isObject(value) ? (Object.values(value) as Value[]).flatMap(flatten) : [Number(value)];
}

/** A value of a fixed size, from each of its scalars in turn. */
export function assemble(layout: Layout, next: (scalar: Scalar) => number): Value {
  const repeat = (length: number, part: Layout): Value[] => Array.from({ length }, () => assemble(part, next));
  switch (layout.kind) {
    case 'scalar':
      return layout.scalar === 'bool' ? next('bool') !== 0 : next(layout.scalar);
    case 'vector':
      return repeat(layout.length, { kind: 'scalar', scalar: layout.scalar });
    case 'matrix':
      return repeat(layout.columns, { kind: 'vector', scalar: layout.scalar, length: layout.rows });
    case 'array':
      return repeat(layout.length ?? 0, layout.element);
    case 'struct':
      return Object.fromEntries(layout.fields.map((field) => [field.name, assemble(field.layout, next)]));
  }
}

/** The value whose scalars stand in `numbers`, from `start` on. */
export function valueAt(layout: Layout, numbers: ArrayLike<number>, start = 0): Value {
  return assemble(layout, () => numbers[start++]);
}

export function zeroOf(layout: Layout): Value {
  return assemble(layout, () => 0);
}
