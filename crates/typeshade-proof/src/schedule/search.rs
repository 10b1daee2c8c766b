//! A loop that may be left, and whose other iterations have no effect.
//!
//! Up to the iteration that leaves, nothing changes. So all iterations can be tried side by side, for the least number
//! of one that leaves. One invocation then runs the loop as it is written, from there.

use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::integers::Given;
use typeshade_analysis::schedule::{Level, Range, counter_at};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, assign, hold, stmt, when};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, Function, Literal, LocalId, LocalKind, Node, OrderedSet, Stmt, StmtKind,
    UnaryOp,
};

use super::counting::{Counted, as_stmt};
use super::parallel::Roles;
use super::{Fault, Scheduler, Sequence};
use crate::code;

const NONE: u32 = u32::MAX;

/// The `bool` variables whose values are certain.
type Flags = Vec<(LocalId, bool)>;

/// The paths that reach a point of an iteration: those that have had no effect, and those that have had this one.
#[derive(Clone, Default, PartialEq)]
struct Paths {
    quiet: Option<Flags>,
    changed: Option<(Span, Flags)>,
}

fn common(mut left: Flags, right: &Flags) -> Flags {
    left.retain(|flag| right.contains(flag));
    left
}

impl Paths {
    fn join(&mut self, other: Self) {
        self.quiet = [self.quiet.take(), other.quiet].into_iter().flatten().reduce(|a, b| common(a, &b));
        let changed = [self.changed.take(), other.changed].into_iter().flatten();
        self.changed = changed.reduce(|(at, a), (_, b)| (at, common(a, &b)));
    }

    fn flags(&mut self) -> impl Iterator<Item = &mut Flags> {
        self.quiet.iter_mut().chain(self.changed.iter_mut().map(|(_, flags)| flags))
    }

    /// Those on which `condition` may come out as `holds`.
    fn given(&self, condition: &Expr, holds: bool) -> Self {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.given(inner, !holds),
            &ExprKind::Local(flag) => {
                let is_open = |flags: &Flags| !flags.contains(&(flag, !holds));
                let Self { quiet, changed } = self.clone();
                Self { quiet: quiet.filter(is_open), changed: changed.filter(|(_, flags)| is_open(flags)) }
            }
            _ => self.clone(),
        }
    }
}

/// Follows the paths through one iteration.
struct Flow<'a> {
    scheduler: &'a Scheduler<'a>,
    declared: &'a OrderedSet<LocalId>,
    broken: Paths,
    continued: Paths,
    /// An effect in a condition, which the trial could not leave out.
    hidden: Option<Span>,
}

