//! What the walker notes in a nest of loops, for questions about it later.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use typeshade_ir::{Expr, LocalId, Loop, OrderedSet, Root};

use super::sum::{Sum, Symbol};
use super::system::System;

/// An element or a texel, where the code names it.
#[derive(Clone)]
pub(super) struct Site {
    pub coordinates: SmallVec<[Sum; 2]>,
    pub system: System,
    /// One for each cursor.
    pub cursors: Vec<CursorAt>,
    /// The blocks around it, and the number of jumps before it.
    blocks: Vec<u32>,
    jumps: u32,
}

#[derive(Clone)]
pub(super) struct CursorAt {
    /// The value that the cursor had where paths last joined.
    pub base: Symbol,
    /// A value that it is certain to reach in this iteration.
    pub reached: Sum,
}

#[derive(Default)]
pub(super) struct Record {
    /// By the element itself, or by the coordinate of a texel.
    pub sites: FxHashMap<*const Expr, Site>,
    pub counters: FxHashMap<*const Loop, Symbol>,
    /// The variables that the nest declares or writes.
    pub varying: OrderedSet<Root>,
    /// Variables that only grow.
    pub cursors: Vec<LocalId>,
    /// The symbols that each has had, where paths joined.
    pub cursor_bases: Vec<(LocalId, Symbol)>,
    /// Expressions that the walker cannot follow, and that have one value in the whole nest.
    pub invariants: Vec<(Expr, Symbol)>,
    /// The components of the vectors that the nest builds.
    pub components: FxHashMap<Sum, Vec<Sum>>,
    pub jumps: u32,
    /// How many calls the walker is inside.
    pub calls: u32,
    blocks: Vec<u32>,
    block_count: u32,
}

impl Record {
    pub fn enter_block(&mut self) {
        self.block_count += 1;
        self.blocks.push(self.block_count);
    }

    pub fn leave_block(&mut self) {
        self.blocks.pop();
    }

    pub fn add_site(&mut self, at: &Expr, coordinates: SmallVec<[Sum; 2]>, system: System, cursors: Vec<CursorAt>) {
        let site = Site { coordinates, system, cursors, blocks: self.blocks.clone(), jumps: self.jumps };
        self.sites.insert(std::ptr::from_ref(at), site);
    }

    /// Tells the sites that are certain to be followed by this step of the cursor at `position`.
    pub fn advance(&mut self, position: usize, old: &Sum, new: &Sum) {
        for site in self.sites.values_mut() {
            let is_followed = site.jumps == self.jumps && site.blocks.starts_with(&self.blocks);
            if is_followed && site.cursors[position].reached == *old {
                site.cursors[position].reached = new.clone();
            }
        }
    }
}
