//! Finds the elements that a kernel function's loops touch whatever its arrays hold.
//!
//! Each piece of code gives its accesses, and each loop or condition around it then adds to them:
//!
//! | Around an access | Effect |
//! | --- | --- |
//! | A loop whose range the host knows | It is tried over that range. |
//! | A condition on a counter of its index, or on its array's length | It is not certain: that may keep it inside. |
//! | Another condition inside a loop, around a write | It counts as certain. |
//! | Another condition that the host can evaluate | It is certain when that holds. |
//! | Any other condition or loop | It is not certain. |

use smol_str::SmolStr;
use typeshade_analysis::counted::{Step, counted_in};
use typeshade_analysis::schedule::Range;
use typeshade_ir::build;
use typeshade_ir::build::{Builder, Operand};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, FunctionId, Length, LocalId, LocalKind, Loop, Node, Root, Stmt, StmtKind,
    Type, UnaryOp,
};

use super::known::{Frame, Known, Meaning, Mentions};
use crate::plan::kernel::source::Source;

/// What is not reached within these limits gets a guard instead of a check.
const MOST_STATEMENTS: u32 = 2000;
const MOST_ACCESSES: u32 = 500;
const DEEPEST_NEST: usize = 6;
const DEEPEST_CALL: u32 = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Array {
    Parameter(LocalId),
    Sized { name: SmolStr, length: u32 },
}

pub struct Access<'a> {
    pub array: Array,
    pub is_write: bool,
    /// In closed form, as the conditions are.
    pub index: Expr,
    mentions: Mentions,
    /// Where the code has it.
    pub nodes: Vec<&'a Expr>,
    /// Positions in [`Finder::levels`], the outermost first.
    pub levels: Vec<usize>,
    /// It happens when all of these hold.
    pub conditions: Vec<Expr>,
    pub is_certain: bool,
}

/// A loop whose range the host knows. Its two locals belong to the host code.
pub struct Level {
    pub range: Range,
    /// The number of the iteration, from 0.
    pub trip: LocalId,
}

struct Condition {
    /// `None` unless the host can evaluate it.
    value: Option<Expr>,
    mentions: Mentions,
}

pub struct Finder<'a> {
    pub source: &'a Source<'a>,
    pub known: Known<'a>,
    pub levels: Vec<Level>,
    /// For each top-level `if (…) return` so far, the test that it was passed.
    passed: Vec<Expr>,
}

/// The walk of one top-level statement.
struct Walk<'w, 'a> {
    finder: &'w mut Finder<'a>,
    code: &'w mut Builder,
    /// The known loops and the calls around the code.
    nest: usize,
    calls: u32,
    /// What the conditions around the code mention.
    control: Mentions,
    statements: u32,
    accesses: u32,
}

fn may_jump(stmt: &Stmt) -> bool {
    stmt.may_leave(&[StmtKind::Break, StmtKind::Continue])
}

/// The parts of `if (condition) { …; continue }` or `…; return`.
fn early_exit(stmt: &Stmt) -> Option<(&Expr, &Block)> {
    let StmtKind::If { condition, then, otherwise } = &stmt.kind else { return None };
    let exits = matches!(then.last()?.kind, StmtKind::Continue | StmtKind::Break | StmtKind::Return(_));
    (exits && otherwise.is_empty()).then_some((condition, then))
}

impl<'a> Finder<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self { source, known: Known::new(source), levels: Vec::new(), passed: Vec::new() }
    }

    pub const fn is_always_reached(&self) -> bool {
        self.passed.is_empty()
    }

    /// The accesses in the loops of the next top-level statement.
    pub fn statement(&mut self, stmt: &'a Stmt, code: &mut Builder) -> Vec<Access<'a>> {
        let control = Mentions::default();
        let mut found = Walk { finder: self, code, nest: 0, calls: 0, control, statements: 0, accesses: 0 }.stmt(stmt);
        found.retain(|access| !access.levels.is_empty());
        found.iter_mut().for_each(|access| access.conditions.extend_from_slice(&self.passed));
        found
    }

    /// Has `block` note whether the call gets past `stmt`. Returns whether the host can tell.
    pub fn pass_exit(&mut self, stmt: &Stmt, code: &mut Builder, block: &mut Block) -> bool {
        if !may_jump(stmt) {
            return true;
        }
        let Some(exits) = early_exit(stmt).and_then(|(condition, _)| self.known.value(condition)) else { return false };
        let goes_on =
            self.passed.pop().into_iter().fold(build::not(exits), |now, before| before.op(BinaryOp::And, now));
        let (goes_on, declaration) = code.declaration("goes_on", LocalKind::Const, goes_on);
        block.push(declaration);
        self.passed.push(goes_on);
        true
    }
}

