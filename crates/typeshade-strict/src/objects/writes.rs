//! The writes that are refused for where they go or where they stand, and the `shared-object` note.

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{
    Expr, ExprKind, Function, FunctionKind, GlobalKind, LocalId, LocalKind, LoopForm, Node, Passing, Root, Stmt,
    StmtKind,
};

use super::Program;
use super::flow::Outcome;
use super::names::Names;
use super::tree::{self, Write, is_copyable, is_object};

const COPIES_HELP: &str = "with `objects = \"values\"` it is a copy";
const SECOND_NAME: &str = "a second name, and not a copy";

/// Refuses a writing call that is inside a loop's condition, and is neither all of it nor a side of its comparison.
pub fn check_loop_conditions(program: &Program<'_>, function: &Function, diagnostics: &mut Vec<Diagnostic>) {
    function.walk(&mut |node| {
        let Node::Stmt(Stmt { kind: StmtKind::Loop(looped), .. }) = node else { return };
        let Some(condition) =
            looped.condition.as_ref().filter(|_| matches!(looped.form, LoopForm::For | LoopForm::While))
        else {
            return;
        };
        let allowed = match &condition.kind {
            ExprKind::Binary(op, left, right) if op.is_comparison() => [left.origin, right.origin],
            _ => [condition.origin; 2],
        };
        let mut inner_locals = Vec::new();
        let mut nested = None;
        condition.walk(&mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) => inner_locals.push(Root::Local(*local)),
            Node::Expr(Expr { kind: ExprKind::Call(id, _), origin, .. }) if !allowed.contains(origin) => {
                let mut writes = program.effects().get(*id).is_some_and(|it| it.written_globals().next().is_some());
                program.writes_at(node, &mut |write| {
                    writes |= write.place.root().is_some_and(|root| !inner_locals.contains(&root));
                });
                nested = nested.or(writes.then_some((*id, *origin)));
            }
            _ => {}
        });
        if let Some((id, at)) = nested {
            let name = &program.callee(id).heading.display_name;
            let message = format!(
                "`{name}` writes a variable, so a loop's condition can only call it as one whole side of the comparison"
            );
            Diagnostic::push(diagnostics, Rule::LoopBound, at, message)
                .help("make the call at the top of the loop's body, and `break` on its result");
        }
    });
}

/// With `objects = "values"`, refuses a change of a call's result, which is a copy that nothing keeps.
pub fn check_temporaries(program: &Program<'_>, function: &Function, diagnostics: &mut Vec<Diagnostic>) {
    // The links of a chain that stands alone, or that has been reported.
    let mut settled: FxHashSet<*const Expr> = FxHashSet::default();
    let links =
        |top| std::iter::successors(Some(top), |link: &&Expr| chain_receiver(program, link)).map(std::ptr::from_ref);
    function.walk(&mut |node| {
        if let Node::Stmt(stmt) = node
            && let StmtKind::Evaluate(top)
            | StmtKind::Return(Some(top))
            | StmtKind::Let { init: Some(top), .. }
            | StmtKind::Assign { value: top, .. } = &stmt.kind
        {
            settled.extend(links(top));
        }
        program.writes_at(node, &mut |write| {
            let ExprKind::Call(producer, _) = tree::base(write.place).kind else { return };
            let Some(producer) = program.made.callee(producer) else { return };
            let rule = if write.by.is_some() { Rule::ClassMember } else { Rule::AssignTarget };
            let name = &producer.heading.display_name;
            if producer.call.returned_place.is_none() {
                if producer.heading.kind != FunctionKind::Constructor {
                    Diagnostic::push(
                        diagnostics,
                        rule,
                        write.at,
                        format!("this changes the result of `{name}`, which nothing keeps"),
                    )
                    .help(format!("{COPIES_HELP}: hold it in a `let` first"));
                }
            } else if !matches!(node, Node::Expr(call) if settled.contains(&std::ptr::from_ref(call))) {
                settled.extend(links(tree::base(write.place)));
                Diagnostic::push(
                    diagnostics,
                    rule,
                    write.at,
                    format!("this changes the result of `{name}` inside a larger expression"),
                )
                .help(format!("{COPIES_HELP}: make the chain a statement of its own"));
            }
        });
    });
}

