//! Declarations as text. A written type is quoted, so that aliases and type parameters keep their names.

use std::ops::Range;

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::TextRange;
use typeshade_ir::{BuiltinClass, StageValue};
use typeshade_sema::body::{Body, LocalKind};
use typeshade_sema::decl::{GlobalKind, enum_members, global};
use typeshade_sema::scope::qualified_name;
use typeshade_sema::{DefId, Ty, numeric_type};
use typeshade_syntax::ast::{Decl, DeclKind, FunctionId, MethodKind, StmtKind, StructForm, TypeId, TypeParam};
use typeshade_syntax::{doc_comment, tokens};

use crate::instances::shown_class;
use crate::item::ItemView;
use crate::predeclared::{describe_stage_value, describe_type};
use crate::{Definition, Kind, jsdoc, members};

/// The most members that the declaration of an enum lists.
const MOST_MEMBERS: usize = 16;

/// One way to call something, as in `mix(a: F, b: F, t: F): F`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// The bytes of `label` that each parameter takes.
    pub params: Vec<Range<usize>>,
}

impl Signature {
    fn new(head: &str, params: impl IntoIterator<Item = impl AsRef<str>>, tail: &str) -> Self {
        let mut signature = Self { label: format!("{head}("), params: Vec::new() };
        for param in params {
            signature.label += if signature.params.is_empty() { "" } else { ", " };
            signature.params.push(signature.label.len()..signature.label.len() + param.as_ref().len());
            signature.label += param.as_ref();
        }
        signature.label += ")";
        signature.label += tail;
        signature
    }

