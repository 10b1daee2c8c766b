//! The proof that the loops of a kernel function are free of dependences.
//!
//! It reads the form of the code, with no solver and no value ranges. `shape` sorts the top-level statements. For each
//! candidate loop, `accesses` lists what the body does to outer variables, `index` normalizes the indexes, and `judge`
//! applies the rules. Only a refused loop pays for `explain`, `witness` and `fixes`. Last, `gpu_form` finds what keeps
//! a proved function on the CPU.

mod accesses;
mod explain;
mod facts;
mod fixes;
mod gpu_form;
mod in_place;
mod index;
mod judge;
mod pushed_length;
mod shape;
mod text;
mod witness;

use std::sync::Arc;

pub use facts::*;
pub use in_place::in_place_pairs;
pub use pushed_length::tells_length;
use smallvec::{SmallVec, smallvec};
use typeshade_diagnostics::{Diagnostic, Rule, SourceText, Span};
use typeshade_ir::{
    Definitions, Expr, ExprKind, Function, FunctionId, FunctionKind, LocalId, LocalKind, Loop, OrderedMap, Root,
    StmtKind, Type,
};

use crate::counted::{Counted, Uncounted};
use crate::effects::{EffectLookup, WriteCounts};
use crate::survey::Traits;

/// The facts of each kernel function that has no error.
pub type Kernels = OrderedMap<FunctionId, Arc<Kernel>>;

/// Proves a strict kernel function, and reports TS8070, TS8077 and `no-gpu-form`. Neither it nor a function that it
/// calls may have an error.
pub fn prove(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    source: &dyn SourceText,
    id: FunctionId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Kernel> {
    let body = effects.body(id);
    let context = &Context::new(module, effects, source, &module[id], body.traits, &body.write_counts);
    let reported = diagnostics.len();
    let mut kernel = shape::prove(context, diagnostics);
    if let Some(error) = workgroup_error(context, &kernel) {
        diagnostics.truncate(reported);
        diagnostics.push(error);
        return None;
    }
    if kernel.obstacle.is_none() {
        kernel.obstacle = gpu_form::obstacle(context, &context.effects[id], &kernel, diagnostics);
    }
    Some(kernel)
}

fn workgroup_error(context: &Context<'_>, kernel: &Kernel) -> Option<Diagnostic> {
    let FunctionKind::Kernel { workgroup_size: Some((_, decorator)) } = context.function.kind else { return None };
    let (looped, reduction) = kernel.loops.iter().find_map(|it| Some((it, it.proof()?.reductions.first()?)))?;
    let message = format!("`{}` cannot set its workgroup size, because it reduces", context.function.display_name);
    let mut error = Diagnostic::new(Rule::WorkgroupReduces, decorator, message);
    error.label(looped.header, format!("this loop reduces {}", context.variable(reduction.variable))).help(
        "remove the decorator: a reduction always runs in workgroups of 256, which fixes the order of its result",
    );
    Some(error)
}

/// One kernel function, with what every part of the proof asks about it.
struct Context<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    source: &'a dyn SourceText,
    function: &'a Function,
    traits: Traits,
    write_counts: &'a WriteCounts,
    /// For each `const` that nothing writes into, its initializer.
    initializers: SmallVec<[Option<&'a Expr>; 16]>,
}

impl<'a> Context<'a> {
    fn new(
        module: &'a dyn Definitions,
        effects: &'a dyn EffectLookup,
        source: &'a dyn SourceText,
        function: &'a Function,
        traits: Traits,
        write_counts: &'a WriteCounts,
    ) -> Self {
        let mut initializers = smallvec![None; function.locals.len()];
        traits.each_stmt(function, &mut |stmt| {
            if let StmtKind::Let { local, init } = &stmt.kind
                && function[*local].kind == LocalKind::Const
                && write_counts.of(*local) == 0
            {
                initializers[local.0 as usize] = init.as_ref();
            }
        });
        Self { module, effects, source, function, traits, write_counts, initializers }
    }

    /// Whether anything but its declaration writes it.
    fn is_written(&self, local: LocalId) -> bool {
        self.write_counts.of(local) > 0
    }

    fn counted(&self, looped: &'a Loop) -> Result<Counted<'a>, Uncounted> {
        crate::counted::counted(self.module, self.effects, self.function, self.write_counts, looped)
    }

    fn initializer(&self, local: LocalId) -> Option<&'a Expr> {
        self.initializers[local.0 as usize]
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        crate::counted::constant_with(self.module, expr, &|local| self.initializer(local))
    }

    fn resource(&self, local: LocalId) -> Option<Resource> {
        match &self.function[local].ty {
            ty if ty.is_runtime_array() => Some(Resource::Array),
            Type::Collection(_) => Some(Resource::Collection),
            Type::Texture(_) => Some(Resource::Texture),
            _ => None,
        }
    }

    fn name(&self, local: LocalId) -> &'a str {
        &self.function[local].name
    }

    fn root_name(&self, root: Root) -> &'a str {
        match root {
            Root::Local(local) => self.name(local),
            Root::Global(id) => self.module.global(id).map_or("", |global| &global.display_name),
        }
    }

    fn variable(&self, local: LocalId) -> String {
        variable_phrase(self.function, local)
    }

    fn quote(&self, span: Span) -> String {
        quote(self.source, span)
    }
}

/// The author's text in backticks, on one line, and cut when it is long.
pub(crate) fn quote(source: &dyn SourceText, span: Span) -> String {
    const LIMIT: usize = 60;
    let words: Vec<&str> = source.text(span).trim_end_matches(';').split_whitespace().collect();
    let mut text = words.join(" ").replace('`', "'");
    if let Some((end, _)) = text.char_indices().nth(LIMIT) {
        text.replace_range(end.., "…");
    }
    format!("`{text}`")
}

/// A kernel function's parameter that is passed by reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Resource {
    Array,
    Collection,
    Texture,
}

/// How a message names a variable. The only made-up ones that a loop writes hold the result of a method.
pub(crate) fn variable_phrase(function: &Function, local: LocalId) -> String {
    let local = &function[local];
    if local.is_hidden { "the method's result".to_owned() } else { format!("`{}`", local.name) }
}

pub(crate) fn contains(outer: Span, inner: Span) -> bool {
    outer.anchor == inner.anchor && outer.range.contains(inner.range)
}

/// Whether two expressions are the same code, wherever they stand.
pub fn is_same(left: &Expr, right: &Expr) -> bool {
    use ExprKind::*;
    let all = |left: &[Expr], right: &[Expr]| {
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
    };
    left.ty == right.ty
        && match (&left.kind, &right.kind) {
            (Literal(a), Literal(b)) => a == b,
            (Local(a), Local(b)) => a == b,
            (Global(a), Global(b)) => a == b,
            (Field(a, i), Field(b, j)) => i == j && is_same(a, b),
            (Swizzle(a, i), Swizzle(b, j)) => i == j && is_same(a, b),
            (Index(a, i), Index(b, j)) => is_same(a, b) && is_same(i, j),
            (Unary(f, a), Unary(g, b)) => f == g && is_same(a, b),
            (Binary(f, a, i), Binary(g, b, j)) => f == g && is_same(a, b) && is_same(i, j),
            (Conditional(a, i, x), Conditional(b, j, y)) => is_same(a, b) && is_same(i, j) && is_same(x, y),
            (Convert(a), Convert(b)) => is_same(a, b),
            (Construct(a), Construct(b)) => all(a, b),
            (Call(f, a), Call(g, b)) => f == g && all(a, b),
            (Builtin(f, a), Builtin(g, b)) => f == g && all(a, b),
            _ => false,
        }
}
