//! Help while typing: completion and signatures.

use tower_lsp::lsp_types::*;
use typeshade_ide::{self as ide, Kind};

use crate::view::Shader;

pub const COMPLETION_TRIGGERS: [&str; 5] = [".", "@", "\"", "'", "/"];
pub const SIGNATURE_TRIGGERS: [&str; 2] = ["(", ","];

/// Whether the word at the cursor follows a dot. It is then no name that another file could supply.
pub fn completes_member(shader: &Shader<'_>, position: Position) -> bool {
    let before = &shader.snapshot.text(shader.file)[..shader.offset(position) as usize];
    before.trim_end_matches(|letter: char| letter.is_alphanumeric() || "_$#".contains(letter)).ends_with('.')
}

pub fn completions(shader: &Shader<'_>, position: Position) -> CompletionResponse {
    let found = ide::completions(&shader.snapshot, shader.file, shader.offset(position));
    let (client, takes_snippets) = (shader.state.client, shader.state.client.expands_snippets);
    let (insert, replace) = (shader.range(found.insert_range), shader.range(found.range));
    // With one range, the word after the cursor must stay: the user may be typing in front of it.
    let text_edit = |new_text: String| match client.takes_two_ranges && insert != replace {
        true => CompletionTextEdit::from(InsertReplaceEdit { new_text, insert, replace }),
        false => TextEdit::new(insert, new_text).into(),
    };
    let convert = |(rank, item): (usize, ide::Completion)| {
        let snippet = item.snippet.filter(|_| takes_snippets);
        let opens_call = item.opens_call && snippet.is_some() && client.shows_signatures_on_command;
        let edits: Vec<TextEdit> = item.edits.iter().map(|edit| shader.text_edit(edit)).collect();
        let (detail, source) = match item.source {
            Some(source) if !client.shows_label_details => {
                (Some(format!("{} from \"{source}\"", item.detail.unwrap_or_default()).trim_start().to_owned()), None)
            }
            source => (item.detail, source),
        };
        CompletionItem {
            kind: Some(completion_kind(item.kind, client.newer_kinds.completions)),
            label_details: source.map(|source| CompletionItemLabelDetails { detail: None, description: Some(source) }),
            detail,
            documentation: item.documentation.map(|text| client.formats.completion.documentation(text)),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(text_edit(snippet.unwrap_or_else(|| item.label.clone()))),
            additional_text_edits: Some(edits).filter(|edits| !edits.is_empty()),
            command: opens_call
                .then(|| Command::new(String::new(), "editor.action.triggerParameterHints".to_owned(), None)),
            tags: item.is_deprecated.then(|| vec![CompletionItemTag::DEPRECATED]),
            label: item.label,
            ..CompletionItem::default()
        }
    };
    let templates: Vec<String> =
        found.items.iter().filter(|item| item.kind == Kind::Snippet).map(|item| item.label.clone()).collect();
    let usable = found.items.into_iter().filter(|item| match item.kind {
        Kind::Snippet => takes_snippets,
        Kind::Keyword => !(takes_snippets && templates.contains(&item.label)),
        _ => true,
    });
    CompletionList { is_incomplete: found.is_incomplete, items: usable.enumerate().map(convert).collect() }.into()
}

fn completion_kind(kind: Kind, takes_newer: bool) -> CompletionItemKind {
    match kind {
        Kind::Alias | Kind::BuiltinType | Kind::TypeParameter if !takes_newer => CompletionItemKind::CLASS,
        Kind::EnumMember | Kind::Constant if !takes_newer => CompletionItemKind::VALUE,
        Kind::Function | Kind::Decorator => CompletionItemKind::FUNCTION,
        Kind::Method => CompletionItemKind::METHOD,
        Kind::Constructor => CompletionItemKind::CONSTRUCTOR,
        Kind::Accessor => CompletionItemKind::PROPERTY,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Class => CompletionItemKind::CLASS,
        Kind::Interface => CompletionItemKind::INTERFACE,
        Kind::Alias | Kind::BuiltinType => CompletionItemKind::STRUCT,
        Kind::Enum => CompletionItemKind::ENUM,
        Kind::EnumMember => CompletionItemKind::ENUM_MEMBER,
        Kind::Namespace | Kind::Module => CompletionItemKind::MODULE,
        Kind::Constant => CompletionItemKind::CONSTANT,
        Kind::Variable | Kind::Resource | Kind::Parameter => CompletionItemKind::VARIABLE,
        Kind::TypeParameter => CompletionItemKind::TYPE_PARAMETER,
        Kind::Key => CompletionItemKind::VALUE,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Snippet => CompletionItemKind::SNIPPET,
    }
}

pub fn signature_help(shader: &Shader<'_>, position: Position) -> Option<SignatureHelp> {
    let help = ide::signature_help(&shader.snapshot, shader.file, shader.offset(position))?;
    let client = shader.state.client;
    let documentation = |text: Option<String>| text.map(|text| client.formats.signature.documentation(text));
    let convert = |signature: ide::render::Signature| {
        // These count UTF-16 units, whatever the encoding of positions.
        let units = |end: usize| signature.label[..end].encode_utf16().count() as u32;
        let parameters = signature.params.iter().enumerate().map(|(at, param)| ParameterInformation {
            label: match client.takes_label_offsets {
                true => ParameterLabel::LabelOffsets([units(param.start), units(param.end)]),
                false => ParameterLabel::Simple(signature.label[param.start..param.end].to_owned()),
            },
            documentation: documentation(help.parameter_documentation.get(at).cloned().flatten()),
        });
        SignatureInformation {
            parameters: Some(parameters.collect()),
            label: signature.label,
            documentation: documentation(help.documentation.clone()),
            active_parameter: None,
        }
    };
    Some(SignatureHelp {
        signatures: help.signatures.into_iter().map(convert).collect(),
        active_signature: Some(help.active_signature as u32),
        active_parameter: Some(help.active_parameter as u32),
    })
}
