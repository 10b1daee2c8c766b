//! `typeshade.fix`, for a client whose code actions can only be commands.
//!
//! The command names a fix and holds no edit, since the text may change before the user chooses it.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeAction, Command, Range, Url};

use super::{FIX, no_shader};
use crate::features::editing;
use crate::server::{Needs, Server};
use crate::worker::{failure, internal_error};

#[derive(Serialize, Deserialize)]
pub struct Argument {
    uri: Url,
    title: String,
    /// Of the finding. The fix of all findings has none.
    range: Option<Range>,
}

pub fn command(uri: &Url, action: CodeAction) -> Command {
    let argument = Argument { uri: uri.clone(), title: action.title.clone(), range: finding_range(&action) };
    Command::new(action.title, FIX.to_owned(), Some(vec![json!(argument)]))
}

pub async fn apply(server: &Server, Argument { uri, title, range }: Argument) -> Result<Json> {
    let edit = server.on_shader(uri.clone(), Needs::Workspace, move |shader| {
        let actions = match range {
            Some(range) => editing::quick_fixes(shader, range),
            None => Vec::from_iter(editing::fix_all(shader)),
        };
        let chosen = actions.into_iter().find(|action| action.title == title && finding_range(action) == range);
        Ok(chosen.ok_or_else(|| failure("the text has changed, and this fix no longer applies"))?.edit)
    });
    let edit = edit.await?.ok_or_else(|| no_shader(&uri))?;
    let client = server.client.clone();
    // tower-lsp panics on the reply to a request whose sender was cancelled, so the sender is a task of its own.
    let reply = tokio::spawn(async move { client.apply_edit(edit).await }).await.map_err(|_| internal_error())??;
    if reply.applied {
        return Ok(Json::Null);
    }
    Err(failure(reply.failure_reason.unwrap_or_else(|| "the editor did not apply the fix".to_owned())))
}

fn finding_range(action: &CodeAction) -> Option<Range> {
    Some(action.diagnostics.as_ref()?.first()?.range)
}
