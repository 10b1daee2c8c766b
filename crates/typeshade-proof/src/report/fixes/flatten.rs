//! Turns two nested loops over a grid into one, so that a GPU gets an invocation for each cell and not for each row.

use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, Span, TextRange};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, Literal, LocalId, LocalKind, Loop, LoopForm, Node, Stmt, StmtKind, Type,
};

use crate::context::Context;
use crate::dialect::accesses::{Access, Body};
use crate::dialect::index::{Atom, Indexes, Polynomial, is_invariant};
use crate::dialect::judge::judge;
use crate::report::Text;
use crate::report::text::{has_comment, has_word};
use typeshade_analysis::counted::{Counted, Step};
use typeshade_analysis::kernel::{Proof, WriteForm};
use typeshade_analysis::survey::Survey;

/// A constant row shorter than this is a few channels, which one invocation may as well keep.
const SHORTEST_ROW: i64 = 16;

pub struct Flat {
    pub fix: Fix,
    inner_header: Span,
    width: Option<i64>,
}

/// One of the two loops: `for (let counter = 0; counter < bound; counter++)`.
type Axis<'a> = Counted<'a>;

struct Grid<'a> {
    stmt: &'a Stmt,
    outer: &'a Loop,
    /// The `const`s above the inner loop.
    prefix: &'a [Stmt],
    inner_stmt: &'a Stmt,
    inner: &'a Loop,
    row: Axis<'a>,
    column: Axis<'a>,
    /// The expressions that equal `row * width + column`.
    cells: Vec<&'a Expr>,
}

/// The hint for a proved loop that writes by rows.
pub fn hint<'a>(
    context: &Text<'a>,
    stmt: &'a Stmt,
    looped: &'a Loop,
    body: &Body<'a>,
    proof: &Proof,
) -> Option<Diagnostic> {
    proof.writes().find(|(_, write)| matches!(write.form, WriteForm::Rows { .. }))?;
    let flat = flatten(context, stmt, looped, body, Some(proof))
        .filter(|flat| flat.width.is_none_or(|width| width >= SHORTEST_ROW))?;
    let mut hint =
        Diagnostic::new(Rule::NestedGrid, looped.header, "a GPU gets one invocation for each row of this grid");
    hint.label(flat.inner_header, "this loop runs whole inside one invocation")
        .help("flatten the two loops into one, to get an invocation for each cell")
        .fix(flat.fix);
    Some(hint)
}

/// The edit, if the proof accepts its result.
pub fn fix<'a>(context: &Text<'a>, stmt: &'a Stmt, outer: &'a Loop, body: &Body<'a>) -> Option<Flat> {
    flatten(context, stmt, outer, body, None)
}

/// `proof` is that of the loops as they are.
fn flatten<'a>(
    context: &Text<'a>,
    stmt: &'a Stmt,
    outer: &'a Loop,
    body: &Body<'a>,
    proof: Option<&Proof>,
) -> Option<Flat> {
    let (inner_stmt @ Stmt { kind: StmtKind::Loop(inner), .. }, prefix) = outer.body.split_last()? else { return None };
    let is_constant = |it: &Stmt| {
        matches!(it.kind, StmtKind::Let { local, .. }
        if context.initializer(local).is_some_and(|init| !context.effects.is_observable(init)))
    };
    if !prefix.iter().all(is_constant) || Body::of(context, inner).exit.is_some() {
        return None;
    }
    let (first, second) = (axis(context, outer)?, axis(context, inner)?);
    let mut indexes = Indexes::new(context, body, first.counter);
    let mut extent = |axis: Axis<'a>| {
        let is_outer =
            |node: Node<'_>| !matches!(node, Node::Expr(Expr { kind: ExprKind::Local(it), .. }) if body.is_inner(*it));
        let mut stands_alone = axis.bound.ty == first.bound.ty;
        axis.bound.walk(&mut |node| stands_alone &= is_outer(node));
        indexes.normalize(axis.bound).ok().filter(|it| stands_alone && is_invariant(it))
    };
    let (first_extent, second_extent) = (extent(first)?, extent(second)?);
    let (first_counter, second_counter) =
        (Polynomial::atom(Atom::Counter), Polynomial::atom(Atom::InnerCounter(second.counter)));
    // Exchanging the loops changes the order of what they append.
    let appends =
        body.accesses.iter().any(|it| it.is_write() && it.index.is_none() && context.resource(it.variable).is_some());
    let orders = [
        Some((first, second, first_counter.times(&second_extent).plus(1, second_counter.clone()))),
        (!appends).then(|| (second, first, second_counter.times(&first_extent).plus(1, first_counter.clone()))),
    ];
    orders.into_iter().flatten().find_map(|(row, column, cell)| {
        let mut cells = Vec::new();
        find_cells(&mut indexes, &cell, Child::Block(&outer.body), &mut cells);
        let grid = Grid { stmt, outer, prefix, inner_stmt, inner, row, column, cells };
        let stays_proved = proof.is_some_and(|proof| grid.writes_only_cells(&indexes, body, proof));
        debug_assert!(!stays_proved || grid.is_proved_when_flat(context));
        let edit = (stays_proved || grid.is_proved_when_flat(context)).then(|| grid.edit(context))??;
        let fix = Fix::suggestion("Flatten the two loops into one, with an iteration for each cell", vec![edit]);
        Some(Flat { fix, inner_header: inner.header, width: context.constant(second.bound) })
    })
}

