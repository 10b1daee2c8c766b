//! Functions of every form, and their parameters.

use std::borrow::Cow;

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Rule, TextRange};

use super::pattern::annotation;
use super::{Converter, end, start};
use crate::ast::{Function, FunctionBody, FunctionId, Name, Param, PatternKind, TypeId, TypeKind};

/// One view of swc's three kinds of function.
#[derive(Clone, Copy)]
pub(super) enum FunctionNode<'a> {
    Plain { function: &'a js::Function, after_name: u32 },
    Arrow(&'a js::ArrowExpr),
    Constructor(&'a js::Constructor),
}

pub(super) struct ParamNode<'a> {
    pub pattern: Cow<'a, js::Pat>,
    decorators: &'a [js::Decorator],
    span: Span,
}

impl<'a> ParamNode<'a> {
    fn plain(param: &'a js::Param) -> Self {
        Self { pattern: Cow::Borrowed(&param.pat), decorators: &param.decorators, span: param.span }
    }

    fn of_constructor(param: &'a js::ParamOrTsParamProp) -> Self {
        let property = match param {
            js::ParamOrTsParamProp::Param(param) => return Self::plain(param),
            js::ParamOrTsParamProp::TsParamProp(property) => property,
        };
        let pattern = Cow::Owned(match &property.param {
            js::TsParamPropParam::Ident(name) => js::Pat::Ident(name.clone()),
            js::TsParamPropParam::Assign(with_default) => js::Pat::Assign(with_default.clone()),
        });
        Self { pattern, decorators: &property.decorators, span: property.span }
    }
}

impl<'a> FunctionNode<'a> {
    pub fn of(expr: &'a js::Expr) -> Option<Self> {
        match expr.unwrap_parens() {
            js::Expr::Arrow(arrow) => Some(Self::Arrow(arrow)),
            js::Expr::Fn(it) => {
                let after_name = it.ident.as_ref().map_or(start(it.function.span), |name| end(name.span));
                Some(Self::Plain { function: &it.function, after_name })
            }
            _ => None,
        }
    }

    pub fn declared(decl: &'a js::FnDecl) -> Self {
        Self::Plain { function: &decl.function, after_name: end(decl.ident.span) }
    }

    fn span(self) -> Span {
        match self {
            Self::Plain { function, .. } => function.span,
            Self::Arrow(arrow) => arrow.span,
            Self::Constructor(constructor) => constructor.span,
        }
    }

    fn after_name(self) -> u32 {
        match self {
            Self::Plain { after_name, .. } => after_name,
            Self::Arrow(arrow) => start(arrow.span),
            Self::Constructor(constructor) => end(constructor.key.span()),
        }
    }

    pub fn type_params(self) -> Option<&'a js::TsTypeParamDecl> {
        match self {
            Self::Plain { function, .. } => function.type_params.as_deref(),
            Self::Arrow(arrow) => arrow.type_params.as_deref(),
            Self::Constructor(_) => None,
        }
    }

    fn this_param(self) -> Option<&'a js::TsThisParam> {
        match self {
            Self::Plain { function, .. } => function.this_param.as_deref(),
            _ => None,
        }
    }

    pub fn params(self) -> Vec<ParamNode<'a>> {
        match self {
            Self::Plain { function, .. } => function.params.iter().map(ParamNode::plain).collect(),
            Self::Arrow(arrow) => (arrow.params.iter())
                .map(|pattern| ParamNode { pattern: Cow::Borrowed(pattern), decorators: &[], span: pattern.span() })
                .collect(),
            Self::Constructor(constructor) => constructor.params.iter().map(ParamNode::of_constructor).collect(),
        }
    }

    fn result(self) -> Option<&'a js::TsTypeAnn> {
        match self {
            Self::Plain { function, .. } => function.return_type.as_deref(),
            Self::Arrow(arrow) => arrow.return_type.as_deref(),
            Self::Constructor(_) => None,
        }
    }

    fn block(self) -> Option<&'a js::FunctionBody> {
        match self {
            Self::Plain { function, .. } => function.body.as_ref(),
            Self::Arrow(arrow) => match &*arrow.body {
                js::ArrowFunctionBody::FunctionBody(block) => Some(block),
                js::ArrowFunctionBody::Expr(_) => None,
            },
            Self::Constructor(constructor) => constructor.body.as_ref(),
        }
    }

    pub fn statements(self) -> &'a [js::Stmt] {
        self.block().map_or(&[], |block| &block.stmts)
    }

    pub fn expression_body(self) -> Option<&'a js::Expr> {
        match self {
            Self::Arrow(arrow) => arrow.body.as_expr().map(|body| &**body),
            _ => None,
        }
    }

    pub fn has_body(self) -> bool {
        matches!(self, Self::Arrow(_)) || self.block().is_some()
    }

    /// For a function that can be suspended, what it is, for a message.
    pub fn coroutine(self) -> Option<&'static str> {
        match self {
            Self::Plain { function, .. } if function.is_generator => Some("a generator"),
            Self::Plain { function, .. } if function.is_async => Some("`async`"),
            Self::Arrow(arrow) if arrow.is_async => Some("`async`"),
            _ => None,
        }
    }
}

