"use typeshade";

function fallsThrough(k: i32): f32 {
  let r = 0.;
  switch (k) {
    case 0: //: error switch-case
      r += 1.;
    case 1:
      r += 2.;
      break;
  }
  return r;
}

function leavesOnOnePath(k: i32, c: bool): f32 {
  switch (k) {
    case 0: //: error switch-case
      if (c) {
        return 1.;
      }
    default:
      return 2.;
  }
  return 0.;
}

function repeated(k: i32): f32 {
  switch (k) {
    case 6:
      return 1.;
    case 2 * 3: //: error switch-case
      return 2.;
  }
  return 0.;
}

function runtimeLabel(k: i32, other: i32): f32 {
  switch (k) {
    case other: //: error switch-case
      return 1.;
  }
  return 0.;
}

function negativeLabel(k: u32): f32 {
  switch (k) {
    case -1: //: error switch-case
      return 1.;
  }
  return 0.;
}

function sharesDefault(k: i32): f32 {
  switch (k) {
    case 0:
      return 1.;
    case 1: //: error switch-case
    default:
      return 2.;
  }
  return 0.;
}

function trailingLabel(k: i32): f32 {
  switch (k) {
    case 0:
      return 1.;
    case 1: //: error switch-case
  }
  return 0.;
}

function boolSelector(c: bool): f32 {
  switch (c) { default: break; } //: error type-mismatch
  return 0.;
}
