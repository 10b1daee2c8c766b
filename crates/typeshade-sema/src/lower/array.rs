//! Array methods and the free functions over arrays. Each is a counted loop, with its callback written in place.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{
    self as ir, BinaryOp, Block, Builtin, CopyDepth, Expr, ExprKind, Literal, LocalKind, LoopForm, Root, Scalar, Stmt,
    StmtKind, Type,
};
use typeshade_syntax::ast::{self, ExprId};

use super::Claim;
use super::call::Argument;
use super::context::{
    Binding, Exit, Lowerer, after, assign, boolean, builtin, choose, construct, copy, evaluate, integer, located, not,
};
use super::function::Source;
use super::optional::equals;
use super::returns::{Position, return_sites};
use super::stmt::drop_final;
use crate::body::{ArrayFunction, ArrayMethod, Meaning};
use crate::ty::{Absent, Length};
use crate::{Ty, db, decl};

/// `sum` and `fill` of more elements than this are loops, where statements are allowed.
const MAX_UNROLLED: u32 = 16;

/// What one trip does with the value of the callback.
#[derive(Clone)]
pub(super) enum Step {
    Drop,
    /// `target = value`, or `target op= value`
    Store(Expr, Ty, Option<BinaryOp>),
    /// Runs the statements if the value is this `bool`.
    When(bool, Block),
}

/// A value that the callback is offered.
struct Offer<'a> {
    value: Expr,
    ty: &'a Ty,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The parameter is this variable itself: the `return` overwrites whatever the callback assigns to it.
    Accumulator,
    Element,
    /// The parameter is this variable itself, unless the callback assigns it.
    Counter,
    Array,
}

/// One call of a method or a function that loops.
struct Walk<'a> {
    name: &'static str,
    array: Expr,
    array_ty: &'a Ty,
    element: &'a Ty,
    /// Whether the array is an unsized parameter of a kernel function.
    is_kernel_array: bool,
    /// Whether the loop is one that the proof looks at. It then runs to its end, and combines by one operator.
    is_candidate: bool,
    header: Span,
    origin: Span,
    /// What runs before the result is read.
    stmts: Block,
}

impl<'db> Lowerer<'db> {
    pub fn array_method(
        &mut self,
        method: ArrayMethod,
        object: ExprId,
        args: &[ExprId],
        ty: &Ty,
        header: Span,
        origin: Span,
    ) -> Expr {
        if method == ArrayMethod::Slice {
            return copy(CopyDepth::Shallow, self.value(object), origin);
        }
        let (Some(mut walk), Some(&first)) = (self.walk(method.name(), object, header, origin), args.first()) else {
            return self.invalid(origin);
        };
        let result = match method {
            ArrayMethod::ForEach => self.for_each(&mut walk, first),
            ArrayMethod::Map => self.map(&mut walk, None, first, ty),
            ArrayMethod::Reduce => self.reduce(&mut walk, first, args.get(1).copied(), ty),
            ArrayMethod::Fill => {
                let value = self.value(first);
                let value = self.snapshot("value", value, &mut walk.stmts);
                let nothing = self.fill(&mut walk, value);
                if *ty == Ty::Void { nothing } else { walk.array.clone() }
            }
            _ => self.search(&mut walk, method, first),
        };
        after(walk.stmts, located(result, origin))
    }

    pub fn array_function(&mut self, function: ArrayFunction, args: &[ExprId], ty: &Ty, origin: Span) -> Expr {
        let (name, last) = match (function, args) {
            (ArrayFunction::Fill, &[value]) => return self.filled_array(value, ty, origin),
            (ArrayFunction::Sum, &[array]) => ("sum", array),
            (ArrayFunction::Any, &[_, test]) => ("any", test),
            (ArrayFunction::All, &[_, test]) => ("all", test),
            (ArrayFunction::None, &[_, test]) => ("none", test),
            (ArrayFunction::Zip, &[_, _, combine]) => ("zip", combine),
            _ => return self.invalid(origin),
        };
        let Some(mut walk) = self.walk(name, args[0], origin, origin) else { return self.invalid(origin) };
        let result = match function {
            ArrayFunction::Sum => self.sum(&mut walk),
            ArrayFunction::Any => self.search(&mut walk, ArrayMethod::Some, last),
            ArrayFunction::All => self.search(&mut walk, ArrayMethod::Every, last),
            ArrayFunction::None => not(self.search(&mut walk, ArrayMethod::Some, last)),
            _ => self.map(&mut walk, Some(args[1]), last, ty),
        };
        after(walk.stmts, located(result, origin))
    }

