//! The host code that goes through a call before anything runs, and tells whether a GPU should take it.

use typeshade_analysis::integers::PremiseKind;
use typeshade_analysis::schedule::{Parallel, Preflight, Step};
use typeshade_ir::build::{Operand, assign, builtin, literal, not, stmt, update, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, Literal, LocalId, LocalKind, Node, Stmt, StmtKind, Type};

use super::Scheduler;
use super::slice::Slicer;
use typeshade_analysis::schedule::cells;

/// A dispatch costs as much as the CPU's work on several hundred cells. Only a call that is far below that, for long,
/// is kept from the GPU.
const MANY_DISPATCHES: f64 = 4096.0;
const FEW_CELLS: f64 = 32.0;

#[derive(Clone)]
pub struct Tests {
    failed: LocalId,
    reasons: Vec<String>,
    /// Of the repeated steps.
    dispatches: LocalId,
    cells: LocalId,
    scratch_bytes: LocalId,
}

fn double(value: f64) -> Expr {
    literal(Literal::F64(value))
}

impl Scheduler<'_> {
    fn tests(&mut self) -> &mut Tests {
        let tests = self.tests.take().unwrap_or_else(|| {
            let [dispatches, cells, scratch_bytes] =
                ["dispatches", "cells", "scratch_bytes"].map(|it| self.local(it, Type::F64, LocalKind::Let));
            Tests {
                failed: self.local("failed", Type::U32, LocalKind::Let),
                reasons: Vec::new(),
                dispatches,
                cells,
                scratch_bytes,
            }
        });
        self.tests.insert(tests)
    }

    /// Adds what the preflight does for a step that is no statement.
    pub(super) fn preview(&mut self, step: &Step, out: &mut Block) {
        match step {
            Step::Assume(premise) => {
                let reason = match premise.kind {
                    PremiseKind::Room => "the step of a loop is 0, or its indexes could wrap at 32 bits".to_owned(),
                    _ => format!(
                        "the iterations of a loop are independent only if `{}`, which this call does not meet",
                        premise.text
                    ),
                };
                let Tests { failed, reasons, .. } = self.tests();
                let position = reasons.iter().position(|it| *it == reason).unwrap_or(reasons.len());
                reasons.extend((position == reasons.len()).then_some(reason));
                let failed = *failed;
                let is_first = self.read(failed).equals(0).op(BinaryOp::And, not(premise.holds.clone()));
                out.push(when(is_first, [assign(self.read(failed), position as u32 + 1)]));
            }
            Step::Scratch { array, length } if self.is_known(Node::Expr(length)) => {
                let stride = self.function[*array].ty.element().map_or(0, |it| layout::stride(&it, Space::Storage));
                out.push(self.needs_buffer(length.clone(), stride));
            }
            Step::Parallel(parallel) => self.preview_parallel(parallel, out),
            _ => {}
        }
    }

    fn preview_parallel(&mut self, parallel: &Parallel, out: &mut Block) {
        for scatter in parallel.scatters.iter().filter(|scatter| !scatter.is_direct()) {
            let length = builtin(Builtin::ArrayLength, Type::U32, [self.read(scatter.array)]);
            if self.is_known(Node::Expr(&length)) {
                out.push(self.needs_buffer(length, u64::from(4 * scatter.words() * scatter.components())));
            }
        }
        if self.repeats > 0 {
            let work = parallel.width.clone().unwrap_or_else(|| cells(&parallel.levels));
            let is_light = self.is_known(Node::Expr(&work)) && !parallel.body.iter().any(Stmt::holds_loop);
            let Tests { dispatches, cells, .. } = *self.tests();
            out.push(update(self.read(dispatches), BinaryOp::Add, double(1.0)));
            out.push(update(
                self.read(cells),
                BinaryOp::Add,
                if is_light { work } else { double(FEW_CELLS * FEW_CELLS) },
            ));
        }
    }

    fn needs_buffer(&mut self, length: Expr, stride: u64) -> Stmt {
        let bytes = self.tests().scratch_bytes;
        assign(self.read(bytes), self.read(bytes).at_least(length.convert(Type::F64).times(double(stride as f64))))
    }

    /// `None` when there is nothing to test.
    pub(super) fn preflight(&mut self, preview: Block) -> Option<Preflight> {
        let Tests { failed, reasons, dispatches, cells, scratch_bytes } = self.tests.take()?;
        let variables = [failed, dispatches, cells, scratch_bytes];
        let mut body: Block = variables.into_iter().map(|local| stmt(StmtKind::Let { local, init: None })).collect();
        body.extend(preview);
        let (dispatches, cells) = (self.read(dispatches), self.read(cells));
        let is_many = (&dispatches).above(double(MANY_DISPATCHES));
        let is_slow = self.hold(
            "is_slow",
            is_many.op(BinaryOp::And, cells.below(dispatches.times(double(FEW_CELLS)))),
            &mut body,
        );
        let is_slow = is_slow.root()?.local()?;
        let wanted = [failed, is_slow, scratch_bytes].into_iter().collect();
        let slicer = Slicer {
            effects: self.effects,
            function: &self.function,
            is_needed: &|_| false,
            keeps_jumps: true,
            wanted,
        };
        Some(Preflight { body: slicer.slice(&body), failed, reasons, is_slow, scratch_bytes })
    }
}
