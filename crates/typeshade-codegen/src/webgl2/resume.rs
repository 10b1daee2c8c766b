//! Lets an invocation pause, and go on in the next pass.
//!
//! It pauses at a barrier, at an atomic, and when its log of writes may not hold the next statement's. It then sets
//! `request` and returns from every function. The language has no recursion, so what must outlive a pause moves to
//! module variables, which the caller of this pass saves and restores.
//!
//! The code keeps its structure. Each function that can pause numbers its *sites* from 1, and has a variable `at`
//! that is 0 while it runs. To resume, it is called again, and skips all that lies before the site in `at`.

mod cost;
mod survivors;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::Effects;
use typeshade_analysis::effects::Special;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::build::{Operand, assign, evaluate, when};
use typeshade_ir::{
    BinaryOp, Block, Builtin, BuiltinClass, Expr, ExprKind, Function, FunctionId, GlobalId, LocalKind, Module,
    OrderedSet, Passing, Root, Scalar, Stmt, StmtKind, Type, fingerprint,
};

use self::cost::{Costs, LOG_CAPACITY};
use self::survivors::keep_across_pauses;
use super::format::Request;
use crate::glsl::memory::{add_variable, given};
use crate::glsl::words::{from_bits, to_bits};
use crate::tree;

/// What [`cut`] found.
pub(super) struct Cut {
    /// How many words an invocation's log holds.
    pub log_entries: u32,
    /// Empty if the entry runs in one pass. An invocation names one by its position plus 1.
    pub requests: Vec<Request>,
}

/// Cuts `entry`, after its buffers have become words. `written` lists the memories that it writes.
pub(super) fn cut(module: &mut Module, entry: FunctionId, written: &[GlobalId]) -> Cut {
    let effects = Effects::of(module);
    let mut costs = Costs { written, functions: FxHashMap::default() };
    for &id in effects.order() {
        let cost = costs.block(&module[id].body);
        costs.functions.insert(id, cost);
    }
    let stores = costs.functions[&entry].stores;
    let mut requests = OrderedSet::default();
    let registers = Registers {
        request: given(module, "ts_request", Type::Vector(Scalar::U32, 4)),
        reply: given(module, "ts_reply", Type::U32),
        logged: given(module, "ts_logged", Type::U32),
    };
    for &id in effects.order().iter().filter(|id| costs.functions[id].pauses()) {
        let mut function = module[id].clone();
        let at = add_variable(module, GlobalId(fingerprint(&("at", id))), &format!("{}_at", function.name), Type::U32);
        let mut body = std::mem::take(&mut function.body);
        copy_written_params(&mut function, &effects, id, &mut body);
        let mut cutter = Cutter {
            module,
            costs: &costs,
            registers: &registers,
            function: &mut function,
            requests: &mut requests,
            checks_log: stores > LOG_CAPACITY,
            at,
            sites: 0,
        };
        function.body = cutter.block(body);
        keep_across_pauses(module, id, &mut function);
        module.functions.insert(id, Arc::new(function));
    }
    Cut { log_entries: stores.min(LOG_CAPACITY), requests: requests.into_iter().collect() }
}

/// Makes each effect the whole expression of a declaration or of an `Evaluate`. It is already that of some statement.
pub(super) fn isolate_effects(module: &mut Module) {
    let effects = Effects::of(module);
    let has_effect = |expr: &Expr| match expr.kind {
        ExprKind::Call(callee, _) => effects[callee].is_observable(),
        ExprKind::Builtin(builtin, _) => Special::Builtin(builtin).is_observable(),
        _ => false,
    };
    tree::each_body(module, |function, body| {
        tree::expand(body, &mut |mut stmt, out| {
            let mut hold = |value: Expr, out: &mut Block| build::hold(function, "result", LocalKind::Const, value, out);
            match &mut stmt.kind {
                StmtKind::Assign { value, .. }
                | StmtKind::Return(Some(value))
                | StmtKind::If { condition: value, .. }
                | StmtKind::Switch { selector: value, .. }
                    if has_effect(value) =>
                {
                    *value = hold(value.take(), out);
                }
                StmtKind::Loop(looped) => {
                    let Some(condition) = looped.condition.take_if(|it| has_effect(it)) else { return out.push(stmt) };
                    let mut head = Block::new();
                    let goes_on = hold(condition, &mut head);
                    looped.body.splice(0..0, head.into_iter().chain([build::break_unless(goes_on)]));
                }
                _ => {}
            }
            out.push(stmt);
        });
    });
}