fn axis<'a>(context: &Text<'a>, looped: &'a Loop) -> Option<Axis<'a>> {
    let header = context.counted(looped).ok()?;
    let counts_up = header.comparison == BinaryOp::Less && header.step == Step::Add(1);
    (looped.form == LoopForm::For && counts_up && context.constant(header.start) == Some(0)).then_some(header)
}

fn find_cells<'a>(
    indexes: &mut Indexes<'_, 'a>,
    cell: &Polynomial,
    child: Child<&'a Expr, &'a Block>,
    found: &mut Vec<&'a Expr>,
) {
    match child {
        Child::Block(block) => block.iter().for_each(|stmt| stmt.children(|it| find_cells(indexes, cell, it, found))),
        Child::Expr(expr) => {
            let is_sum = matches!(expr.kind, ExprKind::Binary(BinaryOp::Add, ..))
                && expr.ty.scalar().is_some_and(|it| it.is_integer());
            if is_sum && indexes.normalize(expr).is_ok_and(|it| it == *cell) {
                found.push(expr);
            } else {
                expr.children(|it| find_cells(indexes, cell, it, found));
            }
        }
    }
}

impl Grid<'_> {
    fn is_cell(&self, at: Span) -> bool {
        self.cells.iter().any(|cell| cell.origin == at)
    }

    /// Whether all that the loops write is arrays, and they use each of those only at the cell.
    fn writes_only_cells<'a>(&self, indexes: &Indexes<'_, 'a>, body: &Body<'a>, proof: &Proof) -> bool {
        let is_at_cell = |access: &Access<'a>| {
            let index = access.index.map(|index| indexes.resolve(index));
            index.is_some_and(|index| self.cells.iter().any(|&cell| std::ptr::eq(cell, index)))
        };
        let is_array = |variable| proof.arrays.iter().any(|used| used.array == variable);
        let mut written = body.accesses.iter().filter(|access| body.is_written(access.variable));
        written.all(|access| is_array(access.variable) && is_at_cell(access))
    }

    fn is_proved_when_flat(&self, context: &Text<'_>) -> bool {
        let Some(position) = context.function.body.iter().position(|it| std::ptr::eq(it, self.stmt)) else {
            return false;
        };
        let mut function = context.function.clone();
        let (at, ty) = (self.outer.header, self.row.bound.ty.clone());
        let counter = function.add_local("cell", ty.clone(), LocalKind::Let, at);
        let (cell, width) = (function.read(counter, at), self.column.bound);
        let number = |value| Expr::literal(Literal::I32(value), at).convert(ty.clone());
        let declare = |local, init| Stmt::new(StmtKind::Let { local, init: Some(init) }, at);
        let mut body = Block::new();
        for (axis, op) in [(self.row, BinaryOp::Divide), (self.column, BinaryOp::Remainder)] {
            function.locals[axis.counter.0 as usize].kind = LocalKind::Const;
            body.push(declare(axis.counter, cell.clone().binary(op, width.clone())));
        }
        body.extend(self.prefix.iter().chain(&self.inner.body).cloned());
        for stmt in &mut body {
            stmt.rewrite(&mut |expr| {
                if self.is_cell(expr.origin) && matches!(expr.kind, ExprKind::Binary(..)) {
                    *expr = cell.clone().convert(expr.ty.clone());
                }
            });
        }
        let count = self.row.bound.clone().binary(BinaryOp::Multiply, width.clone());
        let step = StmtKind::Assign { target: cell.clone(), op: Some(BinaryOp::Add), value: number(1) };
        let (init, update) = (vec![declare(counter, number(0))], vec![Stmt::new(step, at)]);
        let condition = Some(cell.binary(BinaryOp::Less, count));
        let flat = Loop { form: LoopForm::For, init, condition, update, body, header: at };
        function.body[position].kind = StmtKind::Loop(Box::new(flat));
        let (module, effects) = (context.module, context.effects);
        let facts = effects.of_function(module, &function, Survey::of(&function)).1;
        let context = Context::new(module, effects, &function, &facts);
        let StmtKind::Loop(flat) = &function.body[position].kind else { return false };
        judge(&context, flat, &Body::of(&context, flat)).verdict.is_ok()
    }

    fn edit(&self, context: &Text<'_>) -> Option<Edit> {
        let whole = context.text(self.stmt.origin);
        let is_free = |name: &&str| !context.is_taken(name) && !has_word(whole, name);
        let cell = ["cell", "index", "flat", "cellIndex"].into_iter().find(is_free)?;
        let (row, column) = (context.name(self.row.counter), context.name(self.column.counter));
        if !self.can_share_scope(context)
            || [self.outer.header, self.inner.header].iter().any(|it| has_comment(context.text(*it)))
        {
            return None;
        }

        // The outer body around the inner loop, and the inner body in its place.
        let outer_body = body_of(context, self.stmt, self.outer);
        let span = |start: u32, end: u32| outer_body.with_range(TextRange::new(start, end));
        let inner_body = self.spell(context, body_of(context, self.inner_stmt, self.inner), cell, &[]);
        let above = span(outer_body.range.start, self.inner_stmt.origin.range.start);
        let above = self.without_unused(context, above, cell, &inner_body);
        let below = context.text(span(self.inner_stmt.origin.range.end, outer_body.range.end));

        let indent = context.indentation(self.stmt.origin);
        let nested = context.indentation(self.inner_stmt.origin);
        let nested = if nested.len() > indent.len() { nested.to_owned() } else { format!("{indent}  ") };
        let has_semicolons = [context.text(context.function.extent), &inner_body]
            .iter()
            .flat_map(|it| it.lines())
            .any(|line| line.trim_end().ends_with(';'));
        let end = if has_semicolons { ";" } else { "" };
        let (rows, columns) = (trip_count(context, self.row.bound)?, trip_count(context, self.column.bound)?);
        let width = context.operand(self.column.bound);
        let ty = &self.row.bound.ty;
        let mut text = format!("for (let {cell}: {ty} = 0; {cell} < {columns} * {rows}; {cell}++) {{\n");
        for (name, op) in [(column, "%"), (row, "/")] {
            if has_word(&above, name) || has_word(&inner_body, name) {
                text += &format!("{nested}const {name} = {cell} {op} {width}{end}\n");
            }
        }
        text.extend([&above, &inner_body, below].map(|part| reindent(part, &nested)));
        Some(Edit::new(self.stmt.origin, format!("{text}{indent}}}")))
    }

    /// The text `above` the inner loop, without the `const`s that served only the index. It goes by the text, since a
    /// closure or a second name leaves no statement in the IR.
    fn without_unused(&self, context: &Text<'_>, above: Span, cell: &str, inner_body: &str) -> String {
        let mut dropped = Vec::new();
        for stmt in self.prefix.iter().rev() {
            let StmtKind::Let { local, .. } = stmt.kind else { continue };
            dropped.push(stmt.origin);
            let rest = self.spell(context, above, cell, &dropped);
            let is_used = [&*rest, inner_body].iter().any(|text| has_word(text, context.name(local)));
            if is_used || context.text(stmt.origin).contains(',') {
                dropped.pop();
            }
        }
        self.spell(context, above, cell, &dropped)
    }

    /// Whether the two bodies, the counters and the bounds keep their names apart in one scope.
    fn can_share_scope(&self, context: &Text<'_>) -> bool {
        let declared = self.prefix.iter().chain(&self.inner.body).filter_map(|stmt| match stmt.kind {
            StmtKind::Let { local, .. } => Some(local).filter(|&it: &LocalId| !context.function[it].is_hidden),
            _ => None,
        });
        let mut names: Vec<&str> =
            declared.chain([self.row.counter, self.column.counter]).map(|it| context.name(it)).collect();
        let above = context.between(self.outer.header, self.inner_stmt.origin);
        let shadows = |name: &&str| has_word(context.text(self.column.bound.origin), name);
        let is_used_above =
            |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let { local, .. } if has_word(above, context.name(local)));
        names.sort_unstable();
        names.windows(2).all(|pair| pair[0] != pair[1])
            && !names.iter().any(shadows)
            && !self.inner.init.iter().chain(&self.inner.body).any(is_used_above)
    }

    /// The text of `span`, with `cell` for each cell's index and without the statements `dropped`.
    fn spell(&self, context: &Text<'_>, span: Span, cell: &str, dropped: &[Span]) -> String {
        let cells = self.cells.iter().map(|expr| {
            (expr.origin, if expr.ty == self.row.bound.ty { cell.to_owned() } else { format!("{}({cell})", expr.ty) })
        });
        let dropped = dropped.iter().map(|&at| (context.with_leading_space(at), String::new()));
        let mut edits: Vec<(Span, String)> = cells.chain(dropped).filter(|(at, _)| span.contains(*at)).collect();
        edits.sort_unstable();
        edits.dedup();
        let (mut text, mut copied) = (String::new(), span.start());
        for (at, replacement) in edits {
            text += context.between(copied, at);
            // `(y * w + x) * 4` needs its parentheses no longer.
            let is_grouped = text.strip_suffix('(').is_some_and(|rest| rest.ends_with(['[', ' ', '(']))
                && context.between(at, span.end()).starts_with(')')
                && !replacement.is_empty();
            copied = at.with_range(TextRange::empty(at.range.end + u32::from(is_grouped)));
            text.truncate(text.len() - usize::from(is_grouped));
            text += &replacement;
        }
        text + context.between(copied, span.end())
    }
}

