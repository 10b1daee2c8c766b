//! Converts swc's tree to ours, and reports the forms that the dialect refuses by their syntax alone.

mod call_form;
mod class;
mod declaration;
mod decorator;
mod expression;
mod function;
mod module;
mod pattern;
mod statement;
mod types;

use la_arena::Arena;
use smol_str::SmolStr;
use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Diagnostic, Rule, TextRange};

pub(crate) use self::call_form::SpecialNames;
use crate::ast::{Item, Name};
use crate::chunk::{Statement, StatementKind};
use crate::draft::Draft;
use crate::limits::MAX_DEPTH;
use crate::scanner::tokens;
use crate::{gauge, swc};

/// Converts the statements of a chunk. Also gives the special names that they call.
pub(crate) fn statements(
    draft: &Draft<'_>,
    nodes: &[js::ModuleItem],
    broken: &[TextRange],
    declared: SpecialNames,
) -> (Vec<Statement>, SpecialNames) {
    let marks = decorator::marks(draft.text());
    let mut statements = Vec::with_capacity(nodes.len());
    let mut calls = SpecialNames::default();
    let mut previous_end = 0;
    for node in nodes {
        let span = swc::range(node.span());
        let marks = decorator::marks_between(&marks, previous_end, span.end);
        previous_end = span.end;
        if matches!(node, js::ModuleItem::Stmt(js::Stmt::Empty(_))) && marks.is_empty() {
            continue;
        }
        if let Some(string) = module::string_statement(node).filter(|it| it.value == *"use typeshade") {
            let range = draft.original_range(swc::range(string.span));
            statements.push(Statement { range, kind: StatementKind::Directive });
            continue;
        }
        let start = marks.first().map_or(span.start, |&mark| mark.min(span.start));
        let range = draft.original_range(TextRange::new(start, span.end));
        let convert = |declared| {
            let mut converter = Converter::new(draft, range, marks, broken, declared);
            converter.item.roots = converter.module_item(node, start, None);
            converter.finish(!broken.is_empty())
        };
        let (mut item, called) = convert(declared);
        calls = calls | called;
        if !called.is_empty() {
            let local = called & SpecialNames::declared_inside(&item);
            if !local.is_empty() {
                item = convert(declared | local).0;
            }
        }
        let function = module::function_declaration(node);
        let is_signature = function.is_some_and(function::is_signature);
        let function = function.map(|it| SmolStr::new(&it.ident.sym));
        statements.push(Statement { range, kind: StatementKind::item(item, function, is_signature) });
    }
    (statements, calls)
}

