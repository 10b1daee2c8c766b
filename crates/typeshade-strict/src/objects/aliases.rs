//! Calls that reach one variable in two ways, one of which writes.
//!
//! Such a call is refused, or stays as it is when a copy of the unwritten argument behaves the same. Otherwise it goes
//! to a variant of the callee that takes the variable once, since WGSL forbids two pointers to one variable.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::build;
use typeshade_ir::{
    Expr, ExprKind, Function, FunctionId, GlobalKind, LocalId, LocalKind, LoopForm, Node, Param, Passing, Root, Stmt,
    StmtKind,
};

use super::path::{Index, Path, Step};
use super::summary::{Argument, Binding, Later};
use super::tree::{self, is_copyable, is_handle, is_object};
use super::{Program, rebind};
use typeshade_analysis::counted::integer_constant;

/// The positions of the arguments that are places in one variable.
type Group = SmallVec<[usize; 2]>;

/// Tells whether a call has changed.
pub fn resolve(program: &mut Program<'_>, function: &mut Function, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let mut changes: FxHashMap<*const Expr, Change> = FxHashMap::default();
    let mut method_loops: Vec<Span> = Vec::new();
    function.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Loop(looped), origin }) if matches!(looped.form, LoopForm::Method(_)) => {
            method_loops.push(*origin);
        }
        Node::Expr(expr @ Expr { kind: ExprKind::Call(id, arguments), .. }) if program.made.callee(*id).is_some() => {
            let is_callback =
                method_loops.iter().any(|it| it.anchor == expr.origin.anchor && it.range.contains(expr.origin.range));
            let call = Call { program, function, id: *id, arguments, at: expr.origin, is_callback };
            let change = Change { merged: call.groups_to_merge(diagnostics), copied: call.constants_to_copy() };
            if !(change.merged.is_empty() && change.copied.is_empty()) {
                changes.insert(expr, change);
            }
        }
        _ => {}
    });
    if changes.is_empty() {
        return false;
    }
    let mut body = std::mem::take(&mut function.body);
    build::rewrite(&mut body, |expr| {
        let Some(change) = changes.remove(&std::ptr::from_ref(expr)) else { return };
        let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
        let mut prelude = Vec::new();
        for position in change.copied {
            let Expr { ty, origin, .. } = &arguments[position];
            let local = function.add_local("constant", ty.clone(), LocalKind::Let, *origin);
            let read = function.read(local, *origin);
            prelude.push(tree::declare(local, std::mem::replace(&mut arguments[position], read)));
        }
        if !change.merged.is_empty() {
            merge(program, id, arguments, &change.merged, diagnostics);
        }
        tree::prepend(prelude, expr);
    });
    function.body = body;
    true
}

struct Change {
    merged: Vec<Group>,
    /// Arguments that need an address, and have none.
    copied: Group,
}

struct Call<'a> {
    program: &'a Program<'a>,
    function: &'a Function,
    id: FunctionId,
    arguments: &'a [Expr],
    at: Span,
    /// Whether an array method makes the call, so that its element is a second name and no argument.
    is_callback: bool,
}

/// How a callee's uses of one object meet.
enum Meeting {
    Never,
    /// It replaces, stores or returns the object.
    Indirectly,
    /// It writes a part in one way and then uses it in the other. `None` is the way by a global's name.
    Conflict([Option<usize>; 2]),
}

