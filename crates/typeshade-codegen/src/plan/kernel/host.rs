//! Host functions: statements of a kernel function, with its variables coming in as parameters and going out in a
//! struct.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_ir::build::{Builder, Operand, assign, construct, generated, returning, rewrite, struct_type, type_name};
use typeshade_ir::plan::{HostCall, ValueName};
use typeshade_ir::{
    Builtin, Expr, ExprKind, Function, FunctionId, LocalKind, Node, OrderedMap, OrderedSet, Passing, Root, Type,
};

use super::source::{Source, Touches};
use crate::plan::unit::Unit;

pub struct HostCode<'a> {
    source: &'a Source<'a>,
    pub code: Builder,
    /// One for each parameter.
    inputs: Vec<ValueName>,
    /// The variables that the code holds.
    present: OrderedSet<Root>,
    written: OrderedSet<Root>,
    /// The other values that it takes or gives, each with whether it gives it.
    values: OrderedMap<ValueName, (Expr, bool)>,
    /// The module variables that an earlier call has given back. The others start anew.
    pub carried: Vec<Root>,
}

impl<'a> HostCode<'a> {
    pub fn new(source: &'a Source<'a>, role: &str) -> Self {
        let mut code = Builder::inside(source.function, format!("{}_{role}", source.function.name), Type::Void);
        (code.function.origin, code.function.extent) = (source.function.origin, source.function.extent);
        Self {
            source,
            code,
            inputs: Vec::new(),
            present: OrderedSet::default(),
            written: OrderedSet::default(),
            values: OrderedMap::default(),
            carried: Vec::new(),
        }
    }

    pub fn statement(&mut self, position: usize) {
        if let Some(stmt) = self.source.statements[position] {
            self.admit(&self.source.touches[position]);
            self.code.push(stmt.clone());
        }
    }

    /// Prepares for code that does this with the variables.
    pub fn admit(&mut self, touches: &Touches) {
        touches.used.iter().for_each(|&variable| self.bring(variable));
        self.present.extend(&touches.written);
        self.written.extend(&touches.written);
    }

    fn bring(&mut self, variable: Root) {
        if !self.present.insert(variable) {
            return;
        }
        let name = self.source.name(variable);
        match variable {
            Root::Local(local) => _ = self.code.make_param(local),
            Root::Global(_) if !self.carried.contains(&variable) => return,
            Root::Global(id) => {
                let earlier = self.code.param(name, self.source.type_of(variable).clone());
                self.code.push(assign(generated(ExprKind::Global(id), earlier.ty.clone()), earlier));
            }
        }
        self.inputs.push(name.clone());
    }

    fn place(&self, variable: Root) -> Expr {
        match variable {
            Root::Local(local) => self.code.read(local),
            Root::Global(id) => generated(ExprKind::Global(id), self.source.type_of(variable).clone()),
        }
    }

    /// A variable, to be read and written.
    pub fn variable(&mut self, variable: Root) -> Expr {
        self.bring(variable);
        self.written.insert(variable);
        self.allow_assignment(variable);
        self.place(variable)
    }

    /// Gives a variable a value, whether or not the table has one for it.
    pub fn set(&mut self, variable: Root, value: Expr) {
        match variable {
            Root::Local(local) if self.present.insert(variable) => self.code.redeclare(local, LocalKind::Let, value),
            _ => self.code.push(assign(self.place(variable), value)),
        }
        self.allow_assignment(variable);
        self.written.insert(variable);
    }

    fn allow_assignment(&mut self, variable: Root) {
        if let Root::Local(local) = variable
            && let kind @ LocalKind::Const = &mut self.code.function.locals[local.0 as usize].kind
        {
            *kind = LocalKind::Let;
        }
    }

    /// A value of the table, with the name and the type of the local that holds it.
    pub fn input(&mut self, value: &ValueName, (name, ty): &(SmolStr, Type)) -> Expr {
        let held = self.values.entry(value.clone()).or_insert_with(|| {
            self.inputs.push(value.clone());
            (self.code.param(name, ty.clone()), false)
        });
        held.0.clone()
    }

    pub fn takes(&self, value: &ValueName) -> bool {
        self.values.contains_key(value)
    }

