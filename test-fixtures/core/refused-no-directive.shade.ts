export function area(r: number): number { return r * r * unknownFactor; } //: error missing-directive
