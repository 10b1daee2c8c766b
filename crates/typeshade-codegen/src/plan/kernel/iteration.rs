//! What the passes of every loop share: its range, the function that runs one iteration, and how many iterations an
//! invocation takes.

use smol_str::SmolStr;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::effects::Special;
use typeshade_analysis::integers::Position;
use typeshade_analysis::schedule::counter_at;
use typeshade_ir::build::{Builder, Callee, Operand, assign, returning, stmt};
use typeshade_ir::plan::ValueName;
use typeshade_ir::{
    Access, BinaryOp, Block, Child, Expr, ExprKind, FunctionKind, LocalId, LocalKind, Node, Root, Stmt, StmtKind, Type,
    layout,
};

use super::binder::{Binder, Needs};
use super::preload::Preloads;
use super::source::Touches;
use super::statements::DeviceRange;
use super::{Looped, Planner};
use crate::plan::draft::Iterations;

const DEFAULT_WORKGROUP: u32 = 64;

/// An invocation runs this many iterations of a light loop. With one, a GPU spends more time on starting invocations
/// than on memory, and has too few loads under way.
pub const LIGHT_RUN: u32 = 8;

/// The most statements and expressions in a light loop, with those of what it calls.
const LIGHT_NODES: usize = 120;
/// The largest variable that a light body declares.
const LIGHT_BYTES: u64 = 256;

#[derive(Clone, Copy)]
pub struct Shape {
    pub workgroup: u32,
    /// Iterations for each invocation.
    pub run: u32,
}

impl Shape {
    pub const fn per_workgroup(self) -> u32 {
        self.workgroup.saturating_mul(self.run)
    }
}

/// A loop with its bindings declared.
#[derive(Clone)]
pub struct BoundLoop<'a> {
    pub looped: Looped<'a>,
    /// What its entries and types are named after.
    pub name: String,
    pub binder: Binder,
    /// For each level, its first value and its number of iterations.
    levels: Vec<(Expr, Expr)>,
    /// The iterations of all levels together.
    pub count: Expr,
    /// A variable that must hold the number of the running iteration.
    pub number: Option<Expr>,
    /// The value of the table that tells how many iterations are free to run side by side.
    pub width: Option<ValueName>,
}

