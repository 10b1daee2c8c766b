"use typeshade";

// A helper's write to an element is the loop's write, and the loop stays independent.
class Plant {
  size: f32;
  days: u32;
}

function grow(plant: Plant, rain: f32) {
  plant.size += plant.size * rain;
  plant.days++;
}

export function water(plants: array<Plant>, rain: f32) {
  for (let i = 0; i < plants.length; i++) grow(plants[i], rain);
}

export function prune(plants: array<Plant>, limit: f32) {
  for (const plant of plants) {
    if (plant.size > limit) plant.size = limit / 2;
  }
}

// On a kernel's array the withdrawn mark changes nothing.
export function sizes(@inout out: array<f32>, plants: array<Plant>) {
  for (let i = 0; i < out.length; i++) out[i] = plants[i].size * 2;
}

//> water plants=[{"size": 2, "days": 0}, {"size": 8, "days": 9}, {"size": 0, "days": 1}] rain=0.25
//|   => plants=[{"size": 2.5, "days": 1}, {"size": 10, "days": 10}, {"size": 0, "days": 2}]
//> prune plants=[{"size": 2, "days": 0}, {"size": 8, "days": 9}, {"size": 5, "days": 1}] limit=5 @tolerance=1e-05
//|   => plants=[{"size": 2, "days": 0}, {"size": 2.5, "days": 9}, {"size": 5, "days": 1}]
//> sizes out=[0, 0] plants=[{"size": 1.5, "days": 0}, {"size": 8, "days": 9}] => out=[3, 16]