impl Flow<'_> {
    fn effect_of(&self, node: Node<'_>) -> Option<Span> {
        let mut uses = code::uses_of(self.scheduler.effects, node).into_iter();
        let is_outer = |local: LocalId| !self.declared.contains(&local);
        Some(uses.find(|used| used.kind == UseKind::Write && used.root.local().is_some_and(is_outer))?.site.via)
    }

    fn block(&mut self, block: &[Stmt], paths: Paths) -> Paths {
        block.iter().fold(paths, |paths, stmt| self.stmt(stmt, paths))
    }

    fn condition(&mut self, condition: &Expr, paths: &mut Paths) {
        self.hidden = self.hidden.or(self.effect_of(Node::Expr(condition)));
        if self.scheduler.effects.may_write(condition) {
            paths.flags().for_each(Vec::clear);
        }
    }

    fn stmt(&mut self, stmt: &Stmt, mut paths: Paths) -> Paths {
        match &stmt.kind {
            StmtKind::Break => self.broken.join(std::mem::take(&mut paths)),
            StmtKind::Continue => self.continued.join(std::mem::take(&mut paths)),
            StmtKind::Block(block) => paths = self.block(block, paths),
            StmtKind::If { condition, then, otherwise } => {
                self.condition(condition, &mut paths);
                let other = self.block(otherwise, paths.given(condition, false));
                paths = self.block(then, paths.given(condition, true));
                paths.join(other);
            }
            StmtKind::Switch { selector, cases } => {
                self.condition(selector, &mut paths);
                let (outer, entry) = (std::mem::take(&mut self.broken), paths.clone());
                cases.iter().for_each(|case| paths.join(self.block(&case.body, entry.clone())));
                paths.join(std::mem::replace(&mut self.broken, outer));
            }
            StmtKind::Loop(looped) => {
                paths = self.block(&looped.init, paths);
                let outer = (std::mem::take(&mut self.broken), std::mem::take(&mut self.continued));
                loop {
                    looped.condition.iter().for_each(|condition| self.condition(condition, &mut paths));
                    let (head, mut end) = (paths.clone(), self.block(&looped.body, paths.clone()));
                    end.join(std::mem::take(&mut self.continued));
                    paths.join(self.block(&looped.update, end));
                    if paths == head {
                        break;
                    }
                }
                paths.join(std::mem::take(&mut self.broken));
                (self.broken, self.continued) = outer;
            }
            _ => self.simple(stmt, &mut paths),
        }
        paths
    }

    fn simple(&self, stmt: &Stmt, paths: &mut Paths) {
        let varying = code::varying(self.scheduler.effects, std::slice::from_ref(stmt));
        let set = match &stmt.kind {
            StmtKind::Assign { target: Expr { kind: ExprKind::Local(flag), .. }, op: None, value }
                if let ExprKind::Literal(Literal::Bool(value)) = value.kind =>
            {
                Some((*flag, value))
            }
            _ => None,
        };
        for flags in paths.flags() {
            flags.retain(|(flag, _)| !varying.contains(flag));
            flags.extend(set);
        }
        if let Some(at) = self.effect_of(Node::Stmt(stmt)) {
            let changed = paths.quiet.take().map(|flags| (at, flags));
            paths.join(Paths { quiet: None, changed });
        }
    }
}

