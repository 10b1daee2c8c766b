//! The plans that are one dispatch: a compute entry, and a plain function inside an entry of one invocation.

use typeshade_analysis::Analysis;
use typeshade_analysis::effects::Special;
use typeshade_ir::build::{Builder, Callee, assign, evaluate, struct_type, type_name};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{ParameterKind, Resource, Step, ValueName, Workgroups};
use typeshade_ir::{Access, BuiltinClass, Expr, FunctionId, GlobalKind, Type};

use super::draft::{Draft, DraftPass, value_field, values};
use super::signature::Signature;
use super::unit::{EntryBuilder, Unit};

/// No parameter has this name, since it is a keyword.
pub const RESULT: ValueName = ValueName::new_static("return");

pub fn entry(signature: &Signature, id: FunctionId) -> Draft {
    let mut draft = with_bindings(signature);
    draft.passes.push(DraftPass { entry: id, iterations: None, level: None });
    draft.dispatch(0, Workgroups::Caller);
    draft
}

fn with_bindings(signature: &Signature) -> Draft {
    let mut draft = Draft::default();
    for (parameter, &global) in (signature.parameters.len() - signature.bindings.len()..).zip(&signature.bindings) {
        let resource = draft.resource(Resource::Argument { parameter });
        draft.bound.insert(global, resource);
    }
    draft
}

/// The arguments and the result share one storage buffer.
pub fn function(analysis: &Analysis, signature: &Signature, id: FunctionId, unit: &mut Unit) -> Result<Draft, String> {
    let function = &analysis.module[id];
    let needs_fragments =
        |it: Special| it == Special::Discard || it.is_class(BuiltinClass::Derivative) || it.is_implicit_sample();
    if let Some((special, _)) = analysis.effects[id].reaches(needs_fragments) {
        let name = if let Special::Builtin(builtin) = special { builtin.name() } else { "discard" };
        return Err(format!("it reaches `{name}`, which only a fragment entry may"));
    }
    unit.guards.protect(&mut unit.module, analysis, id);
    let mut draft = with_bindings(signature);
    let params = || function.params.iter().map(|param| &function[param.local]).zip(&signature.parameters);
    let passed = || params().filter(|(_, it)| matches!(it.kind, ParameterKind::Value { .. })).map(|(local, _)| local);
    let has_result = function.result != Type::Void;
    let fields = passed().map(|local| (local.name.clone(), local.ty.clone()));
    let fields = fields.chain(has_result.then(|| ("result".into(), function.result.clone())));
    let frame_ty = struct_type(type_name(&function.name, "Call"), fields);
    let resource = draft.resource(values(&frame_ty, Space::Storage, passed().map(|local| local.name.clone())));
    let storage = |slot| GlobalKind::Storage(slot, Access::ReadWrite);
    let frame = draft.bind(unit, "call", frame_ty.clone(), storage, resource);

    let mut entry = EntryBuilder::new(Builder::new(format!("call_{}", function.name), Type::Void), 1, function.origin);
    let mut arguments = Vec::new();
    let mut outputs: Vec<(u32, ValueName, Expr)> = Vec::new();
    let mut field = 0;
    for (parameter, (local, described)) in params().enumerate() {
        if !matches!(described.kind, ParameterKind::Value { .. }) {
            let resource = draft.resource(Resource::Argument { parameter });
            arguments.push(draft.bind(unit, &local.name, local.ty.clone(), GlobalKind::Handle, resource));
            continue;
        }
        let argument = entry.code.variable(&local.name, frame.clone().field(field));
        outputs.extend(described.written.then(|| (field, local.name.clone(), argument.clone())));
        arguments.push(argument);
        field += 1;
    }
    let call = Callee { id, result: function.result.clone() }.call(arguments);
    if has_result {
        outputs.push((field, RESULT, entry.code.constant("result", call)));
        draft.result = Some(RESULT);
    } else {
        entry.code.push(evaluate(call));
    }
    let mut fields = Vec::new();
    for (field, name, value) in outputs {
        entry.code.push(assign(frame.clone().field(field), value));
        fields.push(value_field(&frame_ty, field, Space::Storage, name));
    }
    let pass = draft.add_pass(unit.add_entry(entry), None, format!("Calls `{}` once.", function.display_name));
    draft.dispatch(pass, Workgroups::One);
    if !fields.is_empty() {
        draft.steps.push(Step::Download { resource, size: layout::size(&frame_ty, Space::Storage), fields });
    }
    Ok(draft)
}
