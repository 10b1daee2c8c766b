//! The queries that one thread is running, what they have read so far, and the cycles among them.
//!
//! Cycles are found as in Tarjan's algorithm for strongly connected components. No member of one is fresh before all
//! are, so that the members come out the same whichever of them was asked first, and on whichever thread.

use crate::graph::NodeId;

#[derive(Default)]
pub(crate) struct Thread {
    /// The running queries, and the finished ones whose cycle is still open, in the order of their starts.
    open: Vec<Open>,
    /// The running ones, innermost last.
    frames: Vec<Frame>,
    /// What they have read, one after the other.
    reads: Vec<NodeId>,
}

pub(crate) struct Open {
    pub id: NodeId,
    /// `None` while it runs.
    pub reads: Option<Vec<NodeId>>,
    has_fallback: bool,
}

struct Frame {
    /// In [`Thread::open`].
    position: usize,
    /// The first position there that it has led back to.
    leads_back_to: Option<usize>,
    /// In [`Thread::reads`].
    first_read: usize,
}

/// How a query has ended.
pub(crate) enum Ending {
    Alone(Vec<NodeId>),
    /// Its cycle has a member that is still running.
    Waiting,
    /// It was the first of these, which make up a cycle.
    Cycle(Vec<Open>),
}

impl Thread {
    /// Notes a read of the innermost query. Returns whether there is one.
    pub fn note_read(&mut self, id: NodeId) -> bool {
        let Some(frame) = self.frames.last() else { return false };
        if self.reads[frame.first_read..].last() != Some(&id) {
            self.reads.push(id);
        }
        true
    }

    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn is_in_cycle(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.leads_back_to.is_some())
    }

    /// Whether asking for `id` now closes a cycle, which the innermost query then joins.
    ///
    /// A running query with no fallback closes none. It is run again, and meets one that has a fallback on the way.
    pub fn closes_cycle(&mut self, id: NodeId, name: &str) -> bool {
        let Some(position) = self.open.iter().rposition(|open| open.id == id) else { return false };
        let open = &self.open[position];
        if open.reads.is_none() && !open.has_fallback {
            let can_end = self.open[position..].iter().any(|open| open.has_fallback);
            assert!(can_end, "the query `{name}` depends on itself");
            return false;
        }
        self.lead_back_to(position);
        true
    }

    fn lead_back_to(&mut self, position: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.leads_back_to = Some(frame.leads_back_to.map_or(position, |earlier| earlier.min(position)));
        }
    }

    /// Returns the number of the queries that were running before.
    pub fn begin(&mut self, id: NodeId, has_fallback: bool) -> usize {
        self.frames.push(Frame { position: self.open.len(), leads_back_to: None, first_read: self.reads.len() });
        self.open.push(Open { id, reads: None, has_fallback });
        self.frames.len() - 1
    }

    pub fn end(&mut self) -> Ending {
        let Frame { position, leads_back_to, first_read } = self.frames.pop().expect("a query is running");
        let reads = self.reads[first_read..].to_vec();
        self.reads.truncate(first_read);
        let Some(first) = leads_back_to else {
            self.open.truncate(position);
            return Ending::Alone(reads);
        };
        self.open[position].reads = Some(reads);
        if first < position {
            self.lead_back_to(first);
            return Ending::Waiting;
        }
        Ending::Cycle(self.open.split_off(position))
    }

    /// Forgets the query that began when `depth` others were running, unless it has ended.
    pub fn abandon(&mut self, depth: usize) {
        if let Some(frame) = self.frames.get(depth) {
            self.open.truncate(frame.position);
            self.reads.truncate(frame.first_read);
            self.frames.truncate(depth);
        }
    }
}
