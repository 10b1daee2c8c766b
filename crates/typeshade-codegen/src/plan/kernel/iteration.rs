//! What the passes of every loop share: its range, the function that runs one iteration, and how many iterations an
//! invocation takes.

use typeshade_analysis::effects::Special;
use typeshade_analysis::kernel::{Combine, WriteForm};
use typeshade_ir::build::{Builder, Callee, Operand, returning, stmt};
use typeshade_ir::{
    Access, BinaryOp, Block, Child, Expr, ExprKind, FunctionKind, LocalId, LocalKind, Node, Root, Stmt, StmtKind, Type,
    layout,
};

use super::binder::{Binder, Needs};
use super::source::{counter_at, range_nodes, trip_count};
use super::statements::DeviceRange;
use super::strides::{collides, strides};
use super::{Looped, Planner};
use crate::plan::draft::Iterations;

const DEFAULT_WORKGROUP: u32 = 64;

/// An invocation runs this many iterations of a light loop. With one, a GPU spends more time on starting invocations
/// than on memory, and has too few loads under way.
pub const LIGHT_RUN: u32 = 8;

/// A workgroup that gathers its scatters takes this many runs, to be worth the atomics with which it ends.
const GATHERING_ROUNDS: u32 = 8;

/// The most statements and expressions in a light loop, with those of what it calls.
const LIGHT_NODES: usize = 120;
/// The largest variable that a light body declares.
const LIGHT_BYTES: u64 = 256;

#[derive(Clone, Copy)]
pub struct Shape {
    pub workgroup: u32,
    /// Iterations for each invocation.
    pub run: u32,
    /// How often it takes such a run.
    pub rounds: u32,
}

impl Shape {
    pub const fn per_workgroup(self) -> u32 {
        self.workgroup.saturating_mul(self.run * self.rounds)
    }
}

/// A loop with its bindings declared.
#[derive(Clone)]
pub struct BoundLoop<'a> {
    pub looped: Looped<'a>,
    /// What its entries and types are named after.
    pub name: String,
    pub binder: Binder,
    pub start: Expr,
    pub count: Expr,
    /// Where only the device knows a stride or the range: the test that two iterations may write one element.
    pub collides: Option<Expr>,
}

