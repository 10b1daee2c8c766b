//! From type syntax to [`Ty`].

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::{Rule, TextRange, count};
use typeshade_ir::Access;
use typeshade_syntax::ast::{DeclKind, FunctionId, Name, StructForm, TypeId, TypeKind};

use super::habits::type_habit;
use super::{Resolver, TYPE_NAMES, name_at, suggest};
use crate::body::{Mention, Qualifier, Target};
use crate::scope::{self, DefKind, Space, Symbol};
use crate::ty::{Absent, FunctionTy, Length, StructName};
use crate::{Database, DefId, Query, Ty, decl, limits};

/// What a written type says besides the type of the value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    None,
    Uniform,
    /// `None` when the type names no access.
    Storage(Option<Access>),
    Override,
    Workgroup,
    PerInvocation,
    Qualified(Qualifier),
    /// `T[]` and `Array<T>`, or their `readonly` forms.
    Brackets {
        is_readonly: bool,
    },
    /// An enum or a union of whole numbers, with its values.
    Integers(Vec<i64>),
}

pub(super) type Marked = (Ty, Mark);

pub(super) const REFUSED: Marked = (Ty::Error, Mark::None);

/// What an alias stands for, or `None` if it is part of a cycle.
pub(crate) fn alias(db: &Database, def: DefId) -> &Option<Marked> {
    static ALIASED: Query<DefId, Option<Marked>> = Query::new("alias", aliased).in_cycle(|_, _| None);
    fn aliased(db: &Database, &def: &DefId) -> Option<Marked> {
        let Some(mut resolver) = Resolver::quiet(db, def) else { return Some(REFUSED) };
        let DeclKind::Alias { type_params, ty } = &resolver.decl().kind else { return Some(REFUSED) };
        resolver.bind_params(type_params, &[]);
        Some(resolver.resolve_marked(*ty))
    }
    ALIASED.get(db, &def)
}

/// Replaces each `Variable(n)` by argument `n`.
pub(crate) fn substitute(ty: &Ty, args: &[Ty]) -> Ty {
    match ty {
        Ty::Variable(position) => args.get(*position as usize).cloned().unwrap_or(Ty::Error),
        _ => ty.map_parts(&mut |part| substitute(part, args)),
    }
}

/// Whether type arguments have grown as they do when a generic instantiates itself without end.
pub(crate) fn exceeds_argument_limits(args: &[Ty]) -> bool {
    fn exceeds(ty: &Ty, depth: u32, names: &mut u32) -> bool {
        *names += 1;
        depth > limits::ARGUMENT_DEPTH
            || *names > limits::ARGUMENT_NAMES
            || ty.parts().into_iter().any(|part| exceeds(part, depth + 1, names))
    }
    let mut names = 0;
    args.iter().any(|arg| exceeds(arg, 1, &mut names))
}

