"use typeshade";

const LANES: override<u32> = 2;

declare const cells: storage<array<u32>, "read_write">;

let ring: workgroup<array<u32, LANES>>;
let arrivals: workgroup<atomic<u32>>;
let calls: u32 = 10;

function neighbour(lane: u32, value: u32): u32 {
  ring[lane] = value;
  workgroupBarrier();
  return ring[(lane + 1) % LANES];
}

// The barrier is in the middle of an expression, whose first operand each invocation must keep.
//> rotate cells=[1, 2, 3, 4] @workgroups=[2] => cells=[12, 21, 34, 43]
//> rotate cells=[1, 2, 3, 4] @constants={"LANES": 4} => cells=[12, 23, 34, 41]
@compute([LANES])
export function rotate(id: builtin<"global_invocation_id">, lane: builtin<"local_invocation_index">): void {
  const own = cells[id.x];
  cells[id.x] = own * 10 + neighbour(lane, own);
}

// Workgroup memory restarts for each workgroup, and a module variable for each invocation.
//> restart cells=[0, 0, 0, 0, 0, 0] @workgroups=[2] => cells=[311, 311, 311, 311, 311, 311]
@compute([3])
export function restart(id: builtin<"global_invocation_id">): void {
  calls++;
  atomicAdd(arrivals, 100);
  workgroupBarrier();
  cells[id.x] = atomicLoad(arrivals) + calls;
}
