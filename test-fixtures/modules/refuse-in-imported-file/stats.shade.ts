"use typeshade";

export function average(total: f32, count: u32): f32 {
  return total / count; //: error type-mismatch
}

// The importer's names are not in scope here.
export function spread(total: f32): f32 {
  return total * LIMIT; //: error unknown-name
}
