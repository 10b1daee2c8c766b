//! The order in which a module holds its files' declarations, and the names that they keep.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use typeshade_diagnostics::{Diagnostic, FileId, Rule, Span};
use typeshade_ir::{self as ir, Builtin, ExprKind, GlobalKind, Node, OrderedMap, OrderedSet};
use typeshade_sema::{Database, db, lower, scope};
use typeshade_syntax::ast::DeclKind;

use super::Linker;
use crate::items;

/// The file that an alias stands for.
pub(super) fn alias_target(db: &Database, file: FileId) -> Option<FileId> {
    let [only] = db::tree(db, file).items.as_slice() else { return None };
    let &[root] = only.item.roots.as_slice() else { return None };
    let declaration = &only.item[root];
    let target = scope::imported_file(db, file, &declaration.name.text);
    target.filter(|_| declaration.kind == DeclKind::ExportAll { alias: None })
}

/// The root, and then each imported file, depth first.
pub(super) fn emit_order(db: &Database, root: FileId) -> OrderedSet<FileId> {
    let mut files = OrderedSet::default();
    let mut pending = vec![root];
    while let Some(file) = pending.pop() {
        if files.insert(file) {
            pending.extend(items::imported_files(db, file).rev());
        }
    }
    files
}

/// Where a declaration stands in the emit order.
pub(super) fn position(db: &Database, files: &OrderedSet<FileId>, origin: Span) -> (Option<usize>, u32) {
    (files.get_index_of(&origin.anchor.file), db::locate(db, origin).range.start)
}

/// A name that the module gives to one of its declarations.
struct Claimant<'a> {
    name: &'a SmolStr,
    origin: Span,
    /// What it is, if the host knows it by this name.
    fixed_as: Option<&'static str>,
    owner: Result<ir::FunctionId, ir::GlobalId>,
}

impl Linker<'_> {
    pub(super) fn ordered_functions(
        &self,
        files: &OrderedSet<FileId>,
    ) -> OrderedMap<ir::FunctionId, Arc<ir::Function>> {
        let mut functions: OrderedMap<_, _> =
            self.functions.iter().map(|(&id, reached)| (id, reached.lowered.function.clone())).collect();
        functions.sort_by_cached_key(|_, function| position(self.db, files, function.origin));
        functions
    }

    /// Renames a declaration whose name another file has taken, and refuses two that must both keep one name.
    pub(super) fn settle_names(&mut self, files: &OrderedSet<FileId>, module: &mut ir::Module) {
        if files.len() == 1 {
            return;
        }
        let mut claimants = claimants(module);
        claimants.sort_by_key(|it| (it.fixed_as.is_none(), files.get_index_of(&it.origin.anchor.file)));
        let mut taken: FxHashSet<SmolStr> = claimants.iter().map(|it| it.name.clone()).collect();
        let mut first_of: FxHashMap<&SmolStr, Span> = FxHashMap::default();
        let mut renamed = Vec::new();
        for Claimant { name, origin, fixed_as, owner } in claimants {
            let file = origin.anchor.file;
            let first = *first_of.entry(name).or_insert(origin);
            let stem = |file| db::stem(self.db, file);
            match fixed_as {
                Some(kind) if first.anchor.file != file => {
                    let (here, there) = (stem(file), stem(first.anchor.file));
                    let message = format!("the {kind} `{name}` of `{here}` has the name of a declaration of `{there}`");
                    Diagnostic::push(&mut self.diagnostics, Rule::DuplicateName, origin, message)
                        .label(first, "the same program holds this one")
                        .help("a host finds entries, bindings and overrides by name, so rename one of the two");
                }
                None if first.anchor.file != file || hides_builtin(module, name, file) => {
                    let plain = format_smolstr!("{}_{name}", lower::identifier(stem(file)));
                    let numbered = (2..).map(|number| format_smolstr!("{plain}_{number}"));
                    let mut names = std::iter::once(plain.clone()).chain(numbered);
                    renamed.extend(names.find(|name| taken.insert(name.clone())).map(|name| (owner, name)));
                }
                _ => {}
            }
        }
        for (owner, name) in renamed {
            match owner {
                Ok(function) => Arc::make_mut(&mut module.functions[&function]).name = name,
                Err(global) => Arc::make_mut(&mut module.globals[&global]).name = name,
            }
        }
    }
}

fn claimants(module: &ir::Module) -> Vec<Claimant<'_>> {
    let functions = module.functions.iter().filter(|(_, function)| !function.is_kernel()).map(|(&id, function)| {
        let fixed_as = (function.kind == ir::FunctionKind::Entry).then_some("entry");
        Claimant { name: &function.name, origin: function.origin, fixed_as, owner: Ok(id) }
    });
    let globals = module.globals.iter().map(|(&id, global)| {
        let fixed_as = match global.kind {
            GlobalKind::Override(_) => Some("override"),
            _ => global.slot().map(|_| "binding"),
        };
        Claimant { name: &global.name, origin: global.origin, fixed_as, owner: Err(id) }
    });
    functions.chain(globals).collect()
}

/// Whether a file other than `file` calls the built-in function `name`.
fn hides_builtin(module: &ir::Module, name: &str, file: FileId) -> bool {
    let Some(builtin) = Builtin::named(name) else { return false };
    let mut is_called = false;
    for function in module.functions.values().filter(|function| function.origin.anchor.file != file) {
        function.walk(&mut |node| {
            is_called |= matches!(node, Node::Expr(ir::Expr { kind: ExprKind::Builtin(it, _), .. }) if *it == builtin);
        });
    }
    is_called
}
