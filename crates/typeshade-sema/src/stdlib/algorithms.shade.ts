"use typeshade";

const LARGEST: f32 = 3.4028234663852886e38;

/** Sets each element to `x[i]`. */
export function copy(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = x[i];
  }
}

/** Sets each element to `value`. */
export function fill(out: array<f32>, value: f32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = value;
  }
}

/** Sets each element to `start + i * step`. */
export function sequence(out: array<f32>, start: f32, step: f32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = start + f32(i) * step;
  }
}

/** Sets each element to `a[i] + b[i]`. */
export function add(out: array<f32>, a: array<f32>, b: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i] + b[i];
  }
}

/** Sets each element to `a[i] - b[i]`. */
export function sub(out: array<f32>, a: array<f32>, b: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i] - b[i];
  }
}

/** Sets each element to `a[i] * b[i]`. */
export function mul(out: array<f32>, a: array<f32>, b: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i] * b[i];
  }
}

/** Sets each element to `a[i] / b[i]`. */
export function div(out: array<f32>, a: array<f32>, b: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i] / b[i];
  }
}

/** Sets each element to `x[i] * k`. */
export function scale(out: array<f32>, x: array<f32>, k: f32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = x[i] * k;
  }
}

/** `1 / (1 + exp(-x))`, in a form that cannot overflow. */
function sigmoid(x: f32): f32 {
  const e = exp(-abs(x));
  return (x < 0. ? e : 1.) / (1. + e);
}

/** Sets each element to `abs(x[i])`. */
export function absMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = abs(x[i]);
  }
}

/** Sets each element to `-x[i]`. */
export function negMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = -x[i];
  }
}

/** Sets each element to `sqrt(x[i])`. */
export function sqrtMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = sqrt(x[i]);
  }
}

/** Sets each element to `1 / sqrt(x[i])`. */
export function rsqrtMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = inverseSqrt(x[i]);
  }
}

/** Sets each element to `exp(x[i])`. */
export function expMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = exp(x[i]);
  }
}

/** Sets each element to `log(x[i])`. */
export function logMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = log(x[i]);
  }
}

/** Sets each element to `exp(x[i]) - 1`, accurate near 0. */
export function expm1Map(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = Math.expm1(x[i]);
  }
}

/** Sets each element to `log(1 + x[i])`, accurate near 0. */
export function log1pMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = Math.log1p(x[i]);
  }
}

/** Sets each element to `floor(x[i])`. */
export function floorMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = floor(x[i]);
  }
}

/** Sets each element to `ceil(x[i])`. */
export function ceilMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = ceil(x[i]);
  }
}

/** Sets each element to `round(x[i])`. */
export function roundMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = round(x[i]);
  }
}

/** Sets each element to `sign(x[i])`. */
export function signMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = sign(x[i]);
  }
}

/** Sets each element to `sin(x[i])`. */
export function sinMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = sin(x[i]);
  }
}

/** Sets each element to `cos(x[i])`. */
export function cosMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = cos(x[i]);
  }
}

/** Sets each element to `tan(x[i])`. */
export function tanMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = tan(x[i]);
  }
}

/** Sets each element to `tanh(x[i])`. */
export function tanhMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = tanh(x[i]);
  }
}

/** Sets each element to `1 / (1 + exp(-x[i]))`. */
export function sigmoidMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = sigmoid(x[i]);
  }
}

/** Sets each element to `max(x[i], 0)`. */
export function reluMap(out: array<f32>, x: array<f32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = max(x[i], 0.);
  }
}

/** Sets each element to `x[i]`, kept between `lo` and `hi`. */
export function clipMap(out: array<f32>, x: array<f32>, lo: f32, hi: f32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = min(max(x[i], lo), hi);
  }
}

/** The sum of the elements. */
export function sum(x: array<f32>): f32 {
  let total: f32 = 0.;
  for (let i: u32 = 0; i < x.length; i++) {
    total += x[i];
  }
  return total;
}

/** The largest element, or the lowest finite `f32` if there is none. */
export function maxAll(x: array<f32>): f32 {
  let best: f32 = -LARGEST;
  for (let i: u32 = 0; i < x.length; i++) {
    best = max(best, x[i]);
  }
  return best;
}

/** The smallest element, or the highest finite `f32` if there is none. */
export function minAll(x: array<f32>): f32 {
  let best: f32 = LARGEST;
  for (let i: u32 = 0; i < x.length; i++) {
    best = min(best, x[i]);
  }
  return best;
}

/** Where step `k` along the middle axis of a `[outer, axis, inner]` array lies, for element `i` of the result. */
function along(i: u32, k: u32, axis: u32, inner: u32): u32 {
  return ((i / inner) * axis + k) * inner + (i % inner);
}

