//! What the host knows of a kernel function's expressions before anything runs.

use rustc_hash::FxHashMap;
use typeshade_ir::{Builtin, Child, Expr, ExprKind, FunctionId, LocalId, Node, OrderedSet, Root, Stmt, StmtKind, Type};

use crate::plan::kernel::source::{Source, Touches};

/// The nodes that one expression may expand to. Each `const` can double its size.
const MOST_NODES: usize = 256;

/// What a value depends on, leaving aside the elements that it reads and their indexes.
#[derive(Clone, Default)]
pub struct Mentions {
    /// The counters of the loops whose range the host knows.
    pub counters: OrderedSet<LocalId>,
    /// The function's variables. An array stands for its length.
    pub variables: OrderedSet<Root>,
    /// It is carried from one iteration to the next, so it may stand for any of those.
    pub is_running: bool,
}

impl Mentions {
    pub fn add(&mut self, other: &Self) {
        self.counters.extend(&other.counters);
        self.variables.extend(&other.variables);
        self.is_running |= other.is_running;
    }
}

#[derive(Clone, Default)]
pub struct Meaning {
    /// The value, written with only the function's variables and the counters.
    pub closed: Option<Expr>,
    pub mentions: Mentions,
}

/// The kernel function, or one call under it.
pub struct Frame {
    pub id: FunctionId,
    /// By local.
    pub is_written: Vec<bool>,
    pub locals: FxHashMap<LocalId, Meaning>,
}

pub struct Known<'a> {
    source: &'a Source<'a>,
    /// The variables that have their value only once something has run.
    lost: OrderedSet<Root>,
    pub frame: Frame,
}

impl Frame {
    pub fn new(source: &Source, id: FunctionId) -> Self {
        let is_written = source.analysis.effects.written_locals(&source.analysis.module[id]);
        Self { id, is_written, locals: FxHashMap::default() }
    }
}

impl<'a> Known<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        let lost = source.facts.pushed.iter().map(|&array| Root::Local(array)).collect();
        let mut known = Self { source, lost, frame: Frame::new(source, source.id) };
        source.function.params.iter().for_each(|param| known.declare(param.local, None));
        known
    }

    pub fn lose(&mut self, variables: &OrderedSet<Root>) {
        self.lost.extend(variables);
    }

    /// What the code touches, if the host can run it now and nobody would notice.
    pub fn on_host(&self, code: &[Node]) -> Option<Touches> {
        let mut is_quiet = true;
        for &node in code {
            self.source.analysis.effects.specials(node, &mut |special, _| is_quiet &= !special.is_observable());
        }
        let touches = self.source.touches(code.iter().copied());
        (is_quiet && touches.suits_host(|variable| !self.lost.contains(&variable))).then_some(touches)
    }

    /// The closed form of `expr`, if the host can evaluate that.
    pub fn value(&self, expr: &Expr) -> Option<Expr> {
        let closed = self.closed(expr)?;
        let is_known = self.on_host(&[Node::Expr(&closed)]).is_some();
        (is_known && !self.source.analysis.effects.may_write(&closed)).then_some(closed)
    }

    pub fn closed(&self, expr: &Expr) -> Option<Expr> {
        if expr.holds_statements() {
            return None;
        }
        let (mut closed, mut is_closed) = (expr.clone(), true);
        closed.rewrite(&mut |part| {
            if let ExprKind::Local(local) = part.kind {
                match self.frame.locals.get(&local).and_then(|meaning| meaning.closed.as_ref()) {
                    Some(value) => part.clone_from(value),
                    None => is_closed = false,
                }
            } else if let Some(result) = self.inlined(part) {
                *part = result;
            }
        });
        (is_closed && size(&closed) <= MOST_NODES).then_some(closed)
    }

    /// A call of a function that is one `return`, such as `at(x, y, width)`, written out.
    fn inlined(&self, call: &Expr) -> Option<Expr> {
        let ExprKind::Call(id, arguments) = &call.kind else { return None };
        let (callee, effects) = (&self.source.analysis.module[*id], &self.source.analysis.effects);
        let [Stmt { kind: StmtKind::Return(Some(result)), .. }] = &callee.body[..] else { return None };
        if result.holds_statements()
            || effects.is_observable(result)
            || effects.is_observable(call)
            || size(call) > MOST_NODES
        {
            return None;
        }
        let mut result = result.clone();
        result.rewrite(&mut |part| {
            if let Some(position) = callee.params.iter().position(|param| part.kind == ExprKind::Local(param.local)) {
                part.clone_from(&arguments[position]);
            }
        });
        Some(result)
    }

    pub fn meaning(&self, expr: &Expr) -> Meaning {
        Meaning { closed: self.closed(expr), mentions: self.mentions(expr) }
    }

    pub fn mentions(&self, expr: &Expr) -> Mentions {
        let mut mentions = Mentions::default();
        match &expr.kind {
            ExprKind::Local(local) => self.frame.locals.get(local).iter().for_each(|it| mentions.add(&it.mentions)),
            ExprKind::Index(whole, _) if whole.ty.is_object() => {}
            ExprKind::Builtin(Builtin::MapGet | Builtin::CollectionHas, _) => {}
            _ => expr.children(|child| {
                if let Child::Expr(part) = child {
                    mentions.add(&self.mentions(part));
                }
            }),
        }
        // A float that comes from a length, such as a mean, says nothing of that length.
        if expr.ty.scalar().is_some_and(|scalar| scalar.is_float()) {
            return Mentions { counters: mentions.counters, ..Mentions::default() };
        }
        mentions
    }

    pub fn declare(&mut self, local: LocalId, value: Option<Meaning>) {
        let (mut meaning, variable) = (value.unwrap_or_default(), Root::Local(local));
        let ty = &self.source.analysis.module[self.frame.id][local].ty;
        if self.frame.id == self.source.id && self.source.is_variable(variable) {
            meaning.closed = Some(self.source.function.read(local, Default::default()));
            meaning.mentions.variables.insert(variable);
        } else if self.frame.is_written[local.0 as usize] && !ty.is_runtime_array() {
            meaning.closed = None;
        }
        self.frame.locals.insert(local, meaning);
    }

    /// Notes that a variable now depends on `mentions` too.
    pub fn taint(&mut self, variable: Root, mentions: &Mentions) {
        let function = &self.source.analysis.module[self.frame.id];
        if let Root::Local(local) = variable
            && !matches!(function[local].ty, Type::Array(_))
        {
            self.frame.locals.entry(local).or_default().mentions.add(mentions);
        }
    }
}

fn size(expr: &Expr) -> usize {
    let mut nodes = 0;
    expr.walk(&mut |_| nodes += 1);
    nodes
}
