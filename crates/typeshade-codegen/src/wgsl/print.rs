//! The text of declarations and statements.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use typeshade_analysis::Effects;
use typeshade_analysis::capabilities::Capabilities;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::{
    BinaryOp, BuiltinClass, DerivativeUniformity, Entry, Expr, ExprKind, Extent, Function, FunctionId, Global,
    GlobalId, GlobalKind, LocalKind, Loop, Module, Passing, Stage, StageIo, Stmt, StmtKind, StructType, TextureClass,
    Type, reserved,
};

use super::expression::{Syntax, literal};
use super::{Attributes, stage_io};
use crate::legalize::{console, doubles};
use crate::names::{self, Language, Names};
use crate::writer::Writer;
use crate::{Binding, BindingSource, Declaration, Declared, Options, Shader};

/// A longer list of elements or parameters takes several lines.
const LINE_WIDTH: usize = 110;

pub fn print(module: &Module, attributes: &Attributes, options: &Options) -> Shader {
    let enumerants = enumerants(module);
    let is_predeclared = |name: &str| is_type_name(name) || enumerants.contains(name);
    let names = Names::of(
        module,
        Language { is_letter, is_reserved: reserved::in_wgsl, is_predeclared: &is_predeclared, methods: &[] },
    );
    let syntax = Syntax { module, names: &names, prefix: &options.prefix, function: None };
    let mut printer = Printer { syntax, out: &mut Writer::default(), declarations: &mut Vec::new() };

    for comment in options.comments.iter().filter(|it| it.above.is_none_or(|id| !module.functions.contains_key(&id))) {
        printer.out.comment(&comment.text);
        printer.out.gap();
    }
    printer.directives();
    for strukt in names::structs(module) {
        printer.strukt(&strukt, attributes.get(&strukt).map_or(&[], Vec::as_slice));
    }
    printer.globals();
    for (&id, function) in &module.functions {
        options.comments.iter().filter(|it| it.above == Some(id)).for_each(|it| printer.out.comment(&it.text));
        printer.function(id, function);
    }

    let binding = |(&id, global): (&GlobalId, &Arc<Global>)| {
        let source = match id {
            console::BUFFER => BindingSource::Console,
            doubles::GUARD => BindingSource::Fp64,
            _ => BindingSource::Global(id),
        };
        Some(Binding { name: syntax.global(id).into(), slot: global.slot()?, source })
    };
    let overrides = module.globals.iter().filter(|(_, global)| matches!(global.kind, GlobalKind::Override(_)));
    let (text, mappings) = std::mem::take(printer.out).finish();
    Shader {
        text,
        mappings,
        bindings: module.globals.iter().filter_map(binding).collect(),
        entries: module.entries.iter().map(|it| (it.function, printer.function_name(it.function))).collect(),
        overrides: overrides.map(|(&id, _)| (id, syntax.global(id).into())).collect(),
        declarations: std::mem::take(printer.declarations),
        console_calls: Vec::new(),
    }
}

/// WGSL's names are Unicode's XID. This leaves out the few letters that only TypeScript's ID has, and the newest.
fn is_letter(c: char) -> bool {
    let is_doubtful =
        matches!(c, '\u{37a}' | '\u{e33}' | '\u{eb3}' | '\u{2e2f}' | '\u{309b}' | '\u{309c}' | '\u{fb00}'..);
    c == '_' || (c.is_alphanumeric() && !is_doubtful)
}

fn is_type_name(name: &str) -> bool {
    let is_shape = |rest: &str| {
        rest.starts_with(['2', '3', '4']) && rest.len() <= 4 && rest.chars().all(|c| "234xfiuh".contains(c))
    };
    matches!(name, "bool" | "i32" | "u32" | "f32" | "f16" | "array" | "atomic" | "ptr")
        || ["vec", "mat"].iter().any(|start| name.strip_prefix(start).is_some_and(is_shape))
}

/// The other predeclared words that the text will need. A module that uses none may give them to its own things.
fn enumerants(module: &Module) -> FxHashSet<String> {
    let mut words: FxHashSet<String> = FxHashSet::default();
    let add_handle = |ty: &Type, words: &mut FxHashSet<String>| {
        if let Type::Texture(_) | Type::Sampler { .. } = ty {
            words.extend(ty.to_string().split('<').next().map(str::to_owned));
        }
        if let Type::Texture(texture) = ty
            && let TextureClass::Storage(format, access) = texture.class
        {
            words.extend([format.name(), access.name()].map(str::to_owned));
        }
    };
    for global in module.globals.values() {
        add_handle(&global.ty, &mut words);
        words.extend(address_space(&global.kind).split(", ").map(str::to_owned));
    }
    for function in module.functions.values() {
        for param in &function.params {
            add_handle(&function[param.local].ty, &mut words);
            words.extend((param.passing != Passing::Value).then(|| "function".to_owned()));
        }
    }
    words
}

