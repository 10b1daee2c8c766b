"use typeshade";

// A get needs a has of the same map and the same key, in one of three positions.
export function unguarded(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    out[i] = m.get(keys[i])!; //: error guarded-get
  }
}

export function otherKey(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    if (m.has(keys[i])) {
      out[i] = m.get(i)!; //: error guarded-get
    }
  }
}

export function otherMap(keys: array<u32>, a: Map<u32, f32>, b: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    if (a.has(keys[i])) {
      out[i] = b.get(keys[i])!; //: error guarded-get
    }
  }
}

export function inElse(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    if (m.has(keys[i])) {
      out[i] = 1.;
    } else {
      out[i] = m.get(keys[i])!; //: error guarded-get
    }
  }
}

export function afterColon(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    out[i] = m.has(keys[i]) ? 0. : m.get(keys[i])!; //: error guarded-get
  }
}

export function behindOr(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    if (i === 0 || m.has(keys[i])) {
      out[i] = m.get(keys[i])!; //: error guarded-get
    }
  }
}

// The key is there, but an early continue is not one of the three positions.
export function afterContinue(keys: array<u32>, m: Map<u32, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) {
    if (!m.has(keys[i])) {
      continue;
    }
    out[i] = m.get(keys[i])!; //: error guarded-get
  }
}
