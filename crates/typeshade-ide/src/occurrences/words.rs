//! Looks up the words that the checker has said nothing about.

use rustc_hash::FxHashMap;
use typeshade_sema::db::declaration;
use typeshade_sema::scope::{self, Space};
use typeshade_sema::{DefId, Ty, decl};
use typeshade_syntax::TokenKind;
use typeshade_syntax::ast::{DeclKind, Expr, ExprKind, TypeKind};

use super::{Index, Role, is_member};
use crate::Definition;
use crate::instances::shown_class;
use crate::item::{ItemView, is_named};
use crate::members::Receiver;
use crate::predeclared::{self, Owner, describe_type};

const RESERVED: &str = "await break case catch class const continue debugger default delete do else enum export \
    extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof undefined var void while with yield";

/// Words that can be names, and are keywords in some places.
const CONTEXTUAL: [&str; 11] =
    ["abstract", "as", "declare", "from", "get", "namespace", "of", "readonly", "satisfies", "set", "type"];

/// Whether the text is one word, which can stand after a dot.
pub fn is_name(text: &str) -> bool {
    let first = typeshade_syntax::tokens(text).next();
    text != "#" && first.is_some_and(|token| token.kind == TokenKind::Word && token.range.slice(text) == text)
}

/// Whether no variable can have this name.
pub fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == word)
}

/// What a name means at an offset, where it follows no dot.
pub fn lookup(view: ItemView<'_>, offset: u32, space: Space, name: &str) -> Option<Definition> {
    let db = view.snapshot.db();
    if space == Space::Value
        && let Some(local) = view.locals_at(offset).into_iter().find(|local| local.name == name)
    {
        return Some(Definition::Local(view.anchor.span(local.range)));
    }
    if let Some(param) = view.type_params_at(offset).find(|param| param.text == name) {
        return Some(Definition::TypeParameter(view.anchor.span(param.range)));
    }
    let around = view.decls_at(offset);
    for decl in around.iter().map(|&decl| &view.item[decl]) {
        if let DeclKind::Enum { members } = &decl.kind
            && let Some(&member) = members.iter().find(|&&member| view.item[member].name.text == name)
        {
            return Some(Definition::Def(view.def(member)));
        }
    }
    // Between the members of a namespace, its names are those that a member sees.
    let within = around.first().map(|&decl| match &view.item[decl].kind {
        DeclKind::Namespace { members } => members.first().copied().unwrap_or(decl),
        _ => decl,
    });
    let within = within.map(|decl| view.def(decl)).or_else(|| first_declaration(view));
    if let Some(symbol) = within.and_then(|within| scope::lookup(db, within, space, name)) {
        return Definition::of_symbol(&symbol);
    }
    let value = (space == Space::Value).then(|| predeclared::find(Owner::Global, name)).flatten();
    value.or_else(|| describe_type(name).map(|_| Definition::BuiltinType(name.into())))
}

fn first_declaration(view: ItemView<'_>) -> Option<DefId> {
    ItemView::all(view.snapshot, view.file()).find_map(|view| Some(view.def(*view.item.roots.first()?)))
}

impl<'a> Index<'a> {
    pub(super) fn add_words(&mut self) {
        let view = self.view;
        let mut spaces = FxHashMap::default();
        let types =
            view.item.types.values().filter(|ty| matches!(ty.kind, TypeKind::Name { .. } | TypeKind::Path { .. }));
        spaces.extend(types.map(|ty| (view.place(ty.range).start, Space::Type)));
        let values = view.item.exprs.values().filter(|expr| matches!(expr.kind, ExprKind::Name(_)));
        spaces.extend(values.map(|expr| (view.place(expr.range).start, Space::Value)));
        let is_link = view.item.decls.values().any(|decl| crate::item::specifier(decl).is_some());

        for at in 0..self.code.len() {
            let (token, word) = (self.code[at], self.word(at, 0));
            let (start, space) = (token.range.start, spaces.get(&token.range.start).copied());
            // The key of a shorthand is no answer for its value.
            let is_settled = self.found.get(&start).is_some_and(|meanings| {
                space.is_none() || meanings.iter().any(|it| !is_member(view.snapshot, &it.definition))
            });
            if token.kind != TokenKind::Word || is_settled || (is_link && view.range.contains(token.range)) {
                continue;
            }
            let (definition, role) = if matches!(self.word(at, -1), "." | "?.") {
                (self.receiver_of(at).and_then(|receiver| receiver.member(view.snapshot, word)), Role::Read)
            } else if self.word(at, -1) == "new"
                && let Some(class) = predeclared::find(Owner::Constructor, word)
            {
                (Some(class), Role::Read)
            } else if space.is_none()
                && let Some(overloaded) = self.overloaded(at)
            {
                (Some(Definition::Def(overloaded)), Role::Declaration)
            } else if let Some(space) = space.filter(|_| word != "void").or_else(|| self.guess_space(at)) {
                let other = if space == Space::Type { Space::Value } else { Space::Type };
                (lookup(view, start, space, word).or_else(|| lookup(view, start, other, word)), Role::Read)
            } else {
                continue;
            };
            definition.into_iter().for_each(|definition| self.note(token.range, definition, role));
        }
    }

