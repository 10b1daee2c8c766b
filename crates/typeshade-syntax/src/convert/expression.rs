//! Expressions.

use smol_str::{SmolStr, ToSmolStr};
use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::Rule;

use super::function::FunctionNode;
use super::pattern::{DEFAULT, REST};
use super::{Converter, string_value};
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, Name, Number, Property, UnaryOp};

/// A rule, a message and a help.
type Refusal = (Rule, &'static str, &'static str);

const SPREAD_ARGUMENT: Refusal = (Rule::HostStatement, "arguments cannot be spread", "pass each one by itself");
const NO_TYPE_TAGS: &str = "types are fixed at compile time; keep the kind of a value in a field";

impl Converter<'_> {
    #[inline]
    fn alloc_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let range = self.range(span);
        self.item.exprs.alloc(Expr { kind, range })
    }

    pub(super) fn missing(&mut self, span: Span) -> ExprId {
        self.alloc_expr(ExprKind::Missing, span)
    }

    /// Allocates what `convert` gives, or reports why it gives nothing.
    #[inline]
    fn node(&mut self, span: Span, convert: impl FnOnce(&mut Self) -> Result<ExprKind, Refusal>) -> ExprId {
        let kind = match self.nested(&span, convert) {
            Some(Ok(kind)) => kind,
            Some(Err((rule, message, help))) => {
                self.refuse(rule, span, message, help);
                ExprKind::Missing
            }
            None => ExprKind::Missing,
        };
        self.alloc_expr(kind, span)
    }

    pub(super) fn expr(&mut self, expr: &js::Expr) -> ExprId {
        if let js::Expr::Ident(ident) = expr {
            return self.name_expr(ident);
        }
        self.node(expr.span(), |this| this.expr_kind(expr))
    }

    #[inline]
    fn name_expr(&mut self, ident: &js::Ident) -> ExprId {
        let Name { text, range } = self.ident(ident);
        let kind = if text.is_empty() { ExprKind::Missing } else { ExprKind::Name(text) };
        self.item.exprs.alloc(Expr { kind, range })
    }

    fn expr_kind(&mut self, expr: &js::Expr) -> Result<ExprKind, Refusal> {
        Ok(match expr {
            js::Expr::Lit(js::Lit::Num(it)) => ExprKind::Number(number(it)),
            js::Expr::Lit(js::Lit::Bool(it)) => ExprKind::Bool(it.value),
            js::Expr::Lit(js::Lit::Str(it)) => ExprKind::String(string_value(it)),
            js::Expr::Lit(js::Lit::Null(_)) => ExprKind::Null,
            js::Expr::Tpl(it) if it.exprs.is_empty() => ExprKind::String(template_text(&it.quasis)),
            js::Expr::This(_) => ExprKind::This,
            js::Expr::Paren(it) => ExprKind::Paren(self.expr(&it.expr)),
            js::Expr::Member(it) => self.member(it, false),
            js::Expr::SuperProp(it) => self.super_member(it),
            js::Expr::OptChain(it) => self.optional_chain(it)?,
            js::Expr::Call(it) => self.call(it)?,
            js::Expr::New(it) => {
                let args = unspread(it.args.as_deref().unwrap_or_default())?;
                let (callee, type_args) = (self.expr(&it.callee), self.type_args(it.type_args.as_deref()));
                ExprKind::New { callee, type_args, args: args.map(|arg| self.expr(arg)).collect() }
            }
            js::Expr::Unary(it) => ExprKind::Unary { op: unary_op(it.op)?, operand: self.expr(&it.arg) },
            js::Expr::Bin(it) => {
                ExprKind::Binary { op: binary_op(it.op)?, left: self.expr(&it.left), right: self.expr(&it.right) }
            }
            js::Expr::Update(it) => {
                let op = if it.op == js::UpdateOp::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract };
                ExprKind::Step { op, target: self.expr(&it.arg) }
            }
            js::Expr::Cond(it) => ExprKind::Conditional {
                condition: self.expr(&it.test),
                then: self.expr(&it.cons),
                otherwise: self.expr(&it.alt),
            },
            js::Expr::Assign(it) => self.assignment(it)?,
            js::Expr::Seq(it) => ExprKind::Sequence(it.exprs.iter().map(|part| self.expr(part)).collect()),
            js::Expr::Array(it) => self.list(it)?,
            js::Expr::Object(it) => self.object(it)?,
            js::Expr::Fn(_) | js::Expr::Arrow(_) => match FunctionNode::of(expr) {
                Some(node) if !self.refuse_coroutine(node) => ExprKind::Function(self.function(node)),
                _ => ExprKind::Missing,
            },
            js::Expr::TsAs(js::TsAsExpr { expr, type_ann, .. })
            | js::Expr::TsSatisfies(js::TsSatisfiesExpr { expr, type_ann, .. })
            | js::Expr::TsTypeAssertion(js::TsTypeAssertion { expr, type_ann, .. }) => {
                ExprKind::Claim { value: self.expr(expr), ty: Some(self.ty(type_ann)) }
            }
            js::Expr::TsConstAssertion(it) => ExprKind::Claim { value: self.expr(&it.expr), ty: None },
            js::Expr::TsNonNull(it) => ExprKind::NonNull(self.expr(&it.expr)),
            js::Expr::Class(it) => {
                self.refuse_class_expression(it.class.span);
                ExprKind::Missing
            }
            js::Expr::Invalid(it) if self.is_broken(self.range(it.span)) => ExprKind::Missing,
            _ => return Err(refusal(expr)),
        })
    }

    fn member(&mut self, member: &js::MemberExpr, is_optional: bool) -> ExprKind {
        let object = self.expr(&member.obj);
        let name = match &member.prop {
            js::MemberProp::Ident(name) => self.name(&name.sym, name.span),
            js::MemberProp::PrivateName(name) => self.private_name(name),
            js::MemberProp::Computed(it) => return ExprKind::Index { object, index: self.expr(&it.expr), is_optional },
        };
        ExprKind::Member { object, name, is_optional }
    }

    fn super_member(&mut self, member: &js::SuperPropExpr) -> ExprKind {
        let object = self.alloc_expr(ExprKind::Super, member.obj.span);
        match &member.prop {
            js::SuperProp::Ident(it) => {
                ExprKind::Member { object, name: self.name(&it.sym, it.span), is_optional: false }
            }
            js::SuperProp::Computed(it) => ExprKind::Index { object, index: self.expr(&it.expr), is_optional: false },
        }
    }

    fn optional_chain(&mut self, chain: &js::OptChainExpr) -> Result<ExprKind, Refusal> {
        match &*chain.base {
            js::OptChainBase::Member(member) => Ok(self.member(member, chain.optional)),
            js::OptChainBase::Call(_) => {
                Err((Rule::Unsupported, "a call cannot be part of a `?.` chain", "test the value with `if`, then call"))
            }
        }
    }

    fn call(&mut self, call: &js::CallExpr) -> Result<ExprKind, Refusal> {
        if let Some(callee) = self.special_callee(call) {
            self.refuse_special_call(callee, call);
            return Ok(ExprKind::Missing);
        }
        let args = unspread(&call.args)?;
        let callee = match &call.callee {
            js::Callee::Expr(callee) => self.expr(callee),
            js::Callee::Super(it) => self.alloc_expr(ExprKind::Super, it.span),
            js::Callee::Import(_) => {
                self.refuse_dynamic_import("import", call.span);
                return Ok(ExprKind::Missing);
            }
        };
        let type_args = self.type_args(call.type_args.as_deref());
        Ok(ExprKind::Call { callee, type_args, args: args.map(|arg| self.expr(arg)).collect() })
    }

    /// An argument of a decorator.
    pub(super) fn argument(&mut self, argument: &js::ExprOrSpread) -> ExprId {
        match argument.spread {
            Some(_) => self.node(argument.span(), |_| Err(SPREAD_ARGUMENT)),
            None => self.expr(&argument.expr),
        }
    }

    fn list(&mut self, list: &js::ArrayLit) -> Result<ExprKind, Refusal> {
        if let [Some(js::ExprOrSpread { spread: Some(_), expr })] = &list.elems[..] {
            return Ok(ExprKind::SpreadList(self.expr(expr)));
        }
        if list.elems.iter().flatten().any(|element| element.spread.is_some()) {
            let help = "list each element, or copy with `[...xs]` and assign to the copy";
            return Err((Rule::HostStatement, "a spread cannot stand beside other elements", help));
        }
        if list.elems.iter().any(Option::is_none) {
            return Err((Rule::Unsupported, "a list cannot have a hole", "write a value between each two commas"));
        }
        Ok(ExprKind::List(list.elems.iter().flatten().map(|element| self.expr(&element.expr)).collect()))
    }

    fn object(&mut self, object: &js::ObjectLit) -> Result<ExprKind, Refusal> {
        let is_field =
            |prop: &js::Prop| prop.is_shorthand() || prop.as_key_value().is_some_and(|it| !it.key.is_big_int());
        if !object.props.iter().filter_map(|it| it.as_prop()).all(|prop| is_field(prop)) {
            let help = "write `name: value` for each field; methods and accessors belong in a class";
            return Err((Rule::Unsupported, "an object literal can only hold fields", help));
        }
        Ok(ExprKind::Object(object.props.iter().filter_map(|it| self.property(it)).collect()))
    }

    fn property(&mut self, property: &js::PropOrSpread) -> Option<Property> {
        let property = match property {
            js::PropOrSpread::Spread(it) => return Some(Property::Spread(self.expr(&it.expr))),
            js::PropOrSpread::Prop(property) => &**property,
        };
        Some(match property {
            js::Prop::Shorthand(name) => Property::Named { key: self.ident(name), value: self.name_expr(name) },
            js::Prop::KeyValue(js::KeyValueProp { key: js::PropName::Computed(key), value }) => {
                Property::Computed { key: self.expr(&key.expr), value: self.expr(value) }
            }
            js::Prop::KeyValue(it) => Property::Named { key: self.key(&it.key)?, value: self.expr(&it.value) },
            _ => return None,
        })
    }

    /// A key that is not computed.
    pub(super) fn key(&self, key: &js::PropName) -> Option<Name> {
        match key {
            js::PropName::Ident(name) => Some(self.name(&name.sym, name.span)),
            js::PropName::Str(string) => Some(self.string_name(string)),
            js::PropName::Num(it) => Some(Name { text: it.value.to_smolstr(), range: self.range(it.span) }),
            js::PropName::Computed(_) | js::PropName::BigInt(_) => None,
        }
    }

    fn assignment(&mut self, assignment: &js::AssignExpr) -> Result<ExprKind, Refusal> {
        let op = match assignment.op {
            js::AssignOp::ExpAssign => return Err((Rule::Unsupported, "`**=` is not supported", "write `a = a ** b`")),
            js::AssignOp::AndAssign => return Err((Rule::Unsupported, "`&&=` is not supported", "write `a = a && b`")),
            js::AssignOp::OrAssign => return Err((Rule::Unsupported, "`||=` is not supported", "write `a = a || b`")),
            other => other.to_update().map(binary_op).transpose()?,
        };
        let target = match &assignment.left {
            js::AssignTarget::Simple(js::SimpleAssignTarget::Ident(name)) => self.name_expr(name),
            js::AssignTarget::Simple(js::SimpleAssignTarget::Member(it)) => {
                self.node(it.span, |this| Ok(this.member(it, false)))
            }
            js::AssignTarget::Simple(rare) => self.expr(&Box::<js::Expr>::from(rare.clone())),
            js::AssignTarget::Pat(pattern) => {
                let pattern = js::Pat::from(pattern.clone());
                check_target(&pattern)?;
                self.target(&pattern)
            }
        };
        Ok(ExprKind::Assign { op, target, value: self.expr(&assignment.right) })
    }

    fn target(&mut self, pattern: &js::Pat) -> ExprId {
        match pattern {
            js::Pat::Ident(name) => self.name_expr(name),
            js::Pat::Expr(expr) => self.expr(expr),
            js::Pat::Array(list) => self.node(list.span, |this| {
                let mut place = list.span.shrink_to_lo();
                let targets = list.elems.iter().map(|element| match element {
                    Some(element) => {
                        place = element.span().shrink_to_hi();
                        this.target(element)
                    }
                    None => this.alloc_expr(ExprKind::Hole, place),
                });
                Ok(ExprKind::List(targets.collect()))
            }),
            _ => self.missing(pattern.span()),
        }
    }
}