    /// Reads a form such as `<T>(x: T): T` from a table, without its first `skipped` parameters.
    fn from_table(name: &str, form: &str, skipped: usize) -> Option<Self> {
        let open = form.find('(')?;
        let (mut params, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (at, letter) in form.char_indices().skip(open) {
            match letter {
                '(' | '[' | '<' => depth += 1,
                '>' if form[..at].ends_with('=') => {}
                ')' | ']' | '>' => depth -= 1,
                _ => {}
            }
            if depth == 0 || (depth == 1 && letter == ',') {
                params.extend(Some(form[start..at].trim()).filter(|param| !param.is_empty()));
                start = at + 1;
            }
            if depth == 0 {
                break;
            }
        }
        Some(Self::new(&format!("{name}{}", &form[..open]), params.into_iter().skip(skipped), &form[start..]))
    }

    /// Drops the parameter whose text starts with `name`.
    pub(crate) fn remove(&mut self, name: &str) {
        let Some((first, last)) = self.params.first().zip(self.params.last()) else { return };
        let kept = self.params.iter().map(|range| &self.label[range.clone()]).filter(|param| !param.starts_with(name));
        *self = Self::new(&self.label[..first.start - 1], kept, &self.label[last.end + 1..]);
    }

    /// Without its qualifier, its type and its default.
    pub(crate) fn param_name(&self, position: usize) -> Option<&str> {
        self.param(position)?.split([':', '?', '=']).next()?.split_whitespace().next_back()
    }

    pub fn param(&self, position: usize) -> Option<&str> {
        self.label.get(self.params.get(position)?.clone())
    }
}

/// The ways to call a function, a method, a class after `new`, a built-in type or a decorator.
pub fn signatures(snapshot: &Snapshot, definition: &Definition) -> Vec<Signature> {
    let from_table = |name: &str, forms: &[&str], skipped| {
        forms.iter().filter_map(|form| Signature::from_table(name, form, skipped)).collect()
    };
    match definition {
        Definition::Def(def) => Vec::from_iter(declared_signature(snapshot, *def)),
        Definition::Local(_) => Vec::from_iter(local_signature(snapshot, definition)),
        Definition::Builtin(_) if definition.kind(snapshot) == Kind::Field => Vec::new(),
        Definition::Builtin(it) => {
            from_table(it.name(), it.signatures(), usize::from(it.class() == BuiltinClass::Member))
        }
        Definition::Predeclared(it) => from_table(it.name, it.signatures, 0),
        Definition::BuiltinType(name) => constructors(name),
        _ => Vec::new(),
    }
}

/// A declaration without its body or value, in TypeScript's syntax. A built-in has a line for each signature.
pub fn declaration(snapshot: &Snapshot, definition: &Definition, name: &str) -> String {
    let typed = |head: &str| match value_type(snapshot, definition) {
        Some(ty) => format!("{head}: {ty}"),
        None => head.to_owned(),
    };
    let labels = |keyword: &str| {
        let lines = signatures(snapshot, definition).into_iter().map(|it| format!("{keyword}{}", it.label));
        Some(lines.collect::<Vec<_>>().join("\n")).filter(|lines| !lines.is_empty())
    };
    match (definition, definition.kind(snapshot)) {
        (Definition::Def(def), _) => declared(snapshot, *def).unwrap_or_else(|| name.to_owned()),
        (_, Kind::Function) => labels("function ").unwrap_or_else(|| name.to_owned()),
        (_, Kind::Method) => labels("").unwrap_or_else(|| name.to_owned()),
        (_, Kind::Decorator) => labels("@").unwrap_or_else(|| format!("@{name}")),
        (Definition::Local(_), Kind::Variable) => match definition.local(snapshot).map(|(_, _, local)| local.kind) {
            Some(LocalKind::Let) => typed(&format!("let {name}")),
            _ => typed(&format!("const {name}")),
        },
        (_, Kind::Constant) => typed(&format!("const {name}")),
        (Definition::Namespace(_, path), _) => format!("namespace {path}"),
        (_, Kind::Namespace) => format!("namespace {name}"),
        (Definition::Module(file), _) => {
            format!("module {:?}", snapshot.path(*file).file_name().unwrap_or_default().to_string_lossy())
        }
        (Definition::BuiltinType(name), _) => format!("type {name}{}", describe_type(name).map_or("", |it| it.0)),
        (_, Kind::TypeParameter) => format!("type {name}"),
        _ => typed(name),
    }
}

/// What stands beside a name in a list: the type of a value, or the parameters and the result of a function.
pub fn detail(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    match (definition, definition.kind(snapshot)) {
        (Definition::BuiltinType(name), _) => describe_type(name).map(|it| it.0.to_owned()).filter(|it| !it.is_empty()),
        (&Definition::Def(def), Kind::Constant)
            if let GlobalKind::OpenConstant { value, .. } = global(snapshot.db(), def).kind =>
        {
            Some(format!("= {value}"))
        }
        (&Definition::Def(def), Kind::Class) => match ItemView::declaring(snapshot, def)? {
            (view, Decl { kind: DeclKind::Struct(it), .. }) if !it.type_params.is_empty() => {
                Some(type_params(view, &it.type_params))
            }
            _ => None,
        },
        (_, Kind::Function | Kind::Method | Kind::Constructor | Kind::Decorator) => {
            let label = signatures(snapshot, definition).into_iter().next()?.label;
            Some(label[label.find(['<', '('])?..].to_owned())
        }
        _ => value_type(snapshot, definition),
    }
}

/// Its doc comment, or our sentence about a built-in, as Markdown.
pub fn documentation(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    match definition {
        Definition::Builtin(builtin) => Some(builtin.summary().to_owned()),
        Definition::BuiltinType(name) => describe_type(name).map(|it| it.1),
        Definition::Predeclared(it) => Some(it.summary.to_owned()),
        Definition::StageValue(name) => describe_stage_value(name).map(str::to_owned),
        _ => comment(snapshot, definition).map(|comment| jsdoc::to_markdown(&comment)),
    }
}

/// Its doc comment as written, without the stars.
pub(crate) fn comment(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    let comment_before = |view: ItemView<'_>, range: TextRange| {
        let above = view.territory.slice(snapshot.text(view.file()));
        doc_comment(above, view.place(range).start - view.territory.start)
    };
    match definition {
        Definition::Def(def) => {
            ItemView::declaring(snapshot, *def).and_then(|(view, decl)| comment_before(view, decl.range))
        }
        Definition::Local(span) => {
            let view = ItemView::of(snapshot, span.anchor)?;
            let declares = |kind: &StmtKind| match kind {
                StmtKind::Let { bindings, .. } => bindings.iter().any(|it| view.item[it.pattern].range == span.range),
                StmtKind::Function { pattern, .. } => view.item[*pattern].range == span.range,
                _ => false,
            };
            comment_before(
                view,
                view.item.stmts.values().find(|it| declares(&it.kind)).map_or(span.range, |it| it.range),
            )
        }
        Definition::Namespace(file, _) => {
            definition.targets(snapshot).iter().find_map(|block| doc_comment(snapshot.text(*file), block.range.start))
        }
        _ => None,
    }
}

