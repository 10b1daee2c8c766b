//! Code that is larger than WGSL compilers accept.

use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{Child, Expr, ExprKind, Function, Global, GlobalKind, Stmt, StmtKind};

use crate::survey::Traits;

/// WGSL allows 127 levels. Tint counts two for each of these, and one for each `else if` of a chain.
const MAX_NESTING: u32 = 36;
const MAX_LISTED: usize = 2047;
const MAX_PARAMETERS: usize = 255;

pub fn check_global(global: &Global, diagnostics: &mut Vec<Diagnostic>) {
    if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &global.kind {
        diagnostics.extend(expr(init, 0).err().map(|excess| *excess));
    }
}

pub fn check_function(function: &Function, traits: Traits, diagnostics: &mut Vec<Diagnostic>) {
    let outcome = if function.params.len() > MAX_PARAMETERS {
        excess(
            function.origin,
            format!("`{}` has more than {MAX_PARAMETERS} parameters", function.name),
            "pass a struct",
        )
    } else if traits.compounds > MAX_NESTING as usize || traits.longest_list > MAX_LISTED {
        function.body.iter().try_for_each(|it| stmt(it, 0))
    } else {
        Ok(())
    };
    diagnostics.extend(outcome.err().map(|excess| *excess));
}

/// The first excess ends the search.
type Outcome = Result<(), Box<Diagnostic>>;

fn excess(at: Span, message: String, help: &str) -> Outcome {
    Err(Box::new(Diagnostic { help: Some(help.to_owned()), ..Diagnostic::new(Rule::Limit, at, message) }))
}

fn stmt(statement: &Stmt, depth: u32) -> Outcome {
    if depth > MAX_NESTING {
        let message = format!("this statement is inside more than {MAX_NESTING} blocks");
        return excess(statement.origin, message, "move the inner blocks into a function");
    }
    if let StmtKind::If { condition, then, otherwise } = &statement.kind
        && let [next @ Stmt { kind: StmtKind::If { .. }, .. }] = &otherwise[..]
    {
        expr(condition, depth)?;
        then.iter().try_for_each(|it| stmt(it, depth + 1))?;
        return stmt(next, depth);
    }
    let mut outcome = Ok(());
    statement.children(|it| visit(&mut outcome, it, depth));
    outcome
}

fn expr(expression: &Expr, depth: u32) -> Outcome {
    if matches!(&expression.kind, ExprKind::Construct(parts) if parts.len() > MAX_LISTED) {
        let message = format!("this value lists more than {MAX_LISTED} elements, which WGSL does not allow");
        return excess(expression.origin, message, "split it into rows, or keep the data in a `storage` binding");
    }
    let mut outcome = Ok(());
    expression.children(|it| visit(&mut outcome, it, depth));
    outcome
}

fn visit(outcome: &mut Outcome, child: Child<&Expr, &Vec<Stmt>>, depth: u32) {
    if outcome.is_ok() {
        *outcome = match child {
            Child::Expr(it) => expr(it, depth),
            Child::Block(block) => block.iter().try_for_each(|it| stmt(it, depth + 1)),
        };
    }
}
