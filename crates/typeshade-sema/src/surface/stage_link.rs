//! Joins the fragment inputs of a program to its vertex outputs, and describes its entries.

use typeshade_diagnostics::{Diagnostic, Rule};
use typeshade_ir::{self as ir, IoBinding, Stage, StageIo};

use super::attributes::INTERPOLATIONS;
use super::io::{EntryIo, Group, Slot, check_clashes, entry_io};
use super::workgroup::Extent;
use crate::lower::{function_id, global_id};
use crate::{Database, DefId, Instance};

/// Describes the entries of one program, given as the declarations with a stage decorator, and checks their IO.
pub fn entries(db: &Database, defs: &[DefId], diagnostics: &mut Vec<Diagnostic>) -> Vec<ir::Entry> {
    let all: Vec<(DefId, &EntryIo)> = defs.iter().filter_map(|&def| Some((def, entry_io(db, def)?))).collect();
    let vertex_entries: Vec<&EntryIo> = all.iter().map(|(_, io)| *io).filter(|io| io.stage == Stage::Vertex).collect();
    let mut found: Vec<Diagnostic> = Vec::new();
    let describe = |&(def, io): &(DefId, &EntryIo)| {
        found.extend(io.diagnostics.iter().cloned());
        let inputs =
            if io.stage == Stage::Fragment { &linked_inputs(io, &vertex_entries, &mut found) } else { &io.inputs };
        ir::Entry {
            function: function_id(&Instance::of(def)),
            stage: io.stage,
            workgroup_size: io.workgroup_size.map(|extent| match extent {
                Extent::Fixed(extent) => ir::Extent::Fixed(extent),
                Extent::Override(def) => ir::Extent::Override(global_id(def)),
            }),
            inputs: inputs.iter().map(stage_io).collect(),
            output: io.output.as_ref().map(stage_io),
        }
    };
    let entries = all.iter().map(describe).collect();
    // Several entries may share a struct, and with it a mistake.
    let mut reported = rustc_hash::FxHashSet::default();
    diagnostics.extend(found.into_iter().filter(|diagnostic| reported.insert(diagnostic.at)));
    entries
}

fn stage_io(group: &Group) -> StageIo {
    let binding = |Slot { attributes: it, .. }: &Slot| match it.builtin {
        Some(name) => IoBinding::Builtin { name, is_invariant: it.is_invariant },
        None => IoBinding::Location {
            location: it.location.unwrap_or_default(),
            interpolation: it.interpolation,
            blend_src: it.blend_src,
        },
    };
    match group.slots.as_slice() {
        [slot] if !group.is_struct => StageIo::Value(binding(slot)),
        slots => StageIo::Struct(slots.iter().map(binding).collect()),
    }
}

/// With several vertex entries, an input need only match an output of one of them.
fn linked_inputs(fragment: &EntryIo, vertex_entries: &[&EntryIo], diagnostics: &mut Vec<Diagnostic>) -> Vec<Group> {
    let mut inputs = fragment.inputs.clone();
    let outputs = || vertex_entries.iter().flat_map(|io| &io.output).flat_map(|group| &group.slots);
    if vertex_entries.iter().any(|io| io.output.is_none()) || outputs().any(|slot| slot.attributes.is_broken) {
        return inputs;
    }
    let outputs: Vec<&Slot> = outputs().filter(|slot| slot.is_user_io()).collect();
    for input in inputs.iter_mut().flat_map(|group| &mut group.slots).filter(|slot| slot.is_user_io()) {
        if input.attributes.location.is_none() {
            locate_by_name(input, &outputs, diagnostics);
        }
        if input.is_user_io() && !vertex_entries.is_empty() {
            check_match(input, &outputs, diagnostics);
        }
    }
    check_clashes(&mut inputs, diagnostics);
    inputs
}

fn locate_by_name(input: &mut Slot, outputs: &[&Slot], diagnostics: &mut Vec<Diagnostic>) {
    let name = input.name.clone();
    let mut namesakes = outputs.iter().filter(|output| output.name == name);
    let Some(first) = namesakes.next() else {
        let message = format!("the fragment input `{name}` has no location, and no vertex entry returns a `{name}`");
        let help = match typeshade_diagnostics::nearest_name(&name, outputs.iter().map(|output| output.name.as_str())) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("add that field to the vertex result, or write `@location(0) {name}`"),
        };
        input.refuse(diagnostics, Rule::StageLink, message).help(help);
        return;
    };
    input.attributes.location = first.attributes.location;
    if let Some(other) = namesakes.find(|other| other.attributes.location != first.attributes.location) {
        input
            .refuse(diagnostics, Rule::StageLink, format!("two vertex entries return `{name}` at different locations"))
            .label(first.at, "one is here")
            .label(other.at, "the other is here")
            .help("give both the same `@location`");
    }
}

fn check_match(input: &mut Slot, outputs: &[&Slot], diagnostics: &mut Vec<Diagnostic>) {
    let candidates = || outputs.iter().filter(|output| output.attributes.location == input.attributes.location);
    if candidates().any(|output| mismatch(input, output).is_none()) {
        return;
    }
    let location = input.attributes.location.unwrap_or_default();
    let output = candidates().min_by_key(|output| output.name != input.name).copied();
    let problem =
        output.and_then(|output| mismatch(input, output)).unwrap_or_else(|| "no vertex entry writes it".into());
    let message = format!("the fragment input `{}` reads location {location}, but {problem}", input.name);
    let error = input.refuse(diagnostics, Rule::StageLink, message);
    error.help("take the vertex entry's own result type as the parameter, or make the two agree");
    if let Some(output) = output {
        error.label(output.at, "the vertex output is here");
    }
}

fn mismatch(input: &Slot, output: &Slot) -> Option<String> {
    let interpolation = |slot: &Slot| {
        let (kind, sampling) = slot.attributes.interpolation.unwrap_or((INTERPOLATIONS[0].0, None));
        (
            kind,
            sampling
                .or_else(|| INTERPOLATIONS.iter().find(|row| row.0 == kind).map(|row| row.1[0]))
                .unwrap_or_default(),
        )
    };
    if input.name != output.name {
        Some(format!("the vertex output there is named `{}`", output.name))
    } else if input.ty != output.ty {
        Some(format!("the vertex output there has type `{}`, not `{}`", output.ty, input.ty))
    } else if interpolation(input) != interpolation(output) {
        let [given, taken] = [output, input].map(interpolation).map(|(kind, sampling)| format!("`{kind}, {sampling}`"));
        Some(format!("the vertex output there is interpolated as {given}, not {taken}"))
    } else {
        None
    }
}
