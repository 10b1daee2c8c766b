"use typeshade";

// No binding names its access. Each way of writing one makes it writable.
class Body {
  place: f32;
  speed: f32;
  advance(seconds: f32) {
    this.place += this.speed * seconds;
  }
}

declare const inputs: storage<array<f32>>;
declare const squares: storage<array<f32>>;
declare const marks: storage<array<u32>>;
declare const moving: storage<array<Body>>;
declare const braking: storage<array<Body>>;

function mark(i: u32) {
  marks[i] += i + 1;
}

function brake(body: Body) {
  body.speed *= 0.5;
}

@compute([3])
export function assign(id: builtin<"global_invocation_id">) {
  squares[id.x] = inputs[id.x] * inputs[id.x];
  mark(id.x);
}

@compute([3])
export function change(id: builtin<"global_invocation_id">) {
  moving[id.x].advance(2);
  brake(braking[id.x]);
}

//> assign inputs=[1, -2, 1.5] squares=[0, 0, 0] marks=[10, 10, 10] @workgroups=[1] => squares=[1, 4, 2.25]
//|   marks=[11, 12, 13]
//> change moving=[{"place": 0, "speed": 2}, {"place": 1, "speed": -4}, {"place": 5, "speed": 0.5}]
//|   braking=[{"place": 0, "speed": 2}, {"place": 1, "speed": -4}, {"place": 5, "speed": 0.5}] @workgroups=[1]
//|   => moving=[{"place": 4, "speed": 2}, {"place": -7, "speed": -4}, {"place": 6.0, "speed": 0.5}]
//|   braking=[{"place": 0, "speed": 1.0}, {"place": 1, "speed": -2.0}, {"place": 5, "speed": 0.25}]