impl Planner<'_> {
    pub(super) fn run_loop(&mut self, looped: Looped, range: Option<DeviceRange>) -> Result<(), String> {
        let proof = looped.proof;
        let pushed = proof.writes().find(|(_, write)| write.form == WriteForm::Push).map(|(array, _)| array);
        let appended = pushed.or(proof.collections.iter().find(|it| it.add.is_some()).map(|it| it.collection));
        if appended.is_none() && proof.reductions.is_empty() {
            self.map(looped, range);
            return Ok(());
        }
        if range.is_some() {
            return Err("a loop pushes or reduces, and only the device knows its range".to_owned());
        }
        match appended {
            Some(target) => self.push(looped, target),
            None => self.reduce(looped),
        }
        Ok(())
    }

    /// Has the host compute the range. Gives the number of iterations.
    pub(super) fn host_range(&mut self, looped: Looped) -> Expr {
        let range = &looped.proof.range;
        let touches = self.source.touches(range_nodes(range));
        self.fetch(&touches.used.iter().copied().collect::<Vec<_>>());
        self.host.admit(&touches);
        let held = self.host.output(looped.value("start"), "start", range.start.clone());
        let start = if matches!(range.start.kind, ExprKind::Literal(_)) { &range.start } else { &held };
        let bound = self.host.code.unless_literal("bound", &range.bound);
        self.host.output(looped.value("count"), "count", trip_count(range, start, &bound))
    }

    /// Calls the host code so far, and declares the bindings of the loop's body. `values` are further `u32` values of
    /// the loop.
    pub(super) fn bind_loop<'l>(
        &mut self,
        looped: Looped<'l>,
        range: Option<DeviceRange>,
        values: &[&'static str],
        appended: Option<LocalId>,
    ) -> BoundLoop<'l> {
        let (source, proof) = (self.source, looped.proof);
        self.call_host(looped.facts.statement);
        let body = || looped.facts.code(source.function).body.iter().map(Node::Stmt);
        let mut touches = source.touches(body());
        touches.used.retain(|&variable| proof.reductions.iter().all(|it| Root::Local(it.variable) != variable));
        let mut needs = Needs {
            values: Vec::new(),
            state: range.map(|_| Access::Read),
            guarded: self.guarded_arrays(body()),
            scattered: scatters(looped).collect(),
            gathers: self.gathers(looped),
            appended,
        };
        let fixed_start = Some(&proof.range.start).filter(|start| matches!(start.kind, ExprKind::Literal(_)));
        if range.is_none() {
            needs.values.push((looped.value("count"), "count", Type::U32));
            needs
                .values
                .extend(fixed_start.is_none().then(|| (looped.value("start"), "start", proof.range.start.ty.clone())));
        }
        needs.values.extend(values.iter().map(|&name| (looped.value(name), name, Type::U32)));
        let number = if source.facts.loops.len() > 1 { (looped.index + 1).to_string() } else { String::new() };
        let name = format!("{}_loop{number}", source.function.name);
        let binder = self.binder(&name, &touches, needs);
        let from = |field: Option<u32>, name| {
            field.map_or_else(|| binder.value(&looped.value(name)), |it| binder.state_field(it))
        };
        let start = fixed_start.cloned().unwrap_or_else(|| from(range.map(|it| it.start), "start"));
        let count = from(range.map(|it| it.count), "count");
        let untested = strides(proof).filter(|_| !self.spread_loops.contains(&looped.index));
        let collides = untested.map(|(_, stride)| collides(stride, &proof.range, &count));
        let collides = collides.reduce(|either, other| either.op(BinaryOp::Or, other));
        BoundLoop { looped, name, start, count, collides, binder }
    }

    pub(super) fn shape(&self, looped: Looped) -> Shape {
        let workgroup = self.chosen_workgroup().unwrap_or(DEFAULT_WORKGROUP);
        let run = if self.is_light(looped) { LIGHT_RUN } else { 1 };
        Shape { workgroup, run, rounds: if self.gathers(looped) { GATHERING_ROUNDS } else { 1 } }
    }

    pub(super) fn gathers(&self, looped: Looped) -> bool {
        scatters(looped).next().is_some() && looped.proof.reductions.is_empty() && self.is_light(looped)
    }

    pub(super) fn chosen_workgroup(&self) -> Option<u32> {
        match self.source.function.kind {
            FunctionKind::Kernel { workgroup_size } => workgroup_size.map(|(size, _)| size),
            _ => None,
        }
    }

    /// Whether memory, rather than arithmetic, limits the loop. Such a body is also cheap to repeat in the shader.
    pub(super) fn is_light(&self, looped: Looped) -> bool {
        let (module, effects) = (&self.source.analysis.module, &self.source.analysis.effects);
        let body = &looped.facts.code(self.source.function).body;
        let mut blocks = vec![(self.source.function, body)];
        let mut nodes = 0;
        while let Some((function, block)) = blocks.pop().filter(|_| nodes <= LIGHT_NODES) {
            for stmt in block {
                stmt.walk(&mut |node| {
                    nodes += 1;
                    match node {
                        Node::Stmt(Stmt { kind: StmtKind::Loop(_), .. }) => nodes += LIGHT_NODES,
                        // Each repetition gets a variable of its own, and large ones can crash a driver's compiler.
                        Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. })
                            if layout::size(&function[*local].ty, layout::Space::Storage) > LIGHT_BYTES =>
                        {
                            nodes += LIGHT_NODES;
                        }
                        Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => {
                            blocks.push((&module[*id], &module[*id].body));
                        }
                        _ => {}
                    }
                });
            }
        }
        let mut uses_doubles = false;
        for stmt in body {
            effects.specials(Node::Stmt(stmt), &mut |special, _| uses_doubles |= special == Special::F64);
        }
        let searches = looped.proof.collections.iter().any(|collection| collection.add.is_none());
        nodes <= LIGHT_NODES && !uses_doubles && !searches
    }

    /// The start of the function that runs iteration `k`.
    pub(super) fn begin_iteration(&self, bound: &BoundLoop, role: &str, result: Type) -> Builder {
        let range = &bound.looped.proof.range;
        let mut code = Builder::inside(self.source.function, format!("{}_{role}", bound.name), result);
        let origin = self.source.function.body[bound.looped.facts.statement].origin;
        (code.function.origin, code.function.extent) = (bound.looped.facts.header, origin);
        let number = code.param("k", Type::U32);
        if bound.collides.is_none() {
            code.redeclare(range.counter, LocalKind::Const, bound.counter(&number));
        }
        code
    }

    /// Ends that function with `body`. It returns `result` at its end, and for each `continue`.
    pub(super) fn finish_iteration(
        &mut self,
        mut code: Builder,
        mut body: Block,
        result: Option<Expr>,
        bound: &mut BoundLoop,
    ) -> Callee {
        match &bound.collides {
            Some(collides) => body = bound.in_order_if(collides, body, &mut code),
            None => replace_continues(&mut body, &StmtKind::Return(result.clone())),
        }
        let has_left = matches!(body.last(), Some(Stmt { kind: StmtKind::Return(_), .. }));
        code.extend(body);
        code.extend(result.filter(|_| !has_left).map(returning));
        bound.binder.bind(&mut code.function, self.unit);
        self.unit.add_function(code)
    }

    pub(super) fn body_of(&self, looped: Looped) -> Block {
        looped.facts.code(self.source.function).body.clone()
    }

    /// The first words of the comment above an entry.
    pub(super) fn title(&self, looped: Looped) -> String {
        let name = &self.source.function.display_name;
        let number =
            if self.source.facts.loops.len() > 1 { format!(", loop {}", looped.index + 1) } else { String::new() };
        format!("`{name}`{number} ({})", looped.facts.description())
    }
}

