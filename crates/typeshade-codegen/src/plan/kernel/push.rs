//! A loop that pushes to an array, or adds to a collection, in the order of a sequential run.
//!
//! The first pass runs the iterations only to count their pushes, and finds where each invocation's start within its
//! workgroup. The second finds where each workgroup's start. The third runs the iterations again, and stores.
//! An `add` or a `set` pushes an entry to a buffer, which the host then adds to the collection.

use typeshade_ir::build::{
    Builder, Callee, Operand, assign, barrier, construct, each_block, returning, rewrite, struct_type, type_name,
    update, when,
};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{Resource, Step, Workgroups};
use typeshade_ir::{
    Access, BinaryOp, Block, Builtin, Expr, ExprKind, GlobalKind, Length, LocalId, LocalKind, Node, Root, Stmt,
    StmtKind, Type,
};

use super::binder::{element_of, entry_layout, entry_type, key_word};
use super::iteration::{BoundLoop, Shape};
use super::map::Run;
use super::{Looped, Planner};
use crate::plan::guards::may_have_effects;
use crate::plan::unit::{EntryBuilder, Position};

/// The fewer workgroups there are, the less the second pass has to do alone.
const WORKGROUP: u32 = 256;

/// The fields of a workgroup's offsets.
const BASE: u32 = 0;
const LANES: u32 = 1;

/// What the three passes share.
struct Appending<'a> {
    bound: BoundLoop<'a>,
    target: LocalId,
    shape: Shape,
    /// Where the invocation's next push goes.
    position: Expr,
    offsets: Expr,
    scan: Callee,
}

