//! Loads the elements of a whole run of iterations before the first of them stores. A driver cannot tell that one
//! iteration's store leaves the next one's element alone, so it would wait for memory once for each.

use typeshade_ir::build::{Builder, Callee, Operand, assign, each_block, evaluate, rewrite};
use typeshade_ir::{
    BinaryOp, Block, Child, Expr, ExprKind, LocalId, LocalKind, Node, OrderedSet, Root, Stmt, StmtKind, Type,
};

use super::iteration::BoundLoop;
use super::{Looped, Planner};

/// A loop's body, as a function of the iteration's number and of its element of some arrays.
pub struct Preloading {
    body: Callee,
    /// The name and the binding of each array.
    arrays: Vec<(String, Expr)>,
}

impl Planner<'_> {
    /// Gives the function that runs one iteration by itself too. `None` when there is nothing to gain.
    pub(super) fn preloading(&mut self, bound: &mut BoundLoop) -> Option<(Preloading, Callee)> {
        let looped = bound.looped;
        let applies = self.source.runs_alone
            && self.is_light(looped)
            && !self.gathers(looped)
            && looped.step.is_plain()
            && looped.step.levels.len() == 1
            && !looped.step.body.iter().any(|stmt| stmt.may_leave(&[StmtKind::Continue]))
            && looped.step.in_order.is_none();
        if !applies {
            return None;
        }
        let mut body = looped.step.body.clone();
        let mut arrays = preloadable(&body, looped, |call| self.source.analysis.effects.may_write(call));
        let guarded = self.guarded_arrays(body.iter().map(Node::Stmt));
        arrays.retain(|array| !guarded.contains(array));
        if arrays.is_empty() {
            return None;
        }

        let mut code = self.begin_iteration(bound, "body", Type::Void);
        let counter = code.read(looped.step.levels[0].range.counter);
        for &array in &arrays {
            let element = code.read(array).element(&counter);
            let copy = code.param(&format!("{}_element", self.source.function[array].name), element.ty.clone());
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
        let body = self.finish_iteration(code, body, None, bound);
        let binding = |array: LocalId| bound.binder.containers[&array].elements.clone().expect("the array is bound");
        let arrays = arrays.into_iter().map(|array| (self.source.function[array].name.to_string(), binding(array)));
        let preloading = Preloading { body, arrays: arrays.collect() };

        let mut single = Builder::new(format!("{}_iteration", bound.name), Type::Void);
        let number = single.param("k", Type::U32);
        let elements = preloading.arrays.iter().map(|(_, array)| array.element(bound.counter(&number)));
        single.push(evaluate(preloading.body.call([number.clone()].into_iter().chain(elements))));
        Some((preloading, self.unit.add_function(single)))
    }
}

impl Preloading {
    /// Runs the iterations with these numbers.
    pub fn run(&self, bound: &BoundLoop, numbers: Vec<Expr>, code: &mut Builder) -> Block {
        let (mut loads, mut calls) = (Block::new(), Block::new());
        for (position, number) in numbers.into_iter().enumerate() {
            let mut arguments = vec![number.clone()];
            for (name, array) in &self.arrays {
                let element = array.element(bound.counter(&number));
                let (element, load) = code.declaration(&format!("{name}_{position}"), LocalKind::Const, element);
                loads.push(load);
                arguments.push(element);
            }
            calls.push(evaluate(self.body.call(arguments)));
        }
        [loads, calls].concat()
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
