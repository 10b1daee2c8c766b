//! What planning asks of a kernel function as written.

use rustc_hash::FxHashMap;
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::kernel::{Kernel, Range};
use typeshade_ir::build::{Operand, first_free};
use typeshade_ir::plan::ValueName;
use typeshade_ir::{
    BinaryOp, Expr, ExprKind, Function, FunctionId, GlobalKind, Literal, LocalId, Node, OrderedSet, Root, StmtKind,
    Type,
};

use crate::plan::signature::extent_name;

pub struct Source<'a> {
    pub analysis: &'a Analysis,
    pub id: FunctionId,
    pub function: &'a Function,
    pub facts: &'a Kernel,
    /// Whether its loops may count on no other call's iterations running between their own.
    pub runs_alone: bool,
    /// One for each statement of the body.
    pub touches: Vec<Touches>,
    /// The *variables*: the parameters, the locals of the top level, and the module variables that the function writes.
    /// An array stands for its length.
    names: FxHashMap<Root, ValueName>,
}

/// What a piece of code does with the variables.
#[derive(Clone, Debug, Default)]
pub struct Touches {
    /// Read, measured or written, in order of first use. A declaration is not among them.
    pub used: OrderedSet<Root>,
    /// Declared or written. An array is here only when its length changes.
    pub written: OrderedSet<Root>,
    /// The arrays whose elements it uses, and the textures, each with whether it writes there.
    pub resources: Vec<(LocalId, bool)>,
    pub uses_binding: bool,
}

impl<'a> Source<'a> {
    pub fn new(analysis: &'a Analysis, id: FunctionId) -> Self {
        let (function, facts) = (&analysis.module[id], &analysis.kernels[&id]);
        let declared = function.body.iter().filter_map(|stmt| match stmt.kind {
            StmtKind::Let { local, .. } => Some(local),
            _ => None,
        });
        let locals = function.params.iter().map(|param| param.local).chain(declared);
        let locals = locals.map(|local| (Root::Local(local), &function[local].name, &function[local].ty));
        let globals = analysis.effects[id].written_globals().map(|used| (used.id, &analysis.module[used.id]));
        let globals = globals.filter(|(_, global)| matches!(global.kind, GlobalKind::Private(_)));
        let mut taken = OrderedSet::from_iter([crate::plan::single::RESULT]);
        let mut names = FxHashMap::default();
        for (variable, name, ty) in locals.chain(globals.map(|(id, it)| (Root::Global(id), &it.name, &it.ty))) {
            let name = first_free(name, |name| taken.contains(name));
            taken.insert(name.clone());
            names.insert(variable, if ty.is_runtime_array() { extent_name(&name, ty) } else { name });
        }
        let mut source = Self { analysis, id, function, facts, runs_alone: true, touches: Vec::new(), names };
        source.touches = function.body.iter().map(|stmt| source.touches([Node::Stmt(stmt)])).collect();
        source
    }

    pub fn touches<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> Touches {
        let mut touches = Touches::default();
        for node in nodes {
            self.analysis.effects.uses(node, &mut |used| {
                if !self.is_variable(used.root) {
                    let global = if let Root::Global(id) = used.root { Some(&self.analysis.module[id]) } else { None };
                    touches.uses_binding |=
                        global.is_some_and(|it| it.slot().is_some() || it.kind == GlobalKind::Workgroup);
                    return;
                }
                let is_write = used.kind == UseKind::Write;
                let resource = match (used.root, self.type_of(used.root)) {
                    (Root::Local(local), Type::Texture(_) | Type::Sampler { .. }) => Some(local),
                    (Root::Local(local), ty) if ty.is_runtime_array() && used.kind != UseKind::Measure => Some(local),
                    _ => None,
                };
                let Some(resource) = resource else {
                    touches.used.insert(used.root);
                    touches.written.extend(is_write.then_some(used.root));
                    return;
                };
                let is_push = is_write && used.place.is_some_and(|place| place.ty.is_runtime_array());
                touches.written.extend(is_push.then_some(used.root));
                match touches.resources.iter_mut().find(|(listed, _)| *listed == resource) {
                    Some((_, writes)) => *writes |= is_write,
                    None => touches.resources.push((resource, is_write)),
                }
            });
            if let Node::Stmt(stmt) = node
                && let StmtKind::Let { local, .. } = stmt.kind
            {
                touches.written.insert(Root::Local(local));
            }
        }
        touches
    }

    pub fn is_variable(&self, root: Root) -> bool {
        self.names.contains_key(&root)
    }

    /// The key of a variable in the table of values.
    pub fn name(&self, variable: Root) -> &ValueName {
        &self.names[&variable]
    }

    pub fn type_of(&self, variable: Root) -> &'a Type {
        match variable {
            Root::Local(local) => &self.function[local].ty,
            Root::Global(id) => &self.analysis.module[id].ty,
        }
    }

    /// The position of a parameter.
    pub fn position(&self, parameter: LocalId) -> usize {
        self.function.params.iter().position(|param| param.local == parameter).expect("it is a parameter")
    }

    pub fn is_used_from(&self, statement: usize, variable: Root) -> bool {
        self.touches.iter().skip(statement).any(|touches| touches.used.contains(&variable))
    }

    /// Those of `statements` that `is_needed` picks, and those that compute what they or `variables` need.
    pub fn slice(
        &self,
        statements: impl DoubleEndedIterator<Item = usize>,
        mut variables: OrderedSet<Root>,
        is_needed: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut kept = Vec::new();
        for statement in statements.rev() {
            let touches = &self.touches[statement];
            if is_needed(statement) || touches.written.iter().any(|variable| variables.contains(variable)) {
                variables.extend(&touches.used);
                kept.push(statement);
            }
        }
        kept.reverse();
        kept
    }
}

impl Touches {
    /// Whether the host can run the code, given the variables.
    pub fn suits_host(&self, has: impl Fn(Root) -> bool) -> bool {
        self.resources.is_empty() && !self.uses_binding && self.used.iter().all(|&variable| has(variable))
    }
}

pub fn range_nodes(range: &Range) -> [Node<'_>; 2] {
    [Node::Expr(&range.start), Node::Expr(&range.bound)]
}

/// The counter's value in the iteration `number`. Unsigned arithmetic wraps to the same bits.
pub fn counter_at(start: &Expr, step: i64, number: &Expr) -> Expr {
    let distance = number.times(step.unsigned_abs() as u32).convert(start.ty.clone());
    if step > 0 { start.plus(distance) } else { start.minus(distance) }
}

/// The number of iterations, as a `u32`. `start` and `bound` are evaluated several times.
pub fn trip_count(range: &Range, start: &Expr, bound: &Expr) -> Expr {
    let (low, high) = if range.step > 0 { (start, bound) } else { (bound, start) };
    let (distance, step) = (high.to_u32().minus(low.to_u32()), range.step.unsigned_abs() as u32);
    let starts_at_zero = matches!(low.kind, ExprKind::Literal(Literal::U32(0)));
    let count = match range.comparison {
        BinaryOp::NotEqual => return distance,
        BinaryOp::Less | BinaryOp::Greater if step == 1 && starts_at_zero => return distance,
        BinaryOp::Less | BinaryOp::Greater if step == 1 => distance,
        BinaryOp::Less | BinaryOp::Greater => distance.minus(1).over(step).plus(1),
        _ => distance.over(step).plus(1),
    };
    start.op(range.comparison, bound).choose(count, 0)
}
