//! Top-level variables and static fields: constants, module variables, resources and overrides.

use typeshade_diagnostics::{Edit, FileId, Fix, Rule};
use typeshade_ir::{Access, Scalar, Slot};
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind, Property, TypeId, TypeKind};

use super::fields::settled_ty;
use super::{class_name, facts, size_limits};
use crate::db::{declaration, tree};
use crate::infer::{Bounds, Outcome, summary};
use crate::resolve::{Constant, Mark, Resolver};
use crate::{Database, DefId, Instance, Query, Ty};

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub kind: GlobalKind,
    /// For an open constant, the type that it has when nothing decides.
    pub ty: Ty,
}

/// The initializer, if there is one, is typed in the body of [`initializer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GlobalKind {
    /// It is never a [`crate::body::Meaning::Global`]: each read is a number.
    OpenConstant {
        value: f64,
        is_float: bool,
    },
    Constant,
    /// A static field that is not open. It is a variable if the program writes it, and a constant otherwise.
    Static,
    Private,
    Workgroup,
    Override,
    /// A slot is here only when the legacy form names one. That form's initializer is not typed.
    Uniform(Option<Slot>),
    /// With no access, the program's writes decide it.
    Storage(Option<Slot>, Option<Access>),
    Handle,
    /// Reported; or no value at all, as a `unique symbol` and an applied mixin are not.
    Refused,
}

/// Describes a top-level variable or a static field.
pub fn global(db: &Database, def: DefId) -> Global {
    let info = global_info(db, def);
    Global { kind: info.kind, ty: settled_ty(db, &info.ty) }
}

