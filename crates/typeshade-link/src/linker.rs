//! Joins a root file and what it reaches into one module, as lowered: all of it, or only what is notable.

mod claims;
mod globals;
mod imports;
mod order;
mod writes;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use typeshade_analysis::calls::{self, Order};
use typeshade_analysis::survey::Survey;
use typeshade_diagnostics::{Anchor, Diagnostic, Rule, Span};
use typeshade_ir::{self as ir, Export, ExportKind, ExprKind, OrderedMap, OrderedSet};
use typeshade_sema::body::{self, Callee, Meaning, Mention};
use typeshade_sema::lower::{self, FunctionRef, Lowered, LoweredGlobal, Uses};
use typeshade_sema::scope::{DefKind, Symbol};
use typeshade_sema::{Database, DefId, Instance, Query, db, decl, scope, surface};

use crate::items::{self, Outline};
use crate::limits::{self, MAX_INSTANCES, MAX_TYPE_SIZE};
use crate::reach::{self, Reach};
use crate::{Program, classes, offers};

#[derive(Clone)]
pub struct Linked {
    /// It has no call cycle.
    pub module: ir::Module,
    /// Of the root, and of what it reaches in other files. Each is there once, and they are not sorted.
    pub diagnostics: Vec<Diagnostic>,
    pub order: Order,
    /// Whether calls were cut out because the program has too many instances.
    pub is_over_limit: bool,
}

/// Checks and lowers all of a program.
pub fn whole(db: &Database, program: Program) -> &Linked {
    static WHOLE: Query<Program, Linked> = Query::comparing("link", |db, &it| link(db, it, false), |_, _| false);
    WHOLE.get(db, &program)
}

/// The notable part of a self-contained program. It has the findings of the whole, and may call what it leaves out.
pub fn notable(db: &Database, program: Program) -> Linked {
    link(db, program, true)
}

/// The functions that a lowered function calls, each with its first call.
pub fn calls(db: &Database, id: ir::FunctionId) -> &[(ir::FunctionId, Span)] {
    static SURVEY: Query<FunctionRef, Survey> =
        Query::new("calls", |db, it| Survey::of(&lower::lowered(db, it).function));
    lower::function_with_id(db, id).map_or(&[], |function| &SURVEY.get(db, function).calls)
}

fn link(db: &Database, program: Program, prunes: bool) -> Linked {
    let mut linker = Linker::new(db, program, prunes);
    linker.follow_aliases();
    let (root, anchors) = (linker.program.root, linker.root_items());
    let outline = Outline::of(db, anchors.iter().copied());
    linker.check_items(&anchors);
    outline.instances.iter().for_each(|instance| linker.check_instance(instance, None));
    outline.globals.iter().for_each(|&def| linker.reach_global(def));
    outline.functions.iter().for_each(|function| linker.reach(function, None));
    let mut entries = outline.entries.clone();
    let mut members = outline.members.clone();
    let exports = linker.exports(&outline, &mut entries, &mut members);
    for &entry in &entries {
        surface::extent_overrides(db, entry).into_iter().for_each(|def| linker.reach_global(def));
    }
    linker.drain();
    linker.reach_members(&members);

    let files = linker.files();
    let setting = anchors.iter().find_map(|&anchor| surface::derivative_uniformity(db::item(db, anchor)));
    let mut module = ir::Module {
        functions: linker.ordered_functions(&files),
        exports,
        enables: surface::enables(db, root),
        derivative_uniformity: setting.unwrap_or_default(),
        ..ir::Module::default()
    };
    linker.drop_refused_calls(&mut module);
    let written = linker.check_claims(&mut module);
    linker.check_imported_files(&files, &mut module);
    module.globals = linker.ordered_globals(&files, &written);
    linker.settle_names(&files, &mut module);
    entries.retain(|&entry| module.functions.contains_key(&lower::function_id(&Instance::of(entry))));
    module.entries = surface::entries(db, &entries, &mut linker.diagnostics);
    let is_over_limit = !linker.refused.is_empty();
    let diagnostics = linker.finish();
    module.has_errors = diagnostics.iter().any(Diagnostic::is_error);

    let order = calls::order(&module, &|id| calls(db, id));
    for &(caller, callee) in &order.refused {
        cut_calls(&mut module.functions[&caller], |id| id == callee);
    }
    Linked { module, diagnostics, order, is_over_limit }
}

/// Makes some calls of a function invalid. They have been reported.
fn cut_calls(function: &mut Arc<ir::Function>, is_cut: impl Fn(ir::FunctionId) -> bool) {
    let function = Arc::make_mut(function);
    function.has_errors = true;
    for stmt in &mut function.body {
        stmt.rewrite(&mut |expr| {
            if matches!(expr.kind, ExprKind::Call(callee, _) if is_cut(callee)) {
                expr.kind = ExprKind::Invalid;
            }
        });
    }
}

