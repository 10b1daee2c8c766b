//! The table of named values that a driver keeps for one call of a plan, and the host functions that add to it.

use rustc_hash::FxHashMap;
use typeshade_codegen::plan::Compiled;
use typeshade_diagnostics::count;
use typeshade_ir::plan::{Check, HostCall, ParameterKind, Plan, ValueName};
use typeshade_ir::value::Value;

use crate::interpret::{ConsoleEvent, Interpreter, Limits};
use crate::run::{ErrorKind, RunError};

pub struct Table<'a> {
    pub plan: &'a Plan,
    compiled: &'a Compiled,
    interpreter: Interpreter<'a>,
    values: FxHashMap<ValueName, Value>,
}

impl<'a> Table<'a> {
    /// `plan` is one of `compiled`.
    pub fn new(compiled: &'a Compiled, plan: &'a Plan, limits: Limits) -> Self {
        Self { plan, compiled, interpreter: Interpreter::new(&compiled.host, limits), values: FxHashMap::default() }
    }

    /// Enters what the plan wants to know of an argument.
    pub fn enter(&mut self, parameter: usize, argument: &Value) {
        match (&self.plan.parameters[parameter].kind, argument) {
            (ParameterKind::Value { value, .. }, _) => self.set(value, argument.clone()),
            (ParameterKind::Array { length, .. }, _) => self.set(length, (argument.parts().len() as u32).into()),
            (ParameterKind::Collection { value, size, .. }, Value::Collection(collection)) => {
                self.set(size, (collection.entries().len() as u32).into());
                self.set(value, argument.clone());
            }
            (ParameterKind::Texture { width, height, .. }, Value::Texture(texture)) => {
                self.set(width, texture.width.into());
                self.set(height, texture.height.into());
            }
            _ => {}
        }
    }

    pub fn set(&mut self, name: &ValueName, value: Value) {
        self.values.insert(name.clone(), value);
    }

    pub fn get(&self, name: &ValueName) -> &Value {
        self.values.get(name).unwrap_or_else(|| panic!("the plan reads `{name}` before any step gives it"))
    }

    pub fn number(&self, name: &ValueName) -> f64 {
        self.get(name).component(0).as_f64()
    }

    pub fn call(&mut self, call: &HostCall) -> Result<(), RunError> {
        let inputs = call.inputs.iter().map(|name| self.get(name).clone()).collect();
        let result = self.interpreter.call(self.compiled.host_functions[&call.function], inputs)?.result;
        self.values.extend(call.outputs.iter().cloned().zip(result.parts().iter().cloned()));
        Ok(())
    }

    pub fn take_console(&mut self) -> Vec<ConsoleEvent> {
        self.interpreter.take_console()
    }

    /// Refuses arguments that the loops would overrun.
    pub fn check(&mut self) -> Result<(), RunError> {
        let Some(checks) = &self.plan.checks else { return Ok(()) };
        self.call(&checks.call)?;
        let fault = checks.tests.iter().find_map(|test| self.fault(test));
        fault.map_or(Ok(()), |message| Err(RunError::new(ErrorKind::Usage, message)))
    }

    fn fault(&self, test: &Check) -> Option<String> {
        let (Check::Length { parameter, .. } | Check::Stride { parameter, .. } | Check::Texture { parameter, .. }) =
            test;
        let (function, parameter) = (&self.plan.name, &self.plan.parameters[*parameter]);
        let name = &parameter.name;
        match (test, &parameter.kind) {
            (Check::Length { needed, .. }, ParameterKind::Array { length, .. }) => {
                let (needed, length) = (self.number(needed), self.number(length));
                let (elements, last) = (count(length as usize, "element"), needed - 1.0);
                (length < needed)
                    .then(|| format!("`{name}` has {elements}, but `{function}` writes up to `{name}[{last}]`"))
            }
            (Check::Stride { stride, .. }, _) => (self.number(stride) == 0.0).then(|| {
                format!(
                    "with these arguments, every iteration of `{function}` would write the same element of `{name}`"
                )
            }),
            (Check::Texture { width, height, .. }, ParameterKind::Texture { width: columns, height: rows, .. }) => {
                let [width, height, columns, rows] = [width, height, columns, rows].map(|value| self.number(value));
                (columns < width || rows < height).then(|| {
                    format!("`{name}` is {columns} by {rows} texels, but `{function}` needs {width} by {height}")
                })
            }
            _ => None,
        }
    }
}