impl Resolver<'_> {
    /// The type of a plain value.
    pub fn resolve(&mut self, id: TypeId) -> Ty {
        let marked = self.resolve_marked(id);
        self.plain(marked, self.item[id].range)
    }

    /// Refuses what only a parameter or a top-level declaration may be.
    pub fn plain(&mut self, (ty, mark): Marked, range: TextRange) -> Ty {
        let (rule, message, help) = match (&ty, mark) {
            (Ty::Error, _) => return Ty::Error,
            (_, Mark::Uniform | Mark::Storage(_)) => (
                Rule::UnknownType,
                "only a top-level `declare const` can be a resource",
                "write the type that the resource holds",
            ),
            (_, Mark::Override) => {
                (Rule::UnknownType, "only a top-level `const` can be an override", "write the type of its value")
            }
            (_, Mark::Workgroup | Mark::PerInvocation) => {
                (Rule::UnknownType, "only a top-level `let` can have an address space", "write the type that it holds")
            }
            (_, Mark::Qualified(_)) => {
                (Rule::UnknownType, "only a parameter can be `inout` or `out`", "write the type of the value")
            }
            (_, Mark::Brackets { .. }) => (
                Rule::UnknownType,
                "this array has no size, so only storage and a kernel function's parameter or result can be one",
                "write `array<T, N>`",
            ),
            (Ty::Collection(_), _) => (
                Rule::CollectionPlace,
                "a `Set` or a `Map` can only be a parameter of a kernel function",
                "pass it to an exported function that also takes an `array<T>`",
            ),
            (Ty::Function(_), _) => (
                Rule::UnknownType,
                "only a parameter can have a function type",
                "a GPU has no function values, so call the function where it is named",
            ),
            (Ty::Absent(_), _) => {
                (Rule::UnknownType, "`null` and `undefined` are no types by themselves", "write `T | undefined`")
            }
            _ => return ty,
        };
        self.error(rule, range, message).help(help);
        Ty::Error
    }

    /// The type of a value that something holds, so not `void`.
    pub fn resolve_value(&mut self, id: TypeId) -> Ty {
        let ty = self.resolve(id);
        self.not_void(ty, self.item[id].range)
    }

    /// As [`Self::resolve`], where an array may have no size.
    pub fn resolve_unsized(&mut self, id: TypeId) -> Ty {
        match self.resolve_marked(id) {
            (ty, Mark::Brackets { .. }) => ty,
            marked => self.plain(marked, self.item[id].range),
        }
    }

    pub fn not_void(&mut self, ty: Ty, range: TextRange) -> Ty {
        if ty == Ty::Void { self.refuse_type(range, "only a function's result can be `void`").0 } else { ty }
    }

    pub(super) fn refuse_type(&mut self, range: TextRange, message: impl Into<String>) -> Marked {
        self.error(Rule::UnknownType, range, message);
        REFUSED
    }

    pub fn resolve_marked(&mut self, id: TypeId) -> Marked {
        let item = self.item;
        let range = item[id].range;
        let ty = match &item[id].kind {
            TypeKind::Name { name, args } => return self.named_type(name, args, range),
            TypeKind::Path { segments, args } => {
                let Some(symbol) = self.path_type(segments, Space::Type) else { return REFUSED };
                return segments.last().map_or(REFUSED, |name| self.symbol_type(&symbol, name, args, range));
            }
            TypeKind::Number(number) if number.is_float => Ty::F32,
            TypeKind::Number(number) => return (Ty::I32, Mark::Integers(vec![number.value as i64])),
            TypeKind::String(key) => Ty::Key(Arc::new(vec![key.clone()])),
            TypeKind::Bool(_) | TypeKind::Predicate => Ty::BOOL,
            TypeKind::This => match &self.owner {
                Some(owner) => Ty::Struct(owner.clone()),
                None => return self.refuse_type(range, "the type `this` belongs inside a class"),
            },
            &TypeKind::Array { element, is_readonly } => return self.brackets(element, is_readonly),
            TypeKind::Tuple(elements) => self.tuple(elements, range),
            TypeKind::Union(members) => return self.union(members, range),
            TypeKind::Intersection(members) => return self.intersection(members, range),
            TypeKind::Function(function) => self.function_type(*function),
            TypeKind::Object(_) => {
                self.error(Rule::UnknownType, range, "a struct needs a name").help("declare it with `interface`");
                Ty::Error
            }
            TypeKind::UniqueSymbol => return self.refuse_type(range, "a symbol is no shader type"),
            TypeKind::Other(what) => return self.refuse_type(range, format!("{what} is no shader type")),
            TypeKind::Missing => Ty::Error,
        };
        (ty, Mark::None)
    }

    pub(super) fn brackets(&mut self, element: TypeId, is_readonly: bool) -> Marked {
        (Ty::array(self.element(element), Length::Runtime), Mark::Brackets { is_readonly })
    }

    fn named_type(&mut self, text: &SmolStr, args: &[TypeId], range: TextRange) -> Marked {
        let name = name_at(text, range);
        if let Some(param) = self.type_params.iter().rev().find(|param| param.name.text == *text) {
            let (ty, declared) = (param.ty.clone(), self.span(param.name.range));
            self.refer(name.range, Target::Local(declared));
            return (ty, Mark::None);
        }
        let symbol = self.scope.lookup(Space::Type, text);
        if !matches!(symbol, Some(Symbol::Def(_, DefKind::Struct(_) | DefKind::Enum)))
            && let Some(builtin) = self.builtin_type(text, args, range)
        {
            return builtin;
        }
        match symbol {
            Some(symbol) => {
                self.refer_to_symbol(name.range, &symbol);
                self.symbol_type(&symbol, &name, args, range)
            }
            None => self.unknown_type(&name),
        }
    }

    fn unknown_type(&mut self, name: &Name) -> Marked {
        let text = name.text.as_str();
        let foreign = format!("`{text}` is no shader type");
        if let Some(spelling) = type_habit(text) {
            let help = match text {
                "number" => "write `f32`, or `i32` or `u32` for a whole number".to_owned(),
                _ => format!("write `{spelling}`"),
            };
            suggest(self.error(Rule::UnknownType, name.range, foreign), &spelling).help(help);
        } else if text == "string" {
            self.error(Rule::UnknownType, name.range, foreign).help("list the strings, as in `\"left\" | \"right\"`");
        } else if matches!(text, "any" | "unknown" | "object" | "symbol" | "never" | "bigint")
            || matches!(text, "Partial" | "Required" | "Pick" | "Omit" | "ReturnType" | "Parameters" | "NonNullable")
        {
            self.error(Rule::UnknownType, name.range, foreign);
        } else if self.scope.lookup(Space::Value, text).is_some() {
            self.error(Rule::UnknownType, name.range, format!("`{text}` is a value, not a type"));
        } else {
            let scope = self.scope.clone();
            let known = scope.names(Space::Type).chain(TYPE_NAMES.iter().copied());
            self.unknown(Rule::UnknownType, name, format!("the type `{text}` is not declared"), known);
        }
        REFUSED
    }

    /// What `a.b.C` names. All but the last segment are namespaces or modules.
    pub fn path_type(&mut self, segments: &[Name], space: Space) -> Option<Symbol> {
        let mut symbol: Option<Symbol> = None;
        for segment in segments {
            let next = match &symbol {
                // `Shape.Round` as a type is the enum.
                Some(Symbol::Def(_, DefKind::Enum)) => return symbol,
                Some(container) => scope::member(self.db, container, space, &segment.text),
                None => self.scope.lookup(space, &segment.text),
            };
            let Some(next) = next else {
                let Some(container) = symbol else { return Some(self.unknown_type(segment)).and(None) };
                let members = scope::members(self.db, &container);
                let message = format!("no type `{}` is exported here", segment.text);
                self.unknown(Rule::UnknownType, segment, message, members.iter().map(|(name, _)| name.as_str()));
                return None;
            };
            self.refer_to_symbol(segment.range, &next);
            symbol = Some(next);
        }
        symbol
    }

    fn symbol_type(&mut self, symbol: &Symbol, name: &Name, args: &[TypeId], range: TextRange) -> Marked {
        match *symbol {
            Symbol::Refused => REFUSED,
            Symbol::Def(def, DefKind::Struct(_)) => (self.struct_type(def, args, range), Mark::None),
            Symbol::Def(_, DefKind::Alias) if !args.is_empty() => {
                self.error(Rule::UnknownType, range, format!("the alias `{}` cannot take type arguments", name.text))
                    .help("write the type out, or use a generic class");
                REFUSED
            }
            Symbol::Def(def, DefKind::Alias) => {
                self.mention(Mention::Alias(def));
                alias(self.db, def).clone().unwrap_or(REFUSED)
            }
            Symbol::Def(def, DefKind::Enum) => {
                let values = decl::enum_members(self.db, def).iter().map(|member| i64::from(member.2));
                (Ty::I32, Mark::Integers(values.collect()))
            }
            _ => self.refuse_type(name.range, format!("`{}` is not a type", name.text)),
        }
    }

    /// A class or an interface, as the type of a value.
    pub fn struct_type(&mut self, def: DefId, args: &[TypeId], range: TextRange) -> Ty {
        let header = decl::header(self.db, def);
        if header.form != StructForm::Class && (header.is_contract || !header.defaults.is_empty()) {
            self.mention(Mention::Struct(header.name.clone()));
            self.findings.has_errors = true;
            return Ty::Error;
        }
        let Some(args) = self.type_arguments(def, args, range) else { return Ty::Error };
        self.instantiate(def, args)
    }

    pub fn instantiate(&mut self, def: DefId, args: Vec<Ty>) -> Ty {
        let header = decl::header(self.db, def);
        let is_checked_on_use = header.form != StructForm::Class || !args.is_empty();
        let ty = if args.is_empty() {
            header.name.clone()
        } else {
            Arc::new(StructName { def, name: header.name.name.clone(), args })
        };
        if is_checked_on_use {
            self.mention(Mention::Struct(ty.clone()));
        }
        Ty::Struct(ty)
    }

    /// The written type arguments of a struct, with defaults for the rest.
    pub fn type_arguments(&mut self, def: DefId, written: &[TypeId], range: TextRange) -> Option<Vec<Ty>> {
        let header = decl::header(self.db, def);
        let mut args = Vec::new();
        for &arg in written {
            if let TypeKind::Name { name, .. } = &self.item[arg].kind
                && self.type_params.iter().any(|param| param.of_function && param.name.text == *name)
            {
                let message = format!("a class cannot take the function's type parameter `{name}` as its argument");
                self.error(Rule::UnknownType, self.item[arg].range, message)
                    .help("make the whole class the type parameter, as in `<B>(box: B)`");
                return None;
            }
            args.push(self.resolve_value(arg));
        }
        for default in header.defaults.iter().skip(args.len()).map_while(Option::as_ref) {
            args.push(substitute(default, &args));
        }
        if args.len() != header.defaults.len() {
            let takes = count(header.defaults.len(), "type argument");
            self.refuse_type(range, format!("`{}` takes {takes}, not {}", header.name.name, written.len()));
            return None;
        }
        if exceeds_argument_limits(&args) {
            self.error(Rule::Limit, range, format!("the type arguments of `{}` nest too deeply", header.name.name))
                .help("a generic may be instantiating itself without end");
            return None;
        }
        (!args.iter().any(Ty::is_error)).then_some(args)
    }

    /// The element of an array.
    pub(super) fn element(&mut self, id: TypeId) -> Ty {
        let ty = self.resolve_value(id);
        if ty.is_runtime_array() || matches!(ty, Ty::Texture(_) | Ty::Sampler { .. }) {
            return self.refuse_type(self.item[id].range, format!("an array cannot hold `{ty}`")).0;
        }
        ty
    }

    fn tuple(&mut self, elements: &[TypeId], range: TextRange) -> Ty {
        let types: Vec<Ty> = elements.iter().map(|&element| self.element(element)).collect();
        let Some(first) = types.first() else { return self.refuse_type(range, "a tuple needs an element").0 };
        if types.iter().any(Ty::is_error) {
            return Ty::Error;
        }
        if let Some(other) = types.iter().find(|ty| *ty != first) {
            self.error(
                Rule::UnknownType,
                range,
                format!("a tuple is an array, and cannot hold both `{first}` and `{other}`"),
            )
            .help("use an `interface` with one field for each");
            return Ty::Error;
        }
        self.sized_array(first.clone(), Length::Fixed(types.len() as u32), range)
    }

    fn union(&mut self, members: &[TypeId], range: TextRange) -> Marked {
        let mut absent = Absent::NONE;
        let mut integers = Some(Vec::new());
        let mut payload: Option<Ty> = None;
        for &member in members {
            let (ty, mark) = self.resolve_marked(member);
            absent = absent.or(ty.absent());
            if matches!(ty, Ty::Absent(_)) {
                continue;
            }
            let was_literals = integers.is_some();
            let is_literal = matches!(self.item[member].kind, TypeKind::Number(_));
            match (&mark, &mut integers) {
                (Mark::Integers(values), Some(all)) => all.extend(values),
                _ => integers = None,
            }
            let ty = self.plain((ty, mark), self.item[member].range).payload().clone();
            payload = Some(match (payload, ty) {
                (Some(Ty::Error), _) | (_, Ty::Error) => Ty::Error,
                (None, ty) => ty,
                (Some(Ty::Key(a)), Ty::Key(b)) => {
                    let mut keys: Vec<SmolStr> = a.iter().chain(b.iter()).cloned().collect();
                    keys.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
                    keys.dedup();
                    Ty::Key(Arc::new(keys))
                }
                (Some(first), ty) if first == ty => ty,
                (Some(Ty::I32), ty @ (Ty::U32 | Ty::F32 | Ty::F64)) if was_literals => ty,
                (Some(first @ (Ty::U32 | Ty::F32 | Ty::F64)), Ty::I32) if is_literal => first,
                (Some(first), ty) => {
                    self.error(Rule::UnknownType, range, format!("a value cannot be either `{first}` or `{ty}`"))
                        .help("a GPU has no type tags, so only `null` and `undefined` can join another type");
                    Ty::Error
                }
            });
        }
        match payload {
            None => (Ty::Absent(absent), Mark::None),
            Some(ty) if absent == Absent::NONE => (ty, integers.map_or(Mark::None, Mark::Integers)),
            Some(ty) => (self.optional(ty, absent, range), Mark::None),
        }
    }

    /// `ty` with more absent states.
    pub fn optional(&mut self, ty: Ty, absent: Absent, range: TextRange) -> Ty {
        let is_refused = ty.is_runtime_array()
            || matches!(
                ty,
                Ty::Void | Ty::Atomic(_) | Ty::Texture(_) | Ty::Sampler { .. } | Ty::Function(_) | Ty::Collection(_)
            );
        if is_refused {
            return self.refuse_type(range, format!("`{ty}` cannot be optional")).0;
        }
        ty.with_absent(ty.absent().or(absent))
    }

    /// An inline object in an intersection is a brand, and is erased.
    fn intersection(&mut self, members: &[TypeId], range: TextRange) -> Marked {
        let item = self.item;
        let carriers = members.iter().filter(|&&member| !matches!(item[member].kind, TypeKind::Object(_)));
        let types: Vec<Ty> = carriers.map(|&member| self.resolve(member)).collect();
        let is_branded = types.len() < members.len();
        match types.split_first() {
            _ if types.iter().any(Ty::is_error) => REFUSED,
            Some((Ty::Struct(_), _))
                if is_branded && !members.iter().all(|&member| self.is_brand_or_carrier(member)) =>
            {
                self.error(Rule::UnknownType, range, "`&` cannot add fields to a struct").help("use `extends`");
                REFUSED
            }
            Some((first, rest)) if rest.iter().all(|ty| ty == first) => (first.clone(), Mark::None),
            _ => self.refuse_type(range, "`&` cannot join different types"),
        }
    }

    fn is_brand_or_carrier(&self, member: TypeId) -> bool {
        let TypeKind::Object(fields) = &self.item[member].kind else { return true };
        fields.iter().all(|(name, _)| name.text.starts_with('_'))
    }

    fn function_type(&mut self, function: FunctionId) -> Ty {
        let function = &self.item[function];
        let mut params = Vec::new();
        for param in &function.params {
            let ty = match param.ty {
                Some(ty) => self.resolve_value(ty),
                None => self.refuse_type(param.range, "this parameter needs a type").0,
            };
            params.push(if param.is_optional { self.optional(ty, Absent::UNDEFINED, param.range) } else { ty });
        }
        let result = function.result.map_or(Ty::Void, |result| self.resolve(result));
        Ty::Function(Arc::new(FunctionTy { params, result }))
    }
}
