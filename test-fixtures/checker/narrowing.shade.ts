"use typeshade";

class Slot {
  held?: f32;
  clear(): void {
    this.held = undefined;
  }
  peek(): f32 {
    return this.held ?? 0.;
  }
}

function kept(slot: Slot, other: Slot | undefined, limit: f32 | null): f32 {
  if (slot.held === undefined || limit === null) return 0.;
  let total = slot.peek() + slot.held;
  for (let i = 0; i < 3; i++) total += slot.held;
  const capped = (x: f32) => min(x, limit);
  if (other?.held !== undefined) total += other.held;
  return capped(total);
}

function lostToAMethod(slot: Slot): f32 {
  if (slot.held === undefined) return 0.;
  slot.clear();
  return slot.held; //: error type-mismatch "may be `undefined`"
}

function lostToASecondName(slot: Slot): f32 {
  const same = slot;
  if (slot.held === undefined) return 0.;
  same.held = undefined;
  return slot.held; //: error type-mismatch
}

function lostToALaterTrip(start: f32): f32 {
  let last: f32 | undefined = start;
  let total = 0.;
  for (let i = 0; i < 3; i++) {
    total += last; //: error type-mismatch
    last = undefined;
  }
  return total;
}

function lostToAClosure(start: f32): f32 {
  let last: f32 | undefined = start;
  const forget = () => {
    last = undefined;
  };
  forget();
  return last; //: error type-mismatch
}
