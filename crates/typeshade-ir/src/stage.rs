//! The built-in values that stages receive and give.

use crate::{Scalar, Stage, Type};

#[derive(Debug)]
pub struct StageValue {
    pub name: &'static str,
    /// `None` for `clip_distances`, whose length the author writes.
    pub ty: Option<Type>,
    pub input_of: &'static [Stage],
    pub output_of: &'static [Stage],
}

const fn value(name: &'static str, ty: Type, input_of: &'static [Stage], output_of: &'static [Stage]) -> StageValue {
    StageValue { name, ty: Some(ty), input_of, output_of }
}

const VERTEX: &[Stage] = &[Stage::Vertex];
const FRAGMENT: &[Stage] = &[Stage::Fragment];
const COMPUTE: &[Stage] = &[Stage::Compute];
const COMPUTE_OR_FRAGMENT: &[Stage] = &[Stage::Compute, Stage::Fragment];
const ID: Type = Type::Vector(Scalar::U32, 3);

pub static STAGE_VALUES: [StageValue; 18] = [
    value("vertex_index", Type::U32, VERTEX, &[]),
    value("instance_index", Type::U32, VERTEX, &[]),
    value("position", Type::Vector(Scalar::F32, 4), FRAGMENT, VERTEX),
    StageValue { name: "clip_distances", ty: None, input_of: &[], output_of: VERTEX },
    value("front_facing", Type::BOOL, FRAGMENT, &[]),
    value("sample_index", Type::U32, FRAGMENT, &[]),
    value("primitive_index", Type::U32, FRAGMENT, &[]),
    value("sample_mask", Type::U32, FRAGMENT, FRAGMENT),
    value("frag_depth", Type::F32, &[], FRAGMENT),
    value("global_invocation_id", ID, COMPUTE, &[]),
    value("local_invocation_id", ID, COMPUTE, &[]),
    value("workgroup_id", ID, COMPUTE, &[]),
    value("num_workgroups", ID, COMPUTE, &[]),
    value("local_invocation_index", Type::U32, COMPUTE, &[]),
    value("subgroup_id", Type::U32, COMPUTE, &[]),
    value("num_subgroups", Type::U32, COMPUTE, &[]),
    value("subgroup_invocation_id", Type::U32, COMPUTE_OR_FRAGMENT, &[]),
    value("subgroup_size", Type::U32, COMPUTE_OR_FRAGMENT, &[]),
];

impl StageValue {
    pub fn named(name: &str) -> Option<&'static Self> {
        STAGE_VALUES.iter().find(|value| value.name == name)
    }
}

impl Stage {
    /// The name of its decorator, and of its attribute in WGSL.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }
}
