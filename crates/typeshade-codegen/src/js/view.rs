//! The host view: declarations that tell `tsc` and editors what the generated module exports.

mod types;

use std::fmt::Write;

use typeshade_analysis::pipeline::Analysis;
use typeshade_analysis::tiers::Tier;
use typeshade_diagnostics::{Span, TextRange};
use typeshade_ir::plan::{Override, Parameter, ParameterKind};
use typeshade_ir::{Export, ExportKind, Scalar};

use self::types::{Direction, Types, is_declarable};
use super::face::{Callable, Face, Form, faces};
use super::generated_notice;
use super::text::{is_name, is_reserved, join, property};
use crate::Mapping;
use crate::plan::signature::Signature;
use crate::writer::Writer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub text: String,
    /// From the name in each declaration to the name in the source.
    pub mappings: Vec<Mapping>,
}

/// The view of a program with no errors. `source` is the name of its root file. `documentation` gives the comment
/// of the declaration with that name.
pub fn view(analysis: &Analysis, source: &str, documentation: &dyn Fn(Span) -> Option<String>) -> View {
    let faces = faces(analysis);
    let mut viewer = Viewer { analysis, view: View::default(), types: Types::new(&faces) };
    for (position, (export, face)) in faces.iter().enumerate() {
        let written = (!export.origin.is_generated()).then(|| documentation(export.origin)).flatten();
        viewer.export(position, export, face, written);
    }
    let View { text, mut mappings } = viewer.view;
    let mut head = Writer::default();
    head.comment(&generated_notice(source));
    if text.contains("$.") {
        head.line(r#"import type * as $ from "typeshade/runtime";"#);
    }
    let head = head.finish().0;
    let moved = |offset: u32| offset + head.len() as u32;
    for Mapping { generated, .. } in &mut mappings {
        *generated = TextRange::new(moved(generated.start), moved(generated.end));
    }
    View { text: format!("{head}{text}{}\nexport {{}};\n", viewer.types.inner_interfaces()), mappings }
}

struct Viewer<'a> {
    analysis: &'a Analysis,
    view: View,
    types: Types,
}

/// Whether a call's written arrays are all resident, so that it only queues.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overload {
    Queued,
    Awaited,
}

