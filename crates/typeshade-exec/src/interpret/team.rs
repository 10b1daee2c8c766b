//! Invocations that wait for each other: a workgroup at its barriers, and four pixels at their derivatives.

use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{BinaryOp, Builtin, BuiltinClass, eval};

use super::checks::Slip;
use super::code::Pause;
use super::machine::{Invocation, Stop};
use super::{Error, Interpreter};

pub struct Team<'a> {
    /// A quad has its upper row first.
    pub members: Vec<Member<'a>>,
    /// The member that runs, or that ran last. It goes on first, if it can.
    pub current: usize,
}

pub struct Member<'a> {
    pub(super) invocation: Invocation<'a>,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Ready,
    /// At a barrier or a derivative.
    Waiting(Builtin, Span),
    Finished(Value),
}

/// Why a team has stopped. The first two are about its current member.
pub enum Event {
    Paused(Pause),
    Slipped(Box<Slip>),
    Done,
}

impl<'a> Team<'a> {
    pub(super) fn new(invocations: impl IntoIterator<Item = Invocation<'a>>) -> Self {
        let members = invocations.into_iter().map(|invocation| Member { invocation, state: State::Ready });
        Self { members: members.collect(), current: 0 }
    }

    fn next_ready(&self) -> Option<usize> {
        (self.current..self.members.len()).chain(0..self.current).find(|&at| self.members[at].state == State::Ready)
    }

    /// They must all wait at one barrier, which they have reached through the same calls.
    fn check_barrier(&self, first: &Member<'a>, at: Span) -> Result<(), Error> {
        let Some(absent) = self.members.iter().find(|member| !member.waits_with(first)) else { return Ok(()) };
        let [first, absent] = [first, absent].map(|member| member.id().unwrap_or_default());
        Err(Error::fault(at, format!("invocation {first:?} waits at this barrier, but {absent:?} does not reach it")))
    }

    /// A pixel whose neighbour is elsewhere in the code gets zero.
    fn derivative(&self, position: usize, builtin: Builtin) -> Value {
        let (own, name) = (&self.members[position], builtin.name());
        let operand = |member: &Member<'a>| member.invocation.values.last().cloned().unwrap_or_default();
        let along = |step: usize| {
            let start = if name.ends_with("Coarse") { 0 } else { position & !step };
            let pair = self.members.get(start).zip(self.members.get(start + step));
            let (from, to) = pair.filter(|(from, to)| from.waits_with(own) && to.waits_with(own)).unwrap_or((own, own));
            eval::binary(BinaryOp::Subtract, &operand(to), &operand(from))
        };
        let size = |step| eval::math(Builtin::Abs, &[along(step)]).unwrap_or_default();
        match &name[..4] {
            "dpdx" => along(1),
            "dpdy" => along(2),
            _ => eval::binary(BinaryOp::Add, &size(1), &size(2)),
        }
    }
}

impl Member<'_> {
    /// The global invocation id in a compute entry, and the pixel in a fragment entry.
    pub const fn id(&self) -> Option<[u32; 3]> {
        self.invocation.id
    }

    /// `None` until it has returned, and for a pixel that is discarded.
    pub fn result(&self) -> Option<&Value> {
        match &self.state {
            State::Finished(result) if !self.invocation.is_discarded => Some(result),
            _ => None,
        }
    }

    fn waits_with(&self, other: &Self) -> bool {
        matches!(self.state, State::Waiting(..)) && self.invocation.is_in_step_with(&other.invocation)
    }
}

impl<'a> Interpreter<'a> {
    /// Runs the members in turn, until there is something to tell.
    pub fn advance(&mut self, team: &mut Team<'a>) -> Result<Event, Error> {
        loop {
            let Some(position) = team.next_ready() else {
                if self.release(team)? {
                    continue;
                }
                return Ok(Event::Done);
            };
            team.current = position;
            let member = &mut team.members[position];
            member.state = match self.resume(&mut member.invocation)? {
                Stop::Returned(result) => State::Finished(result),
                Stop::Waits(builtin, at) => State::Waiting(builtin, at),
                Stop::Paused(pause) => return Ok(Event::Paused(pause)),
                Stop::Slipped(slip) => return Ok(Event::Slipped(slip)),
            };
        }
    }

    /// Runs a team to its end, and notes its faults.
    pub fn finish(&mut self, team: &mut Team<'a>) -> Result<(), Error> {
        loop {
            match self.advance(team)? {
                Event::Paused(_) => {}
                Event::Slipped(slip) => self.note_fault(&slip, &team.members[team.current]),
                Event::Done => return Ok(()),
            }
        }
    }

    /// Lets the waiting members go on. Tells whether there was one.
    fn release(&mut self, team: &mut Team<'a>) -> Result<bool, Error> {
        let waiting = team.members.iter().enumerate().filter_map(|(position, member)| match member.state {
            State::Waiting(builtin, at) => Some((position, builtin, at)),
            _ => None,
        });
        let waiting: Vec<(usize, Builtin, Span)> = waiting.collect();
        let Some(&(first, builtin, at)) = waiting.first() else { return Ok(false) };
        if builtin.class() == BuiltinClass::Barrier {
            team.check_barrier(&team.members[first], at)?;
            self.races.iter_mut().for_each(|races| races.pass_barrier(builtin));
        } else {
            let derivatives: Vec<Value> = waiting.iter().map(|it| team.derivative(it.0, it.1)).collect();
            for (&(position, ..), derivative) in waiting.iter().zip(derivatives) {
                *team.members[position].invocation.top() = derivative;
            }
        }
        waiting.iter().for_each(|&(position, ..)| team.members[position].state = State::Ready);
        team.current = first;
        Ok(true)
    }
}
