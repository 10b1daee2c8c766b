//! Changes to a program. Most follow its tree, so that the result gets past the parser.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use typeshade_compiler::TextRange;
use typeshade_syntax::ast::{Item, StmtKind};
use typeshade_syntax::{TokenKind, parse, tokens};

// In these dictionaries `$` is the text that is replaced, and `#` another of its sort.
const EXPRESSIONS: &str = "# | # | # | ($) + (#) | ($) * (#) | ($) / (#) | ($) % (#) | ($) << (#) | ($) & (#) | ($) ** (#) \
    | ($) === (#) | ($) && (#) | ($) ?? (#) | -($) | ~($) | !($) | (true ? $ : #) | (# ? $ : $) | ($)! | ($)[#] | ($)[0] \
    | ($).x | ($).yx | ($)?.x | ($).length | f32($) | i32($) | u32($) | f64($) | bool($) | vec2($) | vec2($).y | vec3u($) \
    | [$, #] | [$, $][1] | array($, #) | abs($) | min($, #) | clamp($, #, #) | select($, #, true) | sqrt($) | pow($, #) \
    | dpdx($) | subgroupAdd($) | bitcast<u32>($) | structuredClone($) | sum([$, #]) | undefined | null | this | { ...$ } \
    | ($).map((v) => v) | ($).reduce((a, b) => a + b) | (() => $)() | PI | mat2x2($, $, $, $)[1].x";
const NUMBERS: &str = "0 | 1 | -1 | 2 | 31 | 32 | 255 | 65536 | 2147483647 | -2147483648 | 4294967295 | 0. | -0. | 0.5 | 1e-45 \
    | 3.4e38 | 1e39 | 1e400 | 9007199254740993 | (1 / 0)";
const STATEMENTS: &str = " | # | $ # | # $ | $ $ | { $ } | if (true) { $ } | if (false) { # } else { $ } | while (true) { $ break; } \
    | for (let n = 0; n < 2; n++) { $ } | for (let n: u32 = 0; n < 2; n++) { $ continue; } | switch (1) { case 1: { $ break; } } \
    | { const run = () => { $ }; run(); } | $ return; | $ break; | $ continue; | $ discard; | workgroupBarrier(); $ \
    | console.log(1); $";
const TYPES: &str = "# | # | f32 | i32 | u32 | bool | f64 | vec2 | vec3u | vec4i | vec2b | vec3f64 | mat2x2 | mat4x3 | void | atomic<u32> \
    | array<$, 2> | array<$> | [$, $] | $|undefined | $|null | Record<\"a\"|\"b\", $> | Set<$> | Map<u32, $> | () => $ | inout<$>";
const OPERATORS: &str = "+ - * / % & | ^ << >> < <= === !== && || ?? **";
const ASSIGNMENTS: &str = "= += -= *= /= %= &= |= <<=";
const NAMES: &str = "main loop target select min f32 vec3 array half input sample self_ __x gl_x $ _ é result index out length \
    constructor __proto__ Math undefined";
const JUNK: &str = "( ) { } [ ] < > , ; . : ? @ => ... ` \" /* \\ 😀 \r let const static export function class new @inout @compute([1])";

pub fn mutate(text: &str, donor: &str, random: &mut Rng) -> String {
    let (own, other) = (Parts::of(text), Parts::of(donor));
    let choose = |random: &mut Rng, ranges: &[Range<usize>]| random.choice(ranges).cloned();
    let words = |is_wanted: &dyn Fn(TokenKind, &str) -> bool| -> Vec<Range<usize>> {
        tokens(text).skip(2).filter(|it| is_wanted(it.kind, it.range.slice(text))).map(|it| span(it.range, 0)).collect()
    };
    let among = |list: &'static str| words(&|_, word| list.split(' ').any(|it| it == word));
    let by_template = |random: &mut Rng, templates: &str, ranges: &[Range<usize>]| {
        let index = random.usize(..ranges.len().max(1));
        let range = ranges.get(index)?.clone();
        // A neighbour is likelier to have its names in scope.
        let near = &ranges[index.saturating_sub(8)..ranges.len().min(index + 4)];
        let filled = pick(random, templates, " | ").chars().map(|letter| match letter {
            '$' => text[range.clone()].to_owned(),
            '#' => text[near[random.usize(..near.len())].clone()].to_owned(),
            _ => letter.to_string(),
        });
        Some((range.clone(), filled.collect::<String>()))
    };
    let by_word = |random: &mut Rng, list: &str, ranges: &[Range<usize>]| {
        Some((choose(random, ranges)?, pick(random, list, " ").to_owned()))
    };
    let edit = match random.u8(..20) {
        0..5 => by_template(random, EXPRESSIONS, &own.exprs),
        5..9 => by_template(random, STATEMENTS, &own.stmts),
        9..11 => by_template(random, TYPES, &own.types),
        11 => by_template(random, NUMBERS, &words(&|kind, _| kind == TokenKind::Number)),
        12 => by_word(random, OPERATORS, &among(OPERATORS)),
        13 => by_word(random, ASSIGNMENTS, &among(ASSIGNMENTS)),
        14 => by_word(random, JUNK, &words(&|_, _| true)),
        15 => choose(random, &words(&|_, _| true))
            .map(|it| (it.start..text[it.end..].find('\n').map_or(it.end, |rest| it.end + rest), String::new())),
        16 => choose(random, &own.stmts)
            .zip(choose(random, &other.stmts))
            .map(|(at, it)| (at.end..at.end, donor[it].to_owned())),
        17 => choose(random, &other.items).map(|it| (text.len()..text.len(), format!("\n{}", &donor[it]))),
        // One name or type becomes another everywhere, which often keeps the program valid.
        kind => {
            let (ranges, new) = match kind {
                18 => (&own.names, pick(random, NAMES, " ").to_owned()),
                _ => (&own.types, pick(random, TYPES, " | ").replace(['$', '#'], "f32")),
            };
            let Some(old) = choose(random, ranges).map(|it| &text[it]) else { return text.to_owned() };
            return replaced(text, words(&|_, word| word == old), &new);
        }
    };
    edit.map_or_else(|| text.to_owned(), |(range, new)| replaced(text, [range], &new))
}

