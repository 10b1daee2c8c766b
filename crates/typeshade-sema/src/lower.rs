//! From the typed IR to the core IR.

use typeshade_ir as ir;

use crate::{Db, DefId, Instance, Ty};

/// The id of an instance that takes no function.
pub fn function_id(instance: &Instance) -> ir::FunctionId {
    ir::FunctionId(ir::fingerprint(instance))
}

/// The id of a module constant, a module variable, a resource, an override or a static field.
pub fn global_id(def: DefId) -> ir::GlobalId {
    ir::GlobalId(ir::fingerprint(&def))
}

/// The form that a type has in the core IR.
pub fn lower_type(_db: &dyn Db, _ty: &Ty) -> ir::Type {
    todo!()
}