impl Scheduler<'_> {
    pub(super) fn search(&mut self, counted: Counted, roles: Roles, out: &mut Sequence) -> Result<(), Fault> {
        let Counted { level, body, .. } = counted;
        let exit = first_break(&body).unwrap_or(level.header);
        let declared = code::declared(&body);
        let (broken, continued) = Default::default();
        let mut flow = Flow { scheduler: self, declared: &declared, broken, continued, hidden: None };
        let mut stays = flow.block(&body, Paths { quiet: Some(Flags::new()), changed: None });
        stays.join(flow.continued);
        if let Some(effect) = stays.changed.map(|(at, _)| at).or(flow.hidden) {
            return Err(Fault::Exit { exit, effect });
        }
        if let Some(inner) = self.endless_loop(&self.function, &body) {
            return Err(Fault::EndlessSearch { exit, inner });
        }

        let mut declaration = Block::new();
        let first = hold(&mut self.function, "first", LocalKind::Let, NONE.expr(), &mut declaration);
        self.all_once(declaration, out);
        let number = level.range.trip(&self.read(level.range.counter));
        let mark = assign(&first, Combine::Min.apply(first.clone(), number)).located(exit);
        let mut trial = body.clone();
        self.mark_exits(&mut trial, &mark, &declared, Holder::Search);
        let counted = Counted { before: Block::new(), level: level.clone(), body: trial, premises: Vec::new() };
        let extent = roles.extent;
        self.independent(counted, Roles { is_search: true, ..roles }, None, out)?;

        let start = counter_at(&level.range.start, level.range.step, &first);
        let rest = as_stmt(&Level { range: Range { start, ..level.range }, ..level }, body);
        self.once(when(first.op(BinaryOp::NotEqual, NONE), [rest]).located(extent), out);
        Ok(())
    }

    /// A loop in `code`, or in what it calls, that only the data may bring to an end.
    fn endless_loop(&self, function: &Function, code: &[Stmt]) -> Option<Span> {
        let mut found = None;
        for stmt in code {
            stmt.walk(&mut |node| {
                found = found.or_else(|| match node {
                    Node::Stmt(Stmt { kind: StmtKind::Loop(looped), .. }) => {
                        let counter = counted::header(self.context.module, function, looped).map(|it| it.counter);
                        let is_counted =
                            counter.is_ok_and(|it| !code::written(self.effects, &looped.body).contains(&it));
                        (!is_counted && !self.has_a_limit(looped)).then_some(looped.header)
                    }
                    Node::Expr(call @ Expr { kind: ExprKind::Call(id, _), .. }) => {
                        let callee = &self.context.module[*id];
                        crate::inline::has_loop(self.context, *id)
                            .then(|| self.endless_loop(callee, &callee.body))?
                            .and(Some(call.origin))
                    }
                    _ => None,
                });
            });
        }
        found
    }

    /// Whether a test of the loop keeps a variable below a bound, and only a certain `++` writes that variable.
    fn has_a_limit(&self, looped: &typeshade_ir::Loop) -> bool {
        let repeated = [&looped.body[..], &looped.update].concat();
        let varying = code::varying(self.effects, &repeated);
        let certain = looped.body.iter().take_while(|it| !it.may_leave(&[StmtKind::Continue])).chain(&looped.update);
        let steps = certain.filter_map(super::counting::increment);
        let mut rising = steps.filter(|(_, amount, is_taken)| {
            !is_taken && matches!(amount.kind, ExprKind::Literal(it) if it.as_f64() == 1.0)
        });
        rising.any(|(counter, ..)| {
            let writes = code::uses(self.effects, &repeated).into_iter().filter(|used| used.kind == UseKind::Write);
            let limits = |test: &&Expr| {
                matches!(&test.kind, ExprKind::Binary(BinaryOp::Less, left, right)
                if left.kind == ExprKind::Local(counter) && code::is_steady(self.effects, right, &varying))
            };
            writes.filter(|write| write.root.local() == Some(counter)).count() == 1
                && looped.condition.iter().any(|condition| code::conjuncts(condition).iter().any(limits))
        })
    }

    /// Puts `mark` in the place of each effect and each `break` of the search. What follows a mark no longer matters.
    fn mark_exits(&self, block: &mut Block, mark: &Stmt, declared: &OrderedSet<LocalId>, holder: Holder) {
        let mut is_marked = false;
        for mut next in std::mem::take(block) {
            let own = std::slice::from_ref(&next);
            let has_effect = code::is_simple(&next) && !code::written(self.effects, own).is_subset(declared);
            let is_exit = next.kind == StmtKind::Break && holder == Holder::Search;
            if (has_effect || is_exit) && !std::mem::replace(&mut is_marked, true) {
                block.push(mark.clone());
            }
            match &mut next.kind {
                StmtKind::Let { init, .. } if has_effect => *init = None,
                _ if has_effect => continue,
                StmtKind::Break if is_marked && holder != Holder::Switch => next = stmt(StmtKind::Continue),
                // A flag that starts as `false` stays so, since nothing here sets it.
                StmtKind::If { condition, otherwise, .. } if otherwise.is_empty() && self.is_false(condition) => {
                    continue;
                }
                kind => {
                    let holder = match kind {
                        StmtKind::Loop(_) => Holder::Loop,
                        StmtKind::Switch { .. } => Holder::Switch,
                        _ => holder,
                    };
                    next.children_mut(|child| {
                        if let Child::Block(inner) = child {
                            self.mark_exits(inner, mark, declared, holder);
                        }
                    });
                }
            }
            block.push(next);
        }
    }

    fn is_false(&self, flag: &Expr) -> bool {
        self.known.givens.iter().any(|given| match &given.0 {
            Given::Value(local, value) => {
                flag.kind == ExprKind::Local(*local) && value.kind == ExprKind::Literal(Literal::Bool(false))
            }
            Given::Holds(_) => false,
        })
    }
}

/// What a `break` leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Search,
    Loop,
    Switch,
}

fn first_break(body: &[Stmt]) -> Option<Span> {
    let holder = body.iter().find(|stmt| stmt.may_leave(&[StmtKind::Break]))?;
    let mut inner = None;
    holder.children(|child| {
        if let Child::Block(block) = child {
            inner = inner.or(first_break(block));
        }
    });
    Some(inner.filter(|at| !at.is_generated()).unwrap_or(holder.origin))
}