/// How often a loop from 0 to `bound` runs, as an operand. Two bounds below zero would have a product above it.
fn trip_count(context: &Text<'_>, bound: &Expr) -> Option<String> {
    let text = context.text(bound.origin);
    match context.constant(bound) {
        Some(count) => (count > 0).then(|| context.operand(bound)),
        None if bound.ty == Type::I32 => Some(format!("{}({text}, 0)", context.math_function("max")?)),
        None if subtracts(context, bound) => Some(format!("u32({}(i32({text}), 0))", context.math_function("max")?)),
        None => Some(context.operand(bound)),
    }
}

/// Whether it is a difference, or a `const` that holds one.
fn subtracts(context: &Text<'_>, bound: &Expr) -> bool {
    match bound.kind {
        ExprKind::Binary(op, ..) => op == BinaryOp::Subtract,
        ExprKind::Local(local) => context.initializer(local).is_some_and(|init| subtracts(context, init)),
        _ => false,
    }
}

/// A loop's body, inside its braces if it has them.
fn body_of(context: &Text<'_>, stmt: &Stmt, looped: &Loop) -> Span {
    let (rest, end) = (context.between(looped.header, stmt.origin.end()), stmt.origin.range.end);
    let rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == ')');
    let start = end - rest.len() as u32;
    stmt.origin.with_range(if rest.starts_with('{') {
        TextRange::new(start + 1, end - 1)
    } else {
        TextRange::new(start, end)
    })
}

/// The lines of `text` at `indent`, without the blank ones at its ends. The first may have followed a brace.
fn reindent(text: &str, indent: &str) -> String {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(margin).min().unwrap_or(0);
    let lines = text.trim().lines().enumerate().map(|(number, line)| match line.trim_end() {
        "" => "\n".to_owned(),
        line => format!("{indent}{}\n", &line[if number == 0 { 0 } else { common.min(margin(line)) }..]),
    });
    lines.collect()
}