impl Planner<'_> {
    pub(super) fn push(&mut self, looped: Looped, target: LocalId) {
        let shape = Shape { workgroup: self.chosen_workgroup().unwrap_or(WORKGROUP), ..self.shape(looped) };
        let count = self.host_range(looped);
        self.host.output(looped.value("groups"), "groups", (&count).over_rounding_up(shape.per_workgroup()));
        let local = &self.source.function[target];
        let collection = if let Type::Collection(ty) = &local.ty { Some(entry_type(&local.name, ty)) } else { None };
        if collection.is_some() {
            let adds = adds_in(&looped.facts.code(self.source.function).body).max(1);
            self.host.output(looped.value("entries"), "entries", count.at_most(u32::MAX / adds).times(adds));
        }
        let bound = self.bind_loop(looped, None, &["groups"], Some(target));

        let lanes = Type::array(Type::U32, Length::Fixed(shape.workgroup));
        let offsets =
            struct_type(type_name(&bound.name, "Offsets"), [("base".into(), Type::U32), ("lanes".into(), lanes)]);
        let (offsets, _) = self.scratch("offsets", offsets, looped, "groups");
        let position = self.unit.add_global("position", Type::U32, GlobalKind::Private(None));
        let scan = self.scan_function(&bound.name, shape.workgroup);
        let mut appending = Appending { bound, target, shape, position, offsets, scan };
        self.count_pass(&appending);
        let Some(entry) = collection else {
            self.scan_pass(&appending, self.on_device[&Root::Local(target)]);
            let array = appending.bound.binder.containers[&target].clone();
            return self.store_pass(&mut appending, array.elements.expect("the array is bound"), array.capacity);
        };
        let field = self.add_state_field(&format!("{}_added", local.name), Type::U32);
        self.scan_pass(&appending, field);
        let (entries, resource) = self.scratch("entries", entry.clone(), looped, "entries");
        self.store_pass(&mut appending, entries, None);
        let (count, parameter) = (looped.value("added"), self.source.position(target));
        self.download_state([(field, count.clone())]);
        self.draft.steps.push(Step::Collect { parameter, resource, count, entry: entry_layout(&entry) });
    }

    fn scratch(&mut self, name: &str, element: Type, looped: Looped, length: &str) -> (Expr, usize) {
        let (stride, length) = (layout::stride(&element, Space::Storage), Some(looped.value(length)));
        let resource = self.draft.resource(Resource::Scratch { name: name.into(), stride, length, zeroed: false });
        let kind = |slot| GlobalKind::Storage(slot, Access::ReadWrite);
        (self.draft.bind(self.unit, name, Type::array(element, Length::Runtime), kind, resource), resource)
    }

    /// `fn(lane, count)`: the sum of the counts of the lanes before this one. Every lane must call it.
    fn scan_function(&mut self, owner: &str, lanes: u32) -> Callee {
        let sums = self.unit.add_global("sums", Type::array(Type::U32, Length::Fixed(lanes)), GlobalKind::Workgroup);
        let mut code = Builder::new(format!("{owner}_before"), Type::U32);
        let (lane, count) = (code.param("lane", Type::U32), code.param("count", Type::U32));
        let sum = code.variable("sum", &count);
        let steps = code.count_up("distance", (1, lanes), (BinaryOp::Multiply, 2), |_, distance| {
            let earlier = update(&sum, BinaryOp::Add, (&sums).element((&lane).minus(distance)));
            vec![
                assign((&sums).element(&lane), &sum),
                barrier(Builtin::WorkgroupBarrier),
                when((&lane).op(BinaryOp::GreaterEqual, distance), [earlier]),
                barrier(Builtin::WorkgroupBarrier),
            ]
        });
        code.extend([steps, returning(sum.minus(count))]);
        self.unit.add_function(code)
    }

    /// What a `push`, an `add` or a `set` calls. `store` is given the element or the entry.
    fn append_function(
        &mut self,
        appending: &Appending,
        role: &str,
        store: impl FnOnce(Expr) -> Option<Stmt>,
    ) -> Callee {
        let target = &self.source.function[appending.target];
        let mut code = Builder::new(format!("{}_{role}", target.name), Type::Void);
        let element = match &target.ty {
            Type::Collection(collection) => {
                let key = code.param("key", Type::Scalar(collection.key));
                let word = key_word(key, &mut code);
                match collection.value.clone().map(|value| code.param("value", value)) {
                    Some(value) => construct(entry_type(&target.name, collection), [word, value]),
                    None => word,
                }
            }
            array => code.param("value", array.element().unwrap_or(Type::Invalid)),
        };
        match store(element) {
            Some(store) => code.push(store),
            None => code.function.body.clear(),
        }
        code.push(update(&appending.position, BinaryOp::Add, 1));
        self.unit.add_function(code)
    }

    /// An entry in which each invocation has a run of consecutive iterations. Gives the statement that runs them.
    fn entry_with_run(&self, appending: &Appending, role: &str, iteration: &Callee) -> (EntryBuilder, Position, Stmt) {
        let Appending { bound, shape, .. } = appending;
        let code = Builder::new(format!("{}_{role}", bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, shape.workgroup, bound.looped.facts.header);
        let position = entry.position();
        let invocation = (&position.workgroup).times(shape.workgroup).plus(&position.lane);
        let first = entry.code.constant("first", invocation.times(shape.run));
        let run = Run { iteration, first: &first, length: shape.run, gap: 1, count: &bound.count };
        let run = run.statement(None, &mut entry.code);
        (entry, position, run)
    }

    fn add_pass_with_runs(&mut self, appending: &Appending, entry: EntryBuilder, purpose: &str) {
        let looped = appending.bound.looped;
        let comment = format!("{}: {purpose}", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft
            .dispatch(pass, Workgroups::Count { count: looped.value("count"), per: appending.shape.per_workgroup() });
    }

    fn count_pass(&mut self, appending: &Appending) {
        let Appending { bound, position, .. } = appending;
        let mut trial = bound.clone();
        trial.binder.append = Some(self.append_function(appending, "count", |_| None));
        let mut code = self.begin_iteration(bound, "trial", Type::Void);
        let body = without_writes(self.body_of(bound.looped), bound.looped, &mut code);
        let iteration = self.finish_iteration(code, body, None, &mut trial);

        let (mut entry, Position { workgroup, lane, .. }, run) = self.entry_with_run(appending, "count", &iteration);
        entry.code.push(run);
        let before = entry.code.constant("before", appending.scan.call([lane.clone(), position.clone()]));
        let offsets = (&appending.offsets).element(&workgroup);
        let total = when(
            (&lane).equals(appending.shape.workgroup - 1),
            [assign(offsets.clone().field(BASE), (&before).plus(position))],
        );
        entry
            .code
            .push(when(appending.is_used(&workgroup), [assign(offsets.field(LANES).element(lane), before), total]));
        self.add_pass_with_runs(appending, entry, "runs the iterations only to count what they append.");
    }

    /// Adds the number of pushes to the field `length` of the state.
    fn scan_pass(&mut self, appending: &Appending, length: u32) {
        let (looped, lanes) = (appending.bound.looped, WORKGROUP);
        let is_shared = appending.shape.workgroup == lanes;
        let scan = if is_shared { appending.scan.clone() } else { self.scan_function(&appending.bound.name, lanes) };
        let name = format!("{}_scan", appending.bound.name);
        let groups = appending.bound.binder.value(&looped.value("groups"));
        let length = self.bind_state(Access::ReadWrite).field(length);
        let mut entry = EntryBuilder::new(Builder::new(name, Type::Void), lanes, looped.facts.header);
        let lane = entry.lane();
        let code = &mut entry.code;
        let base_of = |workgroup: &Expr| (&appending.offsets).element(workgroup).field(BASE);
        let share = code.constant("share", (&groups).over_rounding_up(lanes));
        let first = code.constant("first", (&lane).times(&share));
        let end = code.constant("end", (&first).plus(share).at_most(groups));
        let count = code.variable("count", 0);
        let sum = code.count_up("group", (&first, &end), (BinaryOp::Add, 1), |_, group| {
            vec![update(&count, BinaryOp::Add, base_of(group))]
        });
        code.push(sum);
        let before = code.constant("before", scan.call([lane.clone(), count]));
        let next = code.variable("next", before.plus(&length));
        let spread = code.count_up("group", (first, end), (BinaryOp::Add, 1), |code, group| {
            let (pushes, declaration) = code.declaration("pushes", LocalKind::Const, base_of(group));
            vec![declaration, assign(base_of(group), &next), update(&next, BinaryOp::Add, pushes)]
        });
        code.extend([spread, barrier(Builtin::StorageBarrier), when(lane.equals(lanes - 1), [assign(length, next)])]);
        let comment =
            format!("{}: turns each workgroup's count into the position of its first element.", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::One);
    }

    /// Beyond a `capacity`, a push is counted and not stored.
    fn store_pass(&mut self, appending: &mut Appending, elements: Expr, capacity: Option<Expr>) {
        let position = appending.position.clone();
        let store = |element| {
            let store = assign(elements.element(&position), element);
            Some(capacity.into_iter().fold(store, |store, capacity| when((&position).below(capacity), [store])))
        };
        appending.bound.binder.append = Some(self.append_function(appending, "append", store));
        let code = self.begin_iteration(&appending.bound, "iteration", Type::Void);
        let iteration = self.finish_iteration(code, self.body_of(appending.bound.looped), None, &mut appending.bound);

        let (mut entry, Position { workgroup, lane, .. }, run) = self.entry_with_run(appending, "store", &iteration);
        let offsets = (&appending.offsets).element(&workgroup);
        let start = offsets.clone().field(BASE).plus(offsets.field(LANES).element(lane));
        entry.code.push(when(appending.is_used(&workgroup), [assign(position, start), run]));
        self.add_pass_with_runs(appending, entry, "runs the iterations again, and stores what they append.");
    }
}

impl Appending<'_> {
    /// The last row of a dispatch may have workgroups to spare.
    fn is_used(&self, workgroup: &Expr) -> Expr {
        workgroup.below(self.bound.binder.value(&self.bound.looped.value("groups")))
    }
}

