//! What the compiler knows: hover, inlay hints, code lenses, tiers and generated code.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;
use serde_json::json;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use typeshade_compiler::{LineIndex, Target};
use typeshade_exec::run::{Preview, Request};
use typeshade_ide::{self as ide, HintKind, LensAction, ShownCode};

use crate::commands;
use crate::protocol::{FileTiers, FunctionTiers, GeneratedCode, Mapping, Samples};
use crate::view::{Shader, range_of_lines};
use crate::worker::failure;

/// A preview runs its few vertices and one pixel in the server, which one that never ends must not hold up.
const PREVIEW_STEPS: u64 = 2_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedCodeParams {
    pub text_document: TextDocumentIdentifier,
    pub target: String,
    pub position: Option<Position>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TiersParams {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExportParams {
    pub text_document: TextDocumentIdentifier,
    pub export: String,
}

pub fn hover(shader: &Shader<'_>, position: Position) -> Option<Hover> {
    let found = ide::hover(&shader.snapshot, shader.file, &shader.document.last_good, shader.offset(position))?;
    let content = shader.state.client.formats.hover.content(found.markdown);
    Some(Hover { contents: HoverContents::Markup(content), range: Some(shader.range(found.range)) })
}

pub fn inlay_hints(shader: &Shader<'_>, range: Range) -> Vec<InlayHint> {
    let (settings, format) = (shader.state.settings, shader.state.client.formats.hover);
    let convert = |hint: ide::InlayHint| {
        let (is_wanted, kind) = match hint.kind {
            HintKind::Type => (settings.type_hints, Some(InlayHintKind::TYPE)),
            HintKind::Parameter => (settings.parameter_hints, Some(InlayHintKind::PARAMETER)),
            HintKind::LoopVerdict => (settings.loop_hints, None),
        };
        is_wanted.then(|| InlayHint {
            position: shader.position(hint.offset),
            label: hint.label.into(),
            kind,
            text_edits: None,
            tooltip: hint.tooltip.map(|text| InlayHintTooltip::MarkupContent(format.content(text))),
            padding_left: Some(hint.kind == HintKind::LoopVerdict),
            padding_right: Some(hint.kind != HintKind::Type),
            data: None,
        })
    };
    let hints = ide::inlay_hints(&shader.snapshot, shader.file, &shader.document.last_good, shader.text_range(range));
    hints.into_iter().filter_map(convert).collect()
}

pub fn code_lenses(shader: &Shader<'_>) -> Vec<CodeLens> {
    if !shader.state.settings.code_lenses {
        return Vec::new();
    }
    let convert = |lens: ide::CodeLens| CodeLens {
        range: shader.range(lens.range),
        command: Some(command(shader, lens)),
        data: None,
    };
    lenses(shader).map(convert).collect()
}

fn lenses(shader: &Shader<'_>) -> impl Iterator<Item = ide::CodeLens> {
    let all = ide::code_lenses(&shader.snapshot, shader.file, &shader.document.last_good);
    all.into_iter().filter(|lens| lens.action != LensAction::Debug || shader.state.client.has_debugger)
}

/// The lenses of the function whose name holds `range`, for a client that can show them only among its code actions.
pub fn lens_commands(shader: &Shader<'_>, range: Range) -> Vec<Command> {
    let range = shader.text_range(range);
    let convert = |lens: ide::CodeLens| {
        let title = match lens.action {
            LensAction::ShowTiers => format!("Show where `{}` runs", lens.export),
            LensAction::ShowWgsl => format!("Show the WGSL of `{}`", lens.export),
            LensAction::Preview => format!("Preview `{}`", lens.export),
            LensAction::Debug => format!("Debug `{}`", lens.export),
            LensAction::Run => format!("Run `{}`", lens.export),
        };
        command(shader, ide::CodeLens { title, ..lens })
    };
    lenses(shader).filter(|lens| lens.range.contains(range)).map(convert).collect()
}

fn command(shader: &Shader<'_>, lens: ide::CodeLens) -> Command {
    let (uri, export, position) = (shader.uri, lens.export, shader.position(lens.range.start));
    let (command, argument) = match lens.action {
        LensAction::ShowTiers => (commands::SHOW_TIERS, json!({ "uri": uri, "export": export })),
        LensAction::ShowWgsl => (commands::SHOW_CODE, json!({ "uri": uri, "target": "wgsl", "position": position })),
        LensAction::Preview => (commands::RENDER, json!({ "uri": uri, "export": export, "show": true })),
        LensAction::Debug => (commands::DEBUG, json!({ "uri": uri, "export": export })),
        LensAction::Run => (commands::RUN, json!({ "uri": uri, "export": export, "show": true })),
    };
    Command::new(lens.title, command.to_owned(), Some(vec![argument]))
}

pub fn tiers(shader: &Shader<'_>) -> FileTiers {
    let functions = ide::function_tiers(&shader.snapshot, shader.file, &shader.document.last_good);
    let convert = |function: &ide::FunctionTiers| FunctionTiers {
        name: function.verdicts.name.to_string(),
        kind: function.verdicts.kind.name(),
        range: shader.range(function.range),
        runnable: function.is_runnable(),
        tiers: typeshade_compiler::tiers_json(&function.verdicts),
    };
    let portable = shader.snapshot.config(shader.file).portable().map(|why| why.to_string());
    FileTiers {
        stale: functions.iter().any(|it| it.is_stale),
        portable,
        functions: functions.iter().map(convert).collect(),
    }
}

pub fn sample_arguments(shader: &Shader<'_>, export: &str) -> Result<Option<Samples>> {
    let Some(analysis) = shader.document.last_good.analysis_without_errors(&shader.snapshot) else { return Ok(None) };
    let args = typeshade_exec::run::sample_arguments(analysis, export).map_err(failure)?;
    let constants = typeshade_exec::run::default_constants(analysis, export).map_err(failure)?;
    Ok(Some(Samples { args, constants, fingerprint: program_fingerprint(shader) }))
}

/// `None` while the program has errors.
pub fn preview(shader: &Shader<'_>, export: &str) -> Result<Option<Preview>> {
    let Some(analysis) = shader.document.last_good.present_without_errors(&shader.snapshot) else { return Ok(None) };
    let request = Request { export: export.to_owned(), step_limit: Some(PREVIEW_STEPS), ..Request::default() };
    typeshade_exec::run::preview(analysis, &request, "the preview").map(Some).map_err(failure)
}

fn program_fingerprint(shader: &Shader<'_>) -> String {
    let mut hasher = DefaultHasher::new();
    let config = shader.snapshot.config(shader.file);
    (config.objects, config.portable()).hash(&mut hasher);
    for (file, _) in shader.snapshot.import_closure(&[shader.file]) {
        shader.snapshot.text(file).hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

pub fn target(name: &str) -> Result<Target> {
    name.parse().map_err(Error::invalid_params)
}

pub fn shown_code(shader: &Shader<'_>, target: Target, position: Option<Position>) -> Result<Option<ShownCode>> {
    let offset = position.map(|position| shader.offset(position));
    ide::generated_code(&shader.snapshot, shader.file, &shader.document.last_good, target, offset).map_err(failure)
}

pub fn generated_code(shader: &Shader<'_>, params: &GeneratedCodeParams) -> Result<Option<GeneratedCode>> {
    Ok(shown_code(shader, target(&params.target)?, params.position)?.map(|ShownCode { code, is_stale }| {
        let lines = LineIndex::new(code.text.as_str().into());
        let mappings = code.mappings.iter().filter_map(|mapping| {
            let generated = range_of_lines(&lines, mapping.generated, shader.state.client.encoding);
            Some(Mapping { generated, source: shader.location(mapping.source)? })
        });
        GeneratedCode { mappings: mappings.collect(), text: code.text, stale: is_stale }
    }))
}
