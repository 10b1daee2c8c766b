//! A launched program: it runs in short stretches, stops, and answers questions about where it stands.

mod inspect;

use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};
use typeshade_diagnostics::{Rule, Span};
use typeshade_exec::interpret::{ConsoleArgument, Event, Pause, Slip, State};
use typeshade_exec::run::{Ending, Stepper};
use typeshade_exec::text;
use typeshade_ir::HostShape;

use crate::Answer;
use crate::breakpoints::Breakpoints;
use crate::client::{Client, Message};
use crate::evaluate::Evaluator;
use crate::program::Program;
use crate::stepping::{Direction, Goal};
use crate::variables::{References, Variable};

/// The statements between two looks at the requests.
const STRETCH: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The client is still setting its breakpoints.
    Configuring,
    Running,
    Stopped,
    /// It stands where it has failed, and cannot go on.
    Failed,
    Ended,
}

pub struct Session<'a> {
    client: &'a mut Client,
    breakpoints: &'a mut Breakpoints,
    program: &'a Program,
    stepper: Stepper<'a>,
    phase: Phase,
    goal: Goal,
    /// The name and the message of the fault that it has stopped at.
    fault: Option<(&'static str, String)>,
    /// Those that were printed, and did not stop it.
    printed_faults: FxHashSet<(Rule, Span)>,
    /// For each frame id, from 1: the member and the depth of its call.
    frames: Vec<(usize, usize)>,
    references: References,
    evaluator: Evaluator,
}

impl<'a> Session<'a> {
    pub fn new(
        client: &'a mut Client,
        breakpoints: &'a mut Breakpoints,
        program: &'a Program,
        stepper: Stepper<'a>,
        stops_on_entry: bool,
    ) -> Self {
        let goal = if stops_on_entry { Goal::Statement("entry") } else { Goal::Run };
        let (fault, printed_faults, frames, references, evaluator) = Default::default();
        let phase = Phase::Configuring;
        Self {
            client,
            breakpoints,
            program,
            stepper,
            phase,
            goal,
            fault,
            printed_faults,
            frames,
            references,
            evaluator,
        }
    }

    pub fn serve(mut self, is_configured: bool) {
        if is_configured {
            self.phase = Phase::Running;
        }
        while let Some(request) = self.client.next(self.phase != Phase::Running) {
            let Some(request) = request else {
                self.run_a_stretch();
                continue;
            };
            let (answer, was_failed) = (self.answer(&request), self.phase == Phase::Failed);
            self.client.respond(&request, answer);
            match request.command.as_str() {
                "disconnect" => return,
                "terminate" => self.end(1),
                "continue" | "next" | "stepIn" | "stepOut" if was_failed => self.end(1),
                _ => {}
            }
        }
    }

    fn answer(&mut self, request: &Message) -> Answer {
        let arguments = &request.arguments;
        match request.command.as_str() {
            "configurationDone" if self.phase == Phase::Configuring => self.phase = Phase::Running,
            "configurationDone" | "disconnect" | "terminate" => {}
            "setBreakpoints" => return self.breakpoints.set(self.client, request, Some(self.program)),
            "setExceptionBreakpoints" => return self.breakpoints.set_faults(request),
            "pause" => self.goal = Goal::Statement("pause"),
            "continue" => return self.resume(arguments, None).map(|()| json!({ "allThreadsContinued": true })),
            "next" => self.resume(arguments, Some(Direction::Over))?,
            "stepIn" => self.resume(arguments, Some(Direction::In))?,
            "stepOut" => self.resume(arguments, Some(Direction::Out))?,
            _ => return self.inspect(request),
        }
        Ok(Json::Null)
    }

    fn resume(&mut self, arguments: &Json, direction: Option<Direction>) -> Result<(), String> {
        self.require_stop()?;
        if self.phase == Phase::Failed {
            return Ok(());
        }
        self.stepper.team.current = self.member(arguments).unwrap_or(self.stepper.team.current);
        self.goal = direction.map_or(Goal::Run, |direction| Goal::step(self.program, &self.stepper.team, direction));
        (self.phase, self.fault) = (Phase::Running, None);
        self.frames.clear();
        self.references.clear();
        Ok(())
    }

    fn require_stop(&self) -> Result<(), String> {
        match self.phase {
            Phase::Stopped | Phase::Failed => Ok(()),
            Phase::Ended => Err("the program has ended".to_owned()),
            Phase::Configuring | Phase::Running => Err("the program has not stopped".to_owned()),
        }
    }

    /// A pixel is the one thread. Otherwise threads count the members from 1.
    fn thread_of(&self, member: usize) -> usize {
        if self.stepper.pixel.is_some() { 1 } else { member + 1 }
    }

    fn member(&self, arguments: &Json) -> Option<usize> {
        let member = self.stepper.pixel.or_else(|| (arguments["threadId"].as_u64()? as usize).checked_sub(1))?;
        (!matches!(self.stepper.team.members.get(member)?.state, State::Finished(_))).then_some(member)
    }

    fn run_a_stretch(&mut self) {
        for _ in 0..STRETCH {
            let event = self.stepper.advance();
            self.print_console();
            match event {
                Ok(Event::Paused(pause)) => self.on_pause(pause),
                Ok(Event::Slipped(slip)) => self.on_fault(&slip),
                Ok(Event::Done) => self.on_end(),
                Err(error) => {
                    let at = error.origin.and_then(|origin| self.program.locate(origin));
                    self.client.print("stderr", &error.message, at.map(|at| (&self.program.project, at)));
                    self.stop_at_fault("error", error.message);
                    self.phase = Phase::Failed;
                }
            }
            if self.phase != Phase::Running {
                return;
            }
        }
    }

