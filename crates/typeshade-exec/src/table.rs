//! The table of named values that a driver keeps for one call of a plan, and the host functions that add to it.

use rustc_hash::FxHashMap;
use typeshade_codegen::plan::Compiled;
use typeshade_diagnostics::count;
use typeshade_ir::plan::{Check, HostCall, Parameter, ParameterKind, Plan, ValueName};
use typeshade_ir::value::Value;

use crate::error::{ErrorKind, RunError};
use crate::interpret::{ConsoleEvent, Interpreter, Limits};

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
            (ParameterKind::Array { length, .. }, _) => self.set(length, (argument.length() as u32).into()),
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

    /// Why a GPU that binds at most `most_bytes` should leave the call to the CPU.
    pub fn preflight(&mut self, most_bytes: u64, has_choice: bool) -> Result<Option<String>, RunError> {
        let Some(preflight) = &self.plan.preflight else { return Ok(None) };
        self.call(&preflight.call)?;
        let (failed, bytes) = (self.number(&preflight.failed) as usize, self.number(&preflight.scratch_bytes));
        let reason = if failed > 0 {
            preflight.reasons[failed - 1].clone()
        } else if bytes > most_bytes as f64 {
            format!("it needs a buffer of {bytes} bytes between its steps, and this GPU binds at most {most_bytes}")
        } else if has_choice && self.number(&preflight.is_slow) != 0.0 {
            "its steps are so many and so small that the CPU is faster".to_owned()
        } else {
            return Ok(None);
        };
        Ok(Some(reason))
    }

    /// Fails a call whose caller would not learn that some pushed elements are lost. `counts` has one for each
    /// parameter.
    pub fn check_pushes(&self, counts: &[Option<u32>]) -> Result<(), RunError> {
        for (parameter, &pushed) in self.plan.parameters.iter().zip(counts) {
            if let (ParameterKind::Array { length, must_fit: true, .. }, Some(pushed)) = (&parameter.kind, pushed)
                && f64::from(pushed) > self.number(length)
            {
                let room = count(self.number(length) as usize, "element");
                let message =
                    format!("`{}` has room for {room}, but `{}` pushed {pushed}", parameter.name, self.plan.name);
                return Err(RunError::new(ErrorKind::Failed, message));
            }
        }
        Ok(())
    }

    fn fault(&self, test: &Check) -> Option<String> {
        let Plan { name: function, parameters, .. } = self.plan;
        match test {
            Check::Index { name, writes, length, lowest, highest } => {
                let [length, lowest, highest] = [length, lowest, highest].map(|value| self.number(value));
                let index = if lowest < 0.0 { lowest } else { Some(highest).filter(|&highest| highest >= length)? };
                let (elements, verb) = (count(length as usize, "element"), if *writes { "writes" } else { "reads" });
                Some(format!("`{name}` has {elements}, but `{function}` {verb} `{name}[{index}]`"))
            }
            Check::Stride { parameter, collides } => (self.number(collides) != 0.0).then(|| {
                let name = &parameters[*parameter].name;
                format!(
                    "two iterations of `{function}` could write the same element of `{name}`: its stride is 0, or wraps"
                )
            }),
            Check::Texture { parameter, width, height } => {
                let Parameter { name, kind, .. } = &parameters[*parameter];
                let ParameterKind::Texture { width: columns, height: rows, .. } = kind else { return None };
                let [width, height, columns, rows] = [width, height, columns, rows].map(|value| self.number(value));
                (columns < width || rows < height).then(|| {
                    format!("`{name}` is {columns} by {rows} texels, but `{function}` needs {width} by {height}")
                })
            }
        }
    }
}
