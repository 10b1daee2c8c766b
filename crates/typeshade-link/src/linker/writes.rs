//! Which places a module writes, as lowered.
//!
//! The object pass knows this exactly, but only of a module that is already linked. This is a coarser answer, for the
//! few things that linking must decide first. It ignores the order of statements.

use rustc_hash::FxHashMap;
use typeshade_ir::{
    Expr, ExprKind, Function, FunctionId, LocalId, LocalKind, Module, Node, OrderedSet, Passing, Root, StmtKind,
};

pub(super) struct Writes<'a> {
    module: &'a Module,
    /// For each local of each function, whether a write to it shows in the place that it was given or bound to.
    written: FxHashMap<FunctionId, Vec<bool>>,
}

/// A place that is assigned, or whose parts are.
pub(super) struct Write<'a> {
    pub place: &'a Expr,
    /// Whether it replaces what the place holds, and leaves the old object as it was.
    pub is_whole: bool,
}

impl<'a> Writes<'a> {
    pub fn new(module: &'a Module, callers: &FxHashMap<FunctionId, Vec<FunctionId>>) -> Self {
        let written = module.functions.iter().map(|(&id, function)| (id, vec![false; function.locals.len()])).collect();
        let mut writes = Self { module, written };
        let mut pending: OrderedSet<FunctionId> = module.functions.keys().copied().collect();
        while let Some(id) = pending.pop() {
            let function = &module[id];
            let mut found = Vec::new();
            writes.each(id, &mut |Write { place, is_whole }| {
                if let Some(Root::Local(local)) = place.root()
                    && !writes.is_written(id, local)
                    && (!is_whole || place.whole().is_some() || is_reference(function, local))
                {
                    found.push(local);
                }
            });
            if found.iter().any(|&local| function[local].kind == LocalKind::Param) {
                pending.extend(callers.get(&id).into_iter().flatten());
            }
            for local in found {
                writes.written.entry(id).or_default()[local.0 as usize] = true;
                pending.insert(id);
            }
        }
        writes
    }

    pub fn is_written(&self, function: FunctionId, local: LocalId) -> bool {
        self.written.get(&function).is_some_and(|locals| locals[local.0 as usize])
    }

    /// Visits each write of a function, those through its callees and its second names included.
    pub fn each(&self, id: FunctionId, visit: &mut impl FnMut(Write<'a>)) {
        let function = &self.module[id];
        function.walk(&mut |node| match node {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Assign { target, .. } => self.visit_named(target, true, visit),
                StmtKind::Let { local, init: Some(init) }
                    if self.is_written(id, *local)
                        && (init.ty.is_object() || function[*local].kind == LocalKind::Place) =>
                {
                    self.visit_named(init, false, visit);
                }
                _ => {}
            },
            Node::Expr(Expr { kind: ExprKind::Call(callee, args), .. }) => {
                for (param, arg) in self.module[*callee].params.iter().zip(args) {
                    if param.passing != Passing::Value && self.is_written(*callee, param.local) {
                        self.visit_named(arg, false, visit);
                    }
                }
            }
            Node::Expr(Expr { kind: ExprKind::Builtin(builtin, args), ty, .. }) => {
                let is_member = builtin.class() == typeshade_ir::BuiltinClass::Member;
                if let Some(collection) = args.first().filter(|_| is_member && *ty == typeshade_ir::Type::Void) {
                    self.visit_named(collection, false, visit);
                }
            }
            Node::Expr(_) => {}
        });
    }

    /// Visits a place, or what it names when it starts from a call that returns one of its arguments.
    fn visit_named(&self, place: &'a Expr, is_whole: bool, visit: &mut impl FnMut(Write<'a>)) {
        visit(Write { place, is_whole });
        let start = std::iter::successors(Some(place), |part| part.whole()).last().unwrap_or(place);
        match &start.kind {
            ExprKind::Block(_, value) => self.visit_named(value, false, visit),
            ExprKind::Call(callee, args) if start.ty.is_object() => {
                let callee = &self.module[*callee];
                let Some(StmtKind::Return(Some(result))) = callee.body.last().map(|stmt| &stmt.kind) else { return };
                let is_returned = |local| result.root() == Some(Root::Local(local));
                if let Some((_, arg)) = callee.params.iter().zip(args).find(|(param, _)| is_returned(param.local)) {
                    self.visit_named(arg, false, visit);
                }
            }
            _ => {}
        }
    }
}

/// Whether assigning the local whole assigns another place.
fn is_reference(function: &Function, local: LocalId) -> bool {
    let passing = function.params.iter().find(|param| param.local == local).map(|param| param.passing);
    function[local].kind == LocalKind::Place
        || matches!(passing, Some(Passing::InOut | Passing::Out | Passing::Capture))
}
