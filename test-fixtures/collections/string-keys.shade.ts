"use typeshade";

type Terrain = "water" | "sand" | "grass" | "Rock";

function terrainAt(height: f32): Terrain {
  if (height < 0.) {
    return "water";
  }
  if (height < 1.) {
    return "sand";
  }
  return height < 10. ? "grass" : "Rock";
}

// The ids follow the sorted strings, but the caller sees strings in insertion order.
export function terrains(heights: array<f32>, seen: Set<Terrain>): u32 {
  for (const h of heights) {
    seen.add(terrainAt(h));
  }
  return seen.size;
}

export function travelCost(heights: array<f32>, costs: Map<Terrain, f32>, out: array<f32>) {
  for (let i: u32 = 0; i < heights.length; i++) {
    const t = terrainAt(heights[i]);
    out[i] = costs.has(t) ? costs.get(t)! : 100.;
  }
}

// A string key is a value and a parameter too.
export function borders(heights: array<f32>, ignored: Terrain, follows: Map<Terrain, Terrain>) {
  for (let i: u32 = 1; i < heights.length; i++) {
    const before = terrainAt(heights[i - 1]);
    const after = terrainAt(heights[i]);
    if (before !== after && after !== ignored) {
      follows.set(before, after);
    }
  }
}

//> terrains heights=[5, -1, 5, 20] seen=[] => 3 seen=["grass", "water", "Rock"]
//> terrains heights=[0.5, 20, -1] seen=["water", "grass"] => 4 seen=["water", "grass", "sand", "Rock"]
//> travelCost heights=[-1, 0.5, 5, 20] costs=[["sand", 2], ["Rock", 7.5], ["grass", 1]] out=[0, 0, 0, 0]
//|   => out=[100, 2, 1, 7.5]
//> borders heights=[-1, 0.5, 5, 20, 5, -1, 5] ignored="water" follows=[["Rock", "Rock"]]
//|   => follows=[["Rock", "grass"], ["water", "grass"], ["sand", "grass"], ["grass", "Rock"]]
