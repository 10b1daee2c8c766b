//! Makes a module strict: gives objects JavaScript's identity without a heap, or refuses the program.
//!
//! Functions are handled callees first, each in these steps:
//!
//! 1. [`optionals`], [`rebind`] and [`hold`] spell out with declarations what else keeps hold of an object: a wrapped
//!    optional, a parameter that is assigned, an argument that waits for a later one, a call that returns a place.
//! 2. [`names`] finds the declarations that may be second names, and pins their indexes.
//! 3. [`flow`] follows every path, but only in a function that copies an object or may replace a named place. It turns
//!    the names whose place is replaced into copies, and refuses a write that a copy would hide.
//! 4. Each name gives way to its place, and [`aliases`] resolves the calls that reach one variable twice.
//! 5. Each parameter learns how it is passed.
//!
//! A function that only reads parts of its objects, or writes the elements of a kernel's arrays, skips to the last.

mod aliases;
mod flow;
mod hold;
mod names;
mod optionals;
mod path;
mod rebind;
mod state;
mod summary;
mod tree;
mod writes;

use std::cell::{Cell, OnceCell};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::fold::Folder;
use typeshade_ir::{
    BuiltinClass, ExportKind, Expr, ExprKind, Function, FunctionId, FunctionKind, Local, LocalKind, Module, Node,
    Objects, OrderedMap, Passing, Root, Stmt, StmtKind,
};

use self::names::Names;
use self::summary::{Sequence, Summary};
use self::tree::is_copyable;
pub(crate) use self::tree::is_object;
use crate::effects::{Effects, FunctionEffects};
use crate::memo::Passes;
use crate::survey::Survey;

/// Makes `module` strict, and gives its effects. `order` has callees first, and there is no call cycle.
pub(crate) fn make_strict(
    module: &mut Module,
    order: &[FunctionId],
    surveys: &[Survey],
    setting: Option<Objects>,
    passes: &mut Passes<'_>,
) -> Effects {
    let functions = std::mem::take(&mut module.functions);
    let mut program = Program {
        module,
        source: passes.source,
        folder: Folder::new(module),
        has_references: setting != Some(Objects::Values),
        gives_notes: setting.is_none(),
        functions,
        effects: Effects::with_capacity(order.len()),
        callees: FxHashMap::with_capacity_and_hasher(order.len(), Default::default()),
        called: OnceCell::new(),
        has_looked_around: Cell::new(false),
    };
    for &id in order {
        let Some(position) = program.functions.get_index_of(&id) else { continue };
        let make = |found: &mut _| program.strict(id, program.functions[position].clone(), &surveys[position], found);
        let strict = passes.step(id, |steps| &mut steps.strict, make);
        if program.has_looked_around.take() {
            passes.forget(id, |steps| &mut steps.strict);
        }
        program.add(id, strict);
    }
    let Program { functions, effects, .. } = program;
    module.functions = functions;
    effects
}

struct Program<'a> {
    /// Without its functions.
    module: &'a Module,
    source: &'a dyn SourceText,
    folder: Folder<'a>,
    has_references: bool,
    gives_notes: bool,
    /// Those in `callees` are strict.
    functions: OrderedMap<FunctionId, Arc<Function>>,
    effects: Effects,
    callees: FxHashMap<FunctionId, Arc<Callee>>,
    called: OnceCell<FxHashSet<FunctionId>>,
    /// Whether the function in hand has added a variant or asked about its callers, which no memo can repeat.
    has_looked_around: Cell<bool>,
}

/// All that this pass makes of one function.
#[derive(Clone)]
pub(crate) struct Strict {
    function: Arc<Function>,
    effects: FunctionEffects,
    callee: Arc<Callee>,
}

/// The position of a parameter, and a path of its fields.
type ReturnedPlace = (usize, SmallVec<[u32; 2]>);

/// What the callers of a function need to know.
struct Callee {
    lowered: Arc<Function>,
    /// The form that a summary reads, when the strict one has lost its real copies.
    with_copies: Option<Function>,
    /// What every `return` gives.
    returned_place: Option<ReturnedPlace>,
    /// The reference parameters that it assigns whole.
    assigned_params: SmallVec<[usize; 2]>,
    /// Whether it may put another object into a place that outlives it.
    replaces: bool,
    /// Whether a call may leave an object with two holders.
    leaves_shares: bool,
    summary: OnceLock<Summary>,
    sequences: OnceLock<Vec<Sequence>>,
}

impl Callee {
    fn passing(&self, position: usize) -> Passing {
        self.lowered.params.get(position).map_or(Passing::Value, |param| param.passing)
    }
}

/// Whether this pass has to decide how the argument is passed.
const fn is_open(passing: Passing) -> bool {
    matches!(passing, Passing::Shared | Passing::Receiver | Passing::Capture)
}