/// The object that a method is called on.
fn chain_receiver<'a>(program: &Program<'_>, call: &'a Expr) -> Option<&'a Expr> {
    let ExprKind::Call(id, arguments) = &call.kind else { return None };
    let position = program.made.callee(*id)?.heading.params.iter().position(|it| it.passing == Passing::Receiver)?;
    arguments.get(position).map(tree::base)
}

/// Refuses the writes to read-only places that only show once second names and callees are known, and with
/// `objects = "values"` those that would change a copy.
pub fn check_roots(program: &Program<'_>, function: &Function, diagnostics: &mut Vec<Diagnostic>) {
    let copies = if program.has_references { Vec::new() } else { unwritable_copies(program, function) };
    let mut reported: Vec<Span> = Vec::new();
    program.each_write(function, &mut |write| {
        let (what, origin, help, rule) = match write.place.root() {
            // The linker makes a binding with no written access writable, once it sees this write.
            Some(root @ Root::Global(id)) if program.is_read_only(root) && !program.module[id].is_inferred => {
                let global = &program.module[id];
                let (kind, help) = match global.kind {
                    GlobalKind::Storage(..) => (
                        "read-only storage",
                        "take `\"read\"` or `readonly` out of its type, or change a copy that a `let` holds",
                    ),
                    GlobalKind::Uniform(_) => ("a uniform", "change a copy that a `let` holds"),
                    _ => ("a constant", "change a copy that a `let` holds"),
                };
                (
                    format!("`{}`, which is {kind}", global.display_name),
                    global.origin,
                    help.to_owned(),
                    Rule::ReadOnlyWrite,
                )
            }
            Some(Root::Local(local)) if copies.get(local.0 as usize) == Some(&true) => {
                let (kind, rule, remedy) = match function[local].kind {
                    LocalKind::Param => (
                        "the parameter",
                        Rule::AssignTarget,
                        "mark it `@inout` to change the caller's object, or change a `let` that holds it",
                    ),
                    _ => ("the constant", Rule::ReadOnlyWrite, "declare it with `let` to change that copy"),
                };
                (
                    format!("{kind} `{}`", function[local].name),
                    function[local].origin,
                    format!("{COPIES_HELP}: {remedy}"),
                    rule,
                )
            }
            _ => return,
        };
        let (at, by) = blame(program, write);
        // The links of a chain all start at one place.
        if reported.contains(&at.start()) {
            return;
        }
        reported.push(at.start());
        let (rule, subject) = match by {
            None => (rule, "this".to_owned()),
            Some((callee, Passing::Receiver)) => (Rule::ClassMember, format!("`{}`", callee.display_name)),
            Some((callee, Passing::InOut | Passing::Out)) => (Rule::Reference, format!("`{}`", callee.display_name)),
            Some((callee, _)) => (rule, format!("`{}`", callee.display_name)),
        };
        Diagnostic::push(diagnostics, rule, at, format!("{subject} writes into {what}"))
            .label(origin, "declared here")
            .help(help);
    });
}

/// Refuses the writes of a strict function into its `readonly` arrays.
pub fn check_promises(
    program: &Program<'_>,
    function: &Function,
    arrays: &[LocalId],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for stmt in function.body.iter().filter(|_| !arrays.is_empty()) {
        program.effects().writes(Node::Stmt(stmt), &mut |write| {
            let Some(array) = write.root.local().filter(|local| arrays.contains(local)) else { return };
            let message = format!("`{}` is `readonly`, so it cannot be written", function[array].name);
            Diagnostic::push(diagnostics, Rule::ReadOnlyWrite, write.site.via, message)
                .label(function[array].origin, "declared here")
                .help("write its type as `T[]`, or put the result into another array");
        });
    }
}

