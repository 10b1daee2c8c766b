"use typeshade";

import { Account, interest } from "./bank.shade.ts";
import { Audit, entries } from "./audit.shade.ts";

export const RATE: f32 = 0.25;

export function year(start: f32): vec4 {
  const a = new Account(start);
  a.credit(interest(a.balance));
  a.credit(4.);
  return vec4(a.balance, Audit.moved, f32(entries), Audit.largest(a));
}

//> year start=80 => [104, 24, 2, 104]
//> year start=-8 => [-6, 2, 2, 2]
