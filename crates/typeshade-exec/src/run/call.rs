//! A request, checked against the export that it names.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json};
use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_codegen::plan::{Compiled, compile_checks};
use typeshade_diagnostics::nearest_name;
use typeshade_ir::plan::{Output, OutputKind, Plan};
use typeshade_ir::value::Value;
use typeshade_ir::{
    Entry, ExportKind, FunctionId, GlobalId, GlobalKind, HostParam, HostShape, Literal, Module, Stage, Type,
};

use super::{ErrorKind, Request, RunError, Written};
use crate::interpret::{Interpreter, Limits};
use crate::json::{self, Data};
use crate::table::Table;

/// What a caller can pass to an export.
pub struct Signature<'a> {
    pub analysis: &'a Analysis,
    pub name: SmolStr,
    pub function: FunctionId,
    pub entry: Option<&'a Entry>,
    /// The parameters, and then the bindings that the function reaches, as in its plan.
    pub inputs: Vec<Input<'a>>,
    result_shape: &'a HostShape,
    /// Its plan, without a GPU form.
    pub checks: Compiled,
}

pub struct Input<'a> {
    pub name: &'a str,
    pub ty: &'a Type,
    shape: &'a HostShape,
    /// `None` for a parameter.
    pub binding: Option<GlobalId>,
    default: Option<FunctionId>,
    /// Whether it holds the function's result, so that no caller gives it.
    is_made: bool,
}

pub struct Call<'a> {
    pub signature: Signature<'a>,
    /// One for each input.
    pub arguments: Vec<Value>,
    pub constants: Vec<(GlobalId, Literal)>,
    pub workgroups: [u32; 3],
    pub limits: Limits,
}

pub fn usage(message: impl Into<String>) -> RunError {
    RunError::new(ErrorKind::Usage, message)
}

/// "`owner` has no `what` named `name`", and what it does have.
pub fn unknown<'n>(owner: &str, what: &str, name: &str, known: impl Iterator<Item = &'n str>) -> RunError {
    let known: Vec<&str> = known.collect();
    let hint = match nearest_name(name, known.iter().copied()) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if known.is_empty() => String::new(),
        None => format!(", only `{}`", known.join("`, `")),
    };
    usage(format!("{owner} has no {what} `{name}`{hint}"))
}

/// The function of an export or an entry, with the shapes of its parameters and of its result.
pub fn find<'a>(analysis: &'a Analysis, name: &str) -> Result<(FunctionId, &'a [HostParam], &'a HostShape), RunError> {
    let module = &analysis.module;
    let named_entry = || module.entries.iter().find(|entry| module[entry.function].name == name);
    match module.export(name).map(|export| &export.kind) {
        Some(ExportKind::Function { id, params, result }) => Ok((*id, params, result)),
        Some(ExportKind::Opaque { reason, .. }) => Err(usage(format!("`{name}` cannot be run: {reason}"))),
        Some(_) => Err(usage(format!("`{name}` is not a function"))),
        None if let Some(entry) = named_entry() => Ok((entry.function, &[], &HostShape::Plain)),
        None => {
            let functions = module.exports.iter().filter(|it| matches!(it.kind, ExportKind::Function { .. }));
            Err(unknown("the file", "exported function", name, functions.map(|it| it.name.as_str())))
        }
    }
}

/// An override by its name, with the value that is given for it.
pub fn constant(analysis: &Analysis, name: &str, given: &Json) -> Result<(GlobalId, Literal), RunError> {
    let overrides = || analysis.module.globals.iter().filter(|(_, it)| matches!(it.kind, GlobalKind::Override(_)));
    let Some((&id, global)) = overrides().find(|(_, global)| global.name == name) else {
        return Err(unknown("the file", "override", name, overrides().map(|(_, it)| it.name.as_str())));
    };
    let value = json::from_json(name, given, &global.ty, &HostShape::Plain).map_err(|it| usage(it.to_string()))?;
    let value = value.component(0);
    if value.as_f64().is_finite() { Ok((id, value)) } else { Err(usage(format!("`{name}` must be finite"))) }
}

