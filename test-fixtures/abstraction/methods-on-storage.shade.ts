"use typeshade";

// One changing method on a storage element and on a local; one reading method on a uniform.
class Stock {
  level: f32;
  orders: u32;

  draw(amount: f32): f32 {
    const given = min(amount, this.level);
    this.level -= given;
    this.orders += 1;
    return given;
  }
}

class Policy {
  demand: f32;
  reserve: f32;

  wanted(shop: u32): f32 {
    return this.demand * f32(shop + 1);
  }
}

declare const policy: uniform<Policy>;
declare const shops: storage<array<Stock>, "read_write">;
declare const served: storage<array<f32>, "read_write">;

@compute([4])
export function serve(@builtin("global_invocation_id") gid: vec3u) {
  if (gid.x >= shops.length) {
    return;
  }
  const backup = new Stock();
  backup.level = policy.reserve;
  const want = policy.wanted(gid.x);
  const local = shops[gid.x].draw(want);
  served[gid.x] = local + backup.draw(want - local);
}

//> serve policy={"demand": 2, "reserve": 1.5} shops=[{"level": 10, "orders": 0}, {"level": 3, "orders": 4},
//|   {"level": 0, "orders": 1}, {"level": 8, "orders": 0}, {"level": 9, "orders": 7}] served=[0, 0, 0, 0, 0]
//|   @workgroups=[2] => shops=[{"level": 8, "orders": 1}, {"level": 0, "orders": 5}, {"level": 0, "orders": 2},
//|   {"level": 0, "orders": 1}, {"level": 0, "orders": 8}] served=[2, 4, 1.5, 8, 10]
