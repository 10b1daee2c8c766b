//! The WGSL back end: the shared passes of [`crate::legalize`], those that only WGSL needs, and the printer.

mod buffers;
mod builtins;
mod expression;
mod lanes;
mod print;
mod stage_io;
mod tails;
mod variables;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_ir::{Expr, ExprKind, Module, Passing, Slot, StructType};

use crate::legalize::console::Recording;
use crate::legalize::{constants, doubles, floats, flow, initializers, next_slot, order, prune, references};
use crate::{Options, Shader};

/// What stands before each field of the structs that have attributes.
type Attributes = FxHashMap<Arc<StructType>, Vec<String>>;

/// The WGSL of a strict module with no errors.
pub fn emit(whole: &Module, options: &Options) -> Shader {
    let recording = if options.records_console { Recording::of(whole) } else { Recording::default() };
    let is_vertex = |entry: &typeshade_ir::Entry| entry.stage == typeshade_ir::Stage::Vertex;
    // The other stage of a pipeline may record, where this one does not.
    let may_record = recording.slot.is_some() || (options.records_console && whole.entries.iter().any(is_vertex));
    let free = next_slot(whole);
    let guard_slot = Slot { binding: free.binding.saturating_add(may_record.into()), ..free };
    let mut module = prune::prune(whole, options.scope);
    recording.apply(&mut module);
    initializers::defer(&mut module);
    constants::settle(&mut module);
    builtins::write_out(&mut module);
    order::sequence(&mut module);
    references::substitute(&mut module, &can_pass);
    floats::write_out(&mut module);
    if options.has_padded_tails {
        tails::discount_padding(&mut module);
    }
    doubles::lower(&mut module, options.fp64_flavor, guard_slot);
    lanes::store_whole_vectors(&mut module);
    variables::split_swizzle_stores(&mut module);
    let mut attributes = buffers::lay_out(&mut module);
    variables::make_writable(&mut module);
    stage_io::attach(&mut module, &mut attributes);
    flow::tidy(&mut module);
    Shader { console_calls: recording.calls, ..print::print(&module, &attributes, options) }
}

/// Only a pointer to a whole local is one that every WGSL compiler takes, and naga stores only to a global texture.
fn can_pass(passing: Passing, argument: &Expr) -> bool {
    match passing {
        Passing::Value => !references::is_storage_texture(&argument.ty),
        _ => matches!(argument.kind, ExprKind::Local(_)),
    }
}
