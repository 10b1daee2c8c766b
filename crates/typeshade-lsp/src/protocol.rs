//! The results of the server's own requests, which `docs/lsp.md` describes. The extension's types are made from these.

use serde::Serialize;
use serde_json::{Map, Value as Json};
use tower_lsp::lsp_types::{Location, Range};
use ts_rs::TS;
pub use typeshade_exec::run::Preview;

#[derive(Serialize, TS)]
pub struct GeneratedCode {
    pub text: String,
    pub stale: bool,
    pub mappings: Vec<Mapping>,
}

#[derive(Serialize, TS)]
pub struct Mapping {
    #[ts(type = "Range")]
    pub generated: Range,
    #[ts(type = "Location")]
    pub source: Location,
}

#[derive(Serialize, TS)]
pub struct FileTiers {
    pub stale: bool,
    pub functions: Vec<FunctionTiers>,
    /// While `portable` is on for the file: a sentence that says why.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub portable: Option<String>,
}

#[derive(Serialize, TS)]
pub struct FunctionTiers {
    pub name: String,
    #[ts(type = "'function' | 'kernel' | 'compute' | 'vertex' | 'fragment'")]
    pub kind: &'static str,
    #[ts(type = "Range")]
    pub range: Range,
    pub runnable: bool,
    #[ts(type = "Record<'webgpu' | 'webgl2' | 'cpu', { runs: true } | { runs: false; reason: string }>")]
    pub tiers: Json,
}

#[derive(Serialize, TS)]
pub struct Samples {
    #[ts(type = "Record<string, unknown>")]
    pub args: Map<String, Json>,
    #[ts(type = "Record<string, unknown>")]
    pub constants: Map<String, Json>,
    /// It changes with anything that a run of the shader reads.
    pub fingerprint: String,
}
