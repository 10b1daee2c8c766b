"use typeshade";

// Routines from twenty fields. The values are those of the interpreter, which runs the text in order.

interface Ray {
  origin: vec3;
  direction: vec3;
}
interface Sphere {
  centre: vec3;
  radius: f32;
}

// Finance: a binomial tree
//> binomial values=[9, 4, 5, 8, 0, 7] next=[0, 0, 0, 0, 0, 0] steps=5 p=0.5 @width=5 => values=[5.1875, 4.9375,
//|   4.5, 3.75, 3.5, 7.0] next=[5.1875, 4.9375, 4.5, 3.75, 3.5, 0.0]
export function binomial(
  values: array<f32>,
  next: array<f32>,
  steps: u32,
  p: f32,
) {
  for (let t = steps; t > 0; t--) {
    for (let i = 0; i < t; i++)
      next[i] = p * values[i + 1] + (1 - p) * values[i];
    for (let i = 0; i < t; i++) values[i] = next[i];
  }
}

// Finance: the largest drawdown
//> drawdown prices=[25, 8, 21, 2, 29, 6, 4, 12, 16, 28, 8, 13] @width=12 => 25.0
export function drawdown(prices: array<f32>): f32 {
  let peak = prices[0];
  let worst: f32 = 0;
  for (let i = 0; i < prices.length; i++) {
    peak = max(peak, prices[i]);
    worst = max(worst, peak - prices[i]);
  }
  return worst;
}

// Audio: a FIR filter over interleaved channels
//> fir input=[4, -3, -1, -4, -1, 2, 0, -2, 2, -2] taps=[1, 2, -1] out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] frames=5
//|   channels=2 @width=10 => out=[4.0, -3.0, 7.0, -10.0, -7.0, -3.0, -1.0, 6.0, 3.0, -8.0]
export function fir(
  input: array<f32>,
  taps: array<f32>,
  out: array<f32>,
  frames: u32,
  channels: u32,
) {
  for (let f = 0; f < frames; f++) {
    for (let c = 0; c < channels; c++) {
      let sum: f32 = 0;
      for (let k = 0; k < taps.length && k <= f; k++)
        sum += taps[k] * input[(f - k) * channels + c];
      out[f * channels + c] = sum;
    }
  }
}

// Audio: normalise to a peak
//> normalise samples=[1, -8, 2, 4, 0] target=2 @width=5 => samples=[0.25, -2.0, 0.5, 1.0, 0.0]
export function normalise(samples: array<f32>, target: f32) {
  let peak: f32 = 0;
  for (const s of samples) if (abs(s) > peak) peak = abs(s);
  if (peak === 0) return;
  const gain = target / peak;
  for (let i = 0; i < samples.length; i++) samples[i] *= gain;
}

// Graphs: PageRank by edges
//> pageRank from=[0, 1, 2, 3, 0] to=[1, 2, 3, 0, 2] degree=[2, 1, 1, 1] rank=[0.25, 0.25, 0.25, 0.25] next=[0, 0,
//|   0, 0] rounds=3 @width=5 @tolerance=1e-6 => rank=[0.32676559686660767, 0.14375001192092896, 0.2659375071525574,
//|   0.263546884059906] next=[0.32676559686660767, 0.14375001192092896, 0.2659375071525574, 0.263546884059906]
export function pageRank(
  from: array<u32>,
  to: array<u32>,
  degree: array<u32>,
  rank: array<f32>,
  next: array<f32>,
  rounds: u32,
) {
  const n = rank.length;
  for (let round = 0; round < rounds; round++) {
    for (let v = 0; v < n; v++) next[v] = 0.15 / f32(n);
    for (let e = 0; e < from.length; e++)
      next[to[e]] += (0.85 * rank[from[e]]) / f32(degree[from[e]]);
    for (let v = 0; v < n; v++) rank[v] = next[v];
  }
}

// Graphs: Bellman-Ford until nothing changes
//> shortest from=[2, 1, 0, 0] to=[3, 2, 1, 3] cost=[1, 1, 1, 9] dist=[0, 99, 99, 99] next=[0, 0, 0, 0] @width=4 =>
//|   dist=[0, 1, 2, 3] next=[0, 1, 2, 3]
export function shortest(
  from: array<u32>,
  to: array<u32>,
  cost: array<i32>,
  dist: array<i32>,
  next: array<i32>,
) {
  let changed = true;
  while (changed) {
    changed = false;
    for (let v = 0; v < dist.length; v++) next[v] = dist[v];
    for (let e = 0; e < from.length; e++)
      next[to[e]] = min(next[to[e]], dist[from[e]] + cost[e]);
    for (let v = 0; v < dist.length; v++) {
      if (next[v] < dist[v]) {
        dist[v] = next[v];
        changed = true;
      }
    }
  }
}

