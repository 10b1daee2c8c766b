//! The call graph: an order with callees first, and the refusal of cycles and of chains that are too deep.

use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{FunctionId, Module};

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

/// The functions that a function calls, each with its first call.
pub type Calls<'f, 'a> = &'f dyn Fn(FunctionId) -> &'a [(FunctionId, Span)];

#[derive(Clone, Default)]
pub struct Order {
    pub callees_first: Vec<FunctionId>,
    /// Each caller with a callee whose call closes a cycle or passes the depth limit. The order leaves those calls out.
    pub refused: Vec<(FunctionId, FunctionId)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// For a module that has no call cycle.
pub fn callees_first(module: &Module) -> Vec<FunctionId> {
    let surveys: Vec<Survey> = module.functions.values().map(|function| Survey::of(function)).collect();
    order(module, &|id| module.functions.get_index_of(&id).map_or(&[], |position| &surveys[position].calls))
        .callees_first
}

/// Orders the functions of `module`. Calls of others are passed over.
pub fn order(module: &Module, calls: Calls<'_, '_>) -> Order {
    let count = module.functions.len();
    let mut visits = vec![Visit::Unseen; count];
    let Order { mut callees_first, mut refused, mut diagnostics } = Order::default();
    let mut stack: Vec<Frame> = Vec::new();
    let mut has_reported_depth = false;
    for root in 0..count {
        if !matches!(visits[root], Visit::Unseen) {
            continue;
        }
        visits[root] = Visit::Open(0);
        stack.push(open(module, calls, root));
        while let Some(top) = stack.len().checked_sub(1) {
            let caller = stack[top].function;
            let Some(&(callee, call)) = stack[top].calls.get(stack[top].next) else {
                visits[caller] = Visit::Done { depth: stack[top].depth };
                callees_first.push(id_at(module, caller));
                stack.pop();
                continue;
            };
            match visits[callee] {
                Visit::Unseen => {
                    visits[callee] = Visit::Open(stack.len());
                    stack.push(open(module, calls, callee));
                    continue;
                }
                Visit::Open(start) => {
                    // Copies of one function close the same cycle of the source.
                    if !diagnostics.iter().any(|seen| seen.rule == Rule::Recursion && seen.at == call) {
                        diagnostics.push(cycle(module, &stack[start..], call));
                    }
                    refused.push((id_at(module, caller), id_at(module, callee)));
                }
                Visit::Done { depth } if depth >= MAX_CALL_DEPTH => {
                    if !std::mem::replace(&mut has_reported_depth, true) {
                        let message = format!("this call starts a chain of more than {MAX_CALL_DEPTH} nested calls");
                        Diagnostic::push(&mut diagnostics, Rule::Limit, call, message)
                            .help("merge some of the functions, or write the repetition as a loop");
                    }
                    refused.push((id_at(module, caller), id_at(module, callee)));
                }
                Visit::Done { depth } => stack[top].depth = stack[top].depth.max(depth + 1),
            }
            stack[top].next += 1;
        }
    }
    Order { callees_first, refused, diagnostics }
}

fn id_at(module: &Module, position: usize) -> FunctionId {
    module.functions.keys()[position]
}

fn open(module: &Module, calls: Calls<'_, '_>, function: usize) -> Frame {
    let calls = calls(id_at(module, function)).iter();
    let calls = calls.filter_map(|(callee, at)| Some((module.functions.get_index_of(callee)?, *at))).collect();
    Frame { function, calls, next: 0, depth: 0 }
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
