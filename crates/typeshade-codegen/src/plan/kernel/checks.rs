//! What a call tests before anything runs: that arrays and textures hold what the loops write, and that no stride is 0.

use typeshade_analysis::kernel::{Proof, Role, WriteForm};
use typeshade_ir::plan::{Check, Checks, ValueName};
use typeshade_ir::{Builtin, Expr, Literal, LocalId, Node, OrderedSet, Root, StmtKind, Type};

use super::host::HostCode;
use super::loop_value;
use super::source::{Source, Touches, range_nodes, trip_count};
use crate::plan::code::{Operand, builtin, literal};
use crate::plan::unit::Unit;

/// The checks, and the positions of the loops all of whose writes they cover.
pub fn checks(source: &Source, unit: &mut Unit) -> (Option<Checks>, Vec<usize>) {
    // What is known only once something has run.
    let mut unknown: OrderedSet<Root> = source.facts.pushed.iter().map(|&array| Root::Local(array)).collect();
    let mut known_statements = Vec::new();
    let mut loops: Vec<(usize, bool, Touches)> = Vec::new();
    for (position, (stmt, role)) in source.function.body.iter().zip(&source.facts.roles).enumerate() {
        let is_known = |nodes: &[Node]| {
            let mut is_quiet = true;
            for &node in nodes {
                source.analysis.effects.specials(node, &mut |special, _| is_quiet &= !special.is_observable());
            }
            Some(source.touches(nodes.iter().copied()))
                .filter(|it| is_quiet && it.suits_host(|it| !unknown.contains(&it)))
        };
        match *role {
            Role::Value if is_known(&[Node::Stmt(stmt)]).is_some() => {
                known_statements.push(position);
                continue;
            }
            Role::Loop(index) if let Some(proof) = source.facts.loops[index].proof() => {
                let forms: Vec<Node> = form_parts(proof).map(Node::Expr).collect();
                let whole = is_known(&[&forms[..], &range_nodes(&proof.range)].concat());
                match whole.filter(|_| !source.facts.loops[index].has_device_range) {
                    Some(touches) => loops.push((index, true, touches)),
                    None => loops.extend(is_known(&forms).map(|touches| (index, false, touches))),
                }
            }
            _ => {}
        }
        let mut may_return = false;
        stmt.walk(&mut |node| may_return |= matches!(node, Node::Stmt(it) if matches!(it.kind, StmtKind::Return(_))));
        if may_return {
            break;
        }
        unknown.extend(&source.touches[position].written);
    }

    let needed = loops.iter().flat_map(|(.., touches)| touches.used.iter().copied()).collect();
    let mut statements = source.slice(known_statements.into_iter(), needed, |_| false).into_iter().peekable();
    let mut checker = Checker { source, code: HostCode::new(source, "checks"), tests: Vec::new() };
    for (index, has_range, touches) in &loops {
        let looped = &source.facts.loops[*index];
        while let Some(statement) = statements.next_if(|&statement| statement < looped.statement) {
            checker.code.statement(statement);
        }
        checker.code.admit(touches);
        looped.proof().into_iter().for_each(|proof| checker.check(*index, proof, *has_range));
    }
    let Checker { code, tests, .. } = checker;
    let call = if tests.is_empty() { None } else { code.finish(unit, |_| false) };
    let covered = loops.iter().filter(|(_, has_range, _)| *has_range).map(|(index, ..)| *index);
    (call.map(|call| Checks { call, tests }), covered.collect())
}

/// The invariant expressions of a loop's indexes.
fn form_parts(proof: &Proof) -> impl Iterator<Item = &Expr> {
    let of_arrays = proof.writes().flat_map(|(_, write)| match &write.form {
        WriteForm::Strided { stride, base } => vec![stride, base],
        WriteForm::Rows { width } => vec![width],
        _ => Vec::new(),
    });
    of_arrays.chain(proof.textures.iter().filter_map(|texture| Some(&texture.store.as_ref()?.0)))
}

struct Checker<'a> {
    source: &'a Source<'a>,
    code: HostCode<'a>,
    tests: Vec<Check>,
}

/// The counter's first and last values, as doubles, so that no index wraps.
struct Ends {
    runs: Expr,
    first: Expr,
    last: Expr,
}

fn double(value: impl Into<f64>) -> Expr {
    literal(Literal::F64(value.into()))
}

fn widened(integer: &Expr) -> Expr {
    integer.clone().convert(Type::F64)
}

impl Checker<'_> {
    fn check(&mut self, index: usize, proof: &Proof, has_range: bool) {
        let has_extent = |form: &WriteForm| !matches!(form, WriteForm::Scatter(_) | WriteForm::Push);
        let stores = || proof.textures.iter().filter_map(|it| Some((it.texture, &it.store.as_ref()?.0)));
        let writes_by_counter = proof.writes().any(|(_, write)| has_extent(&write.form)) || stores().next().is_some();
        let ends = (has_range && writes_by_counter).then(|| self.ends(proof));
        for (array, write) in proof.writes() {
            let parameter = self.source.position(array);
            if let WriteForm::Strided { stride, .. } = &write.form {
                let stride = self.give(index, array, "stride", widened(stride));
                self.tests.push(Check::Stride { parameter, stride });
            }
            let Some(ends) = &ends else { continue };
            let (stride, room) = match &write.form {
                WriteForm::Affine { stride, offsets } => {
                    (double(*stride as f64), double(offsets.last().map_or(0.0, |&last| last as f64) + 1.0))
                }
                WriteForm::Strided { stride, base } => (widened(stride), widened(base).plus(double(1))),
                WriteForm::Rows { width } => (widened(width).at_least(double(0)), widened(width).at_least(double(0))),
                WriteForm::Scatter(_) | WriteForm::Push => continue,
            };
            let furthest = (&ends.first).times(&stride).at_least((&ends.last).times(stride));
            let needed = self.give(index, array, "needed", (&ends.runs).choose(furthest.plus(room), double(0)));
            self.tests.push(Check::Length { parameter, needed });
        }
        for ((texture, row), ends) in stores().zip(ends.iter().cycle()) {
            let (row, last) = (widened(row).at_least(double(1)), (&ends.first).at_least(&ends.last));
            let width = (&row).at_most((&last).plus(double(1)));
            let height = builtin(Builtin::Floor, Type::F64, [last.over(row)]).plus(double(1));
            let width = self.give(index, texture, "width", (&ends.runs).choose(width, double(0)));
            let height = self.give(index, texture, "height", (&ends.runs).choose(height, double(0)));
            self.tests.push(Check::Texture { parameter: self.source.position(texture), width, height });
        }
    }

    fn ends(&mut self, proof: &Proof) -> Ends {
        let (range, code) = (&proof.range, &mut self.code.code);
        let (start, bound) = (code.unless_literal("start", &range.start), code.unless_literal("bound", &range.bound));
        let count = code.constant("count", trip_count(range, &start, &bound));
        let last = widened(&start).plus(widened(&count).minus(double(1)).times(double(range.step as f64)));
        Ends { runs: count.above(0), first: widened(&start), last: code.constant("last", last) }
    }

    fn give(&mut self, index: usize, parameter: LocalId, what: &str, value: Expr) -> ValueName {
        let parameter = &self.source.function[parameter].name;
        let name = loop_value(index, &format!("{parameter}.{what}"));
        self.code.output(name.clone(), &format!("{parameter}_{what}"), value);
        name
    }
}
