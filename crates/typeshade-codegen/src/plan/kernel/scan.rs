//! A loop whose iterations find what the earlier ones have left: in a running variable, or as the length of what they
//! append to.
//!
//! The first pass runs the trial of each iteration, and finds what comes before each invocation within its workgroup.
//! The second finds what comes before each workgroup. The third starts from there, and runs the iterations.

mod appends;

use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::schedule::Reduce;
use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, returning, struct_type, type_name, when};
use typeshade_ir::plan::Workgroups;
use typeshade_ir::{Access, BinaryOp, Block, Builtin, Expr, GlobalKind, Length, LocalKind, Root, Stmt, Type};

use super::iteration::{BoundLoop, Shape};
use super::map::Run;
use super::reduce::pack;
use super::{Looped, Planner};
use crate::plan::unit::{EntryBuilder, Position};

/// The fewer workgroups there are, the less the second pass has to do alone.
const WORKGROUP: u32 = 256;

/// The fields of a workgroup's offsets.
const BASE: u32 = 0;
const LANES: u32 = 1;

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

/// What the three passes share. A *slot* has one value for each of `running`.
struct Scan<'a> {
    bound: BoundLoop<'a>,
    shape: Shape,
    running: Vec<Running>,
    identity: Expr,
    combine: Callee,
    offsets: Expr,
}

