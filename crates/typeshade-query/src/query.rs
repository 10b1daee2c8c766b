//! One remembered function, and how one of its results is brought up to date.

use std::any::Any;
use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::entries::{Entries, Entry};
use crate::graph::{MAX_QUERIES, Node, NodeId, Table};
use crate::thread::Ending;
use crate::{Host, Store, unpoisoned};

/// A function of its key and of what it reads through the host. Declare it as a `static`.
pub struct Query<H, K, V> {
    name: &'static str,
    compute: fn(&H, &K) -> V,
    fallback: Option<fn(&H, &K) -> V>,
    is_same: fn(&V, &V) -> bool,
    number: OnceLock<u32>,
}

impl<H, K, V> Query<H, K, V> {
    pub const fn new(name: &'static str, compute: fn(&H, &K) -> V) -> Self
    where
        V: PartialEq,
    {
        Self::comparing(name, compute, V::eq)
    }

    /// `is_same` tells whether no reader could tell two values apart. It may always say no.
    pub const fn comparing(name: &'static str, compute: fn(&H, &K) -> V, is_same: fn(&V, &V) -> bool) -> Self {
        Self { name, compute, fallback: None, is_same, number: OnceLock::new() }
    }

    /// Gives the value for each key whose result depends on itself. A cycle must hold a query that has a fallback.
    pub const fn in_cycle(mut self, fallback: fn(&H, &K) -> V) -> Self {
        self.fallback = Some(fallback);
        self
    }
}

impl<H: Host, K: Hash + Eq + Clone + Send + Sync + 'static, V: Send + Sync + 'static> Query<H, K, V> {
    pub fn get<'h>(&'static self, host: &'h H, key: &K) -> &'h V {
        let store = host.store();
        store.unwind_if_cancelled();
        let results = self.results(store);
        let position = results.entries.find_or_add(key);
        let entry = results.entries.at(position);
        if !entry.node.is_fresh.load(Ordering::Acquire) {
            results.bring_up_to_date(host, position);
        }
        store.note_read(results.id(position), &entry.node);
        entry.value.get().expect("a result that is up to date has a value")
    }

    /// As [`Self::get`], for a result that one other query asks for. It is remembered only to shield that query from
    /// edits, so a frozen store does not keep it.
    pub fn get_as_shield(&'static self, host: &H, key: &K) -> V
    where
        V: Copy,
    {
        if host.store().is_frozen { (self.compute)(host, key) } else { *self.get(host, key) }
    }

    /// The whole key of a result that has been asked for, from the part that tells keys apart.
    pub fn key<'h, Q: Hash + Eq>(&'static self, host: &'h H, part: &Q) -> Option<&'h K>
    where
        K: Borrow<Q>,
    {
        let entries = &self.results(host.store()).entries;
        entries.at(entries.find(part)?).key.get()
    }

    fn results<'h>(&'static self, store: &'h Store<H>) -> &'h Results<H, K, V> {
        static QUERIES: AtomicU32 = AtomicU32::new(0);
        let number = *self.number.get_or_init(|| QUERIES.fetch_add(1, Ordering::Relaxed));
        assert!((number as usize) < MAX_QUERIES, "there are more queries than `MAX_QUERIES`");
        let empty = || -> Box<dyn Table<H>> { Box::new(Results { query: self, number, entries: Entries::default() }) };
        let table: &dyn Any = &**store.graph.tables[number as usize].get_or_init(empty);
        table.downcast_ref().expect("each query has a number of its own")
    }
}

struct Results<H: 'static, K: 'static, V: 'static> {
    query: &'static Query<H, K, V>,
    number: u32,
    entries: Entries<K, V>,
}

/// Takes a query off its thread, if it is confirmed or unwinds, and so never ends.
struct Running<'a, H> {
    store: &'a Store<H>,
    depth: usize,
}

impl<H> Drop for Running<'_, H> {
    fn drop(&mut self) {
        self.store.thread.borrow_mut().abandon(self.depth);
    }
}

impl<H: Host, K, V> Results<H, K, V> {
    const fn id(&self, position: u32) -> NodeId {
        NodeId { table: self.number, position }
    }

    fn confirm_or_run(&self, host: &H, id: NodeId, key: &K, entry: &Entry<K, V>) {
        let (store, query) = (host.store(), self.query);
        entry.node.workers.fetch_add(1, Ordering::Relaxed);
        let depth = store.thread.borrow_mut().begin(id, query.fallback.is_some());
        let _running = Running { store, depth };
        if !store.is_frozen && has_same_reads(host, &entry.node) {
            return confirm(store, entry);
        }
        store.announce(query.name);
        let mut value = (query.compute)(host, key);
        let is_in_cycle = store.thread.borrow().is_in_cycle();
        if is_in_cycle {
            value = query.fallback.map_or(value, |fallback| fallback(host, key));
            store.graph.note_cycle(id);
        }
        self.offer(store, entry, value);
        end(store, id);
    }

