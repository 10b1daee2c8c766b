//! The parameters and the written result of a function.

use smol_str::SmolStr;
use typeshade_diagnostics::{Rule, TextRange};
use typeshade_ir::{TextureClass, TextureType};
use typeshade_syntax::ast::{
    self, DeclKind, ExprId, ExprKind, FunctionBody, Item, MethodKind, StmtId, StmtKind, TypeId, TypeKind,
};

use super::{facts, returned_array, size_limits};
use crate::body::Qualifier;
use crate::infer::{Outcome, summary};
use crate::resolve::{Mark, Resolver};
use crate::ty::Absent;
use crate::{Database, Instance, Query, Ty};

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub params: Vec<Param>,
    /// `None` when it is inferred: see [`crate::body::Body::result`].
    pub result: Option<Ty>,
    pub kind: FunctionKind,
    /// The type parameters that a call settles.
    pub type_params: Vec<SmolStr>,
    /// Whether every `return` gives `this`, or fields of it.
    pub returns_part_of_this: bool,
    /// Whether it is a kernel function that returns an array with no size.
    pub(crate) returns_array: bool,
    pub(crate) has_written_result: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: SmolStr,
    /// With `undefined`, for `x?: T`.
    pub ty: Ty,
    pub qualifier: Qualifier,
    /// Whether it has a default or a `?`.
    pub can_omit: bool,
    /// Whether it is a `readonly T[]`.
    pub is_readonly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    Entry,
    Kernel,
}

/// What a function is, as far as that limits its signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    Generic,
    Entry,
    Kernel,
    Member(MethodKind),
    Local,
}

impl Param {
    pub(crate) const fn plain(name: SmolStr, ty: Ty) -> Self {
        Self { name, ty, qualifier: Qualifier::None, can_omit: false, is_readonly: false }
    }
}

impl Signature {
    /// Of what is no function, or has been removed by an edit.
    pub(crate) const NONE: Self = Self {
        params: Vec::new(),
        result: Some(Ty::Error),
        kind: FunctionKind::Plain,
        type_params: Vec::new(),
        returns_part_of_this: false,
        returns_array: false,
        has_written_result: true,
    };

    pub fn takes_function(&self) -> bool {
        self.params.iter().any(|param| matches!(param.ty, Ty::Function(_)))
    }
}

pub fn signature<'db>(db: &'db Database, instance: &Instance) -> &'db Signature {
    static SIGNATURE: Query<Instance, Signature> = Query::new("signature", read).in_cycle(|_, _| Signature::NONE);
    fn read(db: &Database, instance: &Instance) -> Signature {
        Resolver::of_instance(db, instance).map_or(Signature::NONE, |mut resolver| resolver.signature())
    }
    SIGNATURE.get(db, instance)
}

/// Calls `visit` with the value of each `return` of a function, leaving out those of local functions.
pub(crate) fn returns(item: &Item, function: &ast::Function, visit: &mut impl FnMut(Option<ExprId>)) {
    fn walk(item: &Item, stmt: StmtId, visit: &mut impl FnMut(Option<ExprId>)) {
        match &item[stmt].kind {
            StmtKind::Return(value) => visit(*value),
            StmtKind::Block(stmts) => stmts.iter().for_each(|&stmt| walk(item, stmt, visit)),
            StmtKind::If { then, otherwise, .. } => {
                [*then].iter().chain(otherwise).for_each(|&stmt| walk(item, stmt, visit))
            }
            StmtKind::While { body, .. } | StmtKind::For { body, .. } | StmtKind::ForOf { body, .. } => {
                walk(item, *body, visit)
            }
            StmtKind::Switch { cases, .. } => {
                cases.iter().flat_map(|case| &case.body).for_each(|&stmt| walk(item, stmt, visit))
            }
            _ => {}
        }
    }
    match function.body {
        FunctionBody::None => {}
        FunctionBody::Block(block) => walk(item, block, visit),
        FunctionBody::Expr(value) => visit(Some(value)),
    }
}

/// For a kernel function whose result is not written.
fn returns_any_array(item: &Item, function: &ast::Function, params: &[Param]) -> bool {
    let mut found = returned_array(item, function, false).is_some();
    returns(item, function, &mut |value| {
        if let Some(ExprKind::Name(name)) = value.map(|value| &item[item.bare(value)].kind) {
            found |= params.iter().any(|param| param.name == *name && param.ty.is_runtime_array());
        }
    });
    found
}

