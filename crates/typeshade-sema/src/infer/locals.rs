//! Local names: their scopes, declarations and patterns.

use smol_str::SmolStr;
use typeshade_diagnostics::{Rule, TextRange};
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{Binding, ExprId, Name, PatternId, PatternKind, StmtId, StmtKind, TypeId};

use super::flow::Path;
use super::member::Access;
use super::numbers::{Bounds, Limit};
use super::open::ConstantUse;
use super::{Checker, MathMember, NO_HINT, checked_math_member};
use crate::body::{Callee, Local, LocalId, LocalKind, Meaning, PatternInfo, Target};
use crate::ty::Length;
use crate::{Ty, decl, limits};

#[derive(Clone)]
pub(super) struct Variable {
    pub local: Local,
    /// False above its declaration.
    pub is_declared: bool,
    /// Whether a constructor made its value, so that a `const` vector's parts can be written.
    pub is_built: bool,
    /// For an open constant: whether it is float-written, and the integer types that declared positions ask of it.
    pub is_float: bool,
    pub asked: Vec<Scalar>,
    pub math: Option<MathMember>,
    pub second_name_of: Option<Path>,
}

impl<'db> Checker<'db> {
    pub(super) fn local(&self, id: LocalId) -> &Local {
        &self.variables[id.0 as usize].local
    }

    pub(super) fn variable(&mut self, id: LocalId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }

    pub(super) fn find_local(&self, name: &str) -> Option<LocalId> {
        self.names.iter().rev().find(|(known, _)| *known == name).map(|(_, local)| *local)
    }

    pub(super) fn add_local(&mut self, name: SmolStr, range: TextRange, scope: TextRange, kind: LocalKind) -> LocalId {
        let owner = self.frame.function;
        let (ty, is_reassigned, is_read, is_readonly) = (Ty::Error, false, false, false);
        let local = Local { name, range, scope, ty, kind, owner, is_reassigned, is_read, is_readonly };
        self.variables.push(Variable {
            local,
            is_declared: false,
            is_built: false,
            is_float: false,
            asked: Vec::new(),
            math: None,
            second_name_of: None,
        });
        LocalId(self.variables.len() as u32 - 1)
    }

    /// Puts the names of a pattern in scope, not yet declared. Those from `first` on are of the same scope.
    pub(super) fn predeclare(&mut self, pattern: PatternId, kind: LocalKind, scope: TextRange, first: usize) {
        let item = self.item;
        let mut local = None;
        match &item[pattern].kind {
            PatternKind::Name(name) => {
                let range = item[pattern].range;
                let id = self.add_local(name.clone(), range, scope, kind);
                local = Some(id);
                self.resolver.check_binding_name(name, range);
                if self.variables.len() > limits::LOCALS {
                    if self.variables.len() == limits::LOCALS + 1 {
                        self.error_at(
                            Rule::Limit,
                            range,
                            format!("one function declares more than {} names", limits::LOCALS),
                        )
                        .help("split the function");
                    }
                } else if let Some(&(_, earlier)) = self.names[first..].iter().find(|(known, _)| known == name) {
                    let earlier = self.resolver.span(self.local(earlier).range);
                    self.error_at(Rule::DuplicateName, range, format!("`{name}` is already declared in this scope"))
                        .label(earlier, "first declared here")
                        .help("rename one of the two");
                } else if !name.is_empty() {
                    self.names.push((name, id));
                }
            }
            PatternKind::Object(parts) => parts.iter().for_each(|(_, part)| self.predeclare(*part, kind, scope, first)),
            PatternKind::Array(parts) => {
                parts.iter().flatten().for_each(|part| self.predeclare(*part, kind, scope, first))
            }
            PatternKind::Refused(inner) => self.predeclare(*inner, kind, scope, first),
        }
        self.patterns.insert(pattern, PatternInfo { ty: Ty::Error, local, member: Meaning::Plain });
    }

    /// Puts the names that these statements declare in scope.
    pub(super) fn predeclare_all(
        &mut self,
        stmts: impl Iterator<Item = StmtId> + Clone,
        scope: TextRange,
        first: usize,
    ) {
        let item = self.item;
        for stmt in stmts.clone() {
            match &item[stmt].kind {
                StmtKind::Let { is_const, bindings } => {
                    let kind = if *is_const { LocalKind::Const } else { LocalKind::Let };
                    bindings.iter().for_each(|binding| self.predeclare(binding.pattern, kind, scope, first));
                }
                StmtKind::Function { pattern, function, .. } => {
                    self.predeclare(*pattern, LocalKind::Function(*function), scope, first)
                }
                _ => {}
            }
        }
        for stmt in stmts {
            if let StmtKind::Function { pattern, function, is_hoisted } = item[stmt].kind {
                self.predeclare_function(pattern, function, is_hoisted);
            }
        }
    }

