//! Assignments, and which places can be written.

use typeshade_diagnostics::Rule;
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind};

use super::member::Access;
use super::numbers::Bounds;
use super::open::Deferred;
use super::operator::Operand;
use super::{Checker, NO_HINT};
use crate::body::{Callee, LocalId, LocalKind, Meaning, Qualifier};
use crate::decl::{self, GlobalKind};
use crate::ty::Absent;
use crate::{DefId, Ty, scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    Assign,
    /// Its parts are assigned.
    Into,
    /// It is an `@inout` or `@out` argument.
    Reference,
}

impl Checker<'_> {
    pub(super) fn assignment(&mut self, expr: ExprId, op: Option<BinaryOp>, target: ExprId, value: ExprId) {
        let target = self.item.bare(target);
        if let ExprKind::List(targets) = &self.item[target].kind {
            return self.assign_tuple(target, targets, value);
        }
        if op.is_none() && self.is_free_name(target, "_") {
            self.mean(target, Meaning::Ignored);
            return self.dropped(value);
        }
        let current = self.target(target, if op.is_some() { Access::Update } else { Access::Write });
        let declared = self.ty(target).clone();
        let fits = match op {
            _ if current.is_error() => {
                self.pass_over(&[value]);
                return;
            }
            Some(BinaryOp::Coalesce) if declared.absent() == Absent::NONE => {
                self.refuse(
                    Rule::TypeMismatch,
                    target,
                    format!("`??=` assigns to an optional, but this is {}", self.show(&declared)),
                    "write `=`",
                );
                self.pass_over(&[value]);
                false
            }
            None | Some(BinaryOp::Coalesce) => self.check(value, &declared),
            Some(op) => self.update(expr, op, Operand { expr: target, ty: &current }, value),
        };
        if !fits {
            return self.discard(target);
        }
        let given = self.narrowed_ty(value).clone();
        if op.is_none() {
            self.note_declared(target, &declared, &given);
        }
        self.note_write(target);
        self.learn(target, given.absent());
    }

    fn update(&mut self, expr: ExprId, op: BinaryOp, target: Operand<'_>, value: ExprId) -> bool {
        let ty = self.value(value, NO_HINT);
        if matches!(target.ty, Ty::Variable(_)) && ty == Ty::F64 {
            self.unify(target.ty, &ty);
        }
        let result = self.operation(expr, op, target, Operand { expr: value, ty: &ty });
        if !self.unify(&result, target.ty) {
            let message = format!(
                "`{}=` gives {} here, but its target is {}",
                op.symbol(),
                self.show(&result),
                self.show(target.ty)
            );
            self.error(Rule::TypeMismatch, expr, message);
            self.explain_mismatch(value, &ty, target.ty);
            return false;
        }
        !result.is_error()
    }

    pub(super) fn step(&mut self, op: BinaryOp, target: ExprId) {
        let target = self.item.bare(target);
        let ty = self.target(target, Access::Update);
        if let Ty::Optional(payload, _) = &ty {
            self.mismatch(target, &ty, payload);
        } else if self.limit(&ty, Bounds::ANY) {
            self.note_write(target);
            return self.learn(target, Absent::NONE);
        } else {
            let sign = op.symbol();
            self.refuse(
                Rule::AssignTarget,
                target,
                format!("`{sign}{sign}` takes one number, but this is {}", self.show(&ty)),
                format!("write `{sign}= 1`"),
            );
        }
        self.discard(target);
    }

    fn assign_tuple(&mut self, list: ExprId, targets: &[ExprId], source: ExprId) {
        let item = self.item;
        let places: Vec<Option<(ExprId, Ty)>> = (targets.iter().map(|&target| item.bare(target)))
            .map(|target| {
                let is_hole = item[target].kind == ExprKind::Hole || self.is_free_name(target, "_");
                self.mean(target, if is_hole { Meaning::Ignored } else { Meaning::Plain });
                (!is_hole).then(|| (target, self.target(target, Access::Write)))
            })
            .collect();
        let mut absent = Vec::new();
        if let ExprKind::List(elements) = &item[item.bare(source)].kind {
            if elements.len() < targets.len() {
                self.error(
                    Rule::Unsupported,
                    list,
                    format!("there are {} targets, but only {} values", targets.len(), elements.len()),
                );
            }
            for (position, &element) in elements.iter().enumerate() {
                match places.get(position) {
                    Some(Some((_, ty))) => self.argument(element, ty),
                    _ => _ = self.value(element, NO_HINT),
                }
                absent.push(self.narrowed_ty(element).absent());
            }
        } else {
            let ty = self.value(source, NO_HINT);
            let element = self.unpacked(&ty, targets.len(), self.range(list));
            absent.resize(targets.len(), element.absent());
            let misfit =
                places.iter().flatten().find(|(_, ty)| !self.unify(&element, ty) && !self.converts(&element, ty));
            if let Some((target, ty)) = misfit {
                self.error(
                    Rule::TypeMismatch,
                    *target,
                    format!("this is {}, but the element is {}", self.show(ty), self.show(&element)),
                );
            }
            if misfit.is_some() || element.is_error() {
                self.discard(source);
            }
        }
        for (place, absent) in places.into_iter().zip(absent) {
            if let Some((target, _)) = place {
                self.note_write(target);
                self.learn(target, absent);
            }
        }
    }

    /// The type of what stands left of an assignment, narrowed if it is also read. `Error` if it cannot be written.
    fn target(&mut self, target: ExprId, access: Access) -> Ty {
        let ty = match &self.item[target].kind {
            ExprKind::Name(name) if let Some(local) = self.find_local(name) => {
                let ty = self.local_value(target, local);
                self.set_ty(target, ty.clone());
                if access == Access::Update { self.narrow(target, ty) } else { ty }
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } => self.access(target, access),
            _ => self.any(target, NO_HINT),
        };
        let is_refused = match &ty {
            Ty::Error => true,
            _ if !self.check_writable(target, Write::Assign) => true,
            Ty::Atomic(_) => self
                .refuse(
                    Rule::TypeMismatch,
                    target,
                    "an atomic cannot be assigned",
                    "write it with `atomicStore(…)` or `atomicAdd(…)`",
                )
                .is_error(),
            Ty::Texture(_) | Ty::Sampler { .. } => self
                .refuse(
                    Rule::Unsupported,
                    target,
                    "a name for a resource cannot be assigned",
                    "declare another `const`",
                )
                .is_error(),
            _ if ty.is_object() => self.copied(target, ty.clone()).is_error(),
            _ => false,
        };
        if is_refused || (access == Access::Update && self.refuse_repeated_receiver(target)) {
            self.discard(target);
            return Ty::Error;
        }
        ty
    }

    fn refuse_repeated_receiver(&mut self, target: ExprId) -> bool {
        let (Meaning::Accessor(_), &ExprKind::Member { object, .. }) = (self.meaning(target), &self.item[target].kind)
        else {
            return false;
        };
        let range = self.range(object);
        let runs_code = |position: usize| {
            let expr = ExprId::from_raw((self.first_expr + position as u32).into());
            range.contains(self.range(expr))
                && matches!(self.meaning(expr), Meaning::Call(callee) if !matches!(**callee, Callee::Construct | Callee::Builtin(_)))
        };
        let repeats = (0..self.exprs.len()).any(runs_code);
        if repeats {
            self.refuse(
                Rule::ClassMember,
                target,
                "the getter and the setter would each run this call",
                "hold the object in a `const` first",
            );
        }
        repeats
    }

    /// Whether a checked expression is a component of a vector.
    pub(super) fn is_component(&self, expr: ExprId) -> bool {
        matches!(self.item[self.item.bare(expr)].kind, ExprKind::Member { object, .. } | ExprKind::Index { object, .. } if matches!(self.narrowed_ty(object), Ty::Vector(..)))
    }

    /// Whether a checked expression can be written. If not, that is reported.
    pub(super) fn check_writable(&mut self, target: ExprId, write: Write) -> bool {
        let item = self.item;
        let rule = |rule| if write == Write::Reference { Rule::Reference } else { rule };
        let mut part = item.bare(target);
        let mut is_whole = write != Write::Into;
        let (rule, message, help) = loop {
            let object = match item[part].kind {
                ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => Some(object),
                ExprKind::Call { callee, .. } if let ExprKind::Member { object, .. } = item[callee].kind => {
                    Some(object)
                }
                _ => None,
            };
            let names_a_part = |method| {
                !is_whole && self.ty(part).is_object() && decl::signature(self.db, method).returns_part_of_this
            };
            match self.meaning(part) {
                &Meaning::Local(local) => return self.check_local_write(target, local, is_whole, write),
                &Meaning::Global(def) => return self.check_global_write(target, def, rule(Rule::ReadOnlyWrite)),
                &Meaning::Field(field) if object.is_some_and(|object| self.is_readonly_array(object, field)) => {
                    break (Rule::ReadOnlyWrite, "this array is `readonly`", "take `readonly` out of its type");
                }
                Meaning::Accessor(_) if is_whole && write == Write::Assign => return true,
                Meaning::Accessor(halves) if halves.get.as_ref().is_some_and(names_a_part) => {}
                Meaning::Accessor(_) => {
                    break (
                        rule(Rule::AssignTarget),
                        "a getter gives a copy, so this would change nothing",
                        "change a `let` that holds it, and assign that",
                    );
                }
                Meaning::Call(callee) if matches!(&**callee, Callee::Method(method) if names_a_part(method)) => {}
                Meaning::Size | Meaning::Number(_) if object.is_some_and(|it| !self.ty(it).is_error()) => {
                    break (rule(Rule::AssignTarget), "a length cannot be written", "keep a count in a variable");
                }
                Meaning::Number(_) if let ExprKind::Name(name) = &item[part].kind => {
                    if let Some(local) = self.find_local(name) {
                        return self.check_local_write(target, local, is_whole, write);
                    }
                    let message = format!("`{name}` is a constant, so it cannot be written");
                    self.refuse(rule(Rule::ReadOnlyWrite), target, message, "declare it with `let`");
                    return false;
                }
                Meaning::Number(_) if matches!(item[part].kind, ExprKind::Member { .. }) => {
                    break (
                        rule(Rule::ReadOnlyWrite),
                        "this is a constant, so it cannot be written",
                        "change a copy that a `let` holds; a static that only other files assign needs a type",
                    );
                }
                _ if matches!(
                    item[part].kind,
                    ExprKind::Member { is_optional: true, .. } | ExprKind::Index { is_optional: true, .. }
                ) =>
                {
                    break (
                        rule(Rule::AssignTarget),
                        "a `?.` chain cannot be written",
                        "test the value with `if`, then assign",
                    );
                }
                Meaning::Swizzle(swizzle)
                    if (1..swizzle.lanes().len()).any(|at| swizzle.lanes()[..at].contains(&swizzle.lanes()[at])) =>
                {
                    break (
                        rule(Rule::AssignTarget),
                        "this swizzle repeats a component, so it cannot be written",
                        "name each component once",
                    );
                }
                _ if self.is_component(part) && write == Write::Reference => {
                    break (
                        Rule::Reference,
                        "a component of a vector cannot be passed by reference",
                        "pass a `let` that holds it, and assign that back",
                    );
                }
                _ if self.is_component(part) && self.ty(part).scalar() == Some(Scalar::F64) => {
                    break (
                        Rule::AssignTarget,
                        "one component of a vector of `f64` cannot be written",
                        "build the whole vector",
                    );
                }
                _ if matches!(item[part].kind, ExprKind::Member { .. } | ExprKind::Index { .. }) => {}
                _ => {
                    break (
                        rule(Rule::AssignTarget),
                        "this is no variable, so it cannot be written",
                        "hold the value in a `let` first",
                    );
                }
            }
            let Some(object) = object else { return true };
            (part, is_whole) = (item.bare(object), false);
        };
        self.refuse(rule, target, message, help);
        false
    }

    fn is_readonly_array(&self, object: ExprId, field: u32) -> bool {
        let Ty::Struct(owner) = self.narrowed_ty(object) else { return false };
        let slot = &decl::field_slots(self.db, owner)[field as usize];
        slot.written.as_ref().is_some_and(Ty::is_runtime_array) && decl::is_readonly_array(self.db, slot.def)
    }

    fn check_local_write(&mut self, target: ExprId, id: LocalId, is_whole: bool, write: Write) -> bool {
        let variable = &self.variables[id.0 as usize];
        let (name, ty) = (&variable.local.name, &variable.local.ty);
        let is_assigned = is_whole && write == Write::Assign;
        let rule = |rule| if write == Write::Reference { Rule::Reference } else { rule };
        let (rule, message, help) = match variable.local.kind {
            LocalKind::Const | LocalKind::Number(_)
                if is_assigned || !(ty.is_object() || variable.is_built && !matches!(ty, Ty::Scalar(_))) =>
            {
                (
                    rule(Rule::ReadOnlyWrite),
                    format!("`{name}` is a constant, so it cannot be written"),
                    "declare it with `let`",
                )
            }
            LocalKind::This if is_assigned => {
                (Rule::AssignTarget, "`this` cannot be assigned".to_owned(), "assign its fields")
            }
            LocalKind::Param(_) if is_whole && (ty.is_runtime_array() || matches!(ty, Ty::Collection(_))) => (
                rule(Rule::AssignTarget),
                format!("`{name}` is the caller's, so it cannot be assigned whole"),
                "write its elements",
            ),
            LocalKind::Param(Qualifier::None) if !ty.is_object() && is_whole && write == Write::Reference => (
                Rule::Reference,
                format!("the parameter `{name}` is a copy, so the caller would not see this write"),
                "mark it `@inout`, or pass a `let` that holds it",
            ),
            LocalKind::Param(Qualifier::None) if !ty.is_object() && !is_whole => {
                self.pending.checks.push(Deferred::PartOfParameter {
                    target,
                    local: id,
                    rule: rule(Rule::AssignTarget),
                });
                return true;
            }
            kind => {
                let needs_variable = !ty.is_object() && (is_whole || kind == LocalKind::Const);
                self.variable(id).local.is_reassigned |= is_assigned || needs_variable;
                return true;
            }
        };
        let declared = self.resolver.span(variable.local.range);
        let fix = self.let_fix(variable.local.range);
        self.error(rule, target, message).label(declared, "declared here").help(help).fixes.extend(fix);
        false
    }

    pub(super) fn finish_part_of_parameter(&mut self, target: ExprId, id: LocalId, rule: Rule) {
        let local = self.local(id);
        if !local.is_reassigned {
            let message = format!("the parameter `{}` is a copy, so the caller would not see this write", local.name);
            self.refuse(rule, target, message, "change a `let` that holds it, and return that");
            self.discard(self.item.bare(target));
        }
    }

    fn check_global_write(&mut self, target: ExprId, def: DefId, rule: Rule) -> bool {
        let kind = decl::global_info(self.db, def).kind;
        let is_writable = matches!(
            kind,
            GlobalKind::Private
                | GlobalKind::Workgroup
                | GlobalKind::Static
                | GlobalKind::Storage(_, None | Some(typeshade_ir::Access::ReadWrite))
        );
        if !is_writable {
            self.refuse_read_only(target, def, rule);
        }
        is_writable
    }

    pub(super) fn refuse_read_only(&mut self, expr: ExprId, def: DefId, rule: Rule) {
        let kind = decl::global_info(self.db, def).kind;
        let (what, help) = match kind {
            GlobalKind::Storage(..) => ("read-only storage", "take `\"read\"` or `readonly` out of its type"),
            GlobalKind::Uniform(_) => ("a uniform", "change a copy that a `let` holds"),
            GlobalKind::Override => ("an override", "only the host sets it"),
            GlobalKind::Handle => ("a resource", "only the host sets it"),
            _ => ("a constant", "declare it with `let`"),
        };
        let fix = (self.resolver.is_reporting && matches!(kind, GlobalKind::Storage(..)))
            .then(|| self.resolver.writable_fix(def))
            .flatten();
        let message = format!("`{}` is {what}, so it cannot be written", scope::qualified_name(self.db, def));
        self.error(rule, expr, message).help(help).fixes.extend(fix);
    }
}
