//! A loop whose iterations find what the earlier ones have left: in a running variable, or as the length of what they
//! append to.
//!
//! Each lane has a stretch of iterations, which it takes in *rounds* of one run. The first pass runs their trials, and finds
//! what comes before each lane within its workgroup. The second finds what comes before each workgroup. The third starts
//! from there, and runs the iterations. `merged` has the first and the third for a real GPU.

mod appends;
mod lanes;
mod merged;

use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::schedule::Reduce;
use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, either, evaluate, struct_type, type_name, when};
use typeshade_ir::plan::Workgroups;
use typeshade_ir::{Access, BinaryOp, Block, Builtin, Expr, GlobalKind, LocalKind, Root, Stmt, Type};

use self::lanes::fitted;
use super::iteration::{BoundLoop, Shape};
use super::preload::Preloads;
use super::reduce::{pack, unpack};
use super::{Looped, Planner};
use crate::plan::unit::{EntryBuilder, Position};

const WORKGROUP: u32 = 256;

/// The fewer workgroups there are, the less the second pass has to do alone.
const MOST_WORKGROUPS: u32 = 2048;

/// Workgroup memory has this many banks. A spare slot after each such stretch keeps the lanes' runs in different ones.
const BANKS: u32 = 32;

/// One value that runs through the iterations.
struct Running {
    name: String,
    how: Reduce,
    /// The private variable that holds it while an invocation runs.
    place: Expr,
    /// Its value before the loop, unless that is in `field`.
    start: Option<Expr>,
    /// The field of the state that gets its value after the loop.
    field: u32,
}

/// Gives the statement that does something for each of a lane's iterations in a round. That is given the iteration's
/// position in the run, and its arguments.
type EachIteration<'a> = &'a dyn Fn(&dyn Fn(u32, Vec<Expr>) -> Stmt) -> Stmt;

/// What the three passes share. A *slot* has one value for each of `running`.
struct Scan<'a> {
    bound: BoundLoop<'a>,
    shape: Shape,
    preloads: Preloads,
    running: Vec<Running>,
    identity: Expr,
    combine: Callee,
    /// `fn(lane, own)`: the slots of the lanes before this one, combined.
    before: Callee,
    /// A slot for each workgroup: its total, and then what comes before it. A slot for each lane follows those.
    totals: Expr,
}