    /// Ends the scope whose names start at `first`.
    pub(super) fn leave_scope(&mut self, first: usize) {
        if !self.local_functions.is_empty() {
            for position in first..self.names.len() {
                if let LocalKind::Function(function) = self.local(self.names[position].1).kind {
                    self.check_local_function(function);
                }
            }
        }
        self.names.truncate(first);
    }

    pub(super) fn pattern_local(&self, pattern: PatternId) -> Option<LocalId> {
        self.patterns.get(&pattern)?.local
    }

    /// Notes a use of a local. False if it cannot be used here, which is reported.
    pub(super) fn use_local(&mut self, id: LocalId, range: TextRange) -> bool {
        let Variable { local, is_declared, .. } = &self.variables[id.0 as usize];
        let is_captured = local.owner != self.frame.function;
        if local.kind != LocalKind::This {
            self.resolver.refer(range, Target::Local(self.resolver.span(local.range)));
        }
        let needs_variable = !matches!(local.kind, LocalKind::Number(_) | LocalKind::Function(_) | LocalKind::Math);
        if self.context.is_in_default && needs_variable {
            let message = format!("a default is filled in at each call, so it cannot read `{}`", local.name);
            self.error_at(Rule::FunctionShape, range, message)
                .help("make the parameter optional, and use `??` in the body");
            return false;
        }
        if !is_declared {
            let (name, declared) = (local.name.clone(), self.resolver.span(local.range));
            let (range, message) = match self.context.closure_use.filter(|_| is_captured) {
                Some(call) => (call, format!("this function uses `{name}`, which is not declared yet")),
                None => (range, format!("`{name}` is used above its declaration")),
            };
            self.error_at(Rule::UnknownName, range, message)
                .label(declared, "declared here")
                .help("move the declaration up");
            return false;
        }
        if is_captured && needs_variable && !self.frame.captures.contains(&id) {
            self.frame.captures.push(id);
        }
        true
    }

    pub(super) fn binding(&mut self, binding: &'db Binding, is_const: bool) {
        let item = self.item;
        let pattern = binding.pattern;
        if let (PatternKind::Object(parts), Some(init)) = (&item[pattern].kind, binding.init)
            && self.is_free_name(item.bare(init), "Math")
        {
            return parts.iter().for_each(|(key, part)| self.bind_math(key, *part));
        }
        if self.binds_unsized_array(binding) {
            return;
        }
        let written = binding.ty.map(|ty| self.local_type(ty, binding.init.is_some()));
        let Some(init) = binding.init else {
            if written.is_none() {
                self.error_at(Rule::UnknownType, item[pattern].range, "a variable with no value needs a type")
                    .help("write its type, as in `: f32`");
            }
            return self.bind(pattern, written.unwrap_or(Ty::Error), None);
        };
        let ty = match written {
            Some(ty) => {
                self.check_initial(init, &ty);
                ty
            }
            None if matches!(item[pattern].kind, PatternKind::Array(_)) => self.free_value(init),
            None => self.value(init, NO_HINT),
        };
        let local = self.pattern_local(pattern);
        if let (Some(local), true, None, Some(value)) = (local, is_const, binding.ty, self.open_value(init)) {
            let is_float = self.is_float(&ty);
            self.use_constant(init, ConstantUse::Named);
            let variable = self.variable(local);
            (variable.local.kind, variable.is_float) = (LocalKind::Number(value), is_float);
            return self.bind(pattern, ty, None);
        }
        let ty = self.held(ty, init);
        if let Some(local) = local {
            let is_built =
                matches!(self.meaning(item.bare(init)), Meaning::Call(callee) if **callee == Callee::Construct);
            self.variable(local).is_built = is_built;
            if let Ty::Optional(..) = ty {
                self.flow.learn(Path::of(local), self.narrowed_ty(init).absent());
            }
        }
        let source = if ty.is_object() { self.place(init) } else { None };
        self.bind(pattern, ty, source);
    }

    fn is_float(&self, ty: &Ty) -> bool {
        matches!(*ty, Ty::Variable(variable) if self.numbers.bounds(variable).limit == Limit::Float)
    }

