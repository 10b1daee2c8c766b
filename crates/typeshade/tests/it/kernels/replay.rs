//! Runs a schedule on the interpreter, with the iterations of each parallel step backwards, and traces them.

use std::collections::HashMap;
use std::sync::Arc;

use typeshade_analysis::schedule::{self, Parallel, Schedule, Step, counter_at};
use typeshade_compiler::Analysis;
use typeshade_diagnostics::{Span, TextRange};
use typeshade_exec::interpret::{AccessKind, Interpreter, Limits, LoopTrace, Returned};
use typeshade_ir::build::{Builder, Operand, assign, either, looping, not, returning, stmt, when};
use typeshade_ir::value::Value;
use typeshade_ir::{BinaryOp, Block, Expr, FunctionId, LocalId, LocalKind, Param, Passing, Root, StmtKind, Type};

/// More elements than the steps of any sample keep between them.
const SCRATCH_LENGTH: usize = 1000;

struct Replay<'a> {
    schedule: &'a Schedule,
    code: Builder,
    /// Each with the header that its loop has in `code`.
    parallels: Vec<(Span, &'a Parallel)>,
    scratches: Vec<LocalId>,
}

/// `None` when a premise fails. It is an error when two iterations of a step meet.
pub fn run(analysis: &Analysis, id: FunctionId, mut arguments: Vec<Value>) -> Result<Option<Returned>, String> {
    let schedule = &analysis.kernels[&id].schedule;
    let code = Builder { function: schedule.function.clone() };
    let mut replay = Replay { schedule, code, parallels: Vec::new(), scratches: Vec::new() };
    let mut body = replay.steps(&schedule.steps);
    body.extend(schedule.result.clone().map(returning));
    let Replay { code: Builder { mut function }, parallels, scratches, .. } = replay;
    function.body = body;
    for local in scratches {
        function.params.push(Param { local, passing: Passing::InOut });
        let element = function[local].ty.element().unwrap();
        arguments.push(Value::composite(vec![Value::zero(&element).unwrap(); SCRATCH_LENGTH]));
    }
    let mut module = analysis.module.clone();
    module.functions.insert(id, Arc::new(function));
    let headers: Vec<Span> = parallels.iter().map(|(header, _)| *header).collect();
    let mut interpreter = Interpreter::new(&module, Limits { steps: Some(1_000_000), ..Limits::default() })
        .with_kernels(&analysis.kernels);
    let (returned, traces) = interpreter.trace(id, arguments, &headers).map_err(|error| format!("{error:?}"))?;
    for trace in &traces {
        has_no_conflict(schedule, parallels.iter().find(|(header, _)| *header == trace.header).unwrap().1, trace)?;
    }
    Ok(Some(returned).filter(|returned| returned.result != Value::Void))
}

impl<'a> Replay<'a> {
    fn steps(&mut self, steps: &'a [Step]) -> Block {
        let mut block = Block::new();
        for step in steps {
            match step {
                Step::Once(once) => block.push(once.clone()),
                Step::Assume(premise) => block.push(when(not(premise.holds.clone()), [stmt(StmtKind::Return(None))])),
                Step::Scratch { array, .. } => self.scratches.push(*array),
                Step::Branch { condition, then, otherwise } => {
                    block.push(either(condition.clone(), self.steps(then), self.steps(otherwise)));
                }
                Step::Repeat { condition, body, .. } => {
                    block.push(looping(vec![], condition.clone(), vec![], self.steps(body)))
                }
                Step::Parallel(step) => {
                    let side_by_side = self.parallel(step, true);
                    match &step.in_order {
                        Some(in_order) => {
                            block.push(either(in_order.clone(), self.parallel(step, false), side_by_side))
                        }
                        None => block.extend(side_by_side),
                    }
                }
            }
        }
        block
    }

    fn parallel(&mut self, step: &'a Parallel, is_traced: bool) -> Block {
        let (schedule, code, mut block) = (self.schedule, &mut self.code, Block::new());
        let mut hold = |code: &mut Builder, value: Expr| {
            let (held, declaration) = code.declaration("held", LocalKind::Const, value);
            block.push(declaration);
            held
        };
        let count = hold(code, schedule::count(&step.levels));
        let ranges: Vec<_> = step
            .levels
            .iter()
            .map(|it| (&it.range, hold(code, it.range.start.clone()), hold(code, it.range.count())))
            .collect();
        let keeps_order =
            !step.scans.is_empty() || !step.appends.is_empty() || step.scatters.iter().any(|it| it.combine.is_none());
        let mut looped = code.count_up("k", (0, &count), (BinaryOp::Add, 1), |code, k| {
            let mut rest = if keeps_order || !is_traced { k.clone() } else { (&count).minus(1).minus(k) };
            let (mut body, mut after) = (Block::new(), Block::new());
            for (range, start, count) in ranges.iter().rev() {
                let init = Some(counter_at(start, range.step, &(&rest).op(BinaryOp::Remainder, count)));
                body.push(stmt(StmtKind::Let { local: range.counter, init }));
                rest = rest.over(count);
            }
            for reducer in &step.reducers {
                let variable = schedule.read(reducer.variable);
                let (earlier, declaration) = code.declaration("earlier", LocalKind::Const, &variable);
                body.extend([declaration, assign(&variable, reducer.how.identity(&variable.ty))]);
                after.push(assign(&variable, reducer.how.apply(earlier, variable.clone())));
            }
            // A `continue` ends this loop of one iteration.
            body.push(code.count_up("once", (0, 1), (BinaryOp::Add, 1), |_, _| step.body.clone()));
            [body, after].concat()
        });
        if let (StmtKind::Loop(looped), true) = (&mut looped.kind, is_traced) {
            looped.header = step.header().with_range(TextRange::empty(self.parallels.len() as u32));
            self.parallels.push((looped.header, step));
        }
        block.push(looped);
        block
    }
}

/// The trace does not tell the parts of an element apart, so only the answers judge an array of structs.
fn has_no_conflict(schedule: &Schedule, step: &Parallel, trace: &LoopTrace) -> Result<(), String> {
    let folded = step.reducers.iter().chain(&step.scans).map(|it| it.variable);
    let shared: Vec<Root> = folded.chain(step.scatters.iter().map(|it| it.array)).map(Root::Local).collect();
    let has_parts = |root: Root| {
        root.local()
            .and_then(|it| schedule.function.locals.get(it.0 as usize))
            .is_some_and(|it| matches!(it.ty.element(), Some(Type::Struct(_))))
    };
    let mut places: HashMap<_, Vec<(usize, AccessKind)>> = HashMap::new();
    for (number, accesses) in trace.iterations.iter().enumerate() {
        for access in accesses.iter().filter(|it| !shared.contains(&it.root) && !has_parts(it.root)) {
            places.entry((access.root, access.element)).or_default().push((number, access.kind));
        }
    }
    for (place, uses) in &places {
        if uses.iter().any(|(_, kind)| *kind == AccessKind::Write)
            && uses.iter().any(|(number, _)| *number != uses[0].0)
        {
            return Err(format!("iterations meet at {place:?}: {uses:?}"));
        }
    }
    Ok(())
}
