//! The fix of a `get` that no `has` guards. It keeps what the author wrote for a missing key.

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, StmtKind};
use typeshade_syntax::tokens;

use super::zero;
use crate::Ty;
use crate::infer::Checker;

impl Checker<'_> {
    /// Writes `map.has(key) ? map.get(key)! : fallback`, or only `map.has(key)` for a comparison with `undefined`.
    pub(in crate::infer) fn guard_fix(&self, call: ExprId, map: ExprId, key: ExprId, value: &Ty) -> Option<Fix> {
        if !self.can_repeat(key) {
            return None;
        }
        let test = format!("{}.has({})", self.source(self.range(map)), self.source(self.range(key)));
        let marked = self.parent(call).filter(|&outer| self.item[outer].kind == ExprKind::NonNull(call));
        let read = marked.unwrap_or(call);
        if let Some((comparison, is_present)) = self.absence_test(read) {
            let test = if is_present { test } else { format!("!{test}") };
            let edit = Edit::new(self.resolver.span(self.range(comparison)), &test);
            return Some(Fix::suggestion(format!("Write `{test}`"), vec![edit]));
        }

        let chain = self.optional_chain(read);
        let members = self.source(TextRange::new(self.range(read).end, self.range(chain).end));
        let members = members
            .strip_prefix("?.[")
            .map_or_else(|| members.strip_prefix('?').unwrap_or(members).to_owned(), |index| format!("[{index}"));
        let (whole, fallback) = match self.written_fallback(chain) {
            Some(found) => found,
            None if chain != read || self.is_tested_later(read) => (self.range(chain), "undefined".to_owned()),
            None => (self.range(read), zero(self.db, value)?),
        };
        let guarded = format!("{test} ? {}!{members} : {fallback}", self.source(self.range(call)));
        let text = if self.stands_alone(whole) { guarded } else { format!("({guarded})") };
        let title = format!("Guard it with `{test}`, and fall back to `{}`", fallback.lines().next()?);
        Some(Fix::suggestion(title, vec![Edit::new(self.resolver.span(whole), text)]))
    }

    /// `expr` with the parentheses around it.
    fn enclosed(&self, expr: ExprId) -> ExprId {
        let outer = self.parent(expr).filter(|&outer| self.item[outer].kind == ExprKind::Paren(expr));
        outer.map_or(expr, |outer| self.enclosed(outer))
    }

    /// The comparison of `read` with `undefined` or `null`, and whether it holds when the value is present.
    fn absence_test(&self, read: ExprId) -> Option<(ExprId, bool)> {
        let comparison = self.parent(self.enclosed(read))?;
        let ExprKind::Binary { op, left, right } = self.item[comparison].kind else { return None };
        let is_absent = |side: ExprId| match &self.item[side].kind {
            ExprKind::Name(name) => name == "undefined",
            kind => *kind == ExprKind::Null,
        };
        let is_present = match op {
            BinaryOp::Equal | BinaryOp::LooseEqual => false,
            BinaryOp::NotEqual | BinaryOp::LooseNotEqual => true,
            _ => return None,
        };
        (is_absent(left) || is_absent(right)).then_some((comparison, is_present))
    }

    /// All of `read?.a.b`, or `read` itself if no `?.` follows it.
    fn optional_chain(&self, read: ExprId) -> ExprId {
        let mut chain = read;
        while let Some(outer) = self.parent(chain) {
            let goes_on = match self.item[outer].kind {
                ExprKind::Member { object, is_optional, .. } | ExprKind::Index { object, is_optional, .. } => {
                    object == chain && (is_optional || chain != read)
                }
                ExprKind::Call { callee, .. } => callee == chain,
                _ => false,
            };
            if !goes_on {
                break;
            }
            chain = outer;
        }
        chain
    }

    /// In `a ?? read ?? b ?? c`, the range from `read` on, and the text `b ?? c`.
    fn written_fallback(&self, read: ExprId) -> Option<(TextRange, String)> {
        let read = self.enclosed(read);
        let is_coalesce = |&it: &ExprId| matches!(self.item[it].kind, ExprKind::Binary { op: BinaryOp::Coalesce, .. });
        let outermost =
            std::iter::successors(self.parent(read), |&it| self.parent(it)).take_while(is_coalesce).last()?;
        let rest = self.source(TextRange::new(self.range(read).end, self.range(outermost).end));
        let operator = tokens(rest).next_code()?.range;
        let fallback = [&rest[..operator.start as usize], &rest[operator.end as usize..]].concat();
        Some((TextRange::new(self.range(read).start, self.range(outermost).end), fallback.trim().to_owned()))
    }

    /// Whether `read` initializes a name that the code then treats as optional.
    fn is_tested_later(&self, read: ExprId) -> bool {
        let item = self.item;
        let name = item.stmts.values().find_map(|stmt| {
            let StmtKind::Let { bindings, .. } = &stmt.kind else { return None };
            item.pattern_name(bindings.iter().find(|it| it.init == Some(read))?.pattern)
        });
        let mut uses = item.exprs.iter().filter(|(_, it)| matches!(&it.kind, ExprKind::Name(it) if Some(it) == name));
        uses.any(|(used, _)| {
            self.absence_test(used).is_some()
                || self.optional_chain(used) != used
                || self.written_fallback(used).is_some()
        })
    }

    /// Whether a `?:` in this place needs no parentheses.
    fn stands_alone(&self, range: TextRange) -> bool {
        let around = self
            .item
            .exprs
            .values()
            .filter(|it| it.range.contains(range) && it.range != range)
            .min_by_key(|it| it.range.len());
        let is_not = |operand: ExprId| self.range(operand) != range;
        around.is_none_or(|outer| match outer.kind {
            ExprKind::Paren(_) | ExprKind::List(_) | ExprKind::Object(_) | ExprKind::Function(_) => true,
            ExprKind::Assign { .. } | ExprKind::New { .. } => true,
            ExprKind::Call { callee: first, .. }
            | ExprKind::Index { object: first, .. }
            | ExprKind::Conditional { condition: first, .. } => is_not(first),
            _ => false,
        })
    }
}