impl Viewer<'_> {
    fn export(&mut self, position: usize, export: &Export, face: &Face<'_>, written: Option<String>) {
        let mut notes: Vec<String> = written.into_iter().collect();
        let declarations: Vec<(&str, String)> = match face {
            Face::Function(callable) => {
                let lost = callable.verdicts.lost(Tier::WebGpu).filter(|_| callable.form == Form::Kernel);
                notes.extend(lost.map(|lost| format!("It stays on the CPU: {}.", lost.reason)));
                self.overloads(callable).into_iter().map(|it| ("declare function", it + ";")).collect()
            }
            Face::Constant(_, layout) => {
                vec![("declare const", format!(": {};", self.types.of(layout, Direction::Frozen)))]
            }
            Face::Enum(members) => {
                let members: String =
                    members.iter().map(|(name, value)| format!("  {} = {value},\n", property(name))).collect();
                vec![("declare enum", format!(" {{\n{members}}}"))]
            }
            Face::Type(layout) => vec![self.types.declaration(layout)],
            Face::Never(reason) => {
                notes.push(format!("A host cannot use it: {reason}."));
                let may_be_type =
                    matches!(export.kind, ExportKind::Type { .. } | ExportKind::Opaque { is_function: false, .. });
                let as_type = may_be_type.then(|| ("type", " = never;".to_owned()));
                [("declare const", ": never;".to_owned())].into_iter().chain(as_type).collect()
            }
        };
        let is_direct = is_declarable(&export.name);
        let name = if is_direct { export.name.to_string() } else { format!("$export{position}") };
        let View { text, mappings } = &mut self.view;
        text.push('\n');
        for (keywords, rest) in declarations {
            _ = write!(text, "{}{}{keywords} ", comment(&notes), if is_direct { "export " } else { "" });
            let generated = TextRange::new(text.len() as u32, (text.len() + name.len()) as u32);
            mappings.extend((!export.origin.is_generated()).then_some(Mapping { generated, source: export.origin }));
            _ = writeln!(text, "{name}{rest}");
        }
        if !is_direct {
            let only_type = if matches!(face, Face::Type(_)) { "type " } else { "" };
            _ = writeln!(text, "export {only_type}{{ {name} as {} }};", property(&export.name));
        }
    }

    /// Each is what follows the function's name.
    fn overloads(&mut self, callable: &Callable<'_>) -> Vec<String> {
        let signature = Signature::of(self.analysis, callable.id);
        let written = || signature.parameters.iter().filter(|parameter| parameter.written);
        let can_queue = callable.result.is_none()
            && matches!(callable.form, Form::Kernel | Form::Compute)
            && written().next().is_some()
            && !written().any(|it| matches!(it.kind, ParameterKind::Collection { .. }));
        let must_queue = can_queue && written().all(|it| matches!(it.kind, ParameterKind::Texture { .. }));
        let overloads = [can_queue.then_some(Overload::Queued), (!must_queue).then_some(Overload::Awaited)];
        overloads.into_iter().flatten().map(|overload| self.overload(callable, &signature, overload)).collect()
    }

    fn overload(&mut self, callable: &Callable<'_>, signature: &Signature, overload: Overload) -> String {
        let (own, bindings) = signature.parameters.split_at(signature.parameters.len() - signature.bindings.len());
        let function = &self.analysis.module[callable.id];
        let pushed = self.analysis.kernels.get(&callable.id).map_or(&[][..], |kernel| &kernel.pushed);
        let mut parameters = Vec::new();
        for (position, parameter) in own.iter().enumerate() {
            let mut ty = self.parameter(parameter, overload);
            if pushed.contains(&function.params[position].local) {
                ty = format!("{ty} | $.Appended<{ty}>");
            }
            let name = &parameter.name;
            let is_usable = is_name(name) && !is_reserved(name) && own[..position].iter().all(|it| it.name != *name);
            let name = if is_usable { name.to_string() } else { format!("argument{position}") };
            let rest = callable.params.get(position..).unwrap_or_default();
            parameters.push(match rest.first().and_then(|param| param.default) {
                Some(_) if bindings.is_empty() && rest.iter().all(|it| it.default.is_some()) => {
                    format!("{name}?: {ty}")
                }
                Some(_) => format!("{name}: {ty} | undefined"),
                None => format!("{name}: {ty}"),
            });
        }
        let fields = bindings.iter().map(|it| format!("{}: {}", property(&it.name), self.parameter(it, overload)));
        let bound = record(fields.collect());
        let options =
            format!("options?: {{ constants?: {} }}", record(signature.overrides.values().map(constant).collect()));
        match callable.form {
            Form::Kernel if !bindings.is_empty() => parameters.push(format!("$bindings: {bound}")),
            Form::Plain | Form::Kernel => {}
            Form::Compute => {
                parameters.extend([format!("bindings: {bound}"), "workgroups: $.Workgroups".into(), options])
            }
            Form::Fragment => {
                let mark = if bindings.is_empty() { "?" } else { "" };
                parameters.extend(["canvas: $.Canvas".into(), format!("bindings{mark}: {bound}"), options]);
            }
        }
        let result = callable.result.as_ref().map_or("void".into(), |layout| self.types.of(layout, Direction::Out));
        let is_promised = callable.form != Form::Plain && overload == Overload::Awaited;
        let result = if is_promised { format!("Promise<{result}>") } else { result };
        match join(&parameters) {
            line if line.len() <= 80 => format!("({line}): {result}"),
            _ => format!("(\n  {},\n): {result}", parameters.join(",\n  ")),
        }
    }

    fn parameter(&mut self, parameter: &Parameter, overload: Overload) -> String {
        let only_resident = parameter.written && overload == Overload::Queued;
        match &parameter.kind {
            ParameterKind::Value { layout, .. }
            | ParameterKind::Binding { layout, space: typeshade_ir::layout::Space::Uniform, .. } => {
                self.types.of(layout, Direction::In)
            }
            ParameterKind::Array { layout, .. } | ParameterKind::Binding { layout, .. } => {
                let (plain, held) = self.types.stored(layout, parameter.written);
                if only_resident { format!("$.Resident<{held}>") } else { format!("{plain} | $.Resident<{held}>") }
            }
            ParameterKind::Collection { key, value_layout, .. } => {
                let prefix = if parameter.written { "" } else { "Readonly" };
                let key = self.types.of(key, Direction::Out);
                match value_layout {
                    Some(value) => format!("{prefix}Map<{key}, {}>", self.types.of(value, Direction::Out)),
                    None => format!("{prefix}Set<{key}>"),
                }
            }
            ParameterKind::Texture { format: Some(format), .. } => format!(r#"$.Texture<"{}">"#, format.name()),
            ParameterKind::Texture { .. } => "$.Image | $.Texture".to_owned(),
            ParameterKind::Sampler { .. } => "$.Sampler".to_owned(),
        }
    }
}

fn constant(it: &Override) -> String {
    format!("{}?: {}", property(&it.name), if it.scalar == Scalar::Bool { "boolean" } else { "number" })
}

fn record(fields: Vec<String>) -> String {
    if fields.is_empty() { "Record<string, never>".to_owned() } else { format!("{{ {} }}", fields.join("; ")) }
}

fn comment(paragraphs: &[String]) -> String {
    let text = paragraphs.join("\n\n").replace("*/", r"*\/");
    match text.lines().count() {
        0 => String::new(),
        1 => format!("/** {} */\n", text.trim()),
        _ => format!(
            "/**\n{} */\n",
            text.lines().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect::<String>()
        ),
    }
}
