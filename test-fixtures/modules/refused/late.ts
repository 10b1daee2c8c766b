export function b(): f32 {
  return unreported;
}
"use typeshade";
