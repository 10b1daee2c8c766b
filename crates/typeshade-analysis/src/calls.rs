//! The call graph: an order with callees first, and the refusal of cycles and of chains that are too deep.

use std::sync::Arc;

use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{ExprKind, FunctionId, Module};

use crate::survey::Survey;

/// The longest chain of calls that a program may have.
pub const MAX_CALL_DEPTH: u32 = 1000;

/// How many functions a message about a cycle names.
const NAMES_SHOWN: usize = 6;

#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    /// At this position of the stack.
    Open(usize),
    Done {
        depth: u32,
    },
}

/// A function whose callees are being visited. Functions are known by their position in the module.
struct Frame {
    function: usize,
    /// The first call of each callee.
    calls: SmallVec<[(usize, Span); 4]>,
    next: usize,
    depth: u32,
}

/// Orders the functions with callees first. A call that closes a cycle or passes the depth limit is reported and
/// becomes `Invalid`, so that what follows may assume neither.
pub fn order_and_cut(module: &mut Module, diagnostics: &mut Vec<Diagnostic>) -> Vec<FunctionId> {
    let mut surveys: Vec<Survey> = module.functions.values().map(|function| Survey::of(function)).collect();
    order_surveyed(module, &mut surveys, diagnostics)
}

/// As [`order_and_cut`], with a survey for each function, which it keeps true.
pub(crate) fn order_surveyed(
    module: &mut Module,
    surveys: &mut [Survey],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<FunctionId> {
    let count = module.functions.len();
    let mut visits = vec![Visit::Unseen; count];
    let mut order = Vec::with_capacity(count);
    let mut stack: Vec<Frame> = Vec::new();
    let mut has_reported_depth = false;
    for root in 0..count {
        if !matches!(visits[root], Visit::Unseen) {
            continue;
        }
        visits[root] = Visit::Open(0);
        stack.push(open(module, surveys, root));
        while let Some(top) = stack.len().checked_sub(1) {
            let caller = stack[top].function;
            let Some(&(callee, call)) = stack[top].calls.get(stack[top].next) else {
                visits[caller] = Visit::Done { depth: stack[top].depth };
                order.push(id_at(module, caller));
                stack.pop();
                continue;
            };
            match visits[callee] {
                Visit::Unseen => {
                    visits[callee] = Visit::Open(stack.len());
                    stack.push(open(module, surveys, callee));
                    continue;
                }
                Visit::Open(start) => {
                    // Copies of one function close the same cycle of the source.
                    if !diagnostics.iter().any(|seen| seen.rule == Rule::Recursion && seen.at == call) {
                        diagnostics.push(cycle(module, &stack[start..], call));
                    }
                    cut(module, surveys, caller, callee);
                }
                Visit::Done { depth } if depth >= MAX_CALL_DEPTH => {
                    if !std::mem::replace(&mut has_reported_depth, true) {
                        let message = format!("this call starts a chain of more than {MAX_CALL_DEPTH} nested calls");
                        Diagnostic::push(diagnostics, Rule::Limit, call, message)
                            .help("merge some of the functions, or write the repetition as a loop");
                    }
                    cut(module, surveys, caller, callee);
                }
                Visit::Done { depth } => stack[top].depth = stack[top].depth.max(depth + 1),
            }
            stack[top].next += 1;
        }
    }
    order
}

fn id_at(module: &Module, position: usize) -> FunctionId {
    module.functions.keys()[position]
}

fn open(module: &Module, surveys: &[Survey], function: usize) -> Frame {
    let calls = surveys[function].calls.iter();
    let calls = calls.filter_map(|(callee, at)| Some((module.functions.get_index_of(callee)?, *at))).collect();
    Frame { function, calls, next: 0, depth: 0 }
}

fn cut(module: &mut Module, surveys: &mut [Survey], caller: usize, callee: usize) {
    let callee = id_at(module, callee);
    let function = Arc::make_mut(&mut module.functions[caller]);
    function.has_errors = true;
    for stmt in &mut function.body {
        stmt.rewrite(&mut |expr| {
            if matches!(expr.kind, ExprKind::Call(id, _) if id == callee) {
                expr.kind = ExprKind::Invalid;
            }
        });
    }
    surveys[caller] = Survey::of(function);
}

fn cycle(module: &Module, frames: &[Frame], call: Span) -> Diagnostic {
    let name = |position: usize| &module.functions[position].display_name;
    let (through, closing) = frames.split_at(frames.len() - 1);
    let mut message = format!("`{}` calls itself", name(closing[0].function));
    for (position, frame) in through.iter().take(NAMES_SHOWN).enumerate() {
        message += &format!("{} `{}`", if position == 0 { " through" } else { "," }, name(frame.function));
    }
    if through.len() > NAMES_SHOWN {
        message += &format!(" and {} more", through.len() - NAMES_SHOWN);
    }
    let mut diagnostic = Diagnostic::new(Rule::Recursion, call, message);
    for frame in through.iter().take(NAMES_SHOWN) {
        let (callee, at) = frame.calls[frame.next];
        diagnostic.label(at, format!("`{}` calls `{}` here", name(frame.function), name(callee)));
    }
    diagnostic.help("a GPU has no call stack: write a loop, with an array as the stack if it needs one");
    diagnostic
}