/// How many fields of `this` an expression goes through, if it is such a path.
fn depth_under_this(item: &Item, expr: ExprId) -> Option<u32> {
    match item[item.bare(expr)].kind {
        ExprKind::This => Some(0),
        ExprKind::Member { object, .. } => Some(depth_under_this(item, object)? + 1),
        _ => None,
    }
}

impl<'db> Resolver<'db> {
    /// The signature of the declaration that this resolver is in.
    pub(crate) fn signature(&mut self) -> Signature {
        let (item, decl) = (self.item, self.decl());
        let Some(function) = decl.function().map(|function| &item[function]) else { return Signature::NONE };
        let constructed = function.this_constructs.map(|ty| &item[ty].kind);
        let type_params: Vec<SmolStr> = (function.type_params.iter().map(|param| param.name.text.clone()))
            .filter(|param| !matches!(constructed, Some(TypeKind::Name { name, .. }) if name == param))
            .collect();
        let written: Vec<_> = function.params.iter().map(|param| param.ty.map(|ty| self.resolve_marked(ty))).collect();
        let written_result = function.result.map(|result| (self.resolve_unsized(result), result));
        let role = match decl.kind {
            DeclKind::Method { kind, .. } => Role::Member(kind),
            _ if decl.is_entry() => Role::Entry,
            _ if !type_params.is_empty() => Role::Generic,
            _ if self.is_kernel(function, &written, written_result.as_ref()) => Role::Kernel,
            _ => Role::Function,
        };
        let params = self.params(function, written, role);

        let (mut values, mut deepest) = (0, Some(0));
        let is_member = matches!(role, Role::Member(_)) && !decl.modifiers.is_static;
        if is_member || function.result.is_none() {
            returns(item, function, &mut |value| {
                values += usize::from(value.is_some());
                deepest = deepest.zip(value.and_then(|value| depth_under_this(item, value))).map(|(a, b)| a.max(b));
            });
        }
        let returns_part_of_this = is_member && values > 0 && deepest.is_some();
        let written_result = written_result.map(|(ty, id)| match role {
            // The array that it makes has the error.
            _ if role != Role::Kernel && ty.is_runtime_array() && returned_array(item, function, true).is_some() => {
                Ty::Error
            }
            _ => self.checked_result(ty, item[id].range, role),
        });
        let result = match written_result {
            _ if matches!(role, Role::Member(MethodKind::Constructor | MethodKind::Setter)) => Some(Ty::Void),
            Some(Ty::Struct(_)) | None if returns_part_of_this && deepest == Some(0) => {
                self.owner.clone().map(Ty::Struct)
            }
            None if role == Role::Member(MethodKind::Getter) => self.written_by_other_half(MethodKind::Setter),
            None if values == 0 => Some(Ty::Void),
            written => written,
        };
        let kind = match role {
            Role::Entry => FunctionKind::Entry,
            Role::Kernel => FunctionKind::Kernel,
            _ => FunctionKind::Plain,
        };
        let returns_array = role == Role::Kernel
            && result.as_ref().map_or_else(|| returns_any_array(item, function, &params), Ty::is_runtime_array);
        Signature {
            params,
            result,
            returns_array,
            kind,
            type_params,
            returns_part_of_this,
            has_written_result: function.result.is_some(),
        }
    }

    fn is_kernel(
        &self,
        function: &ast::Function,
        params: &[Option<(Ty, Mark)>],
        result: Option<&(Ty, TypeId)>,
    ) -> bool {
        let decl = self.decl();
        if decl.parent.is_some() || !(decl.modifiers.is_exported || self.scope.lists_as_export(&decl.name.text)) {
            return false;
        }
        let takes_array = function.params.iter().zip(params).any(|(param, written)| match (written, param.ty) {
            (Some((Ty::Texture(TextureType { class: TextureClass::Storage(..), is_array: false, .. }), _)), _) => true,
            (Some((ty, _)), Some(id)) => {
                let is_texture =
                    matches!(&self.item[id].kind, TypeKind::Name { name, .. } if name == "texture_storage_2d");
                self.is_unsized_array(ty, id) || (ty.is_error() && is_texture)
            }
            _ => false,
        });
        let returns_array = || match result {
            Some((ty, id)) => self.is_unsized_array(ty, *id),
            None => returned_array(self.item, function, false).is_some(),
        };
        takes_array || returns_array()
    }

