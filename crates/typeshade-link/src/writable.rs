//! The storage bindings that name no access, and that a program writes.
//!
//! A program is first checked with all of them read-only, where a write is no error. If it has such writes, it is
//! checked again with those bindings writable. So each has the meaning that it would have with its access written out.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use typeshade_analysis::effects::FunctionEffects;
use typeshade_ir::{Access, Definitions, Global, GlobalId, GlobalKind, fingerprint};
use typeshade_sema::{Database, Query};

/// A set of such bindings, by its digest. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Writable(Option<u64>);

#[derive(Clone, Eq)]
struct Members {
    digest: Writable,
    bindings: Vec<GlobalId>,
}

/// Its keys lead from a digest back to the set.
static SETS: Query<Members, ()> = Query::new("writable_bindings", |_, _| ());

impl Writable {
    pub(crate) fn of(db: &Database, mut bindings: Vec<GlobalId>) -> Self {
        if bindings.is_empty() {
            return Self::default();
        }
        bindings.sort_unstable_by_key(|id| id.0);
        bindings.dedup();
        let members = Members { digest: Self(Some(fingerprint(&bindings))), bindings };
        SETS.get(db, &members);
        members.digest
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0.is_none()
    }

    /// The global as a program with this set has it, if that differs.
    pub(crate) fn apply(self, db: &Database, id: GlobalId, global: &Global) -> Option<Global> {
        let members = SETS.key(db, &self).filter(|_| global.is_inferred)?;
        members.bindings.contains(&id).then(|| global.with_access(Access::ReadWrite))
    }
}

/// The bindings that a function writes, although they are read-only so far.
pub fn wanted<'a>(code: &'a dyn Definitions, effects: &'a FunctionEffects) -> impl Iterator<Item = GlobalId> + 'a {
    let is_open = |global: &Global| global.is_inferred && matches!(global.kind, GlobalKind::Storage(_, Access::Read));
    effects.written_globals().map(|used| used.id).filter(move |&id| code.global(id).is_some_and(is_open))
}

impl PartialEq for Members {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Hash for Members {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl Borrow<Writable> for Members {
    fn borrow(&self) -> &Writable {
        &self.digest
    }
}
