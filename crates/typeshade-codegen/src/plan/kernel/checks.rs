//! What a call tests before anything runs: that no loop is certain to leave an array or a texture, and under `portable`
//! that no stride makes two iterations meet.
//!
//! `accesses` finds the elements that the arguments alone decide, with the help of `known`, and `probes` writes the
//! host code that tries them.

mod accesses;
mod known;
mod probes;
mod strides;

use typeshade_analysis::integers::{ExprSet, Ranges};
use typeshade_analysis::kernel::{Proof, Role};
use typeshade_analysis::schedule::Range;
use typeshade_ir::build::{Operand, builtin};
use typeshade_ir::plan::{Check, Checks, ValueName};
use typeshade_ir::{Block, Builtin, Expr, LocalId, Node, OrderedSet, Type};

use self::accesses::Finder;
use self::probes::{Probes, double};
use self::strides::{collides, strides};
use super::host::HostCode;
use super::loop_value;
use super::source::Source;
use crate::plan::unit::Unit;

pub struct Checked<'a> {
    pub checks: Option<Checks>,
    /// The function's elements that are inside in every call that passes the checks.
    pub inside: ExprSet<'a>,
}

/// Host code that stands before a statement of the function.
enum Step<'a> {
    Probes(Block),
    /// The tests of a proved loop, by its position.
    Loop(usize, &'a Proof),
}

pub fn checks<'a>(source: &'a Source<'a>, unit: &mut Unit) -> Checked<'a> {
    let (analysis, function) = (source.analysis, source.function);
    let is_pushed = |array: LocalId| source.facts.pushed.contains(&array);
    let mut inside = Ranges::of(&analysis.module, &analysis.effects, function, &is_pushed).inside;
    let mut host = HostCode::new(source, "checks");
    let (mut finder, mut probes) = (Finder::new(source), Probes::default());
    let (mut known_statements, mut steps, mut needed) = (Vec::new(), Vec::new(), OrderedSet::default());
    for (position, (stmt, role)) in function.body.iter().zip(&source.facts.dialect.roles).enumerate() {
        if let Role::Loop(index) = *role
            && let Some(proof) = source.facts.dialect.loops[index].proof()
            && finder.is_always_reached()
            && let Some(touches) = finder.known.on_host(&proof_nodes(proof))
        {
            needed.extend(touches.used);
            steps.push((position, Step::Loop(index, proof)));
        }
        let is_known = *role == Role::Value && finder.known.on_host(&[Node::Stmt(stmt)]).is_some();
        if is_known {
            known_statements.push(position);
        } else {
            finder.known.lose(&source.touches[position].written);
        }
        let mut accesses = finder.statement(stmt, &mut host.code);
        accesses.retain(|access| !is_known && access.nodes.iter().any(|node| !inside.contains(node)));
        let mut block = probes.of(&accesses, &finder, &mut host.code, &mut inside);
        let goes_on = finder.pass_exit(stmt, &mut host.code, &mut block);
        needed.extend(source.touches(block.iter().map(Node::Stmt)).used);
        steps.push((position, Step::Probes(block)));
        if !goes_on {
            break;
        }
    }

    let mut statements = source.slice(known_statements.into_iter(), needed, |_| false).into_iter().peekable();
    let mut checker = Checker { source, host, tests: Vec::new() };
    for (position, step) in steps {
        while let Some(statement) = statements.next_if(|&statement| statement < position) {
            checker.host.statement(statement);
        }
        match step {
            Step::Probes(block) => {
                checker.host.admit(&source.touches(block.iter().map(Node::Stmt)));
                checker.host.code.extend(block);
            }
            Step::Loop(index, proof) => checker.check(index, proof),
        }
    }
    // An index tells the caller more than a stride does, so those tests come first.
    let Checker { mut host, tests, .. } = checker;
    let tests = [probes.finish(source, &mut host), tests].concat();
    let call = if tests.is_empty() { None } else { host.finish(unit, |_| false) };
    Checked { checks: call.map(|call| Checks { call, tests }), inside }
}

/// The textures that a loop stores to, each with the width of its rows.
fn stores(proof: &Proof) -> impl Iterator<Item = (LocalId, &Expr)> {
    proof.textures.iter().filter_map(|it| Some((it.texture, &it.store.as_ref()?.0)))
}

/// What the tests of a proved loop evaluate.
fn proof_nodes(proof: &Proof) -> Vec<Node<'_>> {
    let parts = strides(proof).filter_map(|(_, stride)| stride.expr()).chain(stores(proof).map(|(_, row)| row));
    parts.map(Node::Expr).chain(proof.range.nodes()).collect()
}

struct Checker<'a> {
    source: &'a Source<'a>,
    host: HostCode<'a>,
    tests: Vec<Check>,
}

impl Checker<'_> {
    fn check(&mut self, index: usize, proof: &Proof) {
        // Without `portable`, a call whose iterations meet runs in order.
        let strides: Vec<_> = strides(proof).filter(|_| self.source.facts.is_portable).collect();
        if strides.is_empty() && stores(proof).next().is_none() {
            return;
        }
        self.host.admit(&self.source.touches(proof_nodes(proof)));
        let (range, code) = (&proof.range, &mut self.host.code);
        let (start, bound) = (code.unless_literal("start", &range.start), code.unless_literal("bound", &range.bound));
        let count = code.constant("count", range.count_between(&start, &bound));
        for (array, stride) in strides {
            let collides = self.give(index, array, "collides", collides(stride, range, &count).choose(1, 0));
            self.tests.push(Check::Stride { parameter: self.source.position(array), collides });
        }
        for (texture, row) in stores(proof) {
            let (row, last) = (row.clone().convert(Type::F64).at_least(double(1)), highest(range, &start, &count));
            let width = (&row).at_most((&last).plus(double(1)));
            let height = builtin(Builtin::Floor, Type::F64, [last.over(row)]).plus(double(1));
            let width = self.give(index, texture, "width", (&count).above(0).choose(width, double(0)));
            let height = self.give(index, texture, "height", (&count).above(0).choose(height, double(0)));
            self.tests.push(Check::Texture { parameter: self.source.position(texture), width, height });
        }
    }

    fn give(&mut self, index: usize, parameter: LocalId, what: &str, value: Expr) -> ValueName {
        let parameter = &self.source.function[parameter].name;
        let name = loop_value(index, &format!("{parameter}.{what}"));
        self.host.output(name.clone(), &format!("{parameter}_{what}"), value);
        name
    }
}

/// The counter's highest value, as a double, which does not wrap.
fn highest(range: &Range, start: &Expr, count: &Expr) -> Expr {
    let steps = count.clone().convert(Type::F64).minus(double(1));
    start.clone().convert(Type::F64).plus(steps.times(double(range.step.max(0) as f64)))
}
