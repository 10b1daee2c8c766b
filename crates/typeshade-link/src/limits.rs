//! What keeps a generic function that instantiates itself from filling the memory.

use typeshade_sema::body::Mention;
use typeshade_sema::lower::FunctionRef;
use typeshade_sema::{Instance, Ty};

/// The most generic instances and copies for function arguments in one program.
pub const MAX_INSTANCES: usize = 10_000;

/// The most types that the type arguments of one instance may be written with.
pub const MAX_TYPE_SIZE: usize = 256;

pub fn is_generic(instance: &Instance) -> bool {
    !instance.type_args.is_empty() || instance.owner.as_ref().is_some_and(|class| !class.args.is_empty())
}

/// Whether the function counts towards [`MAX_INSTANCES`].
pub fn is_counted(function: &FunctionRef) -> bool {
    is_generic(&function.key.callee.instance) || !function.key.handed.is_empty()
}

pub fn instance_fits(instance: &Instance) -> bool {
    fits(&instance.type_args) && instance.owner.as_ref().is_none_or(|class| fits(&class.args))
}

pub fn mention_fits(mention: &Mention) -> bool {
    !matches!(mention, Mention::Struct(strukt) if !fits(&strukt.args))
}

/// Whether the types are within [`MAX_TYPE_SIZE`].
fn fits(types: &[Ty]) -> bool {
    let mut pending: Vec<&Ty> = types.iter().collect();
    for _ in 0..=MAX_TYPE_SIZE {
        let Some(ty) = pending.pop() else { return true };
        pending.extend(ty.parts());
    }
    false
}
