//! The exports of a module: what the runtime needs to check a call, and to run it on each tier.

mod class;
mod stage;

use std::fmt::Write;

use serde_json::json;
use typeshade_analysis::tiers::Tier;
use typeshade_ir::layout::Layout;
use typeshade_ir::plan::{OutputKind, Plan, Step};
use typeshade_ir::{
    Entry, Export, Expr, ExprKind, Extent, Function, FunctionId, GlobalId, GlobalKind, HostParam, IoBinding,
    OrderedSet, StageIo, Type,
};

use super::Printer;
use super::classes::{Classes, local_name};
use super::data::{indented, literal, object};
use super::face::{Callable, Face, Form};
use super::number::Number;
use super::place::is_boxed;
use super::text::{Js, key, property, quote};
use crate::plan::Compiled;
use crate::plan::signature::Signature;

pub struct Exports<'c> {
    float: &'c Compiled,
    integer: Option<&'c Compiled>,
    /// The functions that the exports name.
    pub called: OrderedSet<FunctionId>,
    text: String,
}

/// When a module variable starts anew.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lifetime {
    Call,
    Workgroup,
    Invocation,
}

impl<'c> Exports<'c> {
    pub fn new(float: &'c Compiled, integer: Option<&'c Compiled>) -> Self {
        Self { float, integer, called: OrderedSet::default(), text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text.trim_end().to_owned() + "\n"
    }

    pub fn add(&mut self, printer: &mut Printer<'_>, position: usize, export: &Export, face: &Face<'_>) {
        let name = &export.name;
        let value = match face {
            Face::Function(callable) => self.function(printer, name, callable),
            Face::Constant(value, layout) => printer.constant(value, layout, 0),
            Face::Class(face) => self.class(printer, name, face),
            Face::Alias(class) => local_name(class.position, class.export),
            Face::Uniform(class) => format!("$.exportedUniform({})", local_name(class.position, class.export)),
            Face::Buffer(class, length) => {
                let arguments = [local_name(class.position, class.export)].into_iter();
                Js::call("$.exportedBuffer", arguments.chain(length.map(|it| it.to_string()))).to_string()
            }
            Face::Enum(members) => {
                let members = members.iter().map(|(name, value)| format!("{}: {value}", key(name)));
                format!("Object.freeze({})", object(members.collect(), 0))
            }
            Face::Never(reason) => format!("$.refused({}, {})", quote(name), quote(reason)),
            Face::Type(_) => return,
        };
        let (local, pure) = (local_name(position, export), if value.ends_with(')') { "/* @__PURE__ */ " } else { "" });
        _ = writeln!(self.text, "const {local} = {pure}{value};\nexport {{ {local} as {} }};\n", property(name));
    }

    fn function(&mut self, printer: &mut Printer<'_>, name: &str, callable: &Callable<'_>) -> String {
        let Callable { id, form, .. } = *callable;
        let plan_in =
            |compiled: &'c Compiled| compiled.plans.iter().map(|(_, plan)| plan).find(|plan| plan.name == name);
        let signature = Signature::of(printer.analysis, id);
        let mut members = Vec::new();
        if let Some(plan) = plan_in(self.float).filter(|_| form != Form::Plain) {
            members.push(format!("plan: {}", literal(plan, 1)));
            let integer = self.integer.and_then(plan_in).and_then(|it| it.gpu.as_ref());
            if let Some(integer) = integer.filter(|&integer| Some(integer) != plan.gpu.as_ref()) {
                members.push(format!("integerGpu: {}", literal(integer, 1)));
            }
            members.push(match &self.float.webgl2[&id] {
                Ok(plan) => format!("webgl2: {}", literal(plan, 1)),
                Err(reason) => format!("webgl2: {}", quote(reason)),
            });
            let promised = Tier::ALL.into_iter().filter(|&tier| callable.verdicts.runs(tier));
            members.push(format!("promised: {}", Js::list(promised.map(|tier| quote(tier.name())))));
            members.extend(self.host_functions(printer, plan));
            members.push(format!("arity: {}", if form == Form::Kernel { callable.params.len() } else { 0 }));
        } else {
            let classes = Classes::of(&printer.analysis.module);
            let function = &printer.module[id];
            let described = function.params.iter().zip(callable.params).map(|(param, host)| {
                let local = &function[param.local];
                json!({ "name": local.name, "layout": classes.layout(&local.ty, &host.shape) })
            });
            members.push(format!("name: {}", quote(name)));
            members.push(format!("parameters: {}", literal(&described.collect::<Vec<_>>(), 1)));
        }
        members.extend(self.defaults(printer, callable.params));
        if let Some(kernel) = printer.analysis.kernels.get(&id).filter(|kernel| !kernel.pushed.is_empty()) {
            let params = printer.module[id].params.iter().enumerate();
            let pushed = params.filter(|(_, param)| kernel.pushed.contains(&param.local)).map(|(position, _)| position);
            members.push(format!("pushed: {}", Js::list(pushed)));
        }
        members.extend(callable.result.iter().map(|result| format!("result: {}", literal(result, 1))));
        members.extend(stage::interface(&printer.analysis.module, id));
        members.push(match callable.verdicts.lost(Tier::Cpu) {
            Some(lost) => format!("cpu: {}", quote(&lost.reason)),
            None => {
                self.called.insert(id);
                let parameters = if printer.module.entry(id).is_some() { "$values, $launch" } else { "$values" };
                format!("cpu({parameters}) {}", indented(&printer.braced(|it| it.launch(id, &signature)), 1))
            }
        });
        let wrapper = match form {
            Form::Plain => "plain",
            Form::Kernel => "kernel",
            Form::Compute => "compute",
            Form::Fragment => "fragment",
            Form::Stage => "stage",
        };
        format!("$.{wrapper}({})", object(members, 0))
    }

    fn defaults(&mut self, printer: &mut Printer<'_>, params: &[HostParam]) -> Option<String> {
        params.iter().find_map(|param| param.default)?;
        let default = |id: Option<FunctionId>| id.map_or("undefined".to_owned(), |id| self.fresh(printer, id));
        let defaults = Js::list(params.iter().map(|param| param.default).map(default));
        Some(format!("defaults: {}", indented(&defaults.to_string(), 1)))
    }

    fn host_functions(&mut self, printer: &mut Printer<'_>, plan: &Plan) -> Option<String> {
        let steps = plan.gpu.iter().flat_map(|gpu| &gpu.steps);
        let calls = steps.filter_map(|step| if let Step::Host(call) = step { Some(call) } else { None });
        let start = plan.output.iter().filter_map(|it| match &it.kind {
            OutputKind::Made { start, .. } => Some(start),
            _ => None,
        });
        let calls = start.chain(calls);
        let calls = plan.checks.iter().map(|it| &it.call).chain(plan.preflight.iter().map(|it| &it.call)).chain(calls);
        let names: OrderedSet<_> = calls.map(|call| &call.function).collect();
        let float = self.float;
        let member = |name: &smol_str::SmolStr| match (key(name), self.fresh(printer, float.host_functions[name])) {
            (key, function) if key == function => key,
            (key, function) => format!("{key}: {}", indented(&function, 2)),
        };
        let members: Vec<String> = names.into_iter().map(member).collect();
        (!members.is_empty()).then(|| format!("host: {}", object(members, 1)))
    }

    /// A function that calls `id` with the module's variables as they start.
    fn fresh(&mut self, printer: &mut Printer<'_>, id: FunctionId) -> String {
        self.called.insert(id);
        let name = printer.names.function(id).to_string();
        let call = Js::call(&name, ["...$inputs"]);
        match printer.after_start(&printer.globals_of(id), call.clone()) {
            plain if plain == call.to_string() => name,
            started => format!("(...$inputs) => {started}"),
        }
    }
}

impl Printer<'_> {
    /// The assignments that start those of `globals` that have this lifetime. An entry's caller sets its overrides.
    fn starts(&mut self, globals: &OrderedSet<GlobalId>, lifetime: Lifetime, is_entry: bool) -> Vec<String> {
        let mut assignments = Vec::new();
        for (&id, global) in self.module.globals.iter().filter(|(id, _)| globals.contains(*id)) {
            let value = match (&global.kind, lifetime) {
                (GlobalKind::Override(_), Lifetime::Call) if is_entry => {
                    Js::word("$launch.constants").member(&global.name)
                }
                (GlobalKind::Override(default), Lifetime::Call) => Number::literal(*default).js,
                (GlobalKind::Constant(init), Lifetime::Call) if !self.is_fixed(id) => self.value(init),
                (GlobalKind::Private(Some(init)), Lifetime::Invocation) => self.owned(init),
                (GlobalKind::Private(None), Lifetime::Invocation) | (GlobalKind::Workgroup, Lifetime::Workgroup) => {
                    self.zero(&global.ty)
                }
                _ => continue,
            };
            assignments.push(format!("{} = {value}", self.names.global(id)));
        }
        assignments
    }

