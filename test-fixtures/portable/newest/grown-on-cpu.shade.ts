"use typeshade";

// These loops are not proved, so the array grows on the CPU.
export function hailstones(start: u32): u32[] { //: tiers -webgpu -webgl2 +cpu
  const out: u32[] = [];
  let v = start;
  while (v !== 1) { //: warning counted-loop
    out.push(v);
    v = v % 2 === 0 ? v / 2 : 3 * v + 1;
  }
  return out;
}

// The counter rounds to `f32` at each step.
export function ticks(from: f32, to: f32, gap: f32): f32[] { //: tiers -webgpu -webgl2 +cpu
  const out: f32[] = [];
  for (let x = from; x < to; x += gap) { //: warning counted-loop
    out.push(x);
  }
  return out;
}

export function firstFew(xs: f32[], most: u32): f32[] { //: tiers -webgpu -webgl2 +cpu
  const out: f32[] = [];
  for (const x of xs) { //: warning read-while-collecting
    if (x > 0 && out.length < most) out.push(x);
  }
  return out;
}

export function unlessMuted(n: u32, volume: f32): f32[] { //: tiers -webgpu -webgl2 +cpu
  const out: f32[] = [];
  if (volume > 0) for (let i: u32 = 0; i < n; i++) { //: warning kernel-shape
    out.push(volume * f32(i));
  }
  return out;
}

//> hailstones start=7 @tier="cpu" => [7, 22, 11, 34, 17, 52, 26, 13, 40, 20, 10, 5, 16, 8, 4, 2]
//> hailstones start=1 @tier="cpu" => []
//> ticks from=0 to=1 gap=0.25 @tier="cpu" => [0.0, 0.25, 0.5, 0.75]
//> ticks from=0 to=1 gap=0.1 @tier="cpu" => [0.0, 0.10000000149011612, 0.20000000298023224, 0.30000001192092896,
//|   0.4000000059604645, 0.5, 0.6000000238418579, 0.7000000476837158, 0.8000000715255737, 0.9000000953674316]
//> firstFew xs=[-1, 2, 3, -4, 5] most=2 @tier="cpu" => [2, 3]
//> unlessMuted n=3 volume=2 @tier="cpu" => [0, 2, 4]
//> unlessMuted n=3 volume=0 @tier="cpu" => []
