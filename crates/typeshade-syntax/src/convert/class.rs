//! Classes, mixins, interfaces and object types.

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Diagnostic, Rule};

use super::declaration::Head;
use super::function::FunctionNode;
use super::{Converter, end, start};
use crate::ast::{DeclId, DeclKind, Heritage, MethodKind, Modifiers, Name, Struct, StructForm, Visibility};

const PLAIN_NAME: &str = "name it with a plain identifier";
const LIST_FIELDS: &str = "declare each field by name, or use an `array` or a `Record`";

/// The parts that public and `#private` fields share.
struct Field<'a> {
    name: (Name, Span),
    ty: Option<&'a js::TsTypeAnn>,
    value: Option<&'a js::Expr>,
    decorators: &'a [js::Decorator],
    is_optional: bool,
}

impl Converter<'_> {
    pub(super) fn function_or_mixin(&mut self, node: FunctionNode<'_>, id: DeclId) -> DeclKind {
        if self.refuse_coroutine(node) {
            return DeclKind::Refused;
        }
        if !node.has_body() {
            self.refuse_bodiless(self.item[id].name.clone());
            return DeclKind::Refused;
        }
        let statements = node.statements();
        let returned = statements.iter().filter_map(|it| it.as_return_stmt()?.arg.as_deref());
        let mut returned = returned.chain(node.expression_body()).map(js::Expr::unwrap_parens);
        let is_local_class = |name: &js::Ident| {
            statements
                .iter()
                .any(|it| it.as_decl().and_then(|it| it.as_class()).is_some_and(|it| it.ident.sym == name.sym))
        };
        let Some(result) = returned.find(|it| it.is_class() || it.as_ident().is_some_and(is_local_class)) else {
            return DeclKind::Function { function: self.function(node), call_form: None };
        };
        let params = node.params();
        let base = params.first().and_then(|param| param.pattern.as_ident());
        let other = statements.iter().find(|it| !it.is_return_stmt() && !it.is_empty());
        let (span, message) = match (result.as_class(), other) {
            (Some(class), None) if params.len() == usize::from(base.is_some()) => {
                let mut head = Head::inside(id, start(class.class.span), class.class.span);
                head.modifiers.is_abstract = class.class.is_abstract;
                let name = self.item[id].name.clone();
                let class = self.decl(name, head, |this, id| this.class(&class.class, head.after, id));
                return DeclKind::Mixin { base: base.map(|base| self.ident(base)), class };
            }
            (_, Some(other)) => (other.span(), "the whole body of a mixin must be `return class … {}`"),
            _ => (params.last().map_or(result.span(), |it| it.pattern.span()), "a mixin takes only its base class"),
        };
        let help = "write `function Mixin<B extends AnyClass>(Base: B) { return class extends Base { … }; }`";
        self.refuse(Rule::StructField, span, message, help);
        DeclKind::Refused
    }

    pub(super) fn refuse_class_expression(&mut self, span: Span) {
        let help = "declare it at the top level, as `class Name { … }`";
        self.refuse(Rule::Unsupported, span, "a class cannot be used as a value", help);
    }

    /// The decorators of the first member stand after the offset `after`.
    pub(super) fn class(&mut self, class: &js::Class, mut after: u32, id: DeclId) -> DeclKind {
        let type_params = self.type_params(class.type_params.as_deref());
        let extends = class.super_class.iter().map(|base| self.heritage(base, class.super_type_params.as_deref()));
        let extends = extends.collect();
        let implements = class.implements.iter().map(|contract| self.contract(contract)).collect();
        let mut members = Vec::with_capacity(class.body.len());
        for (index, member) in class.body.iter().enumerate() {
            let head = Head::inside(id, after, member.span());
            after = end(head.span);
            if class.body.get(index + 1).is_some_and(|next| is_overload(member, next)) {
                self.claim_marks(head.after, after);
            } else {
                self.class_member(member, head, &mut members);
            }
        }
        members.retain(|&member| !self.item[member].name.text.is_empty());
        let refusals = Vec::new();
        DeclKind::Struct(Struct { form: StructForm::Class, type_params, extends, implements, members, refusals })
    }

    fn heritage(&mut self, base: &js::Expr, args: Option<&js::TsTypeParamInstantiation>) -> Heritage {
        Heritage { expr: self.expr(base), type_args: self.type_args(args).into() }
    }

    fn class_member(&mut self, member: &js::ClassMember, mut head: Head, members: &mut Vec<DeclId>) {
        head.modifiers = member_modifiers(member);
        let (rule, message, help, key) = match member {
            js::ClassMember::Empty(_) => return,
            js::ClassMember::Constructor(it) => return self.constructor(it, head, members),
            js::ClassMember::ClassProp(it @ js::ClassProp { key: js::PropName::Ident(key), .. }) => {
                let name = (self.name(&key.sym, key.span), key.span);
                let (ty, value) = (it.type_ann.as_deref(), it.value.as_deref());
                let field = Field { name, ty, value, decorators: &it.decorators, is_optional: it.is_optional };
                return members.push(self.field(field, head));
            }
            js::ClassMember::PrivateProp(it) => {
                let name = (self.private_name(&it.key), it.key.span);
                let (ty, value) = (it.type_ann.as_deref(), it.value.as_deref());
                let field = Field { name, ty, value, decorators: &it.decorators, is_optional: it.is_optional };
                return members.push(self.field(field, head));
            }
            js::ClassMember::Method(it @ js::ClassMethod { key: js::PropName::Ident(key), .. }) => {
                let name = (self.name(&key.sym, key.span), key.span);
                return members.push(self.method(name, &it.function, it.kind, head));
            }
            js::ClassMember::PrivateMethod(it) => {
                let name = (self.private_name(&it.key), it.key.span);
                return members.push(self.method(name, &it.function, it.kind, head));
            }
            js::ClassMember::ClassProp(it) => {
                (Rule::StructField, "the name of a field cannot be quoted or computed", PLAIN_NAME, Some(&it.key))
            }
            js::ClassMember::Method(it) => {
                (Rule::ClassMember, "the name of a method cannot be quoted or computed", PLAIN_NAME, Some(&it.key))
            }
            js::ClassMember::TsIndexSignature(_) => {
                (Rule::ClassMember, "a class cannot have an index signature", LIST_FIELDS, None)
            }
            js::ClassMember::StaticBlock(_) => {
                let help = "give each static field a constant initializer";
                (Rule::ClassMember, "a class cannot have a static block", help, None)
            }
            js::ClassMember::AutoAccessor(it) => {
                (Rule::ClassMember, "an `accessor` field is not supported", "remove `accessor`", it.key.as_public())
            }
        };
        self.claim_marks(head.after, start(head.span));
        self.refuse(rule, head.span, message, help);
        members.extend(key.and_then(|key| self.key(key)).map(|name| self.refused_decl(name, head)));
    }

    fn field(&mut self, field: Field<'_>, head: Head) -> DeclId {
        let Field { name, ty, value, decorators, is_optional } = field;
        self.decorated_decl(name, head, decorators, |this, id| {
            let function = value.and_then(FunctionNode::of).filter(|_| ty.is_none() || head.modifiers.is_static);
            let Some(function) = function else {
                let is_unfinished = ty.is_none() && value.is_none() && this.is_broken(this.item[id].range);
                let ty = if is_unfinished { Some(this.missing_type(head.span)) } else { this.annotation(ty) };
                return DeclKind::Field { ty, init: value.map(|it| this.expr(it)), is_optional, is_parameter: false };
            };
            let (message, help) = if head.modifiers.is_static {
                ("a static field cannot hold a function", "declare a static method instead")
            } else if function.type_params().is_some() {
                ("a field cannot hold a generic function", "declare a generic function at the top level")
            } else {
                return this.method_kind(function, MethodKind::FieldFunction, id);
            };
            this.report(Rule::ClassMember, this.item[id].name.range, message, help);
            DeclKind::Refused
        })
    }

    fn method(&mut self, name: (Name, Span), function: &js::Function, kind: js::MethodKind, head: Head) -> DeclId {
        let node = FunctionNode::Plain { function, after_name: end(name.1) };
        let kind = match kind {
            js::MethodKind::Method => MethodKind::Method,
            js::MethodKind::Getter => MethodKind::Getter,
            js::MethodKind::Setter => MethodKind::Setter,
        };
        self.decorated_decl(name, head, &function.decorators, |this, id| this.method_kind(node, kind, id))
    }

    fn method_kind(&mut self, node: FunctionNode<'_>, kind: MethodKind, id: DeclId) -> DeclKind {
        let name = &self.item[id].name;
        if let Some(what) = node.coroutine() {
            let message = format!("the method `{}` cannot be {what}", name.text);
            self.report(Rule::ClassMember, name.range, message, "make it a plain method that returns its result");
            return DeclKind::Refused;
        }
        if !node.has_body() && !self.item[id].modifiers.is_abstract {
            self.refuse_bodiless(name.clone());
            return DeclKind::Refused;
        }
        DeclKind::Method { function: self.function(node), kind }
    }

    fn constructor(&mut self, constructor: &js::Constructor, head: Head, members: &mut Vec<DeclId>) {
        let span = constructor.key.span();
        let id = self.decorated_decl((self.name("constructor", span), span), head, &[], |this, id| {
            this.method_kind(FunctionNode::Constructor(constructor), MethodKind::Constructor, id)
        });
        if let Some(function) = self.item[id].function() {
            for (index, param) in constructor.params.iter().enumerate() {
                let js::ParamOrTsParamProp::TsParamProp(property) = param else { continue };
                let param = &self.item[function].params[index];
                let Some(text) = self.item.pattern_name(param.pattern).cloned() else { continue };
                let name = Name { text, range: self.item[param.pattern].range };
                let kind =
                    DeclKind::Field { ty: param.ty, init: None, is_optional: param.is_optional, is_parameter: true };
                let modifiers = modifiers(property.accessibility, false, false, property.readonly);
                let head = Head { after: start(property.span), span: property.span, modifiers, ..head };
                members.push(self.plain_decl(name, head, kind));
            }
        }
        members.push(id);
    }

    pub(super) fn interface(&mut self, interface: &js::TsInterfaceDecl, id: DeclId) -> DeclKind {
        let mut it = self.signatures(StructForm::Interface, interface.type_params.as_deref(), &interface.body.body, id);
        it.extends =
            interface.extends.iter().map(|base| self.heritage(&base.expr, base.type_args.as_deref())).collect();
        DeclKind::Struct(it)
    }

    pub(super) fn alias(&mut self, alias: &js::TsTypeAliasDecl, id: DeclId) -> DeclKind {
        let type_params = alias.type_params.as_deref();
        let mut ty = &*alias.type_ann;
        while let js::TsType::TsParenthesizedType(inner) = ty {
            ty = &inner.type_ann;
        }
        match ty {
            js::TsType::TsTypeLit(it) => {
                DeclKind::Struct(self.signatures(StructForm::Alias, type_params, &it.members, id))
            }
            _ => DeclKind::Alias { type_params: self.type_params(type_params), ty: self.ty(ty) },
        }
    }

    fn signatures(
        &mut self,
        form: StructForm,
        type_params: Option<&js::TsTypeParamDecl>,
        elements: &[js::TsTypeElement],
        id: DeclId,
    ) -> Struct {
        let type_params = self.type_params(type_params);
        let (mut members, mut refusals) = (Vec::with_capacity(elements.len()), Vec::new());
        for element in elements {
            let mut head = Head::inside(id, start(element.span()), element.span());
            head.modifiers.is_readonly = element.as_ts_property_signature().is_some_and(|it| it.readonly);
            let (message, help) = match signature_key(element) {
                Some((js::Expr::Ident(key), false)) => {
                    members.push(self.decl(self.ident(key), head, |this, _| this.signature_member(element, key)));
                    continue;
                }
                Some((key, _)) => {
                    if let js::Expr::Lit(js::Lit::Str(key)) = key {
                        members.push(self.refused_decl(self.string_name(key), head));
                    }
                    ("the name of a field cannot be quoted or computed", PLAIN_NAME)
                }
                None if element.is_ts_index_signature() => ("a struct cannot have an index signature", LIST_FIELDS),
                None => ("a struct cannot have a call signature", "write a function type: `(x: f32) => f32`"),
            };
            Diagnostic::push(&mut refusals, Rule::StructField, self.range(head.span), message).help(help);
        }
        members.retain(|&member| !self.item[member].name.text.is_empty());
        Struct { form, type_params, extends: Vec::new(), implements: Vec::new(), members, refusals }
    }

    fn signature_member(&mut self, element: &js::TsTypeElement, key: &js::Ident) -> DeclKind {
        let (kind, type_params, params, result) = match element {
            js::TsTypeElement::TsPropertySignature(it) => {
                let is_unfinished = it.type_ann.is_none() && self.is_broken(self.range(it.span));
                let ty = if is_unfinished {
                    Some(self.missing_type(it.span))
                } else {
                    self.annotation(it.type_ann.as_deref())
                };
                return DeclKind::Field { ty, init: None, is_optional: it.optional, is_parameter: false };
            }
            js::TsTypeElement::TsMethodSignature(it) => {
                (MethodKind::Method, it.type_params.as_deref(), &it.params[..], it.type_ann.as_deref())
            }
            js::TsTypeElement::TsGetterSignature(it) => (MethodKind::Getter, None, &[][..], it.type_ann.as_deref()),
            js::TsTypeElement::TsSetterSignature(it) => {
                (MethodKind::Setter, None, std::slice::from_ref(&it.param), None)
            }
            _ => return DeclKind::Refused,
        };
        DeclKind::Method { function: self.signature(element.span(), end(key.span), type_params, params, result), kind }
    }
}

