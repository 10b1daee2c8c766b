//! Where a run that goes on must stop again.

use typeshade_compiler::FileId;
use typeshade_exec::interpret::{Member, Pause, Point, State, Team};

use crate::program::Program;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Over,
    Out,
}

pub enum Goal {
    /// Only a breakpoint or a fault stops it.
    Run,
    /// The next statement, for this reason.
    Statement(&'static str),
    Step(Step),
}

/// Where a step has started.
pub struct Step {
    direction: Direction,
    thread: usize,
    id: Option<[u32; 3]>,
    depth: usize,
    place: Option<(Point, Option<(FileId, u32)>)>,
}

fn place(program: &Program, member: &Member<'_>) -> Option<(Point, Option<(FileId, u32)>)> {
    member.point(member.depth().checked_sub(1)?).map(|(point, at)| (point, program.line(at)))
}

impl Goal {
    pub fn step(program: &Program, team: &Team<'_>, direction: Direction) -> Self {
        let member = &team.members[team.current];
        let (id, depth, place) = (member.id(), member.depth(), place(program, member));
        Self::Step(Step { direction, thread: team.current, id, depth, place })
    }

    /// Whether the current member runs only so that the one that steps can pass a barrier.
    pub fn is_catching_up(&self, team: &Team<'_>) -> bool {
        matches!(self, Self::Step(step) if step.thread != team.current && step.is_alive(team))
    }

    /// The reason to stop at a pause of the current member, if there is one.
    pub fn reached(&self, program: &Program, team: &Team<'_>, pause: Pause) -> Option<&'static str> {
        let is_statement = pause != Pause::AfterCall;
        let step = match self {
            Self::Statement(reason) => return is_statement.then_some(reason),
            Self::Step(step) if !self.is_catching_up(team) => step,
            _ => return None,
        };
        let member = &team.members[team.current];
        let has_moved_on = || {
            let places = step.place.zip(place(program, member));
            places.is_none_or(|((from, line), (to, now))| {
                line != now || from.function != to.function || to.position <= from.position
            })
        };
        let is_there = match (step.direction, member.depth().cmp(&step.depth)) {
            _ if !step.is_alive(team) => is_statement,
            (_, std::cmp::Ordering::Less) => true,
            (Direction::In | Direction::Over, std::cmp::Ordering::Equal) => is_statement && has_moved_on(),
            (Direction::In, std::cmp::Ordering::Greater) => is_statement,
            _ => false,
        };
        is_there.then_some("step")
    }
}

impl Step {
    fn is_alive(&self, team: &Team<'_>) -> bool {
        team.members.get(self.thread).is_some_and(|it| it.id() == self.id && !matches!(it.state, State::Finished(_)))
    }
}