    fn walk(&mut self, name: &'static str, array: ExprId, header: Span, origin: Span) -> Option<Walk<'db>> {
        let (array, array_ty @ Ty::Array(ty)) = self.typed(array) else { return None };
        let is_kernel_array = self.kernel_arrays.iter().any(|&local| array.kind == ExprKind::Local(local));
        let is_candidate = is_kernel_array && self.is_top_level;
        if is_candidate {
            self.candidates.push(header);
        }
        let mut stmts = Block::new();
        let array = match name {
            // These run none of the author's code between their trips.
            "fill" | "sum" => self.pinned("elements", array, &mut stmts),
            _ => self.walked("elements", array, &mut stmts),
        };
        Some(Walk { name, array, array_ty, element: &ty.element, is_kernel_array, is_candidate, header, origin, stmts })
    }

    /// An empty loop over the array with an `i32` counter, and the counter.
    fn trips(&mut self, walk: &Walk) -> (Box<ir::Loop>, Expr) {
        let bound = self.length(walk.array.clone()).convert(Type::I32);
        self.counting_loop(LoopForm::Method(walk.name), "index", bound, walk.header)
    }

    fn accumulator(&mut self, walk: &mut Walk, name: &str, start: Expr) -> Expr {
        let is_value = !start.ty.is_object();
        let accumulator = self.temporary(name, LocalKind::Let, start, &mut walk.stmts);
        self.accumulators.extend(accumulator.root().filter(|_| walk.is_candidate && is_value));
        accumulator
    }

    fn for_each(&mut self, walk: &mut Walk<'db>, callback: ExprId) -> Expr {
        let (mut looped, counter) = self.trips(walk);
        self.run_callback(walk, callback, walk.offers(&counter), Step::Drop, &mut looped.body);
        walk.finish(looped);
        Expr::zero(Type::Void, walk.origin)
    }

    fn fill(&mut self, walk: &mut Walk, value: Expr) -> Expr {
        let (mut looped, counter) = self.trips(walk);
        looped.body.push(assign(walk.array.clone().at(counter), None, value, walk.origin));
        walk.finish(looped);
        Expr::zero(Type::Void, walk.origin)
    }

    /// `map`, or `zip` when there is a second array.
    fn map(&mut self, walk: &mut Walk<'db>, second: Option<ExprId>, callback: ExprId, ty: &Ty) -> Expr {
        let Ty::Array(result) = ty else { return self.invalid(walk.origin) };
        let second = second.map(|second| {
            let (array, ty) = self.typed(second);
            (self.walked("others", array, &mut walk.stmts), ty)
        });
        let zero = Expr::zero(self.ty(ty), walk.origin);
        let mapped = self.temporary("mapped", LocalKind::Let, zero, &mut walk.stmts);
        let (mut looped, counter) = self.trips(walk);
        let mut offers = walk.offers(&counter);
        if let Some((array, Ty::Array(ty))) = second {
            offers[1] = Offer { value: array.at(counter.clone()), ty: &ty.element, role: Role::Element };
        }
        let step = Step::Store(mapped.clone().at(counter), result.element.clone(), None);
        self.run_callback(walk, callback, offers, step, &mut looped.body);
        walk.finish(looped);
        mapped
    }

    fn reduce(&mut self, walk: &mut Walk<'db>, callback: ExprId, start: Option<ExprId>, ty: &Ty) -> Expr {
        let first = match start {
            Some(start) => self.value_as(start, ty),
            None => self.convert(walk.array.clone().at(integer(0, walk.header)), walk.element, ty),
        };
        let accumulator = self.accumulator(walk, "accumulator", first);
        let (mut looped, counter) = self.trips(walk);
        if start.is_none() {
            start_at(&mut looped, integer(1, walk.header));
        }
        let mut offers: Vec<Offer> = walk.offers(&counter);
        offers.insert(0, Offer { value: accumulator.clone(), ty, role: Role::Accumulator });
        self.run_callback(walk, callback, offers, Step::Store(accumulator.clone(), ty.clone(), None), &mut looped.body);
        walk.finish(looped);
        accumulator
    }

    fn sum(&mut self, walk: &mut Walk) -> Expr {
        let element = |index| walk.array.clone().at(integer(index, walk.header));
        match self.length(walk.array.clone()).kind {
            ExprKind::Literal(Literal::I32(length)) if length as u32 <= MAX_UNROLLED || self.is_initializer() => {
                (1..length).fold(element(0), |total, index| total.binary(BinaryOp::Add, element(index)))
            }
            _ => {
                let first = element(0);
                let total = self.accumulator(walk, "total", first);
                let (mut looped, counter) = self.trips(walk);
                start_at(&mut looped, integer(1, walk.header));
                looped.body.push(assign(
                    total.clone(),
                    Some(BinaryOp::Add),
                    walk.array.clone().at(counter),
                    walk.origin,
                ));
                walk.finish(looped);
                total
            }
        }
    }

    /// `fill<T, N>(value)`
    fn filled_array(&mut self, value: ExprId, ty: &Ty, origin: Span) -> Expr {
        let (Ty::Array(array), lowered) = (ty, self.ty(ty)) else { return self.invalid(origin) };
        let Length::Fixed(length) = array.length else { return self.invalid(origin) };
        let mut value = self.value_as(value, &array.element);
        let mut stmts = Block::new();
        match &value.kind {
            ExprKind::Literal(literal) if literal.as_f64().to_bits() == 0 => return Expr::zero(lowered, origin),
            ExprKind::Construct(parts) if parts.is_empty() => return Expr::zero(lowered, origin),
            _ if self.is_initializer() => {}
            _ => value = self.snapshot("value", value, &mut stmts),
        }
        let value = if self.is_initializer() { value } else { copy(CopyDepth::Deep, value, origin) };
        if length <= MAX_UNROLLED || self.is_initializer() {
            return after(stmts, construct(vec![value; length as usize], lowered, origin));
        }
        let filled = self.temporary("filled", LocalKind::Let, Expr::zero(lowered, origin), &mut stmts);
        let bound = integer(length as i32, origin);
        let (mut looped, counter) = self.counting_loop(LoopForm::Method("fill"), "index", bound, origin);
        looped.body.push(assign(filled.clone().at(counter), None, value, origin));
        stmts.push(Stmt::new(StmtKind::Loop(looped), origin));
        after(stmts, copy(CopyDepth::Deep, filled, origin))
    }

    /// `new Array(N).fill(value)`, or zeros. As in JavaScript, an object is not copied for each element.
    pub fn repeated(&mut self, value: Option<ExprId>, ty: &Ty, origin: Span) -> Expr {
        let (zero, Ty::Array(array)) = (Expr::zero(self.ty(ty), origin), ty) else { return self.invalid(origin) };
        let Some(value) = value else { return zero };
        if !array.element.is_object() || self.is_initializer() {
            return self.filled_array(value, ty, origin);
        }
        let mut stmts = Block::new();
        let value = self.value_as(value, &array.element);
        let value = self.snapshot("value", value, &mut stmts);
        let filled = self.temporary("filled", LocalKind::Let, zero, &mut stmts);
        let bound = self.length(filled.clone()).convert(Type::I32);
        let (mut looped, counter) = self.counting_loop(LoopForm::Method("fill"), "index", bound, origin);
        looped.body.push(assign(filled.clone().at(counter), None, value, origin));
        stmts.push(Stmt::new(StmtKind::Loop(looped), origin));
        after(stmts, filled)
    }

    /// `Array.from({ length }, callback)`
    pub fn array_from(&mut self, callback: ExprId, ty: &'db Ty, origin: Span) -> Expr {
        let Ty::Array(result) = ty else { return self.invalid(origin) };
        let (zero, mut stmts) = (Expr::zero(self.ty(ty), origin), Block::new());
        let array = self.temporary("elements", LocalKind::Let, zero, &mut stmts);
        let (name, element, header) = ("from", &result.element, origin);
        let (is_kernel_array, is_candidate) = (false, false);
        let mut walk =
            Walk { name, array, array_ty: ty, element, is_kernel_array, is_candidate, header, origin, stmts };
        let (mut looped, counter) = self.trips(&walk);
        let offers = vec![
            Offer { value: Expr::literal(Literal::F32(0.0), origin), ty: &Ty::F32, role: Role::Element },
            Offer { value: counter.clone(), ty: &Ty::I32, role: Role::Counter },
        ];
        let step = Step::Store(walk.array.clone().at(counter), element.clone(), None);
        self.run_callback(&walk, callback, offers, step, &mut looped.body);
        walk.finish(looped);
        after(walk.stmts, located(walk.array, origin))
    }

    /// The methods that look for an element, by a predicate or by its value.
    fn search(&mut self, walk: &mut Walk<'db>, method: ArrayMethod, arg: ExprId) -> Expr {
        use ArrayMethod::{Every, FindLastIndex, Includes, IndexOf, LastIndexOf};
        let origin = walk.origin;
        let wanted = matches!(method, Includes | IndexOf | LastIndexOf).then(|| {
            let wanted = self.value_as(arg, walk.element);
            self.snapshot("wanted", wanted, &mut walk.stmts)
        });
        let gives_bool = matches!(method, ArrayMethod::Some | Every | Includes);
        let is_last = matches!(method, FindLastIndex | LastIndexOf);
        let takes_least = walk.is_candidate && !gives_bool && !is_last;
        let (name, start) = match method {
            Every => ("holds", boolean(true, origin)),
            _ if gives_bool => ("found", boolean(false, origin)),
            _ => ("position", integer(if takes_least { i32::MAX } else { -1 }, origin)),
        };
        let result = self.accumulator(walk, name, start);
        let (mut looped, counter) = self.trips(walk);
        let set = |value| assign(result.clone(), None, value, origin);
        let step = match (walk.is_candidate, gives_bool) {
            (true, true) => {
                let op = if method == Every { BinaryOp::BitAnd } else { BinaryOp::BitOr };
                Step::Store(result.clone(), Ty::BOOL, Some(op))
            }
            (true, false) => {
                let extreme = if is_last { Builtin::Max } else { Builtin::Min };
                Step::When(true, vec![set(builtin(extreme, vec![result.clone(), counter.clone()], Type::I32, origin))])
            }
            (false, _) => {
                let value = if gives_bool { boolean(method != Every, origin) } else { counter.clone() };
                if is_last {
                    run_backwards(&mut looped, &counter);
                }
                Step::When(method != Every, vec![set(value), Stmt::new(StmtKind::Break, origin)])
            }
        };
        match wanted {
            Some(wanted) => {
                let element = walk.array.clone().at(counter);
                let test = is_wanted(element, wanted, walk.element.absent(), method == Includes);
                self.apply(&step, test, &Ty::BOOL, origin, &mut looped.body);
            }
            None => {
                if walk.is_kernel_array {
                    self.claim_predicate(arg, walk.name);
                }
                self.run_callback(walk, arg, walk.offers(&counter), step, &mut looped.body);
            }
        }
        walk.finish(looped);
        if takes_least {
            let is_missing = result.clone().binary(BinaryOp::Equal, integer(i32::MAX, origin));
            return choose(is_missing, integer(-1, origin), result, origin);
        }
        result
    }

    fn claim_predicate(&mut self, predicate: ExprId, method: &'static str) {
        let item = self.frame.item;
        if let &Meaning::Closure(function) = self.frame.body.meaning(item.bare(predicate)) {
            self.uses.claims.push(Claim::Predicate { predicate: self.span(item[function].range), method });
        }
    }

    /// Does `step` with a callback's value, of type `ty`.
    pub fn apply(&mut self, step: &Step, value: Expr, ty: &Ty, origin: Span, out: &mut Block) {
        match step {
            Step::Drop => evaluate(value, origin, out),
            // The callback has changed the accumulator in place.
            Step::Store(target, _, None) if matches!(value.kind, ExprKind::Local(_)) && value.kind == target.kind => {}
            Step::Store(target, wanted, op) => {
                let value = self.convert(value, ty, wanted);
                out.push(assign(located(target.clone(), origin), *op, value, origin));
            }
            Step::When(decisive, then) => {
                let condition = if *decisive { value } else { not(value) };
                out.push(Stmt::new(StmtKind::If { condition, then: then.clone(), otherwise: Block::new() }, origin));
            }
        }
    }

    /// Writes one trip: the callback's own statements where that is possible, and else a call of it.
    fn run_callback(&mut self, walk: &Walk, callback: ExprId, offers: Vec<Offer>, step: Step, out: &mut Block) {
        let was_top_level = std::mem::replace(&mut self.is_top_level, false);
        let (item, origin) = (self.frame.item, self.origin(callback));
        let is_written_here = matches!(item[item.bare(callback)].kind, ast::ExprKind::Function(_));
        match self.frame.body.meaning(item.bare(callback)) {
            &Meaning::Closure(function)
                if (is_written_here || walk.is_candidate)
                    && let Some(source) = self.closure_source(function)
                    && self.can_inline(walk, function, source.params.len() <= offers.len(), is_written_here) =>
            {
                self.inline_callback(source, offers, step, out);
            }
            // The proof must see the operator of a reduction.
            Meaning::Function(instance)
                if walk.is_candidate
                    && offers[0].role == Role::Accumulator
                    && let Some((item, Some(function))) =
                        db::declaration(self.db, instance.def).map(|(item, it)| (item, it.function()))
                    && decl::signature(self.db, instance).params.len() <= offers.len()
                    && return_sites(item, function).iter().all(|site| site.position == Position::Last) =>
            {
                self.inside(instance, |it| it.inline_callback(it.declared_source(function), offers, step, out));
            }
            _ => match self.callable(callback) {
                Some(callable) => {
                    let wanted = match &step {
                        Step::Drop => Ty::Void,
                        Step::Store(_, ty, _) => ty.clone(),
                        Step::When(..) => Ty::BOOL,
                    };
                    let offers = offers.into_iter().map(|offer| (Argument::Value(offer.value), offer.ty)).collect();
                    let value = self.adapted_call(callable, offers, &wanted, origin);
                    self.apply(&step, value, &wanted, origin, out);
                }
                None => out.push(self.invalid_stmt(origin)),
            },
        }
        self.is_top_level = was_top_level;
    }

    fn can_inline(
        &mut self,
        walk: &Walk,
        function: ast::FunctionId,
        has_arguments: bool,
        is_written_here: bool,
    ) -> bool {
        let sites = return_sites(self.frame.item, function);
        if let Some(early) = sites.iter().find(|site| site.position != Position::Last)
            && walk.is_kernel_array
            && is_written_here
        {
            let message = format!("the callback of `{}` returns before its end", walk.name);
            self.error(Rule::Unsupported, self.span(early.range), message)
                .label(walk.header, "on a kernel function's array, the callback is the body of a loop")
                .help("put the rest of the callback under `else`, or write a `for` loop with `continue`");
        }
        has_arguments && sites.iter().all(|site| site.position != Position::Nested)
    }

    fn inline_callback(&mut self, source: Source<'db>, offers: Vec<Offer>, step: Step, out: &mut Block) {
        let body = self.frame.body;
        for (&param, Offer { value, ty, role }) in source.params.iter().zip(offers) {
            let (local, origin) = (&body[param], self.span(body[param].range));
            let is_itself =
                *ty == local.ty && (role == Role::Accumulator || (role == Role::Counter && !local.is_reassigned));
            match value.root() {
                Some(Root::Local(variable)) if is_itself => {
                    let named = &mut self.locals[variable.0 as usize];
                    (named.name, named.origin, named.is_hidden) = (local.name.clone(), origin, false);
                    self.bind(param, Binding::Variable(variable));
                }
                Some(_) if role == Role::Array && !local.is_reassigned => {
                    let local = self.variable(param, LocalKind::Place);
                    out.push(Stmt::new(StmtKind::Let { local, init: Some(value) }, origin));
                }
                _ => {
                    let value = self.convert(value, ty, &local.ty);
                    self.declare(param, Some(value), origin, out);
                }
            }
        }
        let outer = std::mem::replace(&mut self.exit, Exit::Callback { result: source.result.clone(), step });
        self.function_body(source, out);
        self.exit = outer;
        drop_final(&StmtKind::Continue, out);
    }
}

impl<'a> Walk<'a> {
    /// The element, its index and the array.
    fn offers(&self, counter: &Expr) -> Vec<Offer<'a>> {
        vec![
            Offer { value: self.array.clone().at(counter.clone()), ty: self.element, role: Role::Element },
            Offer { value: counter.clone(), ty: &Ty::I32, role: Role::Counter },
            Offer { value: self.array.clone(), ty: self.array_ty, role: Role::Array },
        ]
    }

