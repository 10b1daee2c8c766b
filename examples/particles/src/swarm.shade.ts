"use typeshade";

/** The canvas reaches from -1 to 1 on both axes. */
export class Particle {
  position: vec2 = vec2(0);
  velocity: vec2 = vec2(0);
}

const GRAVITY = 0.12;

/** Puts each particle on a circular orbit, along the two arms of a spiral. */
export function scatter(particles: Particle[]) {
  for (let i: u32 = 0; i < particles.length; i++) {
    const radius = 0.08 + 0.8 * (f32(i) / f32(particles.length));
    const blur = fract(f32(i) * 0.618034) - 0.5;
    const angle = radius * 5 + f32(i % 2) * Math.PI + blur * blur * blur * 12;
    const outwards = vec2(cos(angle), sin(angle));
    particles[i].position = outwards * radius;
    particles[i].velocity = vec2(-outwards.y, outwards.x) * sqrt(GRAVITY);
  }
}

/** No iteration touches another's particle, so they all run at once. */
export function advance(particles: Particle[], centre: vec2, seconds: f32) {
  for (const particle of particles) {
    const inwards = centre - particle.position;
    const pull = (inwards * GRAVITY) / (dot(inwards, inwards) + 0.001);
    particle.velocity += pull * seconds;
    particle.position += particle.velocity * seconds;
  }
}

declare const swarm: storage<Particle[]>;

interface Spark {
  position: builtin<"position">;
  offset: vec2;
  colour: vec3;
}

/** Four corners for each particle, read from the array that `advance` writes. */
@vertex
export function corner(
  @builtin("vertex_index") index: u32,
  @builtin("instance_index") instance: u32,
): Spark {
  const position = swarm[instance].position;
  const offset = vec2(f32(index % 2), f32(index / 2)) * 2 - 1;
  const warmth = smoothstep(0.7, 0, length(position));
  return {
    position: vec4(position + offset * 0.007, 0, 1),
    offset,
    colour: mix(vec3(0.15, 0.35, 1), vec3(1, 0.45, 0.15), warmth),
  };
}

@fragment
export function glow(spark: Spark): vec4 {
  const brightness = max(1 - dot(spark.offset, spark.offset), 0);
  return vec4(spark.colour * brightness * 0.45, 1);
}