// Genomics: count k-mers
//> kmers bases=[0, 1, 3, 1, 1, 0, 0, 1, 1, 1, 1, 2, 2, 1] counts=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
//|   k=2 @width=13 => counts=[1, 2, 0, 0, 1, 4, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0]
export function kmers(bases: array<u32>, counts: array<u32>, k: u32) {
  for (let i = 0; i + k <= bases.length; i++) {
    let code: u32 = 0;
    for (let j = 0; j < k; j++) code = (code << 2) | bases[i + j];
    counts[code]++;
  }
}

// Text: where a pattern occurs
//> occurrences text=[1, 2, 1, 2, 1, 3, 1, 2, 1] pattern=[1, 2, 1] found=[0, 0, 0, 0, 0] @width=7 => 3 found=[0, 2,
//|   6, 0, 0]
export function occurrences(
  text: array<u32>,
  pattern: array<u32>,
  found: array<u32>,
): u32 {
  let count: u32 = 0;
  for (let i = 0; i + pattern.length <= text.length; i++) {
    let matches = true;
    for (let j = 0; j < pattern.length; j++) {
      if (text[i + j] !== pattern[j]) {
        matches = false;
        break;
      }
    }
    if (matches) found[count++] = i;
  }
  return count;
}

// Rendering: the nearest sphere of each ray
//> trace rays=[{"origin": [0, 0, 0], "direction": [0, 0, 1]}, {"origin": [3, 0, 0], "direction": [0, 0, 1]},
//|   {"origin": [9, 0, 0], "direction": [0, 0, 1]}] spheres=[{"centre": [0, 0, 8], "radius": 1}, {"centre": [0, 0,
//|   4], "radius": 1}, {"centre": [3, 0, 2], "radius": 1}] hits=[7, 7, 7] @width=3 => hits=[1, 2, -1]
export function trace(
  rays: array<Ray>,
  spheres: array<Sphere>,
  hits: array<i32>,
) {
  for (let r = 0; r < rays.length; r++) {
    let nearest: f32 = 1e30;
    hits[r] = -1;
    for (let s = 0; s < spheres.length; s++) {
      const to = spheres[s].centre - rays[r].origin;
      const along = dot(to, rays[r].direction);
      if (
        along < 0 ||
        dot(to, to) - along * along > spheres[s].radius * spheres[s].radius
      ) continue;
      if (along < nearest) {
        nearest = along;
        hits[r] = i32(s);
      }
    }
  }
}

// Meshes: vertex normals
//> normals positions=[[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0]] indices=[0, 1, 2, 1, 3, 2] out=[[1, 1, 1], [1, 1,
//|   1], [1, 1, 1], [1, 1, 1]] @width=4 => out=[[0.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]
export function normals(
  positions: array<vec3>,
  indices: array<u32>,
  out: array<vec3>,
) {
  for (let v = 0; v < out.length; v++) out[v] = vec3(0, 0, 0);
  for (let t = 0; t < indices.length; t += 3) {
    const a = indices[t], b = indices[t + 1], c = indices[t + 2];
    const n = cross(positions[b] - positions[a], positions[c] - positions[a]);
    out[a] += n;
    out[b] += n;
    out[c] += n;
  }
  for (let v = 0; v < out.length; v++) out[v] = normalize(out[v]);
}

// Imaging: an integral image
//> integral image=[8, 3, 2, 3, 6, 4, 0, 5, 6, 2, 2, 4] w=4 h=3 @width=4 => image=[8, 11, 13, 16, 14, 21, 23, 31,
//|   20, 29, 33, 45]
export function integral(image: array<u32>, w: u32, h: u32) {
  for (let y = 0; y < h; y++)
    for (let x = 1; x < w; x++) image[y * w + x] += image[y * w + x - 1];
  for (let y = 1; y < h; y++)
    for (let x = 0; x < w; x++) image[y * w + x] += image[(y - 1) * w + x];
}

// Imaging: histogram equalisation
//> equalise pixels=[1, 5, 4, 9, 9, 0, 9, 5, 1, 4, 5, 4] bins=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] @width=256 => pixels=[63, 191, 127, 255, 255, 21, 255, 191, 63,
//|   127, 191, 127]
export function equalise(pixels: array<u32>, bins: array<u32>) {
  bins.fill(0);
  for (let i = 0; i < pixels.length; i++) bins[pixels[i]] += 1;
  for (let b = 1; b < 256; b++) bins[b] += bins[b - 1];
  for (let i = 0; i < pixels.length; i++)
    pixels[i] = (bins[pixels[i]] * 255) / pixels.length;
}

// Statistics: a least-squares line
//> fitLine xs=[0, 1, 2, 3] ys=[1, 3, 5, 7] @width=4 => [2.0, 1.0]
export function fitLine(xs: array<f32>, ys: array<f32>): vec2 {
  let sx: f32 = 0, sy: f32 = 0, sxx: f32 = 0, sxy: f32 = 0;
  const n = f32(xs.length);
  for (let i = 0; i < xs.length; i++) {
    sx += xs[i];
    sy += ys[i];
    sxx += xs[i] * xs[i];
    sxy += xs[i] * ys[i];
  }
  const slope = (n * sxy - sx * sy) / (n * sxx - sx * sx);
  return vec2(slope, (sy - slope * sx) / n);
}