    fn all_starts(&mut self, globals: &OrderedSet<GlobalId>) -> Vec<String> {
        [Lifetime::Call, Lifetime::Workgroup, Lifetime::Invocation].map(|it| self.starts(globals, it, false)).concat()
    }

    /// An expression that starts `globals`, and then gives `value`.
    fn after_start(&mut self, globals: &OrderedSet<GlobalId>, value: Js) -> String {
        let starts = self.all_starts(globals);
        if starts.is_empty() { value.to_string() } else { format!("({}, {value})", starts.join(", ")) }
    }

    fn constant(&mut self, value: &Expr, layout: &Layout, depth: usize) -> String {
        let read = if let ExprKind::Global(id) = value.kind { Some(id) } else { None };
        let globals = self.with_initializers(read);
        let value = self.value(value);
        format!("$.constant({}, {})", literal(layout, depth), self.after_start(&globals, value))
    }

    fn statements(&mut self, statements: Vec<String>) {
        statements.into_iter().for_each(|statement| self.emit(statement + ";"));
    }

    /// The body of `cpu`.
    fn launch(&mut self, id: FunctionId, signature: &Signature) {
        let (function, entry) = (&self.module[id], self.module.entry(id));
        let first_binding = signature.parameters.len() - signature.bindings.len();
        let bindings = || (first_binding..).zip(&signature.bindings);
        for (position, &binding) in bindings() {
            self.emit(format!("{} = $values[{position}];", self.names.global(binding)));
        }
        let mut globals = self.globals_of(id);
        let call = if let Some(entry) = entry {
            globals.extend(signature.overrides.iter().filter(|(_, it)| it.is_extent).map(|(&id, _)| id));
            let starts = self.starts(&globals, Lifetime::Call, true);
            self.statements(starts);
            self.invocations(entry, &globals)
        } else {
            let starts = self.all_starts(&globals);
            self.statements(starts);
            let arguments = function.params.iter().enumerate().map(|(position, param)| {
                let value = Js::word("$values").at(position);
                if is_boxed(function, param) { Js::object([("value", value)]) } else { value }
            });
            Js::call(self.names.function(id), arguments)
        };
        let is_replaced =
            |&(at, id): &(usize, &GlobalId)| signature.parameters[at].written && !self.module[*id].ty.is_object();
        let results =
            bindings().filter(is_replaced).map(|(at, &id)| format!("$values[{at}] = {}", self.names.global(id)));
        let results: Vec<String> = results.collect();
        if results.is_empty() {
            return self.emit(format!("return {call};"));
        }
        self.emit(format!("const $result = {call};"));
        self.statements(results);
        self.emit("return $result;");
    }

