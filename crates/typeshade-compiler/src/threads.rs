//! The compiler's threads. Each works on a big stack from its start.

use std::io;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread::JoinHandle;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use typeshade_syntax::stack_size;
pub use typeshade_syntax::{memory_cap, on_big_stack};

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .num_threads(threads_under_cap().unwrap_or(0))
        .spawn_handler(|thread| spawn(&format!("typeshade-{}", thread.index()), || thread.run()).map(drop))
        .build()
        .expect("the system refused to start the compiler's threads")
});

/// Under a memory cap, the pool's stacks get a quarter of it. `None` leaves the number to rayon.
fn threads_under_cap() -> Option<usize> {
    let room = memory_cap()? / 4 / stack_size();
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse::<NonZeroUsize>().ok());
    Some(asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(room))
}

/// The compiler's threads: one for each core, as far as a memory cap has room.
pub fn pool() -> &'static ThreadPool {
    &POOL
}

/// Starts a thread that keeps one big stack, which saves each call of the compiler from reserving its own.
pub fn spawn<R: Send + 'static>(name: &str, work: impl FnOnce() -> R + Send + 'static) -> io::Result<JoinHandle<R>> {
    std::thread::Builder::new().name(name.to_owned()).spawn(|| on_big_stack(work))
}

/// `work` for each item, in parallel, each thread with its own clone of `state`. The results keep their order.
pub(crate) fn map_with<S: Clone + Send, T: Sync, R: Send>(
    state: S,
    items: &[T],
    work: impl Fn(&S, &T) -> R + Sync + Send,
) -> Vec<R> {
    if items.is_empty() {
        return Vec::new();
    }
    if items.len() == 1 {
        return on_big_stack(move || items.iter().map(|item| work(&state, item)).collect());
    }
    POOL.install(|| items.par_iter().map_with(state, |state, item| work(state, item)).collect())
}
