//! Lanes that hand each other values with no barrier.

use typeshade_ir::build::{Operand, assign, builtin, construct, when};
use typeshade_ir::{Builtin, Expr, GlobalKind, Scalar, Type};

use crate::plan::unit::{EntryBuilder, Unit};

pub fn can_shuffle(ty: &Type) -> bool {
    match ty {
        Type::Struct(strukt) => strukt.fields.iter().all(|field| can_shuffle(&field.ty)),
        Type::Scalar(scalar) | Type::Vector(scalar, _) => matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32),
        _ => false,
    }
}

/// A number for each lane of the workgroup, with consecutive ones in a subgroup; and the size of a subgroup.
///
/// WebGPU does not say which invocations make a subgroup, so each subgroup draws its own number.
pub fn numbered(entry: &mut EntryBuilder, unit: &mut Unit) -> (Expr, Expr) {
    let (member, size) = (entry.input("member", "subgroup_invocation_id"), entry.input("members", "subgroup_size"));
    let drawn = unit.add_global("subgroups", Type::Atomic(Scalar::U32), GlobalKind::Workgroup);
    let code = &mut entry.code;
    let subgroup = code.variable("subgroup", 0);
    code.push(when(
        (&member).equals(0),
        [assign(&subgroup, builtin(Builtin::AtomicAdd, Type::U32, [drawn, 1.expr()]))],
    ));
    let first = builtin(Builtin::SubgroupBroadcastFirst, Type::U32, [subgroup]).times(&size);
    (code.constant("number", first.plus(member)), size)
}

/// The `value` of the lane that is `distance` above.
pub fn shuffled_down(value: Expr, distance: &Expr) -> Expr {
    match value.ty.clone() {
        Type::Struct(strukt) => {
            let fields =
                (0..strukt.fields.len() as u32).map(|field| shuffled_down(value.clone().field(field), distance));
            construct(value.ty.clone(), fields)
        }
        ty => builtin(Builtin::SubgroupShuffleDown, ty, [value, distance.clone()]),
    }
}