/// Builds one item. A [`Span`] or a plain offset is a position in the draft; a [`TextRange`] is one in the item.
struct Converter<'a> {
    draft: &'a Draft<'a>,
    /// Where the item starts in the chunk.
    origin: u32,
    item: Item,
    /// The offset of each `@` that no declaration or parameter has claimed yet, in order.
    marks: &'a [u32],
    claimed_marks: Vec<bool>,
    declared: SpecialNames,
    calls: SpecialNames,
    /// Types that were declared inside a function. Their uses report nothing.
    refused_types: Vec<SmolStr>,
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Converter<'a> {
    fn new(
        draft: &'a Draft<'a>,
        range: TextRange,
        marks: &'a [u32],
        broken: &[TextRange],
        declared: SpecialNames,
    ) -> Self {
        let inside = |at: u32| at.clamp(range.start, range.end) - range.start;
        let broken = broken.iter().filter(|it| it.start <= range.end && range.start <= it.end);
        let item = Item {
            // Typical densities, so that most arenas are allocated once.
            exprs: Arena::with_capacity(range.len() as usize / 9),
            stmts: Arena::with_capacity(range.len() as usize / 32),
            decls: Arena::with_capacity(1),
            functions: Arena::with_capacity(1),
            broken: broken.map(|it| TextRange::new(inside(it.start), inside(it.end))).collect(),
            ..Item::default()
        };
        Self {
            draft,
            origin: range.start,
            item,
            marks,
            claimed_marks: vec![false; marks.len()],
            declared,
            calls: SpecialNames::default(),
            refused_types: Vec::new(),
            depth: 0,
            is_too_deep: false,
        }
    }

    fn finish(mut self, is_chunk_broken: bool) -> (Item, SpecialNames) {
        if !is_chunk_broken {
            self.report_stray_decorators();
        }
        let Item { diagnostics, broken, .. } = &mut self.item;
        if is_chunk_broken {
            // A repair is a guess, and it can push statements out of their function.
            diagnostics
                .retain(|it| it.rule != Rule::TopLevel && !broken.iter().any(|range| range.touches(it.at.start)));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.at.start);
        (self.item, self.calls)
    }

    #[inline]
    fn offset(&self, offset: u32) -> u32 {
        self.draft.original(offset).saturating_sub(self.origin)
    }

    #[inline]
    fn range(&self, span: Span) -> TextRange {
        let range = swc::range(span);
        TextRange::new(self.offset(range.start), self.offset(range.end))
    }

    /// The range of a node with the decorators that stand between `after` and it.
    fn decorated_range(&self, after: u32, span: Span) -> TextRange {
        let range = self.range(span);
        let first = decorator::marks_between(self.marks, after, start(span)).first();
        first.map_or(range, |&mark| TextRange::new(self.offset(mark), range.end))
    }

    /// swc stretches the span of some names over their types, so the length comes from the text.
    #[inline]
    fn name(&self, text: &str, span: Span) -> Name {
        let TextRange { start, end } = swc::range(span);
        let range = TextRange::new(self.offset(start), self.offset(end.min(start + text.len() as u32)));
        Name { text: if range.is_empty() { SmolStr::default() } else { SmolStr::new(text) }, range }
    }

    #[inline]
    fn ident(&self, ident: &js::Ident) -> Name {
        self.name(&ident.sym, ident.span)
    }

    fn private_name(&self, name: &js::PrivateName) -> Name {
        self.name(&format!("#{}", name.name), name.span)
    }

    /// The value of a string as a name, whose range includes the quotes.
    fn string_name(&self, string: &js::Str) -> Name {
        Name { text: string_value(string), range: self.range(string.span) }
    }

    /// The first token from `offset` on that is `wanted`, as a range of the draft.
    fn find_token(&self, offset: u32, wanted: &str) -> Option<TextRange> {
        let rest = self.draft.text().get(offset as usize..)?;
        if rest.starts_with(wanted) {
            return Some(TextRange::new(offset, offset + wanted.len() as u32));
        }
        tokens(rest).find(|token| token.range.slice(rest) == wanted).map(|token| token.range.shifted(offset))
    }

    fn report(&mut self, rule: Rule, at: TextRange, message: impl Into<String>, help: impl Into<String>) {
        Diagnostic::push(&mut self.item.diagnostics, rule, at, message).help(help);
    }

    /// Reports a form whose parts are not looked at. A form of several lines is marked on its first.
    fn refuse(&mut self, rule: Rule, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.claim_marks(start(span), end(span));
        let first_line = swc::range(span).slice(self.draft.text()).lines().next().unwrap_or_default();
        let at = TextRange::new(self.offset(start(span)), self.offset(start(span) + first_line.len() as u32));
        self.report(rule, at, message, help);
    }

    /// Converts a node one level further down, unless that is past the limit.
    #[inline]
    fn nested<T>(&mut self, node: &impl Spanned, convert: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.report_depth(node.span());
            return None;
        }
        self.depth += 1;
        let converted = convert(self);
        self.depth -= 1;
        Some(converted)
    }

    #[cold]
    fn report_depth(&mut self, span: Span) {
        self.claim_marks(start(span), end(span));
        if !std::mem::replace(&mut self.is_too_deep, true) {
            let message = format!("this code is more than {MAX_DEPTH} operators or branches deep");
            let at = TextRange::empty(self.offset(start(span)));
            self.item.diagnostics.push(gauge::too_complex(at, message));
        }
    }
}

fn start(span: Span) -> u32 {
    swc::range(span).start
}

fn end(span: Span) -> u32 {
    swc::range(span).end
}

fn string_value(string: &js::Str) -> SmolStr {
    SmolStr::new(string.value.to_string_lossy())
}
