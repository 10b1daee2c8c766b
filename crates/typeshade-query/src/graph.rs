//! Who read what, over all queries: marking readers as stale, and freeing what nobody asks for.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashSet;

use crate::entries::Entries;
use crate::unpoisoned;

/// The most queries that one process may declare.
pub(crate) const MAX_QUERIES: usize = 128;

/// After this many edits, a result is freed unless it was asked for during them, directly or through another query.
const EDITS_PER_COLLECTION: u64 = 256;

/// Counts the edits.
pub(crate) type Revision = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId {
    /// The number of a query, or [`Self::INPUTS`].
    pub table: u32,
    pub position: u32,
}

impl NodeId {
    pub const INPUTS: u32 = u32::MAX;
}

/// A result or an input. All that a fresh result has read is fresh too.
#[derive(Default)]
pub(crate) struct Node {
    pub is_fresh: AtomicBool,
    /// How many threads may be working on it. While that is zero, no thread need look for a cycle.
    pub workers: AtomicU32,
    pub changed_at: AtomicU64,
    /// When it was last asked for from outside any query, plus one.
    pub asked_at: AtomicU64,
    pub run: Mutex<Run>,
    /// It may still hold some that read this node no longer. Those are only looked at in vain.
    readers: Vec<NodeId>,
    is_reached: bool,
}

/// The last run of a query.
#[derive(Default)]
pub(crate) struct Run {
    /// In the order of reading.
    pub reads: Vec<NodeId>,
    /// The last revision in which `reads` gave the value. `None` if they cannot vouch for it.
    pub confirmed_at: Option<Revision>,
    /// Whether the present value comes from a cycle. A cycle may dissolve while all that one member reads stays equal.
    is_from_cycle: bool,
}

impl Run {
    pub fn confirm(&mut self, revision: Revision) {
        self.confirmed_at = (!self.is_from_cycle).then_some(revision);
    }
}

/// The results of one query, without their types.
pub(crate) trait Table<H>: Any + Send + Sync {
    fn node(&self, position: u32) -> &Node;
    fn node_mut(&mut self, position: u32) -> &mut Node;
    fn positions(&self) -> Vec<u32>;
    fn bring_up_to_date(&self, host: &H, position: u32);
    /// Keeps the value only to compare the next one with.
    fn set_aside(&mut self, position: u32);
    fn retain(&mut self, keeps: &dyn Fn(&mut Node) -> bool);
}

/// What threads leave for the next edit, which alone may change the lists of readers.
#[derive(Default)]
struct Journal {
    /// A reader, and what it newly reads.
    reads: Vec<(NodeId, NodeId)>,
    /// The results that got a value inside a cycle. A panic may have left them with one, though they are not fresh.
    in_cycles: Vec<NodeId>,
}

pub(crate) struct Graph<H> {
    pub tables: [OnceLock<Box<dyn Table<H>>>; MAX_QUERIES],
    /// By a hash of what the host calls them. A clash only makes a result stale in vain.
    pub inputs: Entries<u64, ()>,
    journal: Mutex<Journal>,
    pub revision: Revision,
}

impl<H> Default for Graph<H> {
    fn default() -> Self {
        let tables = [const { OnceLock::new() }; MAX_QUERIES];
        Self { tables, inputs: Entries::default(), journal: Mutex::default(), revision: 0 }
    }
}