impl BoundLoop<'_> {
    pub fn counter(&self, number: &Expr) -> Expr {
        counter_at(&self.start, self.looped.proof.range.step, number)
    }

    /// Runs `body` for iteration `k`. When iterations could race, the first runs all of them and the others nothing.
    fn in_order_if(&self, collides: &Expr, body: Block, code: &mut Builder) -> Block {
        let number = code.read(code.function.params[0].local);
        let in_order = code.constant("in_order", collides);
        let end = code.constant("end", in_order.choose((&number).equals(0).choose(&self.count, 0), (&number).plus(1)));
        let counter = self.looped.proof.range.counter;
        code.function.locals[counter.0 as usize].kind = LocalKind::Const;
        vec![code.count_up("next", (number, end), (BinaryOp::Add, 1), |_, next| {
            [vec![stmt(StmtKind::Let { local: counter, init: Some(self.counter(next)) })], body].concat()
        })]
    }

    pub fn iterations(&self, iteration: Callee) -> Iterations {
        let (count, start) = (self.count.clone(), self.start.clone());
        Iterations { index: self.looped.index, iteration, count, start, may_run_in_order: self.collides.is_some() }
    }
}

fn scatters(looped: Looped) -> impl Iterator<Item = (LocalId, Combine)> {
    looped.proof.writes().filter_map(|(array, write)| match write.form {
        WriteForm::Scatter(combine) => Some((array, combine)),
        _ => None,
    })
}

/// A loop inside an expression is a loop of its own, so no expression holds a `continue` of this one.
fn replace_continues(block: &mut Block, leave: &StmtKind) {
    for stmt in block {
        match stmt.kind {
            StmtKind::Continue => stmt.kind = leave.clone(),
            StmtKind::Loop(_) => {}
            _ => stmt.children_mut(|child| {
                if let Child::Block(inner) = child {
                    replace_continues(inner, leave);
                }
            }),
        }
    }
}