/// The type of a value, as written if it is.
pub fn value_type(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    let as_written = match definition {
        Definition::Def(def) => ItemView::declaring(snapshot, *def).and_then(|(view, decl)| match decl.kind {
            DeclKind::Variable { ty, .. } | DeclKind::Field { ty, is_optional: false, .. } => written(view, ty),
            DeclKind::Method { function, kind: MethodKind::Getter } => written(view, view.item[function].result),
            _ => None,
        }),
        Definition::Local(span) => {
            ItemView::of(snapshot, span.anchor).and_then(|view| written(view, annotation(view, span.range)))
        }
        Definition::Predeclared(it) => it.signatures.first()?.strip_prefix(": ").map(str::to_owned),
        Definition::StageValue(name) => StageValue::named(name)?.ty.as_ref().map(ToString::to_string),
        _ => None,
    };
    as_written.or_else(|| definition.ty(snapshot).map(|ty| ty.to_string()))
}

/// The type that is written beside the local or the required parameter whose name has this range.
pub(crate) fn annotation(view: ItemView<'_>, name: TextRange) -> Option<TypeId> {
    let params = view.item.functions.values().flat_map(|function| &function.params).filter(|param| !param.is_optional);
    let bindings = view.item.stmts.values().flat_map(|stmt| match &stmt.kind {
        StmtKind::Let { bindings, .. } => &bindings[..],
        _ => &[],
    });
    let mut all = params.map(|param| (param.pattern, param.ty)).chain(bindings.map(|it| (it.pattern, it.ty)));
    all.find(|&(pattern, _)| view.item[pattern].range == name)?.1
}

/// The text of a node on one line, without comments.
pub fn one_line(view: ItemView<'_>, range: TextRange) -> String {
    let text = view.text(range);
    let (mut line, mut end) = (String::new(), 0);
    for token in tokens(text).filter(|token| !token.is_comment()) {
        line += if token.range.start > end && !line.is_empty() { " " } else { "" };
        line += token.range.slice(text);
        end = token.range.end;
    }
    line
}

fn written(view: ItemView<'_>, ty: Option<TypeId>) -> Option<String> {
    Some(one_line(view, view.item[ty?].range)).filter(|text| !text.is_empty())
}

fn type_params(view: ItemView<'_>, params: &[TypeParam]) -> String {
    let param = |param: &TypeParam| match written(view, param.constraint) {
        Some(constraint) => format!("{} extends {constraint}", param.name.text),
        None => param.name.text.to_string(),
    };
    if params.is_empty() {
        String::new()
    } else {
        format!("<{}>", params.iter().map(param).collect::<Vec<_>>().join(", "))
    }
}

