// The types with which a host speaks of buffers and uniforms. Nothing here exists at run time.

import type { NumberArray } from './values.js';

declare const SCALAR: unique symbol;

/** Any number is each of these. They differ only so that a buffer of one cannot pass for a buffer of another. */
export type f32 = number & { readonly [SCALAR]?: 'f32' };
export type f64 = number & { readonly [SCALAR]?: 'f64' };
export type i32 = number & { readonly [SCALAR]?: 'i32' };
export type u32 = number & { readonly [SCALAR]?: 'u32' };
export type vec2 = [f32, f32];
export type vec3 = [f32, f32, f32];
export type vec4 = [f32, f32, f32, f32];

export interface Scalars {
  f32: f32;
  i32: i32;
  u32: u32;
}

/** What a call takes for an array of `T`, or for one `T`. */
export interface BufferOf<T> {
  /** Only a type. */
  readonly $element: T;
}

/** What a call takes for a `T`, if that is a class. */
export interface UniformOf<T> {
  /** Only a type. */
  readonly $value: T;
}

/** An exported class. */
export interface ClassOf<T> {
  prototype: T;
}

type Innermost<T> = T extends readonly (infer Part)[] ? Innermost<Part> : T;

type TypedArray<T> = [T] extends [f32]
  ? Float32Array
  : [T] extends [f64]
    ? Float64Array
    : [T] extends [i32]
      ? Int32Array
      : Uint32Array;

/** What `read()` gives. */
export type Contents<T> = [Innermost<T>] extends [number] ? TypedArray<Innermost<T>> : T[];

type FieldNames<T> = { [K in keyof T]: T[K] extends (...given: never[]) => unknown ? never : K }[keyof T];

/** Some fields of a `T`, at any depth. */
export type Changes<T> = [T] extends [number | boolean | string]
  ? T
  : [T] extends [readonly (infer Part)[]]
    ? ArrayLike<Changes<Part> | Innermost<Part>>
    : { [K in FieldNames<T>]?: Changes<T[K]> };

export interface ScalarAccessor<T> {
  get(): T;
  set(value: T): void;
}

export interface ViewAccessor<T> {
  /** The numbers, tightly packed. After a write through it, set `needsUpdate`. */
  get(): NumberArray;
  set(value: Changes<T>): void;
  set(...components: Innermost<T>[]): void;
}

export interface ListAccessor<T> {
  at(index: number): Accessor<T>;
  set(value: Changes<T[]>): void;
}

export type StructAccessor<T> = { readonly [K in FieldNames<T>]: Accessor<T[K]> } & { set(changes: Changes<T>): void };

export type Accessor<T> = [T] extends [number | boolean | string]
  ? ScalarAccessor<T>
  : [T] extends [readonly (infer Part)[]]
    ? [Innermost<Part>] extends [number | boolean | string]
      ? ViewAccessor<T>
      : ListAccessor<Part>
    : StructAccessor<T>;
