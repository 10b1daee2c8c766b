//! Decides whether two texts are the same program with the same comments.
//!
//! They must have the same tokens, apart from the punctuation that a formatter may add or drop. What that punctuation
//! decides is compared through the trees: each node must be of the same kind, and cover the same tokens.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{ExprKind, StmtKind};
use typeshade_syntax::{SourceFile, TokenKind, tokens};

use crate::{Refusal, unreadable};

/// Something to compare, and its offset in the text.
pub type Placed<T> = (T, u32);

pub fn same_program(before: &SourceFile, after: &SourceFile) -> Result<(), Refusal> {
    same_code(before, after)?;
    match difference(&comments(&before.text), &comments(&after.text)) {
        Some(at) => Err(Refusal::new(at, "formatting would change this comment")),
        None => Ok(()),
    }
}

/// As [`same_program`], whatever the comments are.
pub fn same_code(before: &SourceFile, after: &SourceFile) -> Result<(), Refusal> {
    let (old, new) = (words(&before.text), words(&after.text));
    let changed = difference(&old, &new)
        .or_else(|| difference(&nodes(before, &old), &nodes(after, &new)))
        .or_else(|| unreadable(after).map(|_| 0));
    changed.map_or(Ok(()), |at| Err(Refusal::new(at, "formatting would change the code here")))
}

/// The old offset of the first difference.
fn difference<T: PartialEq>(old: &[Placed<T>], new: &[Placed<T>]) -> Option<u32> {
    let same = old.iter().zip(new).take_while(|(old, new)| old.0 == new.0).count();
    (same < old.len().max(new.len())).then(|| old.get(same).or(old.last()).map_or(0, |it| it.1))
}

/// The tokens that no formatter may add or drop, with strings apart from their quotes.
pub fn words(text: &str) -> Vec<Placed<String>> {
    let (mut words, mut previous) = (Vec::new(), "");
    for token in tokens(text).filter(|token| !token.is_comment()) {
        let word = token.range.slice(text);
        let is_optional = match word {
            "(" | ")" | ";" => true,
            // Only a comma that makes a hole counts.
            "," => !matches!(previous, "[" | ","),
            // A union may start with one.
            "|" | "&" => matches!(previous, "=" | ":" | "(" | "<" | "," | "[" | "=>"),
            _ => false,
        };
        previous = word;
        let spelling = match token.kind {
            _ if is_optional => continue,
            TokenKind::String => format!("\"{}", word[1..word.len() - 1].replace("\\'", "'").replace("\\\"", "\"")),
            _ => word.replace("\r\n", "\n").replace('\r', "\n"),
        };
        words.push((spelling, token.range.start));
    }
    words
}

/// For each node, its kind and the run of `words` that it covers.
fn nodes(file: &SourceFile, words: &[Placed<String>]) -> Vec<Placed<(u64, usize, usize)>> {
    let mut nodes = Vec::new();
    for placed in &file.items {
        let item = &placed.item;
        let mut add = |kind: u64, range: TextRange| {
            let range = range.shifted(placed.range.start);
            let index = |offset: u32| words.partition_point(|word| word.1 < offset);
            nodes.push(((kind, index(range.start), index(range.end)), range.start));
        };
        for decl in item.decls.values() {
            add(fingerprint((discriminant(&decl.kind), decl.decorators.len())), decl.range);
        }
        for stmt in item.stmts.values().filter(|it| it.kind != StmtKind::Empty) {
            let header = match stmt.kind {
                StmtKind::For { init, condition, update, .. } => {
                    [init.is_some(), condition.is_some(), update.is_some()]
                }
                _ => [false; 3],
            };
            add(fingerprint((discriminant(&stmt.kind), header)), stmt.range);
        }
        for expr in item.exprs.values().filter(|it| !matches!(it.kind, ExprKind::Paren(_))) {
            add(fingerprint(discriminant(&expr.kind)), expr.range);
        }
        item.types.values().for_each(|ty| add(fingerprint(discriminant(&ty.kind)), ty.range));
        item.patterns.values().for_each(|pattern| add(fingerprint(discriminant(&pattern.kind)), pattern.range));
    }
    nodes
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The comments without their white space, which changes as they are indented.
fn comments(text: &str) -> Vec<Placed<String>> {
    let comments = tokens(text).filter(|token| token.is_comment());
    comments.map(|token| (token.range.slice(text).split_whitespace().collect(), token.range.start)).collect()
}

#[cfg(test)]
mod tests {
    use typeshade_syntax::parse;

    fn compare(before: &str, after: &str) -> Result<(), String> {
        let [before, after] =
            [before, after].map(|code| parse(format!("'use typeshade';\nfunction f() {{ {code}\n}}").into()));
        super::same_program(&before, &after).map_err(|refusal| refusal.reason)
    }

    #[test]
    fn punctuation_that_decides_nothing_may_change() {
        let pairs = [("a = (b + c)", "a = b + c;"), ("g('a', [1,],)", "g(\"a\", [1])"), ("g(x => x);;", "g((x) => x)")];
        for (before, after) in pairs {
            assert_eq!(compare(before, after), Ok(()), "{before}");
        }
    }

    #[test]
    fn any_other_change_is_seen() {
        let pairs = [
            ("a = 1.", "a = 1"),
            ("a = (b + c) * d", "a = b + c * d"),
            ("a; (b)", "a(b)"),
            ("return (\na)", "return\na"),
            ("if (a); b", "if (a) b"),
            ("for (; a; ) {}", "for (;; a) {}"),
            ("const [, a] = b", "const [a] = b"),
            ("const g = (@out a: f32) => {}", "const g = (a: f32) => {}"),
            ("a // one", "a"),
            ("a // one", "a // two"),
        ];
        for (before, after) in pairs {
            assert!(compare(before, after).is_err(), "{before}");
        }
    }
}