fn function_signature(
    view: ItemView<'_>,
    name: &str,
    id: FunctionId,
    result: Option<Ty>,
    body: Option<&Body>,
) -> Signature {
    let function = &view.item[id];
    let params = function.params.iter().map(|param| {
        let qualifiers = param.decorators.iter().filter(|it| matches!(it.name.text.as_str(), "inout" | "out"));
        let mut text: String = qualifiers.map(|it| format!("@{} ", it.name.text)).collect();
        text += &one_line(view, view.item[param.pattern].range);
        text += if param.is_optional { "?" } else { "" };
        let inferred = || Some(body?.patterns.get(&param.pattern)?.ty.to_string());
        text.extend(written(view, param.ty).or_else(inferred).map(|ty| format!(": {ty}")));
        text.extend(param.default.map(|value| format!(" = {}", one_line(view, view.item[value].range))));
        text
    });
    let result = written(view, function.result).or_else(|| result.map(|ty| ty.to_string()));
    let head = format!("{name}{}", type_params(view, &function.type_params));
    Signature::new(&head, params, &result.map(|ty| format!(": {ty}")).unwrap_or_default())
}

fn declared_signature(snapshot: &Snapshot, def: DefId) -> Option<Signature> {
    let (view, decl) = ItemView::declaring(snapshot, def)?;
    let constructor_of = |class: &Decl, def: DefId| {
        let (view, decl) = ItemView::declaring(snapshot, def)?;
        Some(function_signature(view, &class.name.text, decl.function()?, None, None))
    };
    match &decl.kind {
        DeclKind::Struct(strukt) if strukt.form == StructForm::Class => {
            match members::constructor(snapshot, &shown_class(snapshot.db(), def)?, 0) {
                Some(constructor) => constructor_of(decl, constructor),
                None => Some(Signature::new(&decl.name.text, [""; 0], "")),
            }
        }
        DeclKind::Method { kind: MethodKind::Constructor, .. } => constructor_of(&view.item[decl.parent?], def),
        DeclKind::Method { kind: MethodKind::Getter | MethodKind::Setter, .. } => None,
        DeclKind::Mixin { base, .. } => Some(Signature::new(&decl.name.text, base.iter().map(|it| &it.text), "")),
        _ => {
            let function = decl.function()?;
            let is_inferred = view.item[function].result.is_none();
            let result = is_inferred.then(|| Definition::Def(def).ty(snapshot)).flatten();
            Some(function_signature(view, &decl.name.text, function, result, None))
        }
    }
}

fn local_signature(snapshot: &Snapshot, definition: &Definition) -> Option<Signature> {
    let (view, body, local) = definition.local(snapshot)?;
    if let LocalKind::Function(function) = local.kind {
        return Some(function_signature(view, &local.name, function, definition.ty(snapshot), Some(body)));
    }
    match (annotation(view, local.range).map(|ty| &view.item[ty].kind), &local.ty) {
        (Some(&typeshade_syntax::ast::TypeKind::Function(function)), _) => {
            Some(function_signature(view, &local.name, function, None, None))
        }
        (_, Ty::Function(function)) => {
            let params = function.params.iter().map(ToString::to_string);
            Some(Signature::new(&local.name, params, &format!(": {}", function.result)))
        }
        _ => None,
    }
}

