"use typeshade";

enum Terrain {
  Road,
  Grass,
  Swamp = 5,
  Water,
  Pit = -2,
  Ledge,
}

const enum Can {
  Walk = 1 << 0,
  Swim = 1 << 1,
  Fly = 1 << 2,
  Cross = Swim | Fly,
}

enum Slot {
  Head,
  Body,
  Feet,
  Count,
}

export function numbering(): array<i32, 6> {
  return [Terrain.Road, Terrain.Grass, Terrain.Swamp, Terrain.Water, Terrain.Pit, Terrain.Ledge];
}

export function stepCost(t: Terrain, abilities: i32): f32 {
  switch (t) {
    case Terrain.Road:
      return 1.;
    case Terrain.Grass:
    case Terrain.Ledge:
      return 1.5;
    case Terrain.Water:
      return (abilities & Can.Cross) !== 0 ? 2. : 99.;
    default:
      return 4.;
  }
}

export function terrainAt(height: f32): Terrain {
  if (height < 0.) {
    return Terrain.Water;
  }
  return height < 1. ? Terrain.Swamp : Terrain.Grass;
}

// A member is an i32 constant: it bounds a loop and indexes an array.
export function armour(pieces: array<f32, 3>): f32 {
  let total = 0.;
  for (let s = 0; s < Slot.Count; s++) {
    total += pieces[s];
  }
  return total + pieces[Slot.Body];
}

//> numbering => [0, 1, 5, 6, -2, -1]
//> stepCost t=0 abilities=1 => 1
//> stepCost t=-1 abilities=1 => 1.5
//> stepCost t=6 abilities=1 => 99
//> stepCost t=6 abilities=5 => 2
//> stepCost t=5 abilities=7 => 4
//> terrainAt height=-1 => 6
//> terrainAt height=0.5 => 5
//> terrainAt height=3 => 1
//> armour pieces=[1, 10, 100] => 121