    /// Gives an entry its value, unless it has one. An equal value from before is kept in its place.
    fn offer(&self, store: &Store<H>, entry: &Entry<K, V>, value: V) {
        if store.is_frozen {
            entry.value.get_or_init(|| value);
            return;
        }
        let mut previous = unpoisoned(entry.previous.lock());
        if entry.value.get().is_some() {
            return;
        }
        let kept = previous.take().filter(|previous| (self.query.is_same)(previous, &value));
        if kept.is_none() {
            entry.node.changed_at.store(store.graph.revision, Ordering::Relaxed);
        }
        unpoisoned(entry.node.run.lock()).confirmed_at = None;
        entry.value.get_or_init(|| kept.map_or(value, |kept| *kept));
    }
}

/// Whether all that the last run read is as it was then. The order matters: what was read after a changed result may
/// no longer make sense to ask for.
fn has_same_reads<H: Host>(host: &H, node: &Node) -> bool {
    let store = host.store();
    let (reads, confirmed_at) = {
        let run = unpoisoned(node.run.lock());
        let Some(confirmed_at) = run.confirmed_at else { return false };
        (run.reads.clone(), confirmed_at)
    };
    reads.into_iter().all(|id| {
        let read = store.graph.node(id);
        if !read.is_fresh.load(Ordering::Acquire)
            && let Some(table) = store.graph.table(id)
        {
            table.bring_up_to_date(host, id.position);
            if store.thread.borrow().is_in_cycle() {
                return false;
            }
        }
        read.changed_at.load(Ordering::Relaxed) <= confirmed_at
    })
}

fn confirm<H, K, V>(store: &Store<H>, entry: &Entry<K, V>) {
    let mut previous = unpoisoned(entry.previous.lock());
    if let Some(value) = previous.take() {
        entry.value.get_or_init(|| *value);
    }
    unpoisoned(entry.node.run.lock()).confirm(store.graph.revision);
    entry.node.is_fresh.store(true, Ordering::Release);
    entry.node.workers.fetch_sub(1, Ordering::Relaxed);
}

fn end<H: 'static>(store: &Store<H>, id: NodeId) {
    let finish = |id: NodeId, reads: Vec<NodeId>| {
        let node = store.graph.node(id);
        match store.is_frozen {
            true => node.is_fresh.store(true, Ordering::Release),
            false => store.graph.finish(id, reads),
        }
        node.workers.fetch_sub(1, Ordering::Relaxed);
    };
    match store.thread.borrow_mut().end() {
        Ending::Alone(reads) => finish(id, reads),
        Ending::Waiting => {}
        Ending::Cycle(members) => {
            members.into_iter().for_each(|member| finish(member.id, member.reads.unwrap_or_default()));
        }
    }
}

impl<H: Host, K: Send + Sync + 'static, V: Send + Sync + 'static> Table<H> for Results<H, K, V> {
    fn node(&self, position: u32) -> &Node {
        &self.entries.at(position).node
    }

    fn node_mut(&mut self, position: u32) -> &mut Node {
        &mut self.entries.at_mut(position).node
    }

    fn positions(&self) -> Vec<u32> {
        self.entries.positions()
    }

    fn bring_up_to_date(&self, host: &H, position: u32) {
        let (store, id, entry) = (host.store(), self.id(position), self.entries.at(position));
        let key = entry.key.get().expect("an entry that is read is in use");
        let may_be_open = entry.node.workers.load(Ordering::Relaxed) > 0;
        if !(may_be_open && store.thread.borrow_mut().closes_cycle(id, self.query.name)) {
            return H::with_stack(|| self.confirm_or_run(host, id, key, entry));
        }
        if let (None, Some(fallback)) = (entry.value.get(), self.query.fallback) {
            store.graph.note_cycle(id);
            self.offer(store, entry, fallback(host, key));
        }
    }

    fn set_aside(&mut self, position: u32) {
        let entry = self.entries.at_mut(position);
        if let Some(value) = entry.value.take() {
            *unpoisoned(entry.previous.get_mut()) = Some(Box::new(value));
        }
    }

    fn retain(&mut self, keeps: &dyn Fn(&mut Node) -> bool) {
        self.entries.retain(keeps);
    }
}
