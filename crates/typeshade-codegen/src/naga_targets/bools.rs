//! The layout of `bool` in naga's SPIR-V.

use naga::{Handle, Module, ScalarKind, Type, TypeInner};
use rustc_hash::FxHashMap;

/// Gives each `bool` four bytes. naga gives it one, and writes those strides and offsets even for local variables.
/// NVIDIA's driver follows them while it stores whole words, so that neighbours overwrite each other.
pub fn widen_bools(module: &mut Module) {
    // For each type that holds a `bool`, its new size. A type comes after its parts.
    let mut sizes: FxHashMap<Handle<Type>, u32> = FxHashMap::default();
    let handles: Vec<_> = module.types.iter().map(|(handle, _)| handle).collect();
    for handle in handles {
        let mut ty = module.types[handle].clone();
        let size = match &mut ty.inner {
            TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Bool => 4,
            TypeInner::Vector { size, scalar } if scalar.kind == ScalarKind::Bool => {
                4 * u32::from(*size).next_power_of_two()
            }
            TypeInner::Array { base, stride, .. } if let Some(&element) = sizes.get(base) => {
                *stride = element;
                ty.inner.size(module.to_ctx())
            }
            TypeInner::Struct { members, span } if members.iter().any(|member| sizes.contains_key(&member.ty)) => {
                *span = 0;
                for member in members {
                    let size = sizes.get(&member.ty).copied();
                    let size = size.unwrap_or_else(|| module.types[member.ty].inner.size(module.to_ctx()));
                    // The largest alignment of any type, since no host sees this layout.
                    member.offset = *span;
                    *span += size.next_multiple_of(16);
                }
                *span
            }
            _ => continue,
        };
        sizes.insert(handle, size);
        if module.types.get(&ty).is_none() {
            module.types.replace(handle, ty);
        }
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn no_two_bools_share_a_word() {
        let source = "struct Marks { a: bool, b: vec3<bool>, rows: array<bool, 3>, weight: f32 }
            var<private> marks: array<Marks, 2>;";
        let mut module = naga::front::wgsl::parse_str(source).unwrap();
        widen_bools(&mut module);
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
        let layouts = module.types.iter().filter_map(|(_, ty)| match &ty.inner {
            TypeInner::Array { stride, .. } => Some(vec![*stride]),
            TypeInner::Struct { members, .. } => Some(members.iter().map(|member| member.offset).collect()),
            _ => None,
        });
        assert_eq!(layouts.collect::<Vec<_>>(), [vec![4], vec![0, 16, 32, 48], vec![64]]);
    }
}
