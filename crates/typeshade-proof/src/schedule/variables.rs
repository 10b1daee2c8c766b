//! What becomes of each variable from outside that a loop writes.
//!
//! | The loop | The variable is |
//! | --- | --- |
//! | only combines into it, by one operator | reduced |
//! | assigns it before each read | private, and picked from the last iteration if later code reads it |
//! | combines into it and also reads it | scanned |
//! | keeps an extreme in it, or what goes with one | picked |

use typeshade_analysis::accumulation::{Accumulation, Combine};
use typeshade_analysis::effects::{EffectLookup, Use, UseKind};
use typeshade_analysis::integers::Cursor;
use typeshade_analysis::schedule::{Reduce, Reducer};
use typeshade_diagnostics::Span;
use typeshade_ir::{Block, Child, Expr, ExprKind, LocalId, Node, Stmt, StmtKind, Type};

use super::carry::Parts;
use super::counting::Counted;
use super::parallel::Roles;
use super::picks::Pick;
use super::{Fault, Scheduler};
use crate::code;

/// A cursor that moves by more at a time might wrap unnoticed.
const LONGEST_STEP: i64 = 16;

/// The statements that combine into a place in `variable`, at any depth.
pub fn accumulations(code: &[Stmt], variable: LocalId) -> Vec<(&Stmt, Accumulation<'_>)> {
    let mut found = Vec::new();
    for stmt in code {
        match Accumulation::of(stmt).filter(|it| code::is_rooted_at(it.target, variable)) {
            Some(accumulation) => found.push((stmt, accumulation)),
            None => stmt.children(|child| {
                if let Child::Block(block) = child {
                    found.extend(accumulations(block, variable));
                }
            }),
        }
    }
    found
}

/// A read of `variable` that is not there to combine into it.
pub fn other_read(effects: &dyn EffectLookup, code: &[Stmt], variable: LocalId) -> Option<Span> {
    let is_read = |used: &Use<'_>| used.kind == UseKind::Read && used.root.local() == Some(variable);
    let mut reads: Vec<Use<'_>> = code::uses(effects, code).into_iter().filter(is_read).collect();
    for (stmt, accumulation) in accumulations(code, variable) {
        let inside = code::uses_of(effects, Node::Stmt(stmt)).into_iter().filter(is_read).filter_map(|used| used.place);
        for own in inside.filter(|place| place.is_same(accumulation.target)).take(accumulation.own_reads(stmt)) {
            reads.retain(|read| !read.place.is_some_and(|place| std::ptr::eq(place, own)));
        }
    }
    reads.first().map(|read| read.site.via)
}

/// A read of `variable` that may see a value from before `code`. Writing a part of it counts as one.
pub fn first_read(effects: &dyn EffectLookup, code: &[Stmt], variable: LocalId) -> Option<Span> {
    let mut flow = Assignments { effects, variable, exposed: None };
    flow.block(code, false);
    flow.exposed
}

struct Assignments<'a> {
    effects: &'a dyn EffectLookup,
    variable: LocalId,
    exposed: Option<Span>,
}

impl Assignments<'_> {
    /// Whether the variable is assigned afterwards. After a jump it is, since nothing gets there.
    fn block(&mut self, block: &[Stmt], is_assigned: bool) -> bool {
        block.iter().fold(is_assigned, |is_assigned, stmt| is_assigned || self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Break | StmtKind::Continue => true,
            StmtKind::Assign { target, op: None, value } if target.kind == ExprKind::Local(self.variable) => {
                self.note(Node::Expr(value));
                true
            }
            StmtKind::Block(block) => self.block(block, false),
            StmtKind::If { condition, then, otherwise } => {
                self.note(Node::Expr(condition));
                self.block(then, false) & self.block(otherwise, false)
            }
            StmtKind::Loop(looped) if self.block(&looped.init, false) => true,
            StmtKind::Loop(_) | StmtKind::Switch { .. } => {
                stmt.children(|child| match child {
                    Child::Expr(expr) => self.note(Node::Expr(expr)),
                    Child::Block(block) => _ = self.block(block, false),
                });
                false
            }
            _ => {
                self.note(Node::Stmt(stmt));
                false
            }
        }
    }

    fn note(&mut self, node: Node<'_>) {
        let mut uses = code::uses_of(self.effects, node).into_iter();
        self.exposed = self.exposed.or(uses.find(|it| it.root.local() == Some(self.variable)).map(|it| it.site.via));
    }
}