/// A function of the program, and the call by which it was first reached.
struct Reached<'db> {
    function: FunctionRef,
    lowered: &'db Lowered,
    call: Option<Call>,
}

#[derive(Clone, Copy)]
struct Call {
    caller: ir::FunctionId,
    at: Span,
}

struct Linker<'db> {
    db: &'db Database,
    program: Program,
    /// Whether it leaves out what is not notable.
    prunes: bool,
    pending: VecDeque<(FunctionRef, Option<Call>)>,
    pending_globals: Vec<DefId>,
    seen: FxHashSet<ir::FunctionId>,
    functions: OrderedMap<ir::FunctionId, Reached<'db>>,
    globals: OrderedMap<DefId, Option<&'db LoweredGlobal>>,
    checked: FxHashSet<Instance>,
    mentioned: FxHashSet<Mention>,
    /// `None` in a self-contained program, whose instances have been counted already.
    instances: Option<usize>,
    /// Functions past a limit, which the module leaves out.
    refused: FxHashSet<ir::FunctionId>,
    /// While only members of classes are being followed: the inherited bodies whose errors are held back.
    held_back: Option<FxHashSet<Instance>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'db> Linker<'db> {
    fn new(db: &'db Database, program: Program, prunes: bool) -> Self {
        Self {
            db,
            program,
            prunes,
            pending: VecDeque::new(),
            pending_globals: Vec::new(),
            seen: FxHashSet::default(),
            functions: OrderedMap::default(),
            globals: OrderedMap::default(),
            checked: FxHashSet::default(),
            mentioned: FxHashSet::default(),
            instances: reach::notable_items(db, program).is_none().then_some(0),
            refused: FxHashSet::default(),
            held_back: None,
            diagnostics: Vec::new(),
        }
    }

    /// Makes the root the first file from it on that is more than one `export * from`.
    fn follow_aliases(&mut self) {
        let mut chain = OrderedSet::from_iter([self.program.root]);
        while let Some(target) = order::alias_target(self.db, self.program.root)
            && let anchors @ [_] = &self.root_items()[..]
            && chain.insert(target)
        {
            self.check_items(anchors);
            self.program.root = target;
        }
    }

    fn root_items(&self) -> Vec<Anchor> {
        match reach::notable_items(self.db, self.program).filter(|_| self.prunes) {
            Some(notable) => notable.to_vec(),
            None => db::anchors(self.db, self.program.root).collect(),
        }
    }

    /// Reports what the root and some of its items say outside their bodies.
    fn check_items(&mut self, anchors: &[Anchor]) {
        let all: Vec<_> = anchors.iter().map(|&anchor| items::declared(self.db, anchor)).collect();
        self.diagnostics.append(&mut items::file_diagnostics(self.db, self.program.root));
        self.diagnostics.extend(all.iter().flat_map(|declared| &declared.diagnostics).cloned());
        self.diagnostics.extend(all.iter().flat_map(|declared| &declared.surface).cloned());
        self.check_mentions(all.iter().flat_map(|declared| &declared.mentions));
    }

    /// Describes and reaches the root's exports, and adds those that are entries of other files to `entries`. What a
    /// host can call on a class goes to `members`.
    fn exports(&mut self, outline: &Outline, entries: &mut Vec<DefId>, members: &mut Vec<FunctionRef>) -> Vec<Export> {
        let (db, root) = (self.db, self.program.root);
        let resolved =
            |name: &SmolStr| Some((name.clone(), scope::member_of_any_space(db, &Symbol::Module(root), name)?));
        let symbols = match self.prunes && outline.starred.is_empty() {
            true => outline.exports.iter().filter_map(resolved).collect(),
            false => scope::exports(db, root),
        };
        let mut exports = Vec::new();
        for (name, symbol) in symbols {
            let opaque = |reason| (Span::default(), ExportKind::Opaque { reason, is_function: false });
            let (origin, kind) = match symbol {
                Symbol::Def(def, kind @ DefKind::Struct(_))
                    if self.program.is_for_host
                        && let Some(offer) = offers::offer(db, def, kind)
                        && let Some(class) = classes::offer(db, def, &offer.kind) =>
                {
                    members.extend(class.functions);
                    class.statics.into_iter().for_each(|def| self.reach_global(def));
                    (offer.origin, ExportKind::Class(Arc::new(class.described)))
                }
                Symbol::Def(def, kind) if let Some(offer) = offers::offer(db, def, kind) => {
                    if kind == DefKind::Function {
                        offers::functions(db, def).iter().for_each(|function| self.reach(function, None));
                    } else if kind == DefKind::Variable {
                        self.reach_global(def);
                    }
                    if offer.is_entry && !entries.contains(&def) {
                        entries.push(def);
                    }
                    (offer.origin, offer.kind.clone())
                }
                Symbol::Namespace(..) | Symbol::Module(_) => opaque("it is a namespace"),
                Symbol::Math(_) => opaque("it is a member of `Math`"),
                Symbol::Def(..) | Symbol::Refused => continue,
            };
            exports.push(Export { name, origin, kind });
        }
        exports
    }

    /// Whether some code is left out. `reach` gives what lies below it.
    fn skips(&self, reach: impl FnOnce() -> Option<Reach>) -> bool {
        self.prunes && reach().is_some_and(|reach| reach.is_quiet_in(self.program.root))
    }

    fn check_mentions(&mut self, mentions: impl IntoIterator<Item = &'db Mention>) {
        let mut pending: Vec<&Mention> = mentions.into_iter().collect();
        while let Some(mention) = pending.pop() {
            let is_within_limits = limits::mention_fits(mention) && self.mentioned.len() < MAX_INSTANCES;
            if is_within_limits
                && !self.mentioned.contains(mention)
                && !self.skips(|| reach::of_mention(self.db, mention))
            {
                self.mentioned.insert(mention.clone());
                let findings = decl::check_mention(self.db, mention);
                self.diagnostics.extend_from_slice(&findings.diagnostics);
                pending.extend(&findings.mentions);
            }
        }
    }

    /// Reports the findings of a body, once.
    fn check_instance(&mut self, instance: &Instance, call: Option<Span>) {
        if self.checked.contains(instance) {
            return;
        }
        self.checked.insert(instance.clone());
        let findings = &body::body(self.db, instance).findings;
        self.check_mentions(&findings.mentions);
        if findings.diagnostics.is_empty() {
            return;
        }
        let is_inherited = self.is_inherited(instance);
        if let Some(held_back) = self.held_back.as_mut().filter(|_| is_inherited && findings.has_errors) {
            held_back.insert(instance.clone());
            return;
        }
        let call = call.filter(|_| is_inherited || limits::is_generic(instance) || instance.open_result.is_some());
        for diagnostic in &findings.diagnostics {
            let diagnostic = self.diagnostics.push_mut(diagnostic.clone());
            if let Some(call) = call.filter(|_| diagnostic.is_error()) {
                diagnostic.label(
                    call,
                    format!("compiled for `{}` because of this", lower::instance_label(self.db, instance)),
                );
            }
        }
    }

    /// Whether the instance is a member of a class, compiled again for a class below.
    fn is_inherited(&self, instance: &Instance) -> bool {
        let parent = db::declaration(self.db, instance.def).and_then(|(_, declaration)| declaration.parent);
        instance.owner.as_ref().zip(parent).is_some_and(|(class, parent)| class.def != instance.def.sibling(parent))
    }

    fn reach(&mut self, function: &FunctionRef, call: Option<Call>) {
        if self.seen.insert(function.id) && !self.skips(|| reach::of_function(self.db, function, self.program.setting))
        {
            self.pending.push_back((function.clone(), call));
        }
    }

    fn reach_global(&mut self, def: DefId) {
        // The root's own bindings are not left out, since the functions that use them may be.
        let is_quiet = || reach::of_global(self.db, def, self.program.setting).is_some_and(Reach::is_quiet);
        if !(self.globals.contains_key(&def) || (self.prunes && is_quiet())) {
            self.globals.insert(def, lower::lowered_global(self.db, def));
            self.pending_globals.push(def);
        }
    }

    /// Lowers everything that has been reached, and what that reaches.
    fn drain(&mut self) {
        loop {
            if let Some(def) = self.pending_globals.pop() {
                if let Some(lowered) = self.globals[&def] {
                    self.follow(&lowered.uses, None, None);
                }
            } else if let Some((function, call)) = self.pending.pop_front() {
                self.add_function(function, call);
            } else {
                return;
            }
        }
    }

    fn add_function(&mut self, function: FunctionRef, call: Option<Call>) {
        let instance = &function.key.callee.instance;
        if let Some(call) = call
            && limits::is_counted(&function)
            && !self.admit(instance, call)
        {
            self.refused.insert(function.id);
            return;
        }
        let at = call.map(|call| call.at);
        if items::has_body(instance) {
            self.check_instance(instance, at);
        }
        let lowered = lower::lowered(self.db, &function);
        self.follow(&lowered.uses, Some(function.id), at);
        self.functions.insert(function.id, Reached { function, lowered, call });
    }

    fn follow(&mut self, uses: &Uses, caller: Option<ir::FunctionId>, reached_at: Option<Span>) {
        for (callee, &at) in &uses.functions {
            self.reach(callee, caller.map(|caller| Call { caller, at }));
        }
        uses.globals.iter().for_each(|&def| self.reach_global(def));
        uses.inlined.iter().for_each(|instance| self.check_instance(instance, reached_at));
        self.diagnostics.extend_from_slice(&uses.diagnostics);
    }

    /// Counts one more instance, and says whether it is within the limits.
    fn admit(&mut self, instance: &Instance, call: Call) -> bool {
        let Some(instances) = &mut self.instances else { return true };
        *instances += 1;
        let is_small = limits::instance_fits(instance);
        if is_small && *instances <= MAX_INSTANCES {
            return true;
        }
        if !self.refused.is_empty() {
            return false;
        }
        let name = scope::qualified_name(self.db, instance.def);
        let caller = |call: Call| self.functions.get(&call.caller);
        let mut callers = std::iter::successors(caller(call), |reached| caller(reached.call?));
        let (rule, message, help) = if callers.any(|it| it.function.key.callee.instance.def == instance.def) {
            let message = format!("`{name}` calls itself, each time as a new instance");
            (Rule::Recursion, message, "a GPU has no call stack: write the recursion as a loop")
        } else if is_small {
            let message =
                format!("the program has more than {MAX_INSTANCES} generic instances and copies of functions");
            (Rule::Limit, message, "split it into several programs")
        } else {
            let message = format!("the type arguments of `{name}` are made of more than {MAX_TYPE_SIZE} types");
            (Rule::Limit, message, "give a part of the type a name of its own, as a class")
        };
        Diagnostic::push(&mut self.diagnostics, rule, call.at, message).help(help);
        false
    }

    /// Adds the members of the root's classes that no function reaches. An error that only an inherited body has is not
    /// reported for them: those that would need that body are left out.
    fn reach_members(&mut self, members: &[FunctionRef]) {
        let first = self.functions.len();
        self.held_back = Some(FxHashSet::default());
        members.iter().for_each(|member| self.reach(member, None));
        self.drain();
        let held_back = self.held_back.take().unwrap_or_default();
        if held_back.is_empty() {
            return;
        }
        let mut callers: FxHashMap<ir::FunctionId, Vec<ir::FunctionId>> = FxHashMap::default();
        let mut dropped = Vec::new();
        for (&id, Reached { function, lowered, .. }) in &self.functions[first..] {
            lowered.uses.functions.keys().for_each(|callee| callers.entry(callee.id).or_default().push(id));
            let mut instances = lowered.uses.inlined.iter().chain([&function.key.callee.instance]);
            if instances.any(|instance| held_back.contains(instance)) {
                dropped.push(id);
            }
        }
        while let Some(id) = dropped.pop() {
            self.functions.swap_remove(&id);
            dropped.extend(callers.remove(&id).unwrap_or_default());
        }
    }

    fn drop_refused_calls(&self, module: &mut ir::Module) {
        if self.refused.is_empty() {
            return;
        }
        for (id, function) in &mut module.functions {
            if self.functions[id].lowered.uses.functions.keys().any(|callee| self.refused.contains(&callee.id)) {
                cut_calls(function, |callee| self.refused.contains(&callee));
            }
        }
    }

    /// Some code of the module that has an error, reported or not.
    fn first_fault(&self) -> Option<Span> {
        let functions = self.functions.values().map(|it| it.lowered).filter(|it| it.function.has_errors);
        let globals = self.globals.values().flatten().filter(|it| it.has_errors);
        (functions.map(|it| it.uses.unexplained.unwrap_or(it.function.origin)))
            .chain(globals.map(|it| it.uses.unexplained.unwrap_or(it.global.origin)))
            .next()
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        // A call of a generic whose result type is refused reports nothing and reaches no instance.
        if !self.diagnostics.iter().any(Diagnostic::is_error) && self.first_fault().is_some() {
            let db = self.db;
            let bodies = self.functions.values().map(|it| body::body(db, &it.function.key.callee.instance));
            let meanings: Vec<_> = bodies.flat_map(|body| body.meanings()).collect();
            for meaning in meanings {
                if let Meaning::Call(callee) = meaning
                    && let Callee::Function(instance) | Callee::Method(instance) = &**callee
                {
                    self.check_instance(instance, None);
                }
            }
        }
        let mut seen = FxHashSet::default();
        self.diagnostics.retain(|diagnostic| seen.insert((diagnostic.at, diagnostic.rule)));
        if !self.diagnostics.iter().any(Diagnostic::is_error)
            && let Some(at) = self.first_fault()
        {
            Diagnostic::push(&mut self.diagnostics, Rule::InternalError, at, "this code could not be compiled")
                .help("this is a fault of the compiler: please report it, with this file");
        }
        self.diagnostics
    }
}
