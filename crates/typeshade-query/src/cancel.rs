//! Cutting work short. The next query that is asked unwinds to [`Cancelled::catch`].

use std::panic::{UnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Why work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cancelled {
    /// An edit is waiting.
    PendingWrite,
    /// Its [`CancellationToken`] was used.
    Local,
}

impl Cancelled {
    /// Runs `work`, and turns its cancellation into an error. Any other panic passes through.
    pub fn catch<T>(work: impl FnOnce() -> T + UnwindSafe) -> Result<T, Self> {
        catch_unwind(work).map_err(|panic| match panic.downcast::<Self>() {
            Ok(cancelled) => *cancelled,
            Err(other) => resume_unwind(other),
        })
    }

    /// Unlike `panic!`, this prints nothing.
    #[cold]
    pub(crate) fn unwind(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::PendingWrite => "cancelled by an edit",
            Self::Local => "cancelled on request",
        })
    }
}

impl std::error::Error for Cancelled {}

/// Cancels the work of one handle of a store, from any thread.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
