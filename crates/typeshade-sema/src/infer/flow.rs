//! What holds at a point of a body: whether it can be reached, and which optionals a test has narrowed.

use smallvec::SmallVec;
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::{Checker, Mode, written_operands};
use crate::body::{Callee, LocalId, Meaning};
use crate::ty::Absent;
use crate::{Instance, Ty};

/// A local, and fields of it.
#[derive(Clone, PartialEq)]
pub(super) struct Path {
    pub root: LocalId,
    pub steps: SmallVec<[u32; 4]>,
}

/// The step to a part that cannot be told from the others, such as an element.
const ANY_PART: u32 = u32::MAX;

impl Path {
    pub fn of(root: LocalId) -> Self {
        Self { root, steps: SmallVec::new() }
    }

    pub fn then(mut self, step: u32) -> Self {
        self.steps.push(step);
        self
    }

    pub fn any_part(self) -> Self {
        self.then(ANY_PART)
    }

    fn may_hold(&self, other: &Self) -> bool {
        let may_match = |(a, b): (&u32, &u32)| a == b || *a == ANY_PART || *b == ANY_PART;
        self.root == other.root
            && self.steps.len() <= other.steps.len()
            && self.steps.iter().zip(&other.steps).all(may_match)
    }
}

#[derive(Clone)]
pub(super) struct Flow {
    pub is_reachable: bool,
    /// The absent states that each of these optionals can still have.
    pub facts: Vec<(Path, Absent)>,
}

impl Default for Flow {
    fn default() -> Self {
        Self { is_reachable: true, facts: Vec::new() }
    }
}

impl Flow {
    pub const UNREACHABLE: Self = Self { is_reachable: false, facts: Vec::new() };

    pub fn merge(&mut self, other: Self) {
        if !self.is_reachable {
            *self = other;
        } else if other.is_reachable {
            self.facts.retain_mut(|(path, absent)| other.absent(path).map(|it| *absent = absent.or(it)).is_some());
        }
    }

    fn absent(&self, path: &Path) -> Option<Absent> {
        self.facts.iter().find(|(known, _)| known == path).map(|(_, absent)| *absent)
    }

    pub fn learn(&mut self, path: Path, absent: Absent) {
        self.facts.retain(|(known, _)| *known != path);
        self.facts.push((path, absent));
    }
}

