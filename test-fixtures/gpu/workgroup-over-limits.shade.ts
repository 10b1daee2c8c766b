"use typeshade";

// These compile, but only a device with raised limits runs the ones with a warning.
declare const marks: storage<array<u32>, "read_write">;

@compute([16, 16]) export function atTheLimit(): void { marks[0] = 1; }

@compute([2, 2, 64]) export function deepest(): void { marks[1] = 1; }

@compute([32, 16]) export function tooMany(): void { marks[2] = 1; } //: warning workgroup-shape

@compute([1, 1, 128]) export function tooDeep(): void { marks[3] = 1; } //: warning workgroup-shape

@compute([512]) export function tooWide(): void { marks[4] = 1; } //: warning workgroup-shape
