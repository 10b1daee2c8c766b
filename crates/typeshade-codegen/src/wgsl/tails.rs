//! The length of a struct's runtime-sized last field.
//!
//! `arrayLength` counts what fits in the buffer, and WebGPU binds no buffer smaller than the struct with one element
//! and its padding. So a short field has no buffer of its own length. A plan's driver gives a buffer of the struct's
//! size plus the elements, and the shader takes off as many as fit in the struct's size.

use typeshade_ir::build;
use typeshade_ir::build::Operand;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Builtin, Expr, ExprKind, Module, Type};

use crate::tree;

/// Run it when no runtime-sized array is an argument.
pub fn discount_padding(module: &mut Module) {
    if !module.globals.values().any(|global| has_tail(&global.ty)) {
        return;
    }
    tree::each_body(module, |_, body| {
        build::rewrite(body, |expr| {
            if let ExprKind::Builtin(Builtin::ArrayLength, arguments) = &expr.kind
                && let Some(spare) = spare_elements(&arguments[0])
            {
                *expr = expr.take().minus(spare);
            }
        });
    });
}

fn has_tail(ty: &Type) -> bool {
    matches!(ty, Type::Struct(strukt) if strukt.fields.last().is_some_and(|last| last.ty.is_runtime_array()))
}

/// `None` unless `array` is such a field.
fn spare_elements(array: &Expr) -> Option<u32> {
    let holder = &array.whole().filter(|_| array.ty.is_runtime_array())?.ty;
    let Type::Struct(strukt) = holder else { return None };
    let room = layout::size(holder, Space::Storage) - layout::offsets(strukt, Space::Storage).last()?;
    u32::try_from(room / layout::stride(&array.ty.element()?, Space::Storage)).ok()
}
