//! What sort of thing is wanted where the placeholder stands.

use smol_str::SmolStr;
use typeshade_diagnostics::TextRange;
use typeshade_sema::Ty;
use typeshade_syntax::TokenKind;
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind, Name, PatternKind, Property, StmtKind, StructForm, TypeKind};

use super::{Cursor, expected};
use crate::brackets;
use crate::item::ItemView;
use crate::occurrences::is_reserved;

pub(super) enum Place {
    /// After a dot.
    Member {
        expr: Option<ExprId>,
        is_type: bool,
    },
    /// In an object literal or pattern, which has some keys already.
    Key {
        ty: Ty,
        given: Vec<SmolStr>,
    },
    /// The length of an array is a constant.
    Type {
        takes_length: bool,
    },
    /// After `new`, `extends` or `implements`.
    Class {
        is_built: bool,
    },
    Value {
        expr: Option<ExprId>,
        starts_statement: bool,
    },
    ClassMember,
    /// At the top level or in a namespace.
    Declaration,
    /// After a complete name or value, where only a word such as `as` or `extends` can follow.
    Connective,
    /// Only the author knows it.
    NewName,
}

impl Place {
    pub fn of(cursor: &Cursor<'_>, view: ItemView<'_>) -> Self {
        let (item, start) = (view.item, cursor.range.start);
        let starts_here = |range: TextRange| view.place(range).start == start && !range.is_empty();
        match cursor.word(1) {
            "." | "?." => {
                let is_member =
                    |kind: &ExprKind| matches!(kind, ExprKind::Member { name, .. } if starts_here(name.range));
                let expr = item.exprs.iter().find(|(_, expr)| is_member(&expr.kind)).map(|(id, _)| id);
                let is_path = |kind: &TypeKind| matches!(kind, TypeKind::Path { segments, .. } if segments.iter().any(|it| starts_here(it.range)));
                return Self::Member {
                    expr,
                    is_type: item.types.values().any(|ty| is_path(&ty.kind)) && !takes_length(cursor),
                };
            }
            "new" => return Self::Class { is_built: true },
            "implements" => return Self::Class { is_built: false },
            "import" => return Self::NewName,
            "}" if closes_import(cursor) => return Self::Connective,
            "let" | "const" | "var" | "function" | "class" | "interface" | "enum" => return Self::NewName,
            _ => {}
        }
        if let Some(place) = Self::of_key(view, start) {
            return place;
        }
        if item
            .types
            .values()
            .any(|ty| starts_here(ty.range) && matches!(ty.kind, TypeKind::Name { .. } | TypeKind::Path { .. }))
        {
            return Self::Type { takes_length: takes_length(cursor) };
        }
        if cursor.word(1) == "extends" {
            return Self::Class { is_built: false };
        }
        if follows_operand(cursor) {
            return Self::Connective;
        }
        let is_unfinished_type = matches!(cursor.word(1), "<" | ",") && is_in_type_arguments(cursor);
        let name =
            item.exprs.iter().find(|(_, expr)| starts_here(expr.range) && matches!(expr.kind, ExprKind::Name(_)));
        if let Some((expr, _)) = name.filter(|_| !is_unfinished_type) {
            let starts_statement =
                item.stmts.values().any(|it| starts_here(it.range) && matches!(it.kind, StmtKind::Expr(_)));
            return Self::Value { expr: Some(expr), starts_statement };
        }
        let is_new = item.patterns.values().any(|pattern| starts_here(pattern.range))
            || item
                .decls
                .values()
                .any(|it| starts_here(it.name.range) && matches!(it.kind, DeclKind::Destructured { .. }))
            || view.type_params().any(|(name, _)| starts_here(name.range));
        if is_new {
            return Self::NewName;
        }
        if is_unfinished_type || matches!(cursor.word(1), ":" | "as" | "|") {
            return Self::Type { takes_length: takes_length(cursor) };
        }
        Self::of_surroundings(cursor, view)
    }

