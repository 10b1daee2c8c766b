//! `num_workgroups` as a uniform, since HLSL has no such input.
//!
//! naga's own way would make the module's vertex entries read that buffer too.

use naga::{
    AddressSpace, Binding, BuiltIn, Expression, Function, GlobalVariable, Handle, Module, ResourceBinding, Span,
    Statement, Type,
};
use typeshade_ir::Slot;

/// Our WGSL never has it in a struct.
const COUNT: Option<Binding> = Some(Binding::BuiltIn(BuiltIn::NumWorkGroups));

/// Each entry that takes the count becomes a plain function, which a new entry calls. The uniform gets the next slot
/// of group 0. `None` when no entry needs it.
pub fn read_from_uniform(module: &mut Module) -> Option<Slot> {
    let count_type = |function: &Function| Some(function.arguments.iter().find(|input| input.binding == COUNT)?.ty);
    let readers: Vec<(usize, Handle<Type>)> = (module.entry_points.iter().enumerate())
        .filter_map(|(position, entry)| Some((position, count_type(&entry.function)?)))
        .collect();
    let &(_, ty) = readers.first()?;
    let slots = module.global_variables.iter().filter_map(|(_, global)| global.binding);
    let binding = slots.filter(|slot| slot.group == 0).map(|slot| slot.binding.saturating_add(1)).max().unwrap_or(0);
    let uniform = GlobalVariable {
        name: Some("num_workgroups".to_owned()),
        space: AddressSpace::Uniform,
        binding: Some(ResourceBinding { group: 0, binding }),
        ty,
        init: None,
        memory_decorations: naga::MemoryDecorations::empty(),
    };
    let uniform = module.global_variables.append(uniform, Span::UNDEFINED);
    for (position, _) in readers {
        let body = std::mem::take(&mut module.entry_points[position].function);
        module.entry_points[position].function = caller_of(module, body, uniform);
    }
    Some(Slot { group: 0, binding })
}

/// Adds `body` to the module, and gives an entry that takes its other inputs and calls it.
fn caller_of(module: &mut Module, mut body: Function, uniform: Handle<GlobalVariable>) -> Function {
    let mut entry = Function { name: body.name.clone(), ..Function::default() };
    let mut arguments = Vec::new();
    for argument in &mut body.arguments {
        if argument.binding == COUNT {
            let pointer = entry.expressions.append(Expression::GlobalVariable(uniform), Span::UNDEFINED);
            let count = entry.expressions.append(Expression::Load { pointer }, Span::UNDEFINED);
            entry.body.push(Statement::Emit(naga::Range::new_from_bounds(count, count)), Span::UNDEFINED);
            arguments.push(count);
        } else {
            let position = entry.arguments.len() as u32;
            entry.arguments.push(argument.clone());
            arguments.push(entry.expressions.append(Expression::FunctionArgument(position), Span::UNDEFINED));
        }
        argument.binding = None;
    }
    body.name = body.name.map(|name| format!("{name}_body"));
    let function = module.functions.append(body, Span::UNDEFINED);
    entry.body.push(Statement::Call { function, arguments, result: None }, Span::UNDEFINED);
    entry
}