    fn invocations(&mut self, entry: &Entry, globals: &OrderedSet<GlobalId>) -> Js {
        let function = &self.module[entry.function];
        let mut call = Js::call(self.names.function(entry.function), inputs(function, entry));
        if let Type::Struct(output) = &function.result {
            call = output.fields.first().map_or(call.clone(), |colour| call.member(&colour.name));
        }
        let starts = self.starts(globals, Lifetime::Invocation, true);
        let body = self.braced(|this| {
            this.statements(starts);
            this.emit(format!("return {call};"));
        });
        let invoke = format!("($in) => {body}");
        if entry.stage != typeshade_ir::Stage::Compute {
            return Js::call("$.draw", ["$launch", &invoke]);
        }
        let size = Js::list(entry.workgroup_size.map(|extent| match extent {
            Extent::Fixed(extent) => Js::word(extent),
            Extent::Override(id) => Js::word(self.names.global(id)),
        }));
        let mut arguments = vec!["$launch".to_owned(), size.to_string(), invoke];
        let starts = self.starts(globals, Lifetime::Workgroup, true);
        if !starts.is_empty() {
            arguments.push(format!("() => {}", self.braced(|this| this.statements(starts))));
        }
        Js::call("$.dispatch", arguments)
    }
}

fn inputs(function: &Function, entry: &Entry) -> Vec<Js> {
    let input = |binding: &IoBinding| match binding {
        IoBinding::Builtin { name, .. } => Js::word("$in").member(name),
        IoBinding::Location { .. } => Js::word("undefined"),
    };
    let argument = |(io, param): (&StageIo, &typeshade_ir::Param)| match (io, &function[param.local].ty) {
        (StageIo::Struct(bindings), Type::Struct(strukt)) => {
            Js::object(strukt.fields.iter().map(|field| field.name.as_str()).zip(bindings.iter().map(input)))
        }
        (StageIo::Value(binding), _) => input(binding),
        _ => Js::word("undefined"),
    };
    entry.inputs.iter().zip(&function.params).map(argument).collect()
}
