//! What a kernel function collects into: a `Set`, a `Map`, or an array that it pushes to.

use typeshade_diagnostics::Rule;
use typeshade_ir::Builtin;
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, Name};

use super::Checker;
use super::call::Call;
use crate::Ty;
use crate::body::{Callee, Meaning, Target};
use crate::ty::{ArrayTy, CollectionTy, Length};

impl Checker<'_> {
    pub(super) fn push(&mut self, call: Call<'_>, object: ExprId, array: &ArrayTy, name: &Name) -> Ty {
        self.resolver.refer(name.range, Target::Builtin(Builtin::ArrayPush));
        if !(self.is_kernel_array(object) && self.context.is_kernel && array.length == Length::Runtime) {
            let message = "only a kernel function's array parameter, or the array that it grows, can be pushed to";
            self.error_at(Rule::Unsupported, name.range, message)
                .help("this array cannot grow: keep a count, and write at that index");
        } else if !self.context.is_in_loop {
            self.error_at(Rule::Unsupported, name.range, "`push` can only stand inside a loop of the kernel function");
        } else if self.check_count(call, 1, 1) {
            self.check(call.args[0], &array.element);
            return self.resolved(call, Callee::Builtin(Builtin::ArrayPush), Ty::Void);
        }
        self.pass_over(call.args)
    }

    pub(super) fn refuse_collection_member(&mut self, name: &Name) -> Ty {
        if name.text.is_empty() {
            self.resolver.findings.has_errors = true;
        } else {
            self.error_at(
                Rule::CollectionUse,
                name.range,
                format!("a kernel function cannot use `{}` in this way", name.text),
            )
            .help("a `Set` has `add`, `has` and `size`; a `Map` has `set`, `get`, `has` and `size`");
        }
        Ty::Error
    }

    pub(super) fn collection_method(
        &mut self,
        call: Call<'_>,
        object: ExprId,
        collection: &CollectionTy,
        name: &Name,
    ) -> Ty {
        let (builtin, result) = match (name.text.as_str(), &collection.value) {
            ("has", _) => (Builtin::CollectionHas, Ty::BOOL),
            ("add", None) => (Builtin::SetAdd, Ty::Void),
            ("set", Some(_)) => (Builtin::MapSet, Ty::Void),
            ("get", Some(value)) => (Builtin::MapGet, value.clone()),
            _ => {
                self.refuse_collection_member(name);
                return self.pass_over(call.args);
            }
        };
        self.resolver.refer(name.range, Target::Builtin(builtin));
        let count = if builtin == Builtin::MapSet { 2 } else { 1 };
        if !self.takes(call, count, count) {
            return Ty::Error;
        }
        let types = [&collection.key].into_iter().chain(&collection.value);
        if call.args.iter().zip(types).filter(|(arg, ty)| self.check(**arg, ty)).count() < count {
            return Ty::Error;
        }
        if result == Ty::Void && !self.context.is_in_loop {
            let message = format!("`{}` can only stand inside a loop of the kernel function", name.text);
            return self.refuse(Rule::CollectionUse, call.expr, message, "add a single entry on the host");
        }
        if builtin == Builtin::MapGet && !self.guards.iter().any(|&guard| self.guards_get(guard, object, call.args[0]))
        {
            let map = if let ExprKind::Name(map) = &self.item[self.item.bare(object)].kind { map } else { "map" };
            let message = format!("`{map}` may not hold this key, and a GPU has no `undefined` for `get` to give");
            let help = format!(
                "read it under a test of the same key: `if ({map}.has(key)) {{ … }}`, or `{map}.has(key) ? {map}.get(key)! : fallback`"
            );
            let fix = self.guard_fix(call.expr, object, call.args[0], &result);
            self.error(Rule::GuardedGet, call.expr, message).help(help).fixes.extend(fix);
        }
        self.resolved(call, Callee::Builtin(builtin), result)
    }

    /// Runs `visit` where `condition` is known to hold.
    pub(super) fn guarded<T>(&mut self, condition: Option<ExprId>, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guards.len();
        self.guards.extend(condition.filter(|_| self.context.is_kernel));
        let result = visit(self);
        self.guards.truncate(outer);
        result
    }

    fn guards_get(&self, condition: ExprId, map: ExprId, key: ExprId) -> bool {
        let item = self.item;
        match &item[item.unparenthesized(condition)].kind {
            ExprKind::Binary { op: BinaryOp::And, left, right } => {
                self.guards_get(*left, map, key) || self.guards_get(*right, map, key)
            }
            ExprKind::Call { callee, args, .. } => {
                matches!((&item[*callee].kind, &args[..]), (ExprKind::Member { object, name, .. }, &[tested])
                    if name.text == "has" && self.is_same(*object, map) && self.is_same(tested, key))
            }
            _ => false,
        }
    }

    /// Whether two checked expressions are written alike, and name the same things.
    fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        use ExprKind as Kind;
        let (a, b) = (self.item.bare(a), self.item.bare(b));
        let all = |a: &[ExprId], b: &[ExprId]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.is_same(*a, *b));
        match (&self.item[a].kind, &self.item[b].kind) {
            _ if self.meaning(a) != self.meaning(b) => false,
            _ if matches!(self.meaning(a), Meaning::Number(_) | Meaning::Local(_) | Meaning::Global(_)) => true,
            (Kind::Member { object: a, name, .. }, Kind::Member { object: b, name: other, .. }) => {
                name.text == other.text && self.is_same(*a, *b)
            }
            (Kind::Index { object: a, index: i, .. }, Kind::Index { object: b, index: j, .. }) => {
                all(&[*a, *i], &[*b, *j])
            }
            (Kind::Call { callee: f, args: a, .. }, Kind::Call { callee: g, args: b, .. }) => {
                self.is_same(*f, *g) && all(a, b)
            }
            (Kind::Unary { op, operand: a }, Kind::Unary { op: other, operand: b }) => {
                op == other && self.is_same(*a, *b)
            }
            (Kind::Binary { op, left: a, right: c }, Kind::Binary { op: other, left: b, right: d }) => {
                op == other && all(&[*a, *c], &[*b, *d])
            }
            (
                Kind::Conditional { condition: a, then: b, otherwise: c },
                Kind::Conditional { condition, then, otherwise },
            ) => all(&[*a, *b, *c], &[*condition, *then, *otherwise]),
            (a, b) => a == b,
        }
    }
}
