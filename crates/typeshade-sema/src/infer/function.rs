//! The parameters and the result of a function, declared or local.

use typeshade_diagnostics::{Rule, TextRange};
use typeshade_syntax::ast::{self, ExprId, ExprKind, FunctionBody, FunctionId, StmtKind};

use super::flow::Flow;
use super::numbers::Bounds;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{LocalId, LocalKind};
use crate::decl::{self, FunctionKind, Param, Role};
use crate::ty::Absent;

/// The function whose statements are being checked.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// `None` for the instance itself.
    pub function: Option<FunctionId>,
    pub returns: Returns,
    pub captures: Vec<LocalId>,
    /// The loops and switches around here, innermost last.
    pub targets: Vec<JumpTarget>,
}

#[derive(Clone)]
pub(super) struct JumpTarget {
    pub is_loop: bool,
    pub breaks: Flow,
    pub continues: Flow,
}

#[derive(Clone)]
pub(super) enum Returns {
    Declared(Ty),
    /// The function is an argument whose result is not wanted.
    Dropped,
    Inferred {
        /// What the values so far share.
        ty: Option<Ty>,
        values: Vec<ExprId>,
        has_bare_return: bool,
    },
}

impl Default for Returns {
    fn default() -> Self {
        Self::starting_with(None)
    }
}

impl Returns {
    const fn starting_with(ty: Option<Ty>) -> Self {
        Self::Inferred { ty, values: Vec::new(), has_bare_return: false }
    }
}

impl<'db> Checker<'db> {
    pub(super) fn declared_function(&mut self, id: FunctionId) {
        let (function, decl) = (&self.item[id], self.resolver.decl());
        let signature = self.resolver.signature();
        if self.instance.owner.is_none() {
            self.resolver.check_binding_name(&decl.name.text, decl.name.range);
        }
        self.context.is_kernel = signature.kind == FunctionKind::Kernel;
        self.context.takes_arrays =
            self.context.is_kernel || signature.params.iter().any(|it| it.ty.is_runtime_array());
        let is_declared = signature.result.as_ref().is_some_and(|ty| ty.is_runtime_array() || ty.is_error());
        if self.context.is_kernel {
            self.made = decl::returned_array(self.item, function, is_declared).and_then(|binding| binding.init);
        }
        self.declare_this();
        self.frame.returns = match &signature.result {
            Some(ty) => Returns::Declared(self.import(ty)),
            None => Returns::starting_with(
                self.instance.open_result.map(|it| Ty::Variable(self.numbers.fresh(Bounds::exactly(it)))),
            ),
        };
        (self.params, self.result, self.falls_off) = self.function(function, &signature.params, decl.name.range);
        if signature.result.is_none() && self.resolver.is_reporting {
            let role = match signature.kind {
                FunctionKind::Plain => Role::Function,
                FunctionKind::Entry => Role::Entry,
                FunctionKind::Kernel => Role::Kernel,
            };
            let result = self.solved(&self.result);
            if self.resolver.checked_result(result, decl.name.range, role).is_error() {
                self.result = Ty::Error;
            }
        }
        self.signature = signature;
    }

    pub(super) fn declare_this(&mut self) {
        let decl = self.resolver.decl();
        if let Some(owner) = self.instance.owner.clone().filter(|_| !decl.modifiers.is_static) {
            let this = self.add_local("this".into(), decl.name.range, decl.range, LocalKind::This);
            let variable = self.variable(this);
            (variable.local.ty, variable.is_declared) = (Ty::Struct(owner), true);
            self.this = Some(this);
        }
    }

    /// Checks a function in the current frame. Gives its parameters, its result, and whether its end can be reached.
    pub(super) fn function(
        &mut self,
        function: &'db ast::Function,
        params: &[Param],
        name: TextRange,
    ) -> (Vec<LocalId>, Ty, bool) {
        let item = self.item;
        let first = self.names.len();
        let mut locals = Vec::with_capacity(params.len());
        for (written, param) in function.params.iter().zip(params) {
            let kind = LocalKind::Param(param.qualifier);
            let ty = self.import(&param.ty);
            self.predeclare(written.pattern, kind, function.range, first);
            self.bind(written.pattern, ty, None);
            let local = self.pattern_local(written.pattern);
            let local = local.unwrap_or_else(|| self.add_local("_".into(), written.range, function.range, kind));
            self.variable(local).local.is_readonly = param.is_readonly;
            locals.push(local);
        }
        for (written, &local) in function.params.iter().zip(&locals) {
            if let Some(default) = written.default {
                let (ty, was_in_default) =
                    (self.local(local).ty.clone(), std::mem::replace(&mut self.context.is_in_default, true));
                self.argument(default, &ty);
                self.context.is_in_default = was_in_default;
            }
        }
        match function.body {
            FunctionBody::None => self.flow = Flow::UNREACHABLE,
            FunctionBody::Expr(value) => self.leave(Some(value), self.range(value), true),
            FunctionBody::Block(block) => match &item[block].kind {
                StmtKind::Block(stmts) => self.statements(stmts, item[block].range, first),
                _ => self.flow = Flow::UNREACHABLE,
            },
        }
        self.names.truncate(first);
        let falls_off = self.flow.is_reachable;
        (locals, self.finish_returns(falls_off, name), falls_off)
    }

