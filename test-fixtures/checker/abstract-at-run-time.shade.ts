"use typeshade";

abstract class Tool {
  size: f32 = 0.;
  abstract area(): f32;
  abstract get weight(): f32;
  static sized<C extends Tool>(this: { new (): C }, size: f32): C {
    const made = new this();
    made.size = size;
    return made;
  }
  static unitSize(): f32 {
    return this.sized(1.).size;
  }
  static standard(): f32 {
    return 2.;
  }
}

export function built(): f32 {
  const direct = Tool.sized(Tool.standard()).size; //: error class-member "runs `new this()`"
  return direct + Tool.unitSize(); //: error class-member "runs `new this()`"
}

function cost(tool: Tool): f32 {
  const area = tool.area(); //: error class-member "`area` is abstract in `Tool`"
  return area * tool.weight; //: error class-member "`weight` is abstract in `Tool`"
}
