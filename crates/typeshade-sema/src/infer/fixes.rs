//! The quick fixes of errors in a body. Each searches the item, so it is built only on an error.

mod guard;
mod truthiness;

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_ir::{BuiltinClass, Scalar};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, Property, StmtKind, UnaryOp};

use super::Checker;
use super::coerce::size;
use crate::body::{Callee, Meaning};
use crate::ty::Length;
use crate::{Database, StructTy, Ty, db, decl};

impl<'db> Checker<'db> {
    /// The author's text.
    pub(super) fn source(&self, range: TextRange) -> &'db str {
        db::text(self.db, self.resolver.span(range))
    }

    /// The expression that holds `inner` directly. It comes after its parts.
    pub(super) fn parent(&self, inner: ExprId) -> Option<ExprId> {
        let mut later = self.item.exprs.iter().skip(inner.into_raw().into_u32() as usize + 1);
        later.find(|(_, outer)| outer.range.contains(self.range(inner))).map(|(id, _)| id)
    }

    /// Whether the text can stand twice with the meaning that it had once.
    pub(super) fn can_repeat(&self, expr: ExprId) -> bool {
        let mut parts = self.item.exprs.iter().filter(|(_, part)| self.range(expr).contains(part.range));
        parts.all(|(part, syntax)| match self.meaning(part) {
            Meaning::Call(callee) => match **callee {
                Callee::Builtin(builtin) => builtin.class() == BuiltinClass::Math,
                Callee::Construct => true,
                _ => false,
            },
            Meaning::Accessor(_) => false,
            _ => !matches!(syntax.kind, ExprKind::Assign { .. } | ExprKind::Step { .. }),
        })
    }

    /// An edit that puts `text` before `expr`. The value of a shorthand `{ x }` first needs its key.
    fn prefix(&self, expr: ExprId, text: &str) -> Edit {
        let is_its_key = |it: &Property| matches!(it, Property::Named { key, .. } if key.range == self.range(expr));
        let is_shorthand = self.parent(expr).is_some_and(
            |outer| matches!(&self.item[outer].kind, ExprKind::Object(properties) if properties.iter().any(is_its_key)),
        );
        let key = if is_shorthand { format!("{}: ", self.source(self.range(expr))) } else { String::new() };
        Edit::new(self.resolver.span(self.range(expr)).start(), key + text)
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

    /// Converts `expr` to a `ty`. `None` for the target of an assignment.
    pub(super) fn cast_fix(&self, expr: ExprId, ty: &Ty) -> Option<Fix> {
        let parent = self.parent(expr).map(|outer| &self.item[outer].kind);
        if matches!(parent, Some(&(ExprKind::Assign { target, .. } | ExprKind::Step { target, .. })) if target == expr)
        {
            return None;
        }
        let mut edits = Vec::new();
        self.cast_operands(expr, ty, &mut edits);
        let what = if self.loses_as_integer(expr, ty) { "Convert the operands" } else { "Convert" };
        Some(Fix::suggestion(format!("{what} with `{ty}(…)`"), edits))
    }

    fn cast_operands(&self, expr: ExprId, ty: &Ty, edits: &mut Vec<Edit>) {
        if !self.loses_as_integer(expr, ty) {
            let (opening, end) = (format!("{ty}("), self.resolver.span(self.range(expr)).end());
            match self.item[expr].kind {
                ExprKind::Paren(_) => edits.push(self.prefix(expr, &ty.to_string())),
                _ => edits.extend([self.prefix(expr, &opening), Edit::new(end, ")")]),
            }
            return;
        }
        for operand in self.arithmetic_operands(expr).into_iter().filter(|&it| self.open_value(it).is_none()) {
            let is_scalar = size(self.ty(operand)) == Some(1);
            self.cast_operands(operand, &if is_scalar { Ty::F32 } else { ty.clone() }, edits);
        }
    }

    /// Whether `expr` is integer arithmetic that truncates or wraps where the wanted floats would not.
    pub(super) fn loses_as_integer(&self, expr: ExprId, wanted: &Ty) -> bool {
        let ty = self.solved(self.ty(expr));
        let is_converted = wanted.scalar() == Some(Scalar::F32) && size(wanted) == size(&ty);
        is_converted && ty.scalar().is_some_and(Scalar::is_integer) && self.truncates_or_wraps(expr)
    }

    fn truncates_or_wraps(&self, expr: ExprId) -> bool {
        let is_unsigned = || self.solved(self.ty(expr)).scalar() == Some(Scalar::U32);
        match self.item[expr].kind {
            _ if self.open_value(expr).is_some() => false,
            ExprKind::Binary { op: BinaryOp::Divide, .. } => true,
            ExprKind::Binary { op: BinaryOp::Subtract, .. } if is_unsigned() => true,
            _ => self.arithmetic_operands(expr).into_iter().any(|operand| self.truncates_or_wraps(operand)),
        }
    }

    /// The parts of `expr` that have its kind of number, if floats have the operation too.
    fn arithmetic_operands(&self, expr: ExprId) -> Vec<ExprId> {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        match self.item[expr].kind {
            ExprKind::Binary { op: Add | Subtract | Multiply | Divide, left, right } => vec![left, right],
            ExprKind::Conditional { then, otherwise, .. } => vec![then, otherwise],
            ExprKind::Paren(operand) | ExprKind::Unary { op: UnaryOp::Negate | UnaryOp::Plus, operand } => {
                vec![operand]
            }
            _ => Vec::new(),
        }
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
            if whole == number { self.prefix(number, open) } else { Edit::new(self.resolver.span(before), open) },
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

pub(super) fn zero(db: &Database, ty: &Ty) -> Option<String> {
    Some(match ty {
        &Ty::BOOL => "false".to_owned(),
        Ty::Vector(Scalar::Bool, _) => format!("{ty}(false)"),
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
