//! Checks on declarations as a whole, and the lists of what a file has to check.

use typeshade_diagnostics::{Anchor, Diagnostic, FileId, Rule};
use typeshade_syntax::ast::{
    Decl, DeclId, DeclKind, ExprKind, FunctionBody, ImportedName, Item, Name, StructForm, TypeKind,
};

use super::shape::template;
use super::{GlobalKind, check_struct, class_name, global_info, initializer, shape};
use crate::body::{Findings, Meaning, Mention, body};
use crate::db::{self, declaration, item};
use crate::resolve::{Resolver, alias};
use crate::scope::{self, DefKind, Space, Symbol, ancestors};
use crate::{Database, DefId, Instance, Query, Ty};

/// The instances that are checked whether or not anything calls them: each function that is not generic, each
/// top-level variable, and each member of a class that is not generic, for that class. In source order.
pub fn roots(db: &Database, file: FileId) -> &[Instance] {
    static ROOTS: Query<FileId, Vec<Instance>> = Query::new("roots", |db, &file| instances(db, file, false));
    ROOTS.get(db, &file)
}

/// The generic code of a file, with `Error` for each type argument.
pub(super) fn templates(db: &Database, file: FileId) -> &[Instance] {
    static TEMPLATES: Query<FileId, Vec<Instance>> = Query::new("templates", |db, &file| instances(db, file, true));
    TEMPLATES.get(db, &file)
}

/// The part of [`roots`] that one item declares.
pub fn item_roots(db: &Database, anchor: Anchor) -> impl Iterator<Item = Instance> {
    item_instances(db, anchor, false)
}

fn instances(db: &Database, file: FileId, wants_templates: bool) -> Vec<Instance> {
    db::anchors(db, file).flat_map(|anchor| item_instances(db, anchor, wants_templates)).collect()
}

fn item_instances(db: &Database, anchor: Anchor, wants_templates: bool) -> impl Iterator<Item = Instance> {
    let item = item(db, anchor);
    let all = item.decls.iter().filter_map(move |(decl, _)| own_instance(db, item, DefId { anchor, decl }));
    all.filter(move |(_, is_template)| *is_template == wants_templates).map(|(instance, _)| instance)
}

/// The instance whose body describes a declaration to an editor. A generic has `Error` for each type argument.
pub fn instance_to_show(db: &Database, def: DefId) -> Option<Instance> {
    own_instance(db, declaration(db, def)?.0, def).map(|(instance, _)| instance)
}

/// The instance of a declaration that needs no caller, and whether it stands for a generic.
fn own_instance(db: &Database, item: &Item, def: DefId) -> Option<(Instance, bool)> {
    let decl = &item[def.decl];
    let type_args = decl.function().map_or(0, |function| {
        item[function].type_params.len().saturating_sub(usize::from(item[function].this_constructs.is_some()))
    });
    let instance = Instance { type_args: vec![Ty::Error; type_args], ..Instance::of(def) };
    match decl.kind {
        DeclKind::Function { .. } | DeclKind::Variable { .. } => return Some((instance, type_args > 0)),
        DeclKind::Field { init, .. } if init.is_some() || decl.modifiers.is_static => {}
        DeclKind::Method { function, .. } if item[function].body != FunctionBody::None => {}
        _ => return None,
    }
    let class = def.sibling(decl.parent?);
    let owner = if decl.modifiers.is_static { class_name(db, class) } else { template(db, class) };
    let is_template = type_args > 0 || !owner.args.is_empty() || is_in_mixin(item, def.decl);
    Some((Instance { owner: Some(owner), ..instance }, is_template))
}

fn is_in_mixin(item: &Item, decl: DeclId) -> bool {
    ancestors(item, decl).any(|parent| matches!(item[parent].kind, DeclKind::Mixin { .. }))
}

/// Whether [`check_item`] may have something to say. Of most items it has not.
pub fn needs_item_check(item: &Item) -> bool {
    !item.decls.values().all(|decl| is_checked_by_its_body(item, decl))
}

