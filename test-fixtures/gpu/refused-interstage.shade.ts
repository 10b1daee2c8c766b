"use typeshade";

class Lit {
  @builtin("position") clip: vec4;
  @location(0) uv: vec2;
  @location(1) normal: vec3;
}

@vertex
export function light(@location(0) point: vec3): Lit {
  return { clip: vec4(point, 1.), uv: point.xy, normal: point };
}

// Location 1 leaves the vertex stage as a vec3.
@fragment export function shade(@location(1) normal: vec4): vec4 { return normal; } //: error stage-link
