//! What this pass makes of a function, and what it reads of the functions that are strict already.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;
use typeshade_analysis::effects::{BodyFacts, EffectLookup, FunctionEffects};
use typeshade_diagnostics::Span;
use typeshade_ir::fold::Unfolded;
use typeshade_ir::value::Value;
use typeshade_ir::{Definitions, Function, FunctionId, Global, GlobalId, Param, Passing};

use super::summary::{Sequence, Summary};

/// The strict functions that one may call, with their effects, and the globals.
pub trait Callees: Definitions + EffectLookup {
    fn callee(&self, id: FunctionId) -> Option<&Callee>;

    /// Who reads this depends on the whole body, and not only on what callers usually see.
    fn strict(&self, id: FunctionId) -> &Strict;

    /// The result of [`super::summary`].
    fn summary(&self, id: FunctionId) -> &Summary;

    /// The result of [`super::sequences`].
    fn sequences(&self, id: FunctionId) -> &[Sequence];
}

/// All that this pass makes of one function.
#[derive(PartialEq)]
pub struct Strict {
    pub function: Arc<Function>,
    pub effects: FunctionEffects,
    pub body: BodyFacts,
    pub second_names: Vec<typeshade_ir::SecondName>,
    /// For a copy that one caller's arguments called for, the function as it was written.
    pub variant_of: Option<FunctionId>,
    pub(super) lowered: Arc<Function>,
    /// The form that a summary reads, when the strict one has lost its real copies.
    pub(super) with_copies: Option<Function>,
    pub(super) call: CallEffects,
}

/// The position of a parameter, and a path of its fields.
pub(super) type ReturnedPlace = (usize, SmallVec<[u32; 2]>);

/// What a call may do to objects.
#[derive(Clone, Default, PartialEq)]
pub(super) struct CallEffects {
    /// What every `return` gives.
    pub returned_place: Option<ReturnedPlace>,
    /// The reference parameters that it assigns whole.
    pub assigned_params: SmallVec<[usize; 2]>,
    /// Whether it may put another object into a place that outlives it.
    pub replaces: bool,
    /// Whether it may leave an object with two holders.
    pub leaves_shares: bool,
    /// Where making the function strict has given it on the way.
    pub summary: Option<Box<Summary>>,
}

/// What the callers of a function need to know. Most edits of its body leave this equal.
#[derive(PartialEq)]
pub struct Callee {
    /// The function as it was lowered, without its body.
    pub heading: Function,
    pub effects: FunctionEffects,
    pub(super) strict_params: Vec<Param>,
    pub(super) call: CallEffects,
}

impl Callee {
    pub fn of(strict: &Strict) -> Self {
        let Function { name, display_name, kind, params, result, locals, origin, .. } = &*strict.lowered;
        let local_count = params.iter().map(|param| param.local.0 as usize + 1).max().unwrap_or(0);
        let heading = Function {
            name: name.clone(),
            display_name: display_name.clone(),
            kind: *kind,
            params: params.clone(),
            result: result.clone(),
            locals: locals[..local_count].to_vec(),
            body: Vec::new(),
            origin: *origin,
            extent: Span::default(),
            has_errors: false,
        };
        let strict_params = strict.function.params.clone();
        Self { heading, effects: strict.effects.clone(), strict_params, call: strict.call.clone() }
    }

    pub(super) fn passing(&self, position: usize) -> Passing {
        self.heading.params.get(position).map_or(Passing::Value, |param| param.passing)
    }
}

/// The functions that one run of the pass has made, in front of those that were strict before.
pub struct Made<'a> {
    outer: &'a dyn Callees,
    /// Mostly one.
    functions: Vec<MadeFunction>,
}

pub(super) struct MadeFunction {
    id: FunctionId,
    strict: Strict,
    callee: OnceCell<Callee>,
    pub summary: OnceCell<Summary>,
    pub sequences: OnceCell<Vec<Sequence>>,
}

impl<'a> Made<'a> {
    pub(super) const fn over(outer: &'a dyn Callees) -> Self {
        Self { outer, functions: Vec::new() }
    }

    pub(super) const fn outer(&self) -> &'a dyn Callees {
        self.outer
    }

    pub(super) fn add(&mut self, id: FunctionId, strict: Strict) {
        let (callee, summary, sequences) = Default::default();
        self.functions.push(MadeFunction { id, strict, callee, summary, sequences });
    }

    pub(super) fn find(&self, id: FunctionId) -> Option<&MadeFunction> {
        self.functions.iter().find(|function| function.id == id)
    }

    pub fn has(&self, id: FunctionId) -> bool {
        self.find(id).is_some()
    }

    /// Callees first.
    pub fn ids(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.iter().map(|function| function.id)
    }

    pub fn into_functions(self) -> Vec<(FunctionId, Strict)> {
        self.functions.into_iter().map(|function| (function.id, function.strict)).collect()
    }

    pub(super) fn callee(&self, id: FunctionId) -> Option<&Callee> {
        match self.find(id) {
            Some(made) => Some(made.callee.get_or_init(|| Callee::of(&made.strict))),
            None => self.outer.callee(id),
        }
    }

    pub(super) fn strict(&self, id: FunctionId) -> &Strict {
        self.find(id).map_or_else(|| self.outer.strict(id), |made| &made.strict)
    }
}

impl Definitions for Made<'_> {
    fn function(&self, id: FunctionId) -> Option<&Function> {
        self.find(id).map(|made| &*made.strict.function).or_else(|| self.outer.function(id))
    }

    fn global(&self, id: GlobalId) -> Option<&Global> {
        self.outer.global(id)
    }

    fn global_order(&self, a: GlobalId, b: GlobalId) -> Ordering {
        self.outer.global_order(a, b)
    }

    fn known_value(&self, id: GlobalId) -> Option<Result<Value, Unfolded>> {
        self.outer.known_value(id)
    }
}

impl EffectLookup for Made<'_> {
    fn get(&self, id: FunctionId) -> Option<&FunctionEffects> {
        self.find(id).map(|made| &made.strict.effects).or_else(|| self.outer.get(id))
    }

    fn body(&self, id: FunctionId) -> &BodyFacts {
        self.find(id).map_or_else(|| self.outer.body(id), |made| &made.strict.body)
    }
}
