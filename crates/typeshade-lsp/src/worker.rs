//! The thread that owns the project, and its queue.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use typeshade_compiler::{CancellationToken, threads};

use crate::state::State;
use crate::view::View;

type Job = Box<dyn FnOnce(&mut State) + Send>;

#[derive(Clone)]
pub struct Worker(mpsc::Sender<Job>);

impl Worker {
    pub fn start(mut state: State) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        threads::spawn("worker", move || {
            work(&mut state, &queue);
            // The process is about to end, and freeing a large project would only delay that.
            std::mem::forget(state);
        })?;
        Ok(Self(jobs))
    }

    /// Queues a change.
    pub fn tell(&self, change: impl FnOnce(&mut State) + Send + 'static) {
        _ = self.0.send(Box::new(change));
    }

    /// Queues a question at once. Dropping the future cancels the work.
    pub fn ask<R, F>(&self, answer: F) -> impl Future<Output = Result<R>> + use<R, F>
    where
        R: Send + 'static,
        F: FnOnce(&View<'_>) -> Result<R> + Send + 'static,
    {
        let (reply, outcome) = oneshot::channel();
        let guard = CancelOnDrop::default();
        let token = guard.0.clone();
        self.tell(move |state| {
            if reply.is_closed() {
                return;
            }
            state.apply_edits();
            let view = View::new(state);
            token.get_or_init(|| view.snapshot.cancellation_token());
            _ = reply.send(view.snapshot.cancellable(|_| answer(&view)).unwrap_or(Err(Error::request_cancelled())));
        });
        async move {
            let _guard = guard;
            // A panic drops the sender.
            outcome.await.unwrap_or_else(|_| Err(internal_error()))
        }
    }
}

/// Does each job in turn, and chores while there is none. A panic costs only its own job or chore.
fn work(state: &mut State, queue: &mpsc::Receiver<Job>) {
    let mut next_chore: Option<Duration> = None;
    loop {
        let job = match next_chore {
            Some(wait) => queue.recv_timeout(wait),
            None => queue.recv().map_err(RecvTimeoutError::from),
        };
        next_chore = match job {
            Ok(job) => {
                _ = catch_unwind(AssertUnwindSafe(|| job(state)));
                Some(Duration::ZERO)
            }
            Err(RecvTimeoutError::Timeout) => catch_unwind(AssertUnwindSafe(|| state.do_one_chore())).unwrap_or(None),
            Err(RecvTimeoutError::Disconnected) => return,
        };
    }
}

#[derive(Default)]
struct CancelOnDrop(Arc<OnceLock<CancellationToken>>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(token) = self.0.get() {
            token.cancel();
        }
    }
}

pub fn internal_error() -> Error {
    let message = "typeshade failed on this request; please report it with the server's log";
    Error { code: ErrorCode::InternalError, message: message.into(), data: None }
}

/// A valid request that cannot be met. The message is for the user.
pub fn failure(message: impl ToString) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.to_string().into(), data: None }
}
