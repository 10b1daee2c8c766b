"use typeshade";

declare const bias: uniform<f32>;

export function flag(isOn: bool, out: array<f32>) { //: info no-gpu-form "`isOn` is a `bool`"
  //: tiers -webgpu -webgl2 +cpu "`bool`"
  out.fill(isOn ? 1 : 0);
}
//> flag isOn=true out=[0] @tier="cpu" => out=[1]

export function biased(out: array<f32>) { //: info no-gpu-form "the binding `bias`"
  out.fill(bias);
}

export function peek(xs: array<f32>): f32 { //: info no-gpu-form "an element of `xs`"
  xs.fill(1);
  const head = xs[0];
  return head * 2;
}

export function between(xs: array<f32>, out: array<f32>) { //: info no-gpu-form "between its loops"
  let total = 0.;
  for (const x of xs) total += x;
  const mean = total / f32(xs.length);
  for (let i: u32 = 0; i < out.length; i++) out[i] = mean;
}
//> between xs=[1, 2] out=[0] @tier="cpu" => out=[1.5]

export function scales(keys: array<u32>, out: array<u32>) { //: info no-gpu-form "no atomic multiplies"
  for (const key of keys) out[key] *= 2;
}

export function recount(keys: array<u32>, out: array<u32>) { //: info no-gpu-form "written plainly"
  out.fill(0);
  for (const key of keys) out[key] += 1;
}

export function keepAndCount(xs: array<u32>, out: array<u32>): u32 { //: info no-gpu-form "also reduces `sum`"
  let sum: u32 = 0;
  for (const x of xs) {
    out.push(x);
    sum += x;
  }
  return sum;
}

export function neighbours(xs: array<u32>, seen: Set<u32>) { //: info no-gpu-form "in an inner loop"
  for (const x of xs) for (let k: u32 = 0; k < 2; k++) seen.add(x + k);
}

export function counted(count: array<u32>, xs: array<f32>): f32 { //: info no-gpu-form "reduces `total`"
  let total = 0.;
  for (let i: u32 = 0; i < count[0]; i++) total += xs[i];
  return total;
}

export function sized(source: texture_2d<f32>, out: array<f32>) { //: info no-gpu-form "outside an iteration"
  for (let i: u32 = 0; i < textureDimensions(source).x; i++) out[i] = 1;
}
