"use typeshade";

interface Tally { counts: array<u32, 2>; total: u32 }

// A write outside lands on no other element.
export function countKeys(keys: array<u32>, bins: array<u32>) {
  for (const key of keys) bins[key] += 1;
}

export function oneHot(picks: array<u32>, out: array<vec3>) {
  for (let i = 0; i < picks.length; i++) {
    let lanes: array<f32, 3> = [0., 0., 0.];
    lanes[picks[i]] = 1.;
    out[i] = vec3(lanes[0], lanes[1], lanes[2]);
  }
}

export function vote(picks: array<u32>, tallies: array<Tally>) {
  for (let i = 0; i < picks.length; i++) tallies[i].counts[picks[i]] += 1;
}

//> countKeys keys=[0, 7, 1, 3, 4294967295] bins=[0, 0, 0] => bins=[1, 1, 0]
//> oneHot picks=[1, 3, 1000] out=[[9, 9, 9], [9, 9, 9], [9, 9, 9]] => out=[[0, 1, 0], [0, 0, 0], [0, 0, 0]]
//> vote picks=[1, 2, 5]
//|   tallies=[{"counts": [0, 0], "total": 7}, {"counts": [0, 0], "total": 7}, {"counts": [0, 0], "total": 7}]
//|   => tallies=[{"counts": [0, 1], "total": 7}, {"counts": [0, 0], "total": 7}, {"counts": [0, 0], "total": 7}]