impl Call<'_> {
    fn constants_to_copy(&self) -> Group {
        let needs_copy = |(argument, param): (&Expr, &Param)| {
            param.passing == Passing::Borrowed
                && is_copyable(&argument.ty)
                && matches!(argument.root(), Some(Root::Global(id)) if self.program.module.global(id)
                    .is_some_and(|global| matches!(global.kind, GlobalKind::Constant(_) | GlobalKind::Uniform(_))))
        };
        let pairs = self.arguments.iter().zip(&self.program.callee(self.id).strict_params);
        pairs.enumerate().filter(|(_, pair)| needs_copy(*pair)).map(|(position, _)| position).collect()
    }

    fn groups_to_merge(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Group> {
        let (callee, effects) = (self.program.callee(self.id), &self.program.effects()[self.id]);
        let mut groups: SmallVec<[(Root, Group); 4]> = SmallVec::new();
        for (position, (argument, param)) in self.arguments.iter().zip(&effects.params).enumerate() {
            let is_copy =
                !self.program.has_references && callee.passing(position) != Passing::Capture && !param.is_reference;
            if let Some(root) = argument.root()
                && self.program.is_callers_place(&callee.heading, position)
                && !(is_copy || is_handle(&argument.ty) || self.program.is_read_only(root))
            {
                match groups.iter_mut().find(|(seen, _)| *seen == root) {
                    Some((_, group)) => group.push(position),
                    None => groups.push((root, Group::from_slice(&[position]))),
                }
            }
        }
        groups.into_iter().filter(|(root, group)| self.must_merge(*root, group, diagnostics)).map(|it| it.1).collect()
    }

    fn must_merge(&self, root: Root, group: &[usize], diagnostics: &mut Vec<Diagnostic>) -> bool {
        let (callee, effects) = (self.program.callee(self.id), &self.program.effects()[self.id]);
        let by_name = if let Root::Global(id) = root { effects.global(id) } else { None };
        let is_written = |position: &usize| effects.params[*position].is_written;
        let is_named_write = by_name.is_some_and(|global| global.is_written);
        if group.len() + usize::from(by_name.is_some()) < 2 || !(is_named_write || group.iter().any(is_written)) {
            return false;
        }
        let having = |wanted: fn(Passing) -> bool| group.iter().copied().filter(move |it| wanted(callee.passing(*it)));
        let qualified: Group = having(|passing| matches!(passing, Passing::InOut | Passing::Out))
            .filter(|position| is_copyable(&self.arguments[*position].ty))
            .collect();
        let written_reference = qualified.iter().copied().find(is_written);
        if let Some(first) = written_reference.or(qualified.first().copied().filter(|_| is_named_write)) {
            let second = qualified.iter().copied().find(|it| *it != first && written_reference.is_some());
            if second.is_some() || by_name.is_some() {
                self.refuse(root, [Some(first), second], "writes it", diagnostics);
                return false;
            }
        }
        let paths: SmallVec<[Argument; 4]> = self.arguments.iter().map(|argument| self.argument(argument)).collect();
        let depth = |position: usize| tree::spine(&self.arguments[position]).count();
        if let Some(receiver) = having(|passing| passing == Passing::Receiver).next()
            && let Some(capture) = having(|passing| passing == Passing::Capture).find(|it| depth(*it) < depth(receiver))
        {
            let (part, whole) = (self.quote(receiver), &callee.heading[callee.heading.params[capture].local].name);
            let message =
                format!("this call is on `{part}`, a part of `{whole}`, which its function argument also uses");
            Diagnostic::push(diagnostics, Rule::Unsupported, self.at, message)
                .help(format!("let the function use a separate variable, and update `{whole}` after the call"));
            return false;
        }
        let overlap = |first: usize, second: usize| matches!((&paths[first], &paths[second]), (Argument::Place(a), Argument::Place(b)) if a.overlaps(b));
        let has_overlap = by_name.is_some() || group.iter().any(|a| group.iter().any(|b| a < b && overlap(*a, *b)));
        let is_untracked = matches!(root, Root::Global(id) if !is_object(&self.program.module[id].ty));
        let meeting = match has_overlap {
            false => Meeting::Never,
            true if is_untracked || !self.program.has_references => Meeting::Indirectly,
            true => self.meeting(root, &paths),
        };
        let is_plain = |way: &Option<usize>| way.is_none_or(|position| callee.passing(position) != Passing::Capture);
        match meeting {
            Meeting::Conflict(ways) if ways.iter().all(is_plain) && !self.is_callback => {
                self.refuse(root, ways, "writes a part in one way and then uses it in the other", diagnostics);
                false
            }
            Meeting::Never => {
                let pointers = group.iter().filter(|position| effects.params[**position].is_reference).count();
                pointers + usize::from(by_name.is_some()) > 1
            }
            _ => true,
        }
    }

    fn meeting(&self, root: Root, arguments: &[Argument]) -> Meeting {
        let binding = Binding { params: &self.program.summary(self.id).params, arguments };
        let mut meeting = if self.program.callee(self.id).call.replaces { Meeting::Indirectly } else { Meeting::Never };
        for sequence in self.program.sequences(self.id).iter().filter(|it| it.write.path.holder != it.later.holder) {
            let Some((write, later)) = binding.path(&sequence.write.path).zip(binding.path(&sequence.later)) else {
                continue;
            };
            if write.overlaps(&Path::variable(root)) && write.overlaps(&later) {
                let replaces_object =
                    sequence.write.is_object && write.depth() <= later.depth() - sequence.later.depth();
                if !(replaces_object || sequence.kind == Later::Hold) {
                    return Meeting::Conflict([
                        binding.position(&sequence.write.path),
                        binding.position(&sequence.later),
                    ]);
                }
                meeting = Meeting::Indirectly;
            }
        }
        meeting
    }

    /// Only constant indexes tell two arguments apart.
    fn argument(&self, expr: &Expr) -> Argument {
        let index = |expr: &Expr| {
            integer_constant(self.program.module, self.function, expr).map_or(Index::ANY, Index::constant)
        };
        let callers_place = expr.root().filter(|_| !matches!(expr.kind, ExprKind::Literal(_)));
        let Some(root) = callers_place else { return Argument::Value(index(expr)) };
        let mut path = Path::variable(root);
        path.steps.extend(tree::spine(expr).filter_map(|part| match &part.kind {
            ExprKind::Field(_, field) => Some(Step::Field(*field)),
            ExprKind::Index(_, at) => Some(Step::Index(index(at))),
            _ => None,
        }));
        path.steps.reverse();
        Argument::Place(path)
    }

    fn quote(&self, position: usize) -> &str {
        self.program.source.text(self.arguments[position].origin)
    }

    fn refuse(&self, root: Root, ways: [Option<usize>; 2], what: &str, diagnostics: &mut Vec<Diagnostic>) {
        let callee = &self.program.callee(self.id).heading;
        let variable = match root {
            Root::Local(local) => &self.function[local].name,
            Root::Global(id) => &self.program.module[id].display_name,
        };
        let [first, second] = ways.map(|way| match way.map(|position| callee.params[position]) {
            Some(Param { passing: Passing::Receiver, .. }) => "as `this`".to_owned(),
            Some(param) => format!("as `{}`", callee[param.local].name),
            None => "by its name".to_owned(),
        });
        let message = format!("`{}` reaches `{variable}` both {first} and {second}, and {what}", callee.display_name);
        Diagnostic::push(diagnostics, Rule::ReferenceAlias, self.at, message)
            .help("copy one of them into a variable of its own, pass that, and store it back after the call");
    }
}

