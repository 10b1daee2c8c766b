//! The entries that make a picture with no mesh and no pipeline: what a preview and `typeshade render` draw.

use typeshade_ir::{Entry, GlobalKind, IoBinding, Stage, StageIo};

use crate::analysis::Analysis;
use crate::tiers::has_one_colour;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub fragment: &'a Entry,
    /// The program's own, which reads only `vertex_index`. With `None`, a triangle covers the frame.
    pub vertex: Option<&'a Entry>,
}

fn inputs(entry: &Entry) -> impl Iterator<Item = &IoBinding> {
    entry.inputs.iter().flat_map(StageIo::bindings)
}

pub const fn location(binding: &IoBinding) -> Option<u32> {
    if let IoBinding::Location { location, .. } = *binding { Some(location) } else { None }
}

impl<'a> Scene<'a> {
    /// The error is a clause about the entry.
    pub fn of(analysis: &'a Analysis, fragment: &'a Entry) -> Result<Self, &'static str> {
        let module = &analysis.module;
        if fragment.stage != Stage::Fragment {
            return Err("it is no fragment entry");
        }
        if !has_one_colour(analysis, fragment) {
            return Err("its result is not one `vec4` at location 0");
        }
        let is_supplied = |it: &IoBinding| {
            matches!(it, IoBinding::Location { .. } | IoBinding::Builtin { name: "position" | "front_facing", .. })
        };
        if !inputs(fragment).all(is_supplied) {
            return Err("it reads a built-in value other than `position` and `front_facing`");
        }
        let wanted: Vec<u32> = inputs(fragment).filter_map(location).collect();
        let fits = |vertex: &&Entry| {
            let given = || vertex.output.iter().flat_map(StageIo::bindings).filter_map(location);
            vertex.stage == Stage::Vertex
                && inputs(vertex).all(|it| matches!(it, IoBinding::Builtin { name: "vertex_index", .. }))
                && wanted.iter().all(|&wanted| given().any(|it| it == wanted))
        };
        let vertex = module.entries.iter().find(fits);
        if !wanted.is_empty() {
            let reason = "its inputs need a `@vertex` entry that gives them, and that reads only `vertex_index`";
            return vertex.map(|vertex| Self { fragment, vertex: Some(vertex) }).ok_or(reason);
        }
        // A vertex entry that reads storage draws data, and one among more entries may belong to another.
        let reads_data = |vertex: &Entry| {
            analysis.effects[vertex.function]
                .globals
                .iter()
                .any(|it| matches!(module[it.id].kind, GlobalKind::Storage(..)))
        };
        let is_pair = module.entries.iter().filter(|it| it.stage != Stage::Compute).count() == 2;
        Ok(Self { fragment, vertex: vertex.filter(|vertex| is_pair && !reads_data(vertex)) })
    }

    /// The vertex entry first.
    pub fn entries(self) -> impl Iterator<Item = &'a Entry> {
        self.vertex.into_iter().chain([self.fragment])
    }
}
