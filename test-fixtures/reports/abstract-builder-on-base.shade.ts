"use typeshade";
// `new this()` reached through the abstract class itself builds an abstract object.

abstract class Tool {
  size: f32 = 0.;
  static sized<C extends Tool>(this: { new (): C }, size: f32): C {
    const made = new this();
    made.size = size;
    return made;
  }
}
export function span(size: f32): f32 {
  return Tool.sized(size).size; //: error class-member
}