/// Makes the call pass each group's variable once, and the indexes that lead to its arguments. The variant declares
/// the former parameters as second names.
fn merge(
    program: &mut Program<'_>,
    id: &mut FunctionId,
    arguments: &mut Vec<Expr>,
    groups: &[Group],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let lowered = program.made.strict(*id).lowered.clone();
    let first_added = lowered.locals.len();
    let mut added: Vec<(Expr, Passing)> = Vec::new();
    let mut places: Vec<(usize, Expr)> = Vec::new();
    let mut add = |argument: &mut Expr, passing: Passing| {
        let param = ExprKind::Local(LocalId((first_added + added.len()) as u32));
        let param = Expr::new(param, argument.ty.clone(), lowered.origin);
        added.push((std::mem::replace(argument, param), passing));
    };
    for group in groups {
        let common = common_whole(group.iter().map(|position| &arguments[*position]));
        let mut whole = common.cloned();
        let depth = common.map_or(0, |whole| tree::spine(whole).count());
        whole.iter_mut().for_each(|whole| add(whole, Passing::Capture));
        for &position in group {
            let mut place = arguments[position].take();
            let steps = tree::spine(&place).count() - depth;
            let mut part = Some(&mut place);
            for _ in 0..steps {
                let Some(outer) = part else { break };
                outer.origin = lowered[lowered.params[position].local].origin;
                if let ExprKind::Index(_, index) = &mut outer.kind
                    && !matches!(index.kind, ExprKind::Literal(_))
                {
                    add(index, Passing::Value);
                }
                part = tree::whole_mut(outer);
            }
            if let Some((part, whole)) = part.zip(whole.clone()) {
                *part = whole;
            }
            places.push((position, place));
        }
    }
    let is_merged = |position: usize| groups.iter().any(|group| group.contains(&position));
    let change = |program: &Program<'_>, function: &mut Function| {
        for (argument, passing) in &added {
            let name = if *passing == Passing::Value { "index" } else { "whole" };
            let local = function.add_local(name, argument.ty.clone(), LocalKind::Param, function.origin);
            function.params.push(Param { local, passing: *passing });
        }
        if program.has_references {
            rebind::split_params(program, function);
        }
        for (position, place) in &places {
            let Param { local, passing } = function.params[*position];
            let holds_object = program.has_references && matches!(passing, Passing::Shared | Passing::Receiver);
            function.locals[local.0 as usize].kind = if holds_object { LocalKind::Const } else { LocalKind::Place };
            function.body.insert(0, tree::declare(local, place.clone()));
        }
        retain_by_position(&mut function.params, |position| !is_merged(position));
    };
    let types: Vec<_> = added.iter().map(|(argument, _)| &argument.ty).collect();
    let shapes: Vec<_> = places.iter().map(|(position, place)| (position, shape(place))).collect();
    *id = program.variant(*id, (types, shapes), change, diagnostics);
    retain_by_position(arguments, |position| !is_merged(position));
    arguments.extend(added.into_iter().map(|(argument, _)| argument));
}

