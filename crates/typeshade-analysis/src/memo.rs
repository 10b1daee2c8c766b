//! What one analysis of a program leaves for the next, so that an edit costs only the functions that it reaches.
//!
//! A pass over one function reads that function, those that it calls, the globals, and the text that it quotes. While
//! all of these stay the same, its result and its findings are used again.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Diagnostic, SourceText, Span};
use typeshade_ir::{Function, FunctionId, Global, GlobalId, Module, OrderedMap};

use crate::Options;
use crate::kernel::Kernel;
use crate::objects::Strict;
use crate::survey::Survey;

/// Give the same one to each analysis of a root file.
#[derive(Default)]
pub struct Memo {
    options: Options,
    globals: OrderedMap<GlobalId, Arc<Global>>,
    records: FxHashMap<FunctionId, Record>,
}

struct Record {
    lowered: Arc<Function>,
    survey: Survey,
    steps: Steps,
}

/// The outcome of each pass over one function.
#[derive(Default)]
pub(crate) struct Steps {
    pub checked: Option<Step<()>>,
    pub strict: Option<Step<Strict>>,
    pub loops: Option<Step<()>>,
    pub cancellation: Option<Step<()>>,
    pub kernel: Option<Step<Option<Arc<Kernel>>>>,
}

pub(crate) struct Step<T> {
    value: T,
    diagnostics: Vec<Diagnostic>,
    quotes: Vec<(Span, Box<str>)>,
}

fn is_same<T: PartialEq>(old: &Arc<T>, new: &Arc<T>) -> bool {
    Arc::ptr_eq(old, new) || old == new
}

impl Memo {
    /// Forgets whatever may not hold for `module`.
    pub(crate) fn update(&mut self, module: &Module, options: Options) {
        let has_same_globals = self.globals.len() == module.globals.len()
            && self.globals.iter().zip(&module.globals).all(|(old, new)| old.0 == new.0 && is_same(old.1, new.1));
        if !has_same_globals || self.options != options {
            *self = Self { options, globals: module.globals.clone(), records: FxHashMap::default() };
        }
        let known = self.records.len();
        self.records.retain(|id, _| module.functions.contains_key(id));
        let mut has_other_names = self.records.len() != known;
        let mut changed = Vec::new();
        for (&id, function) in &module.functions {
            if !self.records.get(&id).is_some_and(|record| is_same(&record.lowered, function)) {
                let record =
                    Record { lowered: function.clone(), survey: Survey::of(function), steps: Steps::default() };
                let old = self.records.insert(id, record);
                has_other_names |= old.is_none_or(|old| old.lowered.display_name != function.display_name);
                changed.push(id);
            }
        }
        self.forget_callers(changed);
        // The fix of a loop avoids the names of all functions.
        if has_other_names {
            for record in self.records.values_mut() {
                record.steps.kernel.take_if(|step| !step.diagnostics.is_empty());
            }
        }
    }

    /// One for each function of `module`, which is that of the last update if there was one.
    pub(crate) fn surveys(&self, module: &Module) -> Vec<Survey> {
        let known = |id| self.records.get(id).map(|record| record.survey.clone());
        module.functions.iter().map(|(id, function)| known(id).unwrap_or_else(|| Survey::of(function))).collect()
    }

    pub(crate) fn clear(&mut self) {
        self.records.clear();
    }

    fn forget_callers(&mut self, mut changed: Vec<FunctionId>) {
        let mut callers: FxHashMap<FunctionId, Vec<FunctionId>> = FxHashMap::default();
        for (&id, record) in &self.records {
            record.survey.callees().for_each(|callee| callers.entry(callee).or_default().push(id));
        }
        while let Some(id) = changed.pop() {
            self.records.entry(id).and_modify(|record| record.steps = Steps::default());
            changed.extend(callers.remove(&id).unwrap_or_default());
        }
    }
}

/// The source, noting which parts a remembered step reads.
pub(crate) struct Quoted<'a> {
    source: &'a dyn SourceText,
    /// `None` outside such a step.
    read: RefCell<Option<Vec<Span>>>,
}

impl<'a> Quoted<'a> {
    pub fn new(source: &'a dyn SourceText) -> Self {
        Self { source, read: RefCell::default() }
    }
}

impl SourceText for Quoted<'_> {
    fn text(&self, span: Span) -> &str {
        self.read.borrow_mut().iter_mut().for_each(|read| read.push(span));
        self.source.text(span)
    }
}

/// One analysis under way.
pub(crate) struct Passes<'a> {
    pub memo: &'a mut Memo,
    pub source: &'a Quoted<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Picks one pass's outcome.
type Slot<T> = fn(&mut Steps) -> &mut Option<Step<T>>;

impl Passes<'_> {
    /// Runs a pass over one function, or repeats its last outcome.
    pub fn step<T: Clone>(&mut self, id: FunctionId, slot: Slot<T>, run: impl FnOnce(&mut Vec<Diagnostic>) -> T) -> T {
        let Some(slot) = self.memo.records.get_mut(&id).map(|record| slot(&mut record.steps)) else {
            return run(&mut self.diagnostics);
        };
        let Quoted { source, read } = self.source;
        slot.take_if(|step| step.quotes.iter().any(|(span, text)| source.text(*span) != &**text));
        let step = slot.get_or_insert_with(|| {
            read.replace(Some(Vec::new()));
            let mut diagnostics = Vec::new();
            let value = run(&mut diagnostics);
            let mut spans = read.take().unwrap_or_default();
            spans.sort_unstable();
            spans.dedup();
            Step { value, diagnostics, quotes: spans.into_iter().map(|it| (it, source.text(it).into())).collect() }
        });
        self.diagnostics.extend_from_slice(&step.diagnostics);
        step.value.clone()
    }

    /// For a step that has turned out to read or change more than its function.
    pub fn forget<T>(&mut self, id: FunctionId, slot: Slot<T>) {
        self.memo.records.entry(id).and_modify(|record| *slot(&mut record.steps) = None);
    }
}
