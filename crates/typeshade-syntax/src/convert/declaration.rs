//! Declarations at the top level and in namespaces.

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Rule, TextRange};

use super::function::FunctionNode;
use super::pattern::{annotation, bound_names};
use super::{Converter, end, start};
use crate::ast::{Decl, DeclId, DeclKind, Modifiers, Name};

/// What the statement or member around a declaration says about it.
#[derive(Clone, Copy)]
pub(super) struct Head {
    /// Its decorators stand between this offset and its name.
    pub after: u32,
    pub span: Span,
    pub parent: Option<DeclId>,
    pub modifiers: Modifiers,
}

impl Head {
    pub fn inside(parent: DeclId, after: u32, span: Span) -> Self {
        Self { after, span, parent: Some(parent), modifiers: Modifiers::default() }
    }
}

impl Converter<'_> {
    /// Allocates a declaration, then fills it in, so that what it holds can name it as the parent.
    pub(super) fn decl(&mut self, name: Name, head: Head, fill: impl FnOnce(&mut Self, DeclId) -> DeclKind) -> DeclId {
        let first = self.item.exprs.len() as u32;
        let id = self.item.decls.alloc(Decl {
            name,
            range: self.decorated_range(head.after, head.span),
            parent: head.parent,
            modifiers: head.modifiers,
            decorators: Vec::new(),
            exprs: first..first,
            kind: DeclKind::Refused,
        });
        let kind = fill(self, id);
        if matches!(kind, DeclKind::Refused) {
            self.claim_marks(head.after, end(head.span));
            self.item.decls[id].decorators.clear();
        }
        let decl = &mut self.item.decls[id];
        decl.kind = kind;
        decl.exprs.end = self.item.exprs.len() as u32;
        id
    }

    /// A declaration that keeps the decorators before `name_span`.
    pub(super) fn decorated_decl(
        &mut self,
        (name, name_span): (Name, Span),
        head: Head,
        known: &[js::Decorator],
        fill: impl FnOnce(&mut Self, DeclId) -> DeclKind,
    ) -> DeclId {
        self.decl(name, head, |this, id| {
            this.item.decls[id].decorators = this.decorators(head.after, start(name_span), known);
            fill(this, id)
        })
    }

    pub(super) fn plain_decl(&mut self, name: Name, head: Head, kind: DeclKind) -> DeclId {
        self.decl(name, head, |_, _| kind)
    }

    pub(super) fn refused_decl(&mut self, name: Name, head: Head) -> DeclId {
        self.plain_decl(name, head, DeclKind::Refused)
    }

    pub(super) fn named(&self, ident: &js::Ident) -> (Name, Span) {
        (self.ident(ident), ident.span)
    }

    pub(super) fn declaration(&mut self, decl: &js::Decl, mut head: Head) -> Vec<DeclId> {
        if self.refuse_declaration(decl, head) {
            return declared_names(decl).into_iter().map(|name| self.refused_decl(self.ident(name), head)).collect();
        }
        let id = match decl {
            js::Decl::Var(variables) => return self.variables(variables, head),
            js::Decl::Using(_) => return Vec::new(),
            js::Decl::Fn(it) => {
                self.decorated_decl(self.named(&it.ident), head, &it.function.decorators, |this, id| {
                    this.function_or_mixin(FunctionNode::declared(it), id)
                })
            }
            js::Decl::Class(it) => {
                head.modifiers.is_abstract = it.class.is_abstract;
                self.decorated_decl(self.named(&it.ident), head, &it.class.decorators, |this, id| {
                    this.class(&it.class, end(it.ident.span), id)
                })
            }
            js::Decl::TsInterface(it) => {
                self.decorated_decl(self.named(&it.id), head, &[], |this, id| this.interface(it, id))
            }
            js::Decl::TsTypeAlias(it) => {
                self.decorated_decl(self.named(&it.id), head, &[], |this, id| this.alias(it, id))
            }
            js::Decl::TsEnum(it) => self.decorated_decl(self.named(&it.id), head, &[], |this, id| DeclKind::Enum {
                members: it.members.iter().map(|member| this.enum_member(member, id)).collect(),
            }),
            js::Decl::TsModule(it) => match (&it.id, &it.body) {
                (js::TsModuleName::Ident(name), Some(body)) => self.namespace(name, body, head),
                _ => return Vec::new(),
            },
        };
        vec![id]
    }

    /// Reports a declaration that is refused for its keywords or its place.
    fn refuse_declaration(&mut self, decl: &js::Decl, head: Head) -> bool {
        let misplaced = match decl {
            js::Decl::TsEnum(_) => Some("an `enum`"),
            js::Decl::TsInterface(_) => Some("an `interface`"),
            js::Decl::TsTypeAlias(_) => Some("a `type`"),
            js::Decl::Var(it) if it.declare => Some("a resource"),
            js::Decl::Var(it) if it.kind != js::VarDeclKind::Const => Some("a variable"),
            _ => None,
        };
        if let Some(what) = misplaced.filter(|_| head.parent.is_some()) {
            self.refuse_in_namespace(what, head);
            return true;
        }
        let (rule, message, help) = match decl {
            js::Decl::Var(it) if it.kind == js::VarDeclKind::Var => {
                (Rule::TopLevel, "`var` cannot declare a module variable", "write `let` or `const`")
            }
            js::Decl::Using(_) => (Rule::TopLevel, "`using` needs a JavaScript runtime", "write `const`"),
            js::Decl::Fn(it) if it.declare => (
                Rule::FunctionShape,
                "`declare function` leaves a function without a body",
                "write its body, import it, or take it as a function-typed parameter",
            ),
            js::Decl::TsEnum(it) if it.declare => {
                (Rule::Unsupported, "`declare enum` has no values to compile", "remove `declare`")
            }
            js::Decl::Class(it) if it.declare => {
                (Rule::Unsupported, "`declare class` has no code to compile", "remove `declare`")
            }
            js::Decl::TsModule(it) if it.declare || it.global || !it.id.is_ident() || it.body.is_none() => (
                Rule::TopLevel,
                "an ambient module or namespace has no code to compile",
                "write `namespace Name { … }`, or move this to a `.d.ts` file",
            ),
            _ => return false,
        };
        self.claim_marks(head.after, start(head.span));
        self.refuse(rule, head.span, message, help);
        true
    }

    fn namespace(&mut self, name: &js::Ident, body: &js::TsNamespaceBody, head: Head) -> DeclId {
        self.decorated_decl(self.named(name), head, &[], |this, id| {
            let members = this.nested(name, |this| match body {
                js::TsNamespaceBody::TsModuleBlock(block) => this.namespace_members(block, id),
                js::TsNamespaceBody::TsNamespaceDecl(inner) => {
                    let mut head = Head::inside(id, start(inner.id.span), inner.span);
                    head.modifiers.is_exported = true;
                    vec![this.namespace(&inner.id, &inner.body, head)]
                }
            });
            members.map_or(DeclKind::Refused, |members| DeclKind::Namespace { members })
        })
    }

    fn enum_member(&mut self, member: &js::TsEnumMember, parent: DeclId) -> DeclId {
        let name = match &member.id {
            js::TsEnumMemberId::Ident(ident) => self.ident(ident),
            js::TsEnumMemberId::Str(string) => self.string_name(string),
        };
        self.decl(name, Head::inside(parent, start(member.span), member.span), |this, _| DeclKind::EnumMember {
            value: member.init.as_ref().map(|value| this.expr(value)),
        })
    }

    fn variables(&mut self, variables: &js::VarDecl, mut head: Head) -> Vec<DeclId> {
        head.modifiers.is_declared = variables.declare;
        let is_const = variables.kind == js::VarDeclKind::Const;
        let mut ids = Vec::new();
        for (index, variable) in variables.decls.iter().enumerate() {
            // The first of several starts with the keywords, and the last ends with the semicolon.
            let mut head = head;
            if index > 0 {
                head.after = start(variable.span);
                head.span.lo = variable.span.lo;
            }
            if index + 1 < variables.decls.len() {
                head.span.hi = variable.span.hi;
            }
            match &variable.name {
                js::Pat::Ident(name) => ids.push(
                    self.decorated_decl(self.named(name), head, &[], |this, id| this.variable(variable, is_const, id)),
                ),
                _ => ids.extend(self.destructured(variable, is_const, head)),
            }
        }
        ids
    }

    fn variable(&mut self, variable: &js::VarDeclarator, is_const: bool, id: DeclId) -> DeclKind {
        let value = variable.init.as_deref().map(js::Expr::unwrap_parens);
        if let Some(function) = value.and_then(FunctionNode::of) {
            if self.refuse_function_holder(variable, is_const) {
                return DeclKind::Refused;
            }
            return self.function_or_mixin(function, id);
        }
        if let Some(js::Expr::Call(call)) = value
            && let Some(callee) = self.special_callee(call)
        {
            if !is_const || self.item[id].parent.is_some() || annotation(&variable.name).is_some() {
                self.refuse_special_call(callee, call);
                return DeclKind::Refused;
            }
            let mut decorators = std::mem::take(&mut self.item.decls[id].decorators);
            let kind = self.call_form(callee, call, &mut decorators);
            self.item.decls[id].decorators = decorators;
            return kind;
        }
        if let Some(js::Expr::Class(class)) = value {
            self.refuse_class_expression(class.class.span);
            return DeclKind::Refused;
        }
        let ty = self.annotation(annotation(&variable.name));
        let init = variable.init.as_ref().map(|init| self.expr(init));
        let range = self.item[id].range;
        if init.is_none() && !self.item[id].modifiers.is_declared && (is_const || ty.is_none()) && self.is_broken(range)
        {
            return DeclKind::Refused;
        }
        DeclKind::Variable { is_const, ty, init }
    }

    fn destructured(&mut self, variable: &js::VarDeclarator, is_const: bool, head: Head) -> Vec<DeclId> {
        let object = variable.name.as_object().filter(|it| is_const && it.type_ann.is_none());
        let names = object.and_then(|it| it.props.iter().map(|prop| self.plain_property(prop)).collect());
        let (Some::<Vec<(Name, Name)>>(names), Some(source)) = (names, &variable.init) else {
            let message = "a top-level pattern can only pick names out of an object, in a `const`";
            self.refuse(Rule::Unsupported, variable.name.span(), message, "declare each name by itself");
            let names = bound_names(&variable.name).into_iter();
            return names.map(|name| self.refused_decl(self.ident(name), head)).collect();
        };
        let first = self.item.exprs.len() as u32;
        let source = self.expr(source);
        let declare = |(key, name)| {
            let id = self.plain_decl(name, head, DeclKind::Destructured { source, key });
            self.item.decls[id].exprs.start = first;
            id
        };
        names.into_iter().map(declare).collect()
    }

    /// The key and the bound name of `key` or `key: name`.
    fn plain_property(&self, property: &js::ObjectPatProp) -> Option<(Name, Name)> {
        match property {
            js::ObjectPatProp::Assign(it) if it.value.is_none() => Some((self.ident(&it.key), self.ident(&it.key))),
            js::ObjectPatProp::KeyValue(it) => Some((self.key(&it.key)?, self.ident(it.value.as_ident()?))),
            _ => None,
        }
    }

    /// Whether a repair touches `range`.
    pub(super) fn is_broken(&self, range: TextRange) -> bool {
        self.item.broken.iter().any(|it| it.start <= range.end && range.start <= it.end)
    }
}

pub(super) fn declared_names(decl: &js::Decl) -> Vec<&js::Ident> {
    match decl {
        js::Decl::Class(it) => vec![&it.ident],
        js::Decl::Fn(it) => vec![&it.ident],
        js::Decl::Var(it) => it.decls.iter().flat_map(|variable| bound_names(&variable.name)).collect(),
        js::Decl::Using(it) => it.decls.iter().flat_map(|variable| bound_names(&variable.name)).collect(),
        js::Decl::TsInterface(it) => vec![&it.id],
        js::Decl::TsTypeAlias(it) => vec![&it.id],
        js::Decl::TsEnum(it) => vec![&it.id],
        js::Decl::TsModule(it) => Vec::from_iter(it.id.as_ident().filter(|_| !it.global)),
    }
}