fn address_space(kind: &GlobalKind) -> String {
    match kind {
        GlobalKind::Private(_) => "private".to_owned(),
        GlobalKind::Workgroup => "workgroup".to_owned(),
        GlobalKind::Uniform(_) => "uniform".to_owned(),
        GlobalKind::Storage(_, access) => format!("storage, {}", access.name()),
        GlobalKind::Constant(_) | GlobalKind::Override(_) | GlobalKind::Handle(_) => String::new(),
    }
}

struct Printer<'a> {
    syntax: Syntax<'a>,
    out: &'a mut Writer,
    declarations: &'a mut Vec<Declaration>,
}

impl Printer<'_> {
    fn declare(&mut self, kind: Declared, name: impl Into<SmolStr>, origin: Span, write: impl FnOnce(&mut Self)) {
        let mark = self.out.start(origin);
        write(self);
        self.declarations.push(Declaration { kind, name: name.into(), range: self.out.end(mark) });
    }

    fn function_name(&self, id: FunctionId) -> SmolStr {
        format!("{}{}", self.syntax.prefix, self.syntax.names.function(id)).into()
    }

    fn directives(&mut self) {
        let module = self.syntax.module;
        let capabilities = Capabilities::of_module(module, &Effects::of(module));
        let mut lines: Vec<String> = capabilities.extensions().map(|name| format!("enable {name};")).collect();
        lines.extend(capabilities.requires.iter().map(|name| format!("requires {name};")));
        if !matches!(module.derivative_uniformity, DerivativeUniformity::Required) {
            lines.push("diagnostic(off, derivative_uniformity);".to_owned());
        }
        for line in lines {
            self.declare(Declared::Directive, "", Span::default(), |this| this.out.line(line));
        }
        self.out.gap();
    }

    fn strukt(&mut self, strukt: &Arc<StructType>, attributes: &[String]) {
        let name = self.syntax.ty(&Type::Struct(strukt.clone())).to_string();
        self.declare(Declared::Struct, &name, strukt.origin, |this| {
            this.out.open(format_args!("struct {name}"));
            for (at, (field, name)) in strukt.fields.iter().zip(this.syntax.names.fields(strukt)).enumerate() {
                let attributes = attributes.get(at).map_or("", String::as_str);
                this.out.line(format_args!("{attributes}{name}: {},", this.syntax.ty(&field.ty)));
            }
            if strukt.fields.is_empty() {
                this.out.line("unused: u32,");
            }
            this.out.close();
        });
        self.out.gap();
    }

    /// Constants and overrides, then resources, then variables.
    fn globals(&mut self) {
        let group = |global: &Global| match global.kind {
            GlobalKind::Constant(_) | GlobalKind::Override(_) => 0,
            GlobalKind::Uniform(_) | GlobalKind::Storage(..) | GlobalKind::Handle(_) => 1,
            GlobalKind::Private(_) | GlobalKind::Workgroup => 2,
        };
        for wanted in 0..3 {
            for (&id, global) in self.syntax.module.globals.iter().filter(|(_, global)| group(global) == wanted) {
                self.declare(Declared::Global(id), self.syntax.global(id), global.origin, |this| {
                    this.global(id, global)
                });
            }
            self.out.gap();
        }
    }

    fn global(&mut self, id: GlobalId, global: &Global) {
        let named = format!("{}: {}", self.syntax.global(id), self.syntax.ty(&global.ty));
        let slot =
            global.slot().map(|it| format!("@group({}) @binding({}) ", it.group, it.binding)).unwrap_or_default();
        let variable = format!("{slot}var<{}> {named}", address_space(&global.kind));
        match &global.kind {
            GlobalKind::Constant(init) => self.with_value(&format!("const {named} = "), init),
            GlobalKind::Private(Some(init)) => self.with_value(&format!("{variable} = "), init),
            GlobalKind::Override(default) => self.out.line(format_args!("override {named} = {};", literal(*default))),
            GlobalKind::Handle(_) => self.out.line(format_args!("{slot}var {named};")),
            _ => self.out.line(format_args!("{variable};")),
        }
    }

    /// A statement that ends in an expression.
    fn with_value(&mut self, start: &str, value: &Expr) {
        let line = format!("{start}{};", self.syntax.expr(value));
        let parts = match &value.kind {
            ExprKind::Construct(parts) if line.len() > LINE_WIDTH && parts.len() > 1 => parts,
            _ => return self.out.line(line),
        };
        self.out.line(format_args!("{start}{}(", self.syntax.ty(&value.ty)));
        self.out.indent();
        let mut row = String::new();
        for part in parts {
            let text = format!("{}, ", self.syntax.argument(part));
            if !row.is_empty() && (row.len() + text.len() > LINE_WIDTH || !matches!(value.ty, Type::Array(_))) {
                self.out.line(std::mem::take(&mut row).trim_end());
            }
            row += &text;
        }
        self.out.line(row.trim_end());
        self.out.dedent();
        self.out.line(");");
    }

    fn function(&mut self, id: FunctionId, function: &Function) {
        let locals = self.syntax.names.locals(function);
        let (name, entry) = (self.function_name(id), self.syntax.module.entry(id));
        let syntax = Syntax { function: Some((function, &locals)), ..self.syntax };
        let mut inner = Printer { syntax, out: self.out, declarations: self.declarations };
        inner.declare(Declared::Function(id), name.clone(), function.extent, |this| {
            this.signature(&name, function, entry);
            this.statements(&function.body);
            this.out.close();
        });
        self.out.gap();
    }

    fn signature(&mut self, name: &str, function: &Function, entry: Option<&Entry>) {
        let syntax = self.syntax;
        match entry {
            Some(Entry { stage: Stage::Compute, workgroup_size, .. }) => {
                let shown = workgroup_size.iter().rposition(|extent| *extent != Extent::Fixed(1)).unwrap_or(0);
                let extents = workgroup_size[..=shown].iter().map(|extent| match *extent {
                    Extent::Fixed(size) => size.to_string(),
                    Extent::Override(id) => syntax.global(id),
                });
                self.out.line(format_args!("@compute @workgroup_size({})", extents.collect::<Vec<_>>().join(", ")));
            }
            Some(entry) => self.out.line(format_args!("@{}", entry.stage.name())),
            None => {}
        }
        let attributes = |io: Option<&StageIo>| match io {
            Some(StageIo::Value(binding)) => stage_io::text_of(binding),
            _ => String::new(),
        };
        let params = function.params.iter().enumerate().map(|(at, param)| {
            let attributes = attributes(entry.and_then(|entry| entry.inputs.get(at)));
            let (name, ty) = (syntax.local(param.local), syntax.ty(&function[param.local].ty));
            match param.passing {
                Passing::Value => format!("{attributes}{name}: {ty}"),
                _ => format!("{name}: ptr<function, {ty}>"),
            }
        });
        let params: Vec<String> = params.collect();
        let result = match &function.result {
            Type::Void => String::new(),
            ty => format!(" -> {}{}", attributes(entry.and_then(|entry| entry.output.as_ref())), syntax.ty(ty)),
        };
        let head = format!("fn {name}({}){result}", params.join(", "));
        if head.len() <= LINE_WIDTH || params.is_empty() {
            return self.out.open(head);
        }
        self.out.line(format_args!("fn {name}("));
        params.iter().for_each(|param| self.out.line(format_args!("{}{param},", Writer::INDENT)));
        self.out.open(format_args!("){result}"));
    }

    fn statements(&mut self, block: &[Stmt]) {
        for stmt in block {
            let mark = self.out.start(stmt.origin);
            self.statement(stmt);
            self.out.end(mark);
        }
    }

    fn braced(&mut self, head: impl std::fmt::Display, block: &[Stmt]) {
        self.out.open(head);
        self.statements(block);
        self.out.close();
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block(block) => self.braced("", block),
            StmtKind::If { condition, then, otherwise } => {
                self.out.open(format_args!("if {}", self.syntax.expr(condition)));
                self.statements(then);
                self.otherwise(otherwise);
            }
            StmtKind::Switch { selector, cases } => {
                self.out.open(format_args!("switch {}", self.syntax.expr(selector)));
                for case in cases {
                    let labels: Vec<String> = case.labels.iter().map(|label| literal(*label)).collect();
                    let head =
                        if labels.is_empty() { "default:".to_owned() } else { format!("case {}:", labels.join(", ")) };
                    self.braced(head, &case.body);
                }
                if cases.iter().all(|case| !case.labels.is_empty()) {
                    self.out.line("default: {}");
                }
                self.out.close();
            }
            StmtKind::Loop(looped) => self.looped(looped),
            StmtKind::Break => self.out.line("break;"),
            StmtKind::Continue => self.out.line("continue;"),
            StmtKind::Discard => self.out.line("discard;"),
            StmtKind::Return(None) => self.out.line("return;"),
            StmtKind::Return(Some(value)) => self.with_value("return ", value),
            _ => match self.simple(stmt) {
                Some((start, Some(value))) => self.with_value(&start, value),
                Some((text, None)) => self.out.line(format_args!("{text};")),
                None => self.out.line("{invalid};"),
            },
        }
    }

    fn otherwise(&mut self, block: &[Stmt]) {
        match block {
            [] => self.out.close(),
            [Stmt { kind: StmtKind::If { condition, then, otherwise }, origin }] => {
                self.out.dedent();
                let mark = self.out.start(*origin);
                self.out.open(format_args!("}} else if {}", self.syntax.expr(condition)));
                self.statements(then);
                self.otherwise(otherwise);
                self.out.end(mark);
            }
            _ => {
                self.out.reopen("else");
                self.statements(block);
                self.out.close();
            }
        }
    }

    /// A statement that may stand in the header of a `for`: its start, and the expression that ends it.
    fn simple<'s>(&self, stmt: &'s Stmt) -> Option<(String, Option<&'s Expr>)> {
        let syntax = self.syntax;
        Some(match &stmt.kind {
            StmtKind::Let { local, init } => {
                let (name, declared) = (syntax.local(*local), &syntax.function?.0[*local]);
                match init {
                    Some(_) if declared.kind == LocalKind::Let => (format!("var {name} = "), init.as_ref()),
                    Some(_) => (format!("let {name} = "), init.as_ref()),
                    None => (format!("var {name}: {}", syntax.ty(&declared.ty)), None),
                }
            }
            StmtKind::Assign { target, op: Some(op @ (BinaryOp::Add | BinaryOp::Subtract)), value }
                if matches!(value.kind, ExprKind::Literal(it) if it.as_integer() == Some(1))
                    && target.ty == value.ty
                    && !syntax.is_pointer(target) =>
            {
                (format!("{}{}", syntax.expr(target), op.symbol().repeat(2)), None)
            }
            StmtKind::Assign { target, op, value } => {
                (format!("{} {}= ", syntax.expr(target), op.map_or("", BinaryOp::symbol)), Some(value))
            }
            StmtKind::Evaluate(value) => {
                let must_be_used = matches!(value.kind, ExprKind::Builtin(it, _) if it.class() != BuiltinClass::Atomic)
                    && value.ty != Type::Void;
                (if must_be_used { "_ = " } else { "" }.to_owned(), Some(value))
            }
            _ => return None,
        })
    }

    /// The text of a block in the header of a `for`, if it can stand there.
    fn clause(&self, block: &[Stmt]) -> Option<String> {
        match block {
            [] => Some(String::new()),
            [stmt] => self.simple(stmt).map(|(start, value)| match value {
                Some(value) => format!("{start}{}", self.syntax.expr(value)),
                None => start,
            }),
            _ => None,
        }
    }

    fn looped(&mut self, looped: &Loop) {
        let declares = matches!(looped.update.as_slice(), [Stmt { kind: StmtKind::Let { .. }, .. }]);
        let update = self.clause(&looped.update).filter(|_| !declares);
        let init = self.clause(&looped.init).filter(|_| update.is_some());
        let is_nested = init.is_none() && !looped.init.is_empty();
        if is_nested {
            self.out.open("");
            self.statements(&looped.init);
        }
        let condition = looped.condition.as_ref().map(|it| format!(" {}", self.syntax.expr(it))).unwrap_or_default();
        match (init.unwrap_or_default().as_str(), update.as_deref()) {
            ("", Some("")) if condition.is_empty() => self.braced("loop", &looped.body),
            ("", Some("")) => self.braced(format_args!("while{condition}"), &looped.body),
            (init, Some(update)) => {
                self.braced(format!("for ({init};{condition}; {update})").replace("; )", ";)"), &looped.body)
            }
            (_, None) => {
                self.out.open("loop");
                self.statements(looped.condition.clone().map(build::break_unless).as_slice());
                self.statements(&looped.body);
                self.braced("continuing", &looped.update);
                self.out.close();
            }
        }
        if is_nested {
            self.out.close();
        }
    }
}