    /// The syntax is asked too, so that a bad element type does not unmake a kernel function.
    fn is_unsized_array(&self, ty: &Ty, written: TypeId) -> bool {
        match &self.item[written].kind {
            _ if !ty.is_error() => ty.is_runtime_array(),
            TypeKind::Name { name, args } => {
                matches!(name.as_str(), "array" | "Array" | "ReadonlyArray") && args.len() == 1
            }
            kind => matches!(kind, TypeKind::Array { .. }),
        }
    }

    /// The other half of the accessor that this resolver is in.
    fn other_half(&self, kind: MethodKind) -> Option<(ast::DeclId, &'db ast::Function)> {
        let (item, decl) = (self.item, self.decl());
        item.decls.iter().find_map(|(id, other)| match other.kind {
            DeclKind::Method { function, kind: other_kind }
                if other_kind == kind
                    && other.parent == decl.parent
                    && other.name.text == decl.name.text
                    && other.modifiers.is_static == decl.modifiers.is_static =>
            {
                Some((id, &item[function]))
            }
            _ => None,
        })
    }

    fn written_by_other_half(&self, kind: MethodKind) -> Option<Ty> {
        let (_, other) = self.other_half(kind)?;
        let written = if kind == MethodKind::Getter { other.result } else { other.params.first()?.ty };
        Some(self.clone().resolve_value(written?))
    }

    fn untyped_setter_value(&mut self) -> Option<Ty> {
        if let Some(ty) = self.written_by_other_half(MethodKind::Getter) {
            return Some(ty);
        }
        let getter = Instance {
            owner: self.owner.clone(),
            ..Instance::of(self.def.sibling(self.other_half(MethodKind::Getter)?.0))
        };
        // The probe keeps an unannotated field open, so that the setter's callers help to settle it.
        Some(match &summary(self.db, &getter, true).outcome {
            Outcome::Type(ty) => ty.clone(),
            Outcome::Open { bounds, absent } => Ty::Scalar(bounds.scalar()).with_absent(*absent),
            Outcome::Cyclic => Ty::Error,
        })
    }

    pub(crate) fn params(
        &mut self,
        function: &ast::Function,
        written: Vec<Option<(Ty, Mark)>>,
        role: Role,
    ) -> Vec<Param> {
        let mut params = Vec::with_capacity(written.len());
        let mut follows_optional = false;
        for (param, written) in function.params.iter().zip(written) {
            let name = self.item.pattern_name(param.pattern).cloned().unwrap_or_default();
            let name_range = self.item[param.pattern].range;
            let type_range = param.ty.map_or(name_range, |ty| self.item[ty].range);
            let is_setter = role == Role::Member(MethodKind::Setter);
            let written = written.or_else(|| Some((is_setter.then(|| self.untyped_setter_value())??, Mark::None)));
            let (ty, mark) = written.unwrap_or_else(|| {
                self.error(Rule::UnknownType, name_range, format!("the parameter `{name}` needs a type"))
                    .help(format!("write `{name}: f32`, or another shader type"));
                (Ty::Error, Mark::None)
            });
            let qualifier = self.qualifier(param, &mark, &ty, role);
            let is_readonly = mark == Mark::Brackets { is_readonly: true };
            let mut ty = self.param_type((ty, mark), type_range, role);
            let shape_fault = match role {
                Role::Entry if param.is_optional || param.default.is_some() => {
                    Some("an entry's parameter cannot be optional or have a default")
                }
                Role::Kernel if param.is_optional => Some("a kernel function's parameter cannot be optional"),
                _ if param.is_optional && param.default.is_some() => {
                    Some("a parameter cannot have both `?` and a default")
                }
                _ if follows_optional && !param.is_optional && param.default.is_none() => {
                    Some("a required parameter cannot follow an optional one")
                }
                _ => None,
            };
            if let Some(message) = shape_fault {
                self.error(Rule::FunctionShape, param.range, message);
                ty = Ty::Error;
            } else if param.is_optional {
                ty = self.optional(ty, Absent::UNDEFINED, type_range);
            }
            if name == "self_" && matches!(role, Role::Member(_)) {
                self.error(Rule::ClassMember, name_range, "a member's parameter cannot be named `self_`")
                    .help("generated code gives that name to `this`");
            }
            follows_optional = param.is_optional;
            let can_omit = param.is_optional || param.default.is_some();
            params.push(Param { name, ty, qualifier, can_omit, is_readonly });
        }
        params
    }

