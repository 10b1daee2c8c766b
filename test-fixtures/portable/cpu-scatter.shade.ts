"use typeshade";

// Only an integer array may be combined at any index.
export function massByCell(cells: array<u32>, masses: array<f32>, grid: array<f32>) {
  for (let i: u32 = 0; i < cells.length; i++) { //: warning write-own-element
    grid[cells[i]] += masses[i];
  }
}

// A plain store beside the scatter.
export function countOrReset(keys: array<u32>, flags: array<u32>, counts: array<u32>) {
  for (let i: u32 = 0; i < keys.length; i++) { //: warning write-own-element
    if (flags[i] === 0) {
      counts[keys[i]] += 1;
    } else {
      counts[keys[i]] = 0;
    }
  }
}

// Two operators on one array: the order would show.
export function addThenMask(keys: array<u32>, counts: array<u32>) {
  for (let i: u32 = 0; i < keys.length; i++) { //: warning write-own-element
    counts[keys[i]] += 3;
    counts[keys[i]] ^= i;
  }
}

// The counts are read while other iterations add to them.
export function snapshotFirstBin(keys: array<u32>, counts: array<u32>, out: array<u32>) {
  for (let i: u32 = 0; i < keys.length; i++) { //: warning read-own-element
    counts[keys[i]] += 1;
    out[i] = counts[0];
  }
}

//> massByCell cells=[1, 0, 1, 1] masses=[0.5, 2, 0.25, 4] grid=[10, 0, 7] @tier="cpu" => grid=[12, 4.75, 7]
//> countOrReset keys=[0, 0, 0, 1] flags=[0, 1, 0, 0] counts=[5, 5] @tier="cpu" => counts=[1, 6]
//> addThenMask keys=[0, 1, 0, 0] counts=[0, 0] @tier="cpu" => counts=[4, 2]
//> snapshotFirstBin keys=[0, 1, 0] counts=[0, 0] out=[9, 9, 9] @tier="cpu" => counts=[2, 1] out=[1, 1, 2]
