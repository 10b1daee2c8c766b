//! The host code that finds the lowest and the highest index of each array.
//!
//! It runs only the first and the last iterations of each loop. An index that is outside there is certain to be. One
//! that is linear in the counters of a rectangular nest has its extremes there, so it needs no guard afterwards.

use typeshade_analysis::counted::integer_constant;
use typeshade_analysis::integers::{ExprSet, Polynomial};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Builder, Operand, assign, builtin, literal, looping, stmt, when};
use typeshade_ir::plan::{Check, ValueName};
use typeshade_ir::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Literal, LocalKind, Node, OrderedMap, Stmt, StmtKind, Type, UnaryOp,
};

use super::accesses::{Access, Array, Finder, Level};
use crate::plan::kernel::host::HostCode;
use crate::plan::kernel::source::Source;
use typeshade_analysis::schedule::counter_at;

const MOST_TERMS: usize = 64;

/// A `u32` within this distance of 2^32 is taken for a negative number.
const NEGATIVES: u32 = 1 << 30;

pub fn double(value: impl Into<f64>) -> Expr {
    literal(Literal::F64(value.into()))
}

/// For each array, and for writes and reads apart, the variables that hold the lowest and the highest index so far.
#[derive(Default)]
pub struct Probes(OrderedMap<(Array, bool), [Expr; 2]>);

/// One index to try.
struct Probe<'p, 'a> {
    access: &'p Access<'a>,
    /// As a double, which does not wrap.
    index: Expr,
    /// Whether the call fails if any iteration at all would be outside.
    is_complete: bool,
}

impl Probes {
    /// The code that tries `accesses`. Those that cannot be outside once it has passed go into `inside`.
    pub fn of<'a>(
        &mut self,
        accesses: &[Access<'a>],
        finder: &Finder,
        code: &mut Builder,
        inside: &mut ExprSet<'a>,
    ) -> Block {
        let mut probes: Vec<Probe> = Vec::new();
        let mut certain: Vec<&Access> = accesses.iter().filter(|access| access.is_certain).collect();
        certain.sort_by_key(|access| (access.conditions.len(), !access.is_write));
        for access in certain {
            if !probes.iter().any(|probe| implies(probe.access, access)) {
                probes.push(probe(access, finder, code));
            }
        }
        for access in accesses {
            if probes.iter().any(|it| it.is_complete && (std::ptr::eq(it.access, access) || implies(it.access, access)))
            {
                access.nodes.iter().for_each(|node| inside.insert(node));
            }
        }
        self.nest(&probes.iter().collect::<Vec<_>>(), 0, &finder.levels, code)
    }

    /// The code for `probes`, whose first `depth` levels are the same and stand around it.
    fn nest(&mut self, probes: &[&Probe], depth: usize, levels: &[Level], code: &mut Builder) -> Block {
        let mut block = Block::new();
        let mut deeper: OrderedMap<usize, Vec<&Probe>> = OrderedMap::default();
        for &probe in probes {
            match probe.access.levels.get(depth) {
                Some(&level) => deeper.entry(level).or_default().push(probe),
                None => block.extend(self.note(probe, code)),
            }
        }
        for (level, probes) in deeper {
            let body = self.nest(&probes, depth + 1, levels, code);
            // In a triangle, the inner loop may be empty in the very first or last iteration.
            let counter = levels[level].range.counter;
            let shapes_inner = probes.iter().flat_map(|probe| &probe.access.levels[depth + 1..]).any(|&inner| {
                let range = &levels[inner].range;
                [&range.start, &range.bound]
                    .into_iter()
                    .any(|end| end.any_part(|it| it.kind == ExprKind::Local(counter)))
            });
            block.extend(at_both_ends(&levels[level], shapes_inner, body, code));
        }
        block
    }

    fn note(&mut self, probe: &Probe, code: &mut Builder) -> Block {
        let Access { array, is_write, conditions, .. } = probe.access;
        let extremes = self.0.entry((array.clone(), *is_write));
        let [lowest, highest] =
            &*extremes.or_insert_with(|| [code.variable("lowest", double(0)), code.variable("highest", double(-1))]);
        let (index, declaration) = code.declaration("index", LocalKind::Const, &probe.index);
        let block = vec![declaration, assign(lowest, lowest.at_most(&index)), assign(highest, highest.at_least(index))];
        conditions.iter().fold(block, |block, condition| vec![when(condition.clone(), block)])
    }