/// The key of a member that has one, and whether it is computed.
fn signature_key(element: &js::TsTypeElement) -> Option<(&js::Expr, bool)> {
    match element {
        js::TsTypeElement::TsPropertySignature(it) => Some((&it.key, it.computed)),
        js::TsTypeElement::TsMethodSignature(it) => Some((&it.key, it.computed)),
        js::TsTypeElement::TsGetterSignature(it) => Some((&it.key, it.computed)),
        js::TsTypeElement::TsSetterSignature(it) => Some((&it.key, it.computed)),
        _ => None,
    }
}

fn member_modifiers(member: &js::ClassMember) -> Modifiers {
    const PRIVATE: Option<js::Accessibility> = Some(js::Accessibility::Private);
    match member {
        js::ClassMember::Constructor(it) => modifiers(it.accessibility, false, false, false),
        js::ClassMember::Method(it) => modifiers(it.accessibility, it.is_static, it.is_abstract, false),
        js::ClassMember::PrivateMethod(it) => modifiers(PRIVATE, it.is_static, it.is_abstract, false),
        js::ClassMember::ClassProp(it) => Modifiers {
            is_declared: it.declare,
            ..modifiers(it.accessibility, it.is_static, it.is_abstract, it.readonly)
        },
        js::ClassMember::PrivateProp(it) => modifiers(PRIVATE, it.is_static, false, it.readonly),
        _ => Modifiers::default(),
    }
}

