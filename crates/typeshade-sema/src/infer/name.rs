//! Names as values, and the namespaces, classes and enums that only stand before a dot.

use smol_str::SmolStr;
use typeshade_diagnostics::Rule;
use typeshade_ir::Builtin;
use typeshade_syntax::ast::{ExprId, ExprKind, Name, StructForm};

use super::{Checker, MathMember, global_constant, math_member};
use crate::body::{LocalId, LocalKind, Meaning, Target};
use crate::decl::{self, GlobalKind};
use crate::resolve::{name_at, numeric_type, suggest, value_habit};
use crate::scope::{self, DefKind, Space, Symbol};
use crate::ty::Absent;
use crate::{DefId, StructTy, Ty};

/// What has members, and is no value.
pub(super) enum Container {
    /// A namespace, a module, or something that has been refused.
    Names(Symbol),
    Enum(DefId),
    /// A class, by its name or as the `this` of a static member.
    Class(StructTy),
    Super,
    Math,
    Number,
    Console,
}

impl Checker<'_> {
    pub(super) fn name(&mut self, expr: ExprId, name: &SmolStr) -> Ty {
        if let Some(local) = self.find_local(name) {
            self.variable(local).local.is_read = true;
            return self.local_value(expr, local);
        }
        let written = name_at(name, self.range(expr));
        if let Some(symbol) = self.resolver.scope.lookup(Space::Value, name) {
            return self.symbol_value(expr, &symbol, &written);
        }
        if let Some(value) = global_constant(name) {
            return self.open_constant(expr, value, true);
        }
        match name.as_str() {
            "undefined" => Ty::Absent(Absent::UNDEFINED),
            "discard" => self.refuse(Rule::Unsupported, expr, "`discard` is a statement", "write `discard;`"),
            "Math" | "Number" | "console" => {
                self.refuse(Rule::Unsupported, expr, format!("`{name}` is no value"), "use one of its members")
            }
            _ if Builtin::named(name).is_some() || numeric_type(name).is_some() => self.refuse(
                Rule::Unsupported,
                expr,
                format!("the built-in `{name}` cannot be used as a value"),
                format!("call it, or wrap it: `(x) => {name}(x)`"),
            ),
            _ => self.unknown_value(Rule::UnknownName, &written, super::GLOBAL_CONSTANTS),
        }
    }

    pub(super) fn unknown_value(&mut self, rule: Rule, name: &Name, built_in: &[&str]) -> Ty {
        let text = name.text.as_str();
        // The name may be one of those past the limit.
        if text.is_empty() || self.variables.len() > crate::limits::LOCALS {
            self.resolver.findings.has_errors = true;
        } else if let Some(help) = value_habit(text) {
            self.error_at(rule, name.range, format!("`{text}` is not declared")).help(help);
        } else if self.resolver.scope.lookup(Space::Type, text).is_some() || self.resolver.has_type_param(text) {
            self.error_at(rule, name.range, format!("`{text}` is a type, not a value"));
        } else if self
            .instance
            .owner
            .as_ref()
            .is_some_and(|owner| decl::shape(self.db, owner).find(text, self.this.is_none()).is_some())
        {
            let error = self
                .error_at(rule, name.range, format!("`{text}` is not declared"))
                .help(format!("the member is `this.{text}`"));
            suggest(error, &format!("this.{text}"));
        } else {
            let scope = self.resolver.scope.clone();
            let known = self
                .names
                .iter()
                .map(|(name, _)| *name)
                .chain(scope.names(Space::Value))
                .chain(built_in.iter().copied());
            self.resolver.unknown(rule, name, format!("`{text}` is not declared"), known);
        }
        Ty::Error
    }

    pub(super) fn local_value(&mut self, expr: ExprId, id: LocalId) -> Ty {
        if !self.use_local(id, self.range(expr)) {
            return Ty::Error;
        }
        let variable = &self.variables[id.0 as usize];
        match variable.local.kind {
            LocalKind::Number(_) if variable.local.ty.is_error() => Ty::Error,
            LocalKind::Number(value) => {
                self.pending.reads.push((expr, id));
                self.open_constant(expr, value, variable.is_float)
            }
            LocalKind::Function(_) => self.function_as_value(expr),
            LocalKind::Math => self.math_value(expr, variable.math),
            _ => {
                let ty = variable.local.ty.clone();
                self.mean(expr, Meaning::Local(id));
                ty
            }
        }
    }

    pub(super) fn this_value(&mut self, expr: ExprId) -> Ty {
        match (self.this, &self.instance.owner) {
            (Some(this), _) => self.local_value(expr, this),
            (None, Some(_)) => self.refuse(
                Rule::ClassMember,
                expr,
                "in a static member, `this` is the class, which is no value",
                "use one of its statics",
            ),
            (None, None) => self.refuse(
                Rule::ClassMember,
                expr,
                "`this` is outside any member of a class",
                "pass the object as a parameter",
            ),
        }
    }

    pub(super) fn math_value(&mut self, expr: ExprId, member: Option<MathMember>) -> Ty {
        match member {
            Some(MathMember::Constant(value)) => self.open_constant(expr, value, true),
            Some(_) => self.function_as_value(expr),
            None => Ty::Error,
        }
    }

    pub(super) fn symbol_value(&mut self, expr: ExprId, symbol: &Symbol, name: &Name) -> Ty {
        self.resolver.refer_to_symbol(name.range, symbol);
        let what = match symbol {
            Symbol::Def(def, DefKind::Variable) => return self.global_value(expr, *def, name),
            Symbol::Def(_, DefKind::Function | DefKind::Mixin) => return self.function_as_value(expr),
            Symbol::Math(member) => return self.math_value(expr, math_member(member)),
            Symbol::Refused => return Ty::Error,
            Symbol::Def(_, DefKind::Enum) => "an enum",
            Symbol::Def(..) => "a class",
            Symbol::Namespace(..) | Symbol::Module(_) => "a namespace",
        };
        let rule = if let Symbol::Module(_) = symbol { Rule::Import } else { Rule::UnknownName };
        self.refuse(rule, expr, format!("`{}` is {what}, not a value", name.text), "use one of its members")
    }

    /// A top-level variable or a static field.
    pub(super) fn global_value(&mut self, expr: ExprId, def: DefId, name: &Name) -> Ty {
        let own = self.instance.def;
        if self.context.is_in_constant && def.file() == own.file() && crate::db::source_order(self.db, def, own).is_ge()
        {
            let message = format!("`{}` is used above its declaration", name.text);
            return self.refuse(Rule::UnknownName, expr, message, "a constant can only use those declared before it");
        }
        let info = decl::global_info(self.db, def);
        match info.kind {
            GlobalKind::OpenConstant { value, is_float } => self.open_constant(expr, value, is_float),
            _ if info.is_cyclic && self.context.is_in_constant && def.file() < own.file() => self.refuse(
                Rule::InvalidConstant,
                expr,
                format!("the value of `{}` depends on this constant", name.text),
                "break the cycle of imports",
            ),
            GlobalKind::Refused if decl::is_no_value(self.db, def) => self.refuse(
                Rule::Unsupported,
                expr,
                format!("`{}` is no value", name.text),
                "it can only be used in a type, or after `extends`",
            ),
            GlobalKind::Refused => Ty::Error,
            _ => {
                self.mean(expr, Meaning::Global(def));
                self.import(&info.ty)
            }
        }
    }

    /// What `expr` is, if it is no value but has members. Nothing is reported.
    pub(super) fn container(&mut self, expr: ExprId) -> Option<Container> {
        let expr = self.item.unparenthesized(expr);
        let (symbol, range) = match &self.item[expr].kind {
            ExprKind::Name(name) if self.find_local(name).is_none() => {
                match self.resolver.scope.lookup(Space::Value, name) {
                    Some(symbol) => (symbol, self.range(expr)),
                    None if name == "Math" => return Some(Container::Math),
                    None if name == "Number" => return Some(Container::Number),
                    None => return (name == "console").then_some(Container::Console),
                }
            }
            ExprKind::Member { object, name, .. } => match self.container(*object)? {
                Container::Names(outer) => (scope::member(self.db, &outer, Space::Value, &name.text)?, name.range),
                _ => return None,
            },
            ExprKind::This if self.this.is_none() => return self.instance.owner.clone().map(Container::Class),
            ExprKind::Super => return Some(Container::Super),
            _ => return None,
        };
        let container = match symbol {
            Symbol::Def(def, DefKind::Enum) => Container::Enum(def),
            Symbol::Def(def, DefKind::Struct(StructForm::Class)) => Container::Class(decl::class_name(self.db, def)),
            Symbol::Namespace(..) | Symbol::Module(_) | Symbol::Refused => Container::Names(symbol.clone()),
            Symbol::Def(..) | Symbol::Math(_) => return None,
        };
        self.resolver.refer_to_symbol(range, &symbol);
        Some(container)
    }

    /// What a namespace or a module exports under a name, which is reported if it exports nothing.
    pub(super) fn exported(&mut self, container: &Symbol, name: &Name, rule: Rule) -> Symbol {
        scope::member(self.db, container, Space::Value, &name.text).unwrap_or_else(|| {
            let members = scope::members(self.db, container);
            let (rule, holder) = if let Symbol::Namespace(_, path) = container {
                (rule, format!("`{path}`"))
            } else {
                (Rule::Import, "the module".to_owned())
            };
            self.unknown_member(
                rule,
                name,
                format!("{holder} exports no value `{}`", name.text),
                members.iter().map(|(name, _)| name.as_str()),
            );
            Symbol::Refused
        })
    }

    pub(super) fn enum_member(&mut self, expr: ExprId, def: DefId, name: &Name) -> Ty {
        let members = decl::enum_members(self.db, def);
        let Some(&(_, member, value)) = members.iter().find(|it| it.0 == name.text) else {
            let message = format!("`{}` has no member `{}`", scope::qualified_name(self.db, def), name.text);
            return self.unknown_member(Rule::UnknownName, name, message, members.iter().map(|it| it.0.as_str()));
        };
        self.resolver.refer(name.range, Target::Def(member));
        self.mean(expr, Meaning::Number(f64::from(value)));
        Ty::I32
    }

    pub(super) fn unknown_member<'a>(
        &mut self,
        rule: Rule,
        name: &Name,
        message: String,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Ty {
        if name.text.is_empty() {
            self.resolver.findings.has_errors = true;
        } else {
            self.resolver.unknown(rule, name, message, known);
        }
        Ty::Error
    }
}
