//! Local functions, and functions as arguments.
//!
//! A local function is checked at its first use, since it may capture a variable that is declared below it.

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::{Rule, TextRange, count};
use typeshade_syntax::ast::{ExprId, ExprKind, FunctionId, MethodKind, PatternId};

use super::call::Call;
use super::flow::{Flow, Path};
use super::function::{Frame, Returns};
use super::name::Container;
use super::{Checker, NO_HINT};
use crate::body::{Callee, Closure, LocalId, LocalKind, Meaning, Qualifier, Target};
use crate::decl::{self, MemberKind, Param, Role};
use crate::resolve::Mark;
use crate::scope::{self, DefKind, Space, Symbol};
use crate::ty::{Absent, FunctionTy};
use crate::{Instance, Ty};

#[derive(Clone)]
pub(super) struct LocalFunction {
    local: LocalId,
    /// How many of the names in scope it can see.
    visible: usize,
    /// What is narrowed where it is declared, and stays so.
    facts: Vec<(Path, Absent)>,
    state: State,
}

#[derive(Clone)]
enum State {
    Waiting,
    Checking,
    Checked { params: Vec<Param>, writes: Vec<Path> },
}

/// A function that an argument names.
pub(super) enum NamedFunction {
    Declared(Instance),
    Local(LocalId),
}