fn pick<'a>(random: &mut Rng, list: &'a str, separator: &str) -> &'a str {
    random.choice(list.split(separator).collect::<Vec<_>>()).unwrap_or_default().trim()
}

fn replaced(
    text: &str,
    ranges: impl IntoIterator<Item = Range<usize>, IntoIter: DoubleEndedIterator>,
    new: &str,
) -> String {
    let mut text = text.to_owned();
    ranges.into_iter().rev().for_each(|range| text.replace_range(range, new));
    text
}

pub fn without_comments(text: &str) -> String {
    replaced(text, tokens(text).filter(|it| it.is_comment()).map(|it| span(it.range, 0)).collect::<Vec<_>>(), "")
}

/// A text cut down towards `size`, by dropping items whose names no other item mentions.
pub fn excerpt(text: &str, size: usize, random: &mut Rng) -> String {
    if text.len() <= size {
        return text.to_owned();
    }
    let file = parse(text.into());
    let (mut order, mut dropped, mut length): (Vec<usize>, _, _) =
        ((0..file.items.len()).collect(), BTreeSet::new(), text.len());
    random.shuffle(&mut order);
    for index in order {
        let placed = &file.items[index];
        let mut others = (0..file.items.len()).filter(|it| *it != index && !dropped.contains(it));
        let mentions = |other: usize| {
            placed
                .item
                .roots
                .iter()
                .any(|&root| file.items[other].range.slice(text).contains(&*placed.item[root].name.text))
        };
        if length > size && !others.any(mentions) {
            dropped.insert(index);
            length -= placed.range.len() as usize;
        }
    }
    replaced(text, dropped.into_iter().map(|index| span(file.items[index].range, 0)), "")
}

/// The items, members and statements, each list from its end.
pub fn removable(text: &str) -> Vec<Range<usize>> {
    let Parts { items, members, stmts, .. } = Parts::of(text);
    [items, members, stmts].into_iter().flat_map(|list| list.into_iter().rev()).filter(|it| !it.is_empty()).collect()
}

#[derive(Default)]
struct Parts {
    items: Vec<Range<usize>>,
    members: Vec<Range<usize>>,
    stmts: Vec<Range<usize>>,
    exprs: Vec<Range<usize>>,
    types: Vec<Range<usize>>,
    names: Vec<Range<usize>>,
}

impl Parts {
    fn of(text: &str) -> Self {
        let mut parts = Self::default();
        for placed in &parse(text.into()).items {
            let item: &Item = &placed.item;
            let at = |range: TextRange| span(range, placed.range.start);
            let lists = item
                .stmts
                .values()
                .filter_map(|it| if let StmtKind::Block(list) = &it.kind { Some(list) } else { None });
            parts.items.push(span(placed.range, 0));
            parts.members.extend(item.decls.values().filter(|it| it.parent.is_some()).map(|it| at(it.range)));
            parts.stmts.extend(lists.flatten().map(|&it| at(item[it].range)));
            parts.exprs.extend(item.exprs.values().map(|it| at(it.range)));
            parts.types.extend(item.types.values().map(|it| at(it.range)));
            parts.names.extend(
                item.patterns.values().map(|it| it.range).chain(item.decls.values().map(|it| it.name.range)).map(at),
            );
        }
        parts
    }
}

fn span(range: TextRange, origin: u32) -> Range<usize> {
    (origin + range.start) as usize..(origin + range.end) as usize
}