    /// The type of a variable that has no annotation, and takes `init`.
    pub(super) fn held(&mut self, ty: Ty, init: ExprId) -> Ty {
        match ty {
            Ty::Absent(absent) => self.refuse(
                Rule::UnknownType,
                init,
                format!("`{absent}` alone does not give a type"),
                format!("write the type, as in `: f32 | {absent}`"),
            ),
            Ty::Variable(variable)
                if self.is_float(&ty) && self.numbers.demand(variable, Bounds::exactly(Scalar::F32)) =>
            {
                Ty::F32
            }
            Ty::Array(array) if matches!(array.element, Ty::Variable(_)) => {
                Ty::array(self.held(array.element.clone(), init), array.length)
            }
            ty => {
                self.limit(&ty, Bounds::HELD);
                ty
            }
        }
    }

    fn local_type(&mut self, id: TypeId, has_value: bool) -> Ty {
        let (ty, range) = (self.resolver.resolve_value(id), self.item[id].range);
        let is_handle = matches!(ty, Ty::Texture(_) | Ty::Sampler { .. });
        let facts = if self.resolver.is_reporting { decl::facts(self.db, &ty) } else { decl::Facts::default() };
        if matches!(ty, Ty::Atomic(_)) || (facts.has_atomic && !has_value) {
            self.error_at(Rule::Unsupported, range, "a local cannot hold an atomic")
                .help("atomics live in `\"read_write\"` storage, or in a `workgroup<…>` variable");
        } else if !has_value && (facts.has_runtime_array || is_handle) {
            self.error_at(Rule::UnknownType, range, format!("a local cannot hold `{ty}`"))
                .help("it can only name a resource");
        } else if facts.is_too_large() {
            self.error_at(Rule::Limit, range, format!("`{ty}` is too large")).help(decl::size_limits());
        } else {
            return ty;
        }
        Ty::Error
    }

    fn bind_math(&mut self, key: &Name, pattern: PatternId) {
        let member = checked_math_member(&mut self.resolver, key);
        self.bind(pattern, Ty::Error, None);
        if let Some(local) = self.pattern_local(pattern) {
            let variable = self.variable(local);
            (variable.local.kind, variable.math) = (LocalKind::Math, member);
        }
    }

    /// Declares the names of a pattern that takes a value of type `ty` from the place `source`.
    pub(super) fn bind(&mut self, pattern: PatternId, ty: Ty, source: Option<Path>) {
        let item = self.item;
        match &item[pattern].kind {
            PatternKind::Name(_) => {
                if let Some(local) = self.pattern_local(pattern) {
                    let second_name_of = source.filter(|_| ty.is_object()).map(|path| self.canonical(&path));
                    let variable = self.variable(local);
                    (variable.local.ty, variable.is_declared, variable.second_name_of) =
                        (ty.clone(), true, second_name_of);
                }
            }
            PatternKind::Refused(inner) => self.bind(*inner, Ty::Error, None),
            PatternKind::Object(parts) => {
                let mut whole = ty.clone();
                if let Ty::Optional(..) = ty {
                    self.error_at(
                        Rule::TypeMismatch,
                        item[pattern].range,
                        format!("this takes apart {}", self.show(&ty)),
                    )
                    .help("test that it is present first");
                    whole = Ty::Error;
                }
                for (key, part) in parts {
                    let (part_ty, member) = self.member_of(&whole, key, Access::Read, None);
                    let step = source.clone().map(|path| {
                        if let Meaning::Field(field) = member { path.then(field) } else { path.any_part() }
                    });
                    if let Some(info) = self.patterns.get_mut(part) {
                        info.member = member;
                    }
                    self.bind(*part, part_ty, step);
                }
            }
            PatternKind::Array(parts) => {
                let element = self.unpacked(&ty, parts.len(), item[pattern].range);
                self.limit(&element, Bounds::HELD);
                parts
                    .iter()
                    .flatten()
                    .for_each(|&part| self.bind(part, element.clone(), source.clone().map(Path::any_part)));
            }
        }
        if let Some(info) = self.patterns.get_mut(&pattern) {
            info.ty = ty;
        }
    }

    /// The type of each element that an array pattern of `count` elements takes from a `ty`.
    pub(super) fn unpacked(&mut self, ty: &Ty, count: usize, range: TextRange) -> Ty {
        let (message, help) = match ty {
            Ty::Error => return Ty::Error,
            Ty::Array(array) => match array.length {
                Length::Fixed(length) if count <= length as usize => return array.element.clone(),
                Length::Fixed(length) => {
                    (format!("the pattern has {count} elements, and the array only {length}"), "shorten the pattern")
                }
                _ => ("an array pattern needs an array with a size".to_owned(), "index the array"),
            },
            Ty::Vector(..) => ("an array pattern cannot take a vector apart".to_owned(), "write `{ x, y }`"),
            _ => (format!("an array pattern cannot take {} apart", self.show(ty)), "it takes a sized array or a tuple"),
        };
        self.error_at(Rule::Unsupported, range, message).help(help);
        Ty::Error
    }
}
