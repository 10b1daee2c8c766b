"use typeshade";

// In each function JavaScript shows a write through a second holder, and a copy would not.
class Cell {
  charge: f32 = 0;
}

class Pack {
  constructor(public cell: Cell) {}
}

declare const fixedCell: uniform<Cell>;

function charge(cell: Cell): void {
  cell.charge += 1;
}

function chargeThenRead(written: Cell, read: Cell): f32 {
  written.charge = 5;
  return read.charge;
}

export function storedInElement(): f32 {
  const cell = new Cell();
  const cells: array<Cell, 2> = [new Cell(), new Cell()];
  cells[0] = cell;
  cell.charge = 5; //: error shared-copy
  return cells[0].charge;
}

export function storedByConstructor(): f32 {
  const cell = new Cell();
  const pack = new Pack(cell);
  pack.cell.charge = 5; //: error shared-copy
  return cell.charge;
}

export function listedTwice(): f32 {
  const cell = new Cell();
  const cells: array<Cell, 2> = [cell, cell];
  charge(cells[0]); //: error shared-copy
  return cells[1].charge;
}

export function chosenAtRunTime(first: bool): f32 {
  const left = new Cell();
  const right = new Cell();
  const either = first ? left : right;
  either.charge = 5; //: error shared-copy
  return left.charge;
}

export function shallowSlice(): f32 {
  const cells: array<Cell, 2> = [new Cell(), new Cell()];
  const others = cells.slice();
  others[1].charge = 5; //: error shared-copy
  return cells[1].charge;
}

function sometimesTheCallers(cell: Cell, fresh: bool): void {
  if (fresh) cell = new Cell();
  cell.charge = 5; //: error shared-copy
}

export function passedTwice(): f32 {
  const cell = new Cell();
  return chargeThenRead(cell, cell); //: error reference-alias
}

export function intoUniform(): void {
  charge(fixedCell); //: error read-only-write
}
