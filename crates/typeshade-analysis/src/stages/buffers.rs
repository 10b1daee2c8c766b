//! The types that have no layout in a uniform or a storage buffer.

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, Rule};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Global, GlobalKind, Length, Module, Scalar, Type};

pub fn check(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    for global in module.globals.values() {
        let space = match global.kind {
            GlobalKind::Uniform(_) => Space::Uniform,
            GlobalKind::Storage(..) => Space::Storage,
            _ => continue,
        };
        diagnostics
            .extend(unsharable(global, space).or_else(|| (space == Space::Uniform).then(|| unpaddable(global))?));
    }
}

/// The path below `ty` to the first part that passes `test`, which is also told whether the part ends the buffer.
fn find(ty: &Type, test: &impl Fn(&Type, Position) -> bool) -> Option<String> {
    fn search<'t>(
        ty: &'t Type,
        position: Position,
        test: &impl Fn(&Type, Position) -> bool,
        seen: &mut FxHashSet<&'t Type>,
    ) -> Option<String> {
        match ty {
            _ if test(ty, position) => Some(String::new()),
            Type::Array(array) => Some(format!("[…]{}", search(&array.element, Position::Inside, test, seen)?)),
            Type::Struct(strukt) if seen.insert(ty) => strukt.fields.iter().enumerate().find_map(|(at, field)| {
                let is_last = position == Position::Whole && at + 1 == strukt.fields.len();
                let position = if is_last { Position::LastField } else { Position::Inside };
                search(&field.ty, position, test, seen).map(|rest| format!(".{}{rest}", field.name))
            }),
            _ => None,
        }
    }
    search(ty, Position::Whole, test, &mut FxHashSet::default())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Whole,
    LastField,
    Inside,
}

fn refusal(rule: Rule, global: &Global, path: &str, problem: &str, help: &str) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(rule, global.origin, format!("`{}{path}` {problem}", global.display_name));
    diagnostic.help(help);
    diagnostic
}

fn unsharable(global: &Global, space: Space) -> Option<Diagnostic> {
    let is_misplaced = |ty: &Type, position: Position| {
        ty.is_runtime_array() && (space == Space::Uniform || position == Position::Inside)
    };
    let (path, problem, help) = if let Some(path) = find(&global.ty, &|ty, _| ty.scalar() == Some(Scalar::Bool)) {
        (path, "holds a `bool`, which has no layout in a buffer", "store a `u32`, and compare it with 0")
    } else if space == Space::Uniform {
        let help = "give it a length, as in `array<T, 16>`, or make the binding a `storage`";
        (find(&global.ty, &is_misplaced)?, "is an array with no length, which a uniform cannot hold", help)
    } else {
        let help = "make it the last field of the binding's own struct, or give it a length";
        (find(&global.ty, &is_misplaced)?, "is an array with no length, so it must end its buffer", help)
    };
    Some(refusal(Rule::Layout, global, &path, problem, help))
}

/// Whether `ty` is an array whose elements lie further apart in a uniform than WGSL would put them.
fn needs_padding(ty: &Type) -> bool {
    let Type::Array(array) = ty else { return false };
    matches!(array.length, Length::Fixed(_)) && !layout::stride(&array.element, Space::Storage).is_multiple_of(16)
}

fn unpaddable(global: &Global) -> Option<Diagnostic> {
    let is_nested = |ty: &Type, _| matches!(ty, Type::Array(array) if needs_padding(&array.element));
    let (path, help) = if needs_padding(&global.ty) {
        (String::new(), "use `vec4` elements, make the array a field of a struct, or make the binding a `storage`")
    } else {
        (find(&global.ty, &is_nested)? + "[…]", "use one flat array, or make the binding a `storage`")
    };
    Some(refusal(Rule::Backend, global, &path, "needs its elements 16 bytes apart in a uniform", help))
}
