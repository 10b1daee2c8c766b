"use typeshade";

declare const visited: storage<array<u32>, "read_write">;

// A push belongs inside a loop of a kernel function, on one of its array parameters.
export function outsideLoop(v: u32, out: array<u32>) {
  out.push(v); //: error unsupported
}

export function ontoLocal(xs: array<u32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    let recent: array<u32, 2> = [0, 0];
    recent.push(i); //: error unsupported
  }
}

@compute([64])
export function ontoBinding(@builtin("global_invocation_id") gid: vec3u) {
  visited.push(gid.x); //: error unsupported
}

export function wrongElement(xs: array<f32>, out: array<u32>) {
  for (const x of xs) {
    out.push(x); //: error type-mismatch
  }
}

export function shrink(n: u32, out: array<u32>) {
  for (let i: u32 = 0; i < n; i++) {
    out.pop(); //: error unsupported
  }
}
