//! The statements of a function body.

use smol_str::SmolStr;
use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, TextRange};

use super::declaration::declared_names;
use super::function::{FunctionNode, is_overload};
use super::pattern::{annotation, bound_names};
use super::{Converter, end, start};
use crate::ast::{Binding, Case, ExprKind, Stmt, StmtId, StmtKind};

impl Converter<'_> {
    fn alloc_stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        let range = self.range(span);
        self.item.stmts.alloc(Stmt { kind, range })
    }

    pub(super) fn block(&mut self, span: Span, statements: &[js::Stmt]) -> StmtId {
        let kind = StmtKind::Block(self.statement_list(statements).into());
        self.alloc_stmt(kind, span)
    }

    fn statement_list(&mut self, statements: &[js::Stmt]) -> Vec<StmtId> {
        fn function(statement: &js::Stmt) -> Option<&js::FnDecl> {
            statement.as_decl()?.as_fn_decl()
        }
        let mut ids = Vec::with_capacity(statements.len());
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                _ if is_overload(function(statement), statements.get(index + 1).and_then(function)) => {
                    self.claim_marks(start(statement.span()), end(statement.span()));
                }
                js::Stmt::Decl(js::Decl::Var(variables)) if variables.decls.iter().any(holds_function) => {
                    self.local_functions(variables, &mut ids);
                }
                _ => ids.push(self.stmt(statement)),
            }
        }
        ids
    }

    fn stmt(&mut self, statement: &js::Stmt) -> StmtId {
        let kind = self.nested(statement, |this| this.stmt_kind(statement)).unwrap_or(StmtKind::Missing);
        self.alloc_stmt(kind, statement.span())
    }

    fn stmt_kind(&mut self, statement: &js::Stmt) -> StmtKind {
        match statement {
            js::Stmt::Expr(it) => {
                let expr = self.expr(&it.expr);
                // What a broken line was meant to be is unknown, and `retur x` may have been a `return`.
                let is_lost = matches!(self.item[expr].kind, ExprKind::Missing) && self.item[expr].range.is_empty();
                if is_lost { StmtKind::Missing } else { StmtKind::Expr(expr) }
            }
            js::Stmt::Decl(decl) => self.local_declaration(decl),
            js::Stmt::Block(block) => StmtKind::Block(self.statement_list(&block.stmts).into()),
            js::Stmt::Empty(_) => StmtKind::Empty,
            js::Stmt::Return(it) => StmtKind::Return(it.arg.as_ref().map(|value| self.expr(value))),
            js::Stmt::Break(it) if it.label.is_none() => StmtKind::Break,
            js::Stmt::Continue(it) if it.label.is_none() => StmtKind::Continue,
            js::Stmt::If(it) => StmtKind::If {
                condition: self.expr(&it.test),
                then: self.stmt(&it.cons),
                otherwise: it.alt.as_ref().map(|otherwise| self.stmt(otherwise)),
            },
            js::Stmt::While(it) => StmtKind::While { condition: self.expr(&it.test), body: self.stmt(&it.body) },
            js::Stmt::For(it) => StmtKind::For {
                init: it.init.as_ref().map(|init| self.for_init(init)),
                condition: it.test.as_ref().map(|condition| self.expr(condition)),
                update: it.update.as_ref().map(|update| self.expr(update)),
                body: self.stmt(&it.body),
            },
            js::Stmt::ForOf(it) if !it.is_await && it.left.is_var_decl() => self.for_of(it),
            js::Stmt::Switch(it) => StmtKind::Switch {
                selector: self.expr(&it.discriminant),
                cases: it.cases.iter().map(|case| self.case(case)).collect(),
            },
            _ => {
                let (rule, message, help) = refusal(statement);
                self.refuse(rule, statement.span(), message, help);
                StmtKind::Missing
            }
        }
    }

    fn for_init(&mut self, init: &js::VarDeclOrExpr) -> StmtId {
        let kind = match init {
            js::VarDeclOrExpr::VarDecl(variables) => self.locals(variables),
            js::VarDeclOrExpr::Expr(expr) => StmtKind::Expr(self.expr(expr)),
        };
        self.alloc_stmt(kind, init.span())
    }

    fn for_of(&mut self, statement: &js::ForOfStmt) -> StmtKind {
        let Some((variables, variable)) = statement.left.as_var_decl().and_then(|it| Some((it, it.decls.first()?)))
        else {
            return StmtKind::Missing;
        };
        let is_const = self.is_const(variables);
        let pattern = match &variable.name {
            js::Pat::Ident(name) => self.name_pattern(name),
            pattern => {
                let help = "name the element, and destructure it in the body";
                self.refuse(Rule::Unsupported, pattern.span(), "the variable of `for…of` cannot be a pattern", help);
                self.refused_pattern(pattern)
            }
        };
        StmtKind::ForOf { is_const, pattern, source: self.expr(&statement.right), body: self.stmt(&statement.body) }
    }

    fn case(&mut self, case: &js::SwitchCase) -> Case {
        let label = case.test.as_ref().map(|label| self.expr(label));
        let after_label = case.test.as_ref().map_or(start(case.span), |label| end(label.span()));
        let colon = self.find_token(after_label, ":").map_or(after_label, |colon| colon.end);
        let head = TextRange::new(self.offset(start(case.span)), self.offset(colon));
        Case { label, head, body: self.statement_list(&case.cons) }
    }

    fn local_declaration(&mut self, decl: &js::Decl) -> StmtKind {
        match decl {
            js::Decl::Var(variables) if !variables.declare => return self.locals(variables),
            js::Decl::Fn(it) if it.function.body.is_none() => self.refuse_bodiless(self.ident(&it.ident)),
            js::Decl::Fn(it) => {
                let node = FunctionNode::declared(it);
                if !self.refuse_coroutine(node) {
                    let pattern = self.name_pattern(&it.ident);
                    return StmtKind::Function { pattern, function: self.function(node), is_hoisted: true };
                }
            }
            js::Decl::Using(it) => {
                self.refuse(Rule::HostStatement, it.span, "`using` needs a JavaScript runtime", "write `const`");
            }
            _ => {
                let what = match decl {
                    js::Decl::Class(_) => "a class",
                    js::Decl::TsEnum(_) => "an `enum`",
                    js::Decl::TsInterface(_) => "an `interface`",
                    js::Decl::TsTypeAlias(_) => "a `type`",
                    js::Decl::Var(_) => "a resource",
                    _ => "a namespace",
                };
                let message = format!("{what} cannot be declared inside a function");
                self.refuse(Rule::Unsupported, decl.span(), message, "move it to the top level");
                self.refused_types.extend(declared_names(decl).iter().map(|name| SmolStr::new(&name.sym)));
            }
        }
        if matches!(decl, js::Decl::TsInterface(_) | js::Decl::TsTypeAlias(_)) {
            return StmtKind::Empty;
        }
        self.refused_local(&declared_names(decl), decl.span())
    }

    /// Binds names whose declaration was reported.
    fn refused_local(&mut self, names: &[&js::Ident], span: Span) -> StmtKind {
        let binding = Binding { pattern: self.refused_names(names, span), ty: None, init: Some(self.missing(span)) };
        StmtKind::Let { is_const: false, bindings: Box::new([binding]) }
    }

    fn locals(&mut self, variables: &js::VarDecl) -> StmtKind {
        let is_const = self.is_const(variables);
        StmtKind::Let { is_const, bindings: variables.decls.iter().map(|it| self.binding(it, is_const)).collect() }
    }

    /// Reports a `var`, which is then read as a `let`.
    fn is_const(&mut self, variables: &js::VarDecl) -> bool {
        if variables.kind == js::VarDeclKind::Var {
            let at = self.name("var", variables.span).range;
            Diagnostic::push(&mut self.item.diagnostics, Rule::HostStatement, at, "`var` is not supported")
                .help("write `let` or `const`")
                .fix(Fix::suggestion("Replace `var` with `let`", vec![Edit::new(at, "let")]));
        }
        variables.kind == js::VarDeclKind::Const
    }

    fn binding(&mut self, variable: &js::VarDeclarator, is_const: bool) -> Binding {
        let pattern = self.pattern(&variable.name);
        let ty = self.annotation(annotation(&variable.name).filter(|_| !variable.name.is_object()));
        let init = match &variable.init {
            Some(init) => Some(self.expr(init)),
            None if (is_const || ty.is_none()) && self.is_broken(self.range(variable.span)) => {
                Some(self.missing(variable.span.shrink_to_hi()))
            }
            None => None,
        };
        Binding { pattern, ty, init }
    }

    /// A declaration in which some variable holds a function becomes one statement for each variable.
    fn local_functions(&mut self, variables: &js::VarDecl, ids: &mut Vec<StmtId>) {
        let is_const = variables.kind == js::VarDeclKind::Const;
        for variable in &variables.decls {
            let span = if variables.decls.len() == 1 { variables.span } else { variable.span };
            let kind = self.nested(variable, |this| {
                match (variable.name.as_ident(), variable.init.as_deref().and_then(FunctionNode::of)) {
                    (Some(name), Some(node)) => {
                        if this.refuse_function_holder(variable, is_const) || this.refuse_coroutine(node) {
                            return this.refused_local(&bound_names(&variable.name), variable.span);
                        }
                        let pattern = this.name_pattern(name);
                        StmtKind::Function { pattern, function: this.function(node), is_hoisted: false }
                    }
                    _ => StmtKind::Let { is_const, bindings: Box::new([this.binding(variable, is_const)]) },
                }
            });
            ids.push(self.alloc_stmt(kind.unwrap_or(StmtKind::Missing), span));
        }
    }
}

