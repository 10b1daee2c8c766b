//! The host view: declarations that tell `tsc` and editors what the generated module exports.

mod mapped;
mod types;

use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::Tier;
use typeshade_diagnostics::Span;
use typeshade_ir::plan::{Parameter, ParameterKind};
use typeshade_ir::{Export, ExportKind, GlobalId, Scalar};

pub use self::mapped::View;
use self::types::{Direction, Types, is_declarable};
use super::face::{Callable, Face, Form, faces};
use super::text::{is_name, is_reserved, property};
use crate::mark::notice_from;
use crate::plan::signature::Signature;
use crate::writer::Writer;

/// What the source says of the declaration whose name is at a span, and the IR does not keep.
pub trait Declarations {
    fn documentation(&self, name: Span) -> Option<String>;
    /// The name of a field, which may be inherited, or of an enum's member.
    fn member(&self, owner: Span, member: &str) -> Option<Span>;
}

/// The view of a program with no errors. `source` is the name of its root file.
pub fn view(analysis: &Analysis, source: &str, declarations: &dyn Declarations) -> View {
    let faces = faces(analysis);
    let mut viewer = Viewer { analysis, view: View::default(), types: Types::new(&faces, declarations) };
    for (position, (export, face)) in faces.iter().enumerate() {
        let written = (!export.origin.is_generated()).then(|| declarations.documentation(export.origin)).flatten();
        viewer.export(position, export, face, written);
    }
    let mut head = Writer::default();
    head.comment(&notice_from(source));
    if viewer.view.text.contains("$.") {
        head.line(r#"import type * as $ from "typeshade/runtime";"#);
    }
    View::from(head.finish().0).then(viewer.view).then(viewer.types.inner_interfaces()).then("\nexport {};\n")
}

struct Viewer<'a> {
    analysis: &'a Analysis,
    view: View,
    types: Types<'a>,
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
        let declarations: Vec<(&str, View)> = match face {
            Face::Function(callable) => {
                let lost = callable.verdicts.lost(Tier::WebGpu).filter(|_| callable.form == Form::Kernel);
                notes.extend(lost.map(|lost| format!("It stays on the CPU: {}.", lost.reason)));
                self.overloads(callable).into_iter().map(|it| ("declare function", it.then(";"))).collect()
            }
            Face::Constant(_, layout) => {
                vec![("declare const", format!(": {};", self.types.of(layout, Direction::Frozen)).into())]
            }
            Face::Enum(members) => {
                let members = members.iter().map(|(name, value)| (name.as_str(), format!(" = {value},")));
                vec![("declare enum", self.types.members(export.origin, members))]
            }
            Face::Type(layout) => vec![self.types.declaration(layout)],
            Face::Never(reason) => {
                notes.push(format!("A host cannot use it: {reason}."));
                let may_be_type =
                    matches!(export.kind, ExportKind::Type { .. } | ExportKind::Opaque { is_function: false, .. });
                let as_type = may_be_type.then(|| ("type", " = never;".into()));
                [("declare const", ": never;".into())].into_iter().chain(as_type).collect()
            }
        };
        let is_direct = is_declarable(&export.name);
        let name = if is_direct { export.name.to_string() } else { format!("$export{position}") };
        let declared = |name: &str| View::name(name, Some(export.origin));
        self.view.push("\n");
        for (keywords, rest) in declarations {
            self.view.push(format!("{}{}{keywords} ", comment(&notes), if is_direct { "export " } else { "" }));
            self.view.push(declared(&name).then(rest).then("\n"));
        }
        if !is_direct {
            let only_type = if matches!(face, Face::Type(_)) { "type " } else { "" };
            self.view.push(format!("export {only_type}{{ {name} as "));
            self.view.push(declared(&property(&export.name)).then(" };\n"));
        }
    }

    /// Each is what follows the function's name.
    fn overloads(&mut self, callable: &Callable<'_>) -> Vec<View> {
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

    fn overload(&mut self, callable: &Callable<'_>, signature: &Signature, overload: Overload) -> View {
        let (own, bindings) = signature.parameters.split_at(signature.parameters.len() - signature.bindings.len());
        let module = &self.analysis.module;
        let function = &module[callable.id];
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
            parameters.push(View::from(match rest.first().and_then(|param| param.default) {
                Some(_) if bindings.is_empty() && rest.iter().all(|it| it.default.is_some()) => {
                    format!("{name}?: {ty}")
                }
                Some(_) => format!("{name}: {ty} | undefined"),
                None => format!("{name}: {ty}"),
            }));
        }
        let key = |name: &str, id: GlobalId| View::name(&property(name), Some(module[id].origin));
        let fields = bindings.iter().zip(&signature.bindings);
        let bound = record(fields.map(|(it, &id)| key(&it.name, id).then(": ").then(self.parameter(it, overload))));
        let constants = signature.overrides.iter().map(|(&id, it)| {
            key(&it.name, id).then(if it.scalar == Scalar::Bool { "?: boolean" } else { "?: number" })
        });
        let options = View::from("options?: { constants?: ").then(record(constants)).then(" }");
        match callable.form {
            Form::Kernel if !bindings.is_empty() => parameters.push(View::from("$bindings: ").then(bound)),
            Form::Plain | Form::Kernel => {}
            Form::Compute => {
                parameters.extend([View::from("bindings: ").then(bound), "workgroups: $.Workgroups".into(), options])
            }
            Form::Fragment => {
                let label = if bindings.is_empty() { "bindings?: " } else { "bindings: " };
                parameters.extend(["canvas: $.Canvas".into(), View::from(label).then(bound), options]);
            }
        }
        let result = callable.result.as_ref().map_or("void".into(), |layout| self.types.of(layout, Direction::Out));
        let is_promised = callable.form != Form::Plain && overload == Overload::Awaited;
        let result = if is_promised { format!("Promise<{result}>") } else { result };
        let list = match View::joined(parameters.clone(), ", ") {
            line if line.text.len() <= 80 => line,
            _ => View::from("\n  ").then(View::joined(parameters, ",\n  ")).then(",\n"),
        };
        View::from("(").then(list).then(format!("): {result}"))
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

fn record(fields: impl Iterator<Item = View>) -> View {
    match View::joined(fields, "; ") {
        none if none.text.is_empty() => "Record<string, never>".into(),
        fields => View::from("{ ").then(fields).then(" }"),
    }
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