/** The sum along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function sumAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let total: f32 = 0.;
    for (let k: u32 = 0; k < axis; k++) {
      total += x[along(i, k, axis, inner)];
    }
    out[i] = total;
  }
}

/** The mean along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function meanAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let total: f32 = 0.;
    for (let k: u32 = 0; k < axis; k++) {
      total += x[along(i, k, axis, inner)];
    }
    out[i] = total / f32(axis);
  }
}

/** The product along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function prodAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let product: f32 = 1.;
    for (let k: u32 = 0; k < axis; k++) {
      product *= x[along(i, k, axis, inner)];
    }
    out[i] = product;
  }
}

/** The largest element along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function maxAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let best = x[along(i, 0, axis, inner)];
    for (let k: u32 = 1; k < axis; k++) {
      best = max(best, x[along(i, k, axis, inner)]);
    }
    out[i] = best;
  }
}

/** The smallest element along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function minAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let best = x[along(i, 0, axis, inner)];
    for (let k: u32 = 1; k < axis; k++) {
      best = min(best, x[along(i, k, axis, inner)]);
    }
    out[i] = best;
  }
}

/** The first position of the largest element along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function argMaxAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let best = x[along(i, 0, axis, inner)];
    let position: u32 = 0;
    for (let k: u32 = 1; k < axis; k++) {
      const value = x[along(i, k, axis, inner)];
      if (value > best) {
        best = value;
        position = k;
      }
    }
    out[i] = f32(position);
  }
}

/** The first position of the smallest element along the middle axis of `x`, read as `[outer, axis, inner]`. */
export function argMinAxis(out: array<f32>, x: array<f32>, axis: u32, inner: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    let best = x[along(i, 0, axis, inner)];
    let position: u32 = 0;
    for (let k: u32 = 1; k < axis; k++) {
      const value = x[along(i, k, axis, inner)];
      if (value < best) {
        best = value;
        position = k;
      }
    }
    out[i] = f32(position);
  }
}

/** The number of elements in each of `blocks` equal blocks that cover `length` elements. */
function blockSize(length: u32, blocks: u32): u32 {
  return max((length + blocks - 1) / blocks, 1);
}

/**
 * Sets each element to the sum of `x` up to `i`, with `x[i]`.
 *
 * `sums` is scratch, of one element or more, and ends as the totals of that many blocks of `x`. About the square root
 * of `x.length` is a good size for it.
 */
export function inclusiveScan(out: array<u32>, x: array<u32>, sums: array<u32>): void {
  const size = blockSize(x.length, sums.length);
  for (let block: u32 = 0; block < sums.length; block++) {
    let total: u32 = 0;
    for (let at = block * size; at < min((block + 1) * size, x.length); at++) {
      total += x[at];
    }
    sums[block] = total;
  }
  for (let i: u32 = 0; i < out.length; i++) {
    const block = min(i / size, sums.length);
    let total: u32 = 0;
    for (let before: u32 = 0; before < block; before++) {
      total += sums[before];
    }
    for (let at = block * size; at < min(i + 1, x.length); at++) {
      total += x[at];
    }
    out[i] = total;
  }
}

/**
 * Sets each element to the sum of `x` up to `i`, without `x[i]`.
 *
 * `sums` is scratch, of one element or more, and ends as the totals of that many blocks of `x`. About the square root
 * of `x.length` is a good size for it.
 */
export function exclusiveScan(out: array<u32>, x: array<u32>, sums: array<u32>): void {
  const size = blockSize(x.length, sums.length);
  for (let block: u32 = 0; block < sums.length; block++) {
    let total: u32 = 0;
    for (let at = block * size; at < min((block + 1) * size, x.length); at++) {
      total += x[at];
    }
    sums[block] = total;
  }
  for (let i: u32 = 0; i < out.length; i++) {
    const block = min(i / size, sums.length);
    let total: u32 = 0;
    for (let before: u32 = 0; before < block; before++) {
      total += sums[before];
    }
    for (let at = block * size; at < min(i, x.length); at++) {
      total += x[at];
    }
    out[i] = total;
  }
}

/** The elements of `x` whose flag is 1, in order, and then zeros. `offsets` is the exclusive scan of `flags`. */
export function compact(out: array<f32>, x: array<f32>, flags: array<u32>, offsets: array<u32>): void {
  for (let i: u32 = 0; i < out.length; i++) {
    // Each element looks for its source, since a store at `offsets[j]` cannot be proved free of races.
    let low: u32 = 0;
    let high = x.length;
    while (low < high) {
      const middle = low + (high - low) / 2;
      if (offsets[middle] + flags[middle] > i) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    let value: f32 = 0.;
    if (low < x.length) {
      value = x[low];
    }
    out[i] = value;
  }
}

/** Adds 1 to the bin of each element. The bins cover `lo` to `hi`, and the first and last take what is outside. */
export function histogram(bins: array<u32>, x: array<f32>, lo: f32, hi: f32): void {
  const last = bins.length - 1;
  const density = f32(bins.length) / (hi - lo);
  for (let j: u32 = 0; j < x.length; j++) {
    bins[min(u32(max((x[j] - lo) * density, 0.)), last)] += 1;
  }
}
