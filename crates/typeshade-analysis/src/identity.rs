//! Which values JavaScript gives an identity.

use typeshade_ir::Type;

/// The `T` of `T | undefined`.
pub fn optional_payload(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Struct(strukt) if strukt.origin.is_generated() => match &strukt.fields[..] {
            [value, present, ..] if value.name == "value" && present.name == "present" => Some(&value.ty),
            _ => None,
        },
        _ => None,
    }
}

/// Whether JavaScript would give it an identity. An optional has that of its payload.
pub fn is_object(ty: &Type) -> bool {
    optional_payload(ty).unwrap_or(ty).is_object()
}