fn is_checked_by_its_body(item: &Item, decl: &Decl) -> bool {
    match decl.kind {
        DeclKind::Function { function, call_form: None } => item[function].type_params.is_empty(),
        DeclKind::Variable { init, .. } => init.is_none_or(|init| matches!(item[init].kind, ExprKind::Number(_))),
        _ => false,
    }
}

/// Checks the declarations of one item, apart from the bodies of [`roots`]. The references are those outside bodies,
/// and cover interfaces and aliases whether or not they are used.
pub fn check_item(db: &Database, anchor: Anchor) -> &Findings {
    static FINDINGS: Query<Anchor, Findings> = Query::new("item_findings", item_findings);
    fn item_findings(db: &Database, &anchor: &Anchor) -> Findings {
        let item = item(db, anchor);
        let mut all = Findings::default();
        for (decl, _) in item.decls.iter() {
            let def = DefId { anchor, decl };
            if let Some((template, true)) = own_instance(db, item, def) {
                let is_about_a_name = |it: &&Diagnostic| {
                    matches!(
                        it.rule,
                        Rule::UnknownName
                            | Rule::UnknownFunction
                            | Rule::UnknownType
                            | Rule::Reference
                            | Rule::DuplicateName
                    )
                };
                all.diagnostics
                    .extend(body(db, &template).findings.diagnostics.iter().filter(is_about_a_name).cloned());
            }
            if let Some(mut resolver) = Resolver::quiet(db, def).map(Resolver::reporting) {
                resolver.check_declaration();
                all.absorb(resolver.findings);
            }
        }
        all.diagnostics
            .retain(|it| it.at.anchor != anchor || !item.broken.iter().any(|range| it.at.range.touches(range.start)));
        all
    }
    FINDINGS.get(db, &anchor)
}

/// Checks a type that is checked only once something uses it.
pub fn check_mention<'db>(db: &'db Database, mention: &Mention) -> &'db Findings {
    static FINDINGS: Query<Mention, Findings> = Query::new("mention_findings", |db, mention| match mention {
        Mention::Struct(ty) => check_struct::as_value_type(db, ty),
        Mention::Alias(def) => check_alias(db, *def),
    });
    FINDINGS.get(db, mention)
}

fn check_alias(db: &Database, def: DefId) -> Findings {
    let Some(mut resolver) = Resolver::quiet(db, def).map(Resolver::reporting) else { return Findings::default() };
    let decl = resolver.decl();
    let DeclKind::Alias { type_params, ty } = &decl.kind else { return Findings::default() };
    resolver.bind_params(type_params, &[]);
    resolver.resolve_marked(*ty);
    if !type_params.is_empty() {
        resolver.error(Rule::UnknownType, decl.name.range, "an alias cannot have type parameters");
    } else if alias(db, def).is_none() {
        // Each alias of a cycle is on it, and the one that points backwards reports it.
        let points_back = |next: DefId| db::source_order(db, next, def).is_le();
        let closes =
            |it: &Mention| matches!(*it, Mention::Alias(next) if alias(db, next).is_none() && points_back(next));
        let leads_on = |it: &Mention| matches!(*it, Mention::Alias(next) if alias(db, next).is_none());
        let mentions = &resolver.findings.mentions;
        if mentions.iter().any(closes) || !mentions.iter().any(leads_on) {
            resolver.error(
                Rule::UnknownType,
                decl.name.range,
                format!("the alias `{}` refers to itself", decl.name.text),
            );
        }
    }
    resolver.findings
}

/// Whether following the initializers from a global leads back to it. Asking along the way is all it takes to tell.
static IS_ON_CYCLE: Query<DefId, bool> = Query::new("is_on_cycle", |db, &def| {
    globals_read_by(db, def).for_each(|read| _ = IS_ON_CYCLE.get(db, &read));
    false
})
.in_cycle(|_, _| true);

