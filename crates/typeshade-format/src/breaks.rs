//! Keeps the line breaks that Prettier makes and dprint would undo, so that a project's files stay as they are.
//!
//! dprint never joins a line that ends in a comment, so such a line passes through it with a marker at its end.

use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind, Item, MethodKind, PatternKind, Property, StmtKind};
use typeshade_syntax::{SourceFile, Token, parse, tokens};

use crate::layout::IGNORE_COMMENT;
use crate::{FormatStyle, Replacement, replaced};

/// The text with a marker before each break to keep, and that marker.
pub fn mark(text: &str) -> (String, String) {
    let mut marker = "//§".to_owned();
    while text.contains(&marker) {
        marker.push('§');
    }
    let tree = parse(text.into());
    let code = Code::of(&tree);
    let mut kept: Vec<u32> = Vec::new();
    for placed in &tree.items {
        let (item, start) = (&*placed.item, placed.range.start);
        for value in assigned_values(item) {
            let range = item[value].range.shifted(start);
            let is_operation = matches!(item[value].kind, ExprKind::Binary { .. } | ExprKind::Conditional { .. });
            if is_operation || !range.slice(text).contains('\n') {
                kept.extend(code.break_before(range.start).map(|gap| gap.start));
            }
        }
        for opener in broken_lists(item) {
            let after = opener + start + 1;
            kept.extend(text[after as usize..].starts_with('\n').then_some(after));
        }
    }
    kept.sort_unstable();
    kept.dedup();
    let markers = kept.into_iter().map(|at| (TextRange::empty(at), format!(" {marker}")));
    // dprint cannot read a line break after `enum`.
    let names = code.tokens.windows(2).filter(|pair| pair[0].range.slice(text) == "enum").map(|pair| pair[1]);
    let joins = names.filter_map(|name| code.break_before(name.range.start)).map(|gap| (gap, " ".to_owned()));
    (replaced(text, markers.chain(joins).collect()), marker)
}

pub fn unmark(text: &str, marker: &str) -> String {
    let mut pieces: Vec<&str> = text.split(marker).collect();
    let last = pieces.pop().unwrap_or_default();
    pieces.into_iter().map(str::trim_end).chain([last]).collect()
}

/// What stands after `=`, `+=` or the `:` of a field.
fn assigned_values(item: &Item) -> Vec<ExprId> {
    let mut values = Vec::new();
    for decl in item.decls.values() {
        if let DeclKind::Variable { init, .. } | DeclKind::Field { init, .. } = decl.kind {
            values.extend(init);
        }
    }
    for stmt in item.stmts.values() {
        if let StmtKind::Let { bindings, .. } = &stmt.kind {
            values.extend(bindings.iter().filter_map(|binding| binding.init));
        }
    }
    for expr in item.exprs.values() {
        match &expr.kind {
            ExprKind::Assign { value, .. } => values.push(*value),
            ExprKind::Object(properties) => values.extend(properties.iter().filter_map(|property| match property {
                Property::Named { key, value } if key.range != item[*value].range => Some(*value),
                _ => None,
            })),
            _ => {}
        }
    }
    values
}

/// The offsets of the opening brackets that Prettier breaks after for what they hold, and not only for its length.
fn broken_lists(item: &Item) -> Vec<u32> {
    let mut openers = Vec::new();
    let has_parameter_fields =
        item.decls.values().any(|it| matches!(it.kind, DeclKind::Field { is_parameter: true, .. }));
    for decl in item.decls.values().filter(|_| has_parameter_fields) {
        if let DeclKind::Method { function, kind: MethodKind::Constructor } = decl.kind
            && item[function].params.len() > 1
        {
            openers.push(item[function].params_range.start);
        }
    }
    for pattern in item.patterns.values() {
        if let PatternKind::Object(fields) = &pattern.kind
            && fields.iter().any(|(_, part)| item.pattern_name(*part).is_none())
        {
            openers.push(pattern.range.start);
        }
    }
    for stmt in item.stmts.values() {
        if let StmtKind::Return(Some(value)) = stmt.kind
            && let ExprKind::Paren(_) = item[value].kind
        {
            openers.push(item[value].range.start);
        }
    }
    let is_row = |&row: &ExprId| matches!(item[row].kind, ExprKind::List(_) | ExprKind::Object(_));
    let is_function = |&arg: &ExprId| matches!(item[arg].kind, ExprKind::Function(_));
    let takes_function =
        |&arg: &ExprId| matches!(&item[arg].kind, ExprKind::Call { args, .. } if args.iter().any(is_function));
    for expr in item.exprs.values() {
        match &expr.kind {
            ExprKind::List(rows) if rows.len() > 1 && rows.iter().all(is_row) => openers.push(expr.range.start),
            ExprKind::Call { callee, type_args, args } if type_args.is_empty() && args.len() > 1 => {
                let is_composed = args.iter().any(|arg| is_function(arg) || takes_function(arg));
                openers.extend(is_composed.then_some(item[*callee].range.end));
            }
            _ => {}
        }
    }
    openers
}

