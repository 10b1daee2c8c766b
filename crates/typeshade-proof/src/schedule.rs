//! Our proof. It follows a kernel function from the top, and makes steps of its statements.
//!
//! `ways` tries a loop as it stands, with an inner loop moved out (`interchange`), with scatters, and as a sequence of
//! steps that the host repeats (`control`). One attempt (`parallel`) goes through these stages:
//!
//! | Stage | Afterwards |
//! | --- | --- |
//! | `headers`, `counting`, `inner_counters` | The loop has a range, and a variable that moves in step with it has a closed form. |
//! | `search` | It has no `break`. |
//! | `carry` | A running value that lived in an array or a field is a variable. |
//! | `variables`, `picks` | Each outer variable that it writes is private, reduced, scanned or picked. |
//! | `arrays`, `parts` | Each array that it writes has elements of its own for each iteration, or is scattered into. |
//! | `nests`, `fission` | Its inner loops are levels too, where they are parallel. |
//! | `cell`, `trial` | It is a list of steps. |
//!
//! `known` tracks what the arguments alone decide, `preflight` writes the tests of the call, and `form` finds what has
//! no GPU form. Last, `mapping` looks for faster ways to run each step.

mod arrays;
mod carry;
mod cell;
mod control;
mod counting;
mod fault;
mod fission;
mod form;
mod headers;
mod inner_counters;
mod interchange;
mod known;
mod mapping;
mod nests;
mod parallel;
mod parts;
mod picks;
mod preflight;
mod search;
mod slice;
mod trial;
mod variables;
mod ways;

use rustc_hash::FxHashSet;
use typeshade_analysis::effects::EffectLookup;
use typeshade_analysis::kernel::{Dialect, Fold};
use typeshade_analysis::schedule::{Schedule, Step};
use typeshade_analysis::survey::Survey;
use typeshade_diagnostics::Span;
use typeshade_ir::build::{self, Operand};
use typeshade_ir::{Block, Expr, Function, FunctionId, LocalId, LocalKind, Node, Type};
use typeshade_strict::loop_bounds::stopped;
use typeshade_strict::order::sequence_function;

pub use self::fault::{Fault, Refusal, Unscattered};
use self::known::Known;
use self::preflight::Tests;
use crate::code;
use crate::context::{Context, Resource};
use crate::dialect::gpu_form::Missing;
use typeshade_strict::jumps;

pub struct Scheduled {
    pub schedule: Schedule,
    pub refusals: Vec<Refusal>,
    pub folds: Vec<Fold>,
    pub missing: Option<Missing>,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether only the loops that the dialect has proved run in parallel.
    pub follows_dialect: bool,
    /// Whether the steps get their mappings, which no finding depends on.
    pub is_tuned: bool,
}

pub fn of(written: &Context<'_>, dialect: &Dialect, options: Options, id: FunctionId) -> Scheduled {
    let Context { module, effects, .. } = *written;
    let (function, result) = prepared(written);
    let facts = effects.of_function(module, &function, Survey::of(&function)).1;
    let context = &Context::new(module, effects, &function, &facts);
    let mut scheduler = Scheduler {
        context,
        effects,
        function: function.clone(),
        pushed: context.pushed_arrays(),
        proved: dialect.loops.iter().filter(|it| it.proof().is_some()).map(|it| it.header).collect(),
        follows_dialect: options.follows_dialect,
        known: Known::default(),
        tests: None,
        repeats: 0,
        result: result.clone(),
    };
    scheduler.start_unknown(&effects[id]);
    let mut out = Sequence::default();
    scheduler.block(&function.body, &mut out);
    let result = result.map(|result| scheduler.apart_from_elements("result", result, &mut out));

    let Sequence { mut steps, preview, mut refusals, tolerated, folds } = out;
    if !has_parallel(&steps) {
        refusals.extend(tolerated);
    }
    for step in steps.iter_mut().filter(|_| options.is_tuned) {
        step.each_parallel(&mut |parallel| scheduler.map(parallel));
    }
    let preflight = scheduler.preflight(preview);
    let schedule = Schedule { function: scheduler.function, steps, result, preflight };
    let missing = form::check(written, &effects[id], &schedule, dialect.obstacle.is_none()).err();
    Scheduled { schedule, refusals, folds, missing }
}

