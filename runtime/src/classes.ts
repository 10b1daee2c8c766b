// The classes that a generated module exports. Their members run on the CPU.

import type { Layout, StructLayout } from './plan.js';
import { refused, takeValues } from './plain.js';
import type { PlainFunction } from './plain.js';
import { checking, describe, fromHost, keyOf, toHost, under, writeBack } from './values.js';

interface Code extends Omit<PlainFunction, 'name'> {
  /** Whether it writes `this`, which comes before the parameters. */
  changes?: boolean;
  returnsThis?: boolean;
}

type Member = { name: string; role: 'constructor' | 'method' | 'get' | 'set' | 'field'; isStatic?: boolean } & (
  Code | { value: () => unknown } | { refusal: string }
);

interface Class {
  name: string;
  layout: StructLayout;
  /** The nearest that is exported. */
  base?: { prototype: object };
  /** With the inherited ones, which were compiled for this class. An abstract class has only its statics. */
  members: Member[];
}

type Method = (this: unknown, ...given: unknown[]) => unknown;

const layouts = new WeakMap<object, StructLayout>();

export function hostClass({ name, layout, base, members }: Class): unknown {
  const constructor = members.find((member) => member.role === 'constructor');
  const create = constructor && method(`new ${name}`, { ...constructor, isStatic: true, result: layout }, layout);
  // With `extends`, the constructor of the base would run too.
  const type = function (this: object, ...given: unknown[]): void {
    if (!new.target) throw new TypeError(`${name} is a class, so it needs \`new\``);
    if (!create) throw new TypeError(`${name} is abstract, so it has no instances of its own`);
    Object.defineProperties(this, Object.getOwnPropertyDescriptors(create(...given)));
  };
  Object.defineProperty(type, 'name', { value: name });
  if (base) {
    Object.setPrototypeOf(type, base);
    Object.setPrototypeOf(type.prototype, base.prototype);
  }
  for (const member of members.filter((it) => it !== constructor)) {
    const target: object = member.isStatic ? type : type.prototype;
    Object.defineProperty(target, member.name, { ...property(name, member, layout), configurable: true });
  }
  layouts.set(type, layout);
  return type;
}

function property(owner: string, member: Member, layout: StructLayout): PropertyDescriptor {
  if ('value' in member) return { get: member.value };
  const run = method(`${owner}.${member.name}`, member, layout);
  if (member.role === 'get' || member.role === 'set') return { [member.role]: run };
  if (member.role === 'method') return { value: run, writable: true };
  // A field that holds a function keeps its object when it is passed on.
  return {
    get(): unknown {
      return run.bind(this);
    },
  };
}

function method(name: string, member: Member, layout: StructLayout): Method {
  if (!('cpu' in member)) return refused(name, 'refusal' in member ? member.refusal : 'it is no function');
  const { isStatic, changes, returnsThis, result, cpu } = member;
  return function (...given) {
    const receiver = isStatic ? [] : [checking(name, () => under('this', () => fromHost(layout, this)))];
    const value = cpu([...receiver, ...takeValues(name, member, given)]);
    if (changes) writeBack(this, toHost(layout, receiver[0]), layout);
    return returnsThis ? this : result && toHost(result, value);
  };
}

/** The layout of the elements of a `Buffer`, or of a `Uniform`. */
export function layoutOfClass(caller: string, type: unknown): StructLayout {
  const layout = layouts.get(type as object);
  if (!layout) throw new TypeError(`${caller} takes a class that a shader exports, not ${describe(type)}`);
  if (hasField(layout, 'set')) throw new TypeError(`${caller}: the field \`set\` would hide a member of its accessor`);
  return layout;
}

function hasField(layout: Layout, name: string): boolean {
  if (layout.kind === 'array') return (layout.keys?.includes(name) ?? false) || hasField(layout.element, name);
  return layout.kind === 'struct' && layout.fields.some((it) => keyOf(it) === name || hasField(it.layout, name));
}
