//! Standard input, output and error, and exit codes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::{ExitCode, Termination};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use annotate_snippets::renderer::DEFAULT_ERROR_STYLE as ERROR;
use anstream::{AutoStream, ColorChoice};
use typeshade_compiler::describe_io_error;
use typeshade_disk::{Decoded, read_limited};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The program has errors, or a gate failed.
    Findings = 1,
    CouldNotRun = 2,
}

impl Exit {
    pub const fn findings_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Done }
    }
}

impl Termination for Exit {
    fn report(self) -> ExitCode {
        ExitCode::from(self as u8)
    }
}

/// Why a command could not run.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub fn io(attempt: impl Display, error: &io::Error) -> Self {
        Self(format!("{attempt}: {}", describe_io_error(error)))
    }

    pub fn report(self) -> Exit {
        error(self.0);
        Exit::CouldNotRun
    }
}

static IS_OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes bytes to standard output as they are. A reader that has gone away is no failure.
pub fn write(bytes: &[u8]) -> Result<(), Failure> {
    write_with(|output| output.write_all(bytes))
}

/// As [`write`], for output that is too long to hold.
pub fn write_with(fill: impl FnOnce(&mut io::BufWriter<io::StdoutLock<'_>>) -> io::Result<()>) -> Result<(), Failure> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    written(fill(&mut output).and_then(|()| output.flush()))
}

/// As [`write`], for text with colours, which only a terminal gets.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut output = anstream::stdout().lock();
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

pub fn print_json(json: &impl serde::Serialize) -> Result<(), Failure> {
    write(json_text(json).as_bytes())
}

pub fn json_text(json: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(json).expect("every key is a string") + "\n"
}

fn written(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_OUTPUT_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        other => other.map_err(|error| Failure::io("cannot write to standard output", &error)),
    }
}

pub fn is_output_closed() -> bool {
    IS_OUTPUT_CLOSED.load(Ordering::Relaxed)
}

pub fn is_output_coloured() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes to standard error. There is nowhere to report that this failed.
pub fn tell(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn note(message: impl Display) {
    tell(&format!("{}\n", printable(&message.to_string())));
}

pub fn error(message: impl Display) {
    tell(&format!("{ERROR}error{ERROR:#}: {}\n", printable(&message.to_string())));
}

/// One line that a terminal shows as it is: control characters are spelled out.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && letter != '\n' { shown.extend(letter.escape_debug()) } else { shown.push(letter) }
    }
    shown
}

pub fn read_input() -> Result<Decoded, Failure> {
    let bytes =
        read_limited(io::stdin().lock(), 0).map_err(|error| Failure::io("cannot read standard input", &error))?;
    Ok(Decoded::new(&bytes))
}

/// A counter on a terminal, which appears once a run has taken a while, and is wiped when dropped.
pub struct Progress {
    /// When to draw next; `None` without a terminal.
    due: Option<Mutex<Instant>>,
    is_drawn: AtomicBool,
}

impl Progress {
    const DELAY: Duration = Duration::from_millis(300);
    const INTERVAL: Duration = Duration::from_millis(80);
    const WIPE: &str = "\r\x1b[K";

    pub fn start() -> Self {
        let is_terminal = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        Self { due: is_terminal.then(|| Mutex::new(Instant::now() + Self::DELAY)), is_drawn: AtomicBool::new(false) }
    }

    pub fn update(&self, done: usize, total: usize) {
        let Some(due) = &self.due else { return };
        let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() >= *due {
            *due = Instant::now() + Self::INTERVAL;
            self.is_drawn.store(true, Ordering::Relaxed);
            _ = write!(io::stderr(), "{}checking {done}/{total} files", Self::WIPE);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if *self.is_drawn.get_mut() {
            _ = write!(io::stderr(), "{}", Self::WIPE);
        }
    }
}
