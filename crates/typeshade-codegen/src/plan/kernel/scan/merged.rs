//! The first and the last pass of a light scan on a real GPU, where neighbouring lanes take neighbouring iterations so that
//! their loads and stores merge. Every operator allows that in the first, since each commutes. In the last, workgroup memory
//! tells each iteration what comes before it.

use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, evaluate, when};
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, GlobalKind, Length, LocalKind, Stmt, Type};

use super::lanes::{padded, padded_length};
use super::{BANKS, EachIteration, Scan};
use crate::plan::draft::DraftTuned;
use crate::plan::kernel::Planner;
use crate::plan::unit::{EntryBuilder, Position};

impl Planner<'_> {
    pub(super) fn merged_trials(&mut self, scan: &Scan, trial: &Callee) {
        if scan.shape.run == 1 {
            return;
        }
        let (mut entry, Position { workgroup, lane, .. }) = scan.entry("count_merged");
        let code = &mut entry.code;
        code.extend(scan.start_from(&scan.identity));
        let rounds = scan
            .each_round(code, &workgroup, &lane, |_, run| vec![run(&|_, arguments| evaluate(trial.call(arguments)))]);
        code.push(rounds);
        scan.finish_trials(code, workgroup, lane);
        self.add_merged(scan, entry);
    }

    pub(super) fn merged_iterations(&mut self, scan: &Scan, trial: &Callee, iteration: &Callee) {
        let shape = scan.shape;
        if shape.run == 1 {
            return;
        }
        // The last slot holds what comes before the next round.
        let length = padded_length(shape.per_workgroup() + 1, BANKS);
        let slots = self.unit.add_global(
            "slots",
            Type::array(scan.identity.ty.clone(), Length::Fixed(length)),
            GlobalKind::Workgroup,
        );
        let note =
            self.with_place(scan, "note", |at, arguments| scan.part_into((&slots).element(at), trial.call(arguments)));
        let resume = self.with_place(scan, "resume", |at, arguments| {
            [scan.start_from(&(&slots).element(at)), vec![evaluate(iteration.call(arguments))]].concat()
        });

        let (mut entry, Position { workgroup, lane, .. }) = scan.entry("store_merged");
        let code = &mut entry.code;
        let (base, carry) = (code.variable("base", (&scan.totals).element(&workgroup)), (&slots).element(length - 1));
        let is_padded = shape.workgroup.is_multiple_of(BANKS);
        let place = |position: Expr| if is_padded { padded(position, BANKS) } else { position };
        let (own, stretch) =
            (code.constant("own", place(lane.clone())), code.constant("stretch", place((&lane).times(shape.run))));
        let gap = if is_padded { padded_length(shape.workgroup, BANKS) } else { shape.workgroup };
        let rounds = scan.each_round(code, &workgroup, &lane, |code, run| {
            let [notes, resumes] = [&note, &resume]
                .map(|callee| run(&|step, rest| evaluate(callee.call([vec![(&own).plus(step * gap)], rest].concat()))));
            let spread = scan.spread(code, &lane, &base, &|step| (&slots).element((&stretch).plus(step)), &carry);
            let wait = || barrier(Builtin::WorkgroupBarrier);
            [vec![notes, wait()], spread, vec![wait(), assign(&base, &carry), resumes]].concat()
        });
        code.push(rounds);
        self.add_merged(scan, entry);
    }

    fn add_merged(&mut self, scan: &Scan, entry: EntryBuilder) {
        let tuned = DraftTuned { cooperates: true, ..DraftTuned::new(self.unit.add_entry(entry)) };
        let title = self.title(scan.bound.looped);
        self.draft.add_tuned(
            tuned,
            format!("{title}, on a real GPU: the same, with neighbouring iterations in neighbouring lanes."),
        );
    }

    /// `fn(at, k, preloads)`, where `at` is the iteration's place in workgroup memory. `body` is given that and the rest.
    fn with_place(&mut self, scan: &Scan, role: &str, body: impl FnOnce(Expr, Vec<Expr>) -> Block) -> Callee {
        let mut code = Builder::new(format!("{}_{role}", scan.bound.name), Type::Void);
        let [at, number] = ["at", "k"].map(|name| code.param(name, Type::U32));
        let arguments = [vec![number], scan.preloads.parameters(&mut code)].concat();
        code.extend(body(at, arguments));
        self.unit.add_function(code)
    }
}

impl Scan<'_> {
    /// The rounds of a workgroup, with neighbouring iterations in neighbouring lanes.
    fn each_round(
        &self,
        code: &mut Builder,
        workgroup: &Expr,
        lane: &Expr,
        body: impl FnOnce(&mut Builder, EachIteration) -> Block,
    ) -> Stmt {
        let (rounds, length) = (self.rounds(), self.shape.per_workgroup());
        let start = code.constant("start", workgroup.times(&rounds));
        let end = code.constant("end", (&start).plus(rounds).at_most((&self.bound.count).over_rounding_up(length)));
        code.count_up("round", (start, end), (BinaryOp::Add, 1), |code, round| {
            self.round(code, round.times(length).plus(lane), self.shape.workgroup, body)
        })
    }

    /// Stores what one `trial` adds.
    fn part_into(&self, place: Expr, trial: Expr) -> Block {
        [self.start_from(&self.identity), vec![evaluate(trial), assign(place, self.slot())]].concat()
    }

    /// Turns the part in each slot into what comes before it. Here a lane takes a stretch of neighbouring slots.
    ///
    /// A slot past the last iteration holds an old value, which only reaches others of its kind.
    fn spread(&self, code: &mut Builder, lane: &Expr, base: &Expr, slot: &dyn Fn(u32) -> Expr, carry: &Expr) -> Block {
        let declared =
            (0..self.shape.run).map(|step| code.declaration(&format!("part{step}"), LocalKind::Const, slot(step)));
        let (parts, mut block): (Vec<Expr>, Block) = declared.unzip();
        let own = parts.iter().cloned().reduce(|sum, part| self.combine.call([sum, part])).expect("a run is not empty");
        let start = self.combine.call([base.clone(), self.before.call([lane.clone(), own])]);
        let (next, declaration) = code.declaration("next", LocalKind::Let, start);
        block.push(declaration);
        for (step, part) in (0..).zip(parts) {
            block.extend([assign(slot(step), &next), assign(&next, self.combine.call([next.clone(), part]))]);
        }
        block.push(when(lane.equals(self.shape.workgroup - 1), [assign(carry, next)]));
        block
    }
}
