"use typeshade";

// Fields and components are written through the variable of the loop.

interface Particle { pos: vec2f; vel: vec2f; life: f32 }

export function integrate(ps: array<Particle>, gravity: vec2f, dt: f32) { //: tiers +webgpu
  for (const p of ps) {
    p.vel += gravity * dt;
    p.pos += p.vel * dt;
    if (p.pos.y < 0) {
      p.pos.y = -p.pos.y;
      p.vel.y *= -0.75;
    }
    p.life -= dt;
  }
}

//> integrate ps=[{"pos": [1, 2], "vel": [-3, -3], "life": 4}, {"pos": [2, 0], "vel": [-3, -4], "life": 3}, {"pos": [0,
//|   2], "vel": [-3, 4], "life": 5}, {"pos": [3, 2], "vel": [1, 3], "life": 1}, {"pos": [3, 0], "vel": [-2, 0],
//|   "life": 1}, {"pos": [2, 3], "vel": [3, -8], "life": 5}, {"pos": [1, 0], "vel": [1, -4], "life": 2}]
//|   gravity=[0, -8] dt=0.5 @width=7 => ps=[{"pos": [-0.5, 1.5], "vel": [-3, 5.25], "life": 3.5}, {"pos": [0.5, 4],
//|   "vel": [-3, 6], "life": 2.5}, {"pos": [-1.5, 2], "vel": [-3, 0], "life": 4.5}, {"pos": [3.5, 1.5], "vel": [1, -1],
//|   "life": 0.5}, {"pos": [2, 2], "vel": [-2, 3], "life": 0.5}, {"pos": [3.5, 3], "vel": [3, 9], "life": 4.5},
//|   {"pos": [1.5, 4], "vel": [1, 6], "life": 1.5}]
//> integrate ps=[{"pos": [3, 0], "vel": [0, -5], "life": 3}] gravity=[1, 0] dt=0.25
//|   => ps=[{"pos": [3.0625, 1.25], "vel": [0.25, 3.75], "life": 2.75}]
