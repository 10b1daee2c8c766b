//! The checker: gives each expression of one [`Instance`] its type and meaning.
//!
//! It is one pass in source order. An open number gets a variable of [`Numbers`], which any later use may bind; what
//! depends on the final type waits in [`open`]. The same pass runs in other modes for what callers may know of a body.

mod array;
mod assign;
mod builtin;
mod call;
mod class;
mod closure;
mod coerce;
mod collection;
mod construct;
mod expr;
mod extensions;
mod finish;
mod fixes;
mod flow;
mod function;
mod initializer;
mod locals;
mod math;
mod member;
mod name;
mod new_array;
mod numbers;
mod object;
mod open;
mod operator;
mod returned;
mod special;
mod stmt;
mod switch;
mod texture;

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Diagnostic, Rule, TextRange};
use typeshade_syntax::ast::{ExprId, FunctionId, Item, PatternId};

use self::closure::LocalFunction;
use self::flow::{Flow, Path};
use self::function::Frame;
use self::locals::Variable;
pub use self::math::{GLOBAL_CONSTANTS, MATH_CONSTANTS, MATH_FUNCTIONS};
pub(crate) use self::math::{
    MathMember, checked_math_member, checked_number_member, global_constant, math_member, number_member,
};
pub(crate) use self::numbers::{Bounds, Numbers};
use self::open::Pending;
use crate::body::{Body, Closure, LocalId, Meaning, PatternInfo};
use crate::decl::Signature;
use crate::resolve::Resolver;
use crate::ty::Absent;
use crate::{Database, DefId, Instance, Query, Ty};

/// What a caller learns of a body whose type is not written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Summary {
    pub outcome: Outcome,
    /// From a probe: the unsettled declarations that share a variable, with what the body asks of it.
    pub shared: Vec<(Vec<DefId>, Bounds)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Type(Ty),
    /// Each call gives the result its own number type.
    Open {
        bounds: Bounds,
        absent: Absent,
    },
    /// The type depends on itself.
    Cyclic,
}

pub(crate) fn check_body(db: &Database, instance: &Instance) -> Body {
    Checker::run(db, instance, Mode::Check).map_or_else(finish::removed_body, Checker::into_body)
}

/// In a `probe`, the unannotated fields and module variables of the instance's file are still open.
pub(crate) fn summary<'db>(db: &'db Database, instance: &Instance, probe: bool) -> &'db Summary {
    static SUMMARY: Query<(Instance, bool), Summary> =
        Query::new("summary", summarize).in_cycle(|_, _| Summary { outcome: Outcome::Cyclic, shared: Vec::new() });
    fn summarize(db: &Database, (instance, probe): &(Instance, bool)) -> Summary {
        let checker = Checker::run(db, instance, if *probe { Mode::Probe } else { Mode::Summary });
        checker.map_or(Summary { outcome: Outcome::Type(Ty::Error), shared: Vec::new() }, Checker::into_summary)
    }
    SUMMARY.get(db, &(instance.clone(), probe))
}

/// Whether a function writes into `this`, and then into each parameter. `None` if it calls itself.
fn written_operands<'db>(db: &'db Database, instance: &Instance) -> &'db Option<Vec<bool>> {
    static WRITTEN: Query<Instance, Option<Vec<bool>>> = Query::new("written_operands", find).in_cycle(|_, _| None);
    fn find(db: &Database, instance: &Instance) -> Option<Vec<bool>> {
        Checker::run(db, instance, Mode::Writes).map(Checker::into_written_operands)
    }
    WRITTEN.get(db, instance)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Check,
    Summary,
    Probe,
    Writes,
}

#[derive(Clone)]
struct Checker<'db> {
    db: &'db Database,
    item: &'db Item,
    resolver: Resolver<'db>,
    instance: Instance,
    mode: Mode,

    first_expr: u32,
    exprs: Vec<(Ty, Meaning)>,
    narrowed: FxHashMap<ExprId, Ty>,
    converted: FxHashMap<ExprId, Ty>,
    patterns: FxHashMap<PatternId, PatternInfo>,
    closures: FxHashMap<FunctionId, Closure>,
    this: Option<LocalId>,
    params: Vec<LocalId>,
    result: Ty,
    falls_off: bool,
    signature: Signature,
    /// The initializer of the array that a kernel function makes or grows.
    made: Option<ExprId>,
    output: Option<LocalId>,

    numbers: Numbers,
    pending: Pending,
    /// The variable of each unannotated field or module variable that the body uses.
    shared: Vec<(DefId, u32)>,

    variables: Vec<Variable>,
    /// The locals in scope, innermost last.
    names: Vec<(&'db str, LocalId)>,
    local_functions: FxHashMap<FunctionId, LocalFunction>,
    frame: Frame,
    flow: Flow,
    /// The places written so far, while something asks for them.
    writes: Option<Vec<Path>>,
    /// The conditions that hold here, for the `has` calls in them.
    guards: Vec<ExprId>,
    context: Context,
}