    /// Gives the extremes to the driver.
    pub fn finish(self, source: &Source, host: &mut HostCode) -> Vec<Check> {
        let mut tests = Vec::new();
        for (number, ((array, writes), [lowest, highest])) in self.0.into_iter().enumerate() {
            let (name, length) = match array {
                Array::Sized { name, length } => (name, length.expr()),
                Array::Parameter(array) => {
                    let length = builtin(Builtin::ArrayLength, Type::U32, [host.code.read(array)]);
                    host.admit(&source.touches([Node::Expr(&length)]));
                    (source.function[array].name.clone(), length)
                }
            };
            let [length, lowest, highest] =
                [("length", length), ("lowest", lowest), ("highest", highest)].map(|(what, value)| {
                    let value_name = ValueName::from(format!("index{number}.{what}"));
                    host.output(value_name.clone(), &format!("{name}_{what}"), value);
                    value_name
                });
            tests.push(Check::Index { name, writes, length, lowest, highest });
        }
        tests
    }
}

/// Whether `tried` touches the element of `other` whenever that is reached.
fn implies(tried: &Access, other: &Access) -> bool {
    let is_met = |condition: &Expr| other.conditions.iter().any(|it| it.is_same(condition));
    tried.is_same_element(other) && other.levels.starts_with(&tried.levels) && tried.conditions.iter().all(is_met)
}

/// Runs `body` in the first and the last iteration, or with `takes_two` in two at each end.
fn at_both_ends(level: &Level, takes_two: bool, body: Block, code: &mut Builder) -> Block {
    let Level { range, trip } = level;
    let mut block = Block::new();
    let [start, bound] = [("start", &range.start), ("bound", &range.bound)].map(|(name, value)| {
        if matches!(value.kind, ExprKind::Literal(_) | ExprKind::Local(_)) {
            return value.clone();
        }
        let (held, declaration) = code.declaration(name, LocalKind::Const, value);
        block.push(declaration);
        held
    });
    let (count, declaration) = code.declaration("count", LocalKind::Const, range.count_between(&start, &bound));
    let number = code.read(*trip);
    let next = match takes_two {
        true => (&number).equals(0).choose(1, (&number).plus(1).at_least((&count).minus(2))),
        false => (&number).plus(1).at_least((&count).minus(1)),
    };
    let declare = |local, value: Expr| -> Stmt { stmt(StmtKind::Let { local, init: Some(value) }) };
    let body = [vec![declare(range.counter, counter_at(&start, range.step, &number))], body].concat();
    let ends = looping(vec![declare(*trip, 0.expr())], (&number).below(count), vec![assign(&number, next)], body);
    block.extend([declaration, ends]);
    block
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    /// The number of the iteration, by its position in [`Indexes::levels`].
    Trip(usize),
    /// By its position in [`Indexes::invariants`].
    Invariant(usize),
}

struct Indexes<'i> {
    source: &'i Source<'i>,
    levels: Vec<&'i Level>,
    invariants: Vec<&'i Expr>,
}

fn probe<'p, 'a>(access: &'p Access<'a>, finder: &Finder, code: &Builder) -> Probe<'p, 'a> {
    let levels: Vec<&Level> = access.levels.iter().map(|&level| &finder.levels[level]).collect();
    let mut indexes = Indexes { source: finder.source, levels, invariants: Vec::new() };
    let linear = indexes.linear(&access.index, code);
    // The device may round a float otherwise than the host.
    let may_differ = |expr: &Expr| {
        expr.any_part(|it| {
            matches!(it.kind, ExprKind::Call(..)) || it.ty.scalar().is_some_and(|scalar| scalar.is_float())
        })
    };
    let mut limits = indexes.levels.iter().flat_map(|it| [&it.range.start, &it.range.bound]).chain(&access.conditions);
    let is_rectangle = limits.all(|limit| !indexes.varies(limit) && !may_differ(limit));
    let is_complete = linear.is_some() && is_rectangle && !may_differ(&access.index);
    let index = linear.unwrap_or_else(|| widened(access.index.clone(), &access.index.ty));
    Probe { access, index, is_complete }
}

