//! Orders the levels of a step by where its addresses have their neighbours, whichever way the author nested them.

use typeshade_analysis::schedule::{Level, Parallel, Plane, Range};
use typeshade_ir::build::{Operand, literal, rewrite};
use typeshade_ir::{
    BinaryOp, Block, Expr, ExprKind, Literal, LocalId, LocalKind, Node, OrderedSet, Stmt, StmtKind, Type,
};

use super::super::Scheduler;
use super::strides::Stride;
use crate::code;

/// A counter that is divided by less picks a channel or a parity, and no column.
const NARROWEST_ROW: i64 = 16;

impl Scheduler<'_> {
    /// With the body that goes with it.
    pub(super) fn plane(&mut self, step: &Parallel) -> Option<(Plane, Block)> {
        let (Plane { mut levels, applies }, body) = match &step.levels[..] {
            [flat] => self.rows_and_columns(flat, step.body.clone())?,
            levels => (Plane { levels: levels.to_vec(), applies: None }, step.body.clone()),
        };
        let first = levels.remove(self.nearest_level(&levels, &body));
        let second = (0..levels.len()).max_by_key(|&at| self.crossings(&first, &levels[at], &body))?;
        let second = levels.remove(second);
        Some((Plane { levels: [first, second].into_iter().chain(levels.into_iter().rev()).collect(), applies }, body))
    }

    /// A store that misses its neighbours costs more than such a load. Of equal levels, it gives the innermost.
    pub(super) fn nearest_level(&self, levels: &[Level], body: &[Stmt]) -> usize {
        let indexes = self.indexes(body);
        let score = |&position: &usize| -> u32 {
            let strides = self.strides(levels[position].range.counter, body);
            let near = indexes.iter().filter(|(index, _)| strides.of(index) == Stride::Near);
            near.map(|&(_, is_write)| if is_write { 2 } else { 1 }).sum()
        };
        (0..levels.len()).max_by_key(score).unwrap_or(0)
    }

    /// How many accesses jump along `first`, and have their neighbours along `second`.
    pub(super) fn crossings(&self, first: &Level, second: &Level, body: &[Stmt]) -> usize {
        let [first, second] = [first, second].map(|level| self.strides(level.range.counter, body));
        let is_crossed = |index: &Expr| first.of(index) == Stride::Far && second.of(index) == Stride::Near;
        self.indexes(body).into_iter().filter(|(index, _)| is_crossed(index)).count()
    }

    /// Makes two levels of a loop from 0 whose body takes `cell / width` and `cell % width`.
    fn rows_and_columns(&mut self, flat: &Level, mut body: Block) -> Option<(Plane, Block)> {
        let Level { range, header } = flat;
        let cell = self.read(range.counter);
        (self.context.constant(&range.start) == Some(0) && range.step == 1).then_some(())?;
        let mut varying = code::varying(self.effects, &body);
        varying.insert(range.counter);
        let has = |part: &Expr| {
            body.iter().any(|it| Node::Stmt(it).any(|node| matches!(node, Node::Expr(it) if it.is_same(part))))
        };
        let mut widths = Vec::new();
        for stmt in &body {
            stmt.walk(&mut |node| match node {
                Node::Expr(Expr { kind: ExprKind::Binary(BinaryOp::Remainder, left, width), .. })
                    if left.is_same(&cell) =>
                {
                    widths.push(&**width);
                }
                _ => {}
            });
        }
        let is_width = |width: &&Expr| {
            let is_wide = self.context.constant(width).is_none_or(|width| width >= NARROWEST_ROW);
            is_wide && width.ty == cell.ty && self.is_uniform(width, &varying) && has(&(&cell).over(*width))
        };
        let width = widths.into_iter().find(is_width)?.clone();

        let [row, column] = ["row", "column"].map(|name| self.local(name, cell.ty.clone(), LocalKind::Let));
        let parts = [((&cell).over(&width), row), ((&cell).op(BinaryOp::Remainder, &width), column)];
        rewrite(&mut body, |expr| {
            if let Some((_, counter)) = parts.iter().find(|(part, _)| expr.is_same(part)) {
                *expr = self.read(*counter).located(expr.origin);
            }
        });
        let whole = self.read(row).times(&width).plus(self.read(column));
        body.insert(0, Stmt::new(StmtKind::Let { local: range.counter, init: Some(whole) }, *header));
        let (count, zero) = (range.count().convert(cell.ty.clone()), literal(Literal::of(cell.ty.scalar()?, 0.0)));
        let level = |counter, bound| Level {
            range: Range { counter, start: zero.clone(), comparison: BinaryOp::Less, bound, step: 1 },
            header: *header,
        };
        let applies = (&width).above(&zero).op(BinaryOp::And, (&count).op(BinaryOp::Remainder, &width).equals(&zero));
        let levels = vec![level(row, count.over(&width)), level(column, width)];
        Some((Plane { levels, applies: Some(applies) }, body))
    }

    /// Whether it is plain integer arithmetic on what no cell changes, which every invocation and the host agree on.
    pub(super) fn is_uniform(&self, value: &Expr, varying: &OrderedSet<LocalId>) -> bool {
        let is_doubtful = |part: &Expr| match &part.kind {
            ExprKind::Call(..) => true,
            ExprKind::Index(whole, _) => whole.ty.is_runtime_array(),
            _ => matches!(part.ty, Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float()),
        };
        self.is_steady(value, varying) && !value.any_part(is_doubtful)
    }
}
