//! How a pass over one function sees the rest of its program. It depends on exactly what it looks up.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::effects::{BodyFacts, EffectLookup, FunctionEffects};
use typeshade_analysis::{capabilities, uniformity};
use typeshade_diagnostics::{FileId, SourceText, Span};
use typeshade_ir::fold::{Folder, NO_LOCALS, Unfolded};
use typeshade_ir::value::Value;
use typeshade_ir::{Definitions, Function, FunctionId, Global, GlobalId, GlobalKind};
use typeshade_sema::{Database, Query, db, lower, spelling};
use typeshade_strict::objects::{self, Callee, Callees, Context, Sequence, Strict, Summary};

use crate::facts::{self, FunctionFacts};
use crate::writable::Writable;
use crate::{Program, Setting, linker, reach};

/// The programs for which a result holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    setting: Setting,
    /// `None` for self-contained code, which is the same in every program. Else the code is as this root links it.
    root: Option<FileId>,
    is_for_host: bool,
    /// Whether the linker has cut calls out of self-contained code too, since the program has too many instances.
    is_over_limit: bool,
}

impl Scope {
    pub const fn shared(setting: Setting) -> Self {
        Self { setting, root: None, is_for_host: false, is_over_limit: false }
    }

    pub fn of(db: &Database, program: Program) -> Self {
        if reach::notable_items(db, program).is_some() {
            return Self::shared(program.setting);
        }
        let is_over_limit = linker::whole(db, program).is_over_limit;
        Self { setting: program.setting, root: Some(program.root), is_for_host: program.is_for_host, is_over_limit }
    }

    pub const fn unit(self, id: FunctionId) -> Unit {
        Unit { id, scope: self, is_only_for_host: false }
    }

    fn program(self) -> Option<Program> {
        Some(Program { root: self.root?, setting: self.setting, is_for_host: self.is_for_host })
    }
}

/// One run of the passes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Unit {
    pub id: FunctionId,
    pub scope: Scope,
    pub is_only_for_host: bool,
}

impl Unit {
    /// The function that the passes start from.
    pub fn lowered(self, db: &Database) -> &Arc<Function> {
        static LINKED: Query<(Program, FunctionId), Option<Arc<Function>>> =
            Query::new("linked_function", |db, (program, id)| {
                linker::whole(db, *program).module.functions.get(id).cloned()
            });
        let linked = self.scope.program().and_then(|program| LINKED.get(db, &(program, self.id)).as_ref());
        linked.unwrap_or_else(|| &lower::lowered(db, function_with_id(db, self.id)).function)
    }

    pub fn view(self, db: &Database) -> View<'_> {
        View::new(db, self.scope, function_with_id(db, self.id).key.callee.instance.def.file())
    }
}

fn function_with_id(db: &Database, id: FunctionId) -> &lower::FunctionRef {
    lower::function_with_id(db, id).expect("callees are lowered before their caller is analysed")
}

fn lowered_global(db: &Database, id: GlobalId) -> Option<&Global> {
    Some(&lower::lowered_global(db, lower::global_with_id(db, id)?)?.global)
}

/// A strict function: that of a unit, or a variant that the unit has made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    unit: Unit,
    id: FunctionId,
}

impl Part {
    fn view(self, db: &Database) -> View<'_> {
        let view = self.unit.view(db);
        view.facts(self.unit);
        view
    }
}

#[derive(PartialEq)]
struct Interface {
    callee: Callee,
    is_broken: bool,
}

pub struct View<'db> {
    db: &'db Database,
    scope: Scope,
    /// Its globals are listed before those of other files.
    file: FileId,
    /// The maker of each variant. The id of a variant can only be learnt from the facts of its maker.
    variants: RefCell<FxHashMap<FunctionId, Unit>>,
}

impl<'db> View<'db> {
    pub fn new(db: &'db Database, scope: Scope, file: FileId) -> Self {
        Self { db, scope, file, variants: RefCell::default() }
    }

