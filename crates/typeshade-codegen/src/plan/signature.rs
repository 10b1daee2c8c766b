//! What a plan takes from its caller.

use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_analysis::kernel::{Kernel, in_place_pairs, tells_length};
use typeshade_ir::layout::{self, Layout, Space};
use typeshade_ir::plan::{Override, Parameter, ParameterKind, Plan, PlanKind, VERSION, ValueName};
use typeshade_ir::{
    ExportKind, Extent, Function, FunctionId, GlobalId, GlobalKind, HostShape, Length, OrderedMap, Passing, Stage,
    TextureClass, Type,
};

use super::draft::{Draft, OverrideNames};

pub struct Signature {
    kind: PlanKind,
    pub parameters: Vec<Parameter>,
    /// The last of the parameters.
    pub bindings: Vec<GlobalId>,
    pub overrides: OrderedMap<GlobalId, Override>,
}

/// The value that says how many elements or keys the argument `name` has.
pub fn extent_name(name: &str, ty: &Type) -> ValueName {
    format!("{name}.{}", if matches!(ty, Type::Collection(_)) { "size" } else { "length" }).into()
}

impl Signature {
    pub fn of(analysis: &Analysis, id: FunctionId) -> Self {
        let (module, effects, kernel) = (&analysis.module, &analysis.effects[id], analysis.kernels.get(&id));
        let (function, entry) = (&module[id], module.entry(id));
        let shapes = module.exports.iter().find_map(|export| match &export.kind {
            ExportKind::Function { id: exported, params, .. } if *exported == id => Some(params),
            _ => None,
        });
        let mut parameters = Vec::new();
        for (position, param) in function.params.iter().enumerate().filter(|_| entry.is_none()) {
            let local = &function[param.local];
            let shape = shapes.and_then(|shapes| shapes.get(position)).map_or(&HostShape::Plain, |it| &it.shape);
            let written = match kernel {
                Some(kernel) => kernel.written.contains(&param.local) || function.grown_array() == Some(param.local),
                None => effects.params[position].is_written || param.passing == Passing::Out,
            };
            let (read, kind) = (effects.params[position].is_read, kind(&local.name, &local.ty, shape));
            parameters.push(Parameter { name: local.name.clone(), read, written, kind });
        }
        if let Some(kernel) = kernel {
            describe_arrays(analysis, function, kernel, &mut parameters);
        }
        let mut bindings = Vec::new();
        for used in effects.globals.iter().filter(|used| module[used.id].slot().is_some()) {
            let global = &module[used.id];
            let buffer = |space| ParameterKind::Binding {
                layout: Layout::of(&global.ty, &HostShape::Plain, space),
                space,
                size: layout::binding_size(&global.ty, space),
            };
            let kind = match global.kind {
                GlobalKind::Uniform(_) => buffer(Space::Uniform),
                GlobalKind::Storage(..) => buffer(Space::Storage),
                _ => kind(&global.name, &global.ty, &HostShape::Plain),
            };
            parameters.push(Parameter {
                name: global.name.clone(),
                read: used.is_read,
                written: used.is_written,
                kind,
            });
            bindings.push(used.id);
        }
        let is_extent = |id| {
            let is_length = |ty: &Type| matches!(ty, Type::Array(array) if array.length == Length::Override(id));
            entry.is_some_and(|entry| entry.workgroup_size.contains(&Extent::Override(id)))
                || effects.globals.iter().any(|used| is_length(&module[used.id].ty))
        };
        let overrides = module.globals.iter().filter(|_| kernel.is_none()).filter_map(|(&id, global)| {
            let GlobalKind::Override(default) = global.kind else { return None };
            let (name, scalar) = (global.name.clone(), default.scalar());
            Some((id, Override { name, id: None, scalar, default: default.as_f64(), is_extent: is_extent(id) }))
        });
        let kind = match (kernel, entry) {
            (Some(_), _) => PlanKind::Kernel,
            (_, Some(entry)) if entry.stage == Stage::Fragment => PlanKind::Fragment,
            (_, Some(entry)) if entry.stage == Stage::Vertex => PlanKind::Vertex,
            (_, Some(_)) => PlanKind::Compute,
            _ => PlanKind::Function,
        };
        Self { kind, parameters, bindings, overrides: overrides.collect() }
    }

    /// A plan with nothing but the signature.
    pub fn into_plan(self, name: SmolStr) -> Plan {
        let (kind, parameters, overrides) = (self.kind, self.parameters, self.overrides.into_values().collect());
        Plan {
            version: VERSION,
            name,
            kind,
            parameters,
            output: None,
            overrides,
            checks: None,
            preflight: None,
            gpu: None,
            reason: None,
        }
    }

    /// Adds what only the GPU form says.
    pub fn complete(&mut self, draft: &Draft, override_names: &OverrideNames) {
        for (id, name) in override_names {
            if let Some(known) = self.overrides.get_mut(id) {
                known.id = Some(name.clone());
            }
        }
        for &(parameter, length) in &draft.pushed {
            if let ParameterKind::Array { pushed, .. } = &mut self.parameters[parameter].kind {
                *pushed = Some(length);
            }
        }
    }
}

fn describe_arrays(analysis: &Analysis, function: &Function, kernel: &Kernel, parameters: &mut [Parameter]) {
    let pairs = in_place_pairs(&analysis.effects, function, kernel);
    let position = |local| function.params.iter().position(|param| param.local == local);
    for (param, parameter) in function.params.iter().zip(parameters) {
        let ParameterKind::Array { must_fit, in_place_of, .. } = &mut parameter.kind else { continue };
        let has_limit = kernel.pushed.contains(&param.local) && function.grown_array() != Some(param.local);
        *must_fit = has_limit && !tells_length(&analysis.module, function, param.local);
        let inputs = pairs.iter().filter(|(output, _)| *output == param.local);
        in_place_of.extend(inputs.filter_map(|&(_, input)| position(input)));
    }
}

fn kind(name: &str, ty: &Type, shape: &HostShape) -> ParameterKind {
    let layout = |ty: &Type, shape: &HostShape| Layout::of(ty, shape, Space::Storage);
    match ty {
        // A host gives the ids of the string keys in such an array.
        _ if ty.is_runtime_array() => ParameterKind::Array {
            layout: layout(ty, &HostShape::Plain),
            length: extent_name(name, ty),
            pushed: None,
            must_fit: false,
            in_place_of: Vec::new(),
        },
        Type::Collection(collection) => {
            let (key_shape, value_shape) = match shape {
                HostShape::Collection(key, value) => (&**key, &**value),
                _ => (&HostShape::Plain, &HostShape::Plain),
            };
            ParameterKind::Collection {
                key: layout(&Type::Scalar(collection.key), key_shape),
                value_layout: collection.value.as_ref().map(|value| layout(value, value_shape)),
                value: name.into(),
                size: extent_name(name, ty),
            }
        }
        Type::Texture(texture) => ParameterKind::Texture {
            r#type: texture.to_string(),
            format: if let TextureClass::Storage(format, _) = texture.class { Some(format) } else { None },
            width: format!("{name}.width").into(),
            height: format!("{name}.height").into(),
        },
        &Type::Sampler { comparison } => ParameterKind::Sampler { comparison },
        _ => ParameterKind::Value { layout: layout(ty, shape), value: name.into() },
    }
}
