//! The attributes of stage inputs and outputs. WGSL writes them on the fields of a struct, so an entry that needs other
//! ones than an earlier entry gets a copy of the struct.

use std::fmt::Write;
use std::sync::Arc;

use smol_str::format_smolstr;
use typeshade_analysis::uniformity::is_uniform_input;
use typeshade_ir::build;
use typeshade_ir::{
    Block, Expr, ExprKind, Field, Function, IoBinding, Local, LocalId, LocalKind, Module, Param, Passing, Stage,
    StageIo, Stmt, StmtKind, StructType, Type, fingerprint,
};

use super::Attributes;
use crate::tree;

/// Run it when no parameter is written.
pub fn attach(module: &mut Module, attributes: &mut Attributes) {
    for entry in &mut module.entries {
        let function = Arc::make_mut(&mut module.functions[&entry.function]);
        for position in (0..entry.inputs.len()).rev() {
            let StageIo::Struct(bindings) = &entry.inputs[position] else { continue };
            let local = function.params[position].local;
            let declared = function[local].clone();
            if bindings.is_empty() || (entry.stage == Stage::Compute && bindings.iter().any(is_uniform_input)) {
                let inputs: Vec<StageIo> = bindings.iter().cloned().map(StageIo::Value).collect();
                entry.inputs.splice(position..=position, inputs);
                spread(function, position);
            } else if let Some(copy) = claim(attributes, &declared.ty, bindings, function) {
                let input = function.add_local(
                    format_smolstr!("{}_in", declared.name),
                    copy,
                    LocalKind::Param,
                    declared.origin,
                );
                function.params[position].local = input;
                function.locals[local.0 as usize].kind = LocalKind::Const;
                let fields = fields_of(&function.read(input, declared.origin), bindings);
                let init = Some(build::construct(declared.ty, fields).located(declared.origin));
                function.body.insert(0, Stmt::new(StmtKind::Let { local, init }, declared.origin));
            }
        }
        if let Some(StageIo::Struct(bindings)) = &entry.output
            && let Some(copy) = claim(attributes, &function.result, bindings, function)
        {
            let mut body: Block = std::mem::take(&mut function.body);
            tree::expand(&mut body, &mut |mut stmt, out| {
                if let StmtKind::Return(Some(value)) = &mut stmt.kind {
                    let output = build::hold(function, "output", LocalKind::Const, value.take(), out);
                    *value = build::construct(copy.clone(), fields_of(&output, bindings)).located(stmt.origin);
                }
                out.push(stmt);
            });
            (function.body, function.result) = (body, copy);
        }
    }
}

/// Gives each field of a struct parameter a parameter of its own. To WGSL a struct is uniform only if all of it is.
fn spread(function: &mut Function, position: usize) {
    let local = function.params[position].local;
    let Local { ty: Type::Struct(strukt), origin, .. } = function[local].clone() else { return };
    let declare = |field: &Field| function.add_local(field.name.clone(), field.ty.clone(), LocalKind::Param, origin);
    let locals: Vec<LocalId> = strukt.fields.iter().map(declare).collect();
    let fields: Vec<Expr> = locals.iter().map(|&local| function.read(local, origin)).collect();
    function
        .params
        .splice(position..=position, locals.into_iter().map(|local| Param { local, passing: Passing::Value }));
    let whole = ExprKind::Construct(fields.clone());
    build::rewrite(&mut function.body, |expr| match &expr.kind {
        ExprKind::Local(read) if *read == local => expr.kind = whole.clone(),
        ExprKind::Field(inner, field) if inner.kind == whole => expr.kind = fields[*field as usize].kind.clone(),
        _ => {}
    });
}

fn fields_of(value: &Expr, bindings: &[IoBinding]) -> Vec<Expr> {
    (0..bindings.len() as u32).map(|field| value.clone().field(field)).collect()
}

/// Puts the attributes on the struct, or on the copy that it gives.
fn claim(attributes: &mut Attributes, ty: &Type, bindings: &[IoBinding], entry: &Function) -> Option<Type> {
    let Type::Struct(strukt) = ty else { return None };
    let wanted: Vec<String> = bindings.iter().map(text_of).collect();
    if *attributes.entry(strukt.clone()).or_insert_with(|| wanted.clone()) == wanted {
        return None;
    }
    let name = format_smolstr!("{}_{}", strukt.name, entry.name);
    let copy = Arc::new(StructType::new(fingerprint(&(strukt, bindings)), name, strukt.fields.clone(), strukt.origin));
    attributes.insert(copy.clone(), wanted);
    Some(Type::Struct(copy))
}

/// The attributes, each with a space after it.
pub fn text_of(binding: &IoBinding) -> String {
    match *binding {
        IoBinding::Builtin { name, is_invariant } => {
            format!("@builtin({name}) {}", if is_invariant { "@invariant " } else { "" })
        }
        IoBinding::Location { location, interpolation, blend_src } => {
            let mut text = format!("@location({location}) ");
            if let Some(source) = blend_src {
                _ = write!(text, "@blend_src({source}) ");
            }
            _ = match interpolation {
                Some((kind, Some(sampling))) => write!(text, "@interpolate({kind}, {sampling}) "),
                Some((kind, None)) => write!(text, "@interpolate({kind}) "),
                None => Ok(()),
            };
            text
        }
    }
}
