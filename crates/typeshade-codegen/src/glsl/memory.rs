//! How a shader reaches each memory: a buffer that [`super::words`] has turned into words.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_ir::build::generated;
use typeshade_ir::{Expr, ExprKind, Global, GlobalId, GlobalKind, Module, Type, fingerprint};

use super::printer::derived;
use super::{BindingKind, Printer};

pub(crate) type Memories = FxHashMap<GlobalId, Memory>;

/// The text that a kind needs, such as `ts_log`, is that of the program which chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// Only read.
    Texture,
    /// An iteration writes one word, and reads no other.
    Own,
    /// Only written. The pixel keeps its own word, in `ts_output`.
    Output,
    /// A write goes to the invocation's log, under the memory's number among the written ones.
    Logged(usize),
    /// As `Logged`, with `words` for each workgroup.
    Workgroup { number: usize, words: u32 },
    /// What an invocation keeps from one pass to the next.
    State,
    /// The slots of a fold, which the driver binds as `ts_slots`.
    Slots,
}

impl Memory {
    pub(super) fn declaration(self, name: &str) -> String {
        let [words, load, store] = ["words", "load", "store"].map(|word| derived(word, name));
        let texture = format!("uniform highp usampler2D {name};\n");
        let measured = format!("{texture}uniform uint {words};\n");
        let loader = |value: &str| format!("uint {load}(uint at) {{\n  return {value};\n}}\n");
        let storer = |body: &str| format!("void {store}(uint at, uint bits) {{\n  {body}\n}}\n");
        let only_if = |condition: &str, stmt: &str| storer(&format!("if ({condition}) {{\n    {stmt};\n  }}"));
        let logged = |number: usize, at: &str| {
            loader(&format!("ts_load({name}, {number}u, {at})"))
                + &only_if(&format!("at < {words}"), &format!("ts_log({number}u, {at}, bits)"))
        };
        let text = match self {
            Self::Texture => return measured,
            Self::State => return String::new(),
            Self::Slots => format!("uniform highp usampler2D ts_slots;\n{}", loader("ts_word(ts_slots, at)")),
            Self::Output => only_if("at == ts_pixel()", "ts_output = bits"),
            Self::Own => format!(
                "{measured}// An iteration writes one element, and reads no other.\n\
                 bool ts_is_written = false;\nuint ts_written = 0u;\n{}{}",
                loader(&format!("ts_is_written ? ts_written : ts_word({name}, at)")),
                storer("ts_is_written = true;\n  ts_written = bits;"),
            ),
            Self::Logged(number) => measured + &logged(number, "at"),
            Self::Workgroup { number, words: size } => {
                format!(
                    "{texture}const uint {words} = {size}u;\n{}",
                    logged(number, &format!("ts_group * {words} + at"))
                )
            }
        };
        format!("\n{text}\n")
    }

    pub(super) fn binding(self, name: &str) -> Option<BindingKind> {
        let words = derived("words", name);
        match self {
            Self::Texture | Self::Own => Some(BindingKind::Words { words, written: None }),
            Self::Logged(number) => Some(BindingKind::Words { words, written: Some(number) }),
            Self::Workgroup { number, words } => Some(BindingKind::Workgroup { words, written: number }),
            Self::Output | Self::State | Self::Slots => None,
        }
    }
}

impl Printer<'_> {
    /// The function that reads a word of `memory`, which is not [`Memory::Texture`].
    pub fn loader(&self, memory: GlobalId) -> String {
        if self.memories[&memory] == Memory::State {
            "ts_saved".to_owned()
        } else {
            derived("load", self.global_name(memory))
        }
    }

    fn memory_of(&self, whole: &Expr) -> Option<(GlobalId, Memory)> {
        let ExprKind::Global(id) = whole.kind else { return None };
        Some((id, *self.memories.get(&id)?))
    }

    /// `whole[at]`, if `whole` is a memory.
    pub(super) fn load(&mut self, whole: &Expr, at: &Expr) -> Option<String> {
        Some(match self.memory_of(whole)? {
            (_, Memory::Texture) => self.polyfill("ts_word", &[whole, at]),
            (id, _) => format!("{}({})", self.loader(id), self.text(at)),
        })
    }

    /// `target = bits`, if `target` is a word of a memory.
    pub(super) fn store(&mut self, target: &Expr, bits: &Expr) -> Option<String> {
        let ExprKind::Index(whole, at) = &target.kind else { return None };
        let storer = match self.memory_of(whole)? {
            (_, Memory::State) => "ts_save".to_owned(),
            (id, _) => derived("store", self.global_name(id)),
        };
        Some(format!("{storer}({}, {})", self.text(at), self.text(bits)))
    }
}

/// A variable that a program's own text declares, for the IR to use under that very name.
pub(crate) fn given(module: &mut Module, name: &str, ty: Type) -> Expr {
    add_variable(module, GlobalId(fingerprint(&("given", name))), name, ty)
}

pub(crate) fn is_given(id: GlobalId, name: &str) -> bool {
    id.0 == fingerprint(&("given", name))
}

pub(crate) fn add_variable(module: &mut Module, id: GlobalId, name: &str, ty: Type) -> Expr {
    let global = Global::generated(name, ty.clone(), GlobalKind::Private(None));
    module.globals.insert(id, Arc::new(global));
    generated(ExprKind::Global(id), ty)
}
