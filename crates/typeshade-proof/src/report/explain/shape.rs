//! Words for the statements around the loops.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{Root, Stmt, StmtKind};

use super::Explanation;
use crate::context::Resource;
use crate::dialect::shape::{Reduced, Stray, defined_roots};
use crate::report::Text;

pub fn explain_reduced_read(context: &Text<'_>, stmt: &Stmt, earlier: Reduced, at: Span) -> Explanation {
    let name = context.variable(earlier.variable);
    let is_reduced_again = defined_roots(context, stmt).contains(&Root::Local(earlier.variable));
    let help = if is_reduced_again {
        "reduce into a variable of its own here, and combine the two after the loops".to_owned()
    } else {
        format!("split the function in two: return {name} from the first, and pass it to the second as a parameter")
    };
    let reason = format!("it needs {name}, which an earlier loop reduces and which is known only when the call ends");
    Explanation::new(Rule::KernelShape, reason, help).label(at, "read here").label(earlier.header, "reduced here")
}

pub fn explain_stray(context: &Text<'_>, stmt: &Stmt, stray: Stray) -> Explanation {
    let explanation = |reason: String, help: &str| Explanation::new(Rule::KernelShape, reason, help);
    match stray {
        Stray::EarlyStore(array, at) => explanation(
            format!("`{}` is written before the last loop, and a GPU stores only after it", context.name(array)),
            "move the store below the last loop, or make it a case inside a loop",
        )
        .label(at, "written here, outside any loop"),
        Stray::Write(parameter, at) => {
            let help = match (context.resource(parameter), &stmt.kind) {
                (Some(Resource::Texture), _) => "store texels in a loop, at `vec2u(i % w, i / w)`",
                (_, StmtKind::If { .. }) => {
                    "store without the `if`, after the last loop: `a[k] = condition ? e : a[k]`"
                }
                _ => "outside the loops, write an element only as `a[k] = e` or `a[k] op= e`, after the last loop",
            };
            let name = context.name(parameter);
            explanation(format!("`{name}` is written outside the loops, by a statement that is no plain store"), help)
                .label(at, "written here")
        }
        Stray::NestedLoop(header) => explanation(
            "a loop stands inside another statement, and only a loop directly in the body is dispatched".to_owned(),
            "move the loop to the top level, and put the condition inside it or into its bound",
        )
        .label(header, "this loop is not at the top level"),
        Stray::Return(at) => explanation(
            "the function can return before its end, and a GPU runs every step of it".to_owned(),
            "keep one `return`, as the last statement; a loop with no iteration needs no guard",
        )
        .label(at, "returns here"),
        Stray::Call(at) => explanation(
            format!("{} stands outside the loops, and is neither a declaration nor an assignment", context.quote(at)),
            "around the loops, keep only declarations, assignments and the final `return`; leave the call to the host",
        )
        .label(at, "called here"),
    }
}