impl<'a> Signature<'a> {
    pub fn of(analysis: &'a Analysis, name: &str) -> Result<Self, RunError> {
        let module = &analysis.module;
        let (function, params, result_shape) = find(analysis, name)?;
        let entry = module.entry(function);
        if let Some(stage) = entry.map(|entry| entry.stage).filter(|stage| *stage != Stage::Compute) {
            let (stage, hint) = (stage.name(), if stage == Stage::Fragment { "; `render` draws it" } else { "" });
            return Err(usage(format!("`{name}` is a {stage} entry, which only a render pipeline can run{hint}")));
        }
        if *result_shape == HostShape::Optional {
            return Err(usage(format!("`{name}` returns an optional value, which a host cannot take")));
        }
        let inputs = inputs(analysis, function, params);
        Ok(Self {
            analysis,
            name: name.into(),
            function,
            entry,
            inputs,
            result_shape,
            checks: compile_checks(analysis, name.into(), function),
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.checks.plans[0].1
    }

    /// The inputs that come from the caller.
    fn given(&self) -> impl Iterator<Item = &Input<'a>> {
        self.inputs.iter().filter(|input| !input.is_made)
    }

    pub fn samples(&self) -> Map<String, Json> {
        let samples = self.given().map(|input| input.data(json::sample(input.ty, input.shape)));
        samples.map(|(name, data)| (name, data.to_json())).collect()
    }

    pub fn default_constants(&self) -> Map<String, Json> {
        let globals = self.analysis.module.globals.values().filter(|_| self.entry.is_some());
        let defaults = globals.filter_map(|global| {
            let GlobalKind::Override(default) = global.kind else { return None };
            Some((global.name.to_string(), json::to_json(&default.into(), &global.ty, &HostShape::Plain)))
        });
        defaults.collect()
    }

    /// `arguments` and `pushed` are as the call has left them.
    pub fn result_to_json(&self, result: &Value, arguments: &[Value], pushed: &[Option<u32>]) -> Option<Json> {
        if let Some(Output { parameter, kind }) = &self.plan().output {
            let (mut array, input) = (arguments[*parameter].clone(), &self.inputs[*parameter]);
            if let (OutputKind::Grown { .. }, Some(length)) = (kind, pushed[*parameter]) {
                array.resize(length as usize, &0u32.into());
            }
            return Some(input.data(array).1.to_json());
        }
        let ty = &self.analysis.module[self.function].result;
        (*ty != Type::Void).then(|| json::to_json(result, ty, self.result_shape))
    }

    pub fn written(&self, arguments: &[Value]) -> Written {
        let all = self.inputs.iter().zip(arguments).zip(&self.plan().parameters);
        let written = all.filter(|((input, _), parameter)| parameter.written && !input.is_made);
        written.map(|((input, value), _)| input.data(value.clone())).collect()
    }

    /// Names the counts of the arrays that are pushed to. `counts` has one for each parameter.
    pub fn pushed(&self, counts: &[Option<u32>]) -> BTreeMap<String, u32> {
        self.inputs
            .iter()
            .zip(counts)
            .filter(|(input, _)| !input.is_made)
            .filter_map(|(input, &count)| Some((input.name.to_owned(), count?)))
            .collect()
    }

    fn constant(&self, name: &str, given: &Json) -> Result<(GlobalId, Literal), RunError> {
        let module = &self.analysis.module;
        if module[self.function].is_kernel() {
            return Err(usage(format!("`{}` is a kernel function, which takes no constants", self.name)));
        }
        let (id, value) = constant(self.analysis, name, given)?;
        if value.as_integer() == Some(0) && self.plan().overrides.iter().any(|it| it.name == name && it.is_extent) {
            return Err(usage(format!("`{name}` is the size of a workgroup or of its memory, so it cannot be 0")));
        }
        Ok((id, value))
    }
}

fn inputs<'a>(analysis: &'a Analysis, id: FunctionId, params: &'a [HostParam]) -> Vec<Input<'a>> {
    let (function, effects) = (&analysis.module[id], &analysis.effects[id]);
    let own = function.params.iter().enumerate().filter(|_| analysis.module.entry(id).is_none());
    let params = own.map(|(position, param)| Input {
        name: &function[param.local].name,
        ty: &function[param.local].ty,
        shape: params.get(position).map_or(&HostShape::Plain, |host| &host.shape),
        binding: None,
        default: params.get(position).and_then(|host| host.default),
        is_made: position >= params.len(),
    });
    let resources = effects.globals.iter().filter(|used| analysis.module[used.id].slot().is_some());
    let bindings = resources.map(|used| Input {
        name: &analysis.module[used.id].name,
        ty: &analysis.module[used.id].ty,
        shape: &HostShape::Plain,
        binding: Some(used.id),
        default: None,
        is_made: false,
    });
    params.chain(bindings).collect()
}

impl Input<'_> {
    fn data(&self, value: Value) -> (String, Data) {
        (self.name.to_owned(), Data { value, ty: self.ty.clone(), shape: self.shape.clone() })
    }