    fn qualifier(&mut self, param: &ast::Param, mark: &Mark, ty: &Ty, role: Role) -> Qualifier {
        let decorated = param.decorators.iter().filter_map(|decorator| match decorator.name.text.as_str() {
            "inout" => Some(Qualifier::InOut),
            "out" => Some(Qualifier::Out),
            _ => None,
        });
        let mut all = decorated.chain(if let Mark::Qualified(qualifier) = mark { Some(*qualifier) } else { None });
        let Some(qualifier) = all.next() else { return Qualifier::None };
        let fault = match role {
            Role::Function if ty.is_runtime_array() => return Qualifier::None,
            Role::Kernel if ty.is_runtime_array() || matches!(ty, Ty::Collection(_) | Ty::Error) => {
                return Qualifier::None;
            }
            _ if all.next().is_some() => "a parameter cannot have two of `@inout` and `@out`",
            _ if param.default.is_some() || param.is_optional => "an `@inout` or `@out` parameter cannot be left out",
            Role::Member(_) => "a member's parameter cannot be `@inout` or `@out`",
            Role::Entry => "an entry's parameter cannot be `@inout` or `@out`",
            Role::Local => "a local function's parameter cannot be `@inout` or `@out`",
            Role::Generic => "a generic function's parameter cannot be `@inout` or `@out`",
            Role::Kernel => "of a kernel function's parameters, only an array can be `@inout` or `@out`",
            Role::Function if matches!(ty, Ty::Function(_) | Ty::Texture(_) | Ty::Sampler { .. }) => {
                "only a value can be `@inout` or `@out`"
            }
            Role::Function => return qualifier,
        };
        self.error(Rule::Reference, param.range, fault)
            .help("return the new value, or pass an object and write into it");
        Qualifier::None
    }

    fn param_type(&mut self, (ty, mark): (Ty, Mark), range: TextRange, role: Role) -> Ty {
        let refusal = match &ty {
            Ty::Function(_) if matches!(role, Role::Entry | Role::Kernel | Role::Member(MethodKind::Setter)) => {
                Some((Rule::FunctionShape, "an entry, a kernel function or a setter cannot take a function"))
            }
            Ty::Function(_) => return ty,
            Ty::Collection(_) if role == Role::Kernel => return ty,
            Ty::Array(array)
                if role == Role::Kernel
                    && ty.is_runtime_array()
                    && array.element.scalar() == Some(typeshade_ir::Scalar::Bool) =>
            {
                Some((Rule::Layout, "a buffer cannot hold `bool`; use `u32`"))
            }
            _ => None,
        };
        if let Some((rule, message)) = refusal {
            self.error(rule, range, message);
            return Ty::Error;
        }
        let is_kernel_array = role == Role::Kernel && ty.is_runtime_array();
        let is_helper_array = ty.is_runtime_array() && self.may_take_arrays(role) && !self.is_portable();
        let mark = if matches!(mark, Mark::Brackets { .. } | Mark::Qualified(_)) { Mark::None } else { mark };
        let ty = self.plain((ty, mark), range);
        let ty = self.not_void(ty, range);
        match &ty {
            Ty::Array(array) if is_kernel_array => self.check_passed(&array.element, range, role),
            Ty::Array(array) if is_helper_array => {
                self.not_portable(
                    Rule::FunctionShape,
                    range,
                    format!("`{ty}` has no size, so only a kernel function can take it"),
                );
                self.check_passed(&array.element, range, role);
            }
            Ty::Array(array) if ty.is_runtime_array() => return self.refuse_unsized_param(&array.element, range, role),
            Ty::Atomic(_) => return self.refuse_unpassable(&ty, range),
            _ => self.check_passed(&ty, range, role),
        }
        ty
    }

    pub(crate) fn result_type(&mut self, id: ast::TypeId, role: Role) -> Ty {
        let (ty, range) = (self.resolve(id), self.item[id].range);
        self.checked_result(ty, range, role)
    }

