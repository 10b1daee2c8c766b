//! Decorators. swc drops them without an error in most places, so they are found by their `@` marks.

use swc_common::Spanned;
use swc_ecma_ast as js;
use typeshade_diagnostics::{Rule, TextRange};

use super::{Converter, end, start};
use crate::ast::{Decorator, Name};
use crate::scanner::tokens;
use crate::swc;

/// The offset of each `@` token.
pub(super) fn marks(text: &str) -> Vec<u32> {
    let Some(last) = text.rfind('@') else { return Vec::new() };
    let tokens = tokens(text).take_while(|token| token.range.start as usize <= last);
    tokens.map(|token| token.range.start).filter(|&at| text.as_bytes()[at as usize] == b'@').collect()
}

pub(super) fn marks_between(marks: &[u32], from: u32, to: u32) -> &[u32] {
    &marks[indexes_between(marks, from, to)]
}

fn indexes_between(marks: &[u32], from: u32, to: u32) -> std::ops::Range<usize> {
    marks.partition_point(|&mark| mark < from)..marks.partition_point(|&mark| mark < to.max(from))
}

impl Converter<'_> {
    /// The decorators between two offsets. `known` has those of them that swc kept.
    pub(super) fn decorators(&mut self, from: u32, to: u32, known: &[js::Decorator]) -> Vec<Decorator> {
        let mut decorators = Vec::new();
        for index in indexes_between(self.marks, from, to) {
            if std::mem::replace(&mut self.claimed_marks[index], true) {
                continue;
            }
            let mark = self.marks[index];
            decorators.extend(match known.binary_search_by_key(&mark, |it| start(it.span)) {
                Ok(found) => self.decorator(mark, &known[found].expr),
                Err(_) => swc::parse_expression(self.draft.text(), mark + 1).and_then(|it| self.decorator(mark, &it)),
            });
        }
        decorators
    }

    fn decorator(&mut self, mark: u32, expr: &js::Expr) -> Option<Decorator> {
        let range = TextRange::new(self.offset(mark), self.offset(end(expr.span())));
        let (callee, args) = match expr {
            js::Expr::Call(js::CallExpr { callee: js::Callee::Expr(callee), args, .. }) => (&**callee, Some(args)),
            _ => (expr, None),
        };
        let name = match callee {
            js::Expr::Ident(ident) => self.ident(ident),
            other => {
                Name { text: swc::range(other.span()).slice(self.draft.text()).into(), range: self.range(other.span()) }
            }
        };
        let args = args.map(|args| args.iter().map(|arg| self.argument(arg)).collect());
        (!name.text.is_empty()).then_some(Decorator { name, args, range })
    }

    pub(super) fn claim_marks(&mut self, from: u32, to: u32) {
        self.claimed_marks[indexes_between(self.marks, from, to)].fill(true);
    }

    pub(super) fn report_stray_decorators(&mut self) {
        for index in 0..self.marks.len() {
            if self.claimed_marks[index] {
                continue;
            }
            let mark = self.marks[index];
            let rest = &self.draft.text()[mark as usize..];
            let name = tokens(rest).nth(1).map_or(TextRange::empty(1), |token| token.range);
            let at = TextRange::new(self.offset(mark), self.offset(mark + name.end));
            let message = format!("`@{}` does not apply here", swc::excerpt(name.slice(rest)));
            self.report(Rule::Decorator, at, message, "decorators go on top-level functions, parameters and fields");
        }
    }
}
