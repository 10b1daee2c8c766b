//! The sizes in `@compute([x, y, z])` and `@workgroup_size([n])`.

use typeshade_diagnostics::{Diagnostic, Rule, Span, TextRange};
use typeshade_syntax::ast::{DeclKind, Decorator, ExprId, ExprKind, Item};

use crate::db::declaration;
use crate::decl::{self, GlobalKind};
use crate::scope::{self, DefKind, Symbol};
use crate::{Database, DefId, Ty};

/// WebGPU's default limits. Those on x and y equal the one on their product.
const MAX_INVOCATIONS: u64 = 256;
const MAX_DEPTH: u64 = 64;

/// Far beyond any device, and the most that naga takes.
const MAX_EXTENT: u32 = 16_384;

const DEFAULT_SIZE: [Extent; 3] = [Extent::Fixed(64), Extent::Fixed(1), Extent::Fixed(1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Fixed(u32),
    Override(DefId),
}

/// The overrides that an entry's workgroup size names. The module must hold them.
pub fn extent_overrides(db: &Database, entry: DefId) -> Vec<DefId> {
    let named = |extent: Extent| if let Extent::Override(def) = extent { Some(def) } else { None };
    of_entry(db, entry, &mut Vec::new()).into_iter().filter_map(named).collect()
}

/// The extent of a kernel function's `@workgroup_size`, with the decorator's span.
pub fn kernel_workgroup_size(db: &Database, function: DefId) -> Option<(u32, Span)> {
    of_kernel(db, function, &mut Vec::new())
}

/// All ones outside compute.
pub fn of_entry(db: &Database, def: DefId, diagnostics: &mut Vec<Diagnostic>) -> [Extent; 3] {
    let compute = declaration(db, def).and_then(|(item, decl)| Some((item, decl.decorator("compute")?)));
    match compute {
        Some((item, decorator)) if decorator.args.as_ref().is_some_and(|args| !args.is_empty()) => {
            size(db, def, item, decorator, diagnostics).unwrap_or(DEFAULT_SIZE)
        }
        Some(_) => DEFAULT_SIZE,
        None => [Extent::Fixed(1); 3],
    }
}

pub fn of_kernel(db: &Database, def: DefId, diagnostics: &mut Vec<Diagnostic>) -> Option<(u32, Span)> {
    let (item, decl) = declaration(db, def)?;
    let decorator = decl.decorator("workgroup_size")?;
    let [Extent::Fixed(extent), ..] = size(db, def, item, decorator, diagnostics)? else { return None };
    Some((extent, def.span(decorator.range)))
}

fn size(
    db: &Database,
    def: DefId,
    item: &Item,
    decorator: &Decorator,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<[Extent; 3]> {
    let is_kernel = decorator.name.text == "workgroup_size";
    let mut refuse = |range: TextRange, message: String, help: &str| {
        Diagnostic::push(diagnostics, Rule::WorkgroupArgument, def.span(range), message).help(help);
        None
    };
    let written = match decorator.args.as_deref() {
        Some(&[list]) if let ExprKind::List(extents) = &item[item.bare(list)].kind => extents.as_ref(),
        Some(&[list]) if item[list].kind == ExprKind::Missing => return None,
        _ => &[],
    };
    if is_kernel && written.len() != 1 {
        let message = "`@workgroup_size` takes a list of one extent".into();
        return refuse(decorator.range, message, "write it as `@workgroup_size([64])`");
    } else if !(1..=3).contains(&written.len()) {
        let message = "`@compute` takes a list of one to three extents".into();
        return refuse(decorator.range, message, "write it as `@compute([64])` or `@compute([8, 8])`");
    }
    let mut size = [Extent::Fixed(1); 3];
    for (slot, &expr) in size.iter_mut().zip(written) {
        let symbol = scope::lookup_path(db, def, expr);
        let global = if let Some(Symbol::Def(def, DefKind::Variable)) = symbol {
            Some((def, decl::global(db, def)))
        } else {
            None
        };
        *slot = match (global, positive(db, def, expr)) {
            (_, Some(extent)) if extent > MAX_EXTENT => {
                let help = "this is the size of one workgroup: make it 256 or less, and dispatch more of them";
                return refuse(item[expr].range, format!("no GPU takes an extent of {extent}"), help);
            }
            (_, Some(extent)) => Extent::Fixed(extent),
            (Some((def, global)), _) if global.kind == GlobalKind::Override && global.ty == Ty::U32 && !is_kernel => {
                Extent::Override(def)
            }
            (Some((_, global)), _) if global.kind == GlobalKind::Refused || global.ty.is_error() => return None,
            _ if symbol == Some(Symbol::Refused) || item[expr].kind == ExprKind::Missing => return None,
            _ => {
                let help = if is_kernel {
                    "write a literal or an integer module constant; the host cannot set it"
                } else {
                    "write a literal, an integer module constant or an `override<u32>`"
                };
                return refuse(item[expr].range, "an extent must be a constant whole number, 1 or more".into(), help);
            }
        };
    }
    diagnostics.extend(over_limit(db, size, def.span(decorator.range)));
    Some(size)
}

fn positive(db: &Database, within: DefId, expr: ExprId) -> Option<u32> {
    u32::try_from(decl::integer_constant(db, within, expr)?).ok().filter(|&extent| extent > 0)
}

fn over_limit(db: &Database, size: [Extent; 3], at: Span) -> Option<Diagnostic> {
    let default = |def: DefId| match declaration(db, def)?.1.kind {
        DeclKind::Variable { init: Some(init), .. } => positive(db, def, init),
        _ => None,
    };
    let size = size.map(|extent| match extent {
        Extent::Fixed(extent) => u64::from(extent),
        Extent::Override(def) => u64::from(default(def).unwrap_or(1)),
    });
    let total = size.into_iter().fold(1, u64::saturating_mul);
    let message = if total > MAX_INVOCATIONS {
        format!("the workgroup has {total} invocations, and WebGPU allows {MAX_INVOCATIONS} by default")
    } else if size[2] > MAX_DEPTH {
        format!("the workgroup is {} deep, and WebGPU allows {MAX_DEPTH} by default", size[2])
    } else {
        return None;
    };
    let mut diagnostic = Diagnostic::new(Rule::WorkgroupShape, at, message);
    diagnostic.help("make it smaller, or have the host ask the device for higher limits");
    Some(diagnostic)
}
