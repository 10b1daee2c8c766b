"use typeshade";

export class Dot {
  at: vec2 = vec2(0);
}

interface Look {
  opacity: f32;
}

declare const dots: storage<Dot[]>;
declare const look: uniform<Look>;
const GAIN: override<f32> = 1;

interface Painted {
  position: builtin<"position">;
  colour: vec3;
}

@vertex
export function placed(@location(0) corner: vec2, @location(1) colour: vec3, @location(2) depth: f32): Painted {
  return { position: vec4(corner, depth, 1), colour };
}

@vertex
export function dotted(@builtin("vertex_index") index: u32): Painted {
  return { position: vec4(dots[index].at, 0, 1), colour: vec3(0, 1, 0) };
}

@fragment
export function paint(painted: Painted): vec4 {
  return vec4(painted.colour * GAIN, look.opacity);
}

export function slide(by: vec2, moved: Dot[]) {
  for (const dot of moved) dot.at += by;
}

export function shift(by: f32, corners: vec2[]) {
  for (let i: u32 = 0; i < corners.length; i++) corners[i].x += by;
}
