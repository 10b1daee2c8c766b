"use typeshade";
// A vector is a value, and is read before an index that replaces it.

let heading = vec2i(1, 2);
function turn(): i32 { heading = vec2i(8, 9); return 1; }
export function lane(): i32 { return heading[turn()]; }

//> lane => 2
