//! What each function reads, writes and reaches, with everything that it calls.

use std::ops::{Deref, Index};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use typeshade_diagnostics::Span;
use typeshade_ir::{
    Child, Definitions, Expr, ExprKind, Function, FunctionId, GlobalId, GlobalKind, LocalId, Module, Node, OrderedSet,
    Passing, Root, Scalar, Stmt, StmtKind, Type,
};

use crate::calls;
pub use crate::operations::{Special, UseKind, place_uses_of};
use crate::survey::{Survey, Traits};

/// The effects of strict functions that have no call cycle. Index it by a [`FunctionId`].
pub trait EffectLookup {
    fn get(&self, id: FunctionId) -> Option<&FunctionEffects>;

    fn body(&self, id: FunctionId) -> &BodyFacts;
}

/// Those of every function of a module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    order: Vec<FunctionId>,
    functions: FxHashMap<FunctionId, (FunctionEffects, BodyFacts)>,
}

/// What a caller can tell of a call. Most edits of the body leave it equal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionEffects {
    /// One for each parameter.
    pub params: SmallVec<[ParamUse; 4]>,
    /// The globals that it or a callee names, in the module's order. Module constants are left out.
    pub globals: Vec<GlobalUse>,
    /// The first site of each kind of operation that it reaches.
    pub specials: Vec<(Special, Site)>,
}

/// What the passes over one function share about its own body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyFacts {
    /// The functions that it calls, each with its first call.
    pub callees: SmallVec<[(FunctionId, Span); 2]>,
    pub traits: Traits,
    pub write_counts: WriteCounts,
}

/// For each local, how many places in its function write it or a part of it, up to 255. Its declaration is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WriteCounts(SmallVec<[u8; 16]>);

impl WriteCounts {
    fn zero(function: &Function) -> Self {
        Self(smallvec![0; function.locals.len()])
    }

    pub fn of(&self, local: LocalId) -> u8 {
        self.0[local.0 as usize]
    }

    fn count(&mut self, used: &Use<'_>) {
        if let (UseKind::Write, Root::Local(LocalId(local))) = (used.kind, used.root) {
            self.0[local as usize] = self.0[local as usize].saturating_add(1);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParamUse {
    /// Whether the callee works on the caller's place: any but `Passing::Value`, and a texture.
    pub is_reference: bool,
    pub is_read: bool,
    /// Whether the caller can see a write.
    pub is_written: bool,
    /// Whether it writes its own copy of a `Passing::Value` argument.
    pub is_copy_written: bool,
    /// Whether its length, or its size as a texture, is asked for.
    pub is_measured: bool,
}

/// Neither read nor written means that it is only measured, or only passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlobalUse {
    pub id: GlobalId,
    pub is_read: bool,
    pub is_written: bool,
    /// The first write, or else the first use.
    pub site: Site,
}

/// Where something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The operation itself, which may be in a callee.
    pub at: Span,
    /// In the function's own body: the operation, or the call that leads to it.
    pub via: Span,
}

/// One use of a variable by a statement or an expression.
#[derive(Clone, Copy, Debug)]
pub struct Use<'a> {
    pub kind: UseKind,
    pub root: Root,
    /// The whole place as written. `None` for a global that a callee names.
    pub place: Option<&'a Expr>,
    /// The function that does it, to its argument or to a global.
    pub callee: Option<FunctionId>,
    pub site: Site,
}

impl FunctionEffects {
    /// Whether a call may write an argument or a global.
    pub fn writes(&self) -> bool {
        self.params.iter().any(|param| param.is_written) || self.written_globals().next().is_some()
    }

    /// Whether a call must run even when its result is unused.
    pub fn is_observable(&self) -> bool {
        self.writes() || self.reaches(Special::is_observable).is_some()
    }

    pub fn global(&self, id: GlobalId) -> Option<&GlobalUse> {
        self.globals.iter().find(|global| global.id == id)
    }

    pub fn written_globals(&self) -> impl Iterator<Item = &GlobalUse> {
        self.globals.iter().filter(|global| global.is_written)
    }

