//! A thread's handle on the remembered results.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};

use rustc_hash::FxBuildHasher;

use crate::graph::{Graph, Node, NodeId};
use crate::thread::Thread;
use crate::{CancellationToken, Cancelled, unpoisoned};

/// Is told the name of each query that is about to run.
pub type Observer = Box<dyn Fn(&'static str) + Send + Sync>;

/// A clone shares the results, and is for another thread. Threads never wait for each other: two that need the same
/// result may both compute it.
pub struct Store<H> {
    // Dropped before `presence`, so that an edit which is woken finds itself alone with the graph.
    pub(crate) graph: Arc<Graph<H>>,
    presence: Presence,
    pub(crate) thread: RefCell<Thread>,
    token: CancellationToken,
    pub(crate) is_frozen: bool,
}

#[derive(Default)]
struct Handles {
    /// How many there are, less one.
    others: Mutex<usize>,
    one_was_dropped: Condvar,
    is_edit_waiting: AtomicBool,
    observer: Option<Observer>,
}

/// Counts its store among the handles.
struct Presence(Arc<Handles>);

impl Drop for Presence {
    fn drop(&mut self) {
        let mut others = unpoisoned(self.0.others.lock());
        *others = others.saturating_sub(1);
        self.0.one_was_dropped.notify_all();
    }
}

impl<H> Clone for Store<H> {
    fn clone(&self) -> Self {
        *unpoisoned(self.presence.0.others.lock()) += 1;
        Self::handle(self.graph.clone(), self.presence.0.clone(), self.is_frozen)
    }
}

impl<H> Default for Store<H> {
    fn default() -> Self {
        Self::new(None)
    }
}

impl<H> Store<H> {
    pub fn new(observer: Option<Observer>) -> Self {
        Self::handle(Arc::default(), Arc::new(Handles { observer, ..Handles::default() }), false)
    }

    /// A store for inputs that never change. It saves the work of noting who read what.
    pub fn frozen() -> Self {
        Self::handle(Arc::default(), Arc::default(), true)
    }

    fn handle(graph: Arc<Graph<H>>, handles: Arc<Handles>, is_frozen: bool) -> Self {
        let (thread, token) = Default::default();
        Self { graph, presence: Presence(handles), thread, token, is_frozen }
    }

    /// Cancels the work of this handle, but not that of its clones.
    pub fn cancellation_token(&self) -> CancellationToken {
        self.token.clone()
    }

    pub(crate) fn unwind_if_cancelled(&self) {
        if self.presence.0.is_edit_waiting.load(Ordering::Relaxed) {
            Cancelled::PendingWrite.unwind();
        }
        if self.token.is_cancelled() {
            Cancelled::Local.unwind();
        }
    }

    pub(crate) fn announce(&self, query: &'static str) {
        if let Some(observer) = &self.presence.0.observer {
            observer(query);
        }
    }
}

impl<H: 'static> Store<H> {
    /// Makes the running query depend on an input, under any name that [`Edit::touch`] is given too.
    pub fn watch(&self, input: impl Hash) {
        if self.is_frozen || self.thread.borrow().is_idle() {
            return;
        }
        let position = self.graph.inputs.find_or_add(&FxBuildHasher.hash_one(input));
        self.thread.borrow_mut().note_read(NodeId { table: NodeId::INPUTS, position });
    }

    pub(crate) fn note_read(&self, id: NodeId, node: &Node) {
        if !self.is_frozen && !self.thread.borrow_mut().note_read(id) {
            node.asked_at.store(self.graph.revision + 1, Ordering::Relaxed);
        }
    }

    /// Cancels the work of every clone, waits until each is dropped, and starts a new revision.
    pub fn edit(&mut self) -> Edit<'_, H> {
        assert!(!self.is_frozen, "a frozen store takes no edits");
        let handles = &self.presence.0;
        handles.is_edit_waiting.store(true, Ordering::Relaxed);
        let others = unpoisoned(handles.others.lock());
        drop(unpoisoned(handles.one_was_dropped.wait_while(others, |others| *others > 0)));
        handles.is_edit_waiting.store(false, Ordering::Relaxed);
        let graph = Arc::get_mut(&mut self.graph).expect("every other handle has been dropped");
        graph.begin_revision();
        Edit(graph)
    }

    /// How many results are remembered.
    pub fn result_count(&self) -> usize {
        self.graph.results().len()
    }
}

/// A change of the inputs, during which no query runs.
pub struct Edit<'a, H>(&'a mut Graph<H>);

impl<H: 'static> Edit<'_, H> {
    /// Says that an input has changed.
    pub fn touch(&mut self, input: impl Hash) {
        self.0.touch(FxBuildHasher.hash_one(input));
    }
}