    fn on_pause(&mut self, pause: Pause) {
        let team = &self.stepper.team;
        let (member, reached) = (&team.members[team.current], self.goal.reached(self.program, team, pause));
        let bound = member.point(member.depth() - 1).and_then(|(point, _)| self.breakpoints.bound.get(&point).copied());
        let is_catching_up = self.goal.is_catching_up(team);
        match (bound.filter(|&id| self.hit(id) && !is_catching_up), reached) {
            (_, Some("entry")) => self.stop(json!({ "reason": "entry" })),
            (Some(id), _) => self.stop(json!({ "reason": "breakpoint", "hitBreakpointIds": [id] })),
            (None, Some(reason)) => self.stop(json!({ "reason": reason })),
            (None, None) => {}
        }
    }

    /// Whether the breakpoint that the current member stands at stops it. One whose condition fails to run does.
    fn hit(&mut self, id: u32) -> bool {
        let (member, project) = (self.stepper.team.current, &self.program.project);
        let depth = self.stepper.team.members[member].depth() - 1;
        let at = self.location(member, depth).map(|at| (project, at));
        let around = self.surroundings(member, depth);
        let Some(breakpoint) = self.breakpoints.all.iter_mut().find(|it| it.id == id) else { return false };
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        if let Some(condition) = given(&breakpoint.condition) {
            let value = self.evaluator.evaluate(&around, &condition);
            match value.and_then(|it| it.value.as_bool().ok_or_else(|| format!("it is a `{}`, and no `bool`", it.ty))) {
                Ok(true) => {}
                Ok(false) => return false,
                Err(error) => {
                    self.client.print("stderr", &format!("the condition `{condition}` has failed: {error}"), at);
                    return true;
                }
            }
        }
        breakpoint.hits += 1;
        if given(&breakpoint.hit_condition).is_some_and(|wanted| !is_wanted_hit(&wanted, breakpoint.hits)) {
            return false;
        }
        let Some(message) = given(&breakpoint.log_message) else { return true };
        self.client.print("stdout", &self.evaluator.interpolate(&around, &message), at);
        false
    }

    fn on_fault(&mut self, slip: &Slip) {
        let stops = self.breakpoints.faults.contains(&slip.rule());
        if !(self.printed_faults.insert((slip.rule(), slip.at)) || stops) {
            return;
        }
        let team = &self.stepper.team;
        let message = self.stepper.interpreter.describe(slip, &team.members[team.current]).message;
        let at = self.program.locate(slip.at).map(|at| (&self.program.project, at));
        self.client.print("stderr", &format!("{}: {message}", slip.rule().name()), at);
        if stops {
            self.stop_at_fault(slip.rule().name(), message);
        }
    }

    fn stop_at_fault(&mut self, name: &'static str, message: String) {
        self.stop(json!({ "reason": "exception", "description": message, "text": message }));
        self.fault = Some((name, message));
    }

    fn stop(&mut self, mut body: Json) {
        self.phase = Phase::Stopped;
        (body["threadId"], body["allThreadsStopped"]) = (self.thread_of(self.stepper.team.current).into(), true.into());
        self.client.event("stopped", body);
    }

    fn print_console(&mut self) {
        let pixel = self.stepper.pixel.and_then(|pixel| self.stepper.team.members[pixel].id());
        for event in self.stepper.interpreter.take_console() {
            let word = |argument: &ConsoleArgument| match argument {
                ConsoleArgument::Label(text) => text.to_string(),
                ConsoleArgument::Value(value, ty) => Variable::new("", value.clone(), ty, &HostShape::Plain).line(),
            };
            if pixel.is_none() || pixel == event.invocation {
                let at = self.program.locate(event.at).map(|at| (&self.program.project, at));
                self.client.print("stdout", &Vec::from_iter(event.arguments.iter().map(word)).join(" "), at);
            }
        }
    }

    fn on_end(&mut self) {
        let lines = match self.stepper.end() {
            Ending::Drew(Some(colour)) => {
                vec![format!("the pixel is {}", text::plain(colour.parts().first().unwrap_or(&colour)))]
            }
            Ending::Drew(None) => vec!["the pixel is discarded".to_owned()],
            Ending::Ran(outcome) => {
                let written = outcome.written.into_iter().map(|(name, data)| {
                    format!("{name} = {}", Variable::new("", data.value, &data.ty, &data.shape).line())
                });
                let result = outcome.result.map(|result| format!("it returned {}", text::brief(&result)));
                result.into_iter().chain(written).collect()
            }
        };
        lines.iter().for_each(|line| self.client.print("console", line, None));
        self.end(0);
    }

    fn end(&mut self, code: u8) {
        if std::mem::replace(&mut self.phase, Phase::Ended) != Phase::Ended {
            self.client.event("exited", json!({ "exitCode": code }));
            self.client.event("terminated", json!({}));
        }
    }
}

/// `wanted` is a number, after `>`, `>=`, `%` or `==`. What cannot be read always stops.
fn is_wanted_hit(wanted: &str, hits: u64) -> bool {
    let digits = wanted.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    let Ok(number) = digits.trim().parse::<u64>() else { return true };
    match wanted[..wanted.len() - digits.len()].trim() {
        ">" => hits > number,
        ">=" => hits >= number,
        "%" => hits.is_multiple_of(number),
        _ => hits == number,
    }
}
