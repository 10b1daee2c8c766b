//! Reads the attributes of a stage input or output, from decorators and from `builtin<…>` and `location<…>` types.

use typeshade_diagnostics::{Anchor, Diagnostic, Rule, TextRange, nearest_name};
use typeshade_ir::{STAGE_VALUES, StageValue};
use typeshade_syntax::ast::{DeclKind, Decorator, ExprKind, Item, Name, TypeExpr, TypeId, TypeKind};

use super::decorators::stage_of;
use super::{choices, replacement, string};
use crate::db::declaration;
use crate::decl::{self, GlobalKind};
use crate::scope::{self, DefKind, Space, Symbol};
use crate::{Database, DefId};

pub const IO_DECORATORS: [&str; 5] = ["builtin", "location", "interpolate", "invariant", "blend_src"];

/// Each type of interpolation with its samplings. The first of each list is the default.
pub const INTERPOLATIONS: [(&str, &[&str]); 3] = [
    ("perspective", &["center", "centroid", "sample"]),
    ("linear", &["center", "centroid", "sample"]),
    ("flat", &["first", "either"]),
];

/// Longer chains of aliases are cycles.
const MAX_ALIASES: usize = 10_000;

pub type Interpolation = (&'static str, Option<&'static str>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub builtin: Option<&'static str>,
    pub location: Option<u32>,
    pub interpolation: Option<Interpolation>,
    pub blend_src: Option<u32>,
    pub is_invariant: bool,
    /// An attribute that is given twice, with different values.
    pub conflict: Option<&'static str>,
    /// Whether one could not be read. That is reported where it is written.
    pub is_broken: bool,
}

/// The attributes of a parameter, a field or a result that is written in the declaration `within`.
pub fn of(db: &Database, within: DefId, decorators: &[Decorator], ty: Option<TypeId>) -> Attributes {
    let mut dropped = Vec::new();
    let Some((item, _)) = declaration(db, within) else { return Attributes::default() };
    let mut reader = Reader::new(db, within, item, &mut dropped);
    decorators.iter().for_each(|decorator| reader.decorator(decorator));
    let mut next = ty;
    for _ in 0..MAX_ALIASES {
        let Some(ty) = next else { break };
        reader.io_type(ty);
        next = reader.enter_alias(ty);
    }
    reader.found
}

pub fn is_io_type(ty: &TypeExpr) -> bool {
    matches!(&ty.kind, TypeKind::Name { name, args } if !args.is_empty() && (name == "builtin" || name == "location"))
}

/// Checks the arguments of every IO type in an item.
pub fn check_types(db: &Database, anchor: Anchor, item: &Item, diagnostics: &mut Vec<Diagnostic>) {
    for (id, ty) in item.types.iter().filter(|(_, ty)| is_io_type(ty)) {
        let holders = item.decls.iter().filter(|(_, decl)| decl.range.contains(ty.range));
        if let Some((decl, _)) = holders.min_by_key(|(_, decl)| decl.range.len()) {
            Reader::new(db, DefId { anchor, decl }, item, diagnostics).io_type(id);
        }
    }
}

pub struct Reader<'a> {
    db: &'a Database,
    within: DefId,
    item: &'a Item,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    found: Attributes,
}

