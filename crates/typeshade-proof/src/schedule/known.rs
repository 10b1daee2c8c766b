//! What is known at the point that the scheduler has reached: which variables the arguments alone decide, and what
//! holds of them.

use std::rc::Rc;

use typeshade_analysis::effects::{FunctionEffects, UseKind};
use typeshade_analysis::integers::{Code, Cursor, Given, Nest};
use typeshade_analysis::schedule::{Step, host_can_answer};
use typeshade_ir::{Block, Expr, ExprKind, LocalId, Node, OrderedSet, Root, Scalar, Stmt, StmtKind, Type};

use super::{Scheduler, Sequence};
use crate::code;
use crate::context::Resource;

#[derive(Clone, Default)]
pub struct Known {
    /// The variables that have their value only once something has run. None ever leaves.
    pub unknown: OrderedSet<Root>,
    /// Whether it is unknown if the code at hand runs at all.
    pub is_in_doubt: bool,
    /// Each with the variables whose next write ends it.
    pub givens: Vec<Rc<(Given, Vec<Root>)>>,
}

impl Known {
    pub fn forget(&mut self, written: &OrderedSet<LocalId>) {
        let is_written = |root: &Root| root.local().is_some_and(|local| written.contains(&local));
        self.givens.retain(|given| !given.1.iter().any(is_written));
    }
}

impl Scheduler<'_> {
    pub(super) fn start_unknown(&mut self, effects: &FunctionEffects) {
        let module = self.context.module;
        let globals = effects.globals.iter().filter(|it| it.is_written || module[it.id].slot().is_some());
        self.known.unknown.extend(globals.map(|used| Root::Global(used.id)));
        let is_collection = |local: &LocalId| self.context.resource(*local) == Some(Resource::Collection);
        let collections = self.context.written_resources().into_iter().filter(is_collection);
        self.known.unknown.extend(self.pushed.iter().copied().chain(collections).map(Root::Local));
    }

    /// Whether the code touches an element or a texel.
    pub(super) fn needs_device(&self, node: Node<'_>) -> bool {
        code::uses_of(self.effects, node).iter().any(|used| {
            let Some(local) = used.root.local() else { return false };
            matches!(self.resource(local), Some(Resource::Array | Resource::Texture))
                && !host_can_answer(used, &self.function[local].ty)
        })
    }

    /// Whether the host can run the code before the call, and nobody would notice.
    pub(super) fn is_known(&self, node: Node<'_>) -> bool {
        let mut is_quiet = true;
        self.effects.specials(node, &mut |special, _| is_quiet &= !special.is_observable());
        let reads_unknown = code::uses_of(self.effects, node).iter().any(|it| self.known.unknown.contains(&it.root));
        is_quiet && !reads_unknown && !self.needs_device(node)
    }

    /// Notes that the variables which `code` changes are unknown from here on.
    pub(super) fn lose(&mut self, variables: impl IntoIterator<Item = LocalId>) {
        for variable in variables {
            if self.resource(variable).is_none() {
                self.known.unknown.insert(Root::Local(variable));
            }
        }
    }

    pub(super) fn all_once(&mut self, block: Block, out: &mut Sequence) {
        block.into_iter().for_each(|stmt| self.once(stmt, out));
    }

    pub(super) fn once(&mut self, stmt: Stmt, out: &mut Sequence) {
        let own = std::slice::from_ref(&stmt);
        let written = code::written_outside(self.effects, own);
        self.known.forget(&written);
        if self.is_known(Node::Stmt(&stmt)) && (written.is_empty() || !self.known.is_in_doubt) {
            out.preview.push(stmt.clone());
            self.learn_value(&stmt);
        } else {
            self.lose(code::varying(self.effects, own));
        }
        out.steps.push(Step::Once(stmt));
    }

    fn learn_value(&mut self, stmt: &Stmt) {
        let (local, value) = match &stmt.kind {
            StmtKind::Let { local, init: Some(value) } => (*local, value),
            StmtKind::Assign { target: Expr { kind: ExprKind::Local(local), .. }, op: None, value } => (*local, value),
            _ => return,
        };
        let is_useful = matches!(value.ty.scalar(), Some(Scalar::I32 | Scalar::U32)) || value.ty == Type::BOOL;
        if is_useful && !value.mentions(local) {
            self.learn(Given::Value(local, value.clone()));
        }
    }

    pub(super) fn learn(&mut self, given: Given) {
        let (Given::Value(_, expr) | Given::Holds(expr)) = &given;
        if self.effects.is_observable(expr) || self.needs_device(Node::Expr(expr)) {
            return;
        }
        let is_pushed = |root: Root| root.local().is_some_and(|local| self.pushed.contains(&local));
        let uses = code::uses_of(self.effects, Node::Expr(expr));
        let read = uses.iter().filter(|used| used.kind != UseKind::Measure || is_pushed(used.root));
        let mut roots: Vec<Root> = read.map(|used| used.root).collect();
        if roots.iter().any(|root| root.local().is_none() && self.known.unknown.contains(root)) {
            return;
        }
        roots.extend(if let Given::Value(local, _) = given { Some(Root::Local(local)) } else { None });
        self.known.givens.push(Rc::new((given, roots)));
    }

    /// Has `ask` put its questions on the indexes in the loop `stmt`.
    pub(super) fn with_nest<T>(&self, stmt: &Stmt, cursors: &[Cursor], ask: impl FnOnce(&mut Nest<'_>) -> T) -> T {
        let own = std::slice::from_ref(stmt);
        let written = code::written(self.effects, own);
        let mut wanted: OrderedSet<Root> = code::used(self.effects, own).into_iter().map(Root::Local).collect();
        let mut givens = Vec::new();
        for (given, roots) in self.known.givens.iter().rev().map(|given| &**given) {
            let is_wanted = match given {
                Given::Value(local, _) => wanted.contains(&Root::Local(*local)),
                Given::Holds(_) => true,
            };
            if is_wanted && !roots.iter().any(|root| root.local().is_some_and(|local| written.contains(&local))) {
                wanted.extend(roots);
                givens.push(given.clone());
            }
        }
        givens.reverse();
        let pushed = &|array| self.pushed.contains(&array);
        let code = Code { module: self.context.module, effects: self.effects, function: &self.function, pushed };
        ask(&mut Nest::of(code, &givens, cursors, stmt))
    }
}