impl Checker<'_> {
    /// The part of a local that a checked expression names, or may name.
    pub(super) fn place(&self, expr: ExprId) -> Option<Path> {
        let expr = self.item.bare(expr);
        match (self.meaning(expr), &self.item[expr].kind) {
            (&Meaning::Local(root), _) => Some(Path::of(root)),
            (&Meaning::Field(field), ExprKind::Member { object, .. }) => Some(self.place(*object)?.then(field)),
            (_, ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) => {
                Some(self.place(*object)?.any_part())
            }
            (Meaning::Call(callee), ExprKind::Call { callee: function, .. }) => {
                match (&**callee, &self.item[*function].kind) {
                    (Callee::Method(_), ExprKind::Member { object, .. }) if self.ty(expr) == self.ty(*object) => {
                        self.place(*object)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn narrowable(&self, expr: ExprId) -> Option<Path> {
        self.place(expr).filter(|path| self.is_named(expr) && !path.steps.contains(&ANY_PART))
    }

    /// The path from the variable that second names stand for.
    pub(super) fn canonical(&self, path: &Path) -> Path {
        let Some(named) = &self.variables[path.root.0 as usize].second_name_of else { return path.clone() };
        Path { root: named.root, steps: named.steps.iter().chain(&path.steps).copied().collect() }
    }

    /// The type of a read of `expr`, which is declared as `ty`.
    pub(super) fn narrow(&mut self, expr: ExprId, ty: Ty) -> Ty {
        if !matches!(ty, Ty::Optional(..)) || self.flow.facts.is_empty() {
            return ty;
        }
        match self.narrowable(expr).and_then(|path| self.flow.absent(&path)) {
            Some(absent) if absent != ty.absent() => {
                let narrowed = ty.with_absent(absent);
                self.narrowed.insert(expr, narrowed.clone());
                narrowed
            }
            _ => ty,
        }
    }

    pub(super) fn narrowed_ty(&self, expr: ExprId) -> &Ty {
        self.narrowed.get(&expr).unwrap_or_else(|| self.ty(expr))
    }

    /// Notes that `target` now has only these absent states.
    pub(super) fn learn(&mut self, target: ExprId, absent: Absent) {
        if matches!(self.ty(self.item.bare(target)), Ty::Optional(..))
            && let Some(path) = self.narrowable(target)
        {
            self.flow.learn(path, absent);
        }
    }

    fn tracks_writes(&self) -> bool {
        self.writes.is_some() || !self.flow.facts.is_empty()
    }

    pub(super) fn note_write(&mut self, target: ExprId) {
        if self.tracks_writes()
            && let Some(path) = self.place(target)
        {
            self.forget(path);
        }
    }

    pub(super) fn note_write_into(&mut self, object: ExprId) {
        if self.tracks_writes()
            && let Some(path) = self.place(object)
        {
            self.forget(path.any_part());
        }
    }

    pub(super) fn forget(&mut self, written: Path) {
        let canonical = if written.steps.is_empty() { written.clone() } else { self.canonical(&written) };
        let mut facts = std::mem::take(&mut self.flow.facts);
        facts.retain(|(path, _)| {
            !written.may_hold(path) && (written.steps.is_empty() || !canonical.may_hold(&self.canonical(path)))
        });
        self.flow.facts = facts;
        if let Some(writes) = self.writes.as_mut().filter(|writes| !writes.contains(&canonical)) {
            writes.push(canonical);
        }
    }

    /// Forgets what a call may change.
    pub(super) fn note_call(&mut self, callee: &Instance, receiver: Option<ExprId>, args: &[ExprId]) {
        if !self.tracks_writes() || self.mode == Mode::Probe {
            return;
        }
        for (position, operand) in [receiver].into_iter().chain(args.iter().copied().map(Some)).enumerate() {
            let Some(operand) = operand.filter(|&it| self.ty(it).is_object() && self.place(it).is_some()) else {
                continue;
            };
            let callee =
                Instance { type_args: callee.type_args.iter().map(|ty| self.solved(ty)).collect(), ..callee.clone() };
            if written_operands(self.db, &callee).as_ref().is_none_or(|written| written.get(position) == Some(&true)) {
                self.note_write_into(operand);
            }
        }
    }

    /// Checks a condition, and gives what holds when it is true and when it is false.
    pub(super) fn test(&mut self, expr: ExprId) -> [Flow; 2] {
        let flows = match self.item[expr].kind {
            ExprKind::Paren(inner) => self.test(inner),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                let [yes, no] = self.test(operand);
                [no, yes]
            }
            ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } => self.logical(op, left, right),
            _ => {
                self.check(expr, &Ty::BOOL);
                let mut flows = [self.flow.clone(), std::mem::take(&mut self.flow)];
                self.learn_from_equality(expr, &mut flows);
                return flows;
            }
        };
        self.set_ty(expr, Ty::BOOL);
        flows
    }

    pub(super) fn logical(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> [Flow; 2] {
        let [yes, no] = self.test(left);
        let (goes_on, decided) = if op == BinaryOp::And { (yes, no) } else { (no, yes) };
        self.flow = goes_on;
        let reported = self.resolver.findings.diagnostics.len();
        let mut flows = self.guarded((op == BinaryOp::And).then_some(left), |it| it.test(right));
        self.merge_operand_errors(left, right, reported);
        flows[usize::from(op == BinaryOp::And)].merge(decided);
        flows
    }

    /// Checks the two arms of an `if` or a `?:`.
    pub(super) fn branches<Arm>(
        &mut self,
        condition: ExprId,
        [then, otherwise]: [Arm; 2],
        mut visit: impl FnMut(&mut Self, Arm),
    ) {
        let [yes, no] = self.test(condition);
        self.flow = yes;
        self.guarded(Some(condition), |it| visit(it, then));
        let after_then = std::mem::replace(&mut self.flow, no);
        visit(self, otherwise);
        self.flow.merge(after_then);
    }

    fn learn_from_equality(&self, test: ExprId, flows: &mut [Flow; 2]) {
        use BinaryOp::{Equal, LooseEqual, LooseNotEqual, NotEqual};
        let ExprKind::Binary { op: op @ (Equal | NotEqual | LooseEqual | LooseNotEqual), left, right } =
            self.item[test].kind
        else {
            return;
        };
        let when_equal = usize::from(matches!(op, NotEqual | LooseNotEqual));
        for (tested, other) in [(left, right), (right, left)] {
            let mut link = self.item.unparenthesized(tested);
            let Ty::Optional(_, absent) = self.narrowed_ty(link) else { continue };
            let (flow, left_over) = match self.narrowed_ty(other) {
                Ty::Absent(_) if matches!(op, LooseEqual | LooseNotEqual) => (&mut flows[1 - when_equal], Absent::NONE),
                Ty::Absent(state) => (&mut flows[1 - when_equal], absent.without(*state)),
                Ty::Optional(..) | Ty::Error => continue,
                _ => (&mut flows[when_equal], Absent::NONE),
            };
            if let Some(path) = self.narrowable(link) {
                flow.learn(path, left_over);
            }
            // A chain that is not `undefined` got past each of its `?.`.
            while let ExprKind::Member { object, is_optional, .. } | ExprKind::Index { object, is_optional, .. } =
                self.item[link].kind
            {
                if let Some(path) = self.narrowable(object).filter(|_| is_optional && !left_over.undefined) {
                    flow.learn(path, Absent::NONE);
                }
                link = object;
            }
        }
    }

    /// Checks a loop by `visit`, after forgetting what an earlier trip may have written.
    pub(super) fn looped(&mut self, visit: impl Fn(&mut Self)) {
        let was_in_loop = std::mem::replace(&mut self.context.is_in_loop, true);
        if !self.flow.facts.is_empty() && !self.context.is_trial {
            let mut trial = self.clone();
            (trial.context.is_trial, trial.writes) = (true, Some(Vec::new()));
            visit(&mut trial);
            let known = self.variables.len();
            let written = trial.writes.into_iter().flatten().filter(|path| (path.root.0 as usize) < known);
            written.for_each(|path| self.forget(path));
        }
        visit(self);
        self.context.is_in_loop = was_in_loop;
    }
}
