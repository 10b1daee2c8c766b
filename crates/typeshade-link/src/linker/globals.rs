//! The globals of a module: their order, their slots, and which static fields are variables.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_diagnostics::{Diagnostic, FileId, Rule};
use typeshade_ir::{self as ir, ExprKind, GlobalId, GlobalKind, OrderedMap, OrderedSet, Slot};

use super::{Linker, order};
use typeshade_sema::lower::{LoweredGlobal, global_id};
use typeshade_sema::{DefId, decl};

type Globals = OrderedMap<GlobalId, Arc<ir::Global>>;

impl<'db> Linker<'db> {
    /// Resources come first, by slot. Each of the others follows those that it reads.
    pub(super) fn ordered_globals(&mut self, files: &OrderedSet<FileId>, written: &FxHashSet<GlobalId>) -> Globals {
        let mut kept: Vec<(DefId, &LoweredGlobal)> =
            self.globals.iter().filter_map(|(&def, &lowered)| Some((def, lowered?))).collect();
        kept.sort_by_cached_key(|(_, lowered)| order::position(self.db, files, lowered.global.origin));
        let mut globals = self.assign_slots(&kept);
        let mut path = OrderedSet::default();
        for (def, _) in kept {
            self.place_global(def, written, &mut path, &mut globals);
        }
        globals
    }

    fn assign_slots(&mut self, kept: &[(DefId, &LoweredGlobal)]) -> Globals {
        let mut resources = Globals::default();
        let mut holders: FxHashMap<Slot, &ir::Global> = FxHashMap::default();
        let mut next = 0;
        for &(def, lowered) in kept {
            let writable = self.program.setting.writable.apply(self.db, global_id(def), &lowered.global);
            let mut global = writable.unwrap_or_else(|| ir::Global::clone(&lowered.global));
            let (GlobalKind::Uniform(slot) | GlobalKind::Storage(slot, _) | GlobalKind::Handle(slot)) =
                &mut global.kind
            else {
                continue;
            };
            if !matches!(lowered.kind, decl::GlobalKind::Uniform(Some(_)) | decl::GlobalKind::Storage(Some(_), _)) {
                slot.binding = next;
            }
            if slot.group == 0 {
                next = next.max(slot.binding.saturating_add(1));
            }
            if let Some(holder) = holders.insert(*slot, &lowered.global) {
                let (Slot { group, binding }, name) = (*slot, &global.name);
                let message = format!("`{name}` and `{}` are both at group {group}, binding {binding}", holder.name);
                Diagnostic::push(&mut self.diagnostics, Rule::DuplicateName, global.origin, message)
                    .label(holder.origin, "this resource has the slot")
                    .help("name a free slot, or name none and take the next one");
            }
            resources.insert(global_id(def), Arc::new(global));
        }
        resources.sort_by_cached_key(|_, global| global.slot());
        resources
    }

    /// Adds a global after those that it reads. `path` holds the ones that wait for it.
    fn place_global(
        &mut self,
        def: DefId,
        written: &FxHashSet<GlobalId>,
        path: &mut OrderedSet<DefId>,
        placed: &mut Globals,
    ) {
        let id = global_id(def);
        let Some(&Some(lowered)) = self.globals.get(&def).filter(|_| !placed.contains_key(&id)) else { return };
        let mut global = lowered.global.clone();
        path.insert(def);
        for &read in &lowered.uses.globals {
            if path.contains(&read) {
                self.report_cycle(&global, path);
                set_initializer(&mut global, |init| _ = init.take());
                continue;
            }
            self.place_global(read, written, path, placed);
            // An initializer sees the value that a written static starts from.
            if let Some(GlobalKind::Private(Some(start))) = placed.get(&global_id(read)).map(|it| &it.kind) {
                set_initializer(&mut global, |init| {
                    init.rewrite(&mut |expr| {
                        if expr.kind == ExprKind::Global(global_id(read)) {
                            *expr = start.clone();
                        }
                    });
                });
            }
        }
        path.pop();
        if let GlobalKind::Constant(start) = &global.kind
            && lowered.may_be_written
            && written.contains(&id)
        {
            Arc::make_mut(&mut global).kind = GlobalKind::Private(Some(start.clone()));
        }
        placed.insert(id, global);
    }

    fn report_cycle(&mut self, global: &ir::Global, path: &OrderedSet<DefId>) {
        let is_on_path = |it: &Diagnostic| it.is_error() && path.iter().any(|def| def.anchor == it.at.anchor);
        if !self.diagnostics.iter().any(is_on_path) {
            let message = format!("the value of `{}` depends on itself", global.display_name);
            Diagnostic::push(&mut self.diagnostics, Rule::InvalidConstant, global.origin, message)
                .help("give one of the constants of the cycle a value that needs none of the others");
        }
    }
}

fn set_initializer(global: &mut Arc<ir::Global>, change: impl FnOnce(&mut ir::Expr)) {
    if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &mut Arc::make_mut(global).kind {
        change(init);
    }
}
