//! The array that a function makes and returns. It is told from the syntax, since it decides the function's kind.

use typeshade_syntax::ast::{self, Binding, ExprId, ExprKind, FunctionBody, Item, StmtKind, TypeId};

use super::signature::returns;

/// `new Float32Array(length)`, or `new Array(length).fill(value)`.
pub(crate) struct NewArray<'a> {
    pub class: &'a str,
    /// Where the class is named.
    pub callee: ExprId,
    pub type_args: &'a [TypeId],
    pub args: &'a [ExprId],
    /// The arguments of `fill`.
    pub fill: Option<&'a [ExprId]>,
}

/// `None` unless `expr` builds one of JavaScript's arrays. Something else may have the class's name.
pub(crate) fn new_array(item: &Item, expr: ExprId) -> Option<NewArray<'_>> {
    match &item[item.bare(expr)].kind {
        ExprKind::New { callee, type_args, args } => match &item[*callee].kind {
            ExprKind::Name(class) if is_array_class(class) => {
                Some(NewArray { class, callee: *callee, type_args, args, fill: None })
            }
            _ => None,
        },
        ExprKind::Call { callee, args, .. } => match &item[*callee].kind {
            ExprKind::Member { object, name, .. } if name.text == "fill" => {
                new_array(item, *object).filter(|it| it.fill.is_none()).map(|it| NewArray { fill: Some(args), ..it })
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_array_class(name: &str) -> bool {
    matches!(name, "Array" | "Float32Array" | "Float64Array" | "Int32Array" | "Uint32Array")
}

/// The declaration of the array with no size that `function` makes or grows, and returns.
///
/// `is_declared` tells that its result is written as such an array. Otherwise a constant length makes a sized one.
pub(crate) fn returned_array<'a>(item: &'a Item, function: &ast::Function, is_declared: bool) -> Option<&'a Binding> {
    if !is_declared && function.result.is_some() {
        return None;
    }
    let mut found = None;
    returns(item, function, &mut |value| {
        if let Some(ExprKind::Name(name)) = value.map(|value| &item[item.bare(value)].kind) {
            let named = constants(item, function).find(|it| item.pattern_name(it.pattern) == Some(name));
            found = found.or(named.filter(|binding| has_no_size(item, function, binding, is_declared)));
        }
    });
    found
}

fn has_no_size(item: &Item, function: &ast::Function, binding: &Binding, is_declared: bool) -> bool {
    let Some(init) = binding.init else { return false };
    match (&item[item.bare(init)].kind, new_array(item, init)) {
        (ExprKind::List(elements), _) => elements.is_empty() && binding.ty.is_some(),
        (_, Some(NewArray { args: &[length], .. })) => is_declared || reads_parameter(item, function, length),
        _ => false,
    }
}

/// The `const`s directly in the body.
fn constants<'a>(item: &'a Item, function: &ast::Function) -> impl DoubleEndedIterator<Item = &'a Binding> + use<'a> {
    let stmts = match function.body {
        FunctionBody::Block(block) if let StmtKind::Block(stmts) = &item[block].kind => &stmts[..],
        _ => &[],
    };
    stmts.iter().flat_map(|&stmt| match &item[stmt].kind {
        StmtKind::Let { is_const: true, bindings } => &bindings[..],
        _ => &[],
    })
}

/// Whether `expr` names a parameter, itself or through the `const`s above it.
fn reads_parameter(item: &Item, function: &ast::Function, expr: ExprId) -> bool {
    let names_in = |whole: ExprId| {
        let inside = item.exprs.values().filter(move |part| item[whole].range.contains(part.range));
        inside.filter_map(|part| if let ExprKind::Name(name) = &part.kind { Some(name) } else { None })
    };
    let declares = |pattern: ast::PatternId, names: &[&smol_str::SmolStr]| {
        let mut inside = item.patterns.values().filter(|part| item[pattern].range.contains(part.range));
        inside.any(|part| matches!(&part.kind, ast::PatternKind::Name(name) if names.contains(&name)))
    };
    let mut names: Vec<_> = names_in(expr).collect();
    for binding in constants(item, function).rev() {
        if declares(binding.pattern, &names) {
            names.extend(binding.init.into_iter().flat_map(names_in));
        }
    }
    function.params.iter().any(|param| declares(param.pattern, &names))
}
