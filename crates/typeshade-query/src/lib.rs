//! The compiler's one incremental mechanism: functions whose results are remembered until what they read changes.
//!
//! A [`Query`] is such a function. While it runs, the [`Store`] notes each query that it asks and each input that it
//! [watches](Store::watch). An [edit](Store::edit) marks the readers of the inputs that it touches as stale, then their
//! readers, and so on. Nothing else is visited, so an edit costs what it reaches, however much is remembered.
//!
//! A stale result is brought up to date when it is next asked for. If all that it read turns out to be as it was, it
//! is kept without running. If it runs and gives an equal value, its own readers are kept in turn.

mod cancel;
mod entries;
mod graph;
mod query;
mod store;
#[cfg(test)]
mod tests;
mod thread;

pub use cancel::{CancellationToken, Cancelled};
pub use query::Query;
pub use store::{Edit, Observer, Store};

/// What queries are given: the inputs, and the store of their results.
pub trait Host: Sized + 'static {
    fn store(&self) -> &Store<Self>;

    /// Runs one query. Queries nest as deep as their subject does, as along a chain of calls.
    fn with_stack(run: impl FnOnce());
}

/// No code of a query runs under a lock, so what a lock guards is whole even after a panic.
fn unpoisoned<T>(result: std::sync::LockResult<T>) -> T {
    result.unwrap_or_else(std::sync::PoisonError::into_inner)
}
