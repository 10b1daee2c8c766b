//! `switch`: its labels, and the rule that no clause falls through.

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Rule, TextRange};
use typeshade_syntax::ast::{Case, ExprId, ExprKind};

use super::flow::Flow;
use super::numbers::Bounds;
use super::open::ConstantUse;
use super::{Checker, NO_HINT};
use crate::body::{LocalKind, Meaning};
use crate::resolve::Constant;
use crate::scope::{DefKind, Symbol};
use crate::{Ty, decl};

impl Checker<'_> {
    pub(super) fn switch(&mut self, selector: ExprId, cases: &[Case], range: TextRange) {
        let mut ty = self.value(selector, NO_HINT);
        if !matches!(ty, Ty::Key(_)) && !self.limit(&ty, Bounds::INTEGER) {
            let message =
                format!("a `switch` takes an integer, an enum or a string key, but this is {}", self.show(&ty));
            ty = self.refuse(Rule::TypeMismatch, selector, message, "convert it with `i32(…)`, or use `if`");
            self.discard(selector);
        }
        let mut seen: FxHashMap<i64, ExprId> = FxHashMap::default();
        for label in cases.iter().filter_map(|case| case.label) {
            let Some(value) = self.label(label, &ty) else {
                self.discard(label);
                continue;
            };
            self.mean(label, Meaning::Number(value as f64));
            let first = *seen.entry(value).or_insert(label);
            if first != label {
                let first = self.resolver.span(self.range(first));
                self.error(Rule::SwitchCase, label, "an earlier `case` has the same value")
                    .label(first, "the earlier label");
                self.discard(label);
            }
        }
        let is_exhaustive = cases.iter().any(|case| case.label.is_none_or(|it| self.ty(it).is_error()))
            || self.covers(&ty, cases, &seen);

        let entry = self.flow.clone();
        let first = self.names.len();
        self.predeclare_all(cases.iter().flat_map(|case| case.body.iter().copied()), range, first);
        let last_body = cases.iter().rposition(|case| !case.body.is_empty());
        let jumps = self.with_target(false, |it| {
            for (position, case) in cases.iter().enumerate() {
                it.flow = entry.clone();
                case.body.iter().for_each(|&stmt| it.statement(stmt));
                it.check_clause_end(case, cases.get(position + 1), last_body.is_some_and(|last| position < last));
            }
        });
        self.leave_scope(first);
        self.flow.merge(jumps.breaks);
        self.flow.merge(if is_exhaustive { Flow::UNREACHABLE } else { entry });
    }

    fn check_clause_end(&mut self, case: &Case, next: Option<&Case>, has_later_body: bool) {
        let (message, help) = match (case.body.is_empty(), case.label, next) {
            (false, ..) if self.flow.is_reachable && has_later_body => {
                ("this clause falls through into the next, which WGSL cannot do", "end it with `break` or `return`")
            }
            (true, Some(_), None) => ("this `case` has no body", "remove it, or give it a `break`"),
            (true, Some(_), Some(Case { label: None, .. })) => {
                ("a `case` cannot share the body of `default`", "remove it")
            }
            (true, None, Some(_)) => {
                ("`default` cannot share the body of a `case`", "remove that `case`, or give `default` a body")
            }
            _ => return,
        };
        self.error_at(Rule::SwitchCase, case.head, message).help(help);
    }

    fn label(&mut self, label: ExprId, selector: &Ty) -> Option<i64> {
        let ty = match selector {
            Ty::Key(_) | Ty::Error => self.check(label, selector).then(|| selector.clone())?,
            _ if matches!(self.item[label].kind, ExprKind::String(_)) => Ty::Void,
            _ => self.value(label, NO_HINT),
        };
        if ty.is_error() {
            return None;
        }
        self.use_constant(label, ConstantUse::Label);
        let value = self.constant(label).and_then(Constant::integer);
        if value.is_none() {
            self.refuse(
                Rule::SwitchCase,
                label,
                "a `case` label must be a whole constant",
                "use `if` for any other test",
            );
        } else if !self.unify(&ty, selector) {
            let message = format!("this label is {}, but the selector is {}", self.show(&ty), self.show(selector));
            self.error(Rule::SwitchCase, label, message);
            return None;
        }
        value
    }

    /// The value of a checked expression that is a constant number.
    pub(super) fn constant(&self, expr: ExprId) -> Option<Constant> {
        if let &Meaning::Number(value) = self.meaning(expr) {
            return Some(Constant::open(value, false));
        }
        let local = |name: &str| {
            let variable = &self.variables[self.find_local(name)?.0 as usize];
            Some(match variable.local.kind {
                LocalKind::Number(value) => Some(Constant::open(value, variable.is_float)),
                _ => None,
            })
        };
        self.resolver.silent().constant_among(expr, &local)
    }

    /// Whether the labels are all the keys of the selector, or all the members of an enum.
    fn covers(&self, selector: &Ty, cases: &[Case], seen: &FxHashMap<i64, ExprId>) -> bool {
        if let Ty::Key(keys) = selector {
            return keys.len() == seen.len();
        }
        let first = cases.first().and_then(|case| case.label).map(|label| &self.item[self.item.bare(label)].kind);
        let Some(&ExprKind::Member { object, .. }) = first else { return false };
        let Some(Symbol::Def(def, DefKind::Enum)) = self.resolver.silent().path_symbol(object) else { return false };
        decl::enum_members(self.db, def).iter().all(|member| seen.contains_key(&i64::from(member.2)))
    }
}
