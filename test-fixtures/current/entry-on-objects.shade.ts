"use typeshade";

// A helper changes a storage element, and a second name is that element.
const BOUNCE = 0.5;

class Ball {
  height: f32;
  speed: f32;
  hits: u32;
}

declare const dt: uniform<f32>;
declare const balls: storage<array<Ball>, "read_write">;
declare const spawn: storage<array<Ball>>;

function fall(ball: Ball, seconds: f32) {
  ball.speed -= 8 * seconds;
  ball.height += ball.speed * seconds;
}

@compute([2])
export function tick(id: builtin<"global_invocation_id">) {
  if (id.x >= balls.length) return;
  fall(balls[id.x], dt);
  const ball = balls[id.x];
  if (ball.height < 0) {
    ball.height = 0;
    ball.speed *= -BOUNCE;
    ball.hits++;
  }
}

// A `let` of read-only storage is a copy, and nothing reads the original afterwards.
@compute([2])
export function respawn(id: builtin<"global_invocation_id">) {
  if (id.x >= balls.length) return;
  let ball = spawn[id.x];
  ball.hits = balls[id.x].hits + 1;
  balls[id.x] = ball;
}

//> tick dt=0.5 balls=[{"height": 10, "speed": 0, "hits": 0}, {"height": 1, "speed": -2, "hits": 3}, {"height": 0,
//|   "speed": 6, "hits": 1}] @workgroups=[2] => balls=[{"height": 8, "speed": -4, "hits": 0}, {"height": 0, "speed": 3,
//|   "hits": 4}, {"height": 1, "speed": 2, "hits": 1}]
//> respawn balls=[{"height": 1, "speed": 1, "hits": 4}, {"height": 2, "speed": 2, "hits": 0}]
//|   spawn=[{"height": 9, "speed": 0, "hits": 70}, {"height": 7, "speed": -1, "hits": 80}] @workgroups=[1]
//|   => balls=[{"height": 9, "speed": 0, "hits": 5}, {"height": 7, "speed": -1, "hits": 1}]
