//! What the flow analysis knows of an index, and how that changes when a variable does.

use std::hash::{DefaultHasher, Hash, Hasher};

use smallvec::SmallVec;
use typeshade_ir::fold::NO_LOCALS;
use typeshade_ir::{BinaryOp, Builtin, BuiltinClass, Expr, ExprKind, LocalId, Node, Root, Type};

use super::Flow;
use crate::objects::path::{Base, Holder, Index, Path, Step};

impl Flow<'_> {
    /// The path of a place, with no effect on the state.
    pub(super) fn path(&mut self, place: &Expr) -> Option<Path> {
        match place.kind {
            ExprKind::Local(local) => match self.names.get(local) {
                Some(name) => self.path(&name.place),
                None => Some(Path::variable(Root::Local(local))),
            },
            ExprKind::Global(global) => Some(Path::variable(Root::Global(global))),
            _ => {
                let mut path = self.path(place.whole()?)?;
                path.steps.extend(self.step(place));
                Some(path)
            }
        }
    }

    /// The last step of a field, an element or a swizzle. A part of a swizzle counts as all of that swizzle.
    pub(super) fn step(&mut self, part: &Expr) -> Option<Step> {
        match &part.kind {
            _ if matches!(part.whole()?.kind, ExprKind::Swizzle(..)) => None,
            ExprKind::Field(_, field) => Some(Step::Field(*field)),
            ExprKind::Index(_, index) => Some(Step::Index(self.index(index))),
            ExprKind::Swizzle(_, swizzle) => {
                let lanes = || swizzle.lanes().iter().copied().map(i32::from);
                Some(Step::Index(Index { base: Base::Zero, low: lanes().min()?, high: lanes().max()? }))
            }
            _ => None,
        }
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Index {
        match &expr.kind {
            ExprKind::Literal(literal) => return literal.as_integer().map_or(Index::ANY, Index::constant),
            ExprKind::Local(local) if self.names.get(*local).is_none() => return self.value_of(*local),
            ExprKind::Convert(inner) if is_integer(&inner.ty) => return self.index(inner),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                let (left, right) = (self.index(left), self.index(right));
                match (left.offset_from(Base::Zero), op, right.offset_from(Base::Zero)) {
                    (_, BinaryOp::Subtract, Some(amount)) => return left.plus(-amount),
                    (_, _, Some(amount)) => return left.plus(amount),
                    (Some(amount), BinaryOp::Add, _) => return right.plus(amount),
                    _ => {}
                }
            }
            _ => {}
        }
        self.program.folder.integer(expr, NO_LOCALS).map_or_else(|| self.opaque_index(expr), Index::constant)
    }

    fn value_of(&self, local: LocalId) -> Index {
        let known = self.state.values.iter().find(|(known, _)| *known == local);
        known.map_or(Index::at(Base::Local(local)), |(_, value)| *value)
    }

    /// An index that equals only the same expression, for as long as nothing that it reads is written.
    fn opaque_index(&mut self, expr: &Expr) -> Index {
        let mut hasher = DefaultHasher::new();
        let mut reads: SmallVec<[Root; 3]> = SmallVec::new();
        let mut is_repeatable = true;
        expr.walk(&mut |node| {
            let Node::Expr(part) = node else { return is_repeatable = false };
            (std::mem::discriminant(&part.kind), &part.ty).hash(&mut hasher);
            match &part.kind {
                ExprKind::Literal(literal) => literal.as_f64().to_bits().hash(&mut hasher),
                ExprKind::Local(_) | ExprKind::Global(_) => {
                    part.root().hash(&mut hasher);
                    reads.extend(part.root().into_iter().flat_map(|root| self.names.chain(root)));
                }
                ExprKind::Field(_, field) => field.hash(&mut hasher),
                ExprKind::Swizzle(_, swizzle) => swizzle.hash(&mut hasher),
                ExprKind::Unary(op, _) => op.hash(&mut hasher),
                ExprKind::Binary(op, ..) => op.hash(&mut hasher),
                ExprKind::Index(..) | ExprKind::Convert(_) | ExprKind::Conditional(..) => {}
                ExprKind::Builtin(builtin, _)
                    if builtin.class() == BuiltinClass::Math || *builtin == Builtin::ArrayLength =>
                {
                    builtin.hash(&mut hasher);
                }
                ExprKind::Call(id, _)
                    if self.program.effects().get(*id).is_some_and(|it| it.specials.is_empty() && !it.writes()) =>
                {
                    id.hash(&mut hasher);
                    reads.extend(self.program.effects()[*id].globals.iter().map(|global| Root::Global(global.id)));
                }
                _ => is_repeatable = false,
            }
        });
        if !is_repeatable {
            return Index::ANY;
        }
        let digest = hasher.finish();
        self.dependencies.insert(digest, reads);
        Index::at(Base::Expr(digest))
    }

    /// The constant that an assignment adds to an integer local.
    pub(super) fn step_of(&mut self, target: &Path, op: Option<BinaryOp>, value: &Expr) -> Option<i64> {
        let Holder::Variable(Root::Local(local)) = target.holder else { return None };
        if !is_integer(&self.function[local].ty) {
            return None;
        }
        match op {
            None => self.index(value).offset_from(Base::Local(local)),
            Some(BinaryOp::Add) => self.index(value).offset_from(Base::Zero),
            Some(BinaryOp::Subtract) => self.index(value).offset_from(Base::Zero).map(|amount| -amount),
            Some(_) => None,
        }
    }

    /// Notes that a variable has been written, by adding `step` if that is known.
    pub(super) fn change(&mut self, root: Root, step: Option<i64>) {
        self.changes.push(root);
        self.restate_after_change(root, step);
    }

    pub(super) fn restate_after_change(&mut self, root: Root, step: Option<i64>) {
        let own = match root {
            Root::Local(local) if is_integer(&self.function[local].ty) => Some(Base::Local(local)),
            _ => None,
        };
        if own.is_none() && self.dependencies.is_empty() {
            return;
        }
        let dependencies = &self.dependencies;
        let is_affected = |base: Base| depends_on(dependencies, base, root);
        // A `const` that holds the old value of a base takes that base's place.
        let heirs: SmallVec<[(LocalId, Index); 2]> =
            self.state.values.iter().copied().filter(|(_, value)| is_affected(value.base)).collect();
        self.state.restate(is_affected, |index| match step.filter(|_| Some(index.base) == own) {
            Some(step) => index.after_step(step),
            None => heirs.iter().find(|(_, value)| value.base == index.base).map_or(Index::ANY, |(heir, value)| {
                index.rebased(Index::at(Base::Local(*heir)).plus(-i64::from(value.low)))
            }),
        });
    }

    /// `index`, if nothing that it depends on is among the changes from `since` on.
    pub(super) fn blur_index(&self, index: Index, since: usize) -> Index {
        let has_changed = self.changes[since..].iter().any(|root| depends_on(&self.dependencies, index.base, *root));
        if has_changed { Index::ANY } else { index }
    }

    pub(super) fn blur(&self, path: Path, since: usize) -> Path {
        path.map_indexes(|index| self.blur_index(index, since))
    }
}

fn depends_on(dependencies: &rustc_hash::FxHashMap<u64, SmallVec<[Root; 3]>>, base: Base, root: Root) -> bool {
    match base {
        Base::Local(local) => root == Root::Local(local),
        Base::Expr(digest) => dependencies.get(&digest).is_none_or(|reads| reads.contains(&root)),
        Base::Zero | Base::Inner(_) => false,
    }
}

pub(super) fn is_integer(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(scalar) if scalar.is_integer())
}