    /// The text of the token that is `step` places after the one at `at`.
    fn word(&self, at: usize, step: isize) -> &'a str {
        at.checked_add_signed(step).and_then(|at| self.code.get(at)).map_or("", |token| token.range.slice(self.text))
    }

    /// For a word with no node, what it probably names. `None` for a keyword, a key or a new name.
    fn guess_space(&self, at: usize) -> Option<Space> {
        let (previous, word, next) = (self.word(at, -1), self.word(at, 0), self.word(at, 1));
        let is_labelled = next == ":" || (next == "?" && self.word(at, 2) == ":");
        let starts_entry = matches!(previous, "{" | "," | "(" | ";" | "[" | ")" | "readonly")
            || (self.code[at].indent.is_some() && previous != "?");
        let is_new = matches!(previous, "@" | "let" | "const" | "var" | "function" | "class" | "interface");
        if is_reserved(word) || CONTEXTUAL.contains(&word) || is_new || (is_labelled && starts_entry) {
            return None;
        }
        let is_type = matches!(previous, ":" | "<" | "|" | "&" | "as" | "extends" | "implements" | "satisfies");
        Some(if is_type { Space::Type } else { Space::Value })
    }

    /// For the name of an overload signature, its implementation.
    fn overloaded(&self, at: usize) -> Option<DefId> {
        let (view, start) = (self.view, self.code[at].range.start);
        if !matches!(self.word(at, 1), "(" | "<") || view.body_at(start).is_some() {
            return None;
        }
        let named = view.item.decls.iter().filter(|(_, decl)| is_named(view.item, decl) && decl.function().is_some());
        let later = named.filter(|(_, decl)| view.place(decl.name.range).start > start);
        let (id, decl) = later.min_by_key(|(_, decl)| decl.name.range)?;
        (decl.name.text == self.word(at, 0)).then(|| view.def(id))
    }

    /// What stands before the dot of the word at `at`.
    pub(super) fn receiver_of(&self, at: usize) -> Option<Receiver> {
        let (view, object) = (self.view, self.code.get(at.checked_sub(2)?)?);
        let typed = self.objects.get(&self.code[at].range.start).filter(|ty| !ty.is_error());
        let typed = typed.map(|&ty| Receiver::Value(ty.clone()));
        if let keyword @ ("this" | "super") = self.word(at, -2) {
            let (db, class) = (view.snapshot.db(), view.class_at(object.range.start)?);
            let member = view.def(*view.decls_at(object.range.start).first()?);
            let is_static = declaration(db, member)?.1.modifiers.is_static;
            let class = if is_static { decl::class_name(db, class) } else { shown_class(db, class)? };
            return Some(match keyword {
                "super" => Receiver::Base { class, is_static },
                _ if is_static => Receiver::Class(class),
                _ => Receiver::Value(Ty::Struct(class)),
            });
        }
        let named = self.found.get(&object.range.start).filter(|_| object.kind == TokenKind::Word);
        match named.and_then(|meanings| Receiver::of(view.snapshot, &meanings.first()?.definition)) {
            named @ (None | Some(Receiver::Value(_))) => typed.or(named).or_else(|| self.new_array_before(at)),
            named => named,
        }
    }

    /// The checker takes `new Array(n).fill(v)` as a whole, so the part before the dot has no type of its own.
    fn new_array_before(&self, at: usize) -> Option<Receiver> {
        let (item, dot) = (self.view.item, self.code[at - 1].range.start);
        let makes_array = |expr: &Expr| match expr.kind {
            ExprKind::New { callee, .. } => predeclared::find(Owner::Constructor, self.view.text(item[callee].range)),
            _ => None,
        };
        let before = item.exprs.values().filter(|expr| self.view.place(expr.range).end == dot);
        before.filter_map(makes_array).next().map(|_| Receiver::Predeclared(Owner::Array))
    }
}
