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
    BuiltinClass, ExportKind, Expr, ExprKind, Function, FunctionId, FunctionKind, LocalKind, Module, Node, Objects,
    OrderedMap, Passing, Root, Stmt, StmtKind,
};

use self::names::Names;
use self::summary::{Sequence, Summary};
use self::tree::{is_copyable, is_object};
use crate::effects::{Effects, FunctionEffects};
use crate::memo::Passes;

/// Makes `module` strict, and gives its effects. `order` has callees first, and there is no call cycle.
pub(crate) fn make_strict(
    module: &mut Module,
    order: &[FunctionId],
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
        effects: Effects::default(),
        callees: FxHashMap::default(),
        called: OnceCell::new(),
        has_looked_around: Cell::new(false),
    };
    for &id in order {
        let lowered = program.functions[&id].clone();
        let strict = passes.step(id, |steps| &mut steps.strict, |found| program.strict(id, lowered, found));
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

impl Program<'_> {
    fn add(&mut self, id: FunctionId, strict: Strict) {
        self.effects.insert(id, strict.effects);
        self.functions.insert(id, strict.function);
        self.callees.insert(id, strict.callee);
    }

    fn strict(&mut self, id: FunctionId, lowered: Arc<Function>, diagnostics: &mut Vec<Diagnostic>) -> Strict {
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
        writes::check_loop_conditions(self, &lowered, diagnostics);
        let strict = if self.needs_work(&lowered) {
            let mut function = self.resolve(id, &mut callee, diagnostics);
            self.describe(&function, &mut callee);
            callee.with_copies = tree::has_real_copy(&function).then(|| function.clone());
            self.choose_passing(&mut function);
            if callee.with_copies.is_some() {
                tree::drop_real_copies(&mut function);
            }
            Arc::new(function)
        } else {
            lowered
        };
        Strict { effects: self.effects.of_function(self.module, &strict), function: strict, callee: Arc::new(callee) }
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
            let mut found = Vec::new();
            let strict = self.strict(id, Arc::new(function), &mut found);
            self.add(id, strict);
            diagnostics.extend(found.into_iter().filter(Diagnostic::is_error));
        }
        id
    }

    fn needs_work(&self, function: &Function) -> bool {
        let mut needs_work = is_object(&function.result)
            || function.params.iter().any(|param| param.passing != Passing::Value)
            || (function.locals.iter())
                .any(|local| local.kind == LocalKind::Place || is_object(&local.ty) || !is_copyable(&local.ty));
        if !needs_work {
            function.walk(&mut |node| {
                needs_work |= match node {
                    Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => {
                        is_object(&target.ty) || target.root().is_none()
                    }
                    Node::Stmt(_) => false,
                    Node::Expr(expr) => match &expr.kind {
                        ExprKind::Copy(..) => true,
                        ExprKind::Index(_, index) => matches!(index.kind, ExprKind::Call(..)),
                        ExprKind::Call(id, _) => self.callees.get(id).is_some_and(|callee| {
                            callee.replaces
                                || callee.leaves_shares
                                || callee.lowered.params.iter().any(|param| param.passing != Passing::Value)
                                || self.effects[*id].writes()
                        }),
                        _ => false,
                    },
                };
            });
        }
        needs_work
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

    fn choose_passing(&self, function: &mut Function) {
        let is_open = |passing: Passing| matches!(passing, Passing::Shared | Passing::Receiver | Passing::Capture);
        if !function.params.iter().any(|param| is_open(param.passing)) {
            return;
        }
        let written = self.effects.written_locals(function);
        // After a barrier, a place shows what other invocations wrote, and a copy would not.
        let mut has_barrier = false;
        for stmt in &function.body {
            self.effects.specials(Node::Stmt(stmt), &mut |special, _| {
                has_barrier |= special.is_class(BuiltinClass::Barrier);
            });
        }
        for position in 0..function.params.len() {
            let param = function.params[position];
            if is_open(param.passing) {
                let ty = &function[param.local].ty;
                function.params[position].passing = match written[param.local.0 as usize] {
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