impl Checker<'_> {
    pub(super) fn predeclare_function(&mut self, pattern: PatternId, function: FunctionId, is_hoisted: bool) {
        let Some(local) = self.pattern_local(pattern) else { return };
        self.variable(local).is_declared = is_hoisted;
        self.local_functions.insert(
            function,
            LocalFunction { local, visible: self.names.len(), facts: Vec::new(), state: State::Waiting },
        );
    }

    pub(super) fn declare_function(&mut self, pattern: PatternId, function: FunctionId, is_hoisted: bool) {
        let facts = if is_hoisted { Vec::new() } else { self.lasting_facts(function) };
        if let Some((local, entry)) = self.pattern_local(pattern).zip(self.local_functions.get_mut(&function)) {
            entry.facts = facts;
            self.variable(local).is_declared = true;
        }
    }

    /// The narrowed variables that nothing assigns from the start of `function` on.
    fn lasting_facts(&self, function: FunctionId) -> Vec<(Path, Absent)> {
        let item = self.item;
        let is_assigned = |local: LocalId| {
            let names = |target: ExprId| matches!(&item[item.bare(target)].kind, ExprKind::Name(name) if *name == self.local(local).name);
            item.exprs.values().filter(|expr| expr.range.start >= item[function].range.start && self.local(local).scope.contains(expr.range)).any(|expr| {
                matches!(expr.kind, ExprKind::Assign { target, .. } if names(target) || matches!(&item[target].kind, ExprKind::List(all) if all.iter().copied().any(names)))
            })
        };
        self.flow.facts.iter().filter(|(path, _)| path.steps.is_empty() && !is_assigned(path.root)).cloned().collect()
    }

    pub(super) fn check_local_function(&mut self, id: FunctionId) {
        let Some(entry) = self.local_functions.get_mut(&id).filter(|entry| matches!(entry.state, State::Waiting))
        else {
            return;
        };
        entry.state = State::Checking;
        let (local, visible, facts) = (entry.local, entry.visible, std::mem::take(&mut entry.facts));
        let (function, name, range) = (&self.item[id], self.local(local).name.clone(), self.local(local).range);
        if !function.type_params.is_empty() {
            self.error_at(Rule::FunctionShape, range, "a local function cannot be generic")
                .help("move it to the top level");
            self.resolver.bind_params(&function.type_params, &[]);
        }
        let written = function.params.iter().map(|param| param.ty.map(|ty| self.resolver.resolve_marked(ty))).collect();
        let params = self.resolver.params(function, written, Role::Local);
        let returns = function
            .result
            .map_or_else(Returns::default, |ty| Returns::Declared(self.resolver.result_type(ty, Role::Local)));

        let hidden = self.names.split_off(visible.min(self.names.len()));
        let guards = std::mem::take(&mut self.guards);
        let writes = self.closure(id, Some(name), range, &params, returns, facts);
        self.names.extend(hidden);
        self.guards = guards;

        self.variable(local).local.ty = self.closure_type(id);
        if let Some(entry) = self.local_functions.get_mut(&id) {
            entry.state = State::Checked { params, writes };
        }
    }

    fn closure_type(&self, id: FunctionId) -> Ty {
        self.closures.get(&id).map_or(Ty::Error, |closure| {
            let params = closure.params.iter().map(|&param| self.local(param).ty.clone()).collect();
            Ty::Function(Arc::new(FunctionTy { params, result: closure.result.clone() }))
        })
    }

    /// Checks the body of a closure, and gives the outer places that it writes.
    fn closure(
        &mut self,
        id: FunctionId,
        name: Option<SmolStr>,
        range: TextRange,
        params: &[Param],
        returns: Returns,
        facts: Vec<(Path, Absent)>,
    ) -> Vec<Path> {
        let outer_locals = self.variables.len() as u32;
        let frame = std::mem::replace(&mut self.frame, Frame { function: Some(id), returns, ..Frame::default() });
        let flow = std::mem::replace(&mut self.flow, Flow { is_reachable: true, facts });
        let writes = self.writes.replace(Vec::new());
        let was_in_default = std::mem::take(&mut self.context.is_in_default);

        let (params, result, falls_off) =
            typeshade_syntax::on_big_stack(|| self.function(&self.item[id], params, range));

        let mut captures = std::mem::replace(&mut self.frame, frame).captures;
        (self.flow, self.context.is_in_default) = (flow, was_in_default);
        if was_in_default && !captures.is_empty() {
            self.error_at(
                Rule::FunctionShape,
                range,
                "a default is filled in at each call, so it cannot capture a variable",
            );
        }
        captures.sort();
        self.closures.insert(id, Closure { name, params, result, falls_off, captures });
        std::mem::replace(&mut self.writes, writes)
            .into_iter()
            .flatten()
            .filter(|path| path.root.0 < outer_locals)
            .collect()
    }

    /// Notes that the closure may run here.
    fn run_closure(&mut self, id: FunctionId, writes: Vec<Path>) {
        for &local in self.closures.get(&id).map_or(&[][..], |closure| &closure.captures) {
            if self.variables[local.0 as usize].local.owner != self.frame.function
                && !self.frame.captures.contains(&local)
            {
                self.frame.captures.push(local);
            }
        }
        writes.into_iter().for_each(|path| self.forget(path));
    }

    /// The parameters of a local function that is used at `range`, and what it writes. `None` inside itself.
    fn use_local_function(&mut self, id: FunctionId, range: TextRange) -> Option<(Vec<Param>, Vec<Path>)> {
        let outer = self.context.closure_use;
        self.context.closure_use = outer.or(Some(range));
        self.check_local_function(id);
        self.context.closure_use = outer;
        let entry = self.local_functions.get(&id)?;
        if let State::Checked { params, writes } = &entry.state {
            return Some((params.clone(), writes.clone()));
        }
        let name = self.local(entry.local).name.clone();
        self.report_recursion(&name, range);
        None
    }

    pub(super) fn closure_call(&mut self, call: Call<'_>, id: FunctionId) -> Ty {
        let Some((params, writes)) = self.use_local_function(id, self.range(call.expr)) else {
            return self.pass_over(call.args);
        };
        if !self.arguments(call, &params, &[]) {
            return Ty::Error;
        }
        self.run_closure(id, writes);
        let result = self.closures.get(&id).map_or(Ty::Error, |closure| closure.result.clone());
        self.resolved(call, Callee::Closure(id), result)
    }

    /// The function that `expr` names, if it names one.
    pub(super) fn named_function(&mut self, expr: ExprId) -> Option<NamedFunction> {
        let (symbol, range) = match &self.item[self.item.bare(expr)].kind {
            ExprKind::Name(name) => match self.find_local(name) {
                Some(id) => {
                    let local = &mut self.variable(id).local;
                    let is_function =
                        matches!(local.kind, LocalKind::Function(_)) || matches!(local.ty, Ty::Function(_));
                    local.is_read |= is_function;
                    return is_function.then_some(NamedFunction::Local(id));
                }
                None => (self.resolver.scope.lookup(Space::Value, name)?, self.range(self.item.bare(expr))),
            },
            ExprKind::Member { object, name, .. } => match self.container(*object)? {
                Container::Names(names) => (scope::member(self.db, &names, Space::Value, &name.text)?, name.range),
                Container::Class(class) => {
                    let (_, member) = decl::shape(self.db, &class).find(&name.text, true)?;
                    (member.kind == MemberKind::Function(MethodKind::Method)).then_some(())?;
                    self.find_member(self.lookup(&class, true), name, Rule::ClassMember);
                    return Some(NamedFunction::Declared(Instance::member(member.def, &class)));
                }
                _ => return None,
            },
            _ => return None,
        };
        let Symbol::Def(def, DefKind::Function) = symbol else { return None };
        self.resolver.refer(range, Target::Def(def));
        Some(NamedFunction::Declared(Instance::of(def)))
    }

    /// Checks a function that is written where nothing is known of what is wanted.
    pub(super) fn unwanted_function(&mut self, id: FunctionId) -> Ty {
        let unknown = vec![Ty::Error; self.item[id].params.len()];
        self.inline_function(id, &unknown, Some(&Ty::Error));
        Ty::Error
    }

    /// The types of the parameters that a function argument declares, where it declares them.
    pub(super) fn declared_params(&mut self, arg: ExprId) -> Vec<Option<Ty>> {
        let mut resolver = self.resolver.silent();
        let function = match (&self.item[self.item.bare(arg)].kind, self.named_function(arg)) {
            (&ExprKind::Function(function), _) => function,
            (_, Some(NamedFunction::Declared(instance))) => {
                return decl::signature(self.db, &instance).params.iter().map(|param| Some(param.ty.clone())).collect();
            }
            (_, Some(NamedFunction::Local(id))) => match (self.local(id).kind, &self.local(id).ty) {
                (LocalKind::Function(function), _) => function,
                (_, ty) => {
                    return ty
                        .parts()
                        .split_last()
                        .map_or(Vec::new(), |(_, params)| params.iter().map(|&ty| Some(ty.clone())).collect());
                }
            },
            _ => return Vec::new(),
        };
        self.item[function].params.iter().map(|param| param.ty.map(|ty| resolver.resolve_value(ty))).collect()
    }

    /// Checks a function argument that will be given values of the types `offered`, and gives its result.
    /// One that is written in place may take fewer, and so may a named one if `may_take_fewer`.
    pub(super) fn callback(&mut self, arg: ExprId, offered: &[Ty], wanted: Option<&Ty>, may_take_fewer: bool) -> Ty {
        let expr = self.item.bare(arg);
        let found = if let ExprKind::Function(id) = self.item[expr].kind {
            let (params, result) = self.inline_function(id, offered, wanted);
            Some((Meaning::Closure(id), params, result))
        } else {
            self.handed_function(expr)
        };
        let Some((meaning, params, result)) = found else { return Ty::Error };
        let least = params.iter().rposition(|param| !param.can_omit).map_or(0, |last| last + 1);
        let may_take_fewer = may_take_fewer || matches!(self.item[expr].kind, ExprKind::Function(_));
        let fits = |it: &mut Self, from: &Ty, to: &Ty| it.unify(from, to) || it.converts(from, to);
        let fault = if least > offered.len() || (params.len() < offered.len() && !may_take_fewer) {
            format!("this function takes {}, but is called with {}", count(params.len(), "parameter"), offered.len())
        } else if let Some((param, ty)) = params
            .iter()
            .zip(offered)
            .find(|(param, ty)| param.qualifier != Qualifier::None || !fits(self, ty, &param.ty))
        {
            let mark = if param.qualifier == Qualifier::None { "" } else { "a reference to " };
            format!(
                "this function's `{}` is {mark}{}, but is given {}",
                param.name,
                self.show(&param.ty),
                self.show(ty)
            )
        } else if let Some(wanted) = wanted.filter(|wanted| **wanted != Ty::Void && !fits(self, &result, wanted)) {
            format!("this function returns {}, but must return {}", self.show(&result), self.show(wanted))
        } else {
            let ty = Ty::Function(Arc::new(FunctionTy {
                params: params.into_iter().map(|param| param.ty).collect(),
                result: result.clone(),
            }));
            self.mean(expr, meaning);
            self.set_ty(expr, ty.clone());
            self.set_ty(arg, ty);
            return wanted.cloned().unwrap_or(result);
        };
        self.error(Rule::TypeMismatch, expr, fault);
        Ty::Error
    }

    fn inline_function(&mut self, id: FunctionId, offered: &[Ty], wanted: Option<&Ty>) -> (Vec<Param>, Ty) {
        let function = &self.item[id];
        let written = function
            .params
            .iter()
            .map(|param| Some(param.ty.map_or((Ty::Error, Mark::None), |ty| self.resolver.resolve_marked(ty))))
            .collect();
        let mut params = self.resolver.params(function, written, Role::Local);
        for ((param, written), offered) in params.iter_mut().zip(&function.params).zip(offered) {
            if written.ty.is_none() {
                param.ty = offered.clone();
            }
        }
        let returns = match (function.result, wanted) {
            (Some(written), _) => Returns::Declared(self.resolver.result_type(written, Role::Local)),
            (None, Some(Ty::Void)) => Returns::Dropped,
            (None, Some(wanted)) => Returns::Declared(wanted.clone()),
            (None, None) => Returns::default(),
        };
        let writes = self.closure(id, None, function.params_range, &params, returns, self.lasting_facts(id));
        self.run_closure(id, writes);
        (params, self.closures.get(&id).map_or(Ty::Error, |closure| closure.result.clone()))
    }

    fn handed_function(&mut self, expr: ExprId) -> Option<(Meaning, Vec<Param>, Ty)> {
        let range = self.range(expr);
        match self.named_function(expr) {
            Some(NamedFunction::Declared(instance)) => {
                let signature = decl::signature(self.db, &instance);
                if !signature.type_params.is_empty() {
                    self.refuse(
                        Rule::Unsupported,
                        expr,
                        "a generic function cannot be passed by name",
                        "wrap it in an arrow, as in `(x) => f(x)`",
                    );
                    return None;
                }
                self.check_callable(expr, signature).then_some(())?;
                let result = self.result_of(&instance, signature, Some(expr), range);
                Some((Meaning::Function(Box::new(instance)), signature.params.clone(), result))
            }
            Some(NamedFunction::Local(id)) if !self.use_local(id, range) => None,
            Some(NamedFunction::Local(id)) => match (self.local(id).kind, &self.local(id).ty) {
                (LocalKind::Function(function), _) => {
                    let (params, writes) = self.use_local_function(function, range)?;
                    self.run_closure(function, writes);
                    Some((Meaning::Closure(function), params, self.closures.get(&function)?.result.clone()))
                }
                (_, Ty::Function(ty)) => {
                    let param = |ty: &Ty| Param::plain("parameter".into(), ty.clone());
                    Some((Meaning::Local(id), ty.params.iter().map(param).collect(), ty.result.clone()))
                }
                _ => None,
            },
            None => {
                if let ExprKind::Conditional { .. } = self.item[expr].kind {
                    self.refuse(
                        Rule::Unsupported,
                        expr,
                        "a function cannot be chosen at run time",
                        "make the call in each branch of an `if`",
                    );
                } else if let ty = self.value(expr, NO_HINT)
                    && !ty.is_error()
                {
                    self.error(
                        Rule::TypeMismatch,
                        expr,
                        format!("expected a function, but this is {}", self.show(&ty)),
                    );
                }
                self.discard(expr);
                None
            }
        }
    }
}
