"use typeshade";

// WebGL takes structs four deep. A buffer's are only offsets, so they may go deeper.

interface Leaf { weight: f32; }
interface Twig { leaf: Leaf; }
interface Branch { twig: Twig; }
interface Tree { branch: Branch; }
interface Wood { tree: Tree; }

declare const given: uniform<Tree>;
declare const wood: storage<Wood, "read_write">;

@compute([1])
export function plant() { //: tiers +webgl2
  wood.tree = structuredClone(given);
  wood.tree.branch.twig.leaf.weight += 1.;
}
//> plant given={"branch": {"twig": {"leaf": {"weight": 2}}}} wood={"tree": {"branch": {"twig": {"leaf": {"weight": 0}}}}}
//|   => wood={"tree": {"branch": {"twig": {"leaf": {"weight": 3}}}}}

@compute([1])
export function copyWhole() { //: tiers -webgl2 "nests structs"
  const copy = structuredClone(wood);
  copy.tree.branch.twig.leaf.weight += 1.;
  wood.tree.branch.twig.leaf.weight = copy.tree.branch.twig.leaf.weight;
}
