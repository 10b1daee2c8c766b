//! Inlay hints: inferred types, the names of parameters, and the verdict on each loop of a kernel function.

use smol_str::SmolStr;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_sema::body::{Body, Callee, LocalKind, Meaning};
use typeshade_sema::{Ty, decl};
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, MethodKind, PatternId, StmtKind};

use crate::item::ItemView;
use crate::kernel_loops::kernel_loops;
use crate::{Definition, LastGood, render};

const LONGEST_TYPE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: u32,
    pub kind: HintKind,
    pub label: String,
    /// Markdown.
    pub tooltip: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Type,
    Parameter,
    LoopVerdict,
}

/// The hints in a range, in order.
pub fn inlay_hints(snapshot: &Snapshot, file: FileId, last_good: &LastGood, range: TextRange) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for view in ItemView::all(snapshot, file).filter(|it| it.range.start <= range.end && range.start <= it.range.end) {
        for (decl, _) in view.item.decls.iter() {
            let mut found = Hints { view, hints: &mut hints };
            found.add_loops(last_good, decl);
            found.add_declared_type(decl);
            if let Some(body) = view.body(decl) {
                found.add_local_types(body);
                view.exprs_of(decl).for_each(|call| found.add_parameters(body, call));
            }
        }
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints.dedup();
    hints
}

struct Hints<'a, 'b> {
    view: ItemView<'a>,
    hints: &'b mut Vec<InlayHint>,
}

impl Hints<'_, '_> {
    fn add_loops(&mut self, last_good: &LastGood, decl: DeclId) {
        if self.view.item[decl].function().is_none() {
            return;
        }
        self.hints.extend(kernel_loops(self.view, last_good, decl).iter().map(|shown| InlayHint {
            offset: shown.body_start,
            kind: HintKind::LoopVerdict,
            label: shown.label() + if shown.is_stale { " (stale)" } else { "" },
            tooltip: Some(format!("This loop is {}", shown.explanation())),
        }));
    }

    /// The result of a function, or the type of a field or a module variable.
    fn add_declared_type(&mut self, decl: DeclId) {
        let (item, def) = (self.view.item, self.view.def(decl));
        let db = self.view.snapshot.db();
        let after = match item[decl].kind {
            DeclKind::Method { kind: MethodKind::Constructor | MethodKind::Setter, .. } => return,
            DeclKind::Function { function, .. } | DeclKind::Method { function, .. } => {
                Some(item[function].params_range).filter(|_| item[function].result.is_none())
            }
            // An open constant takes the type of each of its uses.
            DeclKind::Variable { .. }
                if matches!(decl::global(db, def).kind, decl::GlobalKind::OpenConstant { .. }) =>
            {
                None
            }
            DeclKind::Variable { ty: None, init: Some(init), .. }
            | DeclKind::Field { ty: None, init: Some(init), .. } => Some(item[decl].name.range)
                .filter(|_| !self.view.body(decl).is_some_and(|it| self.names_its_type(it, init))),
            _ => None,
        };
        if let Some((after, ty)) = after.and_then(|after| Some((after, Definition::Def(def).ty(self.view.snapshot)?))) {
            self.add_type(after, &ty);
        }
    }

    fn add_local_types(&mut self, body: &Body) {
        let item = self.view.item;
        let bindings = item.stmts.values().flat_map(|stmt| match &stmt.kind {
            StmtKind::Let { bindings, .. } => &bindings[..],
            _ => &[],
        });
        let said = bindings.filter(|it| it.ty.is_some() || it.init.is_some_and(|init| self.names_its_type(body, init)));
        let params = item.functions.values().flat_map(|function| &function.params).filter(|param| param.ty.is_some());
        let range_of = |pattern: PatternId| item[pattern].range;
        let said: Vec<TextRange> = said.map(|it| it.pattern).chain(params.map(|it| it.pattern)).map(range_of).collect();
        for local in &body.locals {
            let is_variable = matches!(local.kind, LocalKind::Let | LocalKind::Const | LocalKind::Param(_));
            if is_variable && !local.name.is_empty() && !said.iter().any(|pattern| pattern.contains(local.range)) {
                self.add_type(local.range, &local.ty);
            }
        }
    }

    /// As `vec3(…)`, `new Ray(…)` and `x as u32` do.
    fn names_its_type(&self, body: &Body, value: ExprId) -> bool {
        let value = self.view.item.unparenthesized(value);
        match &self.view.item[value].kind {
            ExprKind::New { .. } | ExprKind::Claim { ty: Some(_), .. } => true,
            &ExprKind::Call { callee, .. } => {
                let callee = self.view.text(self.view.item[callee].range);
                body.ty(value).to_string().split('<').next() == Some(callee)
                    || matches!(body.meaning(value), Meaning::Call(callee) if **callee == Callee::Construct)
            }
            _ => false,
        }
    }

    fn add_type(&mut self, after: TextRange, ty: &Ty) {
        if ty.mentions(&Ty::is_error) || *ty == Ty::Void {
            return;
        }
        let whole = ty.to_string();
        let cut = whole.char_indices().nth(LONGEST_TYPE).map(|(end, _)| format!("{}…", &whole[..end]));
        let tooltip = cut.is_some().then(|| format!("`{whole}`"));
        let (offset, label) = (self.view.place(after).end, format!(": {}", cut.unwrap_or(whole)));
        self.hints.push(InlayHint { offset, kind: HintKind::Type, label, tooltip });
    }

    /// A lone argument, a name of one letter, and a name that the argument repeats would only be noise.
    fn add_parameters(&mut self, body: &Body, call: ExprId) {
        let (ExprKind::Call { args, .. } | ExprKind::New { args, .. }) = &self.view.item[call].kind else { return };
        let Meaning::Call(callee) = body.meaning(call) else { return };
        if args.len() < 2 {
            return;
        }
        for (&arg, name) in args.iter().zip(self.parameter_names(body, callee, args.len())) {
            let range = self.view.item[arg].range;
            let is_repeated = self.view.text(range).to_lowercase().ends_with(&name.to_lowercase());
            if name.chars().count() > 1 && !is_repeated && !range.is_empty() {
                let (offset, label) = (self.view.place(range).start, format!("{name}:"));
                self.hints.push(InlayHint { offset, kind: HintKind::Parameter, label, tooltip: None });
            }
        }
    }

    fn parameter_names(&self, body: &Body, callee: &Callee, arity: usize) -> Vec<SmolStr> {
        let snapshot = self.view.snapshot;
        match callee {
            Callee::Function(instance)
            | Callee::Method(instance)
            | Callee::New { constructor: Some(instance), .. }
            | Callee::Super(Some(instance)) => {
                decl::signature(snapshot.db(), instance).params.iter().map(|param| param.name.clone()).collect()
            }
            Callee::Closure(function) => {
                let params = body.closures.get(function).into_iter().flat_map(|closure| &closure.params);
                params.map(|&param| body[param].name.clone()).collect()
            }
            &Callee::Builtin(builtin) => {
                let forms = render::signatures(snapshot, &Definition::Builtin(builtin));
                let with_optional = [true, false].into_iter().flat_map(|all| forms.iter().map(move |form| (form, all)));
                let names = |(form, all): (&render::Signature, bool)| -> Vec<SmolStr> {
                    let names = (0..).map_while(|at| form.param(at)?.split(':').next());
                    names
                        .filter(|name| all || !name.ends_with('?'))
                        .map(|name| name.trim_end_matches('?').into())
                        .collect()
                };
                with_optional.map(names).find(|names| names.len() == arity).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}