/// The instance whose body types the initializer of a top-level variable or a static field.
pub fn initializer(db: &Database, def: DefId) -> Instance {
    match declaration(db, def).map(|(_, decl)| decl) {
        Some(decl) if matches!(decl.kind, DeclKind::Field { .. }) => {
            Instance { owner: decl.parent.map(|class| class_name(db, def.sibling(class))), ..Instance::of(def) }
        }
        _ => Instance::of(def),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlobalInfo {
    pub kind: GlobalKind,
    /// It may be `Unsettled`.
    pub ty: Ty,
    /// The value of a constant number, where types may depend on it.
    pub constant: Option<Constant>,
    pub is_cyclic: bool,
}

const REFUSED: GlobalInfo = GlobalInfo { kind: GlobalKind::Refused, ty: Ty::Error, constant: None, is_cyclic: false };

pub(crate) fn global_info(db: &Database, def: DefId) -> &GlobalInfo {
    static INFO: Query<DefId, GlobalInfo> =
        Query::new("global_info", describe_global).in_cycle(|_, _| GlobalInfo { is_cyclic: true, ..REFUSED });
    fn describe_global(db: &Database, &def: &DefId) -> GlobalInfo {
        let instance = initializer(db, def);
        Resolver::of_instance(db, &instance).map_or(REFUSED, |mut resolver| describe(&mut resolver, &instance))
    }
    INFO.get(db, &def)
}

fn describe(resolver: &mut Resolver<'_>, instance: &Instance) -> GlobalInfo {
    let Declared { kind, ty, init } = declared_global(resolver);
    let is_constant = kind == GlobalKind::Constant || (kind == GlobalKind::Static && !resolver.is_written_static());
    let constant = init.filter(|_| is_constant).and_then(|init| resolver.constant(init));
    if let (None, Some(open @ Constant { is_open: true, value, is_float, .. })) = (&ty, constant) {
        let ty = Ty::Scalar(Bounds::default().scalar());
        return GlobalInfo { kind: GlobalKind::OpenConstant { value, is_float }, ty, constant: Some(open), ..REFUSED };
    }
    let ty = ty.unwrap_or_else(|| match &summary(resolver.db, instance, true).outcome {
        Outcome::Type(ty) => ty.clone(),
        Outcome::Open { .. } | Outcome::Cyclic => Ty::Error,
    });
    let constant = constant.filter(|constant| constant.value.is_finite()).and_then(|constant| match ty {
        Ty::Scalar(scalar) if scalar != Scalar::Bool => Some(Constant::typed(constant.value, scalar)),
        Ty::Unsettled(_) => Some(constant),
        _ => None,
    });
    if ty.is_error() { REFUSED } else { GlobalInfo { kind, ty, constant, is_cyclic: false } }
}

/// Whether a `const` is a `unique symbol` or an applied mixin.
pub(crate) fn is_no_value(db: &Database, def: DefId) -> bool {
    Resolver::quiet(db, def).is_some_and(|mut resolver| resolver.is_no_value())
}

/// What a declaration says of itself, before its initializer is typed.
pub(crate) struct Declared {
    pub kind: GlobalKind,
    pub ty: Option<Ty>,
    /// The initializer, if it is to be typed.
    pub init: Option<ExprId>,
}

impl Declared {
    const REFUSED: Self = Self { kind: GlobalKind::Refused, ty: Some(Ty::Error), init: None };
}

pub(crate) fn declared_global(resolver: &mut Resolver<'_>) -> Declared {
    let decl = resolver.decl();
    let declared = match decl.kind {
        DeclKind::Variable { is_const, ty, init } => resolver.variable(is_const, ty, init),
        DeclKind::Field { init: None, .. } => {
            let message = format!("the static field `{}` needs a constant initializer", decl.name.text);
            resolver.error(Rule::ClassMember, decl.name.range, message);
            Declared::REFUSED
        }
        DeclKind::Field { init, .. } => Declared { kind: GlobalKind::Static, ty: resolver.field_annotation(), init },
        _ => Declared::REFUSED,
    };
    if let Some(ty) = &declared.ty {
        resolver.check_global_type(declared.kind, ty);
    }
    declared
}

/// The names that a file assigns as `Something.name` or `this.name`.
static ASSIGNED_MEMBERS: Query<FileId, AssignedMembers> = Query::new("assigned_members", assigned_members);

type AssignedMembers = rustc_hash::FxHashSet<(smol_str::SmolStr, smol_str::SmolStr)>;

fn assigned_members(db: &Database, &file: &FileId) -> AssignedMembers {
    let mut assigned = rustc_hash::FxHashSet::default();
    for item in tree(db, file).items.iter().map(|placed| &placed.item) {
        let mut targets: Vec<ExprId> = (item.exprs.values())
            .filter_map(|expr| match expr.kind {
                ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => Some(target),
                _ => None,
            })
            .collect();
        while let Some(target) = targets.pop() {
            match &item[item.bare(target)].kind {
                ExprKind::List(elements) => targets.extend(elements),
                ExprKind::Member { object, name, .. } => {
                    let position = target.into_raw().into_u32();
                    let class = match &item[item.bare(*object)].kind {
                        ExprKind::Name(class)
                        | ExprKind::Member { name: typeshade_syntax::ast::Name { text: class, .. }, .. } => Some(class),
                        _ => (item.decls.values())
                            .find(|decl| decl.modifiers.is_static && decl.exprs.contains(&position))
                            .and_then(|decl| Some(&item[decl.parent?].name.text)),
                    };
                    assigned.extend(class.map(|class| (class.clone(), name.text.clone())));
                }
                _ => {}
            }
        }
    }
    assigned
}

impl Resolver<'_> {
    /// Whether the declaring file assigns this static field. It is told from the syntax, since types depend on it.
    pub(crate) fn is_written_static(&self) -> bool {
        let decl = self.decl();
        let class = decl.parent.map(|class| self.item[class].name.text.clone()).unwrap_or_default();
        !decl.modifiers.is_readonly
            && ASSIGNED_MEMBERS.get(self.db, &self.def.file()).contains(&(class, decl.name.text.clone()))
    }

    fn is_no_value(&mut self) -> bool {
        let is_symbol = matches!(self.decl().kind, DeclKind::Variable { ty: Some(ty), .. } if self.item[ty].kind == TypeKind::UniqueSymbol);
        is_symbol || self.applied_mixin().is_some()
    }

    fn refuse_global(&mut self, rule: Rule, message: String, help: &str) -> Declared {
        self.error(rule, self.decl().name.range, message).help(help);
        Declared::REFUSED
    }

    fn variable(&mut self, is_const: bool, written: Option<TypeId>, init: Option<ExprId>) -> Declared {
        let decl = self.decl();
        let name = &decl.name.text;
        if self.is_no_value() {
            return Declared::REFUSED;
        }
        if let Some(legacy) = init.filter(|_| is_const).and_then(|init| self.legacy_resource(init)) {
            return legacy;
        }
        let Some(written) = written else {
            return match init {
                Some(_) => {
                    Declared { kind: if is_const { GlobalKind::Constant } else { GlobalKind::Private }, ty: None, init }
                }
                None if decl.modifiers.is_declared => {
                    self.refuse_global(Rule::Unsupported, format!("`{name}` is declared with no type"), RESOURCE_HELP)
                }
                None => self.refuse_global(
                    Rule::ModuleVariable,
                    format!("`{name}` needs a type or an initializer"),
                    "write its type, as in `: f32`",
                ),
            };
        };
        let (ty, mark) = self.resolve_marked(written);
        let is_handle = matches!(ty, Ty::Texture(_) | Ty::Sampler { .. });
        let is_resource = matches!(mark, Mark::Uniform | Mark::Storage(_)) || (is_handle && mark == Mark::None);
        let kind = match (decl.modifiers.is_declared, is_const, &mark) {
            (false, ..) if is_resource => {
                return self.refuse_global(
                    Rule::ModuleVariable,
                    format!("the resource `{name}` needs `declare const`"),
                    "the host supplies it, so it has no initializer",
                );
            }
            (true, true, Mark::Uniform) => GlobalKind::Uniform(None),
            (true, true, Mark::Storage(access)) => GlobalKind::Storage(None, *access),
            (true, false, Mark::Storage(_)) => GlobalKind::Storage(None, Some(Access::ReadWrite)),
            (true, true, Mark::None) if is_handle => GlobalKind::Handle,
            (_, true, Mark::Override) => GlobalKind::Override,
            (true, ..) if ty.is_error() => return Declared::REFUSED,
            (true, true, _) => {
                return self.refuse_global(
                    Rule::Unsupported,
                    format!("`{name}` is declared, but is no resource"),
                    RESOURCE_HELP,
                );
            }
            (true, false, _) => {
                return self.refuse_global(
                    Rule::Unsupported,
                    format!("`{name}` cannot be `declare let`"),
                    "write `declare const`",
                );
            }
            (false, true, Mark::Workgroup | Mark::PerInvocation) => {
                return self.refuse_global(
                    Rule::ModuleVariable,
                    format!("`{name}` is a variable, so it cannot be `const`"),
                    "write `let`",
                );
            }
            (false, false, Mark::Workgroup) if init.is_some() => {
                self.refuse_global(
                    Rule::ModuleVariable,
                    format!("the workgroup variable `{name}` cannot have an initializer"),
                    "it starts at zero in every workgroup",
                );
                return Declared { kind: GlobalKind::Workgroup, ty: Some(ty), init: None };
            }
            (false, false, Mark::Workgroup) => GlobalKind::Workgroup,
            (false, false, Mark::PerInvocation) => GlobalKind::Private,
            (false, ..) => {
                let range = self.item[written].range;
                let ty = self.plain((ty, mark), range);
                let kind = if is_const { GlobalKind::Constant } else { GlobalKind::Private };
                return Declared { kind, ty: Some(self.not_void(ty, range)), init };
            }
        };
        if kind == GlobalKind::Override && !matches!(ty, Ty::F32 | Ty::I32 | Ty::U32 | Ty::BOOL | Ty::Error) {
            self.error(
                Rule::UnknownType,
                self.item[written].range,
                format!("an override is an `f32`, `i32`, `u32` or `bool`, not `{ty}`"),
            );
            return Declared::REFUSED;
        }
        if is_handle && kind != GlobalKind::Handle {
            let rule = if is_resource { Rule::UnknownType } else { Rule::ModuleVariable };
            return self.refuse_global(
                rule,
                format!("`{name}` cannot hold `{ty}` in this way"),
                "write `declare const`, with the bare texture or sampler type",
            );
        }
        Declared { kind, ty: Some(ty), init }
    }

    /// `const x = uniform<T>(…)`, `const x = storage<T, A>(…)`.
    fn legacy_resource(&mut self, init: ExprId) -> Option<Declared> {
        let item = self.item;
        let ExprKind::Call { callee, type_args, args } = &item[init].kind else { return None };
        let ExprKind::Name(form) = &item[*callee].kind else { return None };
        if !matches!(form.as_str(), "uniform" | "storage") || (type_args.is_empty() && self.scope.declares(form)) {
            return None;
        }
        let (ty, mut mark) = self.builtin_type(form, type_args, item[init].range)?;
        let (mut group, mut binding) = (None, None);
        let mut is_valid = true;
        match (&args[..], args.first().map(|&arg| &item[arg].kind)) {
            ([], _) => {}
            ([_], Some(ExprKind::Object(properties))) => {
                for property in properties {
                    let Property::Named { key, value } = property else {
                        is_valid = false;
                        continue;
                    };
                    match (key.text.as_str(), &item[*value].kind, &mut mark) {
                        ("group", ..) => group = Some(*value),
                        ("binding", ..) => binding = Some(*value),
                        ("access", ExprKind::String(mode), Mark::Storage(access)) if mode.starts_with("read") => {
                            is_valid &= matches!(mode.as_str(), "read" | "read_write");
                            *access = Some(if mode == "read" { Access::Read } else { Access::ReadWrite });
                        }
                        _ => is_valid = false,
                    }
                }
            }
            (&[only], _) => binding = Some(only),
            (&[first, second], _) => (group, binding) = (Some(first), Some(second)),
            _ => is_valid = false,
        }
        let mut number = |expr: Option<ExprId>| {
            let value = expr.map(|expr| self.constant(expr).and_then(|it| u16::try_from(it.integer()?).ok()));
            is_valid &= value != Some(None);
            value.flatten().map(u32::from)
        };
        let (group, binding) = (number(group), number(binding));
        let slot = (group.is_some() || binding.is_some())
            .then(|| Slot { group: group.unwrap_or(0), binding: binding.unwrap_or(0) });
        if !is_valid {
            self.error(
                Rule::UnknownType,
                item[init].range,
                "a slot is `(binding)`, `(group, binding)` or `({ group, binding, access })`, with constant values",
            );
        }
        let kind = match mark {
            Mark::Storage(access) => GlobalKind::Storage(slot, access),
            _ => GlobalKind::Uniform(slot),
        };
        Some(Declared { kind, ty: Some(ty), init: None })
    }

    pub(crate) fn check_global_type(&mut self, kind: GlobalKind, ty: &Ty) {
        if !self.is_reporting {
            return;
        }
        let name = &self.decl().name;
        let facts = facts(self.db, ty);
        let is_shared = matches!(kind, GlobalKind::Storage(..) | GlobalKind::Workgroup);
        let is_buffer = matches!(kind, GlobalKind::Storage(..) | GlobalKind::Uniform(_));
        let (rule, part, help) = if facts.has_optional {
            (
                Rule::UnknownType,
                "an optional value",
                "only locals, parameters and results can; use a `u32` flag beside the value".to_owned(),
            )
        } else if facts.has_atomic && !is_shared {
            let rule = if is_buffer { Rule::Unsupported } else { Rule::ModuleVariable };
            (rule, "an atomic", "atomics live in `\"read_write\"` storage, or in a `workgroup<…>` variable".to_owned())
        } else if facts.has_runtime_array && !is_buffer {
            let rule = if matches!(kind, GlobalKind::Constant | GlobalKind::Static) {
                Rule::UnknownType
            } else {
                Rule::ModuleVariable
            };
            (rule, "an array with no size", "write `array<T, N>`, or declare a `storage<…>` resource".to_owned())
        } else if facts.is_too_large() {
            (Rule::Limit, "so much", size_limits())
        } else {
            return;
        };
        self.error(rule, name.range, format!("`{}` cannot hold {part}", name.text)).help(help);
    }

    /// The fix that lets a read-only storage binding be written.
    pub(crate) fn writable_fix(&self, binding: DefId) -> Option<Fix> {
        let (item, decl) = declaration(self.db, binding)?;
        let DeclKind::Variable { ty: Some(ty), .. } = decl.kind else { return None };
        let TypeKind::Name { name, args } = &item[ty].kind else { return None };
        let access = *args.get(1).filter(|_| name == "storage")?;
        let edit = Edit::new(binding.span(item[access].range), "\"read_write\"");
        Some(Fix::suggestion(format!("Make `{}` \"read_write\"", decl.name.text), vec![edit]))
    }
}

const RESOURCE_HELP: &str = "a resource is a `uniform<T>`, a `storage<T>`, a texture or a sampler";
