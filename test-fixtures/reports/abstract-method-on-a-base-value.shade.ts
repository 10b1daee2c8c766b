"use typeshade";
// Calling an abstract method on a value of the abstract type is a mistake at the call, not a fault of the compiler.

abstract class Shape {
  scale: f32 = 1.;
  abstract area(): f32;
}
class Tile extends Shape { area(): f32 { return this.scale * this.scale; } }
function cost(shape: Shape): f32 {
  return shape.area() * 2.; //: error class-member
}
export function tileArea(): f32 { return new Tile().area(); }