    /// The first operation that passes `test`.
    pub fn reaches(&self, test: impl Fn(Special) -> bool) -> Option<(Special, Site)> {
        self.specials.iter().copied().find(|(special, _)| test(*special))
    }

    fn reach(&mut self, special: Special, site: Site) {
        if self.specials.iter().all(|(seen, _)| *seen != special) {
            self.specials.push((special, site));
        }
    }
}

impl Effects {
    /// For a strict module with no call cycle, such as one that a later pass has changed.
    pub fn of(module: &Module) -> Self {
        let surveys: FxHashMap<FunctionId, Survey> =
            module.functions.iter().map(|(&id, function)| (id, Survey::of(function))).collect();
        let mut effects = Self::default();
        for id in calls::order(module, &|id| &surveys[&id].calls).callees_first {
            let (own, body) = effects.of_function(module, &module[id], surveys[&id].clone());
            effects.insert(id, own, body);
        }
        effects
    }

    /// Every function, each after all that it calls.
    pub fn order(&self) -> &[FunctionId] {
        &self.order
    }

    /// Adds a function whose callees are here already.
    pub fn insert(&mut self, id: FunctionId, effects: FunctionEffects, body: BodyFacts) {
        self.functions.insert(id, (effects, body));
        self.order.push(id);
    }

    /// For a function that is here already, and has got a body with no new callee.
    pub fn replace(&mut self, id: FunctionId, effects: FunctionEffects, body: BodyFacts) {
        self.functions.insert(id, (effects, body));
    }
}

impl EffectLookup for Effects {
    fn get(&self, id: FunctionId) -> Option<&FunctionEffects> {
        self.functions.get(&id).map(|(effects, _)| effects)
    }

    fn body(&self, id: FunctionId) -> &BodyFacts {
        &self.functions[&id].1
    }
}

impl Deref for Effects {
    type Target = dyn EffectLookup;

    fn deref(&self) -> &Self::Target {
        self
    }
}

impl Index<FunctionId> for dyn EffectLookup + '_ {
    type Output = FunctionEffects;

    fn index(&self, id: FunctionId) -> &FunctionEffects {
        self.get(id).expect("every function that is called has effects")
    }
}

