//! The shape of a file: symbols, folds and selections.

use tower_lsp::lsp_types::*;
use typeshade_ide::{self as ide, FoldKind, Kind, Target};

use super::navigation::name_of;
use crate::view::{Shader, View};

/// A chain of selections nests as deeply in JSON, and parsers limit that.
const MOST_SELECTIONS: usize = 64;

pub fn document_symbols(shader: &Shader<'_>) -> DocumentSymbolResponse {
    let symbols = ide::document_symbols(&shader.snapshot, shader.file);
    if shader.state.client.nests_symbols {
        return DocumentSymbolResponse::Nested(symbols.into_iter().map(|symbol| nested(shader, symbol)).collect());
    }
    let (mut flat, mut pending) = (Vec::new(), Vec::from_iter(symbols.iter().rev()));
    while let Some(symbol) = pending.pop() {
        flat.extend(information(shader, &symbol.target, shader.state.client.newer_kinds.document_symbols));
        pending.extend(symbol.children.iter().rev());
    }
    DocumentSymbolResponse::Flat(flat)
}

pub fn workspace_symbols(view: &View<'_>, query: &str) -> Vec<SymbolInformation> {
    let convert = |target: &Target| information(view, target, view.state.client.newer_kinds.workspace_symbols);
    ide::workspace_symbols(&view.snapshot, query).iter().filter_map(convert).collect()
}

#[expect(deprecated, reason = "the struct cannot be built without that field")]
fn nested(shader: &Shader<'_>, symbol: ide::DocumentSymbol) -> DocumentSymbol {
    DocumentSymbol {
        name: symbol.target.name.to_string(),
        detail: symbol.detail,
        kind: symbol_kind(symbol.target.kind, shader.state.client.newer_kinds.document_symbols),
        tags: None,
        deprecated: None,
        range: shader.range(symbol.target.range),
        selection_range: shader.range(symbol.target.name_range),
        children: Some(symbol.children.into_iter().map(|child| nested(shader, child)).collect()),
    }
}

#[expect(deprecated, reason = "the struct cannot be built without that field")]
fn information(view: &View<'_>, target: &Target, takes_newer_kinds: bool) -> Option<SymbolInformation> {
    Some(SymbolInformation {
        name: target.name.to_string(),
        kind: symbol_kind(target.kind, takes_newer_kinds),
        tags: None,
        deprecated: None,
        location: view.location(name_of(target))?,
        container_name: target.container.as_ref().map(ToString::to_string),
    })
}

pub fn symbol_kind(kind: Kind, takes_newer: bool) -> SymbolKind {
    match kind {
        Kind::Alias | Kind::BuiltinType | Kind::TypeParameter if !takes_newer => SymbolKind::CLASS,
        Kind::EnumMember | Kind::Key | Kind::Keyword | Kind::Snippet if !takes_newer => SymbolKind::CONSTANT,
        Kind::Function | Kind::Decorator => SymbolKind::FUNCTION,
        Kind::Method => SymbolKind::METHOD,
        Kind::Constructor => SymbolKind::CONSTRUCTOR,
        Kind::Accessor => SymbolKind::PROPERTY,
        Kind::Field => SymbolKind::FIELD,
        Kind::Class => SymbolKind::CLASS,
        Kind::Interface => SymbolKind::INTERFACE,
        Kind::Alias | Kind::BuiltinType => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::EnumMember => SymbolKind::ENUM_MEMBER,
        Kind::Namespace => SymbolKind::NAMESPACE,
        Kind::Module => SymbolKind::MODULE,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Variable | Kind::Resource | Kind::Parameter => SymbolKind::VARIABLE,
        Kind::TypeParameter => SymbolKind::TYPE_PARAMETER,
        Kind::Key | Kind::Keyword | Kind::Snippet => SymbolKind::KEY,
    }
}

pub fn folding_ranges(shader: &Shader<'_>) -> Vec<FoldingRange> {
    let lines = shader.snapshot.lines(shader.file);
    let convert = |fold: ide::Fold| FoldingRange {
        start_line: lines.line_of(fold.range.start),
        end_line: lines.line_of(fold.range.end),
        kind: match fold.kind {
            FoldKind::Code => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Imports => Some(FoldingRangeKind::Imports),
            FoldKind::Region => Some(FoldingRangeKind::Region),
        },
        ..FoldingRange::default()
    };
    ide::folding_ranges(&shader.snapshot, shader.file).into_iter().map(convert).collect()
}

pub fn selection_ranges(shader: &Shader<'_>, positions: &[Position]) -> Vec<SelectionRange> {
    let chain = |&position: &Position| {
        let ranges = ide::selection_ranges(&shader.snapshot, shader.file, shader.offset(position));
        let link =
            |parent, range| Some(SelectionRange { range: shader.range(range), parent: Option::map(parent, Box::new) });
        let innermost = ranges.into_iter().take(MOST_SELECTIONS).rev().fold(None, link);
        innermost.unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
    };
    positions.iter().map(chain).collect()
}
