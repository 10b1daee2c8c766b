"use typeshade";

interface Settings {
  rounds: u32;
}

declare const settings: uniform<Settings>;
declare const photo: texture_2d<f32>;
declare const linearly: sampler;
declare const tickets: storage<atomic<u32>, "read_write">;

let slots: workgroup<array<u32, 4>>;
let visits = 0;

function wait(): void {
  workgroupBarrier(); //: error uniformity "can differ"
}

@compute([4])
export function throughHelper(lane: builtin<"local_invocation_index">): void {
  wait();
  if (lane > 1) wait();
}

function waitIf(flag: bool): void {
  if (flag) storageBarrier(); //: error uniformity
}

@compute([4])
export function throughArgument(lane: builtin<"local_invocation_index">): void {
  waitIf(true);
  waitIf(lane === 0);
}

@compute([4])
export function onSecondTrip(lane: builtin<"local_invocation_index">): void {
  let late: u32 = 0;
  let later: u32 = 0;
  for (let k: u32 = 0; k < 4; k++) {
    if (later === 0) workgroupBarrier(); //: error uniformity
    later = late;
    late = lane;
  }
}

@compute([4])
export function aboveContinue(lane: builtin<"local_invocation_index">): void {
  for (let k: u32 = 0; k < 4; k++) {
    workgroupBarrier(); //: error uniformity
    if (k === lane) continue;
    slots[k] = 1;
  }
}

@compute([4])
export function countedByDivergentLoop(lane: builtin<"local_invocation_index">): void {
  let trips: u32 = 0;
  while (trips < 4) {
    trips++;
    if (lane === 2) break;
  }
  if (trips > 2) workgroupBarrier(); //: error uniformity
}

@compute([4])
export function afterSwitchBreak(lane: builtin<"local_invocation_index">): void {
  switch (settings.rounds) {
    case 1:
      if (lane === 0) break;
      workgroupBarrier(); //: error uniformity
      break;
    default:
      workgroupBarrier();
  }
  workgroupBarrier();
}

@compute([4])
export function throughElement(lane: builtin<"local_invocation_index">): void {
  const marks = array<u32, 4>();
  marks[lane] = 1;
  if (marks[0] === 1) workgroupBarrier(); //: error uniformity
}

function copyInto(target: array<u32, 1>, value: u32): void {
  target[0] = value;
}

@compute([4])
export function throughWrittenArgument(lane: builtin<"local_invocation_index">): void {
  const box = array<u32, 1>();
  copyInto(box, lane);
  if (box[0] === 1) workgroupBarrier(); //: error uniformity
}

function hasRounds(): bool {
  return settings.rounds > 0;
}

@compute([4])
export function underUnknownBranch(): void {
  if (hasRounds()) workgroupBarrier(); //: error uniformity "not known"
}

@compute([4])
export function onAtomicResult(): void {
  if (atomicAdd(tickets, 1) === 0) storageBarrier(); //: error uniformity
}

@compute([4])
export function ownElement(lane: builtin<"local_invocation_index">): void {
  slots[0] = workgroupUniformLoad(slots[lane]); //: error uniformity "argument"
}

@compute([4])
export function someLanes(lane: builtin<"local_invocation_index">): void {
  if (lane < 2) slots[lane] = subgroupAdd(lane); //: error uniformity
}

@fragment
export function onModuleVariable(at: builtin<"position">): vec4 {
  if (visits > 0) {
    visits += 1;
    return textureSample(photo, linearly, at.xy * f32(visits)); //: error uniformity "textureSampleLevel"
  }
  return vec4(0);
}

function visited(): f32 {
  visits += 1;
  return f32(visits);
}

@fragment
export function inMatrixArm(at: builtin<"position">): vec4 {
  const turn = at.x > 1 ? mat2(dpdx(at.xy * visited()), at.xy) : mat2(); //: error uniformity
  return vec4(turn[0], turn[1]);
}