pub(super) fn is_signature(decl: &js::FnDecl) -> bool {
    decl.function.body.is_none() && !decl.declare
}

/// Whether `decl` is a signature of the function that follows it.
pub(super) fn is_overload(decl: Option<&js::FnDecl>, next: Option<&js::FnDecl>) -> bool {
    decl.zip(next).is_some_and(|(decl, next)| is_signature(decl) && decl.ident.sym == next.ident.sym)
}

impl Converter<'_> {
    pub(super) fn refuse_coroutine(&mut self, node: FunctionNode<'_>) -> bool {
        let Some(what) = node.coroutine() else { return false };
        let message = format!("a function cannot be {what}, which needs a JavaScript runtime");
        self.refuse(Rule::HostStatement, node.span(), message, "make it a plain function that returns its result");
        true
    }

    pub(super) fn refuse_bodiless(&mut self, name: Name) {
        let help = "add a body; overload signatures stand directly above their implementation";
        self.report(Rule::FunctionShape, name.range, format!("`{}` has no body", name.text), help);
    }

    /// Reports a variable that cannot hold the function that initializes it.
    pub(super) fn refuse_function_holder(&mut self, variable: &js::VarDeclarator, is_const: bool) -> bool {
        let (message, help) = match annotation(&variable.name) {
            _ if !is_const => ("only a `const` can hold a function", "write `const`"),
            Some(_) => ("a `const` that holds a function takes no type", "write the types on the function itself"),
            None => return false,
        };
        self.refuse(Rule::FunctionShape, variable.span, message, help);
        true
    }

    pub(super) fn function(&mut self, node: FunctionNode<'_>) -> FunctionId {
        let type_params = self.type_params(node.type_params());
        let nodes = node.params();
        let after_name = node.type_params().map_or(node.after_name(), |it| end(it.span));
        let is_bare =
            matches!(node, FunctionNode::Arrow(_)) && nodes.first().is_some_and(|it| start(it.span) == after_name);
        let mut after = node.this_param().map_or(after_name, |this| end(this.span));
        // An arrow whose body is begun has all its parameters, and a call may give them their types.
        let is_whole = matches!(node, FunctionNode::Arrow(arrow) if !self.range(arrow.body.span()).is_empty());
        let params: Vec<Param> = nodes.iter().map(|param| self.param(param, &mut after, is_whole)).collect();
        let params_range = if is_bare { params[0].range } else { self.parentheses(after_name, after) };
        let this_constructs = node.this_param().and_then(|this| self.constructed_type(this));
        let result = self.annotation(node.result());
        let body = match (node.block(), node.expression_body()) {
            (Some(block), _) => FunctionBody::Block(self.block(block.span, &block.stmts)),
            (_, Some(expr)) => FunctionBody::Expr(self.expr(expr)),
            _ => FunctionBody::None,
        };
        let range = self.range(node.span());
        // A repair in the signature may have lost a parameter, which the body then seems not to declare.
        if self.is_broken(params_range) {
            self.item.broken.push(range);
        }
        self.item.functions.alloc(Function { range, type_params, params, params_range, this_constructs, result, body })
    }

    /// From the first `(` after one offset to the first `)` after another.
    fn parentheses(&self, before_open: u32, before_close: u32) -> TextRange {
        let open = self.find_token(before_open, "(").map_or(before_open, |it| it.start);
        let close = self.find_token(before_close.max(open), ")").map_or(open, |it| it.end);
        TextRange::new(self.offset(open), self.offset(close))
    }

    fn constructed_type(&mut self, this: &js::TsThisParam) -> Option<TypeId> {
        let result = match &*this.type_ann.as_ref()?.type_ann {
            js::TsType::TsTypeLit(object) => {
                object.members.iter().find_map(|it| it.as_ts_construct_signature_decl())?.type_ann.as_ref()?
            }
            other => &other.as_ts_fn_or_constructor_type()?.as_ts_constructor_type()?.type_ann,
        };
        self.annotation(Some(result))
    }

    /// Converts the parameter that follows the offset `after`, and moves that past it.
    fn param(&mut self, node: &ParamNode<'_>, after: &mut u32, is_whole: bool) -> Param {
        let (target, default) = match &*node.pattern {
            js::Pat::Assign(it) => (&*it.left, Some(&*it.right)),
            other => (other, None),
        };
        let ends = [Some(node.span), annotation(target).map(|it| it.span), default.map(|it| it.span())];
        let span = node.span.with_hi(ends.into_iter().flatten().map(|it| it.hi).max().unwrap_or(node.span.hi));
        let range = self.decorated_range(*after, span);
        let decorators = self.decorators(*after, start(target.span()), node.decorators);
        *after = end(span);
        let js::Pat::Ident(name) = target else {
            let (message, help) = match target {
                js::Pat::Rest(_) => ("a function cannot have a rest parameter", "take an `array<T, N>` instead"),
                _ => ("a parameter cannot be a pattern", "name the parameter, and destructure it in the body"),
            };
            self.refuse(Rule::FunctionShape, span, message, help);
            let (pattern, ty) = (self.refused_pattern(target), Some(self.missing_type(span)));
            return Param { pattern, range, decorators, ty, default: None, is_optional: target.is_rest() };
        };
        let pattern = self.name_pattern(name);
        let is_unfinished = name.type_ann.is_none() && !is_whole && self.is_broken(range);
        let ty = if is_unfinished { Some(self.missing_type(span)) } else { self.annotation(name.type_ann.as_deref()) };
        Param { pattern, range, decorators, ty, default: default.map(|it| self.expr(it)), is_optional: name.optional }
    }

    /// A function type, or a method of an interface. Nothing in it is reported, since it may never be used.
    pub(super) fn signature(
        &mut self,
        span: Span,
        after_name: u32,
        type_params: Option<&js::TsTypeParamDecl>,
        params: &[js::TsFnParam],
        result: Option<&js::TsTypeAnn>,
    ) -> FunctionId {
        let after_name = type_params.map_or(after_name, |it| end(it.span));
        let mut after = after_name;
        let type_params = self.type_params(type_params);
        let params = params.iter().filter(|param| param.as_ident().is_none_or(|name| name.sym != "this"));
        let params = params.map(|param| self.signature_param(param, &mut after)).collect();
        let function = Function {
            range: self.range(span),
            type_params,
            params,
            params_range: self.parentheses(after_name, after),
            this_constructs: None,
            result: self.annotation(result),
            body: FunctionBody::None,
        };
        self.item.functions.alloc(function)
    }

    fn signature_param(&mut self, param: &js::TsFnParam, after: &mut u32) -> Param {
        let range = self.range(param.span());
        let decorators = self.decorators(*after, start(param.span()), &[]);
        *after = end(param.span());
        let (pattern, ty, is_optional) = match param {
            js::TsFnParam::Ident(name) => {
                (self.name_pattern(name), self.annotation(name.type_ann.as_deref()), name.optional)
            }
            _ => {
                let what = if param.is_rest() { "a rest parameter" } else { "a pattern parameter" };
                let pattern = self.alloc_pattern(PatternKind::Object(Vec::new()), range);
                (pattern, Some(self.alloc_type(TypeKind::Other(what), range)), false)
            }
        };
        Param { pattern, range, decorators, ty, default: None, is_optional }
    }
}
