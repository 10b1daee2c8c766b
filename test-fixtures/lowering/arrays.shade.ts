"use typeshade";

interface Cell {
  n: i32;
}

const ONES = fill<f32, 20>(1.);

export function searches(xs: array<i32, 4>): vec4i {
  return vec4i(xs.findIndex((x) => x > 2), xs.findLastIndex((x, i) => x > i), xs.lastIndexOf(1), xs.indexOf(9));
}
//> searches xs=[1, 5, 1, 3] => [1, 1, 2, -1]

export function findsNan(xs: array<f32, 2>, v: f32): vec2i {
  return vec2i(i32(xs.includes(v)), xs.indexOf(v));
}
//> findsNan xs=[1, "NaN"] v="NaN" => [1, -1] @tier="cpu"
//> findsNan xs=[1, 2] v=2 => [1, 1]

// The element parameter names the element, beside the array's own name.
export function elementIsNamed(): vec2i {
  const cells: array<Cell, 2> = [{ n: 1 }, { n: 2 }];
  cells.forEach((cell, i) => {
    cell.n *= 10;
    cells[i].n += cell.n;
  });
  return vec2i(cells[0].n, cells[1].n);
}
//> elementIsNamed => [20, 40]

export function earlyReturns(xs: array<i32, 4>): vec3i {
  let total: i32 = 0;
  xs.forEach((x) => {
    if (x < 0) {
      return;
    }
    total += x;
  });
  const square = xs.findIndex((x) => {
    for (let root = 0; root <= x; root++) {
      if (root * root === x) {
        return true;
      }
    }
    return false;
  });
  const signs = xs.map((x) => {
    switch (x) {
      case 3:
        return 100;
    }
    return sign(x);
  });
  return vec3i(total, square, sum(signs));
}
//> earlyReturns xs=[3, -2, 9, 4] => [16, 2, 101]

// Assigning a parameter changes neither the array nor the loop.
export function assignedParameters(xs: array<i32, 3>): vec2i {
  const total = xs.reduce((acc: i32, x, i) => {
    i *= 10;
    x += i;
    acc += x;
    return acc;
  }, 0);
  return vec2i(total, xs[2]);
}
//> assignedParameters xs=[1, 2, 3] => [36, 3]

export function objectAccumulator(xs: array<i32, 3>): vec2i {
  const start: Cell = { n: 100 };
  const end = xs.reduce((cell, x) => {
    cell.n += x;
    return cell;
  }, start);
  return vec2i(start.n, end.n);
}
//> objectAccumulator xs=[1, 2, 3] => [106, 106]

export function nested(xs: array<f32, 3>): f32 {
  return xs.map((x) => xs.reduce((acc, y) => acc + x * y, 0.)).reduce((a, b) => a + b);
}
//> nested xs=[1, 2, 3] => 36

export function inLoopCondition(): i32 {
  const xs: array<i32, 2> = [3, 1];
  let trips: i32 = 0;
  while (xs.some((x) => x > trips)) {
    trips++;
  }
  return trips;
}
//> inLoopCondition => 3

function isNegative(x: f32): bool {
  return x < 0.;
}

export function freeFunctions(xs: array<f32, 2>): vec4 {
  const products = zip(xs, xs, (a, b) => a * b + 1.);
  const flags = f32(any(xs, isNegative)) + 2. * f32(all(xs, isNegative)) + 4. * f32(none(xs, isNegative));
  return vec4(sum(products), flags, sum(ONES), sum(fill<f32, 40>(xs[1])));
}
//> freeFunctions xs=[-1, 2] => [7, 1, 20, 80]

export function copiesAreDistinct(): vec4i {
  const cell: Cell = { n: 1 };
  const few = fill<Cell, 2>(cell);
  const many = fill<Cell, 20>(cell);
  few[0].n = 2;
  many[0].n = 3;
  const numbers: array<i32, 2> = [4, 4];
  const copy = numbers.slice();
  numbers.fill(5);
  return vec4i(cell.n, few[1].n, many[1].n, copy[1] * numbers[0]);
}
//> copiesAreDistinct => [1, 1, 1, 20]