    /// `None` if the request has no value for it.
    fn read(&self, request: &Request) -> Option<Result<Value, json::Error>> {
        match request.unread_args.get(self.name) {
            Some(text) => Some(json::from_text(self.name, text, self.ty, self.shape)),
            None => Some(json::from_json(self.name, request.args.get(self.name)?, self.ty, self.shape)),
        }
    }
}

impl<'a> Call<'a> {
    pub fn new(analysis: &'a Analysis, request: &Request) -> Result<Self, RunError> {
        let signature = Signature::of(analysis, &request.export)?;
        let owner = format!("`{}`", signature.name);
        let names = || signature.given().map(|input| input.name);
        // A binding that this function does not reach is harmless: one set of arguments can serve several entries.
        let is_binding = |name: &str| analysis.module.globals.values().any(|it| it.slot().is_some() && it.name == name);
        let mut given = request.args.keys().chain(request.unread_args.keys());
        if let Some(name) = given.find(|name| !names().any(|it| it == *name) && !is_binding(name)) {
            return Err(unknown(
                &owner,
                if signature.entry.is_some() { "binding" } else { "parameter" },
                name,
                names(),
            ));
        }
        if request.workgroups.is_some() && signature.entry.is_none() {
            return Err(usage(format!("{owner} is no compute entry, so it takes no workgroup count")));
        }
        let constants = request.constants.iter().map(|(name, given)| signature.constant(name, given));
        let mut call = Self {
            arguments: Vec::new(),
            constants: constants.collect::<Result<_, _>>()?,
            workgroups: request.workgroups.unwrap_or([1; 3]),
            limits: Limits { steps: request.step_limit, cancel: None },
            signature,
        };
        let arguments = call.signature.inputs.iter().map(|input| match (input.read(request), input.default) {
            _ if input.is_made => {
                Ok(Value::repeated(&input.ty.element().and_then(|it| Value::zero(&it)).unwrap_or_default(), 0))
            }
            (Some(given), _) => given.map_err(|error| usage(error.to_string())),
            (None, Some(default)) => Ok(call.interpreter().call(default, Vec::new())?.result),
            (None, None) => Err(usage(format!("{owner} needs a value for `{}`, of type `{}`", input.name, input.ty))),
        });
        call.arguments = arguments.collect::<Result<_, _>>()?;
        call.make_output()?;
        Ok(call)
    }

    /// Gives a made array its length and its fill.
    fn make_output(&mut self) -> Result<(), RunError> {
        let (signature, plan) = (&self.signature, self.signature.plan());
        let Some(Output { parameter, kind: OutputKind::Made { start, marks, .. } }) = &plan.output else {
            return Ok(());
        };
        let mut table = Table::new(&signature.checks, plan, self.limits.clone());
        self.arguments.iter().enumerate().for_each(|(parameter, argument)| table.enter(parameter, argument));
        table.call(start)?;
        let (length, fill) = (table.number(&start.outputs[0]), table.get(&start.outputs[1]));
        let (function, most) = (&signature.name, Value::most_elements(fill));
        if length.fract() != 0.0 || !(0.0..=most as f64).contains(&length) {
            let message = format!(
                "`{function}` would make an array of length {length}, and that must be a whole number from 0 to {most}"
            );
            return Err(usage(message));
        }
        self.arguments[*parameter] = Value::repeated(fill, length as usize);
        if let Some(marks) = marks {
            self.arguments[*marks] = Value::repeated(&0u32.into(), length as usize);
        }
        Ok(())
    }

    /// With the overrides set.
    pub fn interpreter(&self) -> Interpreter<'a> {
        self.interpreter_of(&self.signature.analysis.module, self.limits.clone())
    }

    /// `module` is some form of the analysis's own.
    pub fn interpreter_of(&self, module: &'a Module, limits: Limits) -> Interpreter<'a> {
        let mut interpreter = Interpreter::new(module, limits).with_kernels(&self.signature.analysis.kernels);
        self.constants.iter().for_each(|&(id, value)| interpreter.bind(id, value.into()));
        interpreter
    }

    /// Sets the bindings, and gives the other arguments.
    pub fn bind(&self, interpreter: &mut Interpreter<'a>) -> Vec<Value> {
        let mut arguments = Vec::new();
        for (input, value) in self.signature.inputs.iter().zip(&self.arguments) {
            match input.binding {
                Some(global) => interpreter.bind(global, value.clone()),
                None => arguments.push(value.clone()),
            }
        }
        arguments
    }
}
