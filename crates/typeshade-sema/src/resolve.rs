//! Resolves the names and types written in one declaration, and collects what it finds.

mod builtin;
mod constant;
mod habits;
mod types;

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, Span, TextRange, nearest_name};
use typeshade_syntax::ast::{Decl, DeclKind, ExprId, ExprKind, Item, Name, TypeKind, TypeParam};

pub use self::builtin::{TYPE_NAMES, numeric_type};
pub(crate) use self::constant::{Constant, fold, has_value};
pub(crate) use self::habits::{function_habit, value_habit};
pub(crate) use self::types::{Mark, alias, exceeds_argument_limits, substitute};
use crate::body::{Findings, Mention, Reference, Target};
use crate::db::declaration;
use crate::scope::{self, Scope, Space, Symbol};
use crate::{Database, DefId, Instance, StructTy, Ty, decl};

#[derive(Clone)]
pub(crate) struct Resolver<'db> {
    pub db: &'db Database,
    pub def: DefId,
    pub item: &'db Item,
    pub scope: Scope<'db>,
    /// The class that `this` is.
    pub owner: Option<StructTy>,
    pub findings: Findings,
    /// Whether anyone reads the findings. If not, checks that change no type are skipped, and they must be: they ask
    /// about other declarations, which may be waiting for this one.
    pub is_reporting: bool,
    records_references: bool,
    type_params: Vec<BoundParam<'db>>,
}

#[derive(Clone)]
struct BoundParam<'db> {
    name: &'db Name,
    ty: Ty,
    of_function: bool,
}

impl<'db> Resolver<'db> {
    /// A resolver whose findings are dropped. `None` if an edit has removed the declaration.
    pub fn quiet(db: &'db Database, def: DefId) -> Option<Self> {
        let (item, _) = declaration(db, def)?;
        Some(Self {
            db,
            def,
            item,
            scope: Scope::of(db, item, def),
            owner: None,
            findings: Findings::default(),
            is_reporting: false,
            records_references: false,
            type_params: Vec::new(),
        })
    }

    /// A quiet resolver that knows the type arguments of an instance.
    pub fn of_instance(db: &'db Database, instance: &Instance) -> Option<Self> {
        let mut resolver = Self::quiet(db, instance.def)?;
        let (item, decl) = (resolver.item, resolver.decl());
        resolver.owner = instance.owner.clone();
        if let (Some(owner), Some(class)) = (&instance.owner, decl.parent)
            && let DeclKind::Struct(strukt) = &item[class].kind
            && !strukt.type_params.is_empty()
            && !decl.modifiers.is_static
        {
            let class = instance.def.sibling(class);
            let layer = decl::shape(db, owner).layers.iter().find(|layer| layer.ty.def == class);
            resolver.bind_params(&strukt.type_params, layer.map_or(&[], |layer| &layer.ty.args));
        }
        if let Some(function) = decl.function().map(|function| &item[function]) {
            let constructed = function.this_constructs.map(|ty| &item[ty].kind);
            let mut args = instance.type_args.iter().cloned();
            for param in &function.type_params {
                let is_this = matches!(constructed, Some(TypeKind::Name { name, .. }) if *name == param.name.text);
                let ty = if is_this { instance.owner.clone().map(Ty::Struct) } else { args.next() };
                let ty = ty.unwrap_or(Ty::Error);
                resolver.type_params.push(BoundParam { name: &param.name, ty, of_function: !is_this });
            }
        }
        Some(resolver)
    }

    /// A copy that reports and records nothing.
    pub fn silent(&self) -> Self {
        Self {
            scope: self.scope.clone(),
            owner: self.owner.clone(),
            findings: Findings::default(),
            is_reporting: false,
            records_references: false,
            type_params: self.type_params.clone(),
            ..*self
        }
    }

    pub fn reporting(self) -> Self {
        Self { is_reporting: true, records_references: self.db.records_references(), ..self }
    }

    /// Brings the type parameters of a class or an alias into scope. One with no argument fits everywhere.
    pub fn bind_params(&mut self, params: &'db [TypeParam], args: &[Ty]) {
        self.type_params.extend(params.iter().enumerate().map(|(position, param)| BoundParam {
            name: &param.name,
            ty: args.get(position).cloned().unwrap_or(Ty::Error),
            of_function: false,
        }));
    }

