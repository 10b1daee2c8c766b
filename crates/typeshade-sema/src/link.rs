//! Joins a root file and what it reaches into one module.

mod claims;
mod exports;
mod globals;
mod order;
mod writes;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, FileId, Rule, Span};
use typeshade_ir::{self as ir, ExprKind, OrderedMap, OrderedSet};
use typeshade_syntax::ast::{DeclKind, MethodKind};

use crate::body::{self, Callee, Meaning, Mention};
use crate::db::{self, File};
use crate::lower::{self, Code, FunctionRef, Lowered, LoweredGlobal, Uses};
use crate::{Db, DefId, Instance, Ty, decl, scope, surface};

/// The most generic instances and copies for function arguments in one program.
const MAX_INSTANCES: usize = 10_000;

/// The most types that the type arguments of one instance may be written with.
const MAX_TYPE_SIZE: usize = 256;

/// A root file and what it reaches, as lowered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub module: ir::Module,
    /// Of the root, and of what it reaches in other files. Each is there once, and they are not sorted.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks and lowers the program of `root`.
pub fn program(db: &dyn Db, root: FileId) -> Program {
    let mut linker = Linker::new(db);
    let root = linker.follow_aliases(root);
    let outline = outline(db, db.file(root));
    linker.check_file(root);
    for instance in decl::roots(db, root) {
        linker.check_instance(instance, None);
    }
    outline.globals.iter().for_each(|&def| linker.reach_global(def));
    outline.functions.iter().for_each(|function| linker.reach(function, None));
    let mut entries = outline.entries.clone();
    let exports = linker.exports(root, &mut entries);
    for &entry in &entries {
        surface::extent_overrides(db, entry).into_iter().for_each(|def| linker.reach_global(def));
    }
    linker.drain();
    linker.reach_members(&outline.members);

    let files = order::emit_order(db, root);
    let mut module = ir::Module {
        functions: linker.ordered_functions(&files),
        exports,
        enables: surface::enables(db, root),
        derivative_uniformity: surface::derivative_uniformity(db, root),
        ..ir::Module::default()
    };
    linker.drop_refused_calls(&mut module);
    let written = linker.check_claims(&mut module);
    linker.check_imported_files(&files, &mut module);
    module.globals = linker.ordered_globals(&files, &written);
    linker.settle_names(&files, &mut module);
    entries.retain(|&entry| module.functions.contains_key(&lower::function_id(&Instance::of(entry))));
    module.entries = surface::entries(db, &entries, &mut linker.diagnostics);
    let diagnostics = linker.finish();
    module.has_errors = diagnostics.iter().any(Diagnostic::is_error);
    Program { module, diagnostics }
}

/// What a file gives to a program of which it is the root, in source order.
#[derive(Clone, Debug, Default, PartialEq)]
struct Outline {
    globals: Vec<DefId>,
    functions: Vec<FunctionRef>,
    members: Vec<FunctionRef>,
    entries: Vec<DefId>,
}

#[salsa::tracked]
fn outline(db: &dyn Db, file: File) -> Outline {
    let file = file.id(db);
    let mut outline = Outline::default();
    for def in scope::declarations(db, file) {
        match db::declaration(db, def).map(|(_, declaration)| declaration) {
            Some(it) if is_global(it) => outline.globals.push(def),
            Some(it) if matches!(it.kind, DeclKind::Function { .. }) && it.is_entry() => outline.entries.push(def),
            _ => {}
        }
    }
    for instance in decl::roots(db, file) {
        let list = if instance.owner.is_some() { &mut outline.members } else { &mut outline.functions };
        list.extend(root_function(db, instance));
    }
    outline
}

const fn is_global(declaration: &typeshade_syntax::ast::Decl) -> bool {
    match declaration.kind {
        DeclKind::Variable { .. } => true,
        DeclKind::Field { .. } => declaration.modifiers.is_static,
        _ => false,
    }
}

