"use typeshade";

// Each word holds one pixel, and the alpha byte is kept.

export function invert(px: array<u32>) { //: tiers +webgpu
  for (let i = 0; i < px.length; i++) {
    const p = px[i];
    const r = p & 0xff, g = (p >> 8) & 0xff, b = (p >> 16) & 0xff;
    px[i] = (p & 0xff000000) | ((255 - b) << 16) | ((255 - g) << 8) | (255 - r);
  }
}

//> invert px=[3834016637, 2484520464, 2116781777, 1716179, 108341599, 797394542, 683830194, 450618675, 847217400]
//|   @width=9
//|   => px=[3833171074, 2498312687, 2127853870, 15061036, 109762208, 796440977, 675124301, 438573772, 847281415]
//> invert px=[4278190080] => px=[4294967295]