impl dyn EffectLookup + '_ {
    /// `roots`, and then everything that they call.
    pub fn reachable(&self, roots: impl IntoIterator<Item = FunctionId>) -> OrderedSet<FunctionId> {
        self.reachable_where(roots, |_| true)
    }

    /// As [`Self::reachable`], through only the callees that pass `test`.
    pub fn reachable_where(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
        test: impl Fn(FunctionId) -> bool,
    ) -> OrderedSet<FunctionId> {
        let mut found: OrderedSet<FunctionId> = roots.into_iter().collect();
        let mut next = 0;
        while let Some(&id) = found.get_index(next) {
            found.extend(self.body(id).callees.iter().map(|&(callee, _)| callee).filter(|&callee| test(callee)));
            next += 1;
        }
        found
    }

    /// Visits each use of a variable in `node` and in what it calls, in evaluation order. A compound assignment and
    /// an atomic are a read and then a write. A declaration is neither.
    pub fn uses<'a>(&self, node: Node<'a>, visit: &mut impl FnMut(Use<'a>)) {
        match node {
            Node::Stmt(stmt) => self.stmt_uses(stmt, visit),
            Node::Expr(expr) => self.expr_uses(expr, visit),
        }
    }

    /// Visits the writes among [`Self::uses`].
    pub fn writes<'a>(&self, node: Node<'a>, visit: &mut impl FnMut(Use<'a>)) {
        self.uses(node, &mut |used| {
            if used.kind == UseKind::Write {
                visit(used);
            }
        });
    }

    /// Whether evaluating `expr` may write a variable that is declared outside it.
    pub fn may_write(&self, expr: &Expr) -> bool {
        let mut written: SmallVec<[Root; 4]> = SmallVec::new();
        self.writes(Node::Expr(expr), &mut |write| written.push(write.root));
        if !written.is_empty() {
            expr.walk(&mut |node| {
                if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
                    written.retain(|root| *root != Root::Local(*local));
                }
            });
        }
        !written.is_empty()
    }

    /// Whether `expr` must be evaluated even when its value is unused.
    pub fn is_observable(&self, expr: &Expr) -> bool {
        let mut is_observable = false;
        self.specials(Node::Expr(expr), &mut |special, _| is_observable |= special.is_observable());
        is_observable || self.may_write(expr)
    }

    /// Visits the special operations in `node` and in what it calls.
    pub fn specials(&self, node: Node<'_>, visit: &mut impl FnMut(Special, Site)) {
        node.walk(&mut |node| self.specials_at(node, visit));
    }

    /// For each local of `function`, whether something other than its declaration writes it, or a part of it.
    pub fn written_locals(&self, function: &Function) -> Vec<bool> {
        self.write_counts(function).0.iter().map(|&count| count > 0).collect()
    }

    pub fn write_counts(&self, function: &Function) -> WriteCounts {
        let mut counts = WriteCounts::zero(function);
        function.body.iter().for_each(|stmt| self.stmt_uses(stmt, &mut |used| counts.count(&used)));
        counts
    }

    /// For a strict function whose callees are known here.
    pub fn of_function(
        &self,
        module: &dyn Definitions,
        function: &Function,
        survey: Survey,
    ) -> (FunctionEffects, BodyFacts) {
        let (mut found, mut write_counts) = (FunctionEffects::default(), WriteCounts::zero(function));
        found.params.extend(function.params.iter().map(|param| ParamUse {
            is_reference: param.passing != Passing::Value || matches!(function[param.local].ty, Type::Texture(_)),
            ..ParamUse::default()
        }));
        for stmt in &function.body {
            self.stmt_uses(stmt, &mut |used| {
                write_counts.count(&used);
                record(module, function, &mut found, used);
            });
        }
        if self.may_reach_special(&survey) {
            function.walk(&mut |node| self.specials_at(node, &mut |special, site| found.reach(special, site)));
        }
        (found, BodyFacts { callees: survey.calls, traits: survey.traits, write_counts })
    }

    pub fn may_reach_special(&self, survey: &Survey) -> bool {
        survey.traits.has_special || survey.callees().any(|id| self.get(id).is_some_and(|it| !it.specials.is_empty()))
    }

    fn specials_at(&self, node: Node<'_>, visit: &mut impl FnMut(Special, Site)) {
        let via = match node {
            Node::Stmt(stmt) => stmt.origin,
            Node::Expr(expr) => expr.origin,
        };
        if let Some(special) = Special::of(node) {
            visit(special, Site { at: via, via });
        }
        let Node::Expr(expr) = node else { return };
        if expr.ty.scalar() == Some(Scalar::F64) {
            visit(Special::F64, Site { at: via, via });
        }
        if let ExprKind::Call(callee, _) = expr.kind
            && let Some(callee) = self.get(callee)
        {
            callee.specials.iter().for_each(|(special, site)| visit(*special, Site { at: site.at, via }));
        }
    }

    fn child_uses<'a>(&self, child: Child<&'a Expr, &'a Vec<Stmt>>, visit: &mut impl FnMut(Use<'a>)) {
        match child {
            Child::Expr(expr) => self.expr_uses(expr, visit),
            Child::Block(block) => block.iter().for_each(|stmt| self.stmt_uses(stmt, visit)),
        }
    }

    fn stmt_uses<'a>(&self, stmt: &'a Stmt, visit: &mut impl FnMut(Use<'a>)) {
        let StmtKind::Assign { target, op, value } = &stmt.kind else {
            return stmt.children(|child| self.child_uses(child, visit));
        };
        self.index_uses(target, visit);
        if op.is_some() {
            place_use(UseKind::Read, target, None, target.origin, visit);
        }
        self.expr_uses(value, visit);
        place_use(UseKind::Write, target, None, stmt.origin, visit);
    }

    fn expr_uses<'a>(&self, expr: &'a Expr, visit: &mut impl FnMut(Use<'a>)) {
        match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..) => {
                self.index_uses(expr, visit);
                place_use(UseKind::Read, expr, None, expr.origin, visit);
            }
            ExprKind::Call(id, arguments) if self.get(*id).is_some() => {
                self.call_uses(*id, arguments, expr.origin, visit);
            }
            ExprKind::Builtin(builtin, arguments) => match (place_uses_of(*builtin), arguments.split_first()) {
                (kinds @ [_, ..], Some((place, rest))) => {
                    self.index_uses(place, visit);
                    rest.iter().for_each(|argument| self.expr_uses(argument, visit));
                    kinds.iter().for_each(|kind| place_use(*kind, place, None, expr.origin, visit));
                }
                _ => arguments.iter().for_each(|argument| self.expr_uses(argument, visit)),
            },
            _ => expr.children(|child| self.child_uses(child, visit)),
        }
    }

    fn call_uses<'a>(&self, id: FunctionId, arguments: &'a [Expr], call: Span, visit: &mut impl FnMut(Use<'a>)) {
        let callee = &self[id];
        for (argument, param) in arguments.iter().zip(&callee.params) {
            if param.is_reference { self.index_uses(argument, visit) } else { self.expr_uses(argument, visit) }
        }
        for (argument, param) in arguments.iter().zip(&callee.params).filter(|(_, param)| param.is_reference) {
            for kind in kinds(param.is_read, param.is_written, param.is_measured) {
                place_use(kind, argument, Some(id), call, visit);
            }
        }
        for global in &callee.globals {
            let site = Site { at: global.site.at, via: call };
            for kind in kinds(global.is_read, global.is_written, false) {
                visit(Use { kind, root: Root::Global(global.id), place: None, callee: Some(id), site });
            }
        }
    }

    /// What finding a place evaluates: its indexes, and its base when that is no variable.
    fn index_uses<'a>(&self, place: &'a Expr, visit: &mut impl FnMut(Use<'a>)) {
        match &place.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => {}
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.index_uses(whole, visit),
            ExprKind::Index(whole, index) => {
                self.index_uses(whole, visit);
                self.expr_uses(index, visit);
            }
            _ => self.expr_uses(place, visit),
        }
    }
}