impl Scheduler<'_> {
    pub(super) fn classify_variables(
        &mut self,
        counted: &mut Counted,
        roles: &mut Roles,
        parts: &Parts,
    ) -> Result<(), Fault> {
        let Counted { level, body, .. } = counted;
        let mut variables = code::written_outside(self.effects, body);
        variables.retain(|&variable| self.resource(variable).is_none());
        if !variables.is_empty() {
            roles.picks = self.extremes(body, level.range.counter);
        }
        for variable in variables {
            if roles.variables().any(|taken| taken == variable) {
                continue;
            }
            let combine = self.one_operator(body, variable);
            let how = combine.as_ref().ok().map(|&combine| Reducer { variable, how: Reduce::By(combine) });
            match (how, first_read(self.effects, body, variable)) {
                (Some(reducer), _) if other_read(self.effects, body, variable).is_none() => {
                    roles.reducers.push(reducer)
                }
                (_, None) => {
                    let holder = parts.iter().find(|(part, _)| *part == variable).and_then(|it| it.1.root()?.local());
                    if !self.is_read_elsewhere(holder.unwrap_or(variable), level.header) {
                        self.make_private(body, variable);
                    } else if self.is_written_plainly(body, variable) {
                        roles.picks.push(Pick { variables: vec![variable], test: None });
                    } else {
                        return Err(self.carried_by(body, variable, level.header));
                    }
                }
                (Some(scan), _) => {
                    roles.scans.push(scan);
                    roles.cursors.extend(self.cursor(body, variable));
                }
                (None, Some(read)) => {
                    return Err(combine.err().flatten().unwrap_or_else(|| self.carried_by(body, variable, read)));
                }
            }
        }
        Ok(())
    }

    /// The operator, if every write combines into the whole variable. Fails with a fault if there are two.
    fn one_operator(&self, body: &Block, variable: LocalId) -> Result<Combine, Option<Fault>> {
        let all = accumulations(body, variable);
        let is_whole = all.iter().all(|(_, it)| it.target.whole().is_none());
        let [first, others @ ..] = &all[..] else { return Err(None) };
        if !is_whole || all.len() != self.writes_of(body, variable).len() {
            return Err(None);
        }
        let described = |(stmt, accumulation): &(&Stmt, Accumulation<'_>)| (accumulation.combine, stmt.origin);
        match others.iter().find(|(_, other)| other.combine != first.1.combine) {
            Some(second) => {
                Err(Some(Fault::TwoOperators { variable, first: described(first), second: described(second) }))
            }
            None => Ok(first.1.combine),
        }
    }

    pub(super) fn writes_of<'b>(&self, body: &'b [Stmt], variable: LocalId) -> Vec<Use<'b>> {
        let is_write = |used: &Use<'_>| used.kind == UseKind::Write && used.root.local() == Some(variable);
        code::uses(self.effects, body).into_iter().filter(is_write).collect()
    }

    fn carried_by(&self, body: &Block, variable: LocalId, read: Span) -> Fault {
        let writes = self.writes_of(body, variable);
        let combined = accumulations(body, variable);
        let is_combined = |write: &&Use<'_>| combined.iter().any(|(stmt, _)| stmt.origin.contains(write.site.via));
        let write = writes.iter().find(|it| !is_combined(it)).or(writes.first()).map_or(read, |write| write.site.via);
        match self.function[variable].ty {
            Type::Array(_) => Fault::OwnArray { variable, write },
            _ => Fault::Carried { variable, read, write },
        }
    }

    /// Whether no condition writes it.
    fn is_written_plainly(&self, body: &Block, variable: LocalId) -> bool {
        let mut plain = 0;
        code::each_stmt(body, &mut |stmt| {
            plain += if code::is_simple(stmt) { self.writes_of(std::slice::from_ref(stmt), variable).len() } else { 0 };
        });
        plain == self.writes_of(body, variable).len()
    }

    /// Gives each run of `body` a variable of its own.
    pub(super) fn make_private(&mut self, body: &mut Block, variable: LocalId) {
        let copy = self.copy_of(variable);
        code::replace(body, variable, &self.read(copy));
        body.insert(0, Stmt::new(StmtKind::Let { local: copy, init: None }, self.function[variable].origin));
    }

    /// Whether any code but the loop at `header` may read what that loop leaves in `variable`.
    fn is_read_elsewhere(&self, variable: LocalId, header: Span) -> bool {
        let is_new = variable.0 as usize >= self.context.function.locals.len();
        is_new
            || self.result.as_ref().is_some_and(|result| result.mentions(variable))
            || self.is_read_beside(&self.context.function.body, variable, header)
    }

    fn is_read_beside(&self, block: &[Stmt], variable: LocalId, header: Span) -> bool {
        let is_the_loop =
            |node: Node<'_>| matches!(node, Node::Stmt(it) if code::as_loop(it).is_some_and(|it| it.header == header));
        let reads = |node: Node<'_>| {
            code::uses_of(self.effects, node)
                .iter()
                .any(|it| it.kind != UseKind::Write && it.root.local() == Some(variable))
        };
        block.iter().any(|stmt| {
            if !reads(Node::Stmt(stmt)) {
                return false;
            }
            // The loop itself is asked too: it may run again, and a helper's loop may stand in two places.
            let is_around = !is_the_loop(Node::Stmt(stmt)) && Node::Stmt(stmt).any(is_the_loop);
            if !is_around {
                return first_read(self.effects, std::slice::from_ref(stmt), variable).is_some();
            }
            let mut is_read = false;
            stmt.children(|child| {
                is_read |= match child {
                    Child::Expr(expr) => reads(Node::Expr(expr)),
                    Child::Block(inner) => self.is_read_beside(inner, variable, header),
                };
            });
            is_read
        })
    }

    /// The variable as a cursor, if it only grows: by small constants, or by the count of a loop beside the step.
    fn cursor(&self, body: &Block, variable: LocalId) -> Option<Cursor> {
        matches!(self.function[variable].ty, Type::I32 | Type::U32).then_some(())?;
        let mut most = Some(0);
        self.steps_of(body, variable, false, &mut most).then_some(Cursor { variable, most_in_iteration: most })
    }

    fn steps_of(&self, block: &[Stmt], variable: LocalId, is_repeated: bool, most: &mut Option<u32>) -> bool {
        block.iter().all(|stmt| {
            let Some(accumulation) = Accumulation::of(stmt).filter(|it| code::is_rooted_at(it.target, variable)) else {
                let (mut grows, is_repeated) = (true, is_repeated || code::as_loop(stmt).is_some());
                stmt.children(|child| {
                    if let Child::Block(inner) = child {
                        grows &= self.steps_of(inner, variable, is_repeated, most);
                    }
                });
                return grows;
            };
            let amount = accumulation.operand();
            let constant = self.context.constant(&amount).filter(|step| (0..=LONGEST_STEP).contains(step));
            *most = most.zip(constant.filter(|_| !is_repeated)).map(|(most, step)| most + step as u32);
            let counts_loop = || block.iter().any(|other| self.runs_exactly(other, &amount));
            accumulation.combine == Combine::Add && (constant.is_some() || counts_loop())
        })
    }

    /// Whether `stmt` is a loop of `count` iterations.
    fn runs_exactly(&self, stmt: &Stmt, count: &Expr) -> bool {
        let Some(looped) = code::as_loop(stmt).filter(|looped| !code::breaks(&looped.body)) else { return false };
        typeshade_analysis::counted::header(self.context.module, &self.function, looped).is_ok_and(|header| {
            let is_from_zero = self.context.constant(header.start) == Some(0) && header.start.ty == Type::U32;
            is_from_zero && header.step == typeshade_analysis::counted::Step::Add(1) && header.bound.is_same(count)
        })
    }
}
