"use typeshade";

// The same spellings as a binding's type, and as the last field of its struct.
class Log {
  offset: u32;
  entries: u32[];
}

declare const levels: storage<readonly f32[]>;
declare const gains: storage<ReadonlyArray<f32>>;
declare const mixed: storage<Array<f32>, "read_write">;
declare const log: storage<Log, "read_write">;

@compute([4])
export function blend(id: builtin<"global_invocation_id">) {
  if (id.x >= levels.length) return;
  mixed[id.x] = levels[id.x] * gains[id.x];
  log.entries[id.x] = log.offset + log.entries.length * id.x;
}

//> blend levels=[1, 2, 3] gains=[4, 0.5, -1] mixed=[9, 9, 9, 9] log={"offset": 10, "entries": [0, 0, 0, 0]}
//|   @workgroups=[1] => mixed=[4, 1.0, -3, 9] log={"offset": 10, "entries": [10, 14, 18, 0]}