fn modifiers(access: Option<js::Accessibility>, is_static: bool, is_abstract: bool, is_readonly: bool) -> Modifiers {
    let visibility = match access {
        None | Some(js::Accessibility::Public) => Visibility::Public,
        Some(js::Accessibility::Protected) => Visibility::Protected,
        Some(js::Accessibility::Private) => Visibility::Private,
    };
    Modifiers { is_static, is_abstract, is_readonly, visibility, ..Modifiers::default() }
}

/// Whether `member` is a signature of the method or constructor that follows it.
fn is_overload(member: &js::ClassMember, next: &js::ClassMember) -> bool {
    match (member, next) {
        (js::ClassMember::Constructor(a), js::ClassMember::Constructor(_)) => a.body.is_none(),
        (js::ClassMember::Method(a), js::ClassMember::Method(b)) => {
            let is_same_name = a.key.as_ident().zip(b.key.as_ident()).is_some_and(|(a, b)| a.sym == b.sym);
            a.function.body.is_none() && is_same_name && (a.kind, a.is_static) == (b.kind, b.is_static)
        }
        (js::ClassMember::PrivateMethod(a), js::ClassMember::PrivateMethod(b)) => {
            a.function.body.is_none() && a.key.name == b.key.name && a.kind == b.kind
        }
        _ => false,
    }
}
