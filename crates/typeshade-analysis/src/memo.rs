//! What one analysis of a program leaves for the next, so that an edit costs only the functions that it reaches.
//!
//! A pass over one function reads that function, those that it calls, the globals, and what it asks of the source. While
//! all of these stay the same, its result and its findings are used again.

use std::borrow::Cow;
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
    answers: Vec<(Question, Option<String>)>,
}

/// A call of a method of [`SourceText`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    Text(Span),
    Declares(Span, String),
    Annotation(Span),
}

impl Question {
    fn answer<'a>(&'a self, source: &'a dyn SourceText) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(span) => Some(source.text(*span).into()),
            Self::Declares(at, name) => source.declares(*at, name).then(|| name.into()),
            Self::Annotation(name) => source.annotation(*name).map(Cow::from),
        }
    }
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
        self.records.retain(|id, _| module.functions.contains_key(id));
        let mut changed = Vec::new();
        for (&id, function) in &module.functions {
            if !self.records.get(&id).is_some_and(|record| is_same(&record.lowered, function)) {
                let record =
                    Record { lowered: function.clone(), survey: Survey::of(function), steps: Steps::default() };
                self.records.insert(id, record);
                changed.push(id);
            }
        }
        self.forget_callers(changed);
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
    read: RefCell<Option<Vec<Question>>>,
}

impl<'a> Quoted<'a> {
    pub fn new(source: &'a dyn SourceText) -> Self {
        Self { source, read: RefCell::default() }
    }

    fn note(&self, question: Question) {
        if let Some(read) = self.read.borrow_mut().as_mut() {
            read.push(question);
        }
    }
}

impl SourceText for Quoted<'_> {
    fn text(&self, span: Span) -> &str {
        self.note(Question::Text(span));
        self.source.text(span)
    }

    fn declares(&self, at: Span, name: &str) -> bool {
        self.note(Question::Declares(at, name.to_owned()));
        self.source.declares(at, name)
    }

    fn annotation(&self, name: Span) -> Option<String> {
        self.note(Question::Annotation(name));
        self.source.annotation(name)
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
        slot.take_if(|step| step.answers.iter().any(|(asked, old)| asked.answer(*source).as_deref() != old.as_deref()));
        let step = slot.get_or_insert_with(|| {
            read.replace(Some(Vec::new()));
            let mut diagnostics = Vec::new();
            let value = run(&mut diagnostics);
            let mut questions = read.take().unwrap_or_default();
            questions.sort_unstable();
            questions.dedup();
            let answered = |question: Question| {
                let answer = question.answer(*source).map(Cow::into_owned);
                (question, answer)
            };
            Step { value, diagnostics, answers: questions.into_iter().map(answered).collect() }
        });
        self.diagnostics.extend_from_slice(&step.diagnostics);
        step.value.clone()
    }

    /// For a step that has turned out to read or change more than its function.
    pub fn forget<T>(&mut self, id: FunctionId, slot: Slot<T>) {
        self.memo.records.entry(id).and_modify(|record| *slot(&mut record.steps) = None);
    }
}
