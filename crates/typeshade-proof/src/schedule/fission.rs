//! Carries the variables of an iteration from its first statements to the steps that run the rest.
//!
//! What is cheap, and comes out the same later, is computed again. Anything else waits in an array.

use typeshade_analysis::schedule::{Level, Step};
use typeshade_ir::build::{Operand, assign, stmt, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Block, Expr, ExprKind, Length, LocalId, LocalKind, Node, OrderedSet, Stmt, StmtKind, Type};

use super::Scheduler;
use super::parallel::Roles;
use super::slice::Slicer;
use crate::{code, inline};
use typeshade_analysis::schedule::{count, number};

/// A larger variable would take more memory than the arrays that the loop is about.
const LARGEST_SAVED: u64 = 64;

pub struct Cut {
    pub scratch: Vec<Step>,
    /// The first statements, which now save what is needed.
    pub first: Block,
    /// What each later part starts with.
    pub prologues: [Block; 2],
}

impl Scheduler<'_> {
    /// A new array with an element for each iteration of `levels`, and the element of the iteration at hand.
    pub(super) fn scratch(&mut self, name: &str, ty: &Type, levels: &[Level]) -> (Step, Expr) {
        let array = self.local(name, Type::array(ty.clone(), Length::Runtime), LocalKind::Const);
        (Step::Scratch { array, length: count(levels) }, self.read(array).element(number(levels)))
    }

    pub(super) fn cut(&mut self, levels: &[Level], first: Block, later: [&[Stmt]; 2], roles: &Roles) -> Option<Cut> {
        let own: OrderedSet<LocalId> = first
            .iter()
            .filter_map(|it| if let StmtKind::Let { local, .. } = it.kind { Some(local) } else { None })
            .collect();
        let needs = later.map(|part| &code::used(self.effects, part) & &own);
        let (mut scratch, mut saves, mut saved) = (Vec::new(), Block::new(), Vec::new());
        for variable in &needs[0] | &needs[1] {
            if !self.is_repeatable(&self.part_for(&first, [variable], false), roles) {
                let (name, ty) =
                    (format!("{}_saved", self.function[variable].name), self.function[variable].ty.clone());
                (layout::size(&ty, Space::Storage) <= LARGEST_SAVED).then_some(())?;
                let (step, element) = self.scratch(&name, &ty, levels);
                scratch.push(step);
                saves.push(assign(&element, self.read(variable)));
                saved.push((variable, element));
            }
        }
        let repeats_jumps = self.is_repeatable(&self.part_for(&first, [], true), roles);
        let goes_on = (!repeats_jumps).then(|| self.scratch("goes_on", &Type::U32, levels));
        let prologues = needs.map(|needed| {
            let skip = goes_on.iter().map(|(_, flag)| when(flag.equals(0), [stmt(StmtKind::Continue)]));
            let loads = saved.iter().filter(|(variable, _)| needed.contains(variable));
            let loads =
                loads.map(|(local, element)| stmt(StmtKind::Let { local: *local, init: Some(element.clone()) }));
            let computed = needed.iter().copied().filter(|it| saved.iter().all(|(variable, _)| variable != it));
            skip.chain(loads).chain(self.part_for(&first, computed, repeats_jumps)).collect()
        });
        let mut first = [first, saves].concat();
        if let Some((step, flag)) = goes_on {
            scratch.push(step);
            first.insert(0, assign(&flag, 0));
            first.push(assign(flag, 1));
        }
        Some(Cut { scratch, first, prologues })
    }

    fn part_for(&self, code: &[Stmt], variables: impl IntoIterator<Item = LocalId>, keeps_jumps: bool) -> Block {
        let wanted = variables.into_iter().collect();
        Slicer { effects: self.effects, function: &self.function, is_needed: &|_| false, keeps_jumps, wanted }
            .slice(code)
    }

    fn is_repeatable(&self, code: &Block, roles: &Roles) -> bool {
        let calls_loop = |node: Node<'_>| matches!(node, Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) if inline::has_loop(self.context, *id));
        let used = code::used(self.effects, code);
        !code.iter().any(|stmt| stmt.holds_loop() || Node::Stmt(stmt).any(calls_loop))
            && code::written_outside(self.effects, code).is_empty()
            && !self.reads_any(code, &roles.written)
            && !roles.variables().any(|variable| used.contains(&variable))
    }
}