/// A 32-bit number as a double. In an index of type `ty`, it is the number that the author most likely meant.
fn widened(integer: Expr, ty: &Type) -> Expr {
    match (&integer.kind, ty) {
        (&ExprKind::Literal(number), &Type::U32) => {
            let raised = (number.as_f64() as i64 as u32).wrapping_add(NEGATIVES);
            double(f64::from(raised) - f64::from(NEGATIVES))
        }
        (ExprKind::Literal(number), _) => double(number.as_f64()),
        (_, &Type::U32) => integer.to_u32().plus(NEGATIVES).convert(Type::F64).minus(double(NEGATIVES)),
        _ => integer.convert(Type::F64),
    }
}

impl<'i> Indexes<'i> {
    fn level_of(&self, expr: &Expr) -> Option<usize> {
        self.levels.iter().position(|level| expr.kind == ExprKind::Local(level.range.counter))
    }

    fn varies(&self, expr: &Expr) -> bool {
        expr.any_part(|part| self.level_of(part).is_some())
    }

    /// `index` as its first value plus a stride times the trips of each level. Only those parts wrap, so that no
    /// product can carry the index around and back into the array.
    fn linear(&mut self, index: &'i Expr, code: &Builder) -> Option<Expr> {
        let mut rest = self.polynomial(index)?;
        let widen = |part: &Polynomial<Atom>| {
            let invariant =
                |atom| if let Atom::Invariant(at) = atom { Some(self.invariants[at].clone()) } else { None };
            Some(widened(part.expression(invariant, Span::default())?, &index.ty))
        };
        let mut sum = double(0);
        for (position, level) in self.levels.iter().enumerate() {
            let stride;
            (stride, rest) = rest.split(Atom::Trip(position))?;
            if !stride.is_zero() {
                sum = sum.plus(code.read(level.trip).convert(Type::F64).times(widen(&stride)?));
            }
        }
        Some(sum.plus(widen(&rest)?))
    }

    fn polynomial(&mut self, expr: &'i Expr) -> Option<Polynomial<Atom>> {
        let result = match &expr.kind {
            _ if let Some(position) = self.level_of(expr) => {
                let range = &self.levels[position].range;
                let distance = Polynomial::atom(Atom::Trip(position)).times(&Polynomial::constant(range.step));
                self.polynomial(&range.start)?.plus(1, distance)
            }
            _ if let Some(constant) = self.constant(expr) => Polynomial::constant(constant),
            _ if !self.varies(expr) => {
                let known = self.invariants.iter().position(|seen| seen.is_same(expr));
                self.invariants.extend(known.is_none().then_some(expr));
                Polynomial::atom(Atom::Invariant(known.unwrap_or(self.invariants.len() - 1)))
            }
            ExprKind::Convert(inner) if matches!(inner.ty, Type::I32 | Type::U32) => self.polynomial(inner)?,
            ExprKind::Unary(UnaryOp::Negate, inner) => Polynomial::default().plus(-1, self.polynomial(inner)?),
            ExprKind::Binary(BinaryOp::Add, left, right) => self.polynomial(left)?.plus(1, self.polynomial(right)?),
            ExprKind::Binary(BinaryOp::Subtract, left, right) => {
                self.polynomial(left)?.plus(-1, self.polynomial(right)?)
            }
            ExprKind::Binary(BinaryOp::Multiply, left, right) => self.polynomial(left)?.times(&self.polynomial(right)?),
            ExprKind::Binary(BinaryOp::ShiftLeft, left, right) if let Some(amount @ 0..32) = self.constant(right) => {
                self.polynomial(left)?.times(&Polynomial::constant(1 << amount))
            }
            _ => return None,
        };
        if result.terms().len() > MOST_TERMS { None } else { Some(result) }
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        let is_closed = !expr.any_part(|part| matches!(part.kind, ExprKind::Local(_)));
        is_closed.then(|| integer_constant(&self.source.analysis.module, self.source.function, expr)).flatten()
    }
}