/// The function with no `return`, no bare block and no effect inside an expression; and its result.
fn prepared(context: &Context<'_>) -> (Function, Option<Expr>) {
    let Context { module, effects, function, body, .. } = *context;
    let mut function = stopped(module, effects, function, body).unwrap_or_else(|| function.clone());
    headers::hold_bounds(effects, &mut function);
    sequence_function(module, effects, &FxHashSet::default(), &mut function);
    let mut body = std::mem::take(&mut function.body);
    code::open_blocks(&mut body);
    let result = jumps::value_of(&mut function, &mut body, context.function);
    let result = result.map(|result| match effects.is_observable(&result) {
        true => build::hold(&mut function, "result", LocalKind::Const, result, &mut body),
        false => result,
    });
    function.body = body;
    (function, result)
}

struct Scheduler<'a> {
    /// Of the prepared function, before any local was added.
    context: &'a Context<'a>,
    effects: &'a dyn EffectLookup,
    /// The same function, to which the steps add their locals.
    function: Function,
    result: Option<Expr>,
    pushed: Vec<LocalId>,
    /// The headers of the loops that the dialect has proved.
    proved: Vec<Span>,
    follows_dialect: bool,
    known: Known,
    tests: Option<Tests>,
    /// How many repeated loops stand around the code at hand.
    repeats: u32,
}

/// What some statements have become.
#[derive(Default)]
struct Sequence {
    steps: Vec<Step>,
    /// What the host can do of them before anything runs, with the tests of their premises.
    preview: Block,
    refusals: Vec<Refusal>,
    /// Sequential loops that are too small to matter beside a parallel one.
    tolerated: Vec<Refusal>,
    folds: Vec<Fold>,
}

impl Sequence {
    fn append(&mut self, mut other: Self) {
        self.steps.append(&mut other.steps);
        self.preview.append(&mut other.preview);
        self.take_findings(other);
    }

    fn take_findings(&mut self, other: Self) {
        self.refusals.extend(other.refusals);
        self.tolerated.extend(other.tolerated);
        self.folds.extend(other.folds);
    }
}

fn any_step(steps: &[Step], test: impl Fn(&Step) -> bool) -> bool {
    let mut found = false;
    steps.iter().for_each(|step| step.walk(&mut |step| found |= test(step)));
    found
}

fn has_parallel(steps: &[Step]) -> bool {
    any_step(steps, |step| matches!(step, Step::Parallel(_)))
}

impl Scheduler<'_> {
    fn read(&self, local: LocalId) -> Expr {
        self.function.read(local, Span::default())
    }

    fn resource(&self, local: LocalId) -> Option<Resource> {
        Resource::of(&self.function[local].ty)
    }

    /// A new local, which the caller declares.
    fn local(&mut self, name: &str, ty: Type, kind: LocalKind) -> LocalId {
        self.function.add_local(name, ty, kind, Span::default())
    }

    /// A new local that messages and generated code take for `original`.
    fn copy_of(&mut self, original: LocalId) -> LocalId {
        self.function.locals.push(typeshade_ir::Local { kind: LocalKind::Let, ..self.function[original].clone() });
        LocalId(self.function.locals.len() as u32 - 1)
    }

    /// Declares a constant in `out`, and gives a read of it.
    fn hold(&mut self, name: &str, value: impl Operand, out: &mut Block) -> Expr {
        build::hold(&mut self.function, name, LocalKind::Const, value.expr(), out)
    }

    /// `value`, or a variable that holds it if only the device can evaluate it.
    fn apart_from_elements(&mut self, name: &str, value: Expr, out: &mut Sequence) -> Expr {
        if !self.needs_device(Node::Expr(&value)) {
            return value;
        }
        let mut declaration = Block::new();
        let held = self.hold(name, value, &mut declaration);
        self.all_once(declaration, out);
        held
    }

    /// Runs `work` on a sequence of its own, and forgets what it learnt if it fails.
    fn attempt<E>(
        &mut self,
        out: &mut Sequence,
        work: impl FnOnce(&mut Self, &mut Sequence) -> Result<(), E>,
    ) -> Result<(), E> {
        let (known, mut own) = (self.known.clone(), Sequence::default());
        let tests = self.tests.clone();
        work(self, &mut own).inspect_err(|_| (self.known, self.tests) = (known, tests))?;
        out.append(own);
        Ok(())
    }
}