fn check_target(pattern: &js::Pat) -> Result<(), Refusal> {
    match pattern {
        js::Pat::Array(list) => list.elems.iter().flatten().try_for_each(check_target),
        js::Pat::Object(_) => {
            Err((Rule::Unsupported, "an object pattern cannot be assigned", "assign each field by itself"))
        }
        js::Pat::Assign(_) => Err((Rule::Unsupported, DEFAULT.0, DEFAULT.1)),
        js::Pat::Rest(_) => Err((Rule::Unsupported, REST.0, REST.1)),
        _ => Ok(()),
    }
}

fn unspread(args: &[js::ExprOrSpread]) -> Result<impl Iterator<Item = &js::Expr>, Refusal> {
    if args.iter().any(|arg| arg.spread.is_some()) {
        Err(SPREAD_ARGUMENT)
    } else {
        Ok(args.iter().map(|arg| &*arg.expr))
    }
}

pub(super) fn number(literal: &js::Number) -> Number {
    let raw = literal.raw.as_deref().unwrap_or_default().as_bytes();
    let is_hexadecimal = matches!(raw.get(1), Some(b'x' | b'X'));
    Number { value: literal.value, is_float: !is_hexadecimal && raw.iter().any(|it| matches!(it, b'.' | b'e' | b'E')) }
}

