//! Loads the elements of a whole run of iterations before the first of them stores. A driver cannot tell that one
//! iteration's store leaves the next one's element alone, and moves no load past a branch, so it would wait for memory once
//! for each.

use typeshade_ir::build::{Builder, Callee, Operand, assign, each_block, evaluate, returning, rewrite};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, LocalId, LocalKind, Node, OrderedSet, Root, Stmt, StmtKind, Type,
};

use super::iteration::BoundLoop;
use super::{Looped, Planner};

/// The arrays whose element an iteration gets as a parameter, after its number. There may be none.
#[derive(Clone, Default)]
pub struct Preloads {
    /// Each with its name and its binding.
    arrays: Vec<(LocalId, String, Expr)>,
}

impl Planner<'_> {
    pub(super) fn preloads(&self, bound: &BoundLoop) -> Preloads {
        let (looped, step) = (bound.looped, bound.looped.step);
        if !self.source.runs_alone || !self.is_light(looped) || step.levels.len() > 1 || step.in_order.is_some() {
            return Preloads::default();
        }
        let guarded = self.guarded_arrays(step.body.iter().map(Node::Stmt));
        let mut arrays = preloadable(&step.body, looped, |call| self.source.analysis.effects.may_write(call));
        arrays.retain(|array| !guarded.contains(array));
        let described = |array: LocalId| {
            let binding = bound.binder.containers[&array].elements.clone().expect("the array is bound");
            (array, self.source.function[array].name.to_string(), binding)
        };
        Preloads { arrays: arrays.into_iter().map(described).collect() }
    }

    /// `fn(k)`, which runs one iteration by itself. `body` takes the preloads.
    pub(super) fn loading_iteration(&mut self, bound: &BoundLoop, preloads: &Preloads, body: &Callee) -> Callee {
        if preloads.arrays.is_empty() {
            return body.clone();
        }
        let mut code = Builder::new(format!("{}_iteration", bound.name), body.result.clone());
        let number = code.param("k", Type::U32);
        let elements = preloads.arrays.iter().map(|(_, _, array)| array.element(bound.counter(&number)));
        let call = body.call([number.clone()].into_iter().chain(elements));
        code.push(if body.result == Type::Void { evaluate(call) } else { returning(call) });
        self.unit.add_function(code)
    }
}

impl Preloads {
    /// What the function with the loop's body is named after.
    pub const fn role(&self) -> &'static str {
        if self.arrays.is_empty() { "iteration" } else { "body" }
    }

    /// Gives `code` a parameter for each element.
    pub fn parameters(&self, code: &mut Builder) -> Vec<Expr> {
        let element_type = |array: &Expr| array.ty.element().unwrap_or(Type::Invalid);
        self.arrays.iter().map(|(_, name, array)| code.param(&format!("{name}_element"), element_type(array))).collect()
    }

    /// Has `body`, that of the iteration `code`, work on those parameters.
    pub fn apply(&self, looped: Looped, code: &mut Builder, mut body: Block) -> Block {
        for (&(array, ..), copy) in self.arrays.iter().zip(self.parameters(code)) {
            let element = code.read(array).element(code.read(looped.step.levels[0].range.counter));
            rewrite(&mut body, |expr| {
                if indexed(expr).is_some_and(|(indexed, _)| indexed == array) {
                    *expr = Expr { origin: expr.origin, ..copy.clone() };
                }
            });
            each_block(&mut body, &mut |block| {
                for stmt in std::mem::take(block) {
                    let writes = matches!(&stmt.kind, StmtKind::Assign { target, .. } if target.root() == copy.root());
                    let store = writes.then(|| Stmt { origin: stmt.origin, ..assign(&element, &copy) });
                    block.extend([stmt].into_iter().chain(store));
                }
            });
        }
        body
    }

    /// The loads for the iterations with these numbers, and the arguments of each.
    pub fn load(&self, bound: &BoundLoop, numbers: &[Expr], code: &mut Builder) -> (Block, Vec<Vec<Expr>>) {
        let (mut loads, mut all_arguments) = (Block::new(), Vec::new());
        for (position, number) in numbers.iter().enumerate() {
            let mut arguments = vec![number.clone()];
            for (_, name, array) in &self.arrays {
                let element = array.element(bound.counter(number));
                let (element, load) = code.declaration(&format!("{name}_{position}"), LocalKind::Const, element);
                loads.push(load);
                arguments.push(element);
            }
            all_arguments.push(arguments);
        }
        (loads, all_arguments)
    }
}

/// The array and the index, if `expr` is a whole element of one of the kernel function's arrays.
fn indexed(expr: &Expr) -> Option<(LocalId, &Expr)> {
    match &expr.kind {
        ExprKind::Index(array, index)
            if let ExprKind::Local(local) = array.kind
                && array.ty.is_runtime_array() =>
        {
            Some((local, index))
        }
        _ => None,
    }
}

/// The arrays of numbers or vectors that every iteration reads, and that are used only as `array[counter]`.
fn preloadable(body: &Block, looped: Looped, writes: impl Fn(&Expr) -> bool) -> OrderedSet<LocalId> {
    let mut arrays = OrderedSet::default();
    for stmt in body {
        match &stmt.kind {
            StmtKind::Let { init: Some(value), .. } | StmtKind::If { condition: value, .. } => {
                always_read(value, &mut arrays)
            }
            StmtKind::Assign { target, op, value } => {
                op.iter().for_each(|_| always_read(target, &mut arrays));
                always_read(value, &mut arrays);
            }
            _ => {}
        }
        if stmt.may_leave(&[StmtKind::Continue]) {
            break;
        }
    }
    let counter = ExprKind::Local(looped.step.levels[0].range.counter);
    let is_counter = |index: &Expr| match &index.kind {
        ExprKind::Convert(inner) => inner.kind == counter,
        kind => *kind == counter,
    };
    for stmt in body {
        stmt.walk(&mut |node| match node {
            Node::Expr(expr)
                if let Some((array, index)) = indexed(expr)
                    && (!is_counter(index) || !matches!(expr.ty, Type::Scalar(_) | Type::Vector(..))) =>
            {
                arrays.shift_remove(&array);
            }
            Node::Expr(expr @ Expr { kind: ExprKind::Call(_, arguments), .. }) => {
                // A call may write an element that it is given.
                let is_stored = |array: LocalId| looped.step.stores().any(|access| access.array == array);
                let is_passed = |&array: &LocalId| {
                    let mut passed = arguments.iter().filter(|it| it.root() == Some(Root::Local(array)));
                    passed.any(|it| it.ty.is_runtime_array() || (is_stored(array) && writes(expr)))
                };
                arrays.retain(|array| !is_passed(array));
            }
            _ => {}
        });
    }
    arrays.retain(|&array| looped.step.scatters.iter().all(|scatter| scatter.array != array));
    arrays
}

fn always_read(expr: &Expr, arrays: &mut OrderedSet<LocalId>) {
    arrays.extend(indexed(expr).map(|(array, _)| array));
    match &expr.kind {
        ExprKind::Conditional(first, ..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, first, _) => {
            always_read(first, arrays)
        }
        _ => expr.children(|child| {
            if let Child::Expr(operand) = child {
                always_read(operand, arrays);
            }
        }),
    }
}