    /// A `return`, or the body of an arrow that has no block.
    pub(super) fn leave(&mut self, value: Option<ExprId>, range: TextRange, is_arrow_body: bool) {
        let item = self.item;
        let is_effect = |value| {
            is_arrow_body
                && matches!(item[item.unparenthesized(value)].kind, ExprKind::Assign { .. } | ExprKind::Step { .. })
        };
        match (&mut self.frame.returns, value) {
            (Returns::Declared(Ty::Void | Ty::Error) | Returns::Dropped | Returns::Inferred { .. }, Some(value))
                if is_effect(value) =>
            {
                self.effect(value)
            }
            (Returns::Declared(Ty::Void), Some(value)) => {
                let ty = self.any(value, NO_HINT);
                if !matches!(ty, Ty::Void | Ty::Error) {
                    let message = format!("the function returns nothing, but this is {}", self.show(&ty));
                    self.refuse(Rule::TypeMismatch, value, message, "write the result type, or drop the value");
                    self.discard(value);
                }
            }
            (Returns::Declared(Ty::Error), Some(value)) => drop(self.pass_over(&[value])),
            (Returns::Dropped, Some(value)) => drop(self.any(value, NO_HINT)),
            (Returns::Declared(ty), Some(value)) => {
                let ty = ty.clone();
                if self.check(value, &ty) {
                    self.check_factory_result(value);
                }
            }
            (Returns::Declared(Ty::Void | Ty::Error | Ty::Optional(..)) | Returns::Dropped, None) => {}
            (Returns::Declared(ty), None) => {
                let ty = ty.clone();
                self.error_at(Rule::MissingReturn, range, format!("this `return` needs a value of {}", self.show(&ty)));
            }
            (Returns::Inferred { has_bare_return, .. }, None) => *has_bare_return = true,
            (Returns::Inferred { ty, .. }, Some(value)) => {
                let earlier = ty.clone();
                self.inferred_return(value, earlier);
            }
        }
        if let Some(value) = value.filter(|_| self.context.is_kernel && self.frame.function.is_none()) {
            self.note_returned(value);
        }
        self.flow = Flow::UNREACHABLE;
    }

    fn inferred_return(&mut self, value: ExprId, earlier: Option<Ty>) {
        let found = self.any(value, earlier.as_ref().unwrap_or(NO_HINT));
        if found == Ty::Void {
            return self.leave(None, self.range(value), false);
        }
        let found = self.usable(value, found);
        let joined = match earlier {
            None => found,
            Some(earlier) => self.join(&earlier, &found).unwrap_or_else(|| {
                let message = format!(
                    "this returns {}, but an earlier `return` gives {}",
                    self.show(&found),
                    self.show(&earlier)
                );
                self.error(Rule::TypeMismatch, value, message);
                self.explain_mismatch(value, &found, &earlier);
                self.discard(value);
                earlier
            }),
        };
        if let Returns::Inferred { ty, values, .. } = &mut self.frame.returns {
            *ty = Some(joined);
            values.push(value);
        }
    }

    fn finish_returns(&mut self, falls_off: bool, name: TextRange) -> Ty {
        let is_broken = !self.item.broken.is_empty();
        match std::mem::take(&mut self.frame.returns) {
            Returns::Dropped | Returns::Inferred { ty: None, .. } => Ty::Void,
            Returns::Declared(ty) => {
                if falls_off && !matches!(ty, Ty::Void | Ty::Error | Ty::Optional(..)) && !is_broken {
                    let message =
                        format!("this function returns {}, but can reach its end without a `return`", self.show(&ty));
                    self.error_at(Rule::MissingReturn, name, message).help("return a value on every path");
                }
                ty
            }
            Returns::Inferred { ty: Some(Ty::Absent(absent)), .. } => {
                self.error_at(Rule::MissingReturn, name, format!("`{absent}` alone does not give the result a type"))
                    .help(format!("write the type, as in `: f32 | {absent}`"));
                Ty::Error
            }
            Returns::Inferred { ty: Some(ty), values, has_bare_return } => {
                let may_be_bare = (falls_off || has_bare_return) && !is_broken;
                let result = if may_be_bare { self.resolver.optional(ty, Absent::UNDEFINED, name) } else { ty };
                if let Ty::Optional(..) = result {
                    self.converted.extend(values.into_iter().map(|value| (value, result.clone())));
                }
                result
            }
        }
    }
}
