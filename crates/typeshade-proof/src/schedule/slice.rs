//! The part of some code that certain statements or variables depend on.

use typeshade_analysis::effects::EffectLookup;
use typeshade_ir::{Block, Case, Function, LocalId, Loop, OrderedSet, Stmt, StmtKind};

use crate::code;
use crate::context::Resource;

pub struct Slicer<'a> {
    pub effects: &'a dyn EffectLookup,
    pub function: &'a Function,
    /// Of the statements that hold no other.
    pub is_needed: &'a dyn Fn(&Stmt) -> bool,
    /// Whether the jumps out of the code stay.
    pub keeps_jumps: bool,
    /// The variables whose values must come out right. No write to an array is kept for their sake.
    pub wanted: OrderedSet<LocalId>,
}

impl Slicer<'_> {
    pub fn slice(mut self, code: &[Stmt]) -> Block {
        loop {
            let (kept, before) = (self.block(code, self.keeps_jumps), self.wanted.len());
            let used = code::used(self.effects, &kept).into_iter();
            self.wanted.extend(used.filter(|&local| Resource::of(&self.function[local].ty).is_none()));
            if self.wanted.len() == before {
                return kept;
            }
        }
    }

    fn block(&self, block: &[Stmt], keeps_jumps: bool) -> Block {
        block.iter().filter_map(|stmt| Some(Stmt::new(self.stmt(stmt, keeps_jumps)?, stmt.origin))).collect()
    }

    fn stmt(&self, stmt: &Stmt, keeps_jumps: bool) -> Option<StmtKind> {
        let gives_wanted = || !code::varying(self.effects, std::slice::from_ref(stmt)).is_disjoint(&self.wanted);
        let holds_any =
            |blocks: &[&Block], keeps_jumps: bool| blocks.iter().any(|it| !self.block(it, keeps_jumps).is_empty());
        match &stmt.kind {
            StmtKind::Break | StmtKind::Continue => keeps_jumps.then(|| stmt.kind.clone()),
            StmtKind::Block(block) => {
                Some(self.block(block, keeps_jumps)).filter(|it| !it.is_empty()).map(StmtKind::Block)
            }
            StmtKind::If { condition, then, otherwise } => {
                let (then, otherwise) = (self.block(then, keeps_jumps), self.block(otherwise, keeps_jumps));
                let is_kept = !then.is_empty() || !otherwise.is_empty() || gives_wanted();
                is_kept.then(|| StmtKind::If { condition: condition.clone(), then, otherwise })
            }
            StmtKind::Switch { selector, cases } => {
                let bodies: Vec<&Block> = cases.iter().map(|case| &case.body).collect();
                let kept = |case: &Case| Case { labels: case.labels.clone(), body: self.block(&case.body, true) };
                let is_kept = gives_wanted() || holds_any(&bodies, keeps_jumps);
                is_kept
                    .then(|| StmtKind::Switch { selector: selector.clone(), cases: cases.iter().map(kept).collect() })
            }
            StmtKind::Loop(looped) => {
                let mut is_kept = gives_wanted();
                code::each_stmt(std::slice::from_ref(stmt), &mut |it| {
                    is_kept |= code::is_simple(it) && (self.is_needed)(it)
                });
                let [init, update, body] =
                    is_kept.then(|| [&looped.init, &looped.update, &looped.body].map(|it| self.block(it, true)))?;
                Some(StmtKind::Loop(Box::new(Loop {
                    init,
                    update,
                    body,
                    condition: looped.condition.clone(),
                    ..**looped
                })))
            }
            _ => ((self.is_needed)(stmt) || gives_wanted()).then(|| stmt.kind.clone()),
        }
    }
}
