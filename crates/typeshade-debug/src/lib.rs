//! The debug adapter. `docs/debugging.md` describes it from a client's side.
//!
//! One thread reads requests. The other answers them, and between them runs the interpreter for a short while, so a
//! request always gets through, whatever the program does.

mod breakpoints;
mod client;
mod evaluate;
mod launch;
mod program;
mod session;
mod stepping;
mod variables;

use serde_json::{Value as Json, json};

use self::breakpoints::Breakpoints;
use self::client::{Client, Message};
use self::launch::Launch;
use self::program::Program;
use self::session::Session;

/// The body of a response, or a message for the user.
type Answer = Result<Json, String>;

/// Serves one client on standard input and output, until it leaves.
pub fn serve() {
    let (mut client, mut breakpoints) = (Client::connect(), Breakpoints::default());
    let mut is_configured = false;
    while let Some(request) = client.next(true).flatten() {
        let answer = match request.command.as_str() {
            "initialize" => {
                client.initialize(&request, capabilities());
                continue;
            }
            "launch" => match debug(&mut client, &mut breakpoints, &request, is_configured) {
                Ok(()) => return,
                Err(message) => Err(message),
            },
            "setBreakpoints" => breakpoints.set_before_launch(&mut client, &request),
            "setExceptionBreakpoints" => breakpoints.set_faults(&request),
            "configurationDone" => {
                is_configured = true;
                Ok(Json::Null)
            }
            "threads" => Ok(json!({ "threads": [] })),
            "disconnect" | "terminate" => return client.respond(&request, Ok(Json::Null)),
            other => Err(format!("`{other}` needs a program; send `launch` first")),
        };
        client.respond(&request, answer);
    }
}

/// It fails only if the program cannot start.
fn debug(
    client: &mut Client,
    breakpoints: &mut Breakpoints,
    request: &Message,
    is_configured: bool,
) -> Result<(), String> {
    let launch = Launch::read(request)?;
    let program = Program::load(&launch.program)?;
    let stepper = launch.start(&program)?;
    client.note_spelling(&launch.program, &program.project);
    client.respond(request, Ok(Json::Null));
    breakpoints.draws = stepper.pixel.is_some();
    breakpoints.bind_all(client, &program);
    Session::new(client, breakpoints, &program, stepper, launch.stop_on_entry).serve(is_configured);
    Ok(())
}

fn capabilities() -> Json {
    let filter = |rule: &typeshade_diagnostics::Rule| json!({ "filter": rule.name(), "label": rule.name(), "description": rule.summary(), "default": true });
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": Json::from_iter(breakpoints::FAULTS.iter().map(filter)),
    })
}