    pub fn has_type_param(&self, name: &str) -> bool {
        self.type_params.iter().any(|param| param.name.text == name)
    }

    /// Whether this is a generic that is checked with no arguments, or a generic class named for its statics.
    pub fn has_unknown_type_argument(&self) -> bool {
        self.type_params.iter().any(|param| param.ty.is_error())
    }

    pub fn decl(&self) -> &'db Decl {
        &self.item[self.def.decl]
    }

    pub fn span(&self, range: TextRange) -> Span {
        self.def.span(range)
    }

    pub fn error(&mut self, rule: Rule, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        self.findings.has_errors = true;
        Diagnostic::push(&mut self.findings.diagnostics, rule, self.def.span(range), message)
    }

    /// Reports what only this compiler accepts: by the dialect's `rule` under `portable`, and else by a hint.
    pub fn not_portable(&mut self, rule: Rule, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        if self.is_portable() {
            return self.error(rule, range, message);
        }
        let message = format!("the reference compiler would refuse this: {}", message.into());
        Diagnostic::push(&mut self.findings.diagnostics, Rule::NotPortable, self.def.span(range), message)
    }

    pub fn is_portable(&self) -> bool {
        crate::db::is_portable(self.db, self.def.file())
    }

    /// Reports an unknown name, with the nearest of `known` as a fix.
    pub fn unknown<'a>(
        &mut self,
        rule: Rule,
        name: &Name,
        message: String,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Diagnostic {
        let nearest = self
            .is_reporting
            .then(|| nearest_name(&name.text, known.into_iter().take(crate::limits::SUGGESTIONS)))
            .flatten();
        let error = self.error(rule, name.range, message);
        if let Some(nearest) = nearest {
            suggest(error, nearest).help(format!("did you mean `{nearest}`?"));
        }
        error
    }

    pub fn refer(&mut self, range: TextRange, target: Target) {
        if self.records_references {
            self.findings.references.push(Reference { range, target });
        }
    }

    pub fn refer_to_symbol(&mut self, range: TextRange, symbol: &Symbol) {
        let target = match symbol {
            Symbol::Def(def, _) => Target::Def(*def),
            Symbol::Namespace(file, path) => Target::Namespace(*file, path.clone()),
            Symbol::Module(file) => Target::Module(*file),
            Symbol::Math(_) | Symbol::Refused => return,
        };
        self.refer(range, target);
    }

    pub fn mention(&mut self, mention: Mention) {
        if self.is_reporting && !self.findings.mentions.contains(&mention) {
            self.findings.mentions.push(mention);
        }
    }

    /// What `a` or `a.b.c` means as a value, where no local hides `a`.
    pub fn path_symbol(&mut self, path: ExprId) -> Option<Symbol> {
        let expr = &self.item[self.item.bare(path)];
        let (symbol, range) = match &expr.kind {
            ExprKind::Name(name) => (self.scope.lookup(Space::Value, name)?, expr.range),
            ExprKind::Member { object, name, .. } => {
                (scope::member(self.db, &self.path_symbol(*object)?, Space::Value, &name.text)?, name.range)
            }
            _ => return None,
        };
        self.refer_to_symbol(range, &symbol);
        Some(symbol)
    }

    /// Reports a name that no declaration may have.
    pub fn check_binding_name(&mut self, name: &str, range: TextRange) {
        if matches!(name, "eval" | "arguments") {
            self.error(Rule::ReservedName, range, format!("`{name}` cannot be declared in a module")).help("rename it");
        }
    }
}

/// Adds the fix that replaces the reported text.
pub(crate) fn suggest<'a>(error: &'a mut Diagnostic, replacement: &str) -> &'a mut Diagnostic {
    let edit = Edit::new(error.at, replacement);
    error.fix(Fix::suggestion(format!("Change to `{replacement}`"), vec![edit]))
}

/// The name that starts at the start of `range`.
pub(crate) fn name_at(text: &SmolStr, range: TextRange) -> Name {
    Name { text: text.clone(), range: TextRange::new(range.start, range.end.min(range.start + text.len() as u32)) }
}