impl Access<'_> {
    pub fn is_same_element(&self, other: &Self) -> bool {
        self.array == other.array && self.index.is_same(&other.index)
    }

    const fn is_unconditional(&self) -> bool {
        self.is_certain && self.levels.is_empty() && self.conditions.is_empty()
    }

    fn put_under(&mut self, condition: &Condition, is_in_loop: bool) {
        let Mentions { counters, variables, is_running } = &condition.mentions;
        let names_length = matches!(self.array, Array::Parameter(array) if variables.contains(&Root::Local(array)));
        let is_on_index = *is_running || !counters.is_disjoint(&self.mentions.counters);
        let is_on_range = names_length || !variables.is_disjoint(&self.mentions.variables);
        let is_assumed = self.is_write && is_in_loop && !is_on_index;
        match &condition.value {
            Some(_) if is_on_index => self.is_certain = false,
            Some(_) if is_assumed && !is_on_range => {}
            Some(value) => self.conditions.push(value.clone()),
            None => self.is_certain &= is_assumed && !names_length,
        }
    }
}

impl<'a> Walk<'_, 'a> {
    fn block(&mut self, block: &'a [Stmt]) -> Vec<Access<'a>> {
        let mut found = Vec::new();
        for (position, stmt) in block.iter().enumerate() {
            self.statements += 1;
            let rest = &block[position + 1..];
            if self.statements > MOST_STATEMENTS {
                break;
            } else if let Some((condition, then)) = early_exit(stmt) {
                found.extend(self.branch(condition, |walk| walk.block(then), |walk| walk.block(rest)));
                break;
            }
            found.extend(self.stmt(stmt));
            if may_jump(stmt) {
                let condition = Condition { value: None, mentions: self.tested_in(stmt) };
                let later = self.block(rest);
                found.extend(self.put_under(later, &[condition]));
                break;
            }
        }
        found
    }

    /// What the conditions in `stmt` mention.
    fn tested_in(&self, stmt: &Stmt) -> Mentions {
        let mut mentions = Mentions::default();
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt {
                kind: StmtKind::If { condition: it, .. } | StmtKind::Switch { selector: it, .. },
                ..
            }) = node
            {
                mentions.add(&self.finder.known.mentions(it));
            }
        });
        mentions
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Vec<Access<'a>> {
        let mut found = Vec::new();
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                found.extend(init.iter().flat_map(|init| self.value(init)));
                let meaning = init.as_ref().map(|init| self.finder.known.meaning(init));
                self.finder.known.declare(*local, meaning);
            }
            StmtKind::Assign { target, value, .. } => {
                found = self.place(target, true);
                found.extend(self.value(value));
                let mut mentions = self.finder.known.mentions(value);
                if target.ty == Type::BOOL {
                    mentions.add(&self.control);
                }
                target.root().into_iter().for_each(|variable| self.finder.known.taint(variable, &mentions));
            }
            StmtKind::If { condition, then, otherwise } => {
                found = self.branch(condition, |walk| walk.block(then), |walk| walk.block(otherwise));
            }
            StmtKind::Switch { selector, cases } => {
                found = self.value(selector);
                let mut arms: Vec<_> = cases.iter().map(|case| self.block(&case.body)).collect();
                if cases.iter().any(|case| case.labels.is_empty()) {
                    found.extend(take_common(&mut arms));
                }
                let condition = Condition { value: None, mentions: self.finder.known.mentions(selector) };
                found.extend(self.put_under(arms.into_iter().flatten().collect(), &[condition]));
            }
            StmtKind::Loop(looped) => found = self.repeat(stmt, looped),
            _ => stmt.children(|child| found.extend(self.child(child))),
        }
        found
    }

    fn child(&mut self, child: Child<&'a Expr, &'a Block>) -> Vec<Access<'a>> {
        match child {
            Child::Expr(expr) => self.value(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn branch(
        &mut self,
        condition: &'a Expr,
        then: impl FnOnce(&mut Self) -> Vec<Access<'a>>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Access<'a>>,
    ) -> Vec<Access<'a>> {
        let mut found = self.value(condition);
        let outer = self.control.clone();
        self.control.add(&self.finder.known.mentions(condition));
        let tests = [true, false].map(|holds| self.conditions(condition, holds));
        let mut arms = [then(self), otherwise(self)];
        self.control = outer;
        found.extend(take_common(&mut arms));
        for (arm, conditions) in arms.into_iter().zip(tests) {
            found.extend(self.put_under(arm, &conditions));
        }
        found
    }

    /// The conditions that are all met when `condition` comes out as `holds`.
    fn conditions(&self, condition: &Expr, holds: bool) -> Vec<Condition> {
        match (&condition.kind, holds) {
            (ExprKind::Unary(UnaryOp::Not, inner), _) => self.conditions(inner, !holds),
            (ExprKind::Binary(BinaryOp::And, left, right), true)
            | (ExprKind::Binary(BinaryOp::Or, left, right), false) => {
                [left, right].into_iter().flat_map(|part| self.conditions(part, holds)).collect()
            }
            _ => {
                let value =
                    self.finder.known.value(condition).map(|value| if holds { value } else { build::not(value) });
                vec![Condition { value, mentions: self.finder.known.mentions(condition) }]
            }
        }
    }

    fn put_under(&self, mut accesses: Vec<Access<'a>>, conditions: &[Condition]) -> Vec<Access<'a>> {
        for access in &mut accesses {
            // The outermost condition must be evaluated first, so each is added after those inside it.
            conditions.iter().rev().for_each(|condition| access.put_under(condition, self.nest > 0));
        }
        accesses
    }

    fn repeat(&mut self, stmt: &Stmt, looped: &'a Loop) -> Vec<Access<'a>> {
        let mut found = self.block(&looped.init);
        if self.nest == 0 {
            let running = Mentions { is_running: true, ..Mentions::default() };
            let (effects, known) = (&self.finder.source.analysis.effects, &mut self.finder.known);
            effects.writes(Node::Stmt(stmt), &mut |write| known.taint(write.root, &running));
        }
        found.extend(looped.condition.iter().flat_map(|condition| self.value(condition)));
        let Some(level) = self.level(looped) else {
            let mentions = looped.condition.as_ref().map(|it| self.finder.known.mentions(it)).unwrap_or_default();
            let body = self.block(&looped.body);
            found.extend(self.put_under(body, &[Condition { value: None, mentions }]));
            return found;
        };
        self.nest += 1;
        let mut body = self.block(&looped.body);
        self.nest -= 1;
        body.iter_mut().for_each(|access| access.levels.insert(0, level));
        found.extend(body);
        found
    }

    /// Adds the loop to the levels and gives its counter a meaning, if it runs a whole range that the host knows.
    fn level(&mut self, looped: &Loop) -> Option<usize> {
        let Finder { source, known, levels, .. } = &mut *self.finder;
        let header = counted_in(&source.analysis.module, &source.analysis.effects, known.frame.id, looped)?;
        let Step::Add(step) = header.step else { return None };
        let ends = match header.comparison {
            BinaryOp::Less | BinaryOp::LessEqual => step > 0,
            BinaryOp::Greater | BinaryOp::GreaterEqual => step < 0,
            comparison => comparison == BinaryOp::NotEqual && step.abs() == 1,
        };
        if !ends || self.nest == DEEPEST_NEST || looped.body.iter().any(|it| it.may_leave(&[StmtKind::Break])) {
            return None;
        }
        let (start, bound) = (known.value(header.start)?, known.value(header.bound)?);
        let written = &source.analysis.module[known.frame.id][header.counter];
        let function = &mut self.code.function;
        let counter = function.add_local(written.name.clone(), written.ty.clone(), LocalKind::Const, written.origin);
        let trip = function.add_local("trip", Type::U32, LocalKind::Let, written.origin);
        let mut mentions = known.mentions(header.start);
        mentions.add(&known.mentions(header.bound));
        mentions.counters.insert(counter);
        known.frame.locals.insert(header.counter, Meaning { closed: Some(self.code.read(counter)), mentions });
        levels.push(Level { range: Range { counter, start, comparison: header.comparison, bound, step }, trip });
        Some(levels.len() - 1)
    }

    fn value(&mut self, expr: &'a Expr) -> Vec<Access<'a>> {
        let mut found = Vec::new();
        match &expr.kind {
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => found = self.place(expr, false),
            ExprKind::Conditional(condition, then, otherwise) => {
                found = self.branch(condition, |walk| walk.value(then), |walk| walk.value(otherwise));
            }
            ExprKind::Binary(BinaryOp::And, left, right) => {
                found = self.branch(left, |it| it.value(right), |_| Vec::new())
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                found = self.branch(left, |_| Vec::new(), |it| it.value(right))
            }
            ExprKind::Call(id, arguments) => found = self.call(*id, arguments),
            _ => expr.children(|child| found.extend(self.child(child))),
        }
        found
    }

    fn call(&mut self, id: FunctionId, arguments: &'a [Expr]) -> Vec<Access<'a>> {
        let source = self.finder.source;
        let (callee, mut found) = (&source.analysis.module[id], Vec::new());
        for (argument, param) in arguments.iter().zip(&source.analysis.effects[id].params) {
            found.extend(self.place(argument, param.is_written));
        }
        // Only a function that takes an array of the call can touch one.
        if self.calls == DEEPEST_CALL || !arguments.iter().any(|argument| argument.ty.is_runtime_array()) {
            return found;
        }
        let meanings: Vec<Meaning> = arguments.iter().map(|argument| self.finder.known.meaning(argument)).collect();
        let caller = std::mem::replace(&mut self.finder.known.frame, Frame::new(source, id));
        for (param, meaning) in callee.params.iter().zip(meanings) {
            self.finder.known.declare(param.local, Some(meaning));
        }
        self.calls += 1;
        found.extend(self.block(&callee.body));
        self.calls -= 1;
        self.finder.known.frame = caller;
        found
    }

    fn place(&mut self, place: &'a Expr, is_write: bool) -> Vec<Access<'a>> {
        let Some(whole) = place.whole() else { return self.value(place) };
        let mut found = self.place(whole, is_write);
        if let ExprKind::Index(_, index) = &place.kind {
            found.extend(self.value(index));
            found.extend(self.access(place, (whole, index), is_write));
        }
        found
    }

    fn access(&mut self, node: &'a Expr, (whole, index): (&Expr, &Expr), is_write: bool) -> Option<Access<'a>> {
        if self.nest == 0 || self.accesses == MOST_ACCESSES {
            return None;
        }
        let (array, known) = (self.array(whole)?, &self.finder.known);
        let (index, mentions) = (known.value(index)?, known.mentions(index));
        self.accesses += 1;
        let (levels, conditions) = Default::default();
        Some(Access { array, is_write, index, mentions, nodes: vec![node], levels, conditions, is_certain: true })
    }

    fn array(&self, whole: &Expr) -> Option<Array> {
        let Finder { source, known, .. } = &*self.finder;
        let (Type::Array(array), module) = (&whole.ty, &source.analysis.module) else { return None };
        let Length::Fixed(length) = array.length else {
            let ExprKind::Local(parameter) = known.closed(whole)?.kind else { return None };
            return (!source.facts.pushed.contains(&parameter)).then_some(Array::Parameter(parameter));
        };
        let name = match (&whole.kind, whole.whole().map(|holder| &holder.ty)) {
            (ExprKind::Local(local), _) if !module[known.frame.id][*local].is_hidden => {
                &module[known.frame.id][*local].name
            }
            (ExprKind::Global(id), _) => &module[*id].name,
            (ExprKind::Field(_, field), Some(Type::Struct(strukt))) => &strukt.fields[*field as usize].name,
            _ => return None,
        };
        Some(Array::Sized { name: name.clone(), length })
    }
}

/// Takes out the accesses that every arm makes, whichever is chosen.
fn take_common<'a>(arms: &mut [Vec<Access<'a>>]) -> Vec<Access<'a>> {
    let Some((first, others)) = arms.split_first_mut() else { return Vec::new() };
    let is_twin =
        |one: &Access, other: &Access| one.is_unconditional() && other.is_unconditional() && one.is_same_element(other);
    let is_common = |access: &mut Access| others.iter().all(|arm| arm.iter().any(|other| is_twin(access, other)));
    let mut common: Vec<Access> = first.extract_if(.., is_common).collect();
    for access in &mut common {
        for arm in &mut *others {
            let twins: Vec<Access> = arm.extract_if(.., |other| is_twin(access, other)).collect();
            access.nodes.extend(twins.into_iter().flat_map(|twin| twin.nodes));
        }
    }
    common
}