    pub(crate) fn checked_result(&mut self, ty: Ty, range: TextRange, role: Role) -> Ty {
        if role == Role::Kernel && ty.is_runtime_array() {
            return ty;
        }
        if ty.is_runtime_array() || matches!(ty, Ty::Atomic(_) | Ty::Texture(_) | Ty::Sampler { .. }) {
            return self.refuse_unpassable(&ty, range);
        }
        self.check_passed(&ty, range, role);
        if self.is_reporting && ty.is_object() && facts(self.db, &ty).has_atomic {
            self.error(Rule::Unsupported, range, format!("`{ty}` holds an atomic, so it cannot be returned"));
        }
        ty
    }

    /// A helper that the host cannot call may take the arrays of a kernel function.
    fn may_take_arrays(&self, role: Role) -> bool {
        let decl = self.decl();
        let is_private =
            decl.parent.is_none() && !decl.modifiers.is_exported && !self.scope.lists_as_export(&decl.name.text);
        role == Role::Local || (matches!(role, Role::Function | Role::Generic) && is_private)
    }

    fn refuse_unsized_param(&mut self, element: &Ty, range: TextRange, role: Role) -> Ty {
        let way = if role == Role::Function && self.is_reporting && !self.is_called_in_its_file() {
            "export the function, which makes it a kernel function for the host to call"
        } else {
            "take the elements that it needs, and keep the loop in the caller; or name a storage binding directly"
        };
        let message = match self.is_portable() {
            true => format!("`array<{element}>` has no size, so only a kernel function can take it"),
            false => {
                format!("`array<{element}>` has no size, so only a kernel function or a top-level helper can take it")
            }
        };
        self.error(Rule::FunctionShape, range, message)
            .help(format!("{way}. An `array<{element}, N>` can be passed whole"));
        Ty::Error
    }

    /// It reads the whole file, so call it only on an error.
    fn is_called_in_its_file(&self) -> bool {
        let name = &self.decl().name.text;
        let file = crate::db::tree(self.db, self.span(TextRange::default()).anchor.file);
        file.items.iter().flat_map(|placed| placed.item.exprs.values()).any(|expr| match &expr.kind {
            ast::ExprKind::Name(used) => used == name,
            ast::ExprKind::Member { name: used, .. } => used.text == *name,
            _ => false,
        })
    }

    fn refuse_unpassable(&mut self, ty: &Ty, range: TextRange) -> Ty {
        let (rule, message, help) = match ty {
            Ty::Atomic(_) => (
                Rule::Unsupported,
                "an atomic cannot be a parameter or a result".to_owned(),
                "pass its index, and name the binding in the function",
            ),
            Ty::Array(_) => (
                Rule::FunctionShape,
                format!("`{ty}` has no size, so only a kernel function can return it"),
                "write `array<T, N>`, or export the function for the host to call",
            ),
            _ => {
                (Rule::FunctionShape, format!("a function cannot return `{ty}`"), "name the resource where it is used")
            }
        };
        self.error(rule, range, message).help(help);
        Ty::Error
    }

    fn check_passed(&mut self, ty: &Ty, range: TextRange, role: Role) {
        if !self.is_reporting
            || !matches!(ty, Ty::Optional(..) | Ty::Array(_) | Ty::Struct(_) | Ty::Record(_) | Ty::Atomic(_))
        {
            return;
        }
        let facts = facts(self.db, ty);
        let meets_host = matches!(role, Role::Entry | Role::Kernel);
        if facts.has_optional && meets_host {
            self.error(
                Rule::UnknownType,
                range,
                "an optional value cannot pass to or from an entry or a kernel function",
            )
            .help("use a `u32` flag beside the value");
        } else if facts.has_runtime_array {
            self.error(
                Rule::FunctionShape,
                range,
                format!("`{ty}` holds an array with no size, so it cannot be passed"),
            )
            .help("name the storage binding in the function");
        } else if facts.has_atomic && role == Role::Entry {
            self.error(Rule::Unsupported, range, format!("`{ty}` holds an atomic, so an entry cannot take it"));
        } else if facts.is_too_large() {
            self.error(Rule::Limit, range, format!("`{ty}` is too large")).help(size_limits());
        }
    }
}
