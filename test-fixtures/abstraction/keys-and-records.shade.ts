"use typeshade";

// Ids follow code-unit order ("Wood" < "clay" < "ore"), not the written order.
type Good = "ore" | "Wood" | "clay";
type SameGoods = "clay" | "ore" | "Wood";

enum Shift {
  Night = 2,
  Early = 0,
  Late = 1,
}

const PRICE: Record<Good, f32> = { clay: 2., ore: 8., Wood: 0.5 };

export function price(g: Good): f32 {
  return PRICE[g];
}

export function refinedInto(g: SameGoods): Good {
  switch (g) {
    case "ore":
      return "clay";
    case "clay":
      return "Wood";
    default:
      return g;
  }
}

export function mostStocked(stock: Record<Good, u32>): Good {
  let best: Good = "ore";
  if (stock.Wood > stock[best]) {
    best = "Wood";
  }
  return stock["clay"] > stock[best] ? "clay" : best;
}

export function afterTrade(stock: Record<Good, u32>, sold: Good, bought: Good): Record<Good, u32> {
  let next: Record<Good, u32> = { ore: stock.ore, clay: stock.clay, Wood: stock.Wood };
  if (sold !== bought) {
    next[sold] -= 2;
    next[bought] += 1;
  }
  return next;
}

export function wage(s: Shift, hours: f32): f32 {
  const rate: Record<Shift, f32> = { [Shift.Night]: 30., [Shift.Early]: 20., [Shift.Late]: 24. };
  return rate[s] * hours;
}

//> price g="ore" => 8
//> price g="Wood" => 0.5
//> price g="clay" => 2
//> refinedInto g="ore" => "clay"
//> refinedInto g="clay" => "Wood"
//> refinedInto g="Wood" => "Wood"
//> mostStocked stock={"ore": 5, "Wood": 2, "clay": 5} => "ore"
//> mostStocked stock={"ore": 1, "Wood": 4, "clay": 3} => "Wood"
//> mostStocked stock={"clay": 9, "ore": 1, "Wood": 4} => "clay"
//> afterTrade stock={"ore": 5, "Wood": 20, "clay": 40} sold="ore" bought="Wood" => {"ore": 3, "clay": 40, "Wood": 21}
//> afterTrade stock={"ore": 5, "Wood": 20, "clay": 40} sold="clay" bought="clay" => {"ore": 5, "clay": 40, "Wood": 20}
//> wage s=0 hours=2 => 40
//> wage s=2 hours=2 => 60