pub(super) fn template_text(parts: &[js::TplElement]) -> SmolStr {
    let text = parts.first().and_then(|part| part.cooked.as_ref());
    text.map(|text| SmolStr::new(text.to_string_lossy())).unwrap_or_default()
}

fn refusal(expr: &js::Expr) -> Refusal {
    match expr {
        js::Expr::Tpl(_) | js::Expr::TaggedTpl(_) => (
            Rule::HostStatement,
            "building a string needs a JavaScript runtime",
            "pass the text and the values separately: `console.log(\"x is\", x)`",
        ),
        js::Expr::Await(_) => (Rule::HostStatement, "`await` needs a JavaScript runtime", "remove it"),
        js::Expr::Yield(_) => (Rule::HostStatement, "`yield` needs a JavaScript runtime", "return the result"),
        js::Expr::MetaProp(_) => {
            (Rule::HostStatement, "this needs a JavaScript runtime", "pass the value in from the host")
        }
        js::Expr::Lit(js::Lit::BigInt(_)) => (Rule::Unsupported, "there are no big integers", "remove the `n`"),
        js::Expr::Lit(js::Lit::Regex(_)) => {
            (Rule::Unsupported, "there are no regular expressions", "work with text on the host")
        }
        js::Expr::TsInstantiation(_) => {
            (Rule::Unsupported, "type arguments must be followed by a call", "add the arguments in parentheses")
        }
        _ => (Rule::Unsupported, "this is not a value", "write a name, a literal or a call"),
    }
}

