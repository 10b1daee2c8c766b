//! What a module says of its entries, for the pipelines that a host or the runtime makes of them.

use std::fmt::Write;

use serde_json::json;
use typeshade_analysis::Analysis;
use typeshade_ir::{Export, FunctionId, Module, Stage};

use super::Exports;
use crate::Options;
use crate::js::classes::local_name;
use crate::js::data::literal;
use crate::js::face::{Face, manifest_entries};
use crate::js::text::{Js, quote};
use crate::legalize::prune::reached_from;
use crate::reflect::located;

/// The member `io` of a vertex or a fragment entry: its inputs and outputs that have a location.
pub fn interface(module: &Module, id: FunctionId) -> Option<String> {
    let entry = module.entry(id).filter(|entry| entry.stage != Stage::Compute)?;
    let [inputs, outputs] = located(module, entry).map(|values| {
        let described =
            values.iter().map(|it| json!({ "name": it.name, "location": it.location, "layout": it.layout() }));
        described.collect::<Vec<_>>()
    });
    Some(format!("io: {}", literal(&json!({ "inputs": inputs, "outputs": outputs }), 1)))
}

impl Exports<'_> {
    /// The default export, which a bundler drops unless it is imported.
    pub fn add_manifest(&mut self, analysis: &Analysis, faces: &[(&Export, Face<'_>)]) {
        let entries = manifest_entries(faces);
        if entries.is_empty() {
            return;
        }
        let module = reached_from(&analysis.module, entries.iter().map(|&(_, id)| id));
        let wgsl = crate::wgsl::emit(&module, &Options::default()).text;
        let names = Js::list(entries.iter().map(|&(position, _)| local_name(position, faces[position].0)));
        _ = writeln!(self.text, "export default /* @__PURE__ */ $.manifest({names}, {});", quote(&wgsl));
    }
}