fn kinds(is_read: bool, is_written: bool, is_measured: bool) -> impl Iterator<Item = UseKind> {
    let is_measured = is_measured || !(is_read || is_written);
    [(is_measured, UseKind::Measure), (is_read, UseKind::Read), (is_written, UseKind::Write)]
        .into_iter()
        .filter_map(|(holds, kind)| holds.then_some(kind))
}

fn place_use<'a>(
    kind: UseKind,
    place: &'a Expr,
    callee: Option<FunctionId>,
    at: Span,
    visit: &mut impl FnMut(Use<'a>),
) {
    if let Some(root) = place.root() {
        visit(Use { kind, root, place: Some(place), callee, site: Site { at, via: at } });
    }
}

fn record(module: &dyn Definitions, function: &Function, found: &mut FunctionEffects, used: Use<'_>) {
    let (is_read, is_written) = (used.kind == UseKind::Read, used.kind == UseKind::Write);
    match used.root {
        Root::Local(local) => {
            let Some(position) = function.params.iter().position(|param| param.local == local) else { return };
            let param = &mut found.params[position];
            param.is_read |= is_read;
            param.is_measured |= used.kind == UseKind::Measure;
            param.is_written |= is_written && param.is_reference;
            param.is_copy_written |= is_written && !param.is_reference;
        }
        Root::Global(id) => {
            if module.global(id).is_none_or(|global| matches!(global.kind, GlobalKind::Constant(_))) {
                return;
            }
            match found.globals.binary_search_by(|known| module.global_order(known.id, id)) {
                Ok(slot) => {
                    let global = &mut found.globals[slot];
                    if is_written && !global.is_written {
                        global.site = used.site;
                    }
                    global.is_read |= is_read;
                    global.is_written |= is_written;
                }
                Err(slot) => {
                    found.globals.insert(slot, GlobalUse { id, is_read, is_written, site: used.site });
                }
            }
        }
    }
}