fn holds_function(variable: &js::VarDeclarator) -> bool {
    variable.name.is_ident() && variable.init.as_deref().and_then(FunctionNode::of).is_some()
}

fn refusal(statement: &js::Stmt) -> (Rule, &'static str, &'static str) {
    const NO_EXCEPTIONS: &str = "a GPU has no exceptions; return a value that marks the failure";
    match statement {
        js::Stmt::Throw(_) => (Rule::HostStatement, "`throw` needs a JavaScript runtime", NO_EXCEPTIONS),
        js::Stmt::Try(_) => (Rule::HostStatement, "`try` needs a JavaScript runtime", NO_EXCEPTIONS),
        js::Stmt::ForIn(_) => {
            (Rule::HostStatement, "`for…in` needs a JavaScript runtime", "write `for…of`, or count with an index")
        }
        js::Stmt::ForOf(it) if it.is_await => (Rule::HostStatement, "`await` needs a JavaScript runtime", "remove it"),
        js::Stmt::ForOf(_) => {
            (Rule::Unsupported, "`for…of` must declare its variable", "write `for (const element of array)`")
        }
        js::Stmt::With(_) => (Rule::HostStatement, "`with` needs a JavaScript runtime", "name the object at each use"),
        js::Stmt::Debugger(_) => (Rule::HostStatement, "`debugger` needs a JavaScript runtime", "use `console.log`"),
        js::Stmt::DoWhile(_) => {
            (Rule::Unsupported, "`do … while` is not supported", "write `while (true) { …; if (!condition) break; }`")
        }
        _ => (Rule::Unsupported, "labels are not supported", "use a flag, or `return` from a helper function"),
    }
}