    fn of_key(view: ItemView<'_>, start: u32) -> Option<Self> {
        let place = |keys: Vec<&Name>, ty: &dyn Fn() -> Option<Ty>| {
            keys.iter().any(|key| view.place(key.range).start == start).then(|| Self::Key {
                ty: ty().unwrap_or(Ty::Error),
                given: keys.iter().map(|key| key.text.clone()).collect(),
            })
        };
        let in_literal = view.item.exprs.iter().find_map(|(id, expr)| {
            let ExprKind::Object(properties) = &expr.kind else { return None };
            let keys =
                properties.iter().filter_map(|it| if let Property::Named { key, .. } = it { Some(key) } else { None });
            place(keys.collect(), &|| expected::type_of(view, id))
        });
        in_literal.or_else(|| {
            view.item.patterns.iter().find_map(|(id, pattern)| {
                let PatternKind::Object(entries) = &pattern.kind else { return None };
                let ty = || Some(view.body_at(start)?.1.patterns.get(&id)?.ty.clone());
                place(entries.iter().map(|(key, _)| key).collect(), &ty)
            })
        })
    }

    /// For a placeholder that became no type and no expression.
    fn of_surroundings(cursor: &Cursor<'_>, view: ItemView<'_>) -> Self {
        let start = cursor.range.start;
        let is_named_here = |name: &Name| view.place(name.range).start == start;
        let mut around = view.decls_at(start).into_iter().map(|decl| &view.item[decl]);
        let holder = around.find(|decl| !is_named_here(&decl.name) && view.place(decl.range).end > start);
        let is_first = matches!(cursor.word(1), "" | "{" | "}" | ";") || starts_line(cursor);
        match holder.map(|decl| &decl.kind) {
            Some(DeclKind::Struct(strukt)) if strukt.form == StructForm::Class => Self::ClassMember,
            Some(
                DeclKind::Struct(_) | DeclKind::Enum { .. } | DeclKind::Import { .. } | DeclKind::ExportList { .. },
            ) => Self::NewName,
            None | Some(DeclKind::Namespace { .. }) if matches!(cursor.word(1), "type" | "namespace") => Self::NewName,
            None | Some(DeclKind::Namespace { .. })
                if is_first || matches!(cursor.word(1), "export" | "declare" | "abstract") =>
            {
                Self::Declaration
            }
            _ => Self::Value { expr: None, starts_statement: is_first },
        }
    }
}

fn starts_line(cursor: &Cursor<'_>) -> bool {
    let previous = cursor.before.last().map_or(0, |token| token.range.end);
    TextRange::new(previous, cursor.range.start).slice(cursor.text).contains(['\n', '\r'])
}

fn closes_import(cursor: &Cursor<'_>) -> bool {
    let open = (1..).find(|&places| matches!(cursor.word(places), "{" | "")).unwrap_or_default();
    !starts_line(cursor) && matches!(cursor.word(open + 1), "import" | "type")
}

fn follows_operand(cursor: &Cursor<'_>) -> bool {
    const PREFIXES: [&str; 10] =
        ["as", "satisfies", "of", "readonly", "declare", "abstract", "get", "set", "type", "namespace"];
    let is_operand = cursor.before.last().is_some_and(|token| match token.kind {
        TokenKind::Word => !is_reserved(cursor.word(1)) && !PREFIXES.contains(&cursor.word(1)) && cursor.word(2) != "@",
        kind => matches!(kind, TokenKind::Number | TokenKind::String),
    });
    is_operand && !starts_line(cursor)
}

/// The two words before the type arguments that the cursor is in.
fn generic_name<'a>(cursor: &'a Cursor<'_>) -> Option<[&'a str; 2]> {
    let places = cursor.before.len() - brackets::unclosed_angle(&cursor.before, cursor.text)?;
    Some([cursor.word(places + 2), cursor.word(places + 1)])
}

/// Until its `>` is typed, `array<f32` is a comparison.
fn is_in_type_arguments(cursor: &Cursor<'_>) -> bool {
    matches!(generic_name(cursor), Some(["new", _] | [_, "array" | "bitcast" | "fill" | "vec2" | "vec3" | "vec4"]))
}

fn takes_length(cursor: &Cursor<'_>) -> bool {
    let mut earlier = (1..).map(|places| cursor.word(places)).take_while(|word| !matches!(*word, "" | "<"));
    matches!(generic_name(cursor), Some([_, "array" | "fill"])) && earlier.any(|word| word == ",")
}