/// Moves a value, or a body without braces, up to the line above where it fits there.
pub fn join_what_fits(mut text: String, style: FormatStyle) -> String {
    loop {
        let tree = parse(text.as_str().into());
        let replacements = [joins(&tree, style), spaces_in_headers(&tree)].concat();
        if replacements.is_empty() {
            return text;
        }
        text = replaced(&text, replacements);
    }
}

fn joins(tree: &SourceFile, style: FormatStyle) -> Vec<Replacement> {
    let (text, code) = (&*tree.text, Code::of(tree));
    let mut gaps = Vec::new();
    for placed in &tree.items {
        let item = &*placed.item;
        // Each part with the offset from which the code above it must be one line too.
        let mut parts: Vec<(Option<u32>, TextRange)> =
            assigned_values(item).into_iter().map(|value| (None, item[value].range)).collect();
        for stmt in item.stmts.values() {
            match stmt.kind {
                StmtKind::If { then, otherwise, .. } => {
                    parts.push((Some(stmt.range.start), item[then].range));
                    parts.extend(otherwise.map(|body| (None, item[body].range)));
                }
                StmtKind::While { body, .. } | StmtKind::For { body, .. } | StmtKind::ForOf { body, .. } => {
                    parts.push((Some(stmt.range.start), item[body].range));
                }
                _ => {}
            }
        }
        for (header, part) in parts {
            let part = part.shifted(placed.range.start);
            let Some(gap) = code.break_before(part.start).filter(|_| !code.is_ignored(part.start)) else { continue };
            let header = TextRange::new(header.map_or(gap.start, |it| it + placed.range.start), gap.start);
            let above = text[..gap.start as usize].rsplit('\n').next().unwrap_or_default();
            let below = text[part.start as usize..].lines().next().unwrap_or_default();
            let fits = width(above, style) + 1 + width(below, style) <= style.line_width.get().into();
            if fits && !header.slice(text).contains('\n') && !part.slice(text).contains('\n') {
                gaps.push((gap, " ".to_owned()));
            }
        }
    }
    gaps
}

/// dprint writes `for (a;; b)`.
fn spaces_in_headers(tree: &SourceFile) -> Vec<Replacement> {
    let (text, code) = (&*tree.text, Code::of(tree));
    let word = |token: &Token| token.range.slice(text);
    let lacks_space = |run: &&[Token]| {
        let is_bare = word(&run[0]) == "(" && word(&run[3]) == ")";
        word(&run[1]) == ";" && word(&run[2]) == ";" && run[1].range.end == run[2].range.start && !is_bare
    };
    let gaps = code.tokens.windows(4).filter(lacks_space).map(|run| run[1].range.end);
    gaps.filter(|&at| !code.is_ignored(at)).map(|at| (TextRange::empty(at), " ".to_owned())).collect()
}

fn width(line: &str, style: FormatStyle) -> usize {
    line.chars().map(|letter| if letter == '\t' { style.indent_width.get().into() } else { 1 }).sum()
}

/// A text's tokens, comments included.
struct Code<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// What ignore comments keep as it is written.
    ignored: Vec<TextRange>,
}

impl<'a> Code<'a> {
    fn of(tree: &'a SourceFile) -> Self {
        let text = &*tree.text;
        let tokens: Vec<Token> = tokens(text).collect();
        let is_ignore = |token: &Token| token.is_comment() && token.range.slice(text).contains(IGNORE_COMMENT);
        let comments = tokens.iter().enumerate().filter(|(_, token)| is_ignore(token));
        let starts = comments.filter_map(|(index, _)| tokens[index..].iter().find(|token| !token.is_comment()));
        let ignored = starts.filter_map(|first| widest_node_at(tree, first.range.start)).collect();
        Self { text, tokens, ignored }
    }

    fn is_ignored(&self, at: u32) -> bool {
        self.ignored.iter().any(|range| range.contains(TextRange::empty(at)))
    }

    /// The white space before the token at `at`, if it holds a line break and follows no comment.
    fn break_before(&self, at: u32) -> Option<TextRange> {
        let index = self.tokens.partition_point(|token| token.range.start < at);
        let previous = self.tokens[..index].last().filter(|token| !token.is_comment())?;
        Some(TextRange::new(previous.range.end, at)).filter(|gap| gap.slice(self.text).contains('\n'))
    }
}

fn widest_node_at(tree: &SourceFile, start: u32) -> Option<TextRange> {
    let placed = tree.items.iter().find(|placed| placed.range.contains(TextRange::empty(start)))?;
    let item = &placed.item;
    let nodes = (item.decls.values().map(|it| it.range))
        .chain(item.stmts.values().map(|it| it.range))
        .chain(item.exprs.values().map(|it| it.range));
    let ranges = nodes.map(|range| range.shifted(placed.range.start)).chain([placed.range]);
    ranges.filter(|range| range.start == start).max_by_key(|range| range.end)
}
