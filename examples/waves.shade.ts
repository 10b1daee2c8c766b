"use typeshade";

// The preview fills `time` and `resolution`, and gives the rest controls.
class Look {
  time: f32;
  resolution: vec2;
  density: f32;
  tint: vec3;
}

declare const look: uniform<Look>;

function height(p: vec2): f32 {
  let sum: f32 = 0;
  for (let i = 0; i < 3; i++) {
    const angle = look.time * 0.4 + f32(i) * 2.1;
    const source = vec2(cos(angle), sin(angle)) * 0.3;
    sum += sin(distance(p, source) * 40 * look.density);
  }
  return sum / 6 + 0.5;
}

@fragment
export function waves(@builtin("position") at: vec4): vec4 {
  const p = (at.xy - look.resolution / 2) / look.resolution.y;
  const level = smoothstep(0.2, 0.9, height(p));
  const colour = mix(vec3(0.03, 0.1, 0.3), vec3(1, 0.7, 0.3), level);
  return vec4(colour * look.tint, 1);
}
