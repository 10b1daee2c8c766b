"use typeshade";

interface Mote {
  height: f32;
  lift: f32;
}

// The arithmetic shows two iterations that meet.
export function witnessed(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) out[i >> 1] = xs[i]; //: warning write-own-element "iterations 0 and 1 both write `out[0]`"
  for (let i: u32 = 3; i < xs.length; i++) out[i % 5] = xs[i]; //: warning write-own-element "`i` = 3 and `i` = 8 both write `out[3]`"
  for (const x of xs) out[2] = x; //: warning write-own-element "both write `out[2]`"
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element "iterations 0 and 2 both write `out[4]`"
    out[2 * i] = 1;
    out[2 * i + 4] = 2;
  }
  for (let i: u32 = 2; i < out.length; i++) out[i] += out[i - 2]; //: warning read-own-element "`i` = 4 reads `out[2]`"
}

// These may never meet, so no message says that they do.
export function unproved(slots: array<u32>, w: u32, pitch: u32, out: array<f32>) {
  for (let i: u32 = 0; i < 4; i++) out[i % 4] = 1; //: warning write-own-element "nothing shows"
  for (let i: u32 = 0; i < w; i++) out[i * i] = 1; //: warning write-own-element "nothing shows"
  for (let i: u32 = 0; i < w; i++) out[slots[i]] = 1; //: warning write-own-element "nothing shows"
  for (let i: u32 = 0; i < w; i++) if (slots[i] === 7) out[0] = 1; //: warning write-own-element "does not depend on `i`"
  for (let i: u32 = 0; i < w; i += 2) { //: warning write-own-element "nothing shows"
    out[i] = 1;
    out[i + 1] = 2;
  }
  for (let i: u32 = 0; i < w; i++) { //: warning write-own-element "with `const`"
    let at = i + 1;
    out[at] = 1;
  }
  for (let y: u32 = 0; y < w; y++) { //: warning write-own-element "`x` may reach"
    for (let x: u32 = 0; x < w; x++) out[y * pitch + x] = 1;
  }
  for (let i: u32 = 0; i < w; i++) out[4 * i] = out[4 * i + 3]; //: warning read-own-element "own element"
}

export function appends(xs: array<f32>, out: array<f32>): u32 {
  let count: u32 = 0;
  for (const x of xs) { //: warning write-own-element "out.push(value)"
    if (x > 0) {
      out[count] = x;
      count += 1;
    }
  }
  return count;
}
//> appends xs=[-1, 4, 5] out=[0, 0, 0] @tier="cpu" => 2 out=[4, 5, 0]

export function scatters(keys: array<u32>, counts: array<u32>, weights: array<f32>) {
  for (const key of keys) weights[key] += 1; //: warning write-own-element "only integers have atomics"
  for (const key of keys) counts[key] = counts[key] + 1; //: warning write-own-element "`counts[key] += 1`"
  for (const key of keys) { //: warning write-own-element "in another way"
    counts[key] += 1;
    counts[key + 1] |= 1;
  }
  for (const key of keys) counts[key] += counts[0]; //: warning read-own-element "scatter into it"
}

export function settle(motes: array<Mote>) {
  for (const mote of motes) mote.lift = motes[0].height - mote.height; //: warning read-own-element "not their fields"
  for (const mote of motes) mote.lift = motes[0].lift; //: warning read-own-element "iteration 1 reads `motes[0]`"
}

export function ownArray(xs: array<f32>): f32 {
  const recent = array<f32, 2>();
  for (let i: u32 = 0; i < xs.length; i++) recent[i % 2] = xs[i]; //: warning write-own-element "`recent`"
  return recent[0];
}

export function texels(w: u32, image: texture_storage_2d<"r32float", "read_write">) {
  for (let i: u32 = 0; i < w; i++) textureStore(image, vec2u(i, 0), vec4(1)); //: warning write-own-element "own texel"
  for (let i: u32 = 0; i < w; i++) { //: warning read-own-element "loads a texel"
    textureStore(image, vec2u(i % w, i / w), textureLoad(image, vec2u(0, 0)));
  }
}
