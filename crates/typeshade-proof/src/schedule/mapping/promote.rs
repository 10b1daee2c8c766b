//! Keeps in a variable an element that a cell updates in a loop, as in `c[i * n + j] += …`, and stores it once.

use typeshade_analysis::effects::UseKind;
use typeshade_analysis::schedule::element_of;
use typeshade_ir::build::{Operand, assign, rewrite, when};
use typeshade_ir::{Block, Expr, ExprKind, LocalId, LocalKind, Node, Stmt, StmtKind, Type};

use super::super::Scheduler;
use super::super::variables::first_read;
use crate::code;

impl Scheduler<'_> {
    pub(super) fn promote(&mut self, body: &mut Block) {
        if code::continues(body) {
            return;
        }
        for array in code::written_outside(self.effects, body) {
            let Some((element, is_written)) = self.promotable(array, body) else { continue };
            let local =
                self.local(&format!("{}_element", self.function[array].name), element.ty.clone(), LocalKind::Let);
            let (variable, origin) = (self.read(local), element.origin);
            rewrite(body, |expr| {
                if matches!(&expr.kind, ExprKind::Index(whole, _) if whole.kind == ExprKind::Local(array)) {
                    *expr = variable.clone();
                }
            });
            let is_read = first_read(self.effects, body, local).is_some();
            body.insert(0, Stmt::new(StmtKind::Let { local, init: is_read.then(|| element.clone()) }, origin));
            let store = assign(element, variable).located(origin);
            body.push(is_written.into_iter().fold(store, |store, test| when(test, [store])));
        }
    }

    /// The one element of `array` that `body` uses, and the test that it writes it unless it always does.
    ///
    /// Only assignments to the element may read it. So nothing else can tell when it lies outside the array.
    fn promotable(&mut self, array: LocalId, body: &Block) -> Option<(Expr, Option<Expr>)> {
        let effects = self.effects;
        let places = |node: Node<'_>| -> Vec<Option<Expr>> {
            let uses = code::uses_of(effects, node).into_iter();
            let own = uses.filter(|used| used.root.local() == Some(array) && used.kind != UseKind::Measure);
            own.map(|used| Some(element_of(used.place?)?.0.clone())).collect()
        };
        let target = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Assign { target, .. } if code::is_rooted_at(target, array) => Some(element_of(target)?.0.clone()),
            _ => None,
        };
        let users = body.iter().filter(|stmt| !places(Node::Stmt(stmt)).is_empty());
        let (stores, others): (Vec<&Stmt>, Vec<&Stmt>) = users.partition(|stmt| target(stmt).is_some());
        let [only] = others[..] else { return None };
        let looped = code::as_loop(only).filter(|it| !code::breaks(&it.body) && !code::continues(&it.body))?;
        let updates: Vec<&Stmt> = looped.body.iter().filter(|stmt| target(stmt).is_some()).collect();
        let in_updates: usize = updates.iter().map(|stmt| places(Node::Stmt(stmt)).len()).sum();
        (in_updates == places(Node::Stmt(only)).len()).then_some(())?;

        let count =
            self.closed_form(looped).filter(|it| it.before.is_empty() && it.premises.is_empty())?.level.range.count();
        let (constants, varying) = (self.constants_in(body), code::varying(effects, body));
        let element = self.written_out(&target(stores.first().or(updates.first())?)?, &constants);
        let is_it = |place: Option<Expr>| place.is_some_and(|it| self.written_out(&it, &constants).is_same(&element));
        let is_one = body.iter().flat_map(|stmt| places(Node::Stmt(stmt))).all(is_it);
        let runs = stores.is_empty().then(|| self.written_out(&count, &constants).above(0));
        let is_steady = runs.iter().chain([element_of(&element)?.1]).all(|it| self.is_steady(it, &varying));
        (is_one && is_steady && matches!(element.ty, Type::Scalar(_) | Type::Vector(..))).then_some((element, runs))
    }
}