fn unary_op(op: js::UnaryOp) -> Result<UnaryOp, Refusal> {
    match op {
        js::UnaryOp::Minus => Ok(UnaryOp::Negate),
        js::UnaryOp::Plus => Ok(UnaryOp::Plus),
        js::UnaryOp::Bang => Ok(UnaryOp::Not),
        js::UnaryOp::Tilde => Ok(UnaryOp::Complement),
        js::UnaryOp::TypeOf => {
            let help = "types are fixed at compile time; test an optional with `=== undefined`";
            Err((Rule::Unsupported, "`typeof` is not supported", help))
        }
        js::UnaryOp::Void => {
            Err((Rule::Unsupported, "the `void` operator is not supported", "write `undefined`, or the call alone"))
        }
        js::UnaryOp::Delete => {
            Err((Rule::Unsupported, "`delete` is not supported", "make the field optional, and assign `undefined`"))
        }
    }
}

fn binary_op(op: js::BinaryOp) -> Result<BinaryOp, Refusal> {
    Ok(match op {
        js::BinaryOp::Add => BinaryOp::Add,
        js::BinaryOp::Sub => BinaryOp::Subtract,
        js::BinaryOp::Mul => BinaryOp::Multiply,
        js::BinaryOp::Div => BinaryOp::Divide,
        js::BinaryOp::Mod => BinaryOp::Remainder,
        js::BinaryOp::Exp => BinaryOp::Power,
        js::BinaryOp::BitAnd => BinaryOp::BitAnd,
        js::BinaryOp::BitOr => BinaryOp::BitOr,
        js::BinaryOp::BitXor => BinaryOp::BitXor,
        js::BinaryOp::LShift => BinaryOp::ShiftLeft,
        js::BinaryOp::RShift => BinaryOp::ShiftRight,
        js::BinaryOp::Lt => BinaryOp::Less,
        js::BinaryOp::LtEq => BinaryOp::LessEqual,
        js::BinaryOp::Gt => BinaryOp::Greater,
        js::BinaryOp::GtEq => BinaryOp::GreaterEqual,
        js::BinaryOp::EqEqEq => BinaryOp::Equal,
        js::BinaryOp::NotEqEq => BinaryOp::NotEqual,
        js::BinaryOp::EqEq => BinaryOp::LooseEqual,
        js::BinaryOp::NotEq => BinaryOp::LooseNotEqual,
        js::BinaryOp::LogicalAnd => BinaryOp::And,
        js::BinaryOp::LogicalOr => BinaryOp::Or,
        js::BinaryOp::NullishCoalescing => BinaryOp::Coalesce,
        js::BinaryOp::ZeroFillRShift => BinaryOp::LogicalShift,
        js::BinaryOp::In => return Err((Rule::Unsupported, "`in` is not supported", NO_TYPE_TAGS)),
        js::BinaryOp::InstanceOf => return Err((Rule::Unsupported, "`instanceof` is not supported", NO_TYPE_TAGS)),
    })
}