/// The variables through which an invocation talks to the rest of its shader.
struct Registers {
    /// The request's position plus 1, an address and two operands. All zero while the invocation runs.
    request: Expr,
    /// What the last atomic gave.
    reply: Expr,
    /// The words in the log.
    logged: Expr,
}

/// A resumed call gets its arguments again, so a function that changes a parameter works on a copy.
fn copy_written_params(function: &mut Function, effects: &Effects, id: FunctionId, body: &mut Block) {
    for position in (0..function.params.len()).filter(|&position| effects[id].params[position].is_copy_written) {
        let copy = function.params[position].local;
        let (name, ty) = (function[copy].name.clone(), function[copy].ty.clone());
        let param = function.add_local(name, ty, LocalKind::Param, Span::default());
        function.params[position].local = param;
        function.locals[copy.0 as usize].kind = LocalKind::Let;
        let init = Some(function.read(param, Span::default()));
        body.insert(0, Stmt::new(StmtKind::Let { local: copy, init }, Span::default()));
    }
}

/// A block that is being cut: `running` is skipped on the way to a site, and follows `done`.
#[derive(Default)]
struct Output {
    done: Block,
    running: Block,
}

struct Cutter<'a> {
    module: &'a Module,
    costs: &'a Costs<'a>,
    registers: &'a Registers,
    function: &'a mut Function,
    requests: &'a mut OrderedSet<Request>,
    checks_log: bool,
    at: Expr,
    /// The number of the last site so far.
    sites: u32,
}

