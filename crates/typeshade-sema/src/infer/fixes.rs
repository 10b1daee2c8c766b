//! The quick fixes of errors in a body. Each searches the item, so it is built only on an error.

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, Property, StmtKind, UnaryOp};

use super::Checker;
use crate::ty::Length;
use crate::{Db, StructTy, Ty, db, decl};

impl Checker<'_> {
    /// Writes `map.has(key) ? map.get(key)! : zero`. It reads the file's text, so call it only on an error.
    pub(super) fn guard_fix(&self, call: ExprId, map: ExprId, key: ExprId, value: &Ty) -> Option<Fix> {
        let db = self.resolver.db;
        let start = db::locate(db, self.resolver.span(TextRange::default()));
        let text = db::tree(db, start.file).text.get(start.range.start as usize..)?;
        let [call, map, key] = [call, map, key].map(|expr| self.item[expr].range);
        let (before, after) = (text.get(..call.start as usize)?.trim_end(), text.get(call.end as usize..)?);
        let has_mark = after.starts_with('!') && !after.starts_with("!=");
        let is_assigned = before.strip_suffix('=').is_some_and(|rest| !rest.ends_with(['=', '!', '<', '>']));
        let stands_alone = (is_assigned || before.ends_with(['(', '[', ',']))
            && after[usize::from(has_mark)..].trim_start().starts_with([';', ')', ']', '}', ',']);
        let (test, zero) = (format!("{}.has({})", map.slice(text), key.slice(text)), zero(db, value)?);
        let guarded = format!("{test} ? {}! : {zero}", call.slice(text));
        let at = self.resolver.span(TextRange::new(call.start, call.end + u32::from(has_mark)));
        let edit = Edit::new(at, if stands_alone { guarded } else { format!("({guarded})") });
        Some(Fix::suggestion(format!("Guard it with `{test}`, and fall back to `{zero}`"), vec![edit]))
    }

    /// Turns the `const` that declares the name at `declared` into a `let`.
    pub(super) fn let_fix(&self, declared: TextRange) -> Option<Fix> {
        let declaration = self.item.stmts.values().find(|stmt| {
            matches!(&stmt.kind, StmtKind::Let { is_const: true, bindings }
                if bindings.iter().any(|it| self.item[it.pattern].range.contains(declared)))
        })?;
        let keyword = TextRange::new(0, "const".len() as u32).shifted(declaration.range.start);
        Some(Fix::suggestion("Declare it with `let`", vec![Edit::new(self.resolver.span(keyword), "let")]))
    }

    pub(super) fn cast_fix(&self, expr: ExprId, ty: &Ty) -> Fix {
        let span = self.resolver.span(self.range(expr));
        let edits = vec![Edit::new(span.start(), format!("{ty}(")), Edit::new(span.end(), ")")];
        Fix::suggestion(format!("Convert with `{ty}(…)`"), edits)
    }

    /// Writes `number !== 0`, or `number === 0` in the place of `!number`.
    pub(super) fn comparison_fix(&self, number: ExprId) -> Option<Fix> {
        let mut parents = self.item.exprs.iter();
        if let Some((outer, _)) = parents.find(|(_, outer)| outer.kind == ExprKind::Paren(number)) {
            return self.comparison_fix(outer);
        }
        let operator_around = |inner: ExprId| {
            self.item.exprs.iter().find(|(_, outer)| match outer.kind {
                ExprKind::Unary { operand, .. } => operand == inner,
                ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => false,
                ExprKind::Binary { left, right, .. } => left == inner || right == inner,
                _ => false,
            })
        };
        let (whole, test) = match operator_around(number) {
            None => (number, "!== 0"),
            Some((not, outer)) if matches!(outer.kind, ExprKind::Unary { op: UnaryOp::Not, .. }) => (not, "=== 0"),
            Some(_) => return None,
        };
        let is_loose = matches!(
            self.item[number].kind,
            ExprKind::Binary { .. } | ExprKind::Conditional { .. } | ExprKind::Claim { .. } | ExprKind::Assign { .. }
        );
        let (open, close) = if is_loose { ("(", ")") } else { ("", "") };
        let before = TextRange::new(self.range(whole).start, self.range(number).start);
        let edits = vec![
            Edit::new(self.resolver.span(before), open),
            Edit::new(self.resolver.span(self.range(number)).end(), format!("{close} {test}")),
        ];
        operator_around(whole).is_none().then(|| Fix::suggestion(format!("Test it with `{test}`"), edits))
    }

    /// Offers, on the last error, to write `[a, b]` as `callee(a, b)`.
    pub(super) fn offer_call(&mut self, list: ExprId, elements: &[ExprId], callee: &str) {
        let is_value = |&element: &ExprId| !matches!(self.item[element].kind, ExprKind::Hole | ExprKind::List(_));
        if elements.is_empty() || !elements.iter().all(is_value) {
            return;
        }
        let range = self.range(list);
        let bracket = |at: u32| self.resolver.span(TextRange::new(at, at + 1));
        let edits = vec![Edit::new(bracket(range.start), format!("{callee}(")), Edit::new(bracket(range.end - 1), ")")];
        self.offer(Some(Fix::suggestion(format!("Write `{callee}(…)`"), edits)));
    }

    /// Gives a zero to each field of a literal that `is_given` lacks.
    pub(super) fn fields_fix(
        &mut self,
        literal: ExprId,
        properties: &[Property],
        strukt: &StructTy,
        is_given: &[bool],
    ) -> Option<Fix> {
        let mut fields = Vec::new();
        for (slot, _) in decl::field_slots(self.db, strukt).iter().zip(is_given).filter(|(_, is_given)| !**is_given) {
            let ty = self.import(&slot.ty(self.db, strukt));
            fields.push(format!("{}: {}", key(&slot.name), zero(self.db, &self.solved(&ty))?));
        }
        let title = if fields.len() == 1 { "Add the missing field" } else { "Add the missing fields" };
        let (at, text) = match properties.last() {
            Some(&(Property::Named { value, .. } | Property::Computed { value, .. } | Property::Spread(value))) => {
                (self.range(value).end, format!(", {}", fields.join(", ")))
            }
            None => (self.range(literal).start + 1, format!(" {} ", fields.join(", "))),
        };
        Some(Fix::suggestion(title, vec![Edit::new(self.resolver.span(TextRange::empty(at)), text)]))
    }

    /// Adds a fix to the last error.
    pub(super) fn offer(&mut self, fix: Option<Fix>) {
        if let Some(error) = self.resolver.findings.diagnostics.last_mut() {
            error.fixes.extend(fix);
        }
    }
}

fn key(name: &str) -> String {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
    if is_word { name.to_owned() } else { format!("{name:?}") }
}

fn zero(db: &dyn Db, ty: &Ty) -> Option<String> {
    Some(match ty {
        &Ty::BOOL => "false".to_owned(),
        Ty::Vector(typeshade_ir::Scalar::Bool, _) => format!("{ty}(false)"),
        Ty::Scalar(_) => "0".to_owned(),
        Ty::Vector(..) => format!("{ty}(0)"),
        Ty::Matrix { .. } => format!("{ty}()"),
        Ty::Array(array) if matches!(array.length, Length::Fixed(_)) => format!("{ty}()"),
        Ty::Key(keys) => format!("{:?}", keys.first()?),
        Ty::Struct(strukt) => {
            let field = |field: &decl::Field| Some(format!("{}: {}", key(&field.name), zero(db, &field.ty)?));
            format!("{{ {} }}", decl::fields(db, strukt).iter().map(field).collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => return None,
    })
}
