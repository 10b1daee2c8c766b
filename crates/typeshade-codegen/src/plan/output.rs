//! What a driver needs to know of the array that a kernel function returns.

use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_ir::build::Builder;
use typeshade_ir::plan::{self, HostCall};
use typeshade_ir::{Expr, ExprKind, Function, FunctionId, LocalId, OutputKind, Stmt, StmtKind, Type};

use super::signature::extent_name;
use super::unit::Unit;

/// The function that starts a made array goes to `host`.
pub fn of(analysis: &Analysis, id: FunctionId, host: &mut Unit) -> Option<plan::Output> {
    let function = &analysis.module[id];
    let output = function.output()?;
    let position = |array: LocalId| function.params.iter().position(|param| param.local == array);
    let kind = match output.kind {
        OutputKind::Parameter => plan::OutputKind::Parameter,
        OutputKind::Grown { is_one_object } => plan::OutputKind::Grown { is_one_object },
        OutputKind::Made { start, marks } => plan::OutputKind::Made {
            start: start_call(analysis, function, start, host),
            marks: marks.and_then(position),
            fill_path: marks.and_then(|_| fill_path(&analysis.module[start])),
        },
    };
    Some(plan::Output { parameter: position(output.array)?, kind })
}

/// The call takes only the arguments that it reads.
fn start_call(analysis: &Analysis, kernel: &Function, id: FunctionId, host: &mut Unit) -> HostCall {
    let mut start = analysis.module[id].clone();
    let (mut inputs, mut uses) = (Vec::new(), analysis.effects[id].params.iter().zip(&kernel.params));
    start.params.retain(|_| {
        let Some((_, param)) = uses.next().filter(|(used, _)| used.is_read) else { return false };
        let local = &kernel[param.local];
        inputs.push(if local.ty.is_runtime_array() { extent_name(&local.name, &local.ty) } else { local.name.clone() });
        true
    });
    start.name = format!("{}_result", kernel.name).into();
    let id = host.add_function(Builder { function: start }).id;
    let outputs = vec!["return.length".into(), "return.fill".into()];
    HostCall { function: host.module[id].name.clone(), inputs, outputs }
}

fn fill_path(start: &Function) -> Option<Vec<SmolStr>> {
    let StmtKind::Return(Some(Expr { kind: ExprKind::Construct(parts), .. })) = &start.body.last()?.kind else {
        return None;
    };
    path_of(start, parts.last()?)
}

fn path_of(start: &Function, place: &Expr) -> Option<Vec<SmolStr>> {
    match &place.kind {
        ExprKind::Field(whole, field) if let Type::Struct(strukt) = &whole.ty => {
            Some([path_of(start, whole)?, vec![strukt.fields[*field as usize].name.clone()]].concat())
        }
        &ExprKind::Local(local) if start.params.iter().any(|param| param.local == local) => {
            Some(vec![start[local].name.clone()])
        }
        &ExprKind::Local(local) => start.body.iter().find_map(|stmt| match stmt {
            Stmt { kind: StmtKind::Let { local: its, init: Some(init) }, .. } if *its == local => path_of(start, init),
            _ => None,
        }),
        _ => None,
    }
}
