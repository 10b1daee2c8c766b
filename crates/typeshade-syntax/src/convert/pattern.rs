//! The patterns of local declarations.

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Rule, TextRange};

use super::Converter;
use crate::ast::{Name, Pattern, PatternId, PatternKind};

impl Converter<'_> {
    pub(super) fn alloc_pattern(&mut self, kind: PatternKind, range: TextRange) -> PatternId {
        self.item.patterns.alloc(Pattern { kind, range })
    }

    pub(super) fn name_pattern(&mut self, ident: &js::Ident) -> PatternId {
        let Name { text, range } = self.ident(ident);
        self.alloc_pattern(PatternKind::Name(text), range)
    }

    /// Binds the names of a pattern that was reported.
    pub(super) fn refused_pattern(&mut self, pattern: &js::Pat) -> PatternId {
        self.refused_names(&bound_names(pattern), pattern.span())
    }

    pub(super) fn refused_names(&mut self, names: &[&js::Ident], span: Span) -> PatternId {
        let range = self.range(span);
        let inner = match names {
            [name] => self.name_pattern(name),
            _ => {
                let names = names.iter().map(|name| Some(self.name_pattern(name))).collect();
                self.alloc_pattern(PatternKind::Array(names), range)
            }
        };
        self.alloc_pattern(PatternKind::Refused(inner), range)
    }

    pub(super) fn pattern(&mut self, pattern: &js::Pat) -> PatternId {
        if let Some((span, message, help)) = refusal(pattern) {
            self.refuse(Rule::Unsupported, span, message, help);
            return self.refused_pattern(pattern);
        }
        let kind = match pattern {
            js::Pat::Ident(name) => return self.name_pattern(name),
            js::Pat::Array(list) => {
                PatternKind::Array(list.elems.iter().map(|it| it.as_ref().map(|it| self.pattern(it))).collect())
            }
            js::Pat::Object(object) => {
                PatternKind::Object(object.props.iter().filter_map(|it| self.entry(it)).collect())
            }
            _ => return self.refused_pattern(pattern),
        };
        self.alloc_pattern(kind, self.range(pattern.span()))
    }

    fn entry(&mut self, property: &js::ObjectPatProp) -> Option<(Name, PatternId)> {
        match property {
            js::ObjectPatProp::KeyValue(it) => Some((self.key(&it.key)?, self.pattern(&it.value))),
            js::ObjectPatProp::Assign(it) if it.value.is_some() => {
                self.refuse(Rule::Unsupported, it.span, DEFAULT.0, DEFAULT.1);
                Some((self.ident(&it.key), self.refused_names(&[&it.key], it.span)))
            }
            js::ObjectPatProp::Assign(it) => Some((self.ident(&it.key), self.name_pattern(&it.key))),
            js::ObjectPatProp::Rest(_) => None,
        }
    }
}

pub(super) const DEFAULT: (&str, &str) = ("a pattern cannot have a default", "remove it, or apply `??` afterwards");
pub(super) const REST: (&str, &str) = ("a pattern cannot have a rest element", "name each part that you need");

/// What makes a pattern refused as a whole.
fn refusal(pattern: &js::Pat) -> Option<(Span, &'static str, &'static str)> {
    match pattern {
        js::Pat::Assign(it) => Some((it.span, DEFAULT.0, DEFAULT.1)),
        js::Pat::Array(list) => {
            list.elems.iter().flatten().find(|it| it.is_rest()).map(|it| (it.span(), REST.0, REST.1))
        }
        js::Pat::Object(js::ObjectPat { type_ann: Some(ty), .. }) => {
            Some((ty.type_ann.span(), "an object pattern takes no type", "remove the annotation"))
        }
        js::Pat::Object(object) => object.props.iter().find_map(|property| match property {
            js::ObjectPatProp::Rest(rest) => Some((rest.span, REST.0, REST.1)),
            js::ObjectPatProp::KeyValue(it) if it.key.is_computed() || it.key.is_big_int() => {
                Some((it.key.span(), "a pattern cannot have a computed key", "write the name of the field"))
            }
            _ => None,
        }),
        _ => None,
    }
}

pub(super) fn annotation(pattern: &js::Pat) -> Option<&js::TsTypeAnn> {
    match pattern {
        js::Pat::Ident(it) => it.type_ann.as_deref(),
        js::Pat::Array(it) => it.type_ann.as_deref(),
        js::Pat::Object(it) => it.type_ann.as_deref(),
        js::Pat::Rest(it) => it.type_ann.as_deref(),
        _ => None,
    }
}

pub(super) fn bound_names(pattern: &js::Pat) -> Vec<&js::Ident> {
    match pattern {
        js::Pat::Ident(name) => vec![name],
        js::Pat::Array(list) => list.elems.iter().flatten().flat_map(bound_names).collect(),
        js::Pat::Rest(rest) => bound_names(&rest.arg),
        js::Pat::Assign(it) => bound_names(&it.left),
        js::Pat::Object(object) => (object.props.iter())
            .flat_map(|property| match property {
                js::ObjectPatProp::KeyValue(it) => bound_names(&it.value),
                js::ObjectPatProp::Assign(it) => vec![&it.key.id],
                js::ObjectPatProp::Rest(rest) => bound_names(&rest.arg),
            })
            .collect(),
        js::Pat::Invalid(_) | js::Pat::Expr(_) => Vec::new(),
    }
}
