"use typeshade";

// Where every assignment copies, the object pass refuses a write that nothing could ever see.

class Gauge {
  level: f32 = 0.;
  raise(): Gauge {
    this.level += 1.;
    return this;
  }
}

function made(): Gauge {
  return new Gauge();
}

export function intoAResult() {
  made().raise(); //: error class-member "the result of `made`, which nothing keeps"
}

export function insideAnExpression(): f32 {
  let gauge = new Gauge();
  return gauge.raise().raise().level + 1.; //: error class-member "inside a larger expression"
}

export function intoAParameter(gauge: Gauge) {
  gauge.raise(); //: error class-member "`Gauge.raise` writes into the parameter `gauge`"
}
