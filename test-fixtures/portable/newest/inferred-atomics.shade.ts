"use typeshade";

// Any atomic function makes its binding writable, `atomicLoad` too.
declare const keys: storage<array<u32>>;
declare const bins: storage<array<atomic<u32>>>;
declare const step: storage<array<atomic<u32>>>;

@compute([8])
export function tally(id: builtin<"global_invocation_id">) {
  atomicAdd(bins[keys[id.x] % 3], atomicLoad(step[0]));
}

//> tally keys=[0, 2, 2, 5, 3, 2, 7, 4] bins=[1, 0, 0] step=[5] @workgroups=[1] => bins=[11, 10, 20]
