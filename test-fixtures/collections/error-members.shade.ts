"use typeshade";

type Suit = "clubs" | "hearts";

export function removeAll(ids: array<u32>, seen: Set<u32>) {
  for (const id of ids) {
    seen.delete(id); //: error collection-use
  }
}

export function startOver(ids: array<u32>, m: Map<u32, f32>) {
  m.clear(); //: error collection-use
}

export function addOutsideLoop(ids: array<u32>, seen: Set<u32>) {
  seen.add(ids.length); //: error collection-use
}

export function walk(out: array<u32>, seen: Set<u32>) {
  for (const id of seen) {} //: error collection-use
}

export function secondName(ids: array<u32>, seen: Set<u32>) {
  const same = seen; //: error collection-use
}

export function addToMap(ids: array<u32>, m: Map<u32, f32>) {
  for (const id of ids) {
    m.add(id); //: error collection-use
  }
}

// Keys and values are not converted.
export function floatAsKey(xs: array<f32>, seen: Set<u32>) {
  for (const x of xs) {
    seen.add(x); //: error type-mismatch
  }
}

export function integerAsValue(ids: array<u32>, m: Map<u32, f32>) {
  for (const id of ids) {
    m.set(id, id); //: error type-mismatch
  }
}

export function notAMember(ids: array<u32>, seen: Set<Suit>) {
  for (const id of ids) {
    seen.add("spades"); //: error type-mismatch
  }
}
