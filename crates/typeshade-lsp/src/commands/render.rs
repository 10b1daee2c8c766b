//! `typeshade.render`, for clients with no canvas of their own.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value as Json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{ProgressToken, Url};
use typeshade_compiler::describe_io_error;

use super::job::{self, Call, Drawing};
use super::{no_shader, show};
use crate::server::{Needs, Server};
use crate::worker::failure;

#[derive(Deserialize)]
pub struct Argument {
    uri: Url,
    size: Option<[u32; 2]>,
    show: Option<bool>,
    #[serde(flatten)]
    call: Call,
}

pub async fn render(server: &Server, argument: Argument, token: Option<ProgressToken>) -> Result<Json> {
    let Argument { uri, size, show, call } = argument;
    // An entry keeps its path, so that a viewer which watches the file follows each drawing.
    let name: String = call.export.chars().filter(|it| it.is_alphanumeric()).collect();
    let reserved = server.on_shader(uri.clone(), Needs::Nothing, move |shader| {
        let path = shader.state.scratch.reserve(&PathBuf::from(format!("{}/{name}.png", shader.file.0)));
        path.map(Some).map_err(|error| failure(format!("cannot write the picture: {}", describe_io_error(&error))))
    });
    let out = reserved.await?.ok_or_else(|| no_shader(&uri))?;
    let drawing = Drawing { size: size.unwrap_or([512, 512]), out: out.clone() };
    let outcome = job::perform(server, (uri, call, Some(drawing)), token).await?;
    if let Some(picture) = crate::uri::of_path(&out).filter(|_| show == Some(true)) {
        show::document(server, picture, "picture");
    }
    Ok(outcome)
}
