//! Collects completions, and puts them in order.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::TextRange;
use typeshade_sema::Ty;

use super::{Completion, Completions, Cursor, PLACEHOLDER};
use crate::item::ItemView;
use crate::predeclared::is_old_spelling;
use crate::{Definition, Kind, render};

/// From the likeliest to the least likely. Within a rank, items keep the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A local, or a member.
    Near,
    /// Declared in this file, or imported.
    Declared,
    Keyword,
    Builtin,
    /// Such as `true` and `null`, where their type is not the expected one.
    Literal,
    Template,
    NotImported,
    Rare,
}

pub(super) struct List<'a> {
    pub cursor: &'a Cursor<'a>,
    /// What has this type goes first.
    pub expected: Option<Ty>,
    pub is_incomplete: bool,
    /// With whether each lacks the expected type.
    items: Vec<((bool, Rank), Completion)>,
}

/// What a name is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Value,
    /// After `new`.
    Construction,
    Type,
    /// The name alone.
    Mention,
}

impl<'a> List<'a> {
    pub const fn new(cursor: &'a Cursor<'a>) -> Self {
        Self { cursor, expected: None, is_incomplete: false, items: Vec::new() }
    }

    pub fn add(&mut self, rank: Rank, item: Completion) {
        self.add_typed(rank, item, None);
    }

    pub fn add_typed(&mut self, rank: Rank, item: Completion, ty: Option<&Ty>) {
        let fits =
            self.expected.as_ref().zip(ty).is_some_and(|(expected, ty)| expected == ty || expected.payload() == ty);
        if !item.label.contains(PLACEHOLDER) {
            self.items.push(((!fits, rank), item));
        }
    }

    /// Adds what `name` stands for in `trial`, the project with the placeholder.
    pub fn add_definition(&mut self, trial: &Snapshot, rank: Rank, name: &str, definition: &Definition, usage: Usage) {
        let snapshot = self.describing(trial, definition);
        let mut item = Completion::new(name, definition.kind(snapshot));
        item.detail = render::detail(snapshot, definition);
        item.documentation = render::documentation(snapshot, definition);
        item.is_deprecated =
            definition.is_builtin() && usage == Usage::Value && rank != Rank::Near && is_old_spelling(name);
        if usage == Usage::Construction {
            item.detail = render::signatures(snapshot, definition)
                .pop()
                .and_then(|it| Some(it.label[it.label.find('(')?..].into()));
        }
        self.add_brackets(&mut item, usage);
        let ty = self.expected.as_ref().and_then(|expected| match definition {
            // A scalar is wanted almost everywhere, and a cast seldom.
            Definition::BuiltinType(_) if matches!(expected.payload(), Ty::Scalar(_)) => None,
            Definition::BuiltinType(name) => {
                (expected.payload().to_string() == name.as_str()).then(|| expected.clone())
            }
            Definition::Def(class) if item.kind == Kind::Class => {
                matches!(expected.payload(), Ty::Struct(it) if it.def == *class).then(|| expected.clone())
            }
            _ => definition.ty(snapshot),
        });
        self.add_typed(if item.is_deprecated { Rank::Rare } else { rank }, item, ty.as_ref());
    }

    /// The real project has most answers ready, and agrees with the trial on every item that the two share.
    fn describing<'s>(&self, trial: &'s Snapshot, definition: &Definition) -> &'s Snapshot
    where
        'a: 's,
    {
        let (real, Definition::Def(def)) = (self.cursor.snapshot, definition) else { return trial };
        let views = ItemView::of(real, def.anchor).zip(ItemView::of(trial, def.anchor));
        if views.is_some_and(|(a, b)| std::ptr::eq(a.item, b.item)) { real } else { trial }
    }

    /// Gives a function its parentheses and a generic type its angle brackets, unless they are there.
    pub fn add_brackets(&self, item: &mut Completion, usage: Usage) {
        let (name, detail) = (plain(&item.label), item.detail.as_deref().unwrap_or_default());
        let is_handed_on = matches!(self.expected, Some(Ty::Function(_)));
        let is_called = match usage {
            Usage::Value => matches!(item.kind, Kind::Function | Kind::Method | Kind::BuiltinType) && !is_handed_on,
            Usage::Construction => item.kind == Kind::Class,
            Usage::Type | Usage::Mention => false,
        };
        if self.cursor.after().starts_with(['(', '<']) {
            return;
        }
        if is_called {
            item.opens_call = !detail.starts_with("()");
            item.snippet = Some(if item.opens_call { format!("{name}($0)") } else { format!("{name}()") });
        } else if usage == Usage::Type && detail.starts_with('<') {
            item.snippet = Some(format!("{name}<$0>"));
        }
    }

    pub fn finish(mut self, insert_range: TextRange) -> Completions {
        self.items.sort_by_key(|(order, _)| *order);
        let items = self.items.into_iter().map(|(_, item)| item).collect();
        Completions { range: self.cursor.range, insert_range, items, is_incomplete: self.is_incomplete }
    }
}

/// Text that stays text in a snippet.
pub(super) fn plain(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}
