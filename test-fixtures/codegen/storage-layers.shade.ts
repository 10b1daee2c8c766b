"use typeshade";

declare const sheets: texture_storage_2d_array<"rgba8unorm", "write">;

// spirv-val judges this one.
@compute([1])
export function markLast() {
  textureStore(sheets, vec2i(0, 0), textureNumLayers(sheets) - 1, vec4(1.));
}