    fn finish(&mut self, looped: Box<ir::Loop>) {
        self.stmts.push(Stmt::new(StmtKind::Loop(looped), self.origin));
    }
}

fn start_at(looped: &mut ir::Loop, start: Expr) {
    if let Some(StmtKind::Let { init, .. }) = looped.init.first_mut().map(|stmt| &mut stmt.kind) {
        *init = Some(start);
    }
}

/// Turns a loop that counts up into one from the last index down to 0.
fn run_backwards(looped: &mut ir::Loop, counter: &Expr) {
    let header = looped.header;
    if let Some(Expr { kind: ExprKind::Binary(_, _, bound), .. }) = looped.condition.take() {
        start_at(
            looped,
            match bound.kind {
                ExprKind::Literal(Literal::I32(length)) => integer(length - 1, header),
                _ => bound.binary(BinaryOp::Subtract, integer(1, header)),
            },
        );
    }
    looped.condition = Some(counter.clone().binary(BinaryOp::GreaterEqual, integer(0, header)));
    looped.update = vec![assign(counter.clone(), Some(BinaryOp::Subtract), integer(1, header), header)];
}

/// `element === wanted`. With `finds_nan`, two NaNs are equal too.
fn is_wanted(element: Expr, wanted: Expr, states: Absent, finds_nan: bool) -> Expr {
    let equal = equals(element.clone(), states, wanted.clone(), states, false);
    // An absent optional holds zero, which is no NaN.
    let [element, wanted] =
        [element, wanted].map(|it| if states == Absent::NONE { it } else { it.field(super::types::VALUE) });
    let is_float = matches!(element.ty, Type::Scalar(Scalar::F32 | Scalar::F64));
    if !finds_nan || !is_float || matches!(wanted.kind, ExprKind::Literal(it) if !it.as_f64().is_nan()) {
        return equal;
    }
    let origin = wanted.origin;
    let is_nan = |value: Expr| builtin(Builtin::IsNan, vec![value], Type::BOOL, origin);
    equal.binary(BinaryOp::Or, is_nan(wanted).binary(BinaryOp::And, is_nan(element)))
}
