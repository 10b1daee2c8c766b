//! Makes a function strict: gives objects JavaScript's identity without a heap, or refuses the program.
//!
//! Its callees are strict already. These are the steps:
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
mod callees;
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

use std::cell::Cell;
use std::sync::Arc;

use typeshade_analysis::effects::{EffectLookup, FunctionEffects};
use typeshade_analysis::identity::is_object;
use typeshade_analysis::survey::Survey;
use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::fold::Folder;
use typeshade_ir::{
    BuiltinClass, Definitions, Expr, ExprKind, Function, FunctionId, FunctionKind, Local, LocalKind, Node, Objects,
    Passing, Root, SecondName, Stmt, StmtKind,
};

use self::callees::{CallEffects, ReturnedPlace};
pub use self::callees::{Callee, Callees, Made, Strict};
use self::names::Names;
pub use self::summary::{Sequence, Summary};
use self::tree::is_copyable;

/// What the pass reads beside the function.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub callees: &'a dyn Callees,
    pub source: &'a dyn SourceText,
    /// `None` while no `typeshade.toml` chooses.
    pub setting: Option<Objects>,
}

pub struct Outcome<'a> {
    /// The variants of callees that the function needs, and last the function itself.
    pub made: Made<'a>,
    /// Whether it would find fewer errors in a function that only the host calls.
    pub depends_on_callers: bool,
}

/// Makes a function strict. One that `is_only_for_host` has objects of its own, which nothing else can see.
pub fn make_strict<'a>(
    context: Context<'a>,
    (id, mut lowered): (FunctionId, Arc<Function>),
    survey: &Survey,
    is_only_for_host: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Outcome<'a> {
    let mut program = Program { only_for_host: is_only_for_host.then_some(id), ..Program::new(context) };
    let promised = lowered.params.iter().filter(|it| it.passing == Passing::ReadOnly).map(|it| it.local);
    let promised: Vec<_> = promised.collect();
    if !promised.is_empty() {
        let params = Arc::make_mut(&mut lowered).params.iter_mut();
        params.filter(|it| it.passing == Passing::ReadOnly).for_each(|param| param.passing = Passing::InOut);
    }
    let strict = program.strict(id, lowered, survey, diagnostics);
    writes::check_promises(&program, &strict.function, &promised, diagnostics);
    program.made.add(id, strict);
    Outcome { made: program.made, depends_on_callers: program.has_asked_about_callers.get() }
}

/// What a call of a strict function does to the objects that its caller can see.
pub fn summary(context: Context<'_>, id: FunctionId) -> Summary {
    Program::new(context).make_summary(id)
}

/// The writes of a strict function that a later use in it may meet.
pub fn sequences(context: Context<'_>, id: FunctionId) -> Vec<Sequence> {
    Program::new(context).follow_callee(id, true).sequences
}

struct Program<'a> {
    /// For the globals.
    module: &'a dyn Definitions,
    source: &'a dyn SourceText,
    folder: Folder<'a>,
    has_references: bool,
    gives_notes: bool,
    made: Made<'a>,
    only_for_host: Option<FunctionId>,
    has_asked_about_callers: Cell<bool>,
}

/// Whether this pass has to decide how the argument is passed.
const fn is_open(passing: Passing) -> bool {
    matches!(passing, Passing::Shared | Passing::Receiver | Passing::Capture)
}

impl<'a> Program<'a> {
    fn new(Context { callees, source, setting }: Context<'a>) -> Self {
        Self {
            module: callees,
            source,
            folder: Folder::new(callees),
            has_references: setting != Some(Objects::Values),
            gives_notes: setting.is_none(),
            made: Made::over(callees),
            only_for_host: None,
            has_asked_about_callers: Cell::new(false),
        }
    }

    fn effects(&self) -> &dyn EffectLookup {
        &self.made
    }

    fn callee(&self, id: FunctionId) -> &Callee {
        self.made.callee(id).expect("every function that is called is strict")
    }

