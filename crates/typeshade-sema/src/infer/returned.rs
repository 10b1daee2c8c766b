//! The array with no size that a kernel function returns: one that it makes, one that it grows, or a parameter.

use typeshade_diagnostics::Rule;
use typeshade_syntax::ast::{Binding, ExprId, ExprKind};

use super::function::Returns;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{ArrayMethod, Callee, LocalId, LocalKind, Meaning};
use crate::resolve::Mark;

impl Checker<'_> {
    /// Declares a made or a grown array. False if `binding` is neither.
    pub(super) fn binds_unsized_array(&mut self, binding: &Binding) -> bool {
        let Some(init) = binding.init else { return false };
        let is_output = self.made == Some(init);
        let is_empty = matches!(&self.item[self.item.bare(init)].kind, ExprKind::List(elements) if elements.is_empty());
        let is_unsized = |written| match self.resolver.silent().resolve_marked(written) {
            (ty, Mark::None | Mark::Brackets { .. }) => ty.is_runtime_array(),
            _ => false,
        };
        if !(if is_empty { binding.ty.is_some_and(is_unsized) } else { is_output }) {
            return false;
        }
        let written = binding.ty.map(|ty| self.resolver.resolve_unsized(ty));
        let ty = match written {
            _ if !is_output => self.refuse(Rule::ReturnedArray, init, "this array has no size", self.unsized_help()),
            Some(ty) if is_empty => {
                self.set_ty(init, ty.clone());
                ty
            }
            Some(ty) if self.check(init, &ty) => ty,
            Some(_) => Ty::Error,
            None => {
                let hint = if let Returns::Declared(result) = &self.frame.returns { result } else { NO_HINT }.clone();
                let ty = self.value(init, &hint);
                self.held(ty, init)
            }
        };
        if is_output {
            self.output = self.pattern_local(binding.pattern);
        }
        self.bind(binding.pattern, ty, None);
        true
    }

    /// What to do about an array with no size that is made where it cannot be.
    pub(super) const fn unsized_help(&self) -> &'static str {
        match self.made {
            Some(_) => "a kernel function makes one such array, which is its result; take any other as a parameter",
            None if self.context.is_kernel => {
                "declare it as a `const` directly in the body, and return it; or take it as a parameter"
            }
            None => "give it a constant length. Only an exported function can make an array with no size, to return it",
        }
    }

    /// Whether a checked expression names a parameter, or the array that the function makes or grows.
    pub(super) fn is_kernel_array(&self, expr: ExprId) -> bool {
        self.kernel_array(expr).is_some()
    }

    fn kernel_array(&self, expr: ExprId) -> Option<LocalId> {
        let &Meaning::Local(id) = self.meaning(self.item.bare(expr)) else { return None };
        (matches!(self.local(id).kind, LocalKind::Param(_)) || self.output == Some(id)).then_some(id)
    }

    /// Checks that every `return` of an array with no size gives the same one.
    pub(super) fn note_returned(&mut self, value: ExprId) {
        if !self.ty(value).is_runtime_array() {
            return;
        }
        let bare = self.item.bare(value);
        let array = match (self.meaning(bare), &self.item[bare].kind) {
            (Meaning::Call(callee), &ExprKind::Call { callee: method, .. })
                if **callee == Callee::ArrayMethod(ArrayMethod::Fill)
                    && let ExprKind::Member { object, .. } = self.item[method].kind =>
            {
                self.kernel_array(object)
            }
            _ => self.kernel_array(value),
        };
        if array.is_some() && (self.output == array || (self.output.is_none() && self.made.is_none())) {
            self.output = array;
            return;
        }
        let rule = if self.made.is_some() { Rule::ReturnedArray } else { Rule::FunctionShape };
        let message = match array {
            Some(_) => "every `return` must give the same array",
            None => "a kernel function can only return an array that it makes, or one of its parameters",
        };
        self.refuse(rule, value, message, "hold the result in one `const`, and return that on every path");
        self.discard(value);
    }
}
