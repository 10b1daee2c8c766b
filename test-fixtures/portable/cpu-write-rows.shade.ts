"use typeshade";

// The row form is y * W + x with x from 0 to below the same W.
export function oneColumnTooMany(w: u32, h: u32, out: array<u32>) {
  for (let y: u32 = 0; y < h; y++) { //: warning write-own-element
    for (let x: u32 = 0; x <= w; x++) {
      out[y * w + x] = y + 1;
    }
  }
}

// Nothing says that the pitch is at least the width.
export function withPitch(w: u32, h: u32, pitch: u32, out: array<u32>) {
  for (let y: u32 = 0; y < h; y++) { //: warning write-own-element
    for (let x: u32 = 0; x < w; x++) {
      out[y * pitch + x] = y + 1;
    }
  }
}

// The width changes from row to row.
export function growingRows(h: u32, out: array<u32>) {
  for (let y: u32 = 0; y < h; y++) { //: warning write-own-element
    const w = y + 1;
    for (let x: u32 = 0; x < w; x++) {
      out[y * w + x] = w;
    }
  }
}

// The outer counter picks the column, not the row.
export function byColumns(w: u32, h: u32, out: array<u32>) {
  for (let x: u32 = 0; x < w; x++) { //: warning write-own-element
    for (let y: u32 = 0; y < h; y++) {
      out[y * w + x] = x;
    }
  }
}

//> oneColumnTooMany w=2 h=2 out=[0, 0, 0, 0, 0, 0] @tier="cpu" => out=[1, 1, 2, 2, 2, 0]
//> withPitch w=3 h=2 pitch=2 out=[0, 0, 0, 0, 0, 0] @tier="cpu" => out=[1, 1, 2, 2, 2, 0]
//> growingRows h=3 out=[0, 0, 0, 0, 0, 0, 0, 0, 0] @tier="cpu" => out=[1, 0, 2, 2, 0, 0, 3, 3, 3]
//> byColumns w=3 h=2 out=[9, 9, 9, 9, 9, 9] @tier="cpu" => out=[0, 1, 2, 0, 1, 2]
