"use typeshade";
"enable clip_distance"; //: error enable-name "clip_distances"

const SIDE = 8;
const HALF = 0.5;
const LANES: override<u32> = 32;
const SIGNED: override<i32> = 32;

@group(0) //: error decorator "source order"
@binding(1) //: error decorator
declare const gain: uniform<f32>;

declare const target: uniform<f32>; //: error reserved-name "resource"
const a$b: override<f32> = 1; //: error reserved-name "override"
const move = 3;

@std140 //: error struct-field
class Packed {
  @offset(4) a: f32; //: error decorator
  @locaton(0) b: f32; //: error decorator "@location"
  @location(-1) c: f32; //: error decorator
  @location(0) @interpolate("flat", "centroid") d: f32; //: error decorator "first"
  @vertex e: f32; //: error decorator "top-level function"

  @fragment shade(@location(0) x: f32): f32 { return x; } //: error class-member
}

@compute([SIDE, SIDE / 2, 2]) export function fromConstants(): void {}
@compute([LANES, 2]) export function fromOverride(): void {}
@compute([LANES, 16]) export function largeByDefault(): void {} //: warning workgroup-shape "512"
@compute([0]) export function empty(): void {} //: error workgroup-argument
@compute([HALF]) export function fractional(): void {} //: error workgroup-argument
@compute([SIGNED]) export function signed(): void {} //: error workgroup-argument
@compute([]) export function noExtents(): void {} //: error workgroup-argument
@compute export function loop(): void {} //: error reserved-name "entry"
@compute @fragment export function twoStages(): void {} //: error decorator "already"
@compute @workgroup_size([8]) export function sizedEntry(): void {} //: error decorator
@diagnostic("quiet", "derivative_uniformity") function badSeverity(): void {} //: error decorator

@fragmet export function misspelled(@location(0) x: f32): f32 { return x; } //: error decorator "@fragment"

@workgroup_size([LANES]) //: error workgroup-argument
export function clear(xs: array<f32>): void {
  xs.fill(0);
}

export function outer(): f32 {
  const inner = (@location(0) x: f32): f32 => x; //: error decorator "does not apply"
  return inner(1);
}
