//! Values that are too large for a browser's shader compilers, on any device.

use rustc_hash::FxHashSet;
use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::{Lost, Tier, Verdicts};
use typeshade_diagnostics::Span;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{FunctionId, GlobalKind, LocalKind, Type};

/// Tint takes a variable up to this size, and ANGLE only below it.
const VARIABLE_BYTES: u64 = 65_536;
/// The most that Tint takes in a struct.
const FIELDS: usize = 16_383;

pub(super) fn judge(analysis: &Analysis, id: FunctionId, verdicts: &mut Verdicts) {
    let Analysis { module, effects, .. } = analysis;
    let mut judge = Judge { verdicts, seen: FxHashSet::default() };
    for global in effects[id].globals.iter().map(|used| &module[used.id]) {
        judge.fields(&global.ty, global.origin);
        if matches!(global.kind, GlobalKind::Private(_)) {
            judge.variable(&global.name, &global.ty, global.origin);
        }
    }
    for function in effects.reachable([id]).into_iter().map(|id| &module[id]) {
        for local in function.locals.iter().filter(|local| local.ty.is_object()) {
            judge.fields(&local.ty, local.origin);
            if local.kind != LocalKind::Param && !local.is_hidden {
                judge.variable(&local.name, &local.ty, local.origin);
            }
        }
    }
}

struct Judge<'a> {
    verdicts: &'a mut Verdicts,
    seen: FxHashSet<&'a Type>,
}

impl<'a> Judge<'a> {
    fn fields(&mut self, ty: &'a Type, at: Span) {
        match ty {
            Type::Array(array) => self.fields(&array.element, at),
            Type::Struct(strukt) if strukt.fields.len() > FIELDS => {
                let reason =
                    format!("`{ty}` has {} fields, and a WGSL struct has at most {FIELDS}", strukt.fields.len());
                self.verdicts.require(Tier::WebGpu, Err(Lost { reason, at }));
            }
            Type::Struct(strukt) if self.seen.insert(ty) => {
                strukt.fields.iter().for_each(|field| self.fields(&field.ty, at));
            }
            _ => {}
        }
    }

    fn variable(&mut self, name: &str, ty: &Type, at: Span) {
        let bytes = layout::size(ty, Space::Storage);
        for (tier, most) in [(Tier::WebGpu, VARIABLE_BYTES), (Tier::WebGl2, VARIABLE_BYTES - 1)] {
            if bytes > most {
                let reason =
                    format!("`{name}` takes {bytes} bytes, and a variable outside a buffer has at most {most}");
                self.verdicts.require(tier, Err(Lost { reason, at }));
            }
        }
    }
}
