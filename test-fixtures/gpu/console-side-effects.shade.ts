"use typeshade";

interface Reading {
  at: vec2;
  valid: bool;
}

declare const tickets: storage<array<u32>, "read_write">;

let issued: u32 = 0;

function issue(): u32 {
  issued += 1;
  return issued;
}

// The console calls leave no code, but their arguments still run, once each.
@compute([2])
export function queueUp(@builtin("global_invocation_id") gid: vec3u): void {
  const reading: Reading = { at: vec2(f32(gid.x), 1.), valid: gid.x > 0 };
  console.log("lane", gid.x, "takes", issue(), issue());
  console.debug(reading, mat2(), gid);
  console.table(reading);
  if (reading.valid) {
    console.warn("one more:", issue());
  }
  console.info("done");
  tickets[gid.x] = issue();
}

//> queueUp tickets=[0, 0] @workgroups=[1] => tickets=[3, 4]
