//! The struct elements of a made or grown array. In JavaScript several of them may be one object, and a buffer holds
//! copies. So code may only do what gives the same answer both ways, and the host learns which elements are one.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::build::{assign, each_block, hold, word};
use typeshade_ir::{
    self as ir, BinaryOp, Builtin, Expr, ExprKind, Length, LocalId, LocalKind, Node, Passing, Root, Stmt, StmtKind,
    Type,
};

use crate::lower::context::{Lowerer, has_effects};

/// Where an object that is stored or pushed comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    New,
    /// An element of an array with no size.
    Element,
    /// A variable from above the loop, or a part of one.
    Outer(Root),
}

fn has_objects(function: &ir::Function, array: LocalId) -> bool {
    function[array].ty.element().is_some_and(|element| element.is_object())
}

fn initializer(function: &ir::Function, local: LocalId) -> Option<&Expr> {
    let mut found = None;
    function.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Let { local: its, init }, .. }) if *its == local => found = init.as_ref(),
        _ => {}
    });
    found
}

fn source_of(function: &ir::Function, value: &Expr) -> Source {
    let is_top_level = |local: LocalId| {
        let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let { local: its, .. } if its == local);
        function[local].kind == LocalKind::Param || function.body.iter().any(declares)
    };
    match (&value.kind, value.root()) {
        (ExprKind::Conditional(_, then, otherwise), _) => match source_of(function, then) {
            Source::New => source_of(function, otherwise),
            shared => shared,
        },
        (_, None) => Source::New,
        (_, Some(Root::Local(local))) if function[local].ty.is_runtime_array() => Source::Element,
        (_, Some(Root::Local(local))) if !is_top_level(local) => {
            initializer(function, local).map_or(Source::New, |init| source_of(function, init))
        }
        (_, Some(root)) => Source::Outer(root),
    }
}

/// Whether `place` lies in `array`, also by way of second names.
fn element_under(function: &ir::Function, array: LocalId, place: &Expr) -> bool {
    match place.root() {
        Some(Root::Local(local)) if local == array => true,
        Some(Root::Local(local)) if function[local].ty.is_object() => {
            initializer(function, local).is_some_and(|init| element_under(function, array, init))
        }
        _ => false,
    }
}

/// The index, if `place` is a whole element of `array`.
fn index_in(array: LocalId, place: &Expr) -> Option<&Expr> {
    match &place.kind {
        ExprKind::Index(whole, index) if whole.kind == ExprKind::Local(array) => Some(index),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// `fill` gives every element the same object, so an element is only written whole, with a new object.
    pub(super) fn check_stores(&mut self, function: &ir::Function, array: LocalId) {
        if !has_objects(function, array) {
            return;
        }
        let name = &function[array].name;
        let mut faults: Vec<(Span, String)> = Vec::new();
        function.walk(&mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Assign { target, value, .. }, .. }) => {
                if index_in(array, target).is_some() {
                    let is_shared = source_of(function, value) != Source::New;
                    faults.extend(
                        is_shared.then(|| (value.origin, format!("this object would be shared with `{name}`"))),
                    );
                } else if target.whole().is_some() && element_under(function, array, target) {
                    faults.push((
                        target.origin,
                        format!("the elements of `{name}` are one object, so this would change them all"),
                    ));
                }
            }
            Node::Expr(Expr { kind: ExprKind::Call(_, arguments), .. }) => {
                let passed = arguments.iter().filter(|it| it.ty.is_object() && element_under(function, array, it));
                let message = format!("the elements of `{name}` are one object, which a call could change");
                faults.extend(passed.map(|argument| (argument.origin, message.clone())));
            }
            _ => {}
        });
        if let Some((at, message)) = faults.into_iter().next() {
            self.error(Rule::ReturnedArray, at, message)
                .help(format!("give the element a new object of its own: `{name}[i] = {{ … }}`"));
        }
    }

    /// Whether all pushes add one and the same object.
    pub(super) fn check_pushes(&mut self, function: &ir::Function, array: LocalId) -> bool {
        let (mut added, mut changed): (Vec<&Expr>, Vec<&Expr>) = Default::default();
        function.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), .. })
                if arguments[0].kind == ExprKind::Local(array) =>
            {
                added.push(&arguments[1]);
            }
            Node::Stmt(Stmt { kind: StmtKind::Assign { target, value, .. }, .. }) => match index_in(array, target) {
                Some(_) => added.push(value),
                None => changed.push(target),
            },
            _ => {}
        });
        let sources: Vec<Source> = added.iter().map(|value| source_of(function, value)).collect();
        let shared = sources.iter().position(|&source| source != Source::New).filter(|_| has_objects(function, array));
        let Some(first) = shared else { return false };
        let (at, help) = (added[first].origin, "push a new object each time, as in `out.push({ ...p })`");
        let Some(&Source::Outer(root)) = sources.iter().find(|source| matches!(source, Source::Outer(_))) else {
            self.not_portable(Rule::ReturnedArray, at, "this pushes an element of another array").help(help);
            return false;
        };
        let is_only_one = added.iter().all(|value| value.is_same(added[first]) && value.whole().is_none());
        let is_changed = changed.iter().any(|place| {
            place.root() == Some(root) || (place.whole().is_some() && element_under(function, array, place))
        });
        if !is_only_one || is_changed {
            let message = format!("`{}` would hold this one object many times", function[array].name);
            self.error(Rule::ReturnedArray, at, message).help(help);
        }
        true
    }
}

