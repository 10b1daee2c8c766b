"use typeshade";

import { hash32, uniform, xorshift32 } from "typeshade/random";

export { fillUniform, fillWords } from "typeshade/random";
export * from "typeshade/algorithms";

export function words(x: u32): vec2u {
  return vec2u(xorshift32(x), hash32(x));
}
//> words x=1 => [270369, 1753845952]
//> words x=4294967295 => [253983, 1734902346]

export function unit(word: u32): f32 {
  return uniform(word);
}
//> unit word=2147483648 => 0.5

//> fillWords out=[0, 0] seed=1 => out=[1753845952, 0]
//> fillUniform out=[9] seed=0 => out=[0]
//> sequence out=[0, 0, 0] start=1 step=0.5 => out=[1, 1.5, 2]
//> sub out=[0, 0] a=[5, 7] b=[1, 2] => out=[4, 5]
//> clipMap out=[0, 0, 0] x=[-5, 0.5, 5] lo=0 hi=1 => out=[0, 0.5, 1]
//> sigmoidMap out=[0, 0, 0] x=[-200, 0, 200] => out=[0, 0.5, 1] @tolerance=1e-6
//> tanhMap out=[0, 0] x=[-200, 0.5] => out=[-1, 0.46211716] @tolerance=1e-5
//> expm1Map out=[0, 0] x=[0.49, -2] => out=[0.63231622, -0.86466472] @tolerance=1e-6
//> expm1Map out=[0] x=[1e-20] => out=[1e-20]
//> log1pMap out=[0, 0] x=[-0.49, 3] => out=[-0.67334455, 1.38629436] @tolerance=1e-6
//> log1pMap out=[0] x=[1e-20] => out=[1e-20]
//> sum x=[1, 2, 3] => 6
//> maxAll x=[-3, -2] => -2
//> minAll x=[3, 2] => 2
//> sumAxis out=[0, 0, 0, 0] x=[1, 2, 3, 4, 5, 6, 7, 8] axis=2 inner=2 => out=[4, 6, 12, 14]
//> meanAxis out=[0, 0] x=[1, 3, 5, 7] axis=2 inner=1 => out=[2, 6]
//> prodAxis out=[0] x=[2, 3, 4] axis=3 inner=1 => out=[24]
//> minAxis out=[0, 0] x=[4, 1, 2, 3] axis=2 inner=2 => out=[2, 1]
//> argMaxAxis out=[0] x=[1, 7, 7, 2] axis=4 inner=1 => out=[1]
//> inclusiveScan out=[0, 0, 0, 0, 0] x=[1, 2, 3, 4, 5] sums=[9, 9] => out=[1, 3, 6, 10, 15] sums=[6, 9]
//> exclusiveScan out=[9, 9, 9] x=[1, 2, 3] sums=[9, 9, 9, 9] => out=[0, 1, 3] sums=[1, 2, 3, 0]
//> compact out=[9, 9, 9, 9] x=[1, 2, 3, 4] flags=[0, 1, 0, 1] offsets=[0, 0, 1, 1] => out=[2, 4, 0, 0]
//> histogram bins=[1, 0] x=[-5, 0.25, 0.5, 5] lo=0 hi=1 => bins=[3, 2]
