//! A dump of the core IR, for tests and for debugging. It reads like WGSL, but shows every node as it is.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use crate::{
    Block, CopyDepth, Expr, ExprKind, Function, FunctionKind, GlobalKind, Literal, LocalId, LocalKind, LoopForm,
    Module, Passing, Stmt, StmtKind, Type, UnaryOp,
};

/// The globals, and then the functions.
impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for global in self.globals.values() {
            let (kind, init) = match &global.kind {
                GlobalKind::Constant(init) => ("const".into(), Some(init.clone())),
                GlobalKind::Override(default) => ("override".into(), Some(Expr::literal(*default, global.origin))),
                GlobalKind::Private(init) => ("private".into(), init.clone()),
                GlobalKind::Workgroup => ("workgroup".into(), None),
                GlobalKind::Uniform(slot) => (format!("uniform({}, {})", slot.group, slot.binding), None),
                GlobalKind::Handle(slot) => (format!("handle({}, {})", slot.group, slot.binding), None),
                GlobalKind::Storage(slot, access) => {
                    (format!("storage({}, {}, {})", slot.group, slot.binding, access.name()), None)
                }
            };
            write!(f, "{kind} {}: {}", global.name, global.ty)?;
            if let Some(init) = init {
                f.write_str(" = ")?;
                Printer { module: self, function: None, names: Vec::new(), depth: 0, f }.expr(&init)?;
            }
            writeln!(f)?;
        }
        for (position, it) in self.functions.values().enumerate() {
            let gap = if position == 0 && self.globals.is_empty() { "" } else { "\n" };
            writeln!(f, "{gap}{}", function(self, it))?;
        }
        Ok(())
    }
}

/// One function of `module`. The second local of a name is `name'2`, and a hidden one starts with `$`.
pub fn function<'a>(module: &'a Module, function: &'a Function) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        let mut counts = FxHashMap::default();
        let names = (function.locals.iter())
            .map(|local| {
                let name = format!("{}{}", if local.is_hidden { "$" } else { "" }, local.name);
                match *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                    1 => name,
                    count => format!("{name}'{count}"),
                }
            })
            .collect();
        Printer { module, function: Some(function), names, depth: 0, f }.function(function)
    })
}

struct Printer<'a, 'f> {
    module: &'a Module,
    function: Option<&'a Function>,
    names: Vec<String>,
    depth: usize,
    f: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn text(&mut self, text: impl Display) -> fmt::Result {
        write!(self.f, "{text}")
    }

    fn new_line(&mut self) -> fmt::Result {
        write!(self.f, "\n{:1$}", "", self.depth * 2)
    }

    fn list<T>(&mut self, items: &[T], mut print: impl FnMut(&mut Self, &T) -> fmt::Result) -> fmt::Result {
        items.iter().enumerate().try_for_each(|(position, item)| {
            self.text(if position == 0 { "" } else { ", " })?;
            print(self, item)
        })
    }

    fn local(&mut self, local: LocalId) -> fmt::Result {
        self.f.write_str(self.names.get(local.0 as usize).map_or("{unknown}", String::as_str))
    }

    fn function(&mut self, function: &Function) -> fmt::Result {
        let kind = match function.kind {
            FunctionKind::Plain => "fn",
            FunctionKind::Constructor => "constructor",
            FunctionKind::Entry => "entry",
            FunctionKind::Kernel { .. } => "kernel",
            FunctionKind::ArrayStart => "start",
        };
        write!(self.f, "{kind} {}(", function.name)?;
        self.list(&function.params, |it, param| {
            if param.passing != Passing::Value {
                write!(it.f, "{} ", format!("{:?}", param.passing).to_lowercase())?;
            }
            it.local(param.local)?;
            write!(it.f, ": {}", function[param.local].ty)
        })?;
        match &function.result {
            Type::Void => self.text(") "),
            result => write!(self.f, ") -> {result} "),
        }?;
        self.block(&function.body, None)
    }

    fn block(&mut self, stmts: &Block, value: Option<&Expr>) -> fmt::Result {
        self.text("{")?;
        self.depth += 1;
        for stmt in stmts {
            self.new_line()?;
            self.stmt(stmt)?;
        }
        if let Some(value) = value {
            self.new_line()?;
            self.expr(value)?;
        }
        self.depth -= 1;
        if !stmts.is_empty() || value.is_some() {
            self.new_line()?;
        }
        self.text("}")
    }

    fn after(&mut self, text: &str, expr: Option<&Expr>) -> fmt::Result {
        expr.map_or(Ok(()), |expr| self.text(text).and_then(|()| self.expr(expr)))
    }