/// The most entries that one iteration adds. None is in an inner loop.
fn adds_in(body: &Block) -> u32 {
    let mut adds = 0;
    for stmt in body {
        stmt.walk(&mut |node| {
            let is_add = |expr: &Expr| matches!(expr.kind, ExprKind::Builtin(Builtin::SetAdd | Builtin::MapSet, _));
            adds += u32::from(matches!(node, Node::Expr(expr) if is_add(expr)));
        });
    }
    adds
}

/// `body` with its writes to arrays dropped, or sent to locals that `code` declares. It reads none of those elements.
fn without_writes(mut body: Block, looped: Looped, code: &mut Builder) -> Block {
    let is_written =
        |place: &Expr| element_of(place).is_some_and(|(array, _)| looped.proof.writes().any(|it| it.0 == array));
    each_block(&mut body, &mut |block| {
        block.retain(|stmt| match &stmt.kind {
            StmtKind::Assign { target, value, .. } if is_written(target) => {
                may_have_effects(target) || may_have_effects(value)
            }
            _ => true,
        });
    });
    rewrite(&mut body, |expr| {
        if matches!(&expr.kind, ExprKind::Index(array, _) if array.ty.is_runtime_array()) && is_written(expr) {
            *expr = code.variable("unused", Expr::zero(expr.ty.clone(), expr.origin));
        }
    });
    body
}
