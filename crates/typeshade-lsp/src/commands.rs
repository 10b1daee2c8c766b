//! The commands of `workspace/executeCommand`.

mod build;
pub mod fix;
pub mod job;
mod render;
mod run;
mod show;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Url};

use crate::server::Server;
use crate::uri::file_path;
use crate::view::View;
use crate::worker::failure;

pub const BUILD: &str = "typeshade.build";
pub const FIX: &str = "typeshade.fix";
/// Only a client has it, and says so in its capabilities.
pub const DEBUG: &str = "typeshade.debug";
pub const RENDER: &str = "typeshade.render";
pub const RUN: &str = "typeshade.run";
pub const SHOW_CODE: &str = "typeshade.showCode";
pub const SHOW_TIERS: &str = "typeshade.showTiers";
pub const ALL: [&str; 6] = [BUILD, FIX, RENDER, RUN, SHOW_CODE, SHOW_TIERS];

pub async fn execute(server: &Server, params: ExecuteCommandParams) -> Result<Json> {
    let token = params.work_done_progress_params.work_done_token.clone();
    match params.command.as_str() {
        BUILD => build::build(server, argument(params)?, token).await,
        FIX => fix::apply(server, argument(params)?).await,
        RENDER => render::render(server, argument(params)?, token).await,
        RUN => run::run(server, argument(params)?, token).await,
        SHOW_CODE => show::code(server, argument(params)?).await,
        SHOW_TIERS => show::tiers(server, argument(params)?).await,
        other => Err(Error::invalid_params(format!("unknown command `{other}`; the commands are {}", ALL.join(", ")))),
    }
}

fn argument<T: DeserializeOwned>(params: ExecuteCommandParams) -> Result<T> {
    serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default())
        .map_err(|error| Error::invalid_params(format!("the argument of `{}`: {error}", params.command)))
}

/// The path and the text of each open shader, for work that loads a project of its own.
fn open_texts(view: &View<'_>) -> Vec<(PathBuf, String)> {
    let shaders = view.state.documents.values().filter_map(|document| Some((&document.path, document.file?)));
    shaders.map(|(path, file)| (path.clone(), view.snapshot.text(file).to_owned())).collect()
}

/// The canonical path of a document, open or not.
fn path_of(view: &View<'_>, uri: &Url) -> Result<PathBuf> {
    let open = view.shader(uri).map(|shader| shader.document.path.clone());
    open.or_else(|| Some(view.state.project.canonical_path(&file_path(uri)?))).ok_or_else(|| no_shader(uri))
}

fn no_shader(uri: &Url) -> Error {
    failure(format!("`{uri}` is no open shader"))
}
