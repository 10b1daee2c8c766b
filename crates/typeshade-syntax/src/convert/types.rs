//! Types. None is reported here, since an unused `interface` or `type` may hold anything.

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::TextRange;

use super::expression::{number, template_text};
use super::{Converter, start, string_value};
use crate::ast::{Name, TypeExpr, TypeId, TypeKind, TypeParam};
use crate::swc;

impl Converter<'_> {
    pub(super) fn alloc_type(&mut self, kind: TypeKind, range: TextRange) -> TypeId {
        self.item.types.alloc(TypeExpr { kind, range })
    }

    pub(super) fn missing_type(&mut self, after: Span) -> TypeId {
        self.alloc_type(TypeKind::Missing, self.range(after.shrink_to_hi()))
    }

    pub(super) fn annotation(&mut self, annotation: Option<&js::TsTypeAnn>) -> Option<TypeId> {
        annotation.map(|it| self.ty(&it.type_ann))
    }

    pub(super) fn type_args(&mut self, args: Option<&js::TsTypeParamInstantiation>) -> Box<[TypeId]> {
        args.map(|args| self.types(&args.params)).unwrap_or_default()
    }

    fn types(&mut self, types: &[Box<js::TsType>]) -> Box<[TypeId]> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    pub(super) fn type_params(&mut self, params: Option<&js::TsTypeParamDecl>) -> Vec<TypeParam> {
        let convert = |param: &js::TsTypeParam| TypeParam {
            name: self.ident(&param.name),
            constraint: param.constraint.as_ref().map(|ty| self.ty(ty)),
            default: param.default.as_ref().map(|ty| self.ty(ty)),
        };
        params.map(|it| it.params.iter().map(convert).collect()).unwrap_or_default()
    }

    /// A type after `implements`, which swc reads as an expression.
    pub(super) fn contract(&mut self, contract: &js::TsExprWithTypeArgs) -> TypeId {
        let (mut segments, mut expr) = (Vec::new(), &*contract.expr);
        while let js::Expr::Member(js::MemberExpr { obj, prop: js::MemberProp::Ident(name), .. }) = expr {
            segments.push(self.name(&name.sym, name.span));
            expr = obj;
        }
        let kind = match expr {
            js::Expr::Ident(first) => self.reference(first, segments, contract.type_args.as_deref()),
            _ => TypeKind::Other("an expression"),
        };
        self.alloc_type(kind, self.range(contract.span))
    }

    pub(super) fn ty(&mut self, mut ty: &js::TsType) -> TypeId {
        loop {
            ty = match ty {
                js::TsType::TsParenthesizedType(it) => &it.type_ann,
                js::TsType::TsTypeOperator(it) if it.op == js::TsTypeOperatorOp::ReadOnly => {
                    if it.type_ann.is_ts_array_type() {
                        break;
                    }
                    &it.type_ann
                }
                js::TsType::TsUnionOrIntersectionType(js::TsUnionOrIntersectionType::TsUnionType(it))
                    if it.types.len() == 1 =>
                {
                    &it.types[0]
                }
                _ => break,
            };
        }
        let kind = self.nested(ty, |this| this.type_kind(ty)).unwrap_or(TypeKind::Missing);
        self.alloc_type(kind, self.range(ty.span()))
    }

    fn type_kind(&mut self, ty: &js::TsType) -> TypeKind {
        match ty {
            js::TsType::TsTypeRef(it) => {
                let (mut segments, mut name) = (Vec::new(), &it.type_name);
                loop {
                    match name {
                        js::TsEntityName::Ident(first) => {
                            return self.reference(first, segments, it.type_params.as_deref());
                        }
                        js::TsEntityName::TsQualifiedName(path) => {
                            segments.push(self.name(&path.right.sym, path.right.span));
                            name = &path.left;
                        }
                    }
                }
            }
            js::TsType::TsKeywordType(it) => {
                TypeKind::Name { name: swc::range(it.span).slice(self.draft.text()).into(), args: Box::default() }
            }
            js::TsType::TsThisType(_) => TypeKind::This,
            js::TsType::TsLitType(it) => match &it.lit {
                js::TsLit::Number(it) => TypeKind::Number(number(it)),
                js::TsLit::Str(it) => TypeKind::String(string_value(it)),
                js::TsLit::Bool(it) => TypeKind::Bool(it.value),
                js::TsLit::Tpl(it) if it.types.is_empty() => TypeKind::String(template_text(&it.quasis)),
                js::TsLit::Tpl(_) => TypeKind::Other("a template type"),
                js::TsLit::BigInt(_) => TypeKind::Other("a big integer"),
            },
            js::TsType::TsArrayType(it) => TypeKind::Array { element: self.ty(&it.elem_type), is_readonly: false },
            js::TsType::TsTypeOperator(it)
                if it.op == js::TsTypeOperatorOp::ReadOnly
                    && let js::TsType::TsArrayType(array) = &*it.type_ann =>
            {
                TypeKind::Array { element: self.ty(&array.elem_type), is_readonly: true }
            }
            js::TsType::TsTupleType(it) => {
                TypeKind::Tuple(it.elem_types.iter().map(|it| self.tuple_element(it)).collect())
            }
            js::TsType::TsUnionOrIntersectionType(it) => match it {
                js::TsUnionOrIntersectionType::TsUnionType(it) => TypeKind::Union(self.types(&it.types)),
                js::TsUnionOrIntersectionType::TsIntersectionType(it) => TypeKind::Intersection(self.types(&it.types)),
            },
            js::TsType::TsTypeLit(it) => {
                TypeKind::Object(it.members.iter().filter_map(|it| self.typed_key(it)).collect())
            }
            js::TsType::TsFnOrConstructorType(js::TsFnOrConstructorType::TsFnType(it)) => {
                let (type_params, result) = (it.type_params.as_deref(), Some(&*it.type_ann));
                TypeKind::Function(self.signature(it.span, start(it.span), type_params, &it.params, result))
            }
            js::TsType::TsTypeOperator(it) if it.op == js::TsTypeOperatorOp::Unique => TypeKind::UniqueSymbol,
            js::TsType::TsTypePredicate(it) if it.asserts => TypeKind::Other("an `asserts` signature"),
            js::TsType::TsTypePredicate(_) => TypeKind::Predicate,
            js::TsType::TsFnOrConstructorType(_) => TypeKind::Other("a constructor type"),
            js::TsType::TsTypeOperator(_) => TypeKind::Other("a `keyof` type"),
            js::TsType::TsTypeQuery(_) => TypeKind::Other("a `typeof` type"),
            js::TsType::TsOptionalType(_) => TypeKind::Other("an optional element"),
            js::TsType::TsRestType(_) => TypeKind::Other("a rest element"),
            js::TsType::TsConditionalType(_) | js::TsType::TsInferType(_) => TypeKind::Other("a conditional type"),
            js::TsType::TsIndexedAccessType(_) => TypeKind::Other("an indexed access type"),
            js::TsType::TsMappedType(_) => TypeKind::Other("a mapped type"),
            js::TsType::TsImportType(_) => TypeKind::Other("an `import` type"),
            js::TsType::TsParenthesizedType(it) => self.type_kind(&it.type_ann),
        }
    }

    /// `later` has the segments after the first, from the last one backwards.
    fn reference(
        &mut self,
        first: &js::Ident,
        mut later: Vec<Name>,
        args: Option<&js::TsTypeParamInstantiation>,
    ) -> TypeKind {
        let first = self.ident(first);
        if first.text.is_empty() || self.refused_types.contains(&first.text) {
            return TypeKind::Missing;
        }
        let args = self.type_args(args);
        if later.is_empty() {
            return TypeKind::Name { name: first.text, args };
        }
        later.push(first);
        later.reverse();
        TypeKind::Path { segments: later.into(), args }
    }

    fn tuple_element(&mut self, element: &js::TsTupleElement) -> TypeId {
        let what = match &element.label {
            Some(js::Pat::Rest(_)) => "a rest element",
            Some(js::Pat::Ident(label)) if label.optional => "an optional element",
            _ => return self.ty(&element.ty),
        };
        self.alloc_type(TypeKind::Other(what), self.range(element.span))
    }

    fn typed_key(&mut self, member: &js::TsTypeElement) -> Option<(Name, TypeId)> {
        let property = member.as_ts_property_signature().filter(|it| !it.computed)?;
        Some((self.ident(property.key.as_ident()?), self.annotation(property.type_ann.as_deref())?))
    }
}