/// The function that holds the code of a root, if there is one before anything calls it.
fn root_function(db: &dyn Db, instance: &Instance) -> Option<FunctionRef> {
    let (_, declaration) = db::declaration(db, instance.def)?;
    let shape = instance.owner.as_ref().map(|class| decl::shape(db, class));
    if declaration.modifiers.is_abstract || (shape.is_some_and(|it| it.is_abstract) && !declaration.modifiers.is_static)
    {
        return None;
    }
    let (instance, code) = match declaration.kind {
        DeclKind::Method { kind: MethodKind::Constructor, .. } => (instance.clone(), Code::New),
        DeclKind::Function { .. } | DeclKind::Method { .. } => (instance.clone(), Code::Declared),
        DeclKind::Field { init: Some(_), .. } if !declaration.modifiers.is_static => {
            let class = instance.owner.as_ref()?;
            let mut members = shape?.layers.iter().flat_map(|layer| &layer.members);
            match members.rfind(|member| member.kind == decl::MemberKind::Function(MethodKind::Constructor)) {
                Some(constructor) => (Instance::member(constructor.def, class), Code::New),
                None => return Some(FunctionRef::plain(Instance::member(class.def, class), Code::New)),
            }
        }
        _ => return None,
    };
    (!body::body(db, &instance).signature.takes_function()).then(|| FunctionRef::plain(instance, code))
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
    db: &'db dyn Db,
    pending: VecDeque<(FunctionRef, Option<Call>)>,
    pending_globals: Vec<DefId>,
    seen: FxHashSet<ir::FunctionId>,
    functions: OrderedMap<ir::FunctionId, Reached<'db>>,
    globals: OrderedMap<DefId, Option<&'db LoweredGlobal>>,
    checked: FxHashSet<Instance>,
    mentioned: FxHashSet<Mention>,
    instances: usize,
    /// Functions past a limit, which the module leaves out.
    refused: FxHashSet<ir::FunctionId>,
    /// While only members of classes are being followed: the inherited bodies whose errors are held back.
    held_back: Option<FxHashSet<Instance>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'db> Linker<'db> {
    fn new(db: &'db dyn Db) -> Self {
        Self {
            db,
            pending: VecDeque::new(),
            pending_globals: Vec::new(),
            seen: FxHashSet::default(),
            functions: OrderedMap::default(),
            globals: OrderedMap::default(),
            checked: FxHashSet::default(),
            mentioned: FxHashSet::default(),
            instances: 0,
            refused: FxHashSet::default(),
            held_back: None,
            diagnostics: Vec::new(),
        }
    }

    /// The first file from `root` on that is more than one `export * from`.
    fn follow_aliases(&mut self, root: FileId) -> FileId {
        let mut chain = OrderedSet::from_iter([root]);
        let mut file = root;
        while let Some(target) = order::alias_target(self.db, file)
            && chain.insert(target)
        {
            self.check_file(file);
            file = target;
        }
        file
    }

    fn check_file(&mut self, file: FileId) {
        let (diagnostics, mentions) = decl::check_declarations(self.db, file);
        self.diagnostics.extend(diagnostics);
        self.diagnostics.extend(surface::check(self.db, file));
        self.check_mentions(&mentions);
    }

    fn check_mentions(&mut self, mentions: &[Mention]) {
        let mut pending: Vec<&Mention> = mentions.iter().collect();
        while let Some(mention) = pending.pop() {
            let is_too_large = matches!(mention, Mention::Struct(strukt) if !fits(&strukt.args));
            if !self.mentioned.contains(mention) && !is_too_large && self.mentioned.len() < MAX_INSTANCES {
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
        let call = call.filter(|_| is_inherited || is_generic(instance) || instance.open_result.is_some());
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
        if self.seen.insert(function.id) {
            self.pending.push_back((function.clone(), call));
        }
    }

    fn reach_global(&mut self, def: DefId) {
        if let indexmap::map::Entry::Vacant(entry) = self.globals.entry(def) {
            entry.insert(lower::lowered_global(self.db, def));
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
            && (is_generic(instance) || !function.key.handed.is_empty())
            && !self.admit(instance, call)
        {
            self.refused.insert(function.id);
            return;
        }
        let at = call.map(|call| call.at);
        if instance.owner.as_ref().is_none_or(|class| class.def != instance.def) {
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
        self.instances += 1;
        let class_args = instance.owner.as_ref().map_or(&[][..], |class| &class.args);
        let is_small = fits(&instance.type_args) && fits(class_args);
        if is_small && self.instances <= MAX_INSTANCES {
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
                let function = Arc::make_mut(function);
                function.has_errors = true;
                for stmt in &mut function.body {
                    stmt.rewrite(&mut |expr| {
                        if matches!(expr.kind, ExprKind::Call(callee, _) if self.refused.contains(&callee)) {
                            expr.take();
                        }
                    });
                }
            }
        }
    }

    /// Adds what the imported files say of the declarations that the program keeps, and the extensions that they enable.
    fn check_imported_files(&mut self, files: &OrderedSet<FileId>, module: &mut ir::Module) {
        if files.len() == 1 {
            return;
        }
        let functions = self.functions.values().map(|reached| reached.function.key.callee.instance.def);
        let types = self.mentioned.iter().map(|mention| match mention {
            Mention::Struct(strukt) => strukt.def,
            Mention::Alias(def) => *def,
        });
        let kept: FxHashSet<_> =
            functions.chain(self.globals.keys().copied()).chain(types).map(|it| it.anchor).collect();
        for &file in files.iter().skip(1) {
            // What cannot be read or imported may be the cause of an error that a kept declaration has in silence.
            let is_reported = |it: &Diagnostic| it.is_error() || kept.contains(&it.at.anchor);
            let (diagnostics, _) = decl::check_declarations(self.db, file);
            self.diagnostics.extend(diagnostics.into_iter().filter(is_reported));
            if kept.iter().any(|anchor| anchor.file == file) {
                let surface = surface::check(self.db, file);
                self.diagnostics.extend(surface.into_iter().filter(|it| kept.contains(&it.at.anchor)));
                let is_new = |(name, _): &(SmolStr, Span)| module.enables.iter().all(|(known, _)| known != name);
                let enables: Vec<_> = surface::enables(self.db, file).into_iter().filter(is_new).collect();
                module.enables.extend(enables);
            }
        }
        // A use of a refused variable reports nothing and reaches nothing, so its cause is looked for here.
        if self.first_fault().is_some() {
            for instance in files.iter().skip(1).flat_map(|&file| decl::roots(self.db, file)) {
                if db::declaration(self.db, instance.def).is_some_and(|(_, it)| it.function().is_none()) {
                    self.check_instance(instance, None);
                }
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
            let meanings: Vec<_> = bodies.flat_map(|body| body.exprs.iter().map(|(_, meaning)| meaning)).collect();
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

fn is_generic(instance: &Instance) -> bool {
    !instance.type_args.is_empty() || instance.owner.as_ref().is_some_and(|class| !class.args.is_empty())
}

/// Whether the types are within [`MAX_TYPE_SIZE`].
fn fits(types: &[Ty]) -> bool {
    let mut pending: Vec<&Ty> = types.iter().collect();
    for _ in 0..=MAX_TYPE_SIZE {
        let Some(ty) = pending.pop() else { return true };
        pending.extend(ty.parts());
    }
    false
}