impl Cutter<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut output = Output::default();
        block.into_iter().for_each(|stmt| self.stmt(stmt, &mut output));
        self.close(&mut output);
        output.done
    }

    fn at_is(&self, op: BinaryOp, site: u32) -> Expr {
        (&self.at).op(op, site)
    }

    fn close(&self, output: &mut Output) {
        if !output.running.is_empty() {
            output.done.push(when(self.at_is(BinaryOp::Equal, 0), std::mem::take(&mut output.running)));
        }
    }

    /// Adds statements whose sites are the latest. An earlier site has set `at` to 0 by the time that they are reached.
    fn enter(&self, output: &mut Output, block: Block) {
        self.close(output);
        output.done.push(when(self.at_is(BinaryOp::LessEqual, self.sites), block));
    }

    fn stmt(&mut self, mut stmt: Stmt, output: &mut Output) {
        let cost = self.costs.stmt(&stmt);
        if !cost.pauses() {
            if self.checks_log && cost.stores > 0 {
                let is_full = (&self.registers.logged).above(LOG_CAPACITY - cost.stores);
                let pause = self.pause(Request::Flush, Vec::new());
                output.running.push(when(is_full, pause));
                self.resume(output, None);
            }
            return output.running.push(stmt);
        }
        match &mut stmt.kind {
            StmtKind::Let { local, init: Some(expr) } => {
                output.running.push(Stmt::new(StmtKind::Let { local: *local, init: None }, stmt.origin));
                return self.effect(expr.take(), Some(self.function.read(*local, stmt.origin)), output);
            }
            StmtKind::Evaluate(expr) => return self.effect(expr.take(), None, output),
            StmtKind::Block(block) => return block.drain(..).for_each(|inner| self.stmt(inner, output)),
            StmtKind::If { condition, then, otherwise } => {
                *then = self.block(std::mem::take(then));
                let [runs, is_in_then] = [self.at_is(BinaryOp::Equal, 0), self.at_is(BinaryOp::LessEqual, self.sites)];
                condition.kind = ExprKind::Conditional(runs.into(), condition.clone().into(), is_in_then.into());
                *otherwise = self.block(std::mem::take(otherwise));
            }
            StmtKind::Switch { selector, cases } => {
                self.keep(selector, output);
                cases.iter_mut().for_each(|case| case.body = self.block(std::mem::take(&mut case.body)));
            }
            StmtKind::Loop(looped) => {
                let update = self.costs.block(&looped.update);
                if update.waits || update.stores > 0 {
                    crate::glsl::open_update(self.function, looped);
                }
                looped.init.drain(..).for_each(|inner| self.stmt(inner, output));
                looped.condition =
                    looped.condition.take().map(|it| self.at_is(BinaryOp::NotEqual, 0).binary(BinaryOp::Or, it));
                looped.body = self.block(std::mem::take(&mut looped.body));
            }
            _ => unreachable!("no other statement has an effect that pauses"),
        }
        self.enter(output, vec![stmt]);
    }

    /// A call or a built-in that pauses, and the variable that takes its value.
    fn effect(&mut self, mut expr: Expr, result: Option<Expr>, output: &mut Output) {
        match &mut expr.kind {
            ExprKind::Call(callee, args) => {
                for (arg, param) in args.iter_mut().zip(&self.module[*callee].params) {
                    let operands = if param.passing == Passing::Value { vec![arg] } else { arg.place_operands() };
                    operands.into_iter().for_each(|operand| self.keep(operand, output));
                }
                self.sites += 1;
                let call = match result {
                    Some(result) => assign(result, expr),
                    None => evaluate(expr),
                };
                let has_paused = (&self.registers.request).component(0).op(BinaryOp::NotEqual, 0);
                self.enter(output, vec![assign(&self.at, 0), call, when(has_paused, self.leave())]);
            }
            ExprKind::Builtin(atomic, args) if atomic.class() == BuiltinClass::Atomic => {
                let (place, operands) = args.split_first_mut().expect("an atomic has a place");
                let (ExprKind::Index(_, address), Some(Root::Global(memory))) = (&place.kind, place.root()) else {
                    unreachable!("the place of an atomic is a word");
                };
                let scalar = Type::Scalar(place.ty.scalar().unwrap_or(Scalar::U32));
                let mut value = from_bits(self.registers.reply.clone(), &scalar);
                if *atomic == Builtin::AtomicCompareExchangeWeak {
                    self.keep(&mut operands[0], output);
                    let is_exchanged = value.clone().binary(BinaryOp::Equal, operands[0].clone());
                    value = Expr::new(ExprKind::Construct(vec![value, is_exchanged]), expr.ty, expr.origin);
                }
                let request = Request::Atomic {
                    function: atomic.name(),
                    memory: self.costs.written.iter().position(|&it| it == memory).expect("an atomic is written"),
                    is_signed: scalar == Type::I32,
                };
                let words = std::iter::once(Expr::clone(address)).chain(operands.iter().cloned().map(to_bits));
                output.running.extend(self.pause(request, words.collect()));
                self.resume(output, result.map(|result| assign(result, value)));
            }
            ExprKind::Builtin(barrier, args) => {
                self.barrier(output);
                if *barrier == Builtin::WorkgroupUniformLoad {
                    output.running.extend(result.map(|result| assign(result, args[0].take())));
                    self.barrier(output);
                }
            }
            _ => unreachable!("no other expression pauses"),
        }
    }

    fn barrier(&mut self, output: &mut Output) {
        output.running.extend(self.pause(Request::Barrier, Vec::new()));
        self.resume(output, None);
    }

    /// Starts a new site, and pauses there.
    fn pause(&mut self, what: Request, operands: Vec<Expr>) -> Block {
        self.sites += 1;
        let mut words = vec![(self.requests.insert_full(what).0 as u32 + 1).expr()];
        words.extend(operands);
        words.resize(4, 0.expr());
        let request = &self.registers.request;
        let mut block = vec![assign(request, Expr { kind: ExprKind::Construct(words), ..request.clone() })];
        block.extend(self.leave());
        block
    }

    fn leave(&self) -> Block {
        let result = Some(self.function.result.clone()).filter(|ty| *ty != Type::Void);
        let leave = StmtKind::Return(result.map(|ty| Expr::zero(ty, Span::default())));
        vec![assign(&self.at, self.sites), Stmt::new(leave, Span::default())]
    }

    fn resume(&self, output: &mut Output, first: Option<Stmt>) {
        self.close(output);
        let block = std::iter::once(assign(&self.at, 0)).chain(first);
        output.done.push(when(self.at_is(BinaryOp::Equal, self.sites), block));
    }

    /// Makes `expr` give after a pause what it gives now.
    fn keep(&mut self, expr: &mut Expr, output: &mut Output) {
        if !matches!(expr.kind, ExprKind::Literal(_)) {
            *expr = build::hold(self.function, "kept", LocalKind::Const, expr.take(), &mut output.running);
        }
    }
}
