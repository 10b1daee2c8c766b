//! The results of one query, by key. An entry never moves, so a reference to its value lasts until the next edit.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, OnceLock, RwLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::graph::Node;
use crate::unpoisoned;

pub(crate) struct Entry<K, V> {
    /// Empty while the entry is free.
    pub key: OnceLock<K>,
    /// Empty while the entry is stale.
    pub value: OnceLock<V>,
    /// The value from before the entry became stale.
    pub previous: Mutex<Option<Box<V>>>,
    pub node: Node,
}

impl<K, V> Default for Entry<K, V> {
    fn default() -> Self {
        Self { key: OnceLock::new(), value: OnceLock::new(), previous: Mutex::default(), node: Node::default() }
    }
}

pub(crate) struct Entries<K, V> {
    all: boxcar::Vec<Entry<K, V>>,
    index: RwLock<Index>,
}

#[derive(Default)]
struct Index {
    /// The hash of each key, with the position of its entry.
    positions: HashTable<(u64, u32)>,
    free: Vec<u32>,
}

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self { all: boxcar::Vec::new(), index: RwLock::default() }
    }
}

impl<K: Hash + Eq + Clone, V> Entries<K, V> {
    pub fn find<Q: Hash + Eq>(&self, key: &Q) -> Option<u32>
    where
        K: Borrow<Q>,
    {
        let index = unpoisoned(self.index.read());
        self.position_in(&index, FxBuildHasher.hash_one(key), key)
    }

    pub fn find_or_add(&self, key: &K) -> u32 {
        let hash = FxBuildHasher.hash_one(key);
        let index = unpoisoned(self.index.read());
        if let Some(position) = self.position_in(&index, hash, key) {
            return position;
        }
        drop(index);
        let mut index = unpoisoned(self.index.write());
        // Another thread may have come between the two locks.
        if let Some(position) = self.position_in(&index, hash, key) {
            return position;
        }
        let position = index.free.pop().unwrap_or_else(|| self.all.push(Entry::default()) as u32);
        self.at(position).key.get_or_init(|| key.clone());
        index.positions.insert_unique(hash, (hash, position), |&(hash, _)| hash);
        position
    }

    fn position_in<Q: Eq>(&self, index: &Index, hash: u64, key: &Q) -> Option<u32>
    where
        K: Borrow<Q>,
    {
        let has_key = |position: u32| self.at(position).key.get().is_some_and(|known| known.borrow() == key);
        let &(_, position) = index.positions.find(hash, |&(known, position)| known == hash && has_key(position))?;
        Some(position)
    }
}

impl<K, V> Entries<K, V> {
    pub fn at(&self, position: u32) -> &Entry<K, V> {
        &self.all[position as usize]
    }

    pub fn at_mut(&mut self, position: u32) -> &mut Entry<K, V> {
        self.all.get_mut(position as usize).expect("an entry is never removed")
    }

    /// Of the entries that are in use.
    pub fn positions(&self) -> Vec<u32> {
        unpoisoned(self.index.read()).positions.iter().map(|&(_, position)| position).collect()
    }

    /// Frees the entries whose nodes fail the test.
    pub fn retain(&mut self, keeps: &dyn Fn(&mut Node) -> bool) {
        let Index { positions, free } = unpoisoned(self.index.get_mut());
        positions.retain(|&mut (_, position)| {
            let entry = self.all.get_mut(position as usize).expect("an entry is never removed");
            let is_kept = keeps(&mut entry.node);
            if !is_kept {
                *entry = Entry::default();
                free.push(position);
            }
            is_kept
        });
    }
}