impl<H: 'static> Graph<H> {
    /// `None` for an input.
    pub fn table(&self, id: NodeId) -> Option<&dyn Table<H>> {
        Some(&**self.tables.get(id.table as usize)?.get()?)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        match self.table(id) {
            Some(table) => table.node(id.position),
            None => &self.inputs.at(id.position).node,
        }
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        match self.tables.get_mut(id.table as usize).and_then(OnceLock::get_mut) {
            Some(table) => table.node_mut(id.position),
            None => &mut self.inputs.at_mut(id.position).node,
        }
    }

    fn set_aside(&mut self, id: NodeId) {
        unpoisoned(self.node_mut(id).run.get_mut()).is_from_cycle = false;
        if let Some(table) = self.tables[id.table as usize].get_mut() {
            table.set_aside(id.position);
        }
    }

    pub fn note_cycle(&self, member: NodeId) {
        unpoisoned(self.node(member).run.lock()).is_from_cycle = true;
        unpoisoned(self.journal.lock()).in_cycles.push(member);
    }

    /// Makes a result fresh, with what it has read.
    pub fn finish(&self, id: NodeId, reads: Vec<NodeId>) {
        let node = self.node(id);
        let mut run = unpoisoned(node.run.lock());
        // Another thread may have done the same work.
        if node.is_fresh.load(Ordering::Acquire) {
            return;
        }
        if run.reads != reads {
            let added = newly_read(&run.reads, &reads);
            unpoisoned(self.journal.lock()).reads.extend(added.map(|read| (id, read)));
        }
        run.reads = reads;
        run.confirm(self.revision);
        node.is_fresh.store(true, Ordering::Release);
    }

    pub fn begin_revision(&mut self) {
        let journal = std::mem::take(unpoisoned(self.journal.get_mut()));
        for (reader, read) in journal.reads {
            self.add_reader(read, reader);
        }
        for id in journal.in_cycles {
            if !*self.node_mut(id).is_fresh.get_mut() {
                self.set_aside(id);
            }
        }
        self.revision += 1;
        if self.revision.is_multiple_of(EDITS_PER_COLLECTION) {
            self.collect_garbage(self.revision - EDITS_PER_COLLECTION);
        }
    }

    fn add_reader(&mut self, read: NodeId, reader: NodeId) {
        let readers = &mut self.node_mut(read).readers;
        if readers.last() != Some(&reader) {
            readers.push(reader);
        }
    }

    /// Notes that an input has changed, and makes all that depends on it stale.
    pub fn touch(&mut self, input: u64) {
        let Some(position) = self.inputs.find(&input) else { return };
        let node = &mut self.inputs.at_mut(position).node;
        *node.changed_at.get_mut() = self.revision;
        let mut pending = node.readers.clone();
        while let Some(id) = pending.pop() {
            let node = self.node_mut(id);
            if std::mem::take(node.is_fresh.get_mut()) {
                pending.extend_from_slice(&node.readers);
                self.set_aside(id);
            }
        }
    }

    /// Of every result that is remembered.
    pub fn results(&self) -> Vec<NodeId> {
        let mut ids = Vec::new();
        for (number, table) in self.tables.iter().enumerate() {
            let positions = table.get().map(|table| table.positions()).unwrap_or_default();
            ids.extend(positions.into_iter().map(|position| NodeId { table: number as u32, position }));
        }
        ids
    }

    /// Keeps what was asked for in the revision `since` or later, and all that this has read.
    fn collect_garbage(&mut self, since: Revision) {
        let mut pending = self.results();
        pending.retain(|&id| *self.node_mut(id).asked_at.get_mut() > since);
        let mut reached = Vec::new();
        while let Some(id) = pending.pop() {
            let node = self.node_mut(id);
            if !std::mem::replace(&mut node.is_reached, true) {
                node.readers.clear();
                pending.extend_from_slice(&unpoisoned(node.run.get_mut()).reads);
                reached.push(id);
            }
        }
        for reader in reached {
            for read in unpoisoned(self.node_mut(reader).run.get_mut()).reads.clone() {
                self.add_reader(read, reader);
            }
        }
        let was_reached = |node: &mut Node| std::mem::take(&mut node.is_reached);
        self.inputs.retain(&was_reached);
        self.tables.iter_mut().filter_map(OnceLock::get_mut).for_each(|table| table.retain(&was_reached));
    }
}

/// What `new` has and `old` lacks. Most of two long lists is usually a common start and end.
fn newly_read<'a>(old: &[NodeId], new: &'a [NodeId]) -> impl Iterator<Item = NodeId> + use<'a> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let known: FxHashSet<NodeId> = old[..old.len() - end].iter().copied().collect();
    new[..new.len() - end].iter().copied().filter(move |read| !known.contains(read))
}
