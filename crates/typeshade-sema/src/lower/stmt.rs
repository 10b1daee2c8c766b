//! Statements, declarations and patterns.

use typeshade_diagnostics::{Rule, Span, TextRange};
use typeshade_ir::{self as ir, Block, Expr, ExprKind, Literal, LocalKind, LoopForm, Node, Stmt, StmtKind, Type};
use typeshade_syntax::ast::{self, ExprId, PatternId, PatternKind, StmtId};

use super::context::{Lowerer, assign, evaluate, integer, located};
use crate::Ty;
use crate::body::{self, Meaning};

impl Lowerer<'_> {
    /// The statements of a block, or one statement that stands where a block might.
    pub fn statement_list(&mut self, stmt: StmtId, out: &mut Block) {
        match &self.frame.item[stmt].kind {
            ast::StmtKind::Block(stmts) => {
                out.reserve(stmts.len());
                stmts.iter().for_each(|&inner| self.statement(inner, out));
            }
            _ => self.statement(stmt, out),
        }
    }

    fn block(&mut self, stmt: StmtId) -> Block {
        let mut block = Block::new();
        self.statement_list(stmt, &mut block);
        block
    }

    pub fn statement(&mut self, stmt: StmtId, out: &mut Block) {
        let item = self.frame.item;
        let origin = self.span(item[stmt].range);
        let kind = match &item[stmt].kind {
            ast::StmtKind::Let { bindings, .. } => {
                return bindings.iter().for_each(|binding| self.binding(binding, origin, out));
            }
            &ast::StmtKind::Function { function, .. } => return self.frame.local_functions.push(function),
            &ast::StmtKind::Expr(expr) => return self.effect(expr, origin, out),
            &ast::StmtKind::Return(value) => return self.leave(value, origin, out),
            ast::StmtKind::Empty => return,
            ast::StmtKind::Missing => return out.push(self.invalid_stmt(origin)),
            ast::StmtKind::Block(_) => StmtKind::Block(self.block(stmt)),
            &ast::StmtKind::If { condition, then, otherwise } => StmtKind::If {
                condition: self.value(condition),
                then: self.block(then),
                otherwise: otherwise.map(|otherwise| self.block(otherwise)).unwrap_or_default(),
            },
            &ast::StmtKind::While { condition, body } => StmtKind::Loop(Box::new(ir::Loop {
                form: LoopForm::While,
                init: Block::new(),
                header: self.header(origin, Some(condition), body),
                condition: Some(self.value(condition)),
                update: Block::new(),
                body: self.block(body),
            })),
            &ast::StmtKind::For { init, condition, update, body } => {
                let header = self.header(origin, update, body);
                let init = init.map(|init| self.block(init)).unwrap_or_default();
                let is_half_typed = self.frame.item.broken.iter().any(|broken| origin.range.touches(broken.start));
                let condition = match condition {
                    None if is_half_typed => Some(self.invalid(header)),
                    _ => condition.map(|condition| self.value(condition)),
                };
                let mut steps = Block::new();
                if let Some(update) = update {
                    self.effect(update, self.origin(update), &mut steps);
                }
                let body = self.block(body);
                StmtKind::Loop(Box::new(ir::Loop { form: LoopForm::For, init, condition, update: steps, body, header }))
            }
            &ast::StmtKind::ForOf { pattern, source, body, .. } => self.for_of(pattern, source, body, origin, out),
            ast::StmtKind::Switch { selector, cases } => self.switch(*selector, cases, out),
            ast::StmtKind::Break => StmtKind::Break,
            ast::StmtKind::Continue => StmtKind::Continue,
        };
        out.push(Stmt::new(kind, origin));
    }

    /// From a loop's keyword to the parenthesis after `last`.
    fn header(&self, stmt: Span, last: Option<ExprId>, body: StmtId) -> Span {
        let item = self.frame.item;
        let end = last.map_or(u32::MAX, |last| item[last].range.end + 1).min(item[body].range.start);
        stmt.with_range(TextRange::new(stmt.range.start, end))
    }

    /// Lowers an expression whose value is not used.
    pub fn effect(&mut self, expr: ExprId, origin: Span, out: &mut Block) {
        let item = self.frame.item;
        let expr = item.unparenthesized(expr);
        match &item[expr].kind {
            &ast::ExprKind::Assign { op, target, value } => self.assignment(op, target, value, origin, out),
            &ast::ExprKind::Step { op, target } => self.step(op, target, origin, out),
            ast::ExprKind::Sequence(parts) => parts.iter().for_each(|&part| self.effect(part, self.origin(part), out)),
            _ if *self.frame.body.meaning(expr) == Meaning::Discard => out.push(Stmt::new(StmtKind::Discard, origin)),
            _ => evaluate(self.raw(expr), origin, out),
        }
    }

    fn binding(&mut self, binding: &ast::Binding, origin: Span, out: &mut Block) {
        match binding.init {
            _ if self.needs_no_variable(binding.pattern) => {}
            Some(init) if self.frame.body.output.is_some_and(|it| self.pattern_local(binding.pattern) == Some(it)) => {
                self.declare_output(init, origin, out);
            }
            Some(init) => {
                let value = self.value(init);
                self.pattern(binding.pattern, value, origin, out);
            }
            None => match self.pattern_local(binding.pattern) {
                Some(local) => {
                    let ty = &self.frame.body[local].ty;
                    let init = ty.absent().undefined.then(|| Expr::zero(self.ty(ty), origin));
                    self.declare(local, init, origin, out);
                }
                None => self.pattern(binding.pattern, Expr::invalid(origin), origin, out),
            },
        }
    }

    fn pattern_local(&self, pattern: PatternId) -> Option<body::LocalId> {
        self.frame.body.patterns.get(&pattern)?.local
    }

    /// Whether the pattern names an open constant, or members of `Math`.
    fn needs_no_variable(&self, pattern: PatternId) -> bool {
        match &self.frame.item[pattern].kind {
            PatternKind::Object(parts) => !parts.is_empty() && parts.iter().all(|it| self.needs_no_variable(it.1)),
            _ => self.pattern_local(pattern).is_some_and(|local| {
                use body::LocalKind::{Function, Math, Number};
                matches!(self.frame.body[local].kind, Number(_) | Function(_) | Math)
            }),
        }
    }

    /// Declares one of the author's variables, or a parameter of a callback that is written in place.
    pub fn declare(&mut self, id: body::LocalId, init: Option<Expr>, origin: Span, out: &mut Block) {
        let local = &self.frame.body[id];
        let cannot_be_copied = |ty: &Type| {
            ty.is_runtime_array() || matches!(ty, Type::Texture(_) | Type::Sampler { .. } | Type::Collection(_))
        };
        // Only a struct's last field can be unsized.
        let last_field = |ty: &Type| match ty {
            Type::Struct(strukt) => strukt.fields.last().is_some_and(|field| field.ty.is_runtime_array()),
            _ => false,
        };
        let kind = match &init {
            Some(init) if (cannot_be_copied(&init.ty) || last_field(&init.ty)) && init.root().is_some() => {
                LocalKind::Place
            }
            _ if local.kind == body::LocalKind::Let || local.is_reassigned => LocalKind::Let,
            _ => LocalKind::Const,
        };
        out.push(Stmt::new(StmtKind::Let { local: self.variable(id, kind), init }, origin));
    }

    /// Binds the names of `pattern` to `value` or its parts.
    fn pattern(&mut self, pattern: PatternId, value: Expr, origin: Span, out: &mut Block) {
        let (item, body) = (self.frame.item, self.frame.body);
        let ty = body.patterns.get(&pattern).map_or(&Ty::Error, |info| &info.ty);
        match &item[pattern].kind {
            PatternKind::Name(_) => match self.pattern_local(pattern) {
                Some(local) => self.declare(local, Some(value), origin, out),
                None => out.push(self.invalid_stmt(origin)),
            },
            &PatternKind::Refused(inner) => {
                let value = self.invalid(origin);
                self.pattern(inner, value, origin, out);
            }
            PatternKind::Object(parts) => {
                let source = self.pinned("source", value, out);
                for (key, part) in parts {
                    let meaning = body.patterns.get(part).map_or(&Meaning::Plain, |info| &info.member);
                    let value = self.member_of(source.clone(), ty, meaning, self.span(key.range));
                    self.pattern(*part, value, origin, out);
                }
            }
            PatternKind::Array(parts) => match value.kind {
                ExprKind::Construct(elements) if value.ty.is_object() && elements.len() >= parts.len().max(1) => {
                    for (position, element) in elements.into_iter().enumerate() {
                        match parts.get(position) {
                            Some(&Some(part)) => self.pattern(part, element, origin, out),
                            _ => evaluate(element, origin, out),
                        }
                    }
                }
                _ => {
                    let source = self.pinned("source", value, out);
                    for (position, part) in parts.iter().enumerate().filter_map(|(at, part)| Some((at, (*part)?))) {
                        let at = self.span(item[part].range);
                        let is_known = body.patterns.get(&part).is_some_and(|info| !info.ty.is_error());
                        let element = located(source.clone().at(integer(position as i32, at)), at);
                        let element = if is_known { element } else { self.invalid(at) };
                        self.pattern(part, element, origin, out);
                    }
                }
            },
        }
    }

    fn for_of(&mut self, pattern: PatternId, source: ExprId, body: StmtId, origin: Span, out: &mut Block) -> StmtKind {
        let header = self.header(origin, Some(source), body);
        let array = self.value(source);
        let array = self.walked("elements", array, out);
        let length = self.length(array.clone());
        let (mut looped, counter) = self.counting_loop(LoopForm::ForOf, "index", length, header);
        let element = if array.ty.is_object() { array.at(counter) } else { self.invalid(header) };
        self.pattern(pattern, element, header, &mut looped.body);
        self.statement_list(body, &mut looped.body);
        StmtKind::Loop(looped)
    }

    /// An empty loop over 0 up to `bound`, and its counter.
    pub fn counting_loop(&mut self, form: LoopForm, name: &str, bound: Expr, header: Span) -> (Box<ir::Loop>, Expr) {
        let scalar = bound.ty.scalar().unwrap_or(ir::Scalar::I32);
        let number = |value| Expr::literal(Literal::of(scalar, value), header);
        let mut init = Block::new();
        let counter = self.temporary(name, LocalKind::Let, number(0.0), &mut init);
        let condition = Some(counter.clone().binary(ir::BinaryOp::Less, bound));
        let update = vec![assign(counter.clone(), Some(ir::BinaryOp::Add), number(1.0), header)];
        (Box::new(ir::Loop { form, init, condition, update, body: Block::new(), header }), counter)
    }

    fn switch(&mut self, selector: ExprId, clauses: &[ast::Case], out: &mut Block) -> StmtKind {
        let selector = self.value(selector);
        let scalar = selector.ty.scalar().unwrap_or(ir::Scalar::I32);
        let mut cases = Vec::new();
        let (mut labels, mut is_default) = (Vec::new(), false);
        for (position, clause) in clauses.iter().enumerate() {
            if let Some(label) = clause.label.filter(|&label| self.measures_at_run_time(self.frame.item.bare(label))) {
                self.error(Rule::SwitchCase, self.origin(label), "a `case` label cannot run code")
                    .help("write the length as a number");
            }
            match clause.label.map(|label| self.frame.body.meaning(label)) {
                Some(&Meaning::Number(label)) => labels.push(Literal::of(scalar, label)),
                Some(_) => {
                    // A made-up label keeps the clause from reading as `default`.
                    self.invalid(self.span(clause.head));
                    labels.push(Literal::of(scalar, f64::from(i32::MAX) - position as f64));
                }
                None => is_default = true,
            }
            if clause.body.is_empty() && position + 1 < clauses.len() {
                continue;
            }
            let mut body = Block::new();
            clause.body.iter().for_each(|&stmt| self.statement(stmt, &mut body));
            drop_final(&StmtKind::Break, &mut body);
            let labels = std::mem::take(&mut labels);
            cases.push(ir::Case { labels: if std::mem::take(&mut is_default) { Vec::new() } else { labels }, body });
        }
        self.hoist_shared_locals(&mut cases, out);
        StmtKind::Switch { selector, cases }
    }

    /// The clauses of a `switch` are one scope, so a variable that a later one uses is declared above them all.
    fn hoist_shared_locals(&mut self, cases: &mut [ir::Case], out: &mut Block) {
        for position in 0..cases.len() {
            let [case, later @ ..] = &mut cases[position..] else { continue };
            case.body.retain_mut(|stmt| {
                let StmtKind::Let { local, init } = &mut stmt.kind else { return true };
                let local = *local;
                if !later.iter().flat_map(|case| &case.body).any(|stmt| mentions(stmt, local)) {
                    return true;
                }
                self.locals[local.0 as usize].kind = LocalKind::Let;
                out.push(Stmt::new(StmtKind::Let { local, init: None }, stmt.origin));
                let Some(value) = init.take() else { return false };
                *stmt = assign(self.read(local, stmt.origin), None, value, stmt.origin);
                true
            });
        }
    }
}

pub(super) fn mentions(stmt: &Stmt, local: ir::LocalId) -> bool {
    let mut found = false;
    stmt.walk(&mut |node| found |= matches!(node, Node::Expr(expr) if expr.kind == ExprKind::Local(local)));
    found
}

/// Removes `jump` wherever it is the last thing that `block` runs.
pub(super) fn drop_final(jump: &StmtKind, block: &mut Block) {
    match block.last_mut().map(|stmt| &mut stmt.kind) {
        Some(StmtKind::Block(inner)) => drop_final(jump, inner),
        Some(StmtKind::If { then, otherwise, .. }) => {
            drop_final(jump, then);
            drop_final(jump, otherwise);
        }
        Some(last) if last == jump => _ = block.pop(),
        _ => {}
    }
}