impl Program<'_> {
    fn add(&mut self, id: FunctionId, strict: Strict) {
        self.effects.insert(id, strict.effects);
        self.functions.insert(id, strict.function);
        self.callees.insert(id, strict.callee);
    }

    fn strict(
        &mut self,
        id: FunctionId,
        lowered: Arc<Function>,
        survey: &Survey,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Strict {
        let mut callee = Callee {
            lowered: lowered.clone(),
            with_copies: None,
            returned_place: None,
            assigned_params: SmallVec::new(),
            replaces: false,
            leaves_shares: false,
            summary: OnceLock::new(),
            sequences: OnceLock::new(),
        };
        if survey.traits.has_written_loop && survey.callees().any(|id| self.writes(id)) {
            writes::check_loop_conditions(self, &lowered, diagnostics);
        }
        let (function, survey) = if self.needs_resolving(&lowered, survey) {
            let mut function = self.resolve(id, &mut callee, diagnostics);
            self.describe(&function, &mut callee);
            let mut survey = Survey::of(&function);
            callee.with_copies = survey.traits.has_copy.then(|| function.clone());
            self.choose_passing(&mut function, &survey);
            if survey.traits.has_copy {
                tree::drop_real_copies(&mut function);
                survey = Survey::of(&function);
            }
            (Arc::new(function), survey)
        } else {
            debug_assert!({
                let mut found = Vec::new();
                lowered.has_errors || (self.resolve(id, &mut callee, &mut found) == *lowered && found.is_empty())
            });
            let mut function = lowered;
            if function.params.iter().any(|param| is_open(param.passing)) {
                self.choose_passing(Arc::make_mut(&mut function), survey);
            }
            (function, survey.clone())
        };
        Strict { effects: self.effects.of_function(self.module, &function, survey), function, callee: Arc::new(callee) }
    }

    /// The id of a changed copy of `original`. `change` runs once for each `key`.
    fn variant(
        &mut self,
        original: FunctionId,
        key: impl std::hash::Hash,
        change: impl FnOnce(&Self, &mut Function),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FunctionId {
        self.has_looked_around.set(true);
        let id = FunctionId(typeshade_ir::fingerprint(&(original, key)));
        if !self.callees.contains_key(&id) {
            let mut function = Function::clone(&self.callees[&original].lowered);
            change(self, &mut function);
            let (survey, mut found) = (Survey::of(&function), Vec::new());
            let strict = self.strict(id, Arc::new(function), &survey, &mut found);
            self.add(id, strict);
            diagnostics.extend(found.into_iter().filter(Diagnostic::is_error));
        }
        id
    }

    /// Whether steps 1 to 4 might change the function, or refuse a part of it.
    fn needs_resolving(&self, function: &Function, survey: &Survey) -> bool {
        let traits = survey.traits;
        let takes_place = |function: &Function| function.params.iter().any(|param| param.passing != Passing::Value);
        let is_plain =
            |local: &Local| local.kind != LocalKind::Place && !is_object(&local.ty) && is_copyable(&local.ty);
        let is_involved = |id: FunctionId| {
            let callee = self.callees.get(&id);
            callee.is_some_and(|it| it.replaces || it.leaves_shares || takes_place(&it.lowered) || self.writes(id))
        };
        let (params, variables) =
            (|it: &&Local| it.kind == LocalKind::Param, |it: &&Local| it.kind != LocalKind::Param);
        let has_outer_places = || takes_place(function) || !function.locals.iter().filter(params).all(is_plain);
        let may_move_them =
            traits.holds_object || traits.assigns_outside || traits.has_nested_write || traits.has_block_expression;
        is_object(&function.result)
            || traits.has_copy
            || traits.may_replace_object
            || !function.locals.iter().filter(variables).all(is_plain)
            || survey.callees().any(is_involved)
            || (may_move_them && has_outer_places())
    }

    fn writes(&self, callee: FunctionId) -> bool {
        self.effects.get(callee).is_some_and(FunctionEffects::writes)
    }

    /// The function with no second names, and with no call that reaches a written variable twice.
    fn resolve(&mut self, id: FunctionId, callee: &mut Callee, diagnostics: &mut Vec<Diagnostic>) -> Function {
        let mut function = Function::clone(&callee.lowered);
        for local in function.locals.iter_mut().filter(|local| local.kind == LocalKind::Walked) {
            local.kind = if self.has_references { LocalKind::Const } else { LocalKind::Place };
        }
        if self.has_references {
            let rebound = rebind::split_params(self, &mut function);
            optionals::unwrap_locals(self, &mut function);
            writes::note_rebound_params(self, &function, &rebound, diagnostics);
        } else {
            writes::check_temporaries(self, &function, diagnostics);
        }
        hold::spell_out(self, &mut function, diagnostics);
        let mut names = Names::find(self, &mut function);
        let mut outcome = self.follow(id, &function, &mut names);
        writes::note_second_names(self, &function, &names, outcome.as_ref(), diagnostics);
        names.substitute(&mut function);
        writes::check_roots(self, &function, diagnostics);
        if aliases::resolve(self, &mut function, diagnostics) {
            outcome = self.follow(id, &function, &mut Names::default());
        }
        if let Some(outcome) = outcome {
            diagnostics.extend(outcome.errors);
            callee.leaves_shares = !outcome.summary.shares.is_empty();
            callee.summary = OnceLock::from(outcome.summary);
        }
        function
    }

    /// Runs the flow analysis, if the function needs it, until every name that is left keeps its place.
    fn follow(&self, id: FunctionId, function: &Function, names: &mut Names) -> Option<flow::Outcome> {
        if !self.has_references || !flow::is_needed(self, function, names) {
            return None;
        }
        loop {
            let outcome = flow::run(self, id, function, names, false);
            if !names.demote(&outcome.broken_names) {
                return Some(outcome);
            }
        }
    }

    fn describe(&self, function: &Function, callee: &mut Callee) {
        let position_of = |root: Root| function.params.iter().position(|param| Root::Local(param.local) == root);
        self.each_write(function, &mut |write| {
            let Some(root) = write.place.root() else { return };
            let position = position_of(root).filter(|&position| function.params[position].passing != Passing::Value);
            if let Some(position) = position.filter(|_| write.is_whole && write.place.whole().is_none()) {
                callee.assigned_params.push(position);
            }
            let outlives = position.is_some() || matches!(root, Root::Global(_));
            callee.replaces |= outlives && write.by.is_none() && is_object(&write.place.ty);
        });
        let mut returned: Option<Option<ReturnedPlace>> = None;
        function.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => {
                callee.replaces |= self.callees.get(id).is_some_and(|inner| inner.replaces);
            }
            Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) if is_object(&function.result) => {
                let place = value.root().and_then(position_of).zip(tree::field_path(value));
                returned = Some(place.filter(|place| returned.take().is_none_or(|seen| seen.as_ref() == Some(place))));
            }
            _ => {}
        });
        callee.returned_place =
            returned.flatten().filter(|(position, fields)| match function.params[*position].passing {
                Passing::Value => false,
                passing => self.has_references || (passing == Passing::Receiver && fields.is_empty()),
            });
    }

    fn choose_passing(&self, function: &mut Function, survey: &Survey) {
        if !function.params.iter().any(|param| is_open(param.passing)) {
            return;
        }
        let writes = self.effects.write_counts(function);
        // After a barrier, a place shows what other invocations wrote, and a copy would not.
        let mut has_barrier = false;
        for stmt in function.body.iter().filter(|_| self.effects.may_reach_special(survey)) {
            self.effects.specials(Node::Stmt(stmt), &mut |special, _| {
                has_barrier |= special.is_class(BuiltinClass::Barrier);
            });
        }
        for position in 0..function.params.len() {
            let param = function.params[position];
            if is_open(param.passing) {
                let ty = &function[param.local].ty;
                function.params[position].passing = match writes.of(param.local) > 0 {
                    _ if tree::is_handle(ty) || !self.is_callers_place(function, position) => Passing::Value,
                    true => Passing::InOut,
                    false if !is_copyable(ty) || (has_barrier && is_object(ty)) => Passing::Borrowed,
                    false => Passing::Value,
                };
            }
        }
    }

    /// Whether a parameter, as lowered, stands for something of the caller's.
    fn is_callers_place(&self, function: &Function, position: usize) -> bool {
        let Some(param) = function.params.get(position) else { return false };
        let ty = &function[param.local].ty;
        match param.passing {
            Passing::Value => false,
            Passing::Shared => {
                let is_own = matches!(function.kind, FunctionKind::Entry | FunctionKind::Kernel { .. });
                !is_copyable(ty) || (self.has_references && is_object(ty) && !is_own)
            }
            _ => true,
        }
    }

    /// Whether only the host calls the function, so that its objects are its own.
    fn is_only_for_host(&self, id: FunctionId) -> bool {
        self.has_looked_around.set(true);
        let is_exported = (self.module.exports.iter())
            .any(|export| matches!(export.kind, ExportKind::Function { id: exported, .. } if exported == id));
        let find_called = || {
            let mut called = FxHashSet::default();
            for function in self.functions.values() {
                function.walk(&mut |node| {
                    if let Node::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) = node {
                        called.insert(*callee);
                    }
                });
            }
            called
        };
        is_exported && !self.called.get_or_init(find_called).contains(&id)
    }

    fn is_read_only(&self, root: Root) -> bool {
        matches!(root, Root::Global(id) if self.module.globals.get(&id).is_some_and(|global| !global.is_writable()))
    }
}
