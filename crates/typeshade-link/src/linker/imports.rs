//! What the other files of a program add to it, beside their code.

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Anchor, Diagnostic, FileId};
use typeshade_ir::{Module, OrderedSet};
use typeshade_sema::body::Mention;
use typeshade_sema::surface;

use super::{Linker, order};
use crate::items;

impl Linker<'_> {
    /// The files in emit order. Following every import would make `check` quadratic along a chain of them, so the
    /// root stands alone when no other file has a say.
    pub(super) fn files(&self) -> OrderedSet<FileId> {
        let root = self.program.root;
        let is_alone = self.prunes
            && self.kept_items().all(|anchor| anchor.file == root)
            && self.first_fault().is_none()
            && !items::may_import_errors(self.db, root);
        if is_alone { OrderedSet::from_iter([root]) } else { order::emit_order(self.db, root) }
    }

    fn kept_items(&self) -> impl Iterator<Item = Anchor> {
        let functions = self.functions.values().map(|reached| reached.function.key.callee.instance.def);
        let types = self.mentioned.iter().map(Mention::def);
        functions.chain(self.globals.keys().copied()).chain(types).map(|def| def.anchor)
    }

    /// Adds what the imported files say of the declarations that the program keeps, and the extensions that they enable.
    pub(super) fn check_imported_files(&mut self, files: &OrderedSet<FileId>, module: &mut Module) {
        if files.len() == 1 {
            return;
        }
        let kept: FxHashSet<Anchor> = self.kept_items().collect();
        let kept_files: FxHashSet<FileId> = kept.iter().map(|anchor| anchor.file).collect();
        let is_kept = |diagnostic: &&Diagnostic| kept.contains(&diagnostic.at.anchor);
        for &file in files.iter().skip(1) {
            let imported = items::imported(self.db, file);
            // What cannot be read or imported may be the cause of an error that a kept declaration has in silence.
            self.diagnostics.extend(imported.diagnostics.iter().filter(|it| it.is_error() || is_kept(it)).cloned());
            self.diagnostics.extend(imported.surface.iter().filter(is_kept).cloned());
            if kept_files.contains(&file) {
                let mut enables = surface::enables(self.db, file);
                enables.retain(|(name, _)| module.enables.iter().all(|(known, _)| known != name));
                module.enables.append(&mut enables);
            }
        }
        // A use of a refused variable reports nothing and reaches nothing, so its cause is looked for here.
        if self.first_fault().is_some() {
            let db = self.db;
            for instance in files.iter().skip(1).flat_map(|&file| items::initializers(db, file)) {
                self.check_instance(instance, None);
            }
        }
    }
}
