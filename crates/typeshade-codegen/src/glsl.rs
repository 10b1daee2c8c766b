//! The GLSL ES 3.00 printer, for WebGL2.
//!
//! [`shader`] prints a vertex or a fragment entry. [`crate::webgl2`] prints the passes of kernel functions and compute
//! entries with the same parts.

mod builtin;
mod expr;
mod files;
pub(crate) mod memory;
mod printer;
mod stage;
mod stmt;
mod types;
pub(crate) mod words;

use rustc_hash::FxHashMap;
use serde::Serialize;
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_analysis::capabilities::{MAX_NESTING, nesting};
use typeshade_ir::build;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    Expr, Function, FunctionId, Global, GlobalId, GlobalKind, Literal, LocalKind, Loop, Module, Passing, Root, Slot,
    StmtKind, Type,
};

pub use self::files::{File, files};
use self::memory::{Memories, Memory};
pub(crate) use self::printer::Printer;
use self::words::Region;
use crate::legalize::{console, constants, doubles, floats, flow, initializers, order, prune, references};
use crate::{Fp64Flavor, Mapping, tree};

/// The size of a uniform block that every device takes.
const MAX_BLOCK_BYTES: u64 = 16_384;

/// The text of one stage, and what its host must supply.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Shader {
    pub source: String,
    /// In the order of their starts.
    #[serde(skip)]
    pub mappings: Vec<Mapping>,
    pub bindings: Vec<Binding>,
    pub overrides: Vec<Override>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Binding {
    #[serde(skip)]
    pub global: GlobalId,
    /// As in the text.
    pub name: SmolStr,
    /// In a plan: the position of its resource among those of the dispatch.
    #[ts(optional)]
    pub resource: Option<usize>,
    #[serde(flatten)]
    pub kind: BindingKind,
}

/// `written` is a memory's number in the logs of [`crate::webgl2::Invocations`].
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum BindingKind {
    Block {
        block: String,
    },
    /// An `R32UI` texture with 2048 words to a row. The uniform named by `words` takes their number.
    Words {
        words: String,
        #[ts(optional)]
        written: Option<usize>,
    },
    /// The same kind of texture, with `words` zeros for each workgroup. It is no resource.
    Workgroup {
        words: u32,
        written: usize,
    },
    Texture,
    /// It is not in the text: these textures take its settings.
    Sampler {
        textures: Vec<SmolStr>,
    },
}

/// A host sets an override by defining its macro, after the first line.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Override {
    pub name: SmolStr,
    pub r#macro: SmolStr,
}

/// The shader of a vertex or a fragment entry of a strict module with no errors. It must have a GLSL form.
pub fn shader(module: &Module, entry: FunctionId, flavor: Fp64Flavor) -> Shader {
    let mut module = legalize(module, &[entry], flavor);
    let memories = lower_read_only(&mut module);
    let entry = module.entry(entry).expect("the function is an entry");
    let mut printer = Printer::new(&module, &memories);
    printer.declarations();
    printer.render_main(entry);
    printer.finish(&format!("The {} entry `{}`.", entry.stage.name(), module[entry.function].display_name))
}

/// Plain functions and what they reach, with no `main`.
fn library(module: &Module, functions: &[FunctionId], flavor: Fp64Flavor) -> Shader {
    let mut module = legalize(module, functions, flavor);
    let memories = lower_read_only(&mut module);
    let mut printer = Printer::new(&module, &memories);
    printer.declarations();
    printer.start_function();
    printer.finish("Functions for a shader of your own, which adds `main`.")
}

/// What `roots` reach, with nothing left that GLSL lacks but buffers.
pub(crate) fn legalize(module: &Module, roots: &[FunctionId], flavor: Fp64Flavor) -> Module {
    let mut module = prune::reached_from(module, roots.iter().copied());
    console::Recording::default().apply(&mut module);
    initializers::defer(&mut module);
    constants::settle(&mut module);
    order::sequence(&mut module);
    // `inout` copies in and out, which is a reference only where the callee has no other way to the place.
    references::substitute(&mut module, &|passing, argument| {
        let is_handle = matches!(argument.ty, Type::Texture(_) | Type::Sampler { .. });
        (passing == Passing::Value && !is_handle) || !matches!(argument.root(), Some(Root::Global(_)))
    });
    floats::write_out(&mut module);
    doubles::lower(&mut module, flavor, Slot::default());
    flow::tidy(&mut module);
    module
}

/// Whether a buffer needs a texture. std140 lays out a uniform as the dialect does, but for two-row matrices,
/// and a block counts as one more struct.
pub(crate) fn is_memory(global: &Global) -> bool {
    match global.kind {
        GlobalKind::Uniform(_) => {
            global.ty.contains(&|ty| matches!(ty, Type::Matrix { rows: 2, .. }))
                || nesting(&global.ty) >= MAX_NESTING
                || layout::size(&global.ty, Space::Uniform) > MAX_BLOCK_BYTES
        }
        _ => matches!(global.kind, GlobalKind::Storage(..)),
    }
}

/// A region for each buffer that needs a texture, which is then a memory of its own.
pub(crate) fn buffer_regions(module: &Module) -> FxHashMap<GlobalId, Region> {
    let space =
        |global: &Global| if matches!(global.kind, GlobalKind::Uniform(_)) { Space::Uniform } else { Space::Storage };
    let buffers = module.globals.iter().filter(|(_, global)| is_memory(global));
    buffers.map(|(&memory, global)| (memory, Region { memory, offset: 0, space: space(global) })).collect()
}

/// Turns each buffer into words that are only read. The module is then ready to print.
pub(crate) fn lower_read_only(module: &mut Module) -> Memories {
    let regions = buffer_regions(module);
    words::lower(module, &regions);
    simplify_updates(module);
    regions.into_keys().map(|memory| (memory, Memory::Texture)).collect()
}

/// The update of a `for` in GLSL is an expression.
pub(crate) fn simplify_updates(module: &mut Module) {
    tree::each_body(module, |function, body| {
        tree::expand(body, &mut |mut stmt, out| {
            if let StmtKind::Loop(looped) = &mut stmt.kind
                && !looped.update.iter().all(|it| matches!(it.kind, StmtKind::Assign { .. } | StmtKind::Evaluate(_)))
            {
                open_update(function, looped);
            }
            out.push(stmt);
        });
    });
}

/// Moves the update, and so the condition, to the top of the body, where a `continue` still reaches them.
pub(crate) fn open_update(function: &mut Function, looped: &mut Loop) {
    let flag = |value| Expr::literal(Literal::Bool(value), looped.header);
    let has_run = build::hold(function, "has_run", LocalKind::Let, flag(false), &mut looped.init);
    let head = [build::when(has_run.clone(), std::mem::take(&mut looped.update)), build::assign(has_run, flag(true))];
    looped.body.splice(0..0, head.into_iter().chain(looped.condition.take().map(build::break_unless)));
}
