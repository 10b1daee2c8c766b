//! Why a run did not give a result.

use std::fmt;

use typeshade_diagnostics::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunError {
    pub kind: ErrorKind,
    pub message: String,
    pub origin: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No such export, or a wrong argument. Nothing ran.
    Usage,
    /// The machine lacks the tier, or the call exceeds what its device can do.
    Unavailable,
    /// The function has no form on the tier, whatever the machine.
    Unsupported,
    /// The program failed while it ran, or the device did.
    Failed,
}

impl RunError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), origin: None }
    }

    pub(crate) const fn is_about_the_tier(&self) -> bool {
        matches!(self.kind, ErrorKind::Unavailable | ErrorKind::Unsupported)
    }

    /// 1 when the program is at fault, and 2 when the command could not run.
    pub const fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::Unsupported | ErrorKind::Failed => 1,
            ErrorKind::Usage | ErrorKind::Unavailable => 2,
        }
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RunError {}
