"use typeshade";

interface Light {
  on: bool;
}

interface Scene {
  lights: array<Light, 2>;
}

interface Tail {
  count: u32;
  items: array<f32>;
}

interface Wrapper {
  tail: Tail;
}

declare const scene: storage<Scene>; //: error layout "scene.lights[…].on"
declare const tail: storage<Tail>;
declare const wrapper: storage<Wrapper>; //: error layout "wrapper.tail.items"
declare const uniformTail: uniform<Tail>; //: error layout
declare const weights: uniform<array<f32, 4>>; //: error backend "16 bytes"
declare const normals: uniform<array<vec3, 4>>;