    /// Adds a value to the table.
    pub fn output(&mut self, value: ValueName, name: &str, expr: Expr) -> Expr {
        let held = self.code.constant(name, expr);
        self.values.insert(value, (held.clone(), true));
        held
    }

    /// The module variables that the table holds once this code has run.
    pub fn carried_after(&self) -> Vec<Root> {
        let written = self.written.iter().filter(|variable| matches!(variable, Root::Global(_)));
        self.carried.iter().chain(written).copied().collect()
    }

    /// The call of the code, unless nothing would come of it.
    pub fn finish(mut self, unit: &mut Unit, is_wanted: impl Fn(Root) -> bool) -> Option<HostCall> {
        let variables = self.written.iter().filter(|&&variable| is_wanted(variable));
        let variables = variables.map(|&variable| (self.source.name(variable).clone(), self.place(variable)));
        let given = self.values.iter().filter(|(_, (_, is_given))| *is_given);
        let outputs: Vec<(ValueName, Expr)> =
            variables.chain(given.map(|(name, it)| (name.clone(), it.0.clone()))).collect();
        let effects = &self.source.analysis.effects;
        let mut is_observable = false;
        for stmt in &self.code.function.body {
            effects.specials(Node::Stmt(stmt), &mut |special, _| is_observable |= special.is_observable());
        }
        if outputs.is_empty() && !is_observable {
            return None;
        }
        let (names, values): (Vec<ValueName>, Vec<Expr>) = outputs.into_iter().unzip();
        if !names.is_empty() {
            let field = |(name, value): (&ValueName, &Expr)| (name.replace('.', "_").into(), on_host(&value.ty));
            let result = struct_type(type_name(&self.code.function.name, ""), names.iter().zip(&values).map(field));
            self.code.function.result = result.clone();
            self.code.push(returning(construct(result, values)));
        }
        self.take_texture_sizes();
        keep_only_lengths(&mut self.code.function, unit, &mut FxHashMap::default());
        let id = unit.add_function(self.code).id;
        Some(HostCall { function: unit.module[id].name.clone(), inputs: self.inputs, outputs: names })
    }

    /// The width and the height are all that the host has of a texture.
    fn take_texture_sizes(&mut self) {
        let mut body = std::mem::take(&mut self.code.function.body);
        rewrite(&mut body, |expr| {
            let ExprKind::Builtin(builtin, arguments) = &expr.kind else { return };
            let Some(Expr { kind: ExprKind::Local(texture), ty: Type::Texture(_), .. }) = arguments.first() else {
                return;
            };
            if *builtin != Builtin::TextureDimensions {
                *expr = 1.expr();
                return;
            }
            let name = self.source.function[*texture].name.clone();
            let side = |side: &str| {
                self.input(&format!("{name}.{side}").into(), &(format!("{name}_{side}").into(), Type::U32))
            };
            *expr = construct(expr.ty.clone(), ["width", "height"].map(side));
        });
        self.code.function.body = body;
    }
}

fn on_host(ty: &Type) -> Type {
    if ty.is_runtime_array() { Type::U32 } else { ty.clone() }
}

/// Turns each unsized array into its length, which is all that the host has of it. A helper that takes one is copied,
/// and listed in `copies`.
fn keep_only_lengths(function: &mut Function, unit: &mut Unit, copies: &mut FxHashMap<FunctionId, FunctionId>) {
    for param in function.params.iter_mut().filter(|it| function.locals[it.local.0 as usize].ty.is_runtime_array()) {
        param.passing = Passing::Value;
    }
    for local in function.locals.iter_mut().filter(|local| local.ty.is_runtime_array()) {
        (local.name, local.ty) = (format!("{}_length", local.name).into(), Type::U32);
    }
    rewrite(&mut function.body, |expr| match &mut expr.kind {
        ExprKind::Local(_) => expr.ty = on_host(&expr.ty),
        ExprKind::Builtin(Builtin::ArrayLength, arguments) => *expr = arguments.remove(0),
        ExprKind::Call(id, _) if unit.module[*id].locals.iter().any(|local| local.ty.is_runtime_array()) => {
            if !copies.contains_key(id) {
                let mut copy = unit.module[*id].clone();
                keep_only_lengths(&mut copy, unit, copies);
                copies.insert(*id, unit.add_function(Builder { function: copy }).id);
            }
            *id = copies[id];
        }
        _ => {}
    });
}