impl Planner<'_> {
    pub(super) fn scan(&mut self, looped: Looped, count: Expr) {
        let (source, step) = (self.source, looped.step);
        let shape = Shape { workgroup: self.chosen_workgroup().unwrap_or(WORKGROUP), ..self.shape(looped) };
        self.host.output(looped.value("groups"), "groups", (&count).over_rounding_up(shape.per_workgroup()));
        self.size_entries(looped, &count);
        let mut bound = self.bind_loop(looped, None, &["groups"]);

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
            running.push(Running { name: name.to_string(), how: Reduce::By(Combine::Add), place, start: None, field });
        }
        let scan = self.scan_of(bound, shape, running);
        let before = self.before_function(&scan, shape.workgroup);
        self.trial_pass(&scan, &before);
        self.workgroups_pass(&scan, before);
        self.final_pass(&scan);
    }

    fn scan_of<'l>(&mut self, bound: BoundLoop<'l>, shape: Shape, running: Vec<Running>) -> Scan<'l> {
        let slot = match &running[..] {
            [only] => only.place.ty.clone(),
            all => struct_type(
                type_name(&bound.name, "Running"),
                all.iter().map(|it| (it.name.as_str().into(), it.place.ty.clone())),
            ),
        };
        let mut code = Builder::new(format!("{}_combine", bound.name), slot.clone());
        let [left, right] = ["left", "right"].map(|name| parts(&code.param(name, slot.clone()), running.len()));
        let combined =
            running.iter().zip(left.into_iter().zip(right)).map(|(it, (left, right))| it.how.apply(left, right));
        let mut body = vec![returning(pack(&slot, combined))];
        self.skip_identities(&mut body, |_| true);
        code.extend(body);
        let combine = self.unit.add_function(code);

        let lanes = Type::array(slot.clone(), Length::Fixed(shape.workgroup));
        let offsets =
            struct_type(type_name(&bound.name, "Offsets"), [("base".into(), slot.clone()), ("lanes".into(), lanes)]);
        let (offsets, _) = self.scratch("offsets", offsets, bound.looped.value("groups"), false);
        let identity = pack(&slot, running.iter().map(|it| it.how.identity(&it.place.ty)));
        Scan { bound, shape, running, identity, combine, offsets }
    }

    /// `fn(lane, own)`: the values of the lanes before this one, combined. Every lane must call it.
    fn before_function(&mut self, scan: &Scan, lanes: u32) -> Callee {
        let slot = &scan.identity.ty;
        let sums = self.unit.add_global("sums", Type::array(slot.clone(), Length::Fixed(lanes)), GlobalKind::Workgroup);
        let mut code = Builder::new(format!("{}_before", scan.bound.name), slot.clone());
        let (lane, own) = (code.param("lane", Type::U32), code.param("own", slot.clone()));
        let sum = code.variable("sum", own);
        let publish = || [assign((&sums).element(&lane), &sum), barrier(Builtin::WorkgroupBarrier)];
        let steps = code.count_up("distance", (1, lanes), (BinaryOp::Multiply, 2), |_, distance| {
            let earlier = scan.combine.call([(&sums).element((&lane).minus(distance)), sum.clone()]);
            let add = when((&lane).op(BinaryOp::GreaterEqual, distance), [assign(&sum, earlier)]);
            publish().into_iter().chain([add, barrier(Builtin::WorkgroupBarrier)]).collect()
        });
        code.push(steps);
        code.extend(publish());
        code.push(when((&lane).equals(0), [returning(&scan.identity)]));
        code.push(returning(sums.element(lane.minus(1))));
        self.unit.add_function(code)
    }

    /// An entry in which each invocation has a run of consecutive iterations. Gives the statement that runs them.
    fn entry_with_run(
        &mut self,
        scan: &Scan,
        bound: &mut BoundLoop,
        role: &str,
        mut body: Block,
    ) -> (EntryBuilder, Position, Stmt) {
        let (shape, step) = (scan.shape, bound.looped.step);
        self.skip_identities(&mut body, |operand| step.scans.iter().any(|it| operand == Root::Local(it.variable)));
        let iteration = &self.iteration(bound, if role == "store" { "iteration" } else { "trial" }, body);
        let code = Builder::new(format!("{}_{role}", bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, shape.workgroup, step.header());
        let position = entry.position();
        let invocation = (&position.workgroup).times(shape.workgroup).plus(&position.lane);
        let first = entry.code.constant("first", invocation.times(shape.run));
        let run = Run { iteration, first: &first, length: shape.run, gap: 1, count: &bound.count };
        let run = run.statement(None, &mut entry.code);
        (entry, position, run)
    }

    fn add_pass_with_runs(&mut self, scan: &Scan, entry: EntryBuilder, purpose: &str) {
        let looped = scan.bound.looped;
        let comment = format!("{}: {purpose}", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        let workgroups = Workgroups::Count { count: looped.value("count"), per: scan.shape.per_workgroup() };
        self.draft.dispatch_loop(pass, workgroups, scan.bound.width.clone());
    }

    fn trial_pass(&mut self, scan: &Scan, before: &Callee) {
        let (mut trial, step) = (scan.bound.clone(), scan.bound.looped.step);
        for (&target, running) in step.appends.iter().zip(&scan.running[step.scans.len()..]) {
            self.count_at(target, &running.place, &mut trial.binder);
        }
        let (mut entry, Position { workgroup, lane, .. }, run) =
            self.entry_with_run(scan, &mut trial, "count", step.trial.clone());
        let code = &mut entry.code;
        code.extend(scan.start_from(&scan.identity));
        code.push(run);
        let own = code.constant("own", pack(&scan.identity.ty, scan.running.iter().map(|it| it.place.clone())));
        let before = code.constant("before", before.call([lane.clone(), own.clone()]));
        let offsets = (&scan.offsets).element(&workgroup);
        let total = assign(offsets.clone().field(BASE), scan.combine.call([before.clone(), own]));
        let total = when((&lane).equals(scan.shape.workgroup - 1), [total]);
        code.push(when(scan.is_used(&workgroup), [assign(offsets.field(LANES).element(lane), before), total]));
        self.add_pass_with_runs(scan, entry, "runs only what each iteration leaves for the later ones.");
    }

    /// Leaves the values after the loop in the state.
    fn workgroups_pass(&mut self, scan: &Scan, before: Callee) {
        let (looped, lanes) = (scan.bound.looped, WORKGROUP);
        let before = if scan.shape.workgroup == lanes { before } else { self.before_function(scan, lanes) };
        let groups = scan.bound.binder.value(&looped.value("groups"));
        let state = self.bind_state(Access::ReadWrite);
        let field = |running: &Running| state.clone().field(running.field);
        let code = Builder::new(format!("{}_scan", scan.bound.name), Type::Void);
        let mut entry = EntryBuilder::new(code, lanes, looped.step.header());
        let lane = entry.lane();
        let code = &mut entry.code;
        let base_of = |workgroup: &Expr| (&scan.offsets).element(workgroup).field(BASE);
        let share = code.constant("share", (&groups).over_rounding_up(lanes));
        let first = code.constant("first", (&lane).times(&share));
        let end = code.constant("end", (&first).plus(share).at_most(groups));
        let own = code.variable("own", &scan.identity);
        let sum = code.count_up("group", (&first, &end), (BinaryOp::Add, 1), |_, group| {
            vec![assign(&own, scan.combine.call([own.clone(), base_of(group)]))]
        });
        code.push(sum);
        let before = code.constant("before", before.call([lane.clone(), own]));
        let start =
            pack(&scan.identity.ty, scan.running.iter().map(|it| it.start.clone().unwrap_or_else(|| field(it))));
        let next = code.variable("next", scan.combine.call([start, before]));
        let spread = code.count_up("group", (first, end), (BinaryOp::Add, 1), |code, group| {
            let (total, declaration) = code.declaration("total", LocalKind::Const, base_of(group));
            vec![declaration, assign(base_of(group), &next), assign(&next, scan.combine.call([next.clone(), total]))]
        });
        let results =
            scan.running.iter().zip(parts(&next, scan.running.len())).map(|(it, value)| assign(field(it), value));
        code.extend([spread, barrier(Builtin::StorageBarrier), when(lane.equals(lanes - 1), results)]);
        let comment = format!("{}: turns each workgroup's total into what comes before it.", self.title(looped));
        let pass = self.draft.add_pass(self.unit.add_entry(entry), None, comment);
        self.draft.dispatch(pass, Workgroups::One);
    }

    fn final_pass(&mut self, scan: &Scan) {
        let (mut bound, looped) = (scan.bound.clone(), scan.bound.looped);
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
        let (mut entry, Position { workgroup, lane, .. }, run) =
            self.entry_with_run(scan, &mut bound, "store", looped.step.body.clone());
        let offsets = (&scan.offsets).element(&workgroup);
        let start = scan.combine.call([offsets.clone().field(BASE), offsets.field(LANES).element(lane)]);
        let (start, declaration) = entry.code.declaration("start", LocalKind::Const, start);
        entry
            .code
            .push(when(scan.is_used(&workgroup), [vec![declaration], scan.start_from(&start), vec![run]].concat()));
        self.add_pass_with_runs(scan, entry, "runs the iterations, each from what the earlier ones have left.");
        for (target, field, resource) in collected {
            self.collect(looped, target, field, resource);
        }
    }
}

impl Scan<'_> {
    /// The last row of a dispatch may have workgroups to spare.
    fn is_used(&self, workgroup: &Expr) -> Expr {
        workgroup.below(self.bound.binder.value(&self.bound.looped.value("groups")))
    }

    fn start_from(&self, slot: &Expr) -> Block {
        self.running.iter().zip(parts(slot, self.running.len())).map(|(it, value)| assign(&it.place, value)).collect()
    }
}

fn parts(slot: &Expr, count: usize) -> Vec<Expr> {
    if count == 1 { vec![slot.clone()] } else { (0..count as u32).map(|field| slot.clone().field(field)).collect() }
}