    pub fn context(&self) -> Context<'_> {
        Context { callees: self, source: self, setting: self.scope.setting.objects }
    }

    /// Self-contained code shares its results with all programs, also where its caller cannot.
    pub fn unit(&self, id: FunctionId) -> Unit {
        let Scope { setting, root, is_over_limit, .. } = self.scope;
        let reach = |setting| reach::of_function(self.db, function_with_id(self.db, id), setting);
        if root.is_some() && (is_over_limit || reach(setting).is_none()) {
            return self.scope.unit(id);
        }
        let plain = setting.without_bindings();
        let has_no_bindings = plain != setting && reach(plain).is_some_and(|it| it.has_no_bindings());
        Scope::shared(if has_no_bindings { plain } else { setting }).unit(id)
    }

    pub fn facts(&self, unit: Unit) -> &'db FunctionFacts {
        let facts = facts::of(self.db, unit);
        for (variant, _) in facts.variants() {
            self.variants.borrow_mut().entry(*variant).or_insert(unit);
        }
        facts
    }

    fn part(&self, id: FunctionId) -> Part {
        let maker = self.variants.borrow().get(&id).copied();
        Part { unit: maker.unwrap_or_else(|| self.unit(id)), id }
    }

    fn interface(&self, id: FunctionId) -> &'db Interface {
        static INTERFACE: Query<Part, Interface> = Query::new("interface", |db, part| {
            let facts = facts::of(db, part.unit);
            Interface { callee: Callee::of(facts.strict(part.id)), is_broken: facts.is_broken }
        });
        INTERFACE.get(self.db, &self.part(id))
    }

    /// Whether the function, or one that it calls, has an error.
    pub fn is_broken(&self, id: FunctionId) -> bool {
        self.interface(id).is_broken
    }

    pub fn uniformity(&self, id: FunctionId) -> &'db uniformity::Summary {
        static SUMMARY: Query<Part, uniformity::Summary> =
            Query::comparing("uniformity", summarize, uniformity::Summary::is_same);
        fn summarize(db: &Database, part: &Part) -> uniformity::Summary {
            let view = &part.view(db);
            let lookups = uniformity::Lookups { code: view, effects: view, summaries: &|id| view.uniformity(id) };
            uniformity::summarize(lookups, part.id, None)
        }
        SUMMARY.get(self.db, &self.part(id))
    }

    /// Whether GLSL has all that the function and its callees do.
    pub fn is_all_glsl(&self, id: FunctionId) -> bool {
        static IS_ALL_GLSL: Query<Part, bool> = Query::new("is_all_glsl", |db, part| {
            let view = part.view(db);
            let Strict { function, body, .. } = view.strict(part.id);
            capabilities::has_glsl_form(function) && body.callees.iter().all(|&(callee, _)| view.is_all_glsl(callee))
        });
        *IS_ALL_GLSL.get(self.db, &self.part(id))
    }
}

impl Definitions for View<'_> {
    fn function(&self, id: FunctionId) -> Option<&Function> {
        Some(&self.strict(id).function)
    }

    fn global(&self, id: GlobalId) -> Option<&Global> {
        static LINKED: Query<(Program, GlobalId), Option<Arc<Global>>> =
            Query::new("linked_global", |db, (program, id)| {
                linker::whole(db, *program).module.globals.get(id).cloned()
            });
        static WRITABLE: Query<(Writable, GlobalId), Option<Global>> =
            Query::new("writable_global", |db, &(writable, id)| writable.apply(db, id, lowered_global(db, id)?));
        if let Some(program) = self.scope.program() {
            return LINKED.get(self.db, &(program, id)).as_deref();
        }
        let (global, writable) = (lowered_global(self.db, id)?, self.scope.setting.writable);
        let may_differ = global.is_inferred && !writable.is_empty();
        may_differ.then(|| WRITABLE.get(self.db, &(writable, id)).as_ref()).flatten().or(Some(global))
    }

    fn global_order(&self, a: GlobalId, b: GlobalId) -> Ordering {
        let (Some(first), Some(second)) = (lower::global_with_id(self.db, a), lower::global_with_id(self.db, b)) else {
            return Ordering::Equal;
        };
        let rank = |id: GlobalId, file: FileId| (self.global(id).and_then(Global::slot).is_none(), file != self.file);
        rank(a, first.file()).cmp(&rank(b, second.file())).then_with(|| db::source_order(self.db, first, second))
    }

    fn known_value(&self, id: GlobalId) -> Option<Result<Value, Unfolded>> {
        static VALUE: Query<(Scope, GlobalId), Result<Value, Unfolded>> =
            Query::new("constant_value", fold).in_cycle(|_, _| Err(Unfolded::Variable));
        fn fold(db: &Database, &(scope, id): &(Scope, GlobalId)) -> Result<Value, Unfolded> {
            let view = View::new(db, scope, FileId::default());
            match view.global(id).map(|global| &global.kind) {
                Some(GlobalKind::Constant(init)) => Folder::new(&view).fold(init, NO_LOCALS),
                _ => Err(Unfolded::Variable),
            }
        }
        Some(VALUE.get(self.db, &(self.scope, id)).clone())
    }
}

impl EffectLookup for View<'_> {
    fn get(&self, id: FunctionId) -> Option<&FunctionEffects> {
        Some(&self.interface(id).callee.effects)
    }

    fn body(&self, id: FunctionId) -> &BodyFacts {
        &self.strict(id).body
    }
}

impl Callees for View<'_> {
    fn callee(&self, id: FunctionId) -> Option<&Callee> {
        Some(&self.interface(id).callee)
    }

    fn strict(&self, id: FunctionId) -> &Strict {
        self.facts(self.part(id).unit).strict(id)
    }

    fn summary(&self, id: FunctionId) -> &Summary {
        static SUMMARY: Query<Part, Summary> =
            Query::new("object_summary", |db, part| objects::summary(part.view(db).context(), part.id));
        SUMMARY.get(self.db, &self.part(id))
    }

    fn sequences(&self, id: FunctionId) -> &[Sequence] {
        static SEQUENCES: Query<Part, Vec<Sequence>> =
            Query::new("object_sequences", |db, part| objects::sequences(part.view(db).context(), part.id));
        SEQUENCES.get(self.db, &self.part(id))
    }
}

impl SourceText for View<'_> {
    fn text(&self, span: Span) -> &str {
        db::text(self.db, span)
    }

    fn declares(&self, at: Span, name: &str) -> bool {
        spelling::declares(self.db, at, name)
    }

    fn annotation(&self, name: Span) -> Option<String> {
        spelling::annotation(self.db, name)
    }
}
