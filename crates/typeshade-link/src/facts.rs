//! Every pass over one function, in order.

use std::sync::Arc;

use typeshade_analysis::effects::EffectLookup;
use typeshade_analysis::kernel::Kernel;
use typeshade_analysis::survey::Survey;
use typeshade_analysis::{cancellation, checks, races};
use typeshade_diagnostics::Diagnostic;
use typeshade_ir::{Definitions, Entry, FunctionId, Global};
use typeshade_proof::Subject;
use typeshade_sema::{Database, Query, db};
use typeshade_strict::objects::{self, Callees, Made, Outcome, Strict};

use crate::view::{Unit, View};

#[derive(PartialEq)]
pub struct FunctionFacts {
    /// The variants of callees that its calls need, and last the function itself.
    pub functions: Vec<(FunctionId, Strict)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it, or a function that it calls, has an error. It is then not proved.
    pub is_broken: bool,
    pub proof_diagnostics: Vec<Diagnostic>,
    /// Whether it has fewer errors where only the host calls it.
    pub depends_on_callers: bool,
}

impl FunctionFacts {
    pub fn own(&self) -> &Strict {
        &self.functions[self.functions.len() - 1].1
    }

    pub fn variants(&self) -> &[(FunctionId, Strict)] {
        &self.functions[..self.functions.len() - 1]
    }

    /// One of the variants, or else the function itself.
    pub fn strict(&self, id: FunctionId) -> &Strict {
        self.variants().iter().find(|(variant, _)| *variant == id).map_or(self.own(), |(_, strict)| strict)
    }
}

/// The function must have no call cycle below it in the unit's scope.
pub fn of(db: &Database, unit: Unit) -> &FunctionFacts {
    static FACTS: Query<Unit, FunctionFacts> = Query::new("facts", analyse);
    FACTS.get(db, &unit)
}

fn analyse(db: &Database, &unit: &Unit) -> FunctionFacts {
    let (view, lowered, id) = (&unit.view(db), unit.lowered(db), unit.id);
    let (survey, mut diagnostics) = (Survey::of(lowered), Vec::new());
    let params = |callee: FunctionId| Some(&view.callee(callee)?.heading.params[..]);
    checks::check_lowered(view, &params, lowered, survey.traits, &mut diagnostics);

    let Outcome { made, depends_on_callers } =
        objects::make_strict(view.context(), (id, lowered.clone()), &survey, unit.is_only_for_host, &mut diagnostics);
    for id in made.ids() {
        diagnostics.append(&mut checks::check_strict(&made, &made, view, id));
        cancellation::check(&made, &made, id, &mut diagnostics);
    }

    let is_broken =
        diagnostics.iter().any(Diagnostic::is_error) || made.ids().any(|id| has_broken_code(view, &made, id));
    let proof_diagnostics = match lowered.is_kernel() && !is_broken {
        true => typeshade_proof::check(Subject { module: &made, effects: &made, ..subject(db, view, unit) }),
        false => Vec::new(),
    };
    let functions = made.into_functions();
    FunctionFacts { functions, diagnostics, is_broken, proof_diagnostics, depends_on_callers }
}

/// The schedule of a kernel function, and all else that back ends and editors want of it. Checking needs none of it.
pub fn kernel(db: &Database, unit: Unit) -> Option<&Arc<Kernel>> {
    static KERNEL: Query<Unit, Option<Arc<Kernel>>> = Query::new("kernel", |db, &unit| {
        let view = &unit.view(db);
        (!view.facts(unit).is_broken).then(|| typeshade_proof::kernel(subject(db, view, unit)))?.map(Arc::new)
    });
    KERNEL.get(db, &unit).as_ref()
}

/// The certain races of an entry that has no error.
pub fn races<'db>(db: &'db Database, unit: Unit, entry: &Entry) -> &'db [Diagnostic] {
    static RACES: Query<(Unit, Entry), Vec<Diagnostic>> = Query::new("races", |db, (unit, entry)| {
        let view = &unit.view(db);
        if view.facts(*unit).is_broken { Vec::new() } else { races::check(view, view, view, entry) }
    });
    RACES.get(db, &(unit, entry.clone()))
}

fn subject<'a>(db: &Database, view: &'a View<'_>, unit: Unit) -> Subject<'a> {
    let is_portable = db::is_portable(db, unit.lowered(db).origin.anchor.file);
    Subject { module: view, effects: view, source: view, id: unit.id, is_portable }
}

/// Whether the checker found an error in a function that has just been made, or a callee from before has any.
fn has_broken_code(view: &View<'_>, made: &Made<'_>, id: FunctionId) -> bool {
    let mut callees = made.body(id).callees.iter().map(|&(callee, _)| callee);
    made.function(id).is_some_and(|function| function.has_errors)
        || callees.any(|callee| !made.has(callee) && view.is_broken(callee))
}

pub fn global_diagnostics(view: &View<'_>, global: &Global) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    checks::check_global(view, global, &mut diagnostics);
    diagnostics
}
