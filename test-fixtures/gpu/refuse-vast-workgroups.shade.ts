"use typeshade";

@compute([1, 20000]) //: error workgroup-argument "no GPU takes an extent of 20000"
export function vast() {}
