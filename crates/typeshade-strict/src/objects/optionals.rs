//! Keeps an object's identity when it is wrapped as an optional, which in JavaScript is no new object.

use typeshade_diagnostics::Diagnostic;
use typeshade_ir::build;
use typeshade_ir::{Expr, ExprKind, Function, FunctionId, Local, LocalId, LocalKind, Passing, StmtKind};

use super::Program;
use super::tree::{self, is_object, optional_payload};

/// The object that `expr` wraps as a present optional.
fn wrapped_object(expr: &mut Expr) -> Option<&mut Expr> {
    optional_payload(&expr.ty).filter(|payload| is_object(payload))?;
    let ExprKind::Construct(parts) = &mut expr.kind else { return None };
    let (payload, flags) = parts.split_first_mut()?;
    let is_zero = matches!(&payload.kind, ExprKind::Construct(parts) if parts.is_empty());
    (!is_zero && flags.iter().all(|flag| matches!(flag.kind, ExprKind::Literal(_)))).then_some(payload)
}

/// Turns `const q: P | undefined = p` into `const q = p`, and wraps `q` wherever it is used whole.
pub fn unwrap_locals(program: &Program<'_>, function: &mut Function) {
    if !function.locals.iter().any(|local| optional_payload(&local.ty).is_some_and(is_object)) {
        return;
    }
    let assigned = program.assigned_locals(function);
    let locals = &mut function.locals;
    let mut wrappers: Vec<Option<Expr>> = vec![None; locals.len()];
    build::each_block(&mut function.body, &mut |block| {
        for stmt in block {
            if let StmtKind::Let { local, init: Some(init) } = &mut stmt.kind
                && !assigned[local.0 as usize]
                && let Some(payload) = wrapped_object(init)
            {
                let name = Expr::new(ExprKind::Local(*local), payload.ty.clone(), payload.origin);
                let object = std::mem::replace(payload, name);
                locals[local.0 as usize].ty = object.ty.clone();
                wrappers[local.0 as usize] = Some(std::mem::replace(init, object));
            }
        }
    });
    build::rewrite(&mut function.body, |expr| match &mut expr.kind {
        ExprKind::Local(local) => {
            if let Some(wrapper) = &wrappers[local.0 as usize] {
                let origin = expr.origin;
                *expr = wrapper.clone();
                expr.rewrite(&mut |part| part.origin = origin);
            }
        }
        ExprKind::Field(whole, field) => {
            if wrapped_object(whole).is_some_and(|payload| payload.root().is_some())
                && let ExprKind::Construct(parts) = &mut whole.kind
            {
                *expr = parts[*field as usize].take();
            }
        }
        _ => {}
    });
}

/// Where a call wraps an object for a parameter that is written into, calls a variant that takes the object itself.
pub fn unwrap_arguments(
    program: &mut Program<'_>,
    id: &mut FunctionId,
    arguments: &mut [Expr],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for (position, argument) in arguments.iter_mut().enumerate() {
        let is_written = program.effects()[*id].params.get(position).is_some_and(|param| param.is_written);
        let Some(payload) = wrapped_object(argument).filter(|_| is_written) else { continue };
        let object = payload.take();
        let payload_ty = object.ty.clone();
        let mut wrapper = std::mem::replace(argument, object);
        let change = |_: &Program<'_>, function: &mut Function| {
            let optional = function.params[position].local;
            let inner = LocalId(function.locals.len() as u32);
            function.locals.push(Local { ty: payload_ty, ..function[optional].clone() });
            function.locals[optional.0 as usize].kind = LocalKind::Let;
            function.params[position].local = inner;
            if function.params[position].passing != Passing::Capture {
                function.params[position].passing = Passing::Shared;
            }
            let origin = function[inner].origin;
            wrapper.rewrite(&mut |part| part.origin = origin);
            if let Some(payload) = wrapped_object(&mut wrapper) {
                *payload = function.read(inner, origin);
            }
            function.body.insert(0, tree::declare(optional, wrapper));
        };
        *id = program.variant(*id, ("unwrapped", position), change, diagnostics);
    }
}
