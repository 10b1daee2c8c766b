"use typeshade";

interface Switches {
  gain: f32;
  enabled: bool;
}

interface Masked {
  mask: vec3b;
}

interface Backwards {
  items: array<f32>;
  count: u32;
}

interface Turn {
  rotation: mat2;
}

interface Affine {
  transform: mat3x2;
}

declare const switches: uniform<Switches>; //: error layout
declare const masks: storage<array<Masked>>; //: error layout
declare const flags: storage<array<bool>, "read_write">; //: error layout
declare const backwards: storage<Backwards>; //: error layout
declare const endless: uniform<array<vec4>>; //: error layout

// A two-row matrix is fine: in a uniform it only rules out GLSL.
declare const turn: uniform<Turn>;
declare const affine: storage<Affine>;

class Aligned {
  @align(16) a: f32; //: error struct-field
}

class Sized {
  @size(16) a: f32; //: error decorator
}
