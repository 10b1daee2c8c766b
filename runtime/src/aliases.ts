// Refuses plain data that a call would reach under two names, and write under one.
//
// Each argument is copied, or uploaded, on its own. So a write under one name would not show under the other.

import type { Layout, Parameter } from './plan.js';
import { Misfit, keyOf, packing, under } from './values.js';

/** A plain array, a collection, or the value of a storage binding. */
export interface Passed {
  position: number;
  given: object;
  /** A collection has none. */
  layout?: Layout;
}

/** An argument, the runtime-sized field of one, or an element. */
interface Reached {
  position: number;
  path: string;
  index?: number;
}

export function refuseAliases(parameters: Parameter[], passed: Passed[]): void {
  if (!passed.some(({ position }) => parameters[position].written)) return;
  const objects = new Map<object, Reached>();
  const views: [ArrayBufferView, Reached][] = [];
  const pathOf = ({ path, index }: Reached): string => (index === undefined ? path : `${path}[${index}]`);
  const refuse = (earlier: Reached, later: Reached, relation: string): void => {
    const written = [later, earlier].find(({ position }) => parameters[position].written);
    if (!written) return;
    under(pathOf(later), () => {
      throw new Misfit(`${relation} \`${pathOf(earlier)}\`, and the call writes \`${written.path}\`; pass a copy`);
    });
  };
  const note = (object: object, reached: Reached): void => {
    const earlier = objects.get(object);
    if (earlier) refuse(earlier, reached, 'is also passed as');
    else objects.set(object, reached);
  };
  const noteView = (view: ArrayBufferView, reached: Reached): void => {
    for (const [other, earlier] of views.filter(([it]) => overlap(it, view))) {
      const isSame = other.byteOffset === view.byteOffset && other.byteLength === view.byteLength;
      if (isSame && worksInPlace(parameters, earlier.position, reached.position)) continue;
      refuse(earlier, reached, isSame ? 'is also passed as' : 'overlaps');
    }
    views.push([view, reached]);
  };
  const visit = (given: object, layout: Layout | undefined, reached: Reached): void => {
    if (ArrayBuffer.isView(given)) return noteView(given, reached);
    note(given, reached);
    if (layout?.kind === 'struct') {
      for (const field of layout.fields.filter((it) => it.layout.kind === 'array')) {
        const key = keyOf(field);
        visit((given as Record<string, object>)[key], field.layout, { ...reached, path: `${reached.path}.${key}` });
      }
    } else if (layout?.kind === 'array' && !packing(layout) && !('scalar' in layout.element)) {
      Array.from(given as ArrayLike<object>).forEach((element, index) => note(element, { ...reached, index }));
    }
  };
  for (const { position, given, layout } of passed) visit(given, layout, { position, path: parameters[position].name });
}

function overlap(left: ArrayBufferView, right: ArrayBufferView): boolean {
  const start = Math.max(left.byteOffset, right.byteOffset);
  const end = Math.min(left.byteOffset + left.byteLength, right.byteOffset + right.byteLength);
  return left.buffer === right.buffer && start < end;
}

/** Whether the compiler found that one array for both gives the answer in order. */
function worksInPlace(parameters: Parameter[], first: number, second: number): boolean {
  const allows = (output: Parameter, input: number): boolean =>
    output.kind === 'array' && output.inPlaceOf.includes(input);
  return allows(parameters[first], second) || allows(parameters[second], first);
}
