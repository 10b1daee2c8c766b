"use typeshade";

// An assignment finds its object first. If its value replaces that object, the write goes to the old one.

class Shelf {
  slots: array<u32, 2> = [1, 2];
  restock(): u32 {
    this.slots = [5, 6];
    return 9;
  }
}

export function replaced(): u32 {
  const shelf = new Shelf();
  shelf.slots[1] = shelf.restock();
  return shelf.slots[1];
}
//> replaced => 6
