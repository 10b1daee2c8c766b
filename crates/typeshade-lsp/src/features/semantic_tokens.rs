//! Semantic tokens, in the protocol's relative encoding.

use tower_lsp::lsp_types::*;
use typeshade_compiler::TextRange;
use typeshade_ide::{self as ide, Kind, Modifiers};

use crate::view::Shader;

const TYPES: [(SemanticTokenType, &[Kind]); 13] = [
    (SemanticTokenType::FUNCTION, &[Kind::Function]),
    (SemanticTokenType::METHOD, &[Kind::Method]),
    (SemanticTokenType::PROPERTY, &[Kind::Field, Kind::Accessor]),
    (SemanticTokenType::CLASS, &[Kind::Class]),
    (SemanticTokenType::INTERFACE, &[Kind::Interface]),
    (SemanticTokenType::TYPE, &[Kind::Alias, Kind::BuiltinType]),
    (SemanticTokenType::ENUM, &[Kind::Enum]),
    (SemanticTokenType::ENUM_MEMBER, &[Kind::EnumMember]),
    (SemanticTokenType::NAMESPACE, &[Kind::Namespace, Kind::Module]),
    (SemanticTokenType::VARIABLE, &[Kind::Variable, Kind::Constant, Kind::Resource]),
    (SemanticTokenType::PARAMETER, &[Kind::Parameter]),
    (SemanticTokenType::TYPE_PARAMETER, &[Kind::TypeParameter]),
    (SemanticTokenType::DECORATOR, &[Kind::Decorator]),
];

fn flags(modifiers: Modifiers) -> [(SemanticTokenModifier, bool); 6] {
    [
        (SemanticTokenModifier::DECLARATION, modifiers.is_declaration),
        (SemanticTokenModifier::READONLY, modifiers.is_readonly),
        (SemanticTokenModifier::STATIC, modifiers.is_static),
        (SemanticTokenModifier::ABSTRACT, modifiers.is_abstract),
        (SemanticTokenModifier::DEFAULT_LIBRARY, modifiers.is_builtin),
        (SemanticTokenModifier::MODIFICATION, modifiers.is_modified),
    ]
}

pub fn legend() -> SemanticTokensLegend {
    let token_modifiers = flags(Modifiers::default()).map(|(name, _)| name).into();
    SemanticTokensLegend { token_types: TYPES.map(|(name, _)| name).into(), token_modifiers }
}

/// With no range, those of the whole document.
pub fn tokens(shader: &Shader<'_>, range: Option<Range>) -> SemanticTokens {
    let whole = TextRange::new(0, shader.snapshot.text(shader.file).len() as u32);
    let found = ide::semantic_tokens(&shader.snapshot, shader.file, range.map_or(whole, |it| shader.text_range(it)));
    let mut previous = Position::default();
    let encode = |token: ide::SemanticToken| {
        let token_type = TYPES.iter().position(|(_, kinds)| kinds.contains(&token.kind))? as u32;
        let Range { start, end } = shader.range(token.range);
        let before = std::mem::replace(&mut previous, start);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type,
            token_modifiers_bitset: flags(token.modifiers).iter().rev().fold(0, |bits, it| bits << 1 | u32::from(it.1)),
        })
    };
    SemanticTokens { result_id: None, data: found.into_iter().filter_map(encode).collect() }
}
