//! Chooses how a loop runs, from the ways that suit its form, the best first.

use typeshade_analysis::effects::UseKind;
use typeshade_analysis::schedule::{Step, element_of};
use typeshade_ir::{LocalId, Loop, LoopForm, Node, OrderedSet, Stmt, StmtKind};

use super::nests::FEW_ITERATIONS;
use super::{Fault, Refusal, Scheduler, Sequence, any_step};
use crate::code;

/// A sequential loop this short may run in one invocation, beside the parallel loops of its function.
const SHORT_LOOP: i64 = 16;

/// How a loop can come to run on a GPU.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Plain,
    /// With the scatters that take several dispatches, too.
    Scatters,
    Interchanged,
    Repeated,
}

impl Scheduler<'_> {
    pub(super) fn looped(&mut self, whole: &Stmt, looped: &Loop, out: &mut Sequence) {
        let own = std::slice::from_ref(whole);
        let touches_resource = code::used(self.effects, own).into_iter().any(|it| self.resource(it).is_some());
        let count = self.constant_count(looped).filter(|_| !looped.body.iter().any(Stmt::holds_loop));
        let is_candidate = match self.follows_dialect {
            true => self.proved.contains(&looped.header),
            false if self.repeats > 0 && count.is_some_and(|count| count <= FEW_ITERATIONS) => false,
            false => touches_resource || !matches!(looped.form, LoopForm::Method(_)),
        };
        if !is_candidate {
            return self.once(whole.clone(), out);
        }
        let is_nest = looped.body.iter().any(Stmt::holds_loop) && !self.follows_dialect;
        let is_time_loop = is_nest && !self.counts_elements(looped);
        let ways: &[Way] = match (is_nest, is_nest && self.writes_by_data(looped)) {
            (false, _) => &[Way::Scatters],
            (_, true) => &[Way::Scatters, Way::Interchanged, Way::Repeated],
            _ if is_time_loop => &[Way::Plain, Way::Interchanged, Way::Repeated, Way::Scatters],
            _ => &[Way::Plain, Way::Interchanged, Way::Scatters, Way::Repeated],
        };
        let (mut fault, mut inner) = (Fault::NoTripCount, Vec::new());
        for &way in ways {
            let mut parallel = |this: &mut Self, looped: &Loop| {
                this.attempt(out, |this, out| {
                    this.parallel(whole.origin, looped, way == Way::Scatters, out)?;
                    // Run one after another, the iterations of a moved loop are not in the order of the text.
                    let may_run_in_order = |step: &Step| matches!(step, Step::Parallel(it) if it.in_order.is_some());
                    if way == Way::Interchanged && any_step(&out.steps, may_run_in_order) {
                        return Err(Fault::NoTripCount);
                    }
                    Ok(())
                })
            };
            let is_done = match way {
                Way::Plain | Way::Scatters => parallel(self, looped).map_err(|found| fault = found).is_ok(),
                Way::Interchanged => self.interchanges(looped).iter().any(|it| parallel(self, it).is_ok()),
                Way::Repeated => {
                    self.attempt(out, |this, out| this.repeat(whole, looped, out)).map_err(|it| inner = it).is_ok()
                }
            };
            if is_done {
                return;
            }
        }
        let is_plain_fault = !matches!(fault, Fault::Global(..) | Fault::Sync(..));
        let is_short = count.is_some_and(|count| count <= SHORT_LOOP) && !matches!(fault, Fault::Writes { .. });
        let is_small = !self.needs_device(Node::Stmt(whole)) || is_short;
        let refusal = Refusal { looped: looped.clone(), fault };
        if is_small && is_plain_fault {
            out.tolerated.push(refusal);
        } else if inner.is_empty() || !is_time_loop {
            out.refusals.push(refusal);
        } else {
            // That the steps of a time loop follow one another is no news.
            out.refusals.extend(inner);
        }
        self.once(whole.clone(), out);
    }

    /// Whether the counter of a loop has a part in an index.
    fn counts_elements(&self, looped: &Loop) -> bool {
        let counters = code::written(self.effects, &looped.update);
        !self.index_sources(&looped.body, |_| true).is_disjoint(&counters)
    }

    /// Whether an element has a part in the index of a write.
    fn writes_by_data(&self, looped: &Loop) -> bool {
        let sources = self.index_sources(&looped.body, |kind| kind == UseKind::Write);
        sources.into_iter().any(|source| self.resource(source).is_some())
    }

    /// What the indexes of some uses of elements are computed from.
    fn index_sources(&self, body: &[Stmt], is_wanted: impl Fn(UseKind) -> bool) -> OrderedSet<LocalId> {
        let read_by = |node: Node<'_>| -> Vec<LocalId> {
            let reads = code::uses_of(self.effects, node).into_iter().filter(|used| used.kind == UseKind::Read);
            reads.filter_map(|used| used.root.local()).collect()
        };
        let uses = code::uses(self.effects, body).into_iter().filter(|used| is_wanted(used.kind));
        let indexes = uses.filter_map(|used| element_of(used.place?));
        let mut sources: OrderedSet<LocalId> = indexes.flat_map(|(_, index)| read_by(Node::Expr(index))).collect();
        let mut declarations = Vec::new();
        code::each_stmt(body, &mut |stmt| declarations.push(stmt));
        for stmt in declarations.into_iter().rev() {
            if matches!(stmt.kind, StmtKind::Let { local, .. } if sources.contains(&local)) {
                sources.extend(read_by(Node::Stmt(stmt)));
            }
        }
        sources
    }
}
