//! Remembers who last used each word of shared memory, to find two accesses that nothing orders.
//!
//! One invocation's accesses are in order. Two invocations of a workgroup are ordered by a barrier of the memory's own
//! kind between them, and two workgroups never are.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::Builtin;
use typeshade_ir::value::Value;

use super::memory::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Workgroup,
    Storage,
    Texture,
}

#[derive(Clone)]
pub struct Touch {
    pub invocation: [u32; 3],
    pub at: Span,
    /// `None` for a read.
    pub written: Option<Value>,
}

/// An access, with the workgroup that made it and the number of barriers before it.
struct Stamped {
    touch: Touch,
    workgroup: u64,
    phase: u64,
}

#[derive(Default)]
struct History {
    write: Option<Stamped>,
    /// Of two invocations at most. Whoever writes next differs from one of them.
    reads: SmallVec<[Stamped; 1]>,
}

pub struct Race {
    pub space: Space,
    pub earlier: Touch,
    pub later: Touch,
    pub is_across_workgroups: bool,
}

/// The position of a global, and the path to a scalar or a texel in it.
pub type Word = (usize, Path);

#[derive(Default)]
pub struct Races {
    /// By [`Space`].
    words: [FxHashMap<Word, History>; 3],
    phases: [u64; 3],
    workgroup: u64,
}

impl Space {
    pub const fn barrier(self) -> Builtin {
        match self {
            Self::Workgroup => Builtin::WorkgroupBarrier,
            Self::Storage => Builtin::StorageBarrier,
            Self::Texture => Builtin::TextureBarrier,
        }
    }
}

impl Races {
    pub fn start_workgroup(&mut self) {
        self.workgroup += 1;
        self.words[Space::Workgroup as usize].clear();
    }

    pub const fn pass_barrier(&mut self, barrier: Builtin) {
        let space = match barrier {
            Builtin::StorageBarrier => Space::Storage,
            Builtin::TextureBarrier => Space::Texture,
            _ => Space::Workgroup,
        };
        self.phases[space as usize] += 1;
    }

    /// Notes an access, and gives its race with an earlier one.
    pub fn access(&mut self, space: Space, word: Word, touch: Touch) -> Option<Race> {
        let now = Stamped { touch, workgroup: self.workgroup, phase: self.phases[space as usize] };
        let history = self.words[space as usize].entry(word).or_default();
        let is_unordered = |earlier: &&Stamped| {
            earlier.workgroup != now.workgroup
                || (earlier.phase == now.phase && earlier.touch.invocation != now.touch.invocation)
        };
        let reads = history.reads.iter().filter(|_| now.touch.written.is_some());
        let race = history.write.iter().chain(reads).find(is_unordered).map(|earlier| Race {
            space,
            earlier: earlier.touch.clone(),
            later: now.touch.clone(),
            is_across_workgroups: earlier.workgroup != now.workgroup,
        });
        if now.touch.written.is_some() {
            history.write = Some(now);
        } else {
            history.reads.retain(|read| read.workgroup != now.workgroup || read.phase == now.phase);
            if history.reads.len() < 2 && history.reads.iter().all(|it| it.touch.invocation != now.touch.invocation) {
                history.reads.push(now);
            }
        }
        race
    }
}
