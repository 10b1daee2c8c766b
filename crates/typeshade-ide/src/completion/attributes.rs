//! Decorators, and the strings that have a fixed meaning: in decorators, in resource types and as directives.

use typeshade_ir::{STAGE_VALUES, Stage, TexelFormat};
use typeshade_sema::surface::{EXTENSIONS, FUNCTION_DECORATORS, INTERPOLATIONS, IO_DECORATORS};
use typeshade_syntax::Token;

use super::list::{List, Rank, Usage};
use super::{Completion, Cursor};
use crate::predeclared::{self, Owner};
use crate::{Definition, Kind, brackets, render};

pub(super) fn decorators(list: &mut List<'_>) {
    let cursor = list.cursor;
    let word = |at: usize| cursor.before[at].range.slice(cursor.text);
    let (names, rare): (&[&str], &[&str]) = match brackets::unclosed(&cursor.before, cursor.text).last() {
        Some(&open) if word(open) == "(" && stage(cursor).is_some() => (&IO_DECORATORS, &[]),
        Some(&open) if word(open) == "(" => (&["inout", "out"], &IO_DECORATORS),
        Some(&open) if (0..open).rev().map(word).find(|it| matches!(*it, "class" | "namespace")) == Some("class") => {
            (&IO_DECORATORS, &[])
        }
        _ => (&FUNCTION_DECORATORS, &[]),
    };
    for (&name, rank) in names.iter().map(|it| (it, Rank::Near)).chain(rare.iter().map(|it| (it, Rank::Rare))) {
        let Some(decorator) = predeclared::find(Owner::Decorator, name) else { continue };
        let arguments = match name {
            "builtin" | "interpolate" => Some("(\"$1\")"),
            "location" | "blend_src" => Some("(${1:0})"),
            "compute" | "workgroup_size" => Some("([${1:64}])"),
            _ => None,
        };
        let item = Completion {
            detail: render::detail(cursor.snapshot, &decorator),
            documentation: render::documentation(cursor.snapshot, &decorator),
            snippet: arguments
                .filter(|_| !cursor.after().starts_with('('))
                .map(|arguments| format!("{name}{arguments}")),
            is_deprecated: name == "diagnostic",
            ..Completion::new(name, Kind::Decorator)
        };
        list.add(rank, item);
    }
}

/// The stage of the entry whose head the cursor is in.
fn stage(cursor: &Cursor<'_>) -> Option<Stage> {
    let head = (1..).take_while(|&at| !matches!(cursor.word(at), "" | "class" | "interface" | ";"));
    let mut decorators = head.filter(|&at| cursor.word(at + 1) == "@").map(|at| cursor.word(at));
    decorators
        .find_map(|name| [Stage::Vertex, Stage::Fragment, Stage::Compute].into_iter().find(|it| it.name() == name))
}

/// Returns whether the string is one with a fixed meaning.
pub(super) fn strings(list: &mut List<'_>, string: Token) -> bool {
    let cursor = list.cursor;
    let word = |at: usize| cursor.before.get(at).map_or("", |token| token.range.slice(cursor.text));
    let unclosed = brackets::unclosed(&cursor.before, cursor.text);
    let decorator = unclosed.last().copied().filter(|&open| open >= 2 && word(open - 2) == "@");
    let open = brackets::unclosed_angle(&cursor.before, cursor.text).or(decorator);
    let owner = open.and_then(|open| open.checked_sub(1)).map_or("", word);
    let words: Vec<String> = match (owner, cursor.word(1)) {
        ("builtin", "(" | "<") => {
            stage_values(list, unclosed.iter().any(|&at| Some(at) != open && word(at) == "("));
            return true;
        }
        ("interpolate", "(") => INTERPOLATIONS.iter().map(|it| it.0.into()).collect(),
        (_, ":") if cursor.word(2) == "interpolate" => INTERPOLATIONS.iter().map(|it| it.0.into()).collect(),
        ("interpolate", ",") => {
            let chosen = INTERPOLATIONS.iter().filter(|(name, _)| cursor.word(2).trim_matches(['"', '\'']) == *name);
            chosen.flat_map(|(_, samplings)| samplings.iter().map(|&it| it.into())).collect()
        }
        ("diagnostic", "(") => ["off", "info", "warning", "error"].map(String::from).into(),
        ("diagnostic", ",") => vec!["derivative_uniformity".into()],
        ("storage", ",") => ["read_write", "read"].map(String::from).into(),
        (texture, "<") if texture.starts_with("texture_storage_") => {
            TexelFormat::ALL.iter().map(|it| it.name().into()).collect()
        }
        (texture, ",") if texture.starts_with("texture_storage_") => {
            ["write", "read", "read_write"].map(String::from).into()
        }
        _ if cursor.snapshot.tree(cursor.file).directive.is_none_or(|it| it.contains(cursor.range)) => {
            Vec::from_iter(cursor.before.is_empty().then(|| "use typeshade".into()))
        }
        (_, previous)
            if unclosed.is_empty() && string.indent.is_some() && !matches!(previous, "=" | "|" | "?" | ":") =>
        {
            EXTENSIONS.iter().map(|name| format!("enable {name}")).collect()
        }
        _ => return false,
    };
    words.into_iter().for_each(|word| list.add(Rank::Near, Completion::new(word, Kind::Key)));
    true
}

fn stage_values(list: &mut List<'_>, is_parameter: bool) {
    let stage = stage(list.cursor);
    for value in &STAGE_VALUES {
        if stage.is_none_or(|stage| if is_parameter { value.input_of } else { value.output_of }.contains(&stage)) {
            let definition = Definition::StageValue(value.name);
            list.add_definition(list.cursor.snapshot, Rank::Near, value.name, &definition, Usage::Mention);
        }
    }
}