/// Where the author wrote a write, and what it is an argument of. That of a captured variable is inside the closure.
fn blame<'a>(program: &'a Program<'_>, mut write: Write<'a>) -> (Span, Option<(&'a Function, Passing)>) {
    while let Some((id, position)) = write.by {
        let callee = program.callee(id);
        let mut inner = None;
        if callee.passing(position) == Passing::Capture {
            let strict = &program.made.strict(id).function;
            let param = Some(strict.params[position].local);
            program.each_write(strict, &mut |it| inner = inner.or((tree::root_local(it.place) == param).then_some(it)));
        }
        match inner {
            Some(inner) => write = inner,
            None => return (write.at, Some((&callee.heading, callee.passing(position)))),
        }
    }
    (write.at, None)
}

/// For each local, whether `objects = "values"` makes it a copy that cannot be written into.
fn unwritable_copies(program: &Program<'_>, function: &Function) -> Vec<bool> {
    let mut copies = vec![false; function.locals.len()];
    let assigned = program.assigned_locals(function);
    for param in function.params.iter().filter(|param| param.passing == Passing::Shared && !function.is_kernel()) {
        let local = &function[param.local];
        copies[param.local.0 as usize] =
            is_copyable(&local.ty) && !local.is_hidden && !assigned[param.local.0 as usize];
    }
    let is_built = |value: &Expr| {
        let mut value = value;
        while let ExprKind::Block(_, inner) = &value.kind {
            value = inner;
        }
        match &value.kind {
            ExprKind::Construct(_) | ExprKind::Copy(..) | ExprKind::Invalid => true,
            ExprKind::Call(id, _) => {
                program.made.callee(*id).is_none_or(|it| it.heading.kind == FunctionKind::Constructor)
            }
            // A temporary that the compiler fills in, or the `new` at the root of a chain.
            ExprKind::Local(local) => function[*local].is_hidden,
            _ => false,
        }
    };
    function.walk(&mut |node| {
        if let Node::Stmt(Stmt { kind: StmtKind::Let { local, init: Some(value) }, .. }) = node {
            let declared = &function[*local];
            copies[local.0 as usize] =
                declared.kind == LocalKind::Const && !declared.is_hidden && is_object(&declared.ty) && !is_built(value);
        }
    });
    copies
}

/// Notes the first write through each `let` that is a second name, and the first write that a second name reads.
pub fn note_second_names(
    program: &Program<'_>,
    function: &Function,
    names: &Names,
    outcome: Option<&Outcome>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if !program.gives_notes || names.iter().next().is_none() {
        return;
    }
    let mut noted: Vec<LocalId> = outcome.iter().flat_map(|outcome| outcome.stored_back.iter().copied()).collect();
    let mut place_of = |local: LocalId| {
        let name = names.get(local).filter(|name| name.holds_object && !function[local].is_hidden)?;
        let is_temporary = matches!(names.resolve(Root::Local(local)), Root::Local(root) if function[root].is_hidden);
        if is_temporary || noted.contains(&local) {
            return None;
        }
        noted.push(local);
        Some((&function[local].name, program.source.text(name.place.origin)))
    };
    program.each_write(function, &mut |write| {
        if let Some(local) = tree::root_local(write.place).filter(|local| function[*local].kind == LocalKind::Let)
            && let Some((name, place)) = place_of(local)
        {
            note(write.at, format!("this also changes `{place}`, since `{name}` is the same object"), diagnostics)
                .label(function[local].origin, SECOND_NAME);
        }
    });
    for &(local, at) in outcome.iter().flat_map(|outcome| &outcome.seen_writes) {
        if let Some((name, place)) = place_of(local) {
            note(at, format!("this also changes `{name}`, since it is the same object as `{place}`"), diagnostics)
                .label(function[local].origin, SECOND_NAME);
        }
    }
}

/// Notes the first write into each parameter that `objects = "values"` would make a local copy.
pub fn note_rebound_params(
    program: &Program<'_>,
    function: &Function,
    params: &[LocalId],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for &param in params.iter().filter(|_| program.gives_notes) {
        let mut first = None;
        program.each_write(function, &mut |write| {
            first = first.or((tree::root_local(write.place) == Some(param)).then_some(write.at))
        });
        if let Some(at) = first {
            note(
                at,
                format!("this changes the object that the caller passed as `{}`", function[param].name),
                diagnostics,
            );
        }
    }
}

fn note(at: Span, message: String, diagnostics: &mut Vec<Diagnostic>) -> &mut Diagnostic {
    Diagnostic::push(diagnostics, Rule::SharedObject, at, message).help(
        "choose in typeshade.toml: `objects = \"references\"` keeps this, and `objects = \"values\"` makes it a copy",
    )
}