fn declared(snapshot: &Snapshot, def: DefId) -> Option<String> {
    let (view, decl) = ItemView::declaring(snapshot, def)?;
    let name = qualified_name(snapshot.db(), def);
    let prefix = name.strip_suffix(decl.name.text.as_str()).unwrap_or_default();
    let ty = || value_type(snapshot, &Definition::Def(def)).map(|ty| format!(": {ty}")).unwrap_or_default();
    let flagged = |flag: bool, word: &'static str| if flag { word } else { "" };
    let modifiers = [
        flagged(decl.modifiers.is_declared, "declare "),
        flagged(decl.modifiers.is_static, "static "),
        flagged(decl.modifiers.is_abstract, "abstract "),
        flagged(decl.modifiers.is_readonly, "readonly "),
    ];
    let text = match &decl.kind {
        DeclKind::Function { call_form: None, .. } if decl.is_entry() => {
            let decorators: String = decl.decorators.iter().map(|it| one_line(view, it.range) + "\n").collect();
            format!("{decorators}function {prefix}{}", declared_signature(snapshot, def)?.label)
        }
        DeclKind::Function { .. } | DeclKind::Mixin { .. } => {
            format!("function {prefix}{}", declared_signature(snapshot, def)?.label)
        }
        DeclKind::Method { kind: MethodKind::Constructor, .. } => {
            format!("new {}", declared_signature(snapshot, def)?.label)
        }
        DeclKind::Method { kind: MethodKind::Getter, .. } => format!("get {name}{}", ty()),
        DeclKind::Method { kind: MethodKind::Setter, .. } => format!("set {name}{}", ty()),
        DeclKind::Field { .. } => format!("{name}{}", ty()),
        DeclKind::Method { .. } => format!("{prefix}{}", declared_signature(snapshot, def)?.label),
        DeclKind::Struct(strukt) => {
            let keyword = match strukt.form {
                StructForm::Class => "class",
                StructForm::Interface => "interface",
                StructForm::Alias => "type",
            };
            let bases: Vec<String> =
                strukt.extends.iter().map(|base| one_line(view, view.item[base.expr].range)).collect();
            let extends = flagged(!bases.is_empty(), " extends ");
            format!("{keyword} {name}{}{extends}{}", type_params(view, &strukt.type_params), bases.join(", "))
        }
        DeclKind::Alias { type_params: params, ty } => {
            format!("type {name}{} = {}", type_params(view, params), written(view, Some(*ty))?)
        }
        DeclKind::Enum { .. } => {
            let members = enum_members(snapshot.db(), def);
            let lines = members.iter().take(MOST_MEMBERS).map(|(name, _, value)| format!("  {name} = {value},\n"));
            let more = flagged(members.len() > MOST_MEMBERS, "  …\n");
            format!("enum {name} {{\n{}{more}}}", lines.collect::<String>())
        }
        DeclKind::Variable { is_const, .. } => format!("{} {name}{}", if *is_const { "const" } else { "let" }, ty()),
        _ => name.to_string(),
    };
    Some(modifiers.concat() + text.as_str())
}

fn constructors(name: &str) -> Vec<Signature> {
    let form = |params: Vec<String>| Signature::new(name, params, &format!(": {name}"));
    if let Some(Ty::Vector(scalar, size)) = numeric_type(name) {
        let element = scalar.name();
        let letters = &"xyzw"[..usize::from(size)];
        let vector = |length: usize| format!("vec{length}{}", &name[4..]);
        // Each bit of `cuts` says whether a new argument starts after that component.
        let splits = (1..1u8 << (size - 1)).rev().map(|cuts| {
            let mut at = 0;
            let parts = letters.split_inclusive(|_| (cuts >> at & 1 == 1, at += 1).0);
            form(
                parts
                    .map(|part| {
                        format!("{part}: {}", if part.len() == 1 { element.into() } else { vector(part.len()) })
                    })
                    .collect(),
            )
        });
        let wholes = [format!("all: {element}"), format!("other: vec{size}<T>")].map(|param| form(vec![param]));
        return splits.chain(wholes).collect();
    }
    if let Some(Ty::Matrix { columns, rows, .. }) = numeric_type(name) {
        let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| format!("m{column}{row}: f32")));
        return vec![form((0..columns).map(|it| format!("column{it}: vec{rows}")).collect()), form(cells.collect())];
    }
    match name {
        "f32" | "f64" | "i32" | "u32" | "bool" => vec![form(vec!["value: T".to_owned()])],
        "array" => vec![Signature::new("array<T, N>", ["...elements: T"], ": array<T, N>")],
        _ => Vec::new(),
    }
}
