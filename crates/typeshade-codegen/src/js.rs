//! What a host imports: an ES module for the bundler, and a view of its types for `tsc`.
//!
//! The module holds the plans as data, and the functions as written for the CPU tier. There a vector is an array and
//! a matrix an array of columns, and neither is ever changed, so they are shared freely. Structs and arrays are
//! changed in place, and copied where the IR copies. Every name that the compiler makes up has a `$`, and no other has.

mod classes;
mod data;
mod exports;
mod expr;
mod face;
mod helpers;
mod interleave;
mod math;
mod number;
mod place;
mod plain_loops;
mod reductions;
mod stmt;
mod text;
mod view;

use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{Effects, Special};
use typeshade_ir::{FunctionId, GlobalId, GlobalKind, Module, Node, OrderedMap, OrderedSet};
pub use view::{Declarations, View, view};

use self::classes::Classes;
use self::exports::Exports;
use self::face::{Face, faces};
use self::stmt::Scope;
use crate::names::{Language, Names};
use crate::plan::{PlanOptions, compile_functions};
use crate::writer::Writer;
use crate::{Fp64Flavor, Mapping, mark};

const JAVASCRIPT: Language<'static> = Language {
    is_letter: |c| c == '_' || c.is_alphanumeric(),
    is_reserved: text::is_reserved,
    is_predeclared: &|name| {
        matches!(name, "Array" | "Infinity" | "Math" | "NaN" | "Number" | "Object" | "console" | "f32" | "undefined")
    },
    methods: &[],
};

pub struct Script {
    pub text: String,
    /// Of each function and statement of the CPU tier, in the order of their starts.
    pub mappings: Vec<Mapping>,
}

/// The module of a program with no errors. `source` is the name of its root file.
pub fn module(analysis: &Analysis, source: &str, records_console: bool) -> Script {
    let faces = faces(analysis);
    let planned = || faces.iter().filter_map(|(export, face)| Some((export.name.clone(), face.planned()?)));
    let compile = |fp64_flavor| {
        let has_webgl2 = fp64_flavor == Fp64Flavor::Float;
        let options = PlanOptions { fp64_flavor, fuses: true, has_webgl2, keeps_results: true, records_console };
        compile_functions(analysis, planned(), options)
    };
    let mut float = compile(Fp64Flavor::Float);
    interleave::kernels(analysis, &mut float.host);
    let classes = Classes::of(&analysis.module);
    float.plans.iter_mut().for_each(|(_, plan)| classes.mark_parameters(plan));
    let has_f64 = planned().any(|(_, id)| analysis.effects[id].reaches(|it| it == Special::F64).is_some());
    let integer = has_f64.then(|| compile(Fp64Flavor::Integer));

    let effects = Effects::of(&float.host);
    let mut printer = Printer::new(analysis, &float.host, &effects);
    let mut exports = Exports::new(&float, integer.as_ref());
    // A class comes after its base, and before the constants that are its instances.
    let mut ordered: Vec<_> = faces.iter().enumerate().collect();
    ordered.sort_by_key(|(_, (_, face))| if let Face::Class(it) = face { it.class.bases.len() } else { usize::MAX });
    for (position, (export, face)) in ordered {
        exports.add(&mut printer, position, export, face);
    }

    printer.out.comment(&mark::notice_from(source));
    printer.out.line(r#"import * as $ from "typeshade/internal";"#);
    printer.out.gap();
    printer.out.line(format_args!(
        "$.requireVersion({}, {});",
        text::quote(env!("CARGO_PKG_VERSION")),
        text::quote(source)
    ));
    printer.out.gap();
    printer.out.line("const f32 = Math.fround;");
    printer.out.gap();
    printer.globals();
    let needed = effects.reachable(exports.called.iter().copied());
    for &id in float.host.functions.keys().filter(|id| needed.contains(*id)) {
        printer.function(id);
    }
    printer.out.gap();
    let helpers: String = printer.helpers.values().map(|helper| format!("\n{helper}")).collect();
    exports.add_manifest(analysis, &faces);
    let (code, mappings) = printer.out.finish();
    Script { text: format!("{code}\n{}{helpers}", exports.finish()), mappings }
}

struct Printer<'a> {
    analysis: &'a Analysis,
    /// With the host functions of the plans.
    module: &'a Module,
    effects: &'a Effects,
    names: Names<'static>,
    out: Writer,
    /// The functions that the code so far needs, by name.
    helpers: OrderedMap<String, String>,
    scope: Scope,
}

impl<'a> Printer<'a> {
    fn new(analysis: &'a Analysis, module: &'a Module, effects: &'a Effects) -> Self {
        let (out, helpers, scope) = Default::default();
        Self { analysis, module, effects, names: Names::of(module, JAVASCRIPT), out, helpers, scope }
    }

    /// Calls run one at a time, so each sets the variables that it reaches.
    fn globals(&mut self) {
        for (&id, global) in &self.module.globals {
            let name = self.names.global(id).clone();
            match &global.kind {
                GlobalKind::Constant(value) if self.is_fixed(id) => {
                    let value = self.value(value);
                    self.emit(format!("const {name} = {value};"));
                }
                _ => self.out.line(format_args!("let {name};")),
            }
        }
    }

    /// Whether it is a constant that no override decides.
    fn is_fixed(&self, id: GlobalId) -> bool {
        self.with_initializers([id]).iter().all(|&id| matches!(self.module[id].kind, GlobalKind::Constant(_)))
    }

    /// `globals`, and those that their initializers read.
    fn with_initializers(&self, globals: impl IntoIterator<Item = GlobalId>) -> OrderedSet<GlobalId> {
        let mut found: OrderedSet<GlobalId> = globals.into_iter().collect();
        let mut next = 0;
        while let Some(&id) = found.get_index(next) {
            if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &self.module[id].kind {
                init.walk(&mut |node| {
                    if let Node::Expr(typeshade_ir::Expr { kind: typeshade_ir::ExprKind::Global(read), .. }) = node {
                        found.insert(*read);
                    }
                });
            }
            next += 1;
        }
        found
    }

    fn globals_of(&self, function: FunctionId) -> OrderedSet<GlobalId> {
        self.with_initializers(self.effects[function].globals.iter().map(|used| used.id))
    }

    /// Writes code that may have several lines.
    fn emit(&mut self, code: impl AsRef<str>) {
        code.as_ref().split('\n').for_each(|line| self.out.line(line));
    }

    /// `{ … }` around what `write` writes.
    fn braced(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.out);
        self.out.open("");
        write(self);
        self.out.close();
        std::mem::replace(&mut self.out, outer).finish().0.trim_end().to_owned()
    }
}