fn globals_read_by(db: &Database, def: DefId) -> impl Iterator<Item = DefId> {
    let meanings = body(db, &initializer(db, def)).meanings();
    meanings.filter_map(|meaning| if let Meaning::Global(read) = meaning { Some(*read) } else { None })
}

impl Findings {
    /// Adds the findings on another declaration of the same item.
    pub(crate) fn absorb(&mut self, mut other: Self) {
        self.diagnostics.append(&mut other.diagnostics);
        self.references.append(&mut other.references);
        self.mentions.append(&mut other.mentions);
        self.has_errors |= other.has_errors;
    }
}

impl Resolver<'_> {
    fn check_declaration(&mut self) {
        let (db, def, decl) = (self.db, self.def, self.decl());
        match &decl.kind {
            DeclKind::Import { names, namespace } => {
                if let Some(source) = self.check_specifier() {
                    names.iter().for_each(|name| self.check_imported(source, name));
                    namespace.iter().for_each(|name| self.refer_to_symbol(name.range, &Symbol::Module(source)));
                }
            }
            DeclKind::ExportList { names } if decl.name.text.is_empty() => {
                names.iter().for_each(|name| self.check_exported(name))
            }
            DeclKind::ExportList { names } => {
                if let Some(source) = self.check_specifier() {
                    names.iter().for_each(|name| self.check_imported(source, name));
                }
            }
            DeclKind::ExportAll { .. } => drop(self.check_specifier()),
            DeclKind::Enum { .. } => {
                self.number_members();
                if super::enum_members(db, def).is_empty()
                    && !self.findings.has_errors
                    && decl.exprs.end > decl.exprs.start
                {
                    self.error(
                        Rule::TypeMismatch,
                        decl.name.range,
                        format!("the values of `{}` depend on themselves", decl.name.text),
                    );
                }
            }
            DeclKind::Struct(strukt) => {
                let findings = check_struct::as_declared(db, &template(db, def), is_in_mixin(self.item, def.decl));
                if strukt.form == StructForm::Class {
                    self.findings.absorb(findings);
                    self.check_emitted_names();
                } else {
                    self.findings.references = findings.references;
                }
            }
            DeclKind::Alias { .. } if db.records_references() => {
                self.findings.references.clone_from(&check_mention(db, &Mention::Alias(def)).references);
            }
            DeclKind::Function { function, call_form } => {
                self.check_constraints(&self.item[*function].type_params);
                if let Some(form) = call_form.as_ref().filter(|form| self.scope.declares(&form.callee.text)) {
                    let message = format!(
                        "`{}` is this file's own function here, and a constant cannot call it",
                        form.callee.text
                    );
                    self.error(Rule::InvalidConstant, form.callee.range, message);
                }
            }
            DeclKind::Destructured { source, key } => self.check_destructured(*source, key),
            DeclKind::Variable { is_const: true, .. } => self.check_constant_cycle(),
            _ => {}
        }
    }

    /// A constraint is not enforced, so only the names in it that are declared matter.
    pub(super) fn check_constraints(&mut self, params: &[typeshade_syntax::ast::TypeParam]) {
        for constraint in params.iter().filter_map(|param| param.constraint) {
            if let TypeKind::Name { name, .. } = &self.item[constraint].kind
                && let Some(symbol) = self.scope.lookup(Space::Type, name)
            {
                self.refer_to_symbol(crate::resolve::name_at(name, self.item[constraint].range).range, &symbol);
            }
        }
    }

    fn check_specifier(&mut self) -> Option<FileId> {
        let decl = self.decl();
        match db::imports(self.db, self.def.file()).get(&decl.name.text)? {
            Ok(source) => Some(*source),
            Err(reason) => {
                self.error(Rule::Import, decl.name.range, reason.clone());
                None
            }
        }
    }

    fn check_imported(&mut self, source: FileId, name: &ImportedName) {
        let (module, original) = (Symbol::Module(source), &name.original);
        if let Some(symbol) = scope::member_of_any_space(self.db, &module, &original.text) {
            self.refer_to_symbol(original.range, &symbol);
            if name.alias.range != original.range {
                self.refer_to_symbol(name.alias.range, &symbol);
            }
            return;
        }
        let specifier = &self.decl().name.text;
        if scope::declares(self.db, source, &original.text) {
            self.error(
                Rule::Import,
                original.range,
                format!("`{specifier}` declares `{}`, but does not export it", original.text),
            )
            .help("write `export` before its declaration");
        } else {
            let exports = scope::exports(self.db, source);
            let message = format!("`{specifier}` exports no `{}`", original.text);
            self.unknown(Rule::Import, original, message, exports.iter().map(|(name, _)| name.as_str()));
        }
    }

    fn check_exported(&mut self, name: &ImportedName) {
        let original = &name.original;
        match self.scope.lookup(Space::Value, &original.text).or_else(|| self.scope.lookup(Space::Type, &original.text))
        {
            Some(symbol) => self.refer_to_symbol(original.range, &symbol),
            None => {
                let scope = self.scope.clone();
                self.unknown(
                    Rule::UnknownName,
                    original,
                    format!("`{}` is not declared", original.text),
                    scope.names(Space::Value),
                );
            }
        }
    }

    fn check_destructured(&mut self, source: typeshade_syntax::ast::ExprId, key: &Name) {
        match &self.item[self.item.bare(source)].kind {
            ExprKind::Name(name) if name == "Math" => drop(crate::infer::checked_math_member(self, key)),
            ExprKind::Missing => {}
            _ => {
                self.error(
                    Rule::InvalidConstant,
                    self.item[source].range,
                    "at the top level, only `Math` can be destructured",
                )
                .help("declare each constant by itself");
            }
        }
    }

    /// Within a file a constant reads only earlier ones, so a cycle goes through another file.
    fn check_constant_cycle(&mut self) {
        let (db, def) = (self.db, self.def);
        if !*IS_ON_CYCLE.get(db, &def) {
            return;
        }
        let mut pending: Vec<DefId> = globals_read_by(db, def).filter(|read| read.file() != def.file()).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(next) = pending.pop() {
            if seen.insert(next) && global_info(db, next).kind == GlobalKind::Constant {
                pending.extend(globals_read_by(db, next));
            }
        }
        if seen.contains(&def) {
            let name = &self.decl().name;
            self.error(Rule::InvalidConstant, name.range, format!("the constant `{}` depends on itself", name.text));
        }
    }

    /// A class's functions are emitted as `Class_member`, and a function of that name would be a second one.
    fn check_emitted_names(&mut self) {
        use typeshade_syntax::ast::MethodKind;
        let class = class_name(self.db, self.def);
        let Some(own) = shape(self.db, &class).layers.last() else { return };
        for member in &own.members {
            let super::MemberKind::Function(kind) = member.kind else { continue };
            let name = member.name.trim_start_matches('#');
            let emitted = match kind {
                MethodKind::Constructor => format!("{}_new", class.name),
                MethodKind::Getter => format!("{}_get_{name}", class.name),
                MethodKind::Setter => format!("{}_set_{name}", class.name),
                MethodKind::Method | MethodKind::FieldFunction => format!("{}_{name}", class.name),
            };
            if let Some(Symbol::Def(function, DefKind::Function)) = self.scope.lookup(Space::Value, &emitted)
                && function.file() == self.def.file()
                && let Some((_, clash)) = declaration(self.db, function)
            {
                let message = format!("`{emitted}` is also the generated name of `{}.{}`", class.name, member.name);
                Diagnostic::push(
                    &mut self.findings.diagnostics,
                    Rule::DuplicateName,
                    function.span(clash.name.range),
                    message,
                )
                .label(member.def.span(self.item[member.def.decl].name.range), "the member")
                .help("rename the function");
            }
        }
    }
}