// Linear algebra: LU without pivoting
//> lu a=[2, 1, 1, 4, 4, 3, 8, 8, 10] n=3 @width=4 => a=[2.0, 1.0, 1.0, 2.0, 2.0, 1.0, 4.0, 2.0, 4.0]
export function lu(a: array<f32>, n: u32) {
  for (let k = 0; k < n; k++) {
    for (let i = k + 1; i < n; i++) {
      a[i * n + k] /= a[k * n + k];
      for (let j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  }
}

// Compression: run starts
//> runs data=[4, 4, 1, 1, 1, 7, 4] starts=[0, 0, 0, 0, 0] values=[0, 0, 0, 0, 0] @width=7 => 4 starts=[0, 2, 5, 6,
//|   0] values=[4, 1, 7, 4, 0]
export function runs(
  data: array<u32>,
  starts: array<u32>,
  values: array<u32>,
): u32 {
  let n: u32 = 0;
  for (let i = 0; i < data.length; i++) {
    if (i === 0 || data[i] !== data[i - 1]) {
      starts[n] = i;
      values[n] = data[i];
      n++;
    }
  }
  return n;
}

// Geography: is a point in a polygon
//> contains polygon=[[0, 0], [4, 0], [4, 4], [0, 4]] p=[1, 2] @width=4 => true
export function contains(polygon: array<vec2>, p: vec2): bool {
  let inside = false;
  for (let i = 0; i < polygon.length; i++) {
    const a = polygon[i], b = polygon[(i + 1) % polygon.length];
    if (
      a.y > p.y !== b.y > p.y &&
      p.x < ((b.x - a.x) * (p.y - a.y)) / (b.y - a.y) + a.x
    ) inside = !inside;
  }
  return inside;
}

// Learning: max pooling over channels
//> maxPool x=[15, 10, 5, 15, 15, 5, 1, 8, 0, 11, 12, 0, 17, 13, 11, 12] y=[0, 0, 0, 0] channels=2 h=2 w=4 @width=4
//|   => y=[15.0, 15.0, 17.0, 12.0]
export function maxPool(
  x: array<f32>,
  y: array<f32>,
  channels: u32,
  h: u32,
  w: u32,
) {
  const oh = h / 2, ow = w / 2;
  for (let c = 0; c < channels; c++)
    for (let i = 0; i < oh; i++)
      for (let j = 0; j < ow; j++) {
        let best = x[(c * h + 2 * i) * w + 2 * j];
        for (let di = 0; di < 2; di++)
          for (let dj = 0; dj < 2; dj++)
            best = max(best, x[(c * h + 2 * i + di) * w + 2 * j + dj]);
        y[c * oh * ow + i * ow + j] = best;
      }
}

// Sorting: odd-even transposition
//> oddEven xs=[9, -9, 5, -8, -4, -3, -6, -2, 5] @width=4 => xs=[-9, -8, -6, -4, -3, -2, 5, 5, 9]
export function oddEven(xs: array<i32>) {
  const n = xs.length;
  for (let phase = 0; phase < n; phase++) {
    for (let i = phase % 2; i + 1 < n; i += 2) {
      if (xs[i] > xs[i + 1]) {
        const t = xs[i];
        xs[i] = xs[i + 1];
        xs[i + 1] = t;
      }
    }
  }
}

// Dynamic programming: the knapsack, with two rows
//> knapsack weights=[2, 3, 4] worth=[3, 4, 6] best=[0, 0, 0, 0, 0, 0, 0, 0] before=[0, 0, 0, 0, 0, 0, 0, 0]
//|   @width=8 => 10 best=[0, 0, 3, 4, 6, 7, 9, 10] before=[0, 0, 3, 4, 4, 7, 7, 7]
export function knapsack(
  weights: array<u32>,
  worth: array<u32>,
  best: array<u32>,
  before: array<u32>,
): u32 {
  for (let item = 0; item < weights.length; item++) {
    for (let c = 0; c < best.length; c++) before[c] = best[c];
    for (let c = weights[item]; c < best.length; c++)
      best[c] = max(before[c], before[c - weights[item]] + worth[item]);
  }
  return best[best.length - 1];
}

// Chemistry: the Lennard-Jones energy of all pairs
//> energy atoms=[[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 1]] @width=4 @tolerance=1e-6 => -0.5625114440917969
export function energy(atoms: array<vec3>): f32 {
  let total: f32 = 0;
  for (let i = 0; i < atoms.length; i++) {
    for (let j = i + 1; j < atoms.length; j++) {
      const r2 = dot(atoms[i] - atoms[j], atoms[i] - atoms[j]);
      const s6 = 1 / (r2 * r2 * r2);
      total += 4 * (s6 * s6 - s6);
    }
  }
  return total;
}
