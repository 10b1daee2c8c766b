//! The overloads of an exported function.

use typeshade_ir::layout::{Layout, Space};
use typeshade_ir::plan::{Parameter, ParameterKind};
use typeshade_ir::{GlobalId, HostParam, OutputKind, Scalar, Stage};

use super::types::Direction;
use super::{View, Viewer};
use crate::js::face::{Callable, Form};
use crate::js::text::{is_name, is_reserved, property};
use crate::plan::signature::Signature;
use crate::reflect::located;

/// What a call takes decides what it gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overload {
    /// It takes no `Buffer` and no `Uniform`, and gives a promise of its result.
    Plain,
    /// All that it writes stays on the device, so it gives its result at once.
    Queued,
    /// It takes anything, and gives a promise.
    Awaited,
}

impl Viewer<'_> {
    /// Each is what follows the function's name.
    pub(super) fn overloads(&mut self, callable: &Callable<'_>) -> Vec<View> {
        let signature = Signature::of(self.analysis, callable.id);
        let output = self.analysis.module[callable.id].output().map(|it| it.kind);
        let (own, bindings) = split(callable, &signature);
        let written = || own.iter().chain(bindings).filter(|parameter| parameter.written);
        let returns = callable.result.is_some() || output.is_some();
        let can_queue = matches!(callable.form, Form::Kernel | Form::Compute)
            && (returns || written().next().is_some())
            && !matches!(output, Some(OutputKind::Grown { .. } | OutputKind::Made { marks: Some(_), .. }))
            && !written().any(|it| matches!(it.kind, ParameterKind::Collection { .. }));
        let must_queue = can_queue && written().all(|it| matches!(it.kind, ParameterKind::Texture { .. }));
        let overloads = [
            (callable.form == Form::Plain || (can_queue && returns)).then_some(Overload::Plain),
            can_queue.then_some(Overload::Queued),
            (callable.form != Form::Plain && !must_queue).then_some(Overload::Awaited),
        ];
        overloads.into_iter().flatten().map(|overload| self.overload(callable, &signature, overload)).collect()
    }

    fn overload(&mut self, callable: &Callable<'_>, signature: &Signature, overload: Overload) -> View {
        let (own, bindings) = split(callable, signature);
        let function = &self.analysis.module[callable.id];
        let pushed = self.analysis.kernels.get(&callable.id).map_or(&[][..], |kernel| &kernel.pushed);
        let mut types: Vec<String> = own.iter().map(|parameter| self.parameter(parameter, overload)).collect();
        let returned =
            function.output().and_then(|it| function.params.iter().position(|param| param.local == it.array));
        let mut type_parameter = String::new();
        if let Some(ty) = returned.and_then(|position| types.get_mut(position)) {
            type_parameter = format!("<$T extends {}>", std::mem::replace(ty, "$T".to_owned()));
        }
        for (ty, _) in types.iter_mut().zip(&function.params).filter(|(_, param)| pushed.contains(&param.local)) {
            *ty = format!("{ty} | $.Appended<{ty}>");
        }
        let named = own.iter().map(|it| it.name.as_str()).zip(types).collect();
        let mut parameters = parameters(named, callable.params, bindings.is_empty());
        let [bound, constants] = self.bindings_and_constants(signature, bindings, overload);
        let options = View::from("options?: { constants?: ").then(constants).then(" }");
        match callable.form {
            Form::Kernel if !bindings.is_empty() => parameters.push(View::from("$bindings: ").then(bound)),
            Form::Plain | Form::Kernel | Form::Stage => {}
            Form::Compute => {
                parameters.extend([View::from("bindings: ").then(bound), "workgroups: $.Workgroups".into(), options]);
            }
            Form::Fragment => {
                let label = if bindings.is_empty() { "bindings?: " } else { "bindings: " };
                parameters.extend(["canvas: $.Canvas".into(), View::from(label).then(bound), options]);
            }
        }
        let made = returned.and_then(|position| match &signature.parameters[position].kind {
            ParameterKind::Array { layout, .. } => Some(layout),
            _ => None,
        });
        let result = match made.or(callable.result.as_ref()) {
            None => "void".to_owned(),
            Some(_) if !type_parameter.is_empty() => "$T".to_owned(),
            Some(layout) if overload == Overload::Queued => self.types.buffers(layout),
            Some(layout) => self.types.of(layout, Direction::Out),
        };
        let is_promised = callable.form != Form::Plain && overload != Overload::Queued;
        let result = if is_promised { format!("Promise<{result}>") } else { result };
        View::from(type_parameter).then(parenthesized(parameters)).then(format!(": {result}"))
    }

    fn bindings_and_constants(
        &mut self,
        signature: &Signature,
        bindings: &[Parameter],
        overload: Overload,
    ) -> [View; 2] {
        let module = &self.analysis.module;
        let key = |name: &str, id: GlobalId| View::name(&property(name), Some(module[id].origin));
        let fields = bindings.iter().zip(&signature.bindings);
        let bound = record(fields.map(|(it, &id)| key(&it.name, id).then(": ").then(self.parameter(it, overload))));
        let constants = signature.overrides.iter().map(|(&id, it)| {
            key(&it.name, id).then(if it.scalar == Scalar::Bool { "?: boolean" } else { "?: number" })
        });
        [bound, record(constants)]
    }

    /// The type of a vertex or a fragment entry that is no function.
    pub(super) fn stage(&mut self, callable: &Callable<'_>) -> View {
        let (module, signature) = (&self.analysis.module, Signature::of(self.analysis, callable.id));
        let [bound, _] = self.bindings_and_constants(&signature, &signature.parameters, Overload::Awaited);
        let Some(entry) = module.entry(callable.id).filter(|entry| entry.stage == Stage::Vertex) else {
            return View::from("$.FragmentEntry<").then(bound).then(">");
        };
        let [inputs, _] = located(module, entry);
        let attributes = record(inputs.iter().map(|input| {
            let (layout, name) = (input.layout(), property(&input.name));
            let (plain, held) = self.types.stored(&layout, false);
            let buffer = self.types.array_holder(&layout).map(|it| format!(" | {it}")).unwrap_or_default();
            View::from(format!("{name}: $.Attribute<{plain} | $.Resident<{held}>{buffer}>"))
        }));
        View::from("$.VertexEntry<").then(bound).then(", ").then(attributes).then(">")
    }

    fn parameter(&mut self, parameter: &Parameter, overload: Overload) -> String {
        let (plain, buffer) = match &parameter.kind {
            ParameterKind::Value { layout, .. } | ParameterKind::Binding { layout, space: Space::Uniform, .. } => {
                (self.types.of(layout, Direction::In), self.types.value_holder(layout))
            }
            ParameterKind::Array { layout, .. } | ParameterKind::Binding { layout, .. } => {
                let (plain, held) = self.types.stored(layout, parameter.written);
                let plain =
                    if parameter.written && overload == Overload::Queued { String::new() } else { plain + " | " };
                (format!("{plain}$.Resident<{held}>"), self.types.array_holder(layout))
            }
            ParameterKind::Collection { key, value_layout, .. } => {
                return self.collection(key, value_layout.as_ref(), parameter.written);
            }
            ParameterKind::Texture { format: Some(format), .. } => return format!(r#"$.Texture<"{}">"#, format.name()),
            ParameterKind::Texture { .. } => return "$.Image | $.Texture".to_owned(),
            ParameterKind::Sampler { .. } => return "$.Sampler".to_owned(),
        };
        buffer.filter(|_| overload != Overload::Plain).map_or(plain.clone(), |buffer| format!("{plain} | {buffer}"))
    }

    fn collection(&mut self, key: &Layout, value: Option<&Layout>, is_written: bool) -> String {
        let prefix = if is_written { "" } else { "Readonly" };
        let key = self.types.of(key, Direction::Out);
        match value {
            Some(value) => format!("{prefix}Map<{key}, {}>", self.types.of(value, Direction::Held)),
            None => format!("{prefix}Set<{key}>"),
        }
    }
}

