"use typeshade";

// Each cell runs a loop of its own that is not counted. Few steps are taken, so that rounding decides no
// count.

export function mandelbrot(out: array<u32>, w: u32, h: u32, maxIter: u32) { //: tiers +webgpu
  for (let py = 0; py < h; py++) {
    for (let px = 0; px < w; px++) {
      const cx = (f32(px) / f32(w)) * 4 - 2.5;
      const cy = (f32(py) / f32(h)) * 2 - 1;
      let x = 0, y = 0, n = 0;
      while (x * x + y * y <= 4 && n < maxIter) {
        const t = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = t;
        n++;
      }
      out[py * w + px] = n;
    }
  }
}

//> mandelbrot out=[99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
//|   99, 99, 99, 99, 99, 99, 99] w=8 h=4 maxIter=4 @width=32
//|   => out=[1, 1, 2, 3, 4, 4, 2, 2, 1, 1, 3, 4, 4, 4, 4, 2, 1, 4, 4, 4, 4, 4, 4, 3, 1, 1, 3, 4, 4, 4, 4, 2]
//> mandelbrot out=[99, 99, 99, 99] w=4 h=1 maxIter=0 @width=4 => out=[0, 0, 0, 0]
