//! `reparse` gives what `parse` gives, and shares what an edit left alone.

use std::sync::Arc;

use super::{SAMPLE, diagnostics, sources};
use crate::{Token, on_big_stack, parse, reparse, tokens};

const PIECES: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "[",
    "<",
    ">",
    ";",
    ".",
    "@",
    "\"",
    "'",
    "`",
    "${",
    "/*",
    "*/",
    "//",
    "/",
    "\\",
    "\n",
    "\r\n",
    " ",
    "é",
    "😀",
    "\nexport ",
    "\nfunction ",
    "\nconst compute = 1;\n",
    "\nconst k = compute([1], () => {});\n",
    "\ntype ",
    "\nnamespace N {",
    "\"use typeshade\";",
    "\nfunction trace(): f32;\n",
];

#[test]
fn any_edit_gives_the_tree_of_a_fresh_parse() {
    let mut texts: Vec<String> =
        sources("test-fixtures").into_iter().map(|it| it.1).filter(|it| it.len() < 3000).collect();
    texts.truncate(20);
    texts.extend([SAMPLE; 10].map(String::from));
    let mut random = fastrand::Rng::with_seed(5);
    on_big_stack(|| {
        for original in texts {
            let mut file = parse(original.as_str().into());
            for step in 0..40 {
                let mut text = if step % 5 == 0 { original.clone() } else { file.text.to_string() };
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + [0, 0, 1, 4, 60][random.usize(..5)]);
                text.replace_range(start..end, random.choice(PIECES).filter(|_| random.u8(..4) > 0).unwrap_or(&""));
                let old = file;
                file = reparse(&old, text.as_str().into());
                let fresh = parse(text.as_str().into());
                assert!(
                    file.items == fresh.items && file.diagnostics == fresh.diagnostics,
                    "{}\n=====\n{text}",
                    old.text
                );
                assert_eq!(file.directive, fresh.directive);
                for at in diagnostics(&file).iter().map(|it| it.at) {
                    assert!(text.get(at.start as usize..at.end as usize).is_some(), "{at:?} in:\n{text}");
                }
            }
        }
    });
}

#[test]
fn skipping_loses_no_bracket_and_no_start_of_a_line() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [PIECES, &["a", "1e", "+", "=", "?", "#", "]", " / "]].concat();
    for _ in 0..3000 {
        let text: String = (0..24).map(|_| *random.choice(&pieces).unwrap()).collect();
        let counts =
            |token: &Token| token.indent.is_some() || token.range.slice(&text).contains(|it| "()[]{}<".contains(it));
        let mut scanner = tokens(&text);
        let skipping = std::iter::from_fn(|| scanner.next_code().inspect(|_| _ = scanner.skip_to_mark()));
        let plain = tokens(&text).filter(|token| !token.is_comment());
        assert!(skipping.filter(counts).eq(plain.filter(counts)), "{text}");
    }
}

#[test]
fn an_edit_leaves_the_other_items_shared() {
    let old = parse(SAMPLE.into());
    for edit in ["let total = 1. + 2.;", "let total = max(", "if (true) {"] {
        let new = reparse(&old, SAMPLE.replace("let total = 0.;", edit).into());
        let pairs = || old.items.iter().zip(&new.items);
        assert_eq!(old.items.len(), new.items.len());
        assert!(pairs().all(|(old, new)| old.key == new.key));
        assert_eq!(pairs().filter(|(old, new)| !Arc::ptr_eq(&old.item, &new.item)).count(), 1, "{edit}");
    }
}
