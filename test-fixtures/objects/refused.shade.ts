"use typeshade";

// Each way in which the object pass refuses a program, since no code without a heap could do what JavaScript does.

interface Cell {
  heat: f32;
  mass: f32;
}

interface Pair {
  left: Cell;
  right: Cell;
}

class Gauge {
  level: f32 = 0.;
  apply(change: (level: f32) => f32): void {
    this.level = change(this.level);
  }
}

interface Panel {
  gauge: Gauge;
  gain: f32;
}

declare const frozen: uniform<Cell>;
let kept: Cell;
let steps: u32 = 0;

function warm(cell: Cell) {
  cell.heat += 1.;
}

export function secondHolder(): f32 {
  const cell: Cell = { heat: 1., mass: 1. };
  const pair: Pair = { left: cell, right: { heat: 0., mass: 0. } };
  cell.heat = 2.; //: error shared-copy "the other holder is read here"
  return pair.left.heat;
}

export function outlivedByAVariable() {
  const cell: Cell = { heat: 1., mass: 1. };
  kept = cell;
  cell.heat = 2.; //: error shared-copy "`kept`, which misses it, outlives the function"
}

function sometimesAnother(cell: Cell, isFresh: bool) {
  if (isFresh) cell = { heat: 0., mass: 0. };
  cell.heat = 3.; //: error shared-copy "`cell` is assigned on some paths only"
}

export function callsSometimesAnother(isFresh: bool): f32 {
  const cell: Cell = { heat: 1., mass: 1. };
  sometimesAnother(cell, isFresh);
  return cell.heat;
}

// Only the host calls it, and a host's arguments are copies.
export function hostOnly(cell: Cell): f32 {
  const pair: Pair = { left: cell, right: { heat: 0., mass: 0. } };
  pair.left.heat = 2.;
  return pair.left.heat;
}

export function alsoCalled(cell: Cell): f32 {
  const pair: Pair = { left: cell, right: { heat: 0., mass: 0. } };
  pair.left.heat = 2.; //: error shared-copy "`cell`, which misses it, outlives the function"
  return pair.left.heat;
}

export function callsIt(): f32 {
  return alsoCalled({ heat: 1., mass: 1. });
}

function heatThenRead(first: Cell, second: Cell): f32 {
  first.heat = 3.;
  return second.heat;
}

export function oneObjectTwice(): f32 {
  const cell: Cell = { heat: 1., mass: 1. };
  return heatThenRead(cell, cell); //: error reference-alias "both as `first` and as `second`"
}

function heatThenReadKept(cell: Cell): f32 {
  cell.heat = 3.;
  return kept.heat;
}

export function alsoByName(): f32 {
  return heatThenReadKept(kept); //: error reference-alias "by its name"
}

export function partOfACapture(): f32 {
  const panel: Panel = { gauge: new Gauge(), gain: 2. };
  panel.gauge.apply((level) => level + panel.gain); //: error unsupported "a part of `panel`"
  return panel.gauge.level;
}

export function writesAUniform() {
  warm(frozen); //: error read-only-write "`warm` writes into `frozen`"
}

function step(): u32 {
  steps += 1;
  return steps;
}

export function writesInACondition(): u32 {
  let sum: u32 = 0;
  while (step() + 1 < 9) sum += 1; //: error loop-bound "`step` writes a variable"
  return sum;
}
