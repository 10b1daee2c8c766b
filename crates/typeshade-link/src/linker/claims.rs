//! The checks that need every write of the program: base views, kernel predicates, and which statics are variables.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{self as ir, Expr, ExprKind, Node, Passing, Root};

use super::writes::{Write, Writes};
use super::{Linker, Reached};
use typeshade_sema::lower::{self, Claim, Code};
use typeshade_sema::{StructTy, Ty, decl};

/// Why a base view would differ from the derived object, and where.
struct Objection {
    at: Span,
    reason: String,
}

impl Linker<'_> {
    /// Reports the claims that do not hold, and gives the globals that the program writes.
    pub(super) fn check_claims(&mut self, module: &mut ir::Module) -> FxHashSet<ir::GlobalId> {
        let mut written = FxHashSet::default();
        let has_statics = self.globals.values().flatten().any(|global| global.may_be_written);
        if !has_statics && self.functions.values().all(|reached| reached.lowered.uses.claims.is_empty()) {
            return written;
        }
        let mut callers: FxHashMap<ir::FunctionId, Vec<ir::FunctionId>> = FxHashMap::default();
        for (&id, reached) in &self.functions {
            reached.lowered.uses.functions.keys().for_each(|callee| callers.entry(callee.id).or_default().push(id));
        }
        let writes = Writes::new(module, &callers);
        let mut objections = FxHashMap::default();
        let (mut diagnostics, mut refused) = (Vec::new(), Vec::new());
        for (&id, reached) in &self.functions {
            if has_statics {
                writes.each(id, &mut |write| {
                    if let Some(Root::Global(global)) = write.place.root() {
                        written.insert(global);
                    }
                });
            }
            for claim in &reached.lowered.uses.claims {
                let reported = diagnostics.len();
                match claim {
                    &Claim::Predicate { predicate, method } => {
                        check_predicate(&module[id], id, &writes, predicate, method, &mut diagnostics);
                    }
                    Claim::BaseView { at, derived, base } => {
                        let objection = objections.entry((derived, base));
                        if let Some(it) = objection.or_insert_with(|| self.objection(module, &writes, derived, base)) {
                            let message = format!("`{derived}` cannot stand for its base `{base}`: {}", it.reason);
                            Diagnostic::push(&mut diagnostics, Rule::TypeMismatch, *at, message)
                                .label(
                                    it.at,
                                    format!("a `{base}` is a copy of the inherited fields, so this would show"),
                                )
                                .help(format!(
                                    "declare it as `{derived}`, or make the function generic: `<T extends {base}>`"
                                ));
                        }
                    }
                }
                refused.extend(diagnostics.get(reported).map(|_| (id, claim)));
            }
        }
        // What has been refused must not give the analyses a second thing to say.
        for (id, claim) in refused {
            let function = Arc::make_mut(&mut module.functions[&id]);
            function.has_errors = true;
            let Claim::BaseView { at, .. } = claim else { continue };
            for stmt in &mut function.body {
                stmt.rewrite(&mut |expr| {
                    if expr.origin == *at {
                        expr.kind = ExprKind::Invalid;
                    }
                });
            }
        }
        self.diagnostics.append(&mut diagnostics);
        written
    }

    fn objection(
        &self,
        module: &ir::Module,
        writes: &Writes,
        derived: &StructTy,
        base: &StructTy,
    ) -> Option<Objection> {
        let types = [derived, base].map(|class| lower::lower_type(self.db, &Ty::Struct(class.clone())));
        let base_members = || decl::shape(self.db, base).layers.iter().flat_map(|layer| &layer.members);
        let inherited = decl::fields(self.db, base);
        module.functions.iter().find_map(|(&id, function)| {
            let Reached { function: reference, .. } = &self.functions[&id];
            let callee = &reference.key.callee;
            let is_constructor = |member: &decl::Member| {
                member.kind == decl::MemberKind::Function(typeshade_syntax::ast::MethodKind::Constructor)
            };
            let own_members = callee.instance.owner.iter().flat_map(|class| &decl::shape(self.db, class).layers);
            let constructs = callee.code == Code::New
                || (callee.code == Code::Declared
                    && own_members
                        .flat_map(|it| &it.members)
                        .any(|it| it.def == callee.instance.def && is_constructor(it)));
            let mut found = None;
            writes.each(id, &mut |Write { place, .. }| {
                let is_own = matches!(place.root(), Some(Root::Local(local)) if function[local].name == "this");
                for part in std::iter::successors(Some(place), |part| part.whole()) {
                    if let ExprKind::Field(object, field) = &part.kind
                        && let ir::Type::Struct(strukt) = &object.ty
                        && types.contains(&object.ty)
                        && !(constructs && is_own && object.whole().is_none())
                        && let Some(name) = strukt.fields.get(*field as usize).map(|field| &field.name)
                        && let Some(field) = inherited.iter().find(|it| it.name.trim_start_matches('#') == name)
                    {
                        let reason = format!("`{}` is written after construction", field.name);
                        found.get_or_insert(Objection { at: place.origin, reason });
                    }
                }
            });
            let this = function.params.first().filter(|param| param.passing == Passing::Receiver);
            found.or_else(|| {
                let this = this.filter(|this| !constructs && types.contains(&function[this.local].ty))?;
                base_members().find(|member| member.def == callee.instance.def)?;
                let reason = format!("`{}` lets `this` out", function.display_name);
                leak(module, function, this.local).map(|at| Objection { at, reason })
            })
        })
    }
}

/// A use of `this` other than to reach a member or to be captured.
fn leak(module: &ir::Module, function: &ir::Function, this: ir::LocalId) -> Option<Span> {
    let mut harmless: Vec<&Expr> = Vec::new();
    let mut found = None;
    function.walk(&mut |node| {
        let Node::Expr(expr) = node else { return };
        match &expr.kind {
            ExprKind::Field(object, _) => harmless.push(object),
            ExprKind::Call(callee, args) => harmless.extend(
                (module[*callee].params.iter().zip(args))
                    .filter(|(param, _)| matches!(param.passing, Passing::Receiver | Passing::Capture))
                    .map(|(_, arg)| arg),
            ),
            ExprKind::Local(local) if *local == this && !harmless.iter().any(|&it| std::ptr::eq(it, expr)) => {
                found.get_or_insert(expr.origin);
            }
            _ => {}
        }
    });
    found
}

/// A predicate on a kernel function's array runs for every element, so a write would not stop where JavaScript's does.
fn check_predicate(
    function: &ir::Function,
    id: ir::FunctionId,
    writes: &Writes,
    predicate: Span,
    method: &str,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let is_inside = |span: Span| span.anchor == predicate.anchor && predicate.range.contains(span.range);
    let mut found = None;
    writes.each(id, &mut |Write { place, .. }| {
        if let Some(Root::Local(local)) = place.root()
            && is_inside(place.origin)
            && !function[local].is_hidden
            && !is_inside(function[local].origin)
        {
            found.get_or_insert((place.origin, &function[local].name));
        }
    });
    if let Some((at, name)) = found {
        Diagnostic::push(diagnostics, Rule::Unsupported, at, format!("the predicate of `{method}` writes `{name}`"))
            .help("on a kernel function's array it runs for every element, in any order; do the write in a loop of its own");
    }
}
