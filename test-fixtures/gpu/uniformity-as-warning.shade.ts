"use typeshade";

@diagnostic("info", "derivative_uniformity")
@fragment
export function edge(at: builtin<"position">): vec4 {
  if (at.x > 1) return fwidth(at); //: warning uniformity
  return at;
}