    fn stmt(&mut self, stmt: &Stmt) -> fmt::Result {
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let declared = self.function.and_then(|function| function.locals.get(local.0 as usize));
                self.text(match declared.map(|it| it.kind) {
                    Some(LocalKind::Const) => "const ",
                    Some(LocalKind::Place) => "place ",
                    Some(LocalKind::Walked) => "walked ",
                    _ => "let ",
                })?;
                self.local(*local)?;
                write!(self.f, ": {}", declared.map_or(&Type::Invalid, |it| &it.ty))?;
                self.after(" = ", init.as_ref())
            }
            StmtKind::Assign { target, op, value } => {
                self.expr(target)?;
                write!(self.f, " {}= ", op.map_or("", |op| op.symbol()))?;
                self.expr(value)
            }
            StmtKind::Evaluate(expr) => self.expr(expr),
            StmtKind::Block(stmts) => self.block(stmts, None),
            StmtKind::If { condition, then, otherwise } => {
                self.after("if ", Some(condition))?;
                self.text(" ")?;
                self.block(then, None)?;
                if otherwise.is_empty() {
                    Ok(())
                } else {
                    self.text(" else ").and_then(|()| self.block(otherwise, None))
                }
            }
            StmtKind::Switch { selector, cases } => {
                self.after("switch ", Some(selector))?;
                cases.iter().try_for_each(|case| {
                    self.new_line()?;
                    self.text(if case.labels.is_empty() { "default" } else { "case " })?;
                    self.list(&case.labels, |it, &label| it.literal(label))?;
                    self.text(" ")?;
                    self.block(&case.body, None)
                })
            }
            StmtKind::Loop(looped) => {
                match looped.form {
                    LoopForm::For => self.text("for ("),
                    LoopForm::While => self.text("while ("),
                    LoopForm::ForOf => self.text("for of ("),
                    LoopForm::Method(name) => write!(self.f, "for {name} ("),
                }?;
                self.list(&looped.init, Self::stmt)?;
                self.text("; ")?;
                self.after("", looped.condition.as_ref())?;
                self.text("; ")?;
                self.list(&looped.update, Self::stmt)?;
                self.text(") ")?;
                self.block(&looped.body, None)
            }
            StmtKind::Break => self.text("break"),
            StmtKind::Continue => self.text("continue"),
            StmtKind::Return(value) => self.text("return").and_then(|()| self.after(" ", value.as_ref())),
            StmtKind::Discard => self.text("discard"),
            StmtKind::Invalid => self.text("{invalid}"),
        }
    }

    fn literal(&mut self, literal: Literal) -> fmt::Result {
        match literal {
            Literal::Bool(value) => self.text(value),
            Literal::I32(value) => self.text(value),
            Literal::U32(value) => write!(self.f, "{value}u"),
            Literal::F32(value) => write!(self.f, "{value:?}"),
            Literal::F64(value) => write!(self.f, "{value:?}d"),
        }
    }

    fn call(&mut self, callee: impl Display, args: &[Expr]) -> fmt::Result {
        write!(self.f, "{callee}(")?;
        self.list(args, Self::expr)?;
        self.text(")")
    }

    fn operand(&mut self, expr: &Expr) -> fmt::Result {
        match expr.kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Conditional(..) => {
                self.call("", std::slice::from_ref(expr))
            }
            _ => self.expr(expr),
        }
    }

    fn expr(&mut self, expr: &Expr) -> fmt::Result {
        let module = self.module;
        match &expr.kind {
            &ExprKind::Literal(literal) => self.literal(literal),
            &ExprKind::Local(local) => self.local(local),
            ExprKind::Global(id) => self.text(module.globals.get(id).map_or("{unknown}", |global| &global.name)),
            ExprKind::Field(object, position) => {
                self.operand(object)?;
                match &object.ty {
                    Type::Struct(it) if let Some(field) = it.fields.get(*position as usize) => {
                        write!(self.f, ".{}", field.name)
                    }
                    _ => write!(self.f, ".{position}"),
                }
            }
            ExprKind::Index(object, index) => {
                self.operand(object)?;
                self.after("[", Some(index))?;
                self.text("]")
            }
            ExprKind::Swizzle(vector, swizzle) => self.operand(vector).and_then(|()| write!(self.f, ".{swizzle}")),
            ExprKind::Unary(op, operand) => {
                self.text(match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Not => "!",
                    UnaryOp::Complement => "~",
                })?;
                self.operand(operand)
            }
            ExprKind::Binary(op, left, right) => {
                self.operand(left)?;
                write!(self.f, " {} ", op.symbol())?;
                self.operand(right)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.operand(condition)?;
                self.text(" ? ")?;
                self.operand(then)?;
                self.text(" : ")?;
                self.operand(otherwise)
            }
            ExprKind::Convert(value) => self.operand(value).and_then(|()| write!(self.f, ".as<{}>", expr.ty)),
            ExprKind::Construct(parts) => self.call(&expr.ty, parts),
            ExprKind::Call(id, args) => self.call(module.functions.get(id).map_or("{unknown}", |it| &it.name), args),
            ExprKind::Builtin(builtin, args) => self.call(format_args!("@{}", builtin.name()), args),
            ExprKind::Console(console) => self.call(format_args!("console.{}", console.method), &console.values),
            ExprKind::Copy(depth, value) => {
                self.call(if *depth == CopyDepth::Deep { "@deepCopy" } else { "@copy" }, std::slice::from_ref(value))
            }
            ExprKind::Block(stmts, value) => self.block(stmts, Some(value)),
            ExprKind::Invalid => self.text("{invalid}"),
        }
    }
}