/// Sets an attribute, and gives its name if it had another value.
fn set<T: PartialEq + Copy>(slot: &mut Option<T>, value: Option<T>, name: &'static str) -> Option<&'static str> {
    let value = value?;
    slot.replace(value).is_some_and(|old| old != value).then_some(name)
}

impl<'a> Reader<'a> {
    pub fn new(db: &'a Database, within: DefId, item: &'a Item, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { db, within, item, diagnostics, found: Attributes::default() }
    }

    fn refuse(&mut self, rule: Rule, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        self.found.is_broken = true;
        Diagnostic::push(self.diagnostics, rule, self.within.span(range), message)
    }

    pub fn decorator(&mut self, decorator: &Decorator) {
        let (item, args) = (self.item, decorator.args.as_deref().unwrap_or_default());
        let number = |expr| decl::integer_constant(self.db, self.within, expr).map(|number| number as f64);
        match (decorator.name.text.as_str(), args) {
            ("inout" | "out", _) => {}
            _ if args.iter().any(|&arg| item[arg].kind == ExprKind::Missing) => self.found.is_broken = true,
            ("builtin", &[name]) => self.builtin(string(item, name), item[name].range),
            ("location", &[location]) => self.location(number(location), item[location].range),
            ("blend_src", &[source]) => self.blend_src(number(source), item[source].range),
            ("interpolate", [_] | [_, _]) => {
                let words: Vec<&str> = args.iter().map(|&arg| string(item, arg).unwrap_or_default()).collect();
                self.interpolate(&words, decorator.range);
            }
            ("invariant", []) => self.found.is_invariant = true,
            (name, _) => {
                let example = match name {
                    "builtin" => "@builtin(\"position\")",
                    "location" => "@location(0)",
                    "blend_src" => "@blend_src(1)",
                    "interpolate" => "@interpolate(\"flat\")",
                    "invariant" => "@invariant",
                    _ => return self.found.is_broken = true,
                };
                self.refuse(Rule::Decorator, decorator.range, format!("`@{name}` has the wrong number of arguments"))
                    .help(format!("write it as in `{example}`"));
            }
        }
    }

    fn io_type(&mut self, id: TypeId) {
        let (item, ty) = (self.item, &self.item[id]);
        let TypeKind::Name { name, args } = &ty.kind else { return };
        let Some((&first, rest)) = args.split_first().filter(|_| is_io_type(ty)) else { return };
        let has_value_type = rest.first().is_some_and(|&arg| !matches!(item[arg].kind, TypeKind::Object(_)));
        if item[first].kind == TypeKind::Missing {
            self.found.is_broken = true;
        } else if name == "location" {
            self.location(self.number(first), item[first].range);
        } else {
            self.builtin(self.text(first), item[first].range);
            if self.text(first) == Some("clip_distances") && !has_value_type {
                self.refuse(Rule::TypeMismatch, ty.range, "`clip_distances` needs its type written")
                    .help("write `builtin<\"clip_distances\", array<f32, 1>>`, with a length from 1 to 8");
            }
        }
        match rest.get(usize::from(has_value_type || name == "location")).map(|&options| &item[options]) {
            Some(TypeExpr { kind: TypeKind::Object(options), .. }) => self.options(options),
            Some(other) => {
                self.refuse(Rule::UnknownType, other.range, format!("the last argument of `{name}` holds options"))
                    .help("write them as in `{ interpolate: \"flat\" }` or `{ invariant: true }`");
            }
            None => {}
        }
    }

    fn options(&mut self, options: &[(Name, TypeId)]) {
        let item = self.item;
        let sampling = options.iter().find(|(key, _)| key.text == "sampling").map(|(_, word)| *word);
        for (key, value) in options {
            let TypeExpr { kind, range } = &item[*value];
            match (key.text.as_str(), kind) {
                ("interpolate", _) => {
                    let words: Vec<TypeId> = match kind {
                        TypeKind::Tuple(words) => words.to_vec(),
                        _ => std::iter::once(*value).chain(sampling).collect(),
                    };
                    let words: Vec<&str> = words.into_iter().map(|word| self.text(word).unwrap_or_default()).collect();
                    self.interpolate(&words, *range);
                }
                ("sampling", _) if options.iter().any(|(key, _)| key.text == "interpolate") => {}
                ("blend_src", _) => self.blend_src(self.number(*value), *range),
                ("invariant", &TypeKind::Bool(is_invariant)) => self.found.is_invariant |= is_invariant,
                ("invariant", _) => _ = self.refuse(Rule::Decorator, *range, "`invariant` is `true` or `false`"),
                (other, _) => {
                    self.refuse(Rule::Decorator, key.range, format!("there is no option `{other}`"))
                        .help(choices(other, &["interpolate", "invariant", "blend_src"]));
                }
            }
        }
    }

    /// If a type names an alias, moves into that declaration and gives the type that it stands for.
    fn enter_alias(&mut self, ty: TypeId) -> Option<TypeId> {
        let symbol = match &self.item[ty].kind {
            TypeKind::Name { name, .. } if !is_io_type(&self.item[ty]) => {
                scope::lookup(self.db, self.within, Space::Type, name)
            }
            TypeKind::Path { segments, .. } => {
                let (first, rest) = segments.split_first()?;
                let first = scope::lookup(self.db, self.within, Space::Type, &first.text)?;
                rest.iter()
                    .try_fold(first, |container, name| scope::member(self.db, &container, Space::Type, &name.text))
            }
            _ => None,
        };
        let Symbol::Def(alias, DefKind::Alias) = symbol? else { return None };
        let (item, decl) = declaration(self.db, alias)?;
        let DeclKind::Alias { ty, .. } = decl.kind else { return None };
        (self.within, self.item) = (alias, item);
        Some(ty)
    }

    fn text(&self, ty: TypeId) -> Option<&'a str> {
        if let TypeKind::String(text) = &self.item[ty].kind { Some(text) } else { None }
    }

    fn number(&self, ty: TypeId) -> Option<f64> {
        match &self.item[ty].kind {
            TypeKind::Number(number) => Some(number.value),
            TypeKind::Name { name, .. } => match scope::lookup(self.db, self.within, Space::Value, name)? {
                Symbol::Def(def, DefKind::Variable) => {
                    match (decl::global(self.db, def).kind, &declaration(self.db, def)?.1.kind) {
                        (GlobalKind::OpenConstant { value, .. }, _) => Some(value),
                        (GlobalKind::Constant, &DeclKind::Variable { init, .. }) => {
                            Some(decl::integer_constant(self.db, def, init?)? as f64)
                        }
                        _ => None,
                    }
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn builtin(&mut self, name: Option<&str>, range: TextRange) {
        let Some(name) = name else {
            self.refuse(Rule::BuiltinName, range, "a built-in is named by a string literal")
                .help("write its name in quotes, as in `\"position\"`");
            return;
        };
        let known = StageValue::named(name).map(|value| value.name);
        self.found.conflict = set(&mut self.found.builtin, known, "builtin").or(self.found.conflict);
        if known.is_none() {
            let stage = self.item[self.within.decl].decorators.iter().find_map(stage_of);
            let is_possible = |value: &&StageValue| {
                stage.is_none_or(|stage| value.input_of.contains(&stage) || value.output_of.contains(&stage))
            };
            let names: Vec<&str> = STAGE_VALUES.iter().filter(is_possible).map(|value| value.name).collect();
            let is_shortened = |full: &&str| name.split('_').all(|word| full.split('_').any(|it| it == word));
            let nearest =
                names.iter().copied().find(is_shortened).or_else(|| nearest_name(name, names.iter().copied()));
            let at = self.within.span(range);
            let error = self.refuse(Rule::BuiltinName, range, format!("there is no built-in value `{name}`"));
            match nearest.or((name == "frag_coord").then_some("position")) {
                Some(nearest) => {
                    error.help(format!("did you mean `{nearest}`?")).fix(replacement(at, &format!("\"{nearest}\"")))
                }
                None => error.help(choices(name, &names)),
            };
        }
    }

    fn location(&mut self, number: Option<f64>, range: TextRange) {
        let location = number.filter(|number| number.fract() == 0.0 && (0.0..=f64::from(i32::MAX)).contains(number));
        self.found.conflict =
            set(&mut self.found.location, location.map(|it| it as u32), "location").or(self.found.conflict);
        if location.is_none() {
            self.refuse(Rule::Decorator, range, "a location is a constant whole number, 0 or more");
        }
    }

    fn blend_src(&mut self, number: Option<f64>, range: TextRange) {
        let source = number.filter(|&number| number == 0.0 || number == 1.0);
        self.found.conflict =
            set(&mut self.found.blend_src, source.map(|it| it as u32), "blend_src").or(self.found.conflict);
        if source.is_none() {
            self.refuse(Rule::Decorator, range, "`blend_src` is 0 or 1");
        }
    }

    fn interpolate(&mut self, words: &[&str], range: TextRange) {
        let written = words.first().copied().unwrap_or_default();
        let Some(&(kind, samplings)) = INTERPOLATIONS.iter().find(|(kind, _)| *kind == written) else {
            self.refuse(Rule::Decorator, range, "this is no type of interpolation")
                .help("write `\"perspective\"`, `\"linear\"` or `\"flat\"`");
            return;
        };
        let sampling = words.get(1).and_then(|word| samplings.iter().copied().find(|sampling| sampling == word));
        if words.len() > 1 + usize::from(sampling.is_some()) {
            self.refuse(Rule::Decorator, range, format!("`{kind}` interpolation has no such sampling"))
                .help(choices(words[1], samplings));
        }
        self.found.conflict =
            set(&mut self.found.interpolation, Some((kind, sampling)), "interpolate").or(self.found.conflict);
    }
}