/// The parameters that the author wrote, and the bindings.
fn split<'s>(callable: &Callable<'_>, signature: &'s Signature) -> (&'s [Parameter], &'s [Parameter]) {
    let (own, bindings) = signature.parameters.split_at(signature.parameters.len() - signature.bindings.len());
    (&own[..own.len().min(callable.params.len())], bindings)
}

/// Each name with its type. The last ones may be left out only if the list `ends` with them.
pub fn parameters(named: Vec<(&str, String)>, params: &[HostParam], ends: bool) -> Vec<View> {
    let declare = |(position, (name, ty)): (usize, &(&str, String))| {
        let is_usable = is_name(name) && !is_reserved(name) && named[..position].iter().all(|it| it.0 != *name);
        let name = if is_usable { (*name).to_owned() } else { format!("argument{position}") };
        View::from(match params[position].default {
            Some(_) if ends && params[position..].iter().all(|it| it.default.is_some()) => format!("{name}?: {ty}"),
            Some(_) => format!("{name}: {ty} | undefined"),
            None => format!("{name}: {ty}"),
        })
    };
    named.iter().enumerate().map(declare).collect()
}

pub fn parenthesized(parameters: Vec<View>) -> View {
    let list = match View::joined(parameters.clone(), ", ") {
        line if line.text.len() <= 80 => line,
        _ => View::from("\n  ").then(View::joined(parameters, ",\n  ")).then(",\n"),
    };
    View::from("(").then(list).then(")")
}

fn record(fields: impl Iterator<Item = View>) -> View {
    match View::joined(fields, "; ") {
        none if none.text.is_empty() => "Record<string, never>".into(),
        fields => View::from("{ ").then(fields).then(" }"),
    }
}
