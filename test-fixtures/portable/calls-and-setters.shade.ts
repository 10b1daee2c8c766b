"use typeshade";

class Dial {
  level: f32 = 0.;
  get percent(): f32 {
    return this.level * 4.;
  }
  set percent(p: f32) {
    this.level = p * 0.25;
  }
  bump(by: f32): void {
    this.level += by;
  }
}

//> set out=[0, 0] => out=[3, 3]
export function set(out: array<f32>) { //: tiers +webgpu
  const dial = new Dial();
  (dial).percent = 8.;
  dial /* (of 4) */.percent += 3.;
  dial.percent++;
  for (let i = 0; i < out.length; i++) out[i] = dial.level;
}

export function called(out: array<f32>) { //: tiers -webgpu
  const dial = new Dial();
  dial /* = */.bump(2.);
  for (let i = 0; i < out.length; i++) out[i] = dial.level; //: warning kernel-shape
}
