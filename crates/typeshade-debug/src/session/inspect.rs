//! The requests that only look: threads, frames, scopes, variables and expressions.

use serde_json::{Value as Json, json};
use typeshade_compiler::{FileId, Location};
use typeshade_exec::interpret::{Member, State};
use typeshade_ir::value::Value;
use typeshade_ir::{GlobalKind, HostShape, Local};
use typeshade_sema::lower::host_shape;

use super::Session;
use crate::Answer;
use crate::client::Message;
use crate::evaluate::Surroundings;
use crate::variables::{Parent, Variable};

impl<'a> Session<'a> {
    pub(super) fn inspect(&mut self, request: &Message) -> Answer {
        let arguments = &request.arguments;
        match request.command.as_str() {
            "threads" => Ok(json!({ "threads": self.threads() })),
            "stackTrace" => self.stack(arguments),
            "scopes" => self.scopes(arguments),
            "variables" => {
                let variables = self.references.children(arguments).ok_or("that variable is gone")?;
                Ok(json!({ "variables": variables }))
            }
            "evaluate" => {
                let (member, depth) = self.frame(arguments)?;
                let expression = arguments["expression"].as_str().unwrap_or_default();
                let value = self.evaluator.evaluate(&self.surroundings(member, depth), expression)?;
                let mut described = self.references.describe(value);
                described["result"] = described["value"].clone();
                Ok(described)
            }
            "exceptionInfo" => {
                let (name, message) = self.fault.as_ref().ok_or("it has not stopped at a fault")?;
                Ok(json!({ "exceptionId": name, "description": message, "breakMode": "always" }))
            }
            "source" => {
                let is_asked = |file: &FileId| arguments["sourceReference"] == file.0 + 1;
                let file = self.program.project.file_ids().find(is_asked).ok_or("there is no such source")?;
                Ok(json!({ "content": self.program.project.text(file) }))
            }
            other => Err(format!("`{other}` is not supported")),
        }
    }

    fn threads(&self) -> Vec<Json> {
        let name = |member: &Member<'a>| match (member.id(), &member.state) {
            (Some([x, y, _]), _) if self.stepper.pixel.is_some() => format!("pixel [{x}, {y}]"),
            (Some(id), State::Waiting(..)) => format!("invocation {id:?}, at a barrier"),
            (Some(id), _) => format!("invocation {id:?}"),
            (None, _) => "call".to_owned(),
        };
        let members = self.stepper.team.members.iter().enumerate();
        let alive = members.filter(|(position, member)| {
            self.stepper.pixel.is_none_or(|pixel| pixel == *position) && !matches!(member.state, State::Finished(_))
        });
        alive.map(|(position, member)| json!({ "id": self.thread_of(position), "name": name(member) })).collect()
    }

    /// An invocation that has yet to start stands at the name of its function.
    pub(super) fn location(&self, member: usize, depth: usize) -> Option<Location> {
        let (point, at) = self.stepper.team.members[member].point(depth)?;
        self.program.locate(at).or_else(|| self.program.locate(self.program.written.module[point.function].origin))
    }

    fn stack(&mut self, arguments: &Json) -> Answer {
        self.require_stop()?;
        let position = self.member(arguments).ok_or("that thread has ended")?;
        let member = &self.stepper.team.members[position];
        let number = |name: &str| arguments[name].as_u64().map(|number| number as usize).filter(|&number| number > 0);
        let depths = (0..member.depth()).rev().skip(number("startFrame").unwrap_or(0));
        let mut frames = Vec::new();
        for depth in depths.take(number("levels").unwrap_or(usize::MAX)) {
            let Some((point, _)) = member.point(depth) else { continue };
            let place = self.location(position, depth).map(|at| self.client.place(&self.program.project, at));
            let mut frame = place.unwrap_or(json!({ "line": 0, "column": 0 }));
            self.frames.push((position, depth));
            frame["id"] = self.frames.len().into();
            frame["name"] = self.program.written.module[point.function].display_name.as_str().into();
            frames.push(frame);
        }
        Ok(json!({ "stackFrames": frames, "totalFrames": member.depth() }))
    }

    /// With no `frameId`, the innermost call of the thread that has stopped.
    fn frame(&self, arguments: &Json) -> Result<(usize, usize), String> {
        self.require_stop()?;
        let team = &self.stepper.team;
        let frame = match arguments["frameId"].as_u64() {
            Some(id) => self.frames.get((id as usize).wrapping_sub(1)).copied(),
            None => team.members[team.current].depth().checked_sub(1).map(|depth| (team.current, depth)),
        };
        frame.ok_or_else(|| "that frame is gone".to_owned())
    }

    fn scopes(&mut self, arguments: &Json) -> Answer {
        let (member, depth) = self.frame(arguments)?;
        let Surroundings { locals, globals, .. } = self.surroundings(member, depth);
        let mut scopes =
            [("Locals", locals), ("Workgroup", Vec::new()), ("Bindings", Vec::new()), ("Module", Vec::new())];
        for (id, variable) in globals {
            let global = &self.program.written.module[id];
            let scope = if global.kind == GlobalKind::Workgroup { 1 } else { 3 - usize::from(global.slot().is_some()) };
            scopes[scope].1.push(variable);
        }
        let shown = scopes.into_iter().filter(|(name, variables)| *name == "Locals" || !variables.is_empty());
        let describe = |(name, variables): (&str, Vec<Variable>)| json!({ "name": name, "variablesReference": self.references.add(Parent::Scope(variables)), "expensive": false });
        Ok(json!({ "scopes": Json::from_iter(shown.map(describe)) }))
    }

    pub(super) fn surroundings(&self, member: usize, depth: usize) -> Surroundings<'a> {
        let (program, interpreter, member) =
            (self.program, &self.stepper.interpreter, &self.stepper.team.members[member]);
        let function = member.point(depth).map(|(point, _)| point.function);
        let local = |(local, value): (&Local, Value)| {
            let declared = function.and_then(|function| program.declared_type(function, local));
            let shape = declared.map_or(HostShape::Plain, |ty| host_shape(program.project.db(), ty));
            Variable {
                declared: declared.map(ToString::to_string),
                ..Variable::new(local.name.as_str(), value, &local.ty, &shape)
            }
        };
        let globals = program.written.module.globals.iter().filter_map(|(&id, global)| {
            let value = Some(interpreter.global(member, id)).filter(|value| !matches!(value, Value::Void))?;
            Some((id, Variable::new(global.display_name.as_str(), value, &global.ty, &HostShape::Plain)))
        });
        Surroundings {
            file: function.map(|function| program.written.module[function].origin.anchor.file).unwrap_or_default(),
            locals: interpreter.variables(member, depth).into_iter().map(local).collect(),
            globals: globals.collect(),
            program,
        }
    }
}
