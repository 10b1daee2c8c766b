//! Where a plain exported function runs.

use typeshade_ir::{Export, ExportKind, FunctionId, GlobalKind, HostShape, Type};

use super::{Check, lost, needs_no_gpu_builtin};
use crate::analysis::Analysis;
use crate::effects::Special;

pub(super) fn checks(analysis: &Analysis, id: FunctionId, export: Option<&Export>) -> [Check; 3] {
    let gpu = lost(
        analysis.module[id].origin,
        "a plain function reaches a GPU only through a loop or an entry that calls it",
    );
    [gpu.clone(), gpu, signature(analysis, id, export).and_then(|()| runs_on_host(analysis, id))]
}

fn signature(analysis: &Analysis, id: FunctionId, export: Option<&Export>) -> Check {
    let function = &analysis.module[id];
    let Some(ExportKind::Function { params, result, .. }) = export.map(|export| &export.kind) else { return Ok(()) };
    for (param, host) in function.params.iter().zip(params) {
        let local = &function[param.local];
        if host.is_qualified {
            return lost(local.origin, format!("`{}` is passed by reference, which a host cannot do", local.name));
        }
        if !has_host_value(&local.ty, &host.shape) {
            return lost(local.origin, format!("a host has no value for the type of `{}`", local.name));
        }
    }
    if has_host_value(&function.result, result) {
        Ok(())
    } else {
        lost(function.origin, "a host has no value for its result")
    }
}

/// Whether a host can write a value of this type.
pub fn has_host_value(ty: &Type, shape: &HostShape) -> bool {
    !holds_optional(shape)
        && !ty.contains(&|ty| matches!(ty, Type::Texture(_) | Type::Sampler { .. } | Type::Atomic(_)))
}

fn holds_optional(shape: &HostShape) -> bool {
    match shape {
        HostShape::Optional => true,
        HostShape::Plain | HostShape::Key(_) => false,
        HostShape::Record(_, inner) | HostShape::Array(inner) | HostShape::Collection(_, inner) => {
            holds_optional(inner)
        }
        HostShape::Struct(fields) => fields.iter().any(holds_optional),
    }
}

/// Whether a plain function reaches nothing that only an entry has.
pub fn runs_on_host(analysis: &Analysis, id: FunctionId) -> Check {
    let effects = &analysis.effects[id];
    for used in &effects.globals {
        let global = &analysis.module[used.id];
        let what = match global.kind {
            GlobalKind::Workgroup => "workgroup memory",
            _ if global.slot().is_some() => "binding",
            _ => continue,
        };
        return lost(
            used.site.via,
            format!("it reaches the {what} `{}`, which only an entry has", global.display_name),
        );
    }
    if let Some((_, site)) = effects.reaches(|special| special == Special::Discard) {
        return lost(site.via, "it reaches `discard`, which only a fragment entry has");
    }
    needs_no_gpu_builtin(effects)
}
