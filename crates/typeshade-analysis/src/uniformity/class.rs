//! The lattice of uniformity.

use typeshade_diagnostics::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Uniform,
    Unknown,
    NonUniform,
}

/// A level, joined with whatever some parameters of the function turn out to be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Class {
    pub level: Level,
    /// A bit for each position. The parameters from the 64th on share the last one.
    params: u64,
    /// What has the level, for messages.
    pub origin: Span,
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.level == other.level && self.params == other.params
    }
}

fn bit(position: usize) -> u64 {
    1 << position.min(63)
}

impl Class {
    pub const fn new(level: Level, origin: Span) -> Self {
        Self { level, params: 0, origin }
    }

    pub fn of_param(position: usize) -> Self {
        Self { params: bit(position), ..Self::default() }
    }

    pub fn join(self, other: Self) -> Self {
        Self { params: self.params | other.params, ..if other.level > self.level { other } else { self } }
    }

    pub const fn at(self, origin: Span) -> Self {
        Self { origin, ..self }
    }

    /// This class in a call with these arguments.
    pub fn given(self, arguments: &[Self]) -> Self {
        let used = arguments.iter().enumerate().filter(|(position, _)| self.params & bit(*position) != 0);
        used.fold(Self { params: 0, ..self }, |class, (_, argument)| class.join(*argument))
    }
}

/// What decides whether an invocation reaches a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    pub all: Class,
    /// Only the conditions of the `if` and `switch` statements around it.
    pub branches: Class,
}

impl Flow {
    pub fn join(self, other: Self) -> Self {
        Self { all: self.all.join(other.all), branches: self.branches.join(other.branches) }
    }

    pub fn under(self, condition: Class) -> Self {
        Self { all: self.all.join(condition), ..self }
    }

    pub fn in_branch(self, condition: Class) -> Self {
        self.join(Self { all: condition, branches: condition })
    }

    pub fn given(self, arguments: &[Class]) -> Self {
        Self { all: self.all.given(arguments), branches: self.branches.given(arguments) }
    }
}