/// The smallest place that certainly holds all of `places`. `None` in a global, which the callee can name.
fn common_whole<'a>(mut places: impl Iterator<Item = &'a Expr> + Clone) -> Option<&'a Expr> {
    let first = places.next().filter(|first| tree::root_local(first).is_some())?;
    let holds = |whole: &&Expr| places.clone().all(|place| tree::spine(place).any(|part| is_same(part, whole)));
    tree::spine(first).find(|whole| holds(whole) && (whole.whole().is_none() || is_object(&whole.ty)))
}

fn is_same(first: &Expr, second: &Expr) -> bool {
    match (&first.kind, &second.kind) {
        (ExprKind::Field(a, x), ExprKind::Field(b, y)) => x == y && is_same(a, b),
        (ExprKind::Index(a, x), ExprKind::Index(b, y)) => is_same(a, b) && is_same(x, y),
        (ExprKind::Swizzle(a, x), ExprKind::Swizzle(b, y)) => x == y && is_same(a, b),
        (ExprKind::Convert(a), ExprKind::Convert(b)) => first.ty == second.ty && is_same(a, b),
        (ExprKind::Binary(p, a, x), ExprKind::Binary(q, b, y)) => p == q && is_same(a, b) && is_same(x, y),
        (a @ (ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Global(_)), b) => a == b,
        _ => false,
    }
}

/// Identifies a place whose indexes are literals and locals.
fn shape(place: &Expr) -> Vec<(Option<Root>, Option<u32>, Option<i64>)> {
    let mut shape = Vec::new();
    place.walk(&mut |node| {
        if let Node::Expr(part) = node {
            let field = if let ExprKind::Field(_, field) = part.kind { Some(field) } else { None };
            let index = if let ExprKind::Literal(literal) = part.kind { literal.as_integer() } else { None };
            shape.push((part.root(), field, index));
        }
    });
    shape
}

fn retain_by_position<T>(items: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) {
    let mut positions = 0..;
    items.retain(|_| positions.next().is_some_and(&is_kept));
}