/// Whether a struct element may be left as `fill` made it. It cannot if a loop from 0 to the length writes each.
pub(super) fn may_keep_fill(function: &ir::Function, array: LocalId, length: &Expr) -> bool {
    let writes_all = |looped: &ir::Loop| {
        let ([Stmt { kind: StmtKind::Let { local, init: Some(start) }, .. }], [step]) =
            (&looped.init[..], &looped.update[..])
        else {
            return false;
        };
        let is_counter = |expr: &Expr| expr.kind == ExprKind::Local(*local);
        let is = |expr: &Expr, number: f64| matches!(expr.kind, ExprKind::Literal(it) if it.as_f64() == number);
        let is_length = |bound: &Expr| match &bound.kind {
            ExprKind::Builtin(Builtin::ArrayLength, of) if of[0].kind == ExprKind::Local(array) => true,
            _ => bound.is_same(length) && !function.body.iter().any(|stmt| assigns(stmt, &|it| bound.mentions(it))),
        };
        let stores = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign { target, .. } if index_in(array, target).is_some_and(is_counter));
        let jumps = [StmtKind::Break, StmtKind::Continue];
        is(start, 0.0)
            && matches!(&step.kind, StmtKind::Assign { target, op: Some(BinaryOp::Add), value } if is_counter(target) && is(value, 1.0))
            && matches!(&looped.condition, Some(Expr { kind: ExprKind::Binary(BinaryOp::Less, left, bound), .. }) if is_counter(left) && is_length(bound))
            && looped.body.iter().all(|stmt| !stmt.may_leave(&jumps) && !assigns(stmt, &|it| it == *local))
            && looped.body.iter().any(stores)
    };
    let mut reached = function.body.iter().take_while(|stmt| !stmt.may_leave(&[]));
    has_objects(function, array)
        && !reached.any(|stmt| matches!(&stmt.kind, StmtKind::Loop(looped) if writes_all(looped)))
}

fn assigns(stmt: &Stmt, is_meant: &dyn Fn(LocalId) -> bool) -> bool {
    Node::Stmt(stmt).any(|node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => {
            target.root().and_then(Root::local).is_some_and(is_meant)
        }
        _ => false,
    })
}

/// Adds a parameter that gets a 1 beside each store into `array`.
pub(super) fn add_marks(function: &mut ir::Function, array: LocalId) -> LocalId {
    let (name, origin) = (format!("{}.written", function[array].name), function[array].origin);
    let marks = function.add_local(name, Type::array(Type::U32, Length::Runtime), LocalKind::Param, origin);
    function.params.push(ir::Param { local: marks, passing: Passing::InOut });
    let mut body = std::mem::take(&mut function.body);
    each_block(&mut body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            let mut mark = None;
            if let StmtKind::Assign { target: Expr { kind: ExprKind::Index(whole, index), .. }, value, .. } =
                &mut stmt.kind
                && whole.kind == ExprKind::Local(array)
            {
                if has_effects(index) || has_effects(value) || index.mentions(array) {
                    **index = hold(function, "at", LocalKind::Const, index.take(), block);
                }
                let element = function.read(marks, whole.origin).at(Expr::clone(index));
                mark = Some(assign(element, word(1)).located(stmt.origin));
            }
            block.push(stmt);
            block.extend(mark);
        }
    });
    function.body = body;
    marks
}
