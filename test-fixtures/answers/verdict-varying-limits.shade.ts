"use typeshade";

// By default 16 values pass between the stages, at locations 0 to 15.
class Few {
  @builtin("position") p: vec4;
  @location(3) shade: f32;
}

class Far {
  @builtin("position") p: vec4;
  @location(40) shade: f32;
}

class Many {
  @builtin("position") p: vec4;
  @location(0) v0: vec4;
  @location(1) v1: vec4;
  @location(2) v2: vec4;
  @location(3) v3: vec4;
  @location(4) v4: vec4;
  @location(5) v5: vec4;
  @location(6) v6: vec4;
  @location(7) v7: vec4;
  @location(8) v8: vec4;
  @location(9) v9: vec4;
  @location(10) v10: vec4;
  @location(11) v11: vec4;
  @location(12) v12: vec4;
  @location(13) v13: vec4;
  @location(14) v14: vec4;
  @location(15) v15: vec4;
  @location(16) v16: vec4;
  @location(17) v17: vec4;
  @location(18) v18: vec4;
  @location(19) v19: vec4;
}

@vertex
export function few(@location(0) p: vec4): Few { //: tiers +webgpu
  return { p, shade: p.x };
}

@vertex
export function far(@location(0) p: vec4): Far { //: tiers -webgpu
  return { p, shade: p.x };
}

@vertex
export function many(@location(0) p: vec4): Many { //: tiers -webgpu
  return {
    p,
    v0: p * 1., v1: p * 2., v2: p * 3., v3: p * 4., v4: p * 5.,
    v5: p * 6., v6: p * 7., v7: p * 8., v8: p * 9., v9: p * 10.,
    v10: p * 11., v11: p * 12., v12: p * 13., v13: p * 14., v14: p * 15.,
    v15: p * 16., v16: p * 17., v17: p * 18., v18: p * 19., v19: p * 20.,
  };
}