/// Where the expression being checked stands.
#[derive(Clone, Copy, Default)]
struct Context {
    is_kernel: bool,
    /// In a kernel function, or in a helper that takes an array with no size.
    takes_arrays: bool,
    /// Inside a loop, or the callback of an array method.
    is_in_loop: bool,
    is_in_default: bool,
    /// In the initializer of a top-level variable or a static field.
    is_in_constant: bool,
    /// In a first pass over a loop, which only finds what the loop writes.
    is_trial: bool,
    /// The outermost use of a local function that is being checked.
    closure_use: Option<TextRange>,
}

/// The hint of a position that declares no type.
const NO_HINT: &Ty = &Ty::Void;

impl<'db> Checker<'db> {
    fn run(db: &'db Database, instance: &Instance, mode: Mode) -> Option<Self> {
        let resolver = Resolver::of_instance(db, instance)?;
        let decl = resolver.decl();
        let mut checker = Self {
            db,
            item: resolver.item,
            resolver: if mode == Mode::Check { resolver.reporting() } else { resolver },
            instance: instance.clone(),
            mode,
            first_expr: decl.exprs.start,
            exprs: vec![(Ty::Error, Meaning::Plain); decl.exprs.len()],
            narrowed: FxHashMap::default(),
            converted: FxHashMap::default(),
            patterns: FxHashMap::default(),
            closures: FxHashMap::default(),
            this: None,
            params: Vec::new(),
            result: Ty::Error,
            falls_off: false,
            signature: Signature::NONE,
            made: None,
            output: None,
            numbers: Numbers::default(),
            pending: Pending::new(decl.exprs.len()),
            shared: Vec::new(),
            variables: Vec::new(),
            names: Vec::new(),
            local_functions: FxHashMap::default(),
            frame: Frame::default(),
            flow: Flow::default(),
            writes: (mode == Mode::Writes).then(Vec::new),
            guards: Vec::new(),
            context: Context::default(),
        };
        match decl.function() {
            Some(function) => checker.declared_function(function),
            None => checker.initializer(),
        }
        checker.settle_constants();
        Some(checker)
    }

    fn position(&self, expr: ExprId) -> usize {
        expr.into_raw().into_u32().wrapping_sub(self.first_expr) as usize
    }

    fn ty(&self, expr: ExprId) -> &Ty {
        self.exprs.get(self.position(expr)).map_or(&Ty::Error, |entry| &entry.0)
    }

    fn meaning(&self, expr: ExprId) -> &Meaning {
        self.exprs.get(self.position(expr)).map_or(&Meaning::Plain, |entry| &entry.1)
    }

    fn set_ty(&mut self, expr: ExprId, ty: Ty) {
        let position = self.position(expr);
        if let Some(entry) = self.exprs.get_mut(position) {
            entry.0 = ty;
        }
    }

    fn mean(&mut self, expr: ExprId, meaning: Meaning) {
        let position = self.position(expr);
        if let Some(entry) = self.exprs.get_mut(position) {
            entry.1 = meaning;
        }
    }

    /// Keeps later phases away from an expression that has been reported.
    fn discard(&mut self, expr: ExprId) {
        self.set_ty(expr, Ty::Error);
        self.mean(expr, Meaning::Plain);
    }

    /// Checks the parts of something that has been refused, for mistakes of their own.
    fn pass_over(&mut self, parts: &[ExprId]) -> Ty {
        for &part in parts {
            if self.named_function(part).is_none() {
                self.any(part, &Ty::Error);
                self.use_constant(part, open::ConstantUse::Cast);
            }
        }
        Ty::Error
    }

    fn range(&self, expr: ExprId) -> TextRange {
        self.item[expr].range
    }

    fn error_at(&mut self, rule: Rule, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        self.resolver.error(rule, range, message)
    }

    fn error(&mut self, rule: Rule, expr: ExprId, message: impl Into<String>) -> &mut Diagnostic {
        self.resolver.error(rule, self.item[expr].range, message)
    }

    /// Reports `expr`, and gives the type that it then has.
    fn refuse(&mut self, rule: Rule, expr: ExprId, message: impl Into<String>, help: impl Into<String>) -> Ty {
        self.error(rule, expr, message).help(help);
        Ty::Error
    }
}