impl Planner<'_> {
    pub(super) fn scan(&mut self, looped: Looped, count: Expr) {
        let (source, step) = (self.source, looped.step);
        let scanned = step.scans.iter().map(|scan| source.function[scan.variable].ty.clone());
        let fields = scanned.chain(step.appends.iter().map(|_| Type::U32)).map(|ty| ("value".into(), ty));
        let wanted = Shape { workgroup: self.chosen_workgroup().unwrap_or(WORKGROUP), ..self.shape(looped) };
        let shape = fitted(wanted, &struct_type("Slot", fields));
        let all_rounds = self.host.code.constant("all_rounds", (&count).over_rounding_up(shape.per_workgroup()));
        let rounds = self.host.output(
            looped.value("rounds"),
            "rounds",
            (&all_rounds).over_rounding_up(MOST_WORKGROUPS).at_least(1),
        );
        let groups =
            self.host.output(looped.value("groups"), "groups", all_rounds.plus((&rounds).minus(1)).over(rounds));
        self.host.output(looped.value("slots"), "slots", groups.times(shape.workgroup.saturating_add(1)));
        self.size_entries(looped, &count);
        let mut bound = self.bind_loop(looped, None, &["groups", "rounds"]);

        let mut running = Vec::new();
        for scan in &step.scans {
            let (local, variable) = (&source.function[scan.variable], Root::Local(scan.variable));
            let place = self.unit.add_global(&local.name, local.ty.clone(), GlobalKind::Private(None));
            let start = bound.binder.substitute(scan.variable, place.clone());
            let start = start.filter(|_| !self.on_device.contains_key(&variable));
            let field = self.home_of(variable);
            self.on_device.insert(variable, field);
            running.push(Running { name: local.name.to_string(), how: scan.how, place, start, field });
        }
        for &target in &step.appends {
            let name = &source.function[target].name;
            let place = self.unit.add_global("position", Type::U32, GlobalKind::Private(None));
            let length = self.on_device.get(&Root::Local(target)).copied();
            let field = length.unwrap_or_else(|| self.add_state_field(&format!("{name}_added"), Type::U32));
            // A count that wrapped would make too little room.
            let how =
                if source.function.grown_array() == Some(target) { Reduce::Count } else { Reduce::By(Combine::Add) };
            running.push(Running { name: name.to_string(), how, place, start: None, field });
        }
        let scan = self.scan_of(bound, shape, running);
        let trial = self.trial_function(&scan);
        self.trial_pass(&scan, &trial);
        self.workgroups_pass(&scan);
        self.make_room(looped);
        self.final_pass(&scan, &trial);
    }

    fn scan_of<'l>(&mut self, bound: BoundLoop<'l>, shape: Shape, running: Vec<Running>) -> Scan<'l> {
        let slot = match &running[..] {
            [only] => only.place.ty.clone(),
            all => struct_type(
                type_name(&bound.name, "Running"),
                all.iter().map(|it| (it.name.as_str().into(), it.place.ty.clone())),
            ),
        };
        let (looped, combine) =
            (bound.looped, self.combine_function(&bound.name, &slot, running.iter().map(|it| it.how)));
        let identity = pack(&slot, running.iter().map(|it| it.how.identity(&it.place.ty)));
        let before = self.before_function(&bound.name, shape.workgroup, &combine, &identity);
        let (totals, _) = self.scratch("totals", slot, looped.value("slots"), false);
        Scan { preloads: self.preloads(&bound), bound, shape, running, identity, combine, before, totals }
    }

    /// `fn(k, preloads)`, which runs `body` on the running values.
    fn running_iteration(&mut self, scan: &Scan, bound: &mut BoundLoop, role: &str, mut body: Block) -> Callee {
        let scans = &bound.looped.step.scans;
        self.skip_identities(&mut body, |operand| scans.iter().any(|it| operand == Root::Local(it.variable)));
        self.iteration(bound, role, body, &scan.preloads)
    }

    fn trial_function(&mut self, scan: &Scan) -> Callee {
        let (mut bound, step) = (scan.bound.clone(), scan.bound.looped.step);
        for (&target, running) in step.appends.iter().zip(&scan.running[step.scans.len()..]) {
            self.count_at(target, &running.place, &mut bound.binder);
        }
        self.running_iteration(scan, &mut bound, "trial", step.trial.clone())
    }

    fn add_pass_with_rounds(&mut self, scan: &Scan, entry: EntryBuilder, purpose: &str) {
        let looped = scan.bound.looped;
        let comment = format!("{}: {purpose}", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        let workgroups = Workgroups::Count { count: looped.value("groups"), per: 1 };
        self.draft.dispatch_loop(pass, workgroups, scan.bound.width.clone());
    }

    fn trial_pass(&mut self, scan: &Scan, trial: &Callee) {
        let (mut entry, Position { workgroup, lane, .. }) = scan.entry("count");
        let code = &mut entry.code;
        code.extend(scan.start_from(&scan.identity));
        let invocation = code.constant("invocation", (&workgroup).times(scan.shape.workgroup).plus(&lane));
        scan.run_stretch(code, &invocation, trial);
        let before = scan.finish_trials(code, workgroup, lane);
        code.push(assign(scan.lane_slot(&invocation), before));
        self.add_pass_with_rounds(scan, entry, "runs only what each iteration leaves for the later ones.");
        self.merged_trials(scan, trial);
    }

    /// Leaves the values after the loop in the state.
    fn workgroups_pass(&mut self, scan: &Scan) {
        let (looped, lanes) = (scan.bound.looped, scan.shape.workgroup);
        let groups = scan.bound.binder.value(&looped.value("groups"));
        let state = self.bind_state(Access::ReadWrite);
        let field = |running: &Running| state.clone().field(running.field);
        let code = Builder::new(format!("{}_scan", scan.bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, lanes, looped.step.header());
        let lane = entry.lane();
        let code = &mut entry.code;
        let base_of = |workgroup: &Expr| (&scan.totals).element(workgroup);
        let share = code.constant("share", (&groups).over_rounding_up(lanes));
        let first = code.constant("first", (&lane).times(&share));
        let end = code.constant("end", (&first).plus(share).at_most(groups));
        let own = code.variable("own", &scan.identity);
        let sum = code.count_up("group", (&first, &end), (BinaryOp::Add, 1), |_, group| {
            vec![assign(&own, scan.combine.call([own.clone(), base_of(group)]))]
        });
        code.push(sum);
        let before = code.constant("before", scan.before.call([lane.clone(), own]));
        let start =
            pack(&scan.identity.ty, scan.running.iter().map(|it| it.start.clone().unwrap_or_else(|| field(it))));
        let next = code.variable("next", scan.combine.call([start, before]));
        let spread = code.count_up("group", (first, end), (BinaryOp::Add, 1), |code, group| {
            let (total, declaration) = code.declaration("total", LocalKind::Const, base_of(group));
            vec![declaration, assign(base_of(group), &next), assign(&next, scan.combine.call([next.clone(), total]))]
        });
        let results =
            scan.running.iter().zip(unpack(&next, scan.running.len())).map(|(it, value)| assign(field(it), value));
        code.extend([spread, barrier(Builtin::StorageBarrier), when(lane.equals(lanes - 1), results)]);
        let comment = format!("{}: turns each workgroup's total into what comes before it.", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::One);
    }

    fn final_pass(&mut self, scan: &Scan, trial: &Callee) {
        let (mut bound, looped, shape) = (scan.bound.clone(), scan.bound.looped, scan.shape);
        let mut collected = Vec::new();
        for (&target, running) in looped.step.appends.iter().zip(&scan.running[looped.step.scans.len()..]) {
            match self.source.function[target].ty {
                Type::Collection(_) => {
                    collected.push((
                        target,
                        running.field,
                        self.add_at(looped, target, &running.place, &mut bound.binder),
                    ));
                }
                _ => self.push_at(target, &running.place, &mut bound.binder),
            }
        }
        let iteration = self.running_iteration(scan, &mut bound, "iteration", looped.step.body.clone());
        let (mut entry, Position { workgroup, lane, .. }) = scan.entry("store");
        let code = &mut entry.code;
        let invocation = code.constant("invocation", (&workgroup).times(shape.workgroup).plus(lane));
        let start =
            code.constant("start", scan.combine.call([(&scan.totals).element(workgroup), scan.lane_slot(&invocation)]));
        code.extend(scan.start_from(&start));
        scan.run_stretch(code, &invocation, &iteration);
        self.add_pass_with_rounds(scan, entry, "runs the iterations, each from what the earlier ones have left.");
        self.merged_iterations(scan, trial, &iteration);
        for (target, field, resource) in collected {
            self.collect(looped, target, field, resource);
        }
    }
}

impl Scan<'_> {
    fn entry(&self, role: &str) -> (EntryBuilder, Position) {
        let code = Builder::new(format!("{}_{role}", self.bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, self.shape.workgroup, self.bound.looped.step.header());
        let position = entry.position();
        (entry, position)
    }

    /// Calls `callee` for each iteration of a lane's stretch.
    fn run_stretch(&self, code: &mut Builder, invocation: &Expr, callee: &Callee) {
        let rounds = code.count_up("round", (0, self.rounds()), (BinaryOp::Add, 1), |code, round| {
            let first = invocation.times(self.rounds()).plus(round).times(self.shape.run);
            self.round(code, first, 1, |_, run| vec![run(&|_, arguments| evaluate(callee.call(arguments)))])
        });
        code.push(rounds);
    }

    /// Stores the workgroup's total, and gives what comes before the lane.
    fn finish_trials(&self, code: &mut Builder, workgroup: Expr, lane: Expr) -> Expr {
        let own = code.constant("own", self.slot());
        let before = code.constant("before", self.before.call([lane.clone(), own.clone()]));
        let total = assign((&self.totals).element(workgroup), self.combine.call([before.clone(), own]));
        code.push(when(lane.equals(self.shape.workgroup - 1), [total]));
        before
    }

    /// A round in which the lane's iterations start at `first`, and are `gap` apart.
    fn round(
        &self,
        code: &mut Builder,
        first: Expr,
        gap: u32,
        body: impl FnOnce(&mut Builder, EachIteration) -> Block,
    ) -> Block {
        let (first, declaration) = code.declaration("first", LocalKind::Const, first);
        let numbers = Vec::from_iter((0..self.shape.run).map(|step| (&first).plus(step * gap)));
        let last = (&self.bound.count).minus(1);
        let (loads, mut arguments) =
            self.preloads.load(&self.bound, &Vec::from_iter(numbers.iter().map(|it| it.at_most(&last))), code);
        arguments.iter_mut().zip(numbers).for_each(|(arguments, number)| arguments[0] = number);
        let run = |call: &dyn Fn(u32, Vec<Expr>) -> Stmt| {
            let calls = (0..).zip(&arguments).map(|(step, arguments)| call(step, arguments.clone()));
            let mut exist = arguments.iter().map(|arguments| (&arguments[0]).below(&self.bound.count));
            let mut partial: Block =
                exist.clone().zip(calls.clone()).map(|(exists, call)| when(exists, [call])).collect();
            match (partial.pop(), exist.next_back()) {
                (Some(only), _) if partial.is_empty() => only,
                (_, is_whole) => either(is_whole.expect("a run is not empty"), calls, partial),
            }
        };
        [vec![declaration], loads, body(code, &run)].concat()
    }

    fn rounds(&self) -> Expr {
        self.bound.binder.value(&self.bound.looped.value("rounds"))
    }

    fn lane_slot(&self, invocation: &Expr) -> Expr {
        (&self.totals).element(self.bound.binder.value(&self.bound.looped.value("groups")).plus(invocation))
    }

    /// The running values.
    fn slot(&self) -> Expr {
        pack(&self.identity.ty, self.running.iter().map(|it| it.place.clone()))
    }

    fn start_from(&self, slot: &Expr) -> Block {
        self.running.iter().zip(unpack(slot, self.running.len())).map(|(it, value)| assign(&it.place, value)).collect()
    }
}
