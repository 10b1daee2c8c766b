//! Local functions and arrows, which become functions that take what they capture.

use std::sync::Arc;

use typeshade_syntax::ast;

use super::context::{Binding, Lowerer};
use super::key::{Callable, Captured, ClosureCode, Code, FunctionRef};
use crate::Ty;
use crate::ty::FunctionTy;

impl Lowerer<'_> {
    /// `None` if something that it captures is not declared yet.
    pub fn closure(&self, function: ast::FunctionId) -> Option<Callable> {
        let body = self.frame.body;
        let closure = body.closures.get(&function)?;
        let captures = (closure.captures.iter())
            .map(|local| match &self.frame.bindings[local.0 as usize] {
                Binding::Unbound => None,
                Binding::Variable(local) => Some(Captured::Variable(local.0)),
                Binding::Function(callable) => Some(Captured::Function(Callable::clone(callable))),
            })
            .collect::<Option<_>>()?;
        let params = closure.params.iter().map(|&param| body[param].ty.clone()).collect();
        let ty = FunctionTy { params, result: closure.result.clone() };
        let code = Code::Closure(Arc::new(ClosureCode { function, name: closure.name.clone(), ty }));
        Some(Callable { instance: self.frame.instance.clone(), code, captures })
    }

    /// Adds the local functions that nothing calls, so that they are checked too.
    pub fn reach_local_functions(&mut self) {
        for function in std::mem::take(&mut self.frame.local_functions) {
            let Some(callable) = self.closure(function) else { continue };
            let is_called = |it: &FunctionRef| it.key.callee.code == callable.code;
            let takes_function = matches!(&callable.code, Code::Closure(closure)
                if closure.ty.params.iter().any(|ty| matches!(ty, Ty::Function(_))));
            if !takes_function && !self.uses.functions.keys().any(is_called) {
                let origin = self.span(self.frame.item[function].range);
                self.uses.functions.insert(self.copy_of(callable, Vec::new()).0, origin);
            }
        }
    }
}
