//! Hover on a type or a field: where its bytes lie in a buffer.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::count;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{StructType, Type};
use typeshade_sema::db::declaration;
use typeshade_sema::lower::lower_type;
use typeshade_sema::{DefId, Ty, decl};

use super::table;

const MOST_ROWS: usize = 32;

/// One field in a buffer.
#[derive(PartialEq)]
struct Place {
    offset: u64,
    size: u64,
    align: u64,
    /// Between its end and the next field, or the end of the struct.
    padding: u64,
}

pub fn of_type(snapshot: &Snapshot, def: DefId) -> Option<String> {
    let ty = storable(snapshot, &decl::declared_type(snapshot.db(), def))?;
    let measure = |space| {
        let least = if ty.contains(&Type::is_runtime_array) { "at least " } else { "" };
        format!("size {least}{}, alignment {}", bytes(layout::size(&ty, space)), layout::align(&ty, space))
    };
    let mut text = in_both_spaces(measure);
    if let Type::Struct(strukt) = &ty
        && !strukt.fields.is_empty()
    {
        let mut rows = Vec::new();
        for (field, place) in strukt.fields.iter().zip(places(&ty, strukt, Space::Storage)).take(MOST_ROWS) {
            let [offset, size, align] = [place.offset, place.size, place.align].map(|number| number.to_string());
            rows.push([offset, size, align, format!("`{}: {}`", field.name, field.ty)]);
            if place.padding > 0 {
                let start = place.offset.saturating_add(place.size);
                rows.push([start.to_string(), place.padding.to_string(), String::new(), "*padding*".to_owned()]);
            }
        }
        if strukt.fields.len() > MOST_ROWS {
            rows.push(["", "", "", "…"].map(str::to_owned));
        }
        text += &format!("\n\n{}", table(["Offset", "Size", "Align", "In storage"], rows));
    }
    Some(text)
}

pub fn of_field(snapshot: &Snapshot, def: DefId) -> Option<String> {
    let db = snapshot.db();
    let (_, field) = declaration(db, def).filter(|(_, field)| !field.modifiers.is_static)?;
    let owner = decl::declared_type(db, def.sibling(field.parent?));
    let ty = storable(snapshot, &owner)?;
    let (Ty::Struct(name), Type::Struct(strukt)) = (&owner, &ty) else { return None };
    let index = decl::fields(db, name).iter().position(|it| it.name == field.name.text)?;
    Some(in_both_spaces(|space| {
        let Place { offset, size, align, padding } = places(&ty, strukt, space)[index];
        let padding = if padding > 0 { format!(", then {} of padding", bytes(padding)) } else { String::new() };
        format!("offset {offset}, size {}, alignment {align}{padding}", bytes(size))
    }))
}

/// `None` for a type that has no layout, or none before it gets its type arguments.
fn storable(snapshot: &Snapshot, ty: &Ty) -> Option<Type> {
    let has_no_bytes = |part: &Type| {
        matches!(part, Type::Invalid | Type::Void | Type::Texture(_) | Type::Sampler { .. } | Type::Collection(_))
    };
    Some(lower_type(snapshot.db(), ty)).filter(|ty| !ty.contains(&has_no_bytes))
}

fn in_both_spaces(describe: impl Fn(Space) -> String) -> String {
    match [Space::Storage, Space::Uniform].map(describe) {
        [storage, uniform] if storage == uniform => format!("In a buffer: {storage}."),
        [storage, uniform] => format!("In storage: {storage}. In a uniform: {uniform}."),
    }
}

fn places(ty: &Type, strukt: &StructType, space: Space) -> Vec<Place> {
    let offsets = layout::offsets(strukt, space);
    let ends = offsets.iter().skip(1).copied().chain([layout::size(ty, space)]);
    let place = |((field, &offset), end): ((&typeshade_ir::Field, &u64), u64)| {
        let (size, align) = (layout::size(&field.ty, space), layout::align(&field.ty, space));
        Place { offset, size, align, padding: end.saturating_sub(offset.saturating_add(size)) }
    };
    strukt.fields.iter().zip(&offsets).zip(ends).map(place).collect()
}

fn bytes(number: u64) -> String {
    count(number as usize, "byte")
}