impl Planner<'_> {
    pub(super) fn run_loop(&mut self, looped: Looped, range: Option<DeviceRange>) {
        let step = looped.step;
        let count = range.is_none().then(|| self.host_range(looped));
        match count {
            Some(count) if !step.scans.is_empty() || !step.appends.is_empty() => self.scan(looped, count),
            Some(count) if !step.reducers.is_empty() => {
                self.size_levels(looped, count);
                let bound = self.bind_loop(looped, None, &["output"]);
                self.staging(bound, Self::reduce);
            }
            _ => {
                count.iter().for_each(|count| self.size_gathering(looped, count));
                let sizes = count.and_then(|count| self.size_tuned(looped, &count));
                let names: Vec<&str> = sizes.iter().flatten().map(SmolStr::as_str).collect();
                let bound = self.bind_loop(looped, range, &names);
                self.staging(bound.clone(), |this, bound| this.map(bound, range));
                if sizes.is_some() {
                    self.tuned(bound);
                }
            }
        }
    }

    /// Has the host compute the range. Gives the number of iterations.
    fn host_range(&mut self, looped: Looped) -> Expr {
        let step = looped.step;
        let touches = self.source.touches(step.range_nodes().chain(step.width.iter().map(Node::Expr)));
        self.fetch(&touches.used);
        self.host.admit(&touches);
        let mut total = 1.expr();
        for (depth, level) in step.levels.iter().enumerate() {
            let (range, [start_name, count_name]) = (&level.range, level_names(depth));
            let held = self.host.output(looped.value(&start_name), &start_name, range.start.clone());
            let start = if matches!(range.start.kind, ExprKind::Literal(_)) { &range.start } else { &held };
            let bound = self.host.code.unless_literal("bound", &range.bound);
            let count = range.count_between(start, &bound);
            total = match depth {
                0 => count,
                _ => total.times(self.host.output(looped.value(&count_name), &count_name, count)),
            };
        }
        let count = self.host.output(looped.value("count"), "count", total);
        if self.width_name(looped).is_some_and(|name| name != looped.value("count")) {
            let mut width = step.width.clone().unwrap_or_else(|| count.clone().convert(Type::F64));
            if let Some(in_order) = &step.in_order {
                self.host.admit(&self.source.touches([Node::Expr(in_order)]));
                width = in_order.choose(1.expr().convert(Type::F64), width);
            }
            self.host.output(looped.value("width"), "width", width);
        }
        count
    }

    /// `None` where only the device knows whether the iterations run in order.
    fn width_name(&self, looped: Looped) -> Option<ValueName> {
        let step = looped.step;
        let is_known = self.source.touches(step.in_order.iter().map(Node::Expr)).used.is_disjoint(&self.lost());
        is_known.then(|| looped.value(if step.width.is_some() || step.in_order.is_some() { "width" } else { "count" }))
    }

    /// What the iterations do with the variables, but for those that they reduce.
    pub(super) fn inputs(&self, looped: Looped) -> Touches {
        let step = looped.step;
        let mut touches =
            self.source.touches(step.body.iter().map(Node::Stmt).chain(step.in_order.iter().map(Node::Expr)));
        touches.used.retain(|&variable| step.reducers.iter().all(|it| Root::Local(it.variable) != variable));
        touches
    }

    /// Calls the host code so far, and declares the bindings of the loop's body. `values` are further `u32` values of
    /// the loop.
    pub(super) fn bind_loop<'l>(
        &mut self,
        looped: Looped<'l>,
        range: Option<DeviceRange>,
        values: &[&str],
    ) -> BoundLoop<'l> {
        let (source, step) = (self.source, looped.step);
        self.call_host(looped.position);
        let mut wanted: Vec<(SmolStr, Type)> = Vec::new();
        for (depth, level) in step.levels.iter().enumerate().filter(|_| range.is_none()) {
            let ([start_name, count_name], start) = (level_names(depth), &level.range.start);
            wanted.push((count_name, Type::U32));
            wanted.extend((!matches!(start.kind, ExprKind::Literal(_))).then(|| (start_name, start.ty.clone())));
        }
        wanted.extend(values.iter().map(|&name| (name.into(), Type::U32)));
        let needs = Needs {
            values: wanted.into_iter().map(|(name, ty)| (looped.value(&name), name, ty)).collect(),
            state: range.map(|_| Access::Read),
            guarded: self.guarded_arrays(step.body.iter().map(Node::Stmt)),
            scattered: direct_scatters(looped).collect(),
            gathers: self.gathers(looped),
            filled: step.appends.iter().copied().chain(step.scatters.iter().map(|it| it.array)).collect(),
        };
        let name = format!("{}_loop{}", source.function.name, self.ordinal(looped).unwrap_or_default());
        let mut binder = self.binder(&name, &self.inputs(looped), needs);
        for scatter in &step.scatters {
            let atomics = binder.containers[&scatter.array].scatter.as_ref().map(|it| it.callee.clone());
            binder.scatters.extend(atomics.map(|callee| (scatter.clone(), callee)));
        }
        let from = |field: Option<u32>, name: &str| {
            field.map_or_else(|| binder.value(&looped.value(name)), |it| binder.state_field(it))
        };
        let levels = step.levels.iter().enumerate().map(|(depth, level)| {
            let ([start_name, count_name], start) = (level_names(depth), &level.range.start);
            let is_fixed = matches!(start.kind, ExprKind::Literal(_));
            let start = if is_fixed { start.clone() } else { from(range.map(|it| it.start), &start_name) };
            (start, from(range.map(|it| it.count), &count_name))
        });
        let levels: Vec<(Expr, Expr)> = levels.collect();
        let width = self.width_name(looped).filter(|_| range.is_none());
        BoundLoop { looped, name, count: levels[0].1.clone(), levels, number: None, width, binder }
    }

    /// Its number, in a function with several parallel steps.
    fn ordinal(&self, looped: Looped) -> Option<String> {
        let has_others = looped.index > 0 || self.source.facts.schedule.parallels().nth(1).is_some();
        has_others.then(|| (looped.index + 1).to_string())
    }

    pub(super) fn shape(&self, looped: Looped) -> Shape {
        let workgroup = self.chosen_workgroup().unwrap_or(DEFAULT_WORKGROUP);
        Shape { workgroup, run: if self.is_light(looped) { LIGHT_RUN } else { 1 } }
    }

    pub(super) fn gathers(&self, looped: Looped) -> bool {
        direct_scatters(looped).next().is_some() && looped.step.is_plain() && self.is_light(looped)
    }

    pub(super) fn chosen_workgroup(&self) -> Option<u32> {
        match self.source.function.kind {
            FunctionKind::Kernel { workgroup_size, .. } => workgroup_size.map(|(size, _)| size),
            _ => None,
        }
    }

    /// Whether memory, rather than arithmetic, limits the loop. Such a body is also cheap to repeat in the shader.
    pub(super) fn is_light(&self, looped: Looped) -> bool {
        self.is_light_with(looped, false)
    }

    /// With `has_short_loops`, the body's own loops do not count against it.
    pub(super) fn is_light_with(&self, looped: Looped, has_short_loops: bool) -> bool {
        let (module, effects) = (&self.source.analysis.module, &self.source.analysis.effects);
        let body = &looped.step.body;
        let mut blocks = vec![(self.source.function, body)];
        let mut nodes = 0;
        while let Some((function, block)) = blocks.pop().filter(|_| nodes <= LIGHT_NODES) {
            for stmt in block {
                stmt.walk(&mut |node| {
                    nodes += 1;
                    match node {
                        Node::Stmt(Stmt { kind: StmtKind::Loop(_), .. })
                            if !has_short_loops || !std::ptr::eq(block, body) =>
                        {
                            nodes += LIGHT_NODES;
                        }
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
        let is_searched = |local: LocalId| {
            matches!(self.source.function[local].ty, Type::Collection(_)) && !looped.step.appends.contains(&local)
        };
        let searches = self.source.touches[looped.position].used.iter().filter_map(|it| it.local()).any(is_searched);
        nodes <= LIGHT_NODES && !uses_doubles && !searches
    }

    /// The start of the function that runs iteration `k`.
    pub(super) fn begin_iteration(&self, bound: &BoundLoop, role: &str, result: Type) -> Builder {
        let step = bound.looped.step;
        let mut code = Builder::inside(self.source.function, format!("{}_{role}", bound.name), result);
        (code.function.origin, code.function.extent) = (step.header(), step.extent);
        let number = code.param("k", Type::U32);
        code.extend(bound.number.as_ref().map(|variable| assign(variable, &number)));
        if step.in_order.is_none() {
            let counters = bound.declare_counters(&number, &mut code);
            code.extend(counters);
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
        match &bound.looped.step.in_order {
            Some(in_order) => body = bound.in_order_if(in_order, body, &mut code),
            None => replace_continues(&mut body, &StmtKind::Return(result.clone())),
        }
        let has_left = matches!(body.last(), Some(Stmt { kind: StmtKind::Return(_), .. }));
        code.extend(body);
        code.extend(result.filter(|_| !has_left).map(returning));
        bound.binder.bind(&mut code.function, self.unit);
        self.unit.add_function(code)
    }

    /// The function that runs `body`, the loop's own or its trial, for iteration `k`.
    pub(super) fn iteration(&mut self, bound: &mut BoundLoop, role: &str, body: Block, preloads: &Preloads) -> Callee {
        let mut code = self.begin_iteration(bound, role, Type::Void);
        let body = preloads.apply(bound.looped, &mut code, body);
        self.finish_iteration(code, body, None, bound)
    }

    /// The first words of the comment above an entry.
    pub(super) fn title(&self, looped: Looped) -> String {
        let number = self.ordinal(looped).map(|number| format!(", loop {number}")).unwrap_or_default();
        format!("`{}`{number} ({})", self.source.function.display_name, looped.step.description(self.source.function))
    }
}

/// The values with the start and the count of a level. The count of the first is that of the whole nest.
fn level_names(depth: usize) -> [SmolStr; 2] {
    let suffix = if depth == 0 { String::new() } else { format!("_{}", depth + 1) };
    ["start", "count"].map(|name| format!("{name}{suffix}").into())
}

impl BoundLoop<'_> {
    /// The counter of a loop with one level.
    pub fn counter(&self, number: &Expr) -> Expr {
        counter_at(&self.levels[0].0, self.looped.step.levels[0].range.step, number)
    }

    /// The innermost counter moves fastest, so neighbouring invocations take neighbouring cells.
    pub fn declare_counters(&self, number: &Expr, code: &mut Builder) -> Block {
        let (mut block, mut rest) = (Block::new(), number.clone());
        for (depth, (level, (start, count))) in self.looped.step.levels.iter().zip(&self.levels).enumerate().rev() {
            let trip = if depth == 0 { rest.clone() } else { (&rest).op(BinaryOp::Remainder, count) };
            let (local, init) = (level.range.counter, Some(counter_at(start, level.range.step, &trip)));
            code.function.locals[local.0 as usize].kind = LocalKind::Const;
            block.push(stmt(StmtKind::Let { local, init }));
            rest = rest.over(count);
        }
        block.reverse();
        block
    }

    /// Runs `body` for iteration `k`. When iterations could race, the first runs all of them and the others nothing.
    fn in_order_if(&self, in_order: &Expr, body: Block, code: &mut Builder) -> Block {
        let number = code.read(code.function.params[0].local);
        let end = code.constant("end", in_order.choose((&number).equals(0).choose(&self.count, 0), (&number).plus(1)));
        vec![code.count_up("next", (number, end), (BinaryOp::Add, 1), |code, next| {
            [self.declare_counters(next, code), body].concat()
        })]
    }

    pub fn iterations(&self, iteration: Callee) -> Iterations {
        let step = self.looped.step;
        let is_by_number = step.stores().any(|access| matches!(access.write, Some((Position::Number, _))));
        let (start, distance) =
            if is_by_number { (0.expr(), 1) } else { (self.levels[0].0.clone(), step.levels[0].range.step) };
        Iterations {
            iteration,
            count: self.count.clone(),
            start,
            step: distance,
            may_run_in_order: step.in_order.is_some(),
        }
    }
}

fn direct_scatters(looped: Looped) -> impl Iterator<Item = (LocalId, Combine)> {
    looped.step.scatters.iter().filter(|it| it.is_direct()).filter_map(|it| Some((it.array, it.combine?)))
}

/// A loop inside an expression is a loop of its own, so no expression holds a `continue` of this one.
pub fn replace_continues(block: &mut Block, leave: &StmtKind) {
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
