//! Turns a finished pass into what each query gives.

use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{Item, StmtKind};

use super::coerce::{is_open, solve};
use super::{Checker, Mode, Outcome, Summary};
use crate::body::{Body, Callee, Findings, Meaning};
use crate::{Instance, Ty};

/// The body of a declaration that an edit has removed.
pub(super) fn removed_body() -> Body {
    let findings = Findings { has_errors: true, ..Findings::default() };
    Body { result: Ty::Error, falls_off: false, findings, ..Body::empty() }
}

/// The function whose result an expression gives.
fn instance_of(meaning: &mut Meaning) -> Option<&mut Instance> {
    match meaning {
        Meaning::Call(callee) => match &mut **callee {
            Callee::Function(instance) | Callee::Method(instance) => Some(instance),
            _ => None,
        },
        Meaning::Accessor(accessor) => accessor.get.as_mut(),
        Meaning::Function(instance) => Some(instance),
        _ => None,
    }
}

/// Whether a finding is on text that was repaired, or in the same simple statement or header.
fn is_muted(item: &Item, range: TextRange) -> bool {
    let statement =
        |at: u32| item.stmts.iter().filter(|(_, stmt)| stmt.range.touches(at)).min_by_key(|(_, stmt)| stmt.range.len());
    item.broken.iter().any(|broken| {
        let own = statement(range.start).map(|(id, _)| id);
        range.touches(broken.start)
            || broken.touches(range.start)
            || statement(broken.start)
                .is_none_or(|(id, stmt)| Some(id) == own && !matches!(stmt.kind, StmtKind::Block(_)))
    })
}

impl Checker<'_> {
    pub(super) fn into_body(mut self) -> Body {
        self.run_deferred_checks();
        for (expr, variable, own) in std::mem::take(&mut self.pending.open_calls) {
            let (position, scalar) = (self.position(expr), self.numbers.bounds(variable).scalar());
            if let Some(instance) = self.exprs.get_mut(position).and_then(|(_, meaning)| instance_of(meaning)) {
                instance.open_result = (scalar != own.scalar()).then_some(scalar);
            }
        }
        let mut findings = std::mem::take(&mut self.resolver.findings);
        if !self.item.broken.is_empty() {
            let anchor = self.instance.def.anchor;
            findings.diagnostics.retain(|it| it.at.anchor != anchor || !is_muted(self.item, it.at.range));
        }
        let mut body = Body {
            this: self.this,
            params: self.params,
            result: self.result,
            falls_off: self.falls_off,
            locals: self.variables.into_iter().map(|variable| variable.local).collect(),
            closures: self.closures,
            patterns: self.patterns,
            narrowed: self.narrowed,
            converted: self.converted,
            output: self.output,
            findings,
            signature: self.signature,
            first_expr: self.first_expr,
            exprs: self.exprs,
        };
        let settle = |ty: &mut Ty| {
            if is_open(ty) {
                *ty = solve(&self.numbers, ty);
            }
        };
        for (ty, meaning) in &mut body.exprs {
            settle(ty);
            instance_of(meaning).into_iter().flat_map(|instance| &mut instance.type_args).for_each(settle);
        }
        (body.locals.iter_mut().map(|local| &mut local.ty))
            .chain(body.closures.values_mut().map(|closure| &mut closure.result))
            .chain(body.patterns.values_mut().map(|pattern| &mut pattern.ty))
            .chain(body.narrowed.values_mut().chain(body.converted.values_mut()))
            .chain([&mut body.result])
            .for_each(settle);
        let mut converted = std::mem::take(&mut body.converted);
        converted.retain(|&expr, ty| body.narrowed_ty(expr) != ty && !body.ty(expr).is_error());
        Body { converted, ..body }
    }

    pub(super) fn into_summary(self) -> Summary {
        let mut shared: Vec<(u32, Vec<_>)> = Vec::new();
        for &(def, variable) in self.shared.iter().filter(|_| self.mode == Mode::Probe) {
            let root = self.numbers.root(variable);
            match shared.iter_mut().find(|(known, _)| *known == root) {
                Some((_, defs)) => defs.push(def),
                None => shared.push((root, vec![def])),
            }
        }
        let absent = self.result.absent();
        let unsettled = |variable: u32| {
            let (_, defs) = shared.iter().find(|(known, _)| *known == self.numbers.root(variable))?;
            Some(Ty::Unsettled(if defs.contains(&self.instance.def) { self.instance.def } else { defs[0] }))
        };
        let outcome = match self.result.payload() {
            &Ty::Variable(variable) if let Some(ty) = unsettled(variable) => Outcome::Type(ty.with_absent(absent)),
            &Ty::Variable(variable) if self.numbers.bounds(variable).bound.is_none() => {
                Outcome::Open { bounds: self.numbers.bounds(variable), absent }
            }
            Ty::Array(array)
                if let Ty::Variable(variable) = array.element
                    && let Some(element) = unsettled(variable) =>
            {
                Outcome::Type(Ty::array(element, array.length).with_absent(absent))
            }
            _ => Outcome::Type(self.solved(&self.result)),
        };
        Summary { outcome, shared: shared.into_iter().map(|(root, defs)| (defs, self.numbers.bounds(root))).collect() }
    }

    pub(super) fn into_written_operands(self) -> Vec<bool> {
        let is_written =
            |local| self.writes.iter().flatten().any(|path| Some(path.root) == local && !path.steps.is_empty());
        [self.this].into_iter().chain(self.params.iter().copied().map(Some)).map(is_written).collect()
    }
}
