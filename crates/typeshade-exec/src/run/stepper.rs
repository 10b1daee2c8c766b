//! A run that stops at each statement and at each fault, for a debugger.

use typeshade_analysis::Analysis;
use typeshade_ir::value::Value;
use typeshade_ir::{Module, Stage};

use super::call::{Call, find, usage};
use super::picture::Frame;
use super::{Outcome, Request, RunError, Written, cpu};
use crate::interpret::{Event, Interpreter, Limits, Mode, Position, Returned, Team};

pub struct Stepper<'a> {
    pub interpreter: Interpreter<'a>,
    /// The call, the running workgroup, or the pixel with its neighbours.
    pub team: Team<'a>,
    /// The member that is the pixel. The others run only for its derivatives.
    pub pixel: Option<usize>,
    call: Option<Call<'a>>,
    workgroups: Box<dyn Iterator<Item = Position>>,
}

/// How a run has ended.
pub enum Ending {
    Ran(Box<Outcome<Written>>),
    /// The colour, unless the pixel was discarded.
    Drew(Option<Value>),
}

impl<'a> Stepper<'a> {
    pub fn is_fragment(analysis: &Analysis, export: &str) -> Result<bool, RunError> {
        Ok(analysis.module.entry(find(analysis, export)?.0).is_some_and(|entry| entry.stage == Stage::Fragment))
    }

    /// `module` is the analysis's own, as written. The request's step limit holds only until the function starts.
    pub fn of_call(
        analysis: &'a Analysis,
        module: &'a Module,
        mode: Mode<'a>,
        request: &Request,
    ) -> Result<Self, RunError> {
        let call = Call::new(analysis, request)?;
        let mut interpreter = call.interpreter_of(module, Limits::default()).with_mode(mode);
        let arguments = call.bind(&mut interpreter);
        let (team, workgroups): (_, Box<dyn Iterator<Item = Position>>) = match call.signature.entry {
            Some(entry) => {
                let mut workgroups = interpreter.workgroups(entry, call.workgroups)?;
                let first = workgroups.next().ok_or_else(|| usage("`workgroups` has a 0, so nothing would run"))?;
                (interpreter.workgroup(entry, first)?, Box::new(workgroups))
            }
            None => (interpreter.start_call(call.signature.function, arguments)?, Box::new(std::iter::empty())),
        };
        Ok(Self { interpreter, team, pixel: None, call: Some(call), workgroups })
    }

    pub fn of_pixel(frame: &Frame<'a>, module: &'a Module, mode: Mode<'a>, [x, y]: [u32; 2]) -> Result<Self, RunError> {
        let [width, height] = frame.size;
        if x >= width || y >= height {
            return Err(usage(format!("the pixel [{x}, {y}] is outside the picture, which is {width} by {height}")));
        }
        let triangles = frame.triangles()?;
        let triangle = triangles.iter().rfind(|triangle| triangle.covers([x, y]));
        let triangle = triangle.ok_or_else(|| usage(format!("no triangle covers the pixel [{x}, {y}]")))?;
        let mut interpreter = frame.interpreter(module, Limits::default(), mode);
        let team = frame.pixels(&mut interpreter, triangle, [x, y])?;
        let pixel = team.members.iter().position(|member| member.id() == Some([x, y, 0]));
        Ok(Self { interpreter, team, pixel, call: None, workgroups: Box::new(std::iter::empty()) })
    }

    /// Goes on with the next workgroup when one is done.
    pub fn advance(&mut self) -> Result<Event, RunError> {
        loop {
            match self.interpreter.advance(&mut self.team)? {
                Event::Done => {
                    let entry = self.call.as_ref().and_then(|call| call.signature.entry);
                    let Some((entry, next)) = entry.zip(self.workgroups.next()) else { return Ok(Event::Done) };
                    self.team = self.interpreter.workgroup(entry, next)?;
                }
                _ if self.pixel.is_some_and(|pixel| pixel != self.team.current) => {}
                event => return Ok(event),
            }
        }
    }

    /// For after [`Event::Done`].
    pub fn end(&mut self) -> Ending {
        let Some(call) = &self.call else {
            return Ending::Drew(self.pixel.and_then(|pixel| self.team.members[pixel].result().cloned()));
        };
        let team = Team { members: std::mem::take(&mut self.team.members), current: 0 };
        let returned = match call.signature.entry {
            Some(_) => Returned::default(),
            None => self.interpreter.end_call(call.signature.function, team),
        };
        Ending::Ran(Box::new(cpu::outcome(call, &mut self.interpreter, returned)))
    }
}
