"use typeshade";

const SCALE: f32 = 100.;

function snap(x: f32): f32 {
  return floor(x);
}

class Cell {
  id: f32 = -1.;
}

namespace Grid {
  export const SCALE: f32 = 4.;

  export class Cell {
    constructor(public col: f32, public row: f32) {}
    index(): f32 {
      return this.row * 8. + this.col;
    }
  }

  // `SCALE` and `Cell` are the namespace's; `snap` is the file's.
  export function locate(p: vec2): Cell {
    return new Cell(snap(p.x * SCALE), snap(p.y * SCALE));
  }

  export namespace Debug {
    export function pitch(): f32 {
      return SCALE * 2.;
    }
  }

  export function shadowed(): f32 {
    const SCALE = 7.;
    return SCALE + Debug.pitch();
  }
}

namespace Units.Length {
  export function toCentimetres(m: f32): f32;
  export function toCentimetres(m: f32): f32 {
    return m * SCALE;
  }
}

// The signatures are skipped; the implementation is the one function.
function brighten(c: f32): f32;
function brighten(c: f32, stops: f32): f32;
function brighten(c: f32, stops: f32 = 2.): f32 {
  return c * stops;
}

export function cellIndex(p: vec2): f32 {
  const c: Grid.Cell = Grid.locate(p);
  return c.index() + new Grid.Cell(0.5, 0.).index() + new Cell().id;
}

export function lookups(): vec4 {
  return vec4(SCALE, Grid.SCALE, Grid.shadowed(), Units.Length.toCentimetres(1.5));
}

export function overloaded(c: f32): vec2 {
  return vec2(brighten(c), brighten(c, 8.));
}

//> cellIndex p=[0.625, 1.25] => 41.5
//> lookups => [100, 4, 15, 150]
//> overloaded c=0.25 => [0.5, 2]