    fn strict(
        &mut self,
        id: FunctionId,
        lowered: Arc<Function>,
        survey: &Survey,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Strict {
        let (mut call, mut with_copies) = (CallEffects::default(), None);
        if survey.traits.has_written_loop && survey.callees().any(|id| self.writes(id)) {
            writes::check_loop_conditions(self, &lowered, diagnostics);
        }
        let (function, survey, second_names) = if self.needs_resolving(&lowered, survey) {
            let (mut function, second_names) = self.resolve(id, &lowered, &mut call, diagnostics);
            self.describe(&function, &mut call);
            let mut survey = Survey::of(&function);
            with_copies = survey.traits.has_copy.then(|| function.clone());
            self.choose_passing(&mut function, &survey);
            if survey.traits.has_copy {
                tree::drop_real_copies(&mut function);
                survey = Survey::of(&function);
            }
            (Arc::new(function), survey, second_names)
        } else {
            debug_assert!({
                let mut found = Vec::new();
                lowered.has_errors
                    || (self.resolve(id, &lowered, &mut CallEffects::default(), &mut found).0 == *lowered
                        && found.is_empty())
            });
            let mut function = lowered.clone();
            if function.params.iter().any(|param| is_open(param.passing)) {
                self.choose_passing(Arc::make_mut(&mut function), survey);
            }
            (function, survey.clone(), Vec::new())
        };
        let (effects, body) = self.effects().of_function(self.module, &function, survey);
        Strict { function, effects, body, second_names, variant_of: None, lowered, with_copies, call }
    }

    /// The id of a changed copy of `original`. `change` runs once for each `key`.
    fn variant(
        &mut self,
        original: FunctionId,
        key: impl std::hash::Hash,
        change: impl FnOnce(&Self, &mut Function),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FunctionId {
        let id = FunctionId(typeshade_ir::fingerprint(&(original, key)));
        if !self.made.has(id) {
            let Strict { lowered, variant_of, .. } = self.made.strict(original);
            let (mut function, variant_of) = (Function::clone(lowered), variant_of.or(Some(original)));
            change(self, &mut function);
            let (survey, mut found) = (Survey::of(&function), Vec::new());
            let strict = self.strict(id, Arc::new(function), &survey, &mut found);
            self.made.add(id, Strict { variant_of, ..strict });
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
            let callee = self.made.callee(id);
            callee.is_some_and(|it| {
                it.call.replaces || it.call.leaves_shares || takes_place(&it.heading) || self.writes(id)
            })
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
        self.effects().get(callee).is_some_and(FunctionEffects::writes)
    }

    /// The function with no second names, and with no call that reaches a written variable twice.
    fn resolve(
        &mut self,
        id: FunctionId,
        lowered: &Function,
        call: &mut CallEffects,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Function, Vec<SecondName>) {
        let mut function = lowered.clone();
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
        let second_names = names.substitute(&mut function);
        writes::check_roots(self, &function, diagnostics);
        if aliases::resolve(self, &mut function, diagnostics) {
            outcome = self.follow(id, &function, &mut Names::default());
        }
        if let Some(outcome) = outcome {
            diagnostics.extend(outcome.errors);
            call.leaves_shares = !outcome.summary.shares.is_empty();
            call.summary = Some(Box::new(outcome.summary));
        }
        (function, second_names)
    }

    /// Runs the flow analysis, if the function needs it, until every name that is left keeps its place.
    fn follow(&self, id: FunctionId, function: &Function, names: &mut Names) -> Option<flow::Outcome> {
        if !self.has_references || !flow::is_needed(self, function, names) {
            return None;
        }
        loop {
            let outcome = flow::run(self, id, function, function, names, false);
            if !names.demote(&outcome.broken_names) {
                return Some(outcome);
            }
        }
    }

    fn describe(&self, function: &Function, call: &mut CallEffects) {
        let position_of = |root: Root| function.params.iter().position(|param| Root::Local(param.local) == root);
        self.each_write(function, &mut |write| {
            let Some(root) = write.place.root() else { return };
            let position = position_of(root).filter(|&position| function.params[position].passing != Passing::Value);
            if let Some(position) = position.filter(|_| write.is_whole && write.place.whole().is_none()) {
                call.assigned_params.push(position);
            }
            let outlives = position.is_some() || matches!(root, Root::Global(_));
            call.replaces |= outlives && write.by.is_none() && is_object(&write.place.ty);
        });
        let mut returned: Vec<Option<ReturnedPlace>> = Vec::new();
        function.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => {
                call.replaces |= self.made.callee(*id).is_some_and(|inner| inner.call.replaces);
            }
            Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) if is_object(&function.result) => {
                returned.push(value.root().and_then(position_of).zip(tree::field_path(value)));
            }
            _ => {}
        });
        returned.dedup();
        if let [Some((position, fields))] = &returned[..] {
            let is_callers = match function.params[*position].passing {
                Passing::Value => false,
                passing => self.has_references || (passing == Passing::Receiver && fields.is_empty()),
            };
            call.returned_place = is_callers.then(|| (*position, fields.clone()));
        }
    }

    fn choose_passing(&self, function: &mut Function, survey: &Survey) {
        if !function.params.iter().any(|param| is_open(param.passing)) {
            return;
        }
        let writes = self.effects().write_counts(function);
        // After a barrier, a place shows what other invocations wrote, and a copy would not.
        let mut has_barrier = false;
        for stmt in function.body.iter().filter(|_| self.effects().may_reach_special(survey)) {
            self.effects().specials(Node::Stmt(stmt), &mut |special, _| {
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
        self.has_asked_about_callers.set(true);
        self.only_for_host == Some(id)
    }

    fn is_read_only(&self, root: Root) -> bool {
        matches!(root, Root::Global(id) if self.module.global(id).is_some_and(|global| !global.is_writable()))
    }
}
