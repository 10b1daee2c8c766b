"use typeshade";

interface Band {
  gain: f32;
}

interface Filter {
  taps: array<f32, 3>;
  first: Band;
  bias: f32;
  bands: array<Band, 2>;
  turns: array<mat3x2, 2>;
}

interface Rack {
  level: f32;
  filters: array<Filter, 1>;
}

declare const rack: uniform<Rack>;
declare const out: storage<array<f32>, "read_write">;

function total(taps: array<f32, 3>): f32 {
  let sum: f32 = 0;
  for (const tap of taps) sum += tap;
  return sum;
}

function spread(filter: Filter): f32 {
  return filter.bands[1].gain - filter.bands[0].gain + filter.taps[2];
}

//> read out=[0, 0, 0, 0, 0, 0] rack={"level": 1, "filters": [{"taps": [2, 3, 4], "first": {"gain": 5}, "bias": 6,
//|   "bands": [{"gain": 7}, {"gain": 10}], "turns": [[0, 0, 0, 0, 0, 0], [1, 2, 3, 4, 5, 11]]}]}
//|   => out=[3, 9, 56, 7, 11, 1]
@compute([1])
export function read(@builtin("local_invocation_index") zero: u32): void {
  const filter = rack.filters[zero];
  out[0] = filter.taps[zero + 1];
  out[1] = total(filter.taps);
  out[2] = filter.first.gain * 10 + filter.bias;
  out[3] = spread(filter);
  out[4] = filter.turns[1][2].y;
  out[5] = rack.level;
}
