//! Which fields or components of an element an access touches, as a set of bits.
//!
//! An element that is held in a constant, or handed to a function, counts only with the parts that are used there.

use typeshade_analysis::effects::UseKind;
use typeshade_ir::{Expr, ExprKind, LocalId, Node, Stmt, StmtKind, Type};

use super::Scheduler;
use super::arrays::Access;
use crate::code;

const ALL: u64 = u64::MAX;

/// How many constants and calls an element is followed through.
const DEEPEST: u32 = 4;

impl Scheduler<'_> {
    /// `access` stands in `body`.
    pub(super) fn parts(&self, access: &Access<'_>, body: &[Stmt]) -> u64 {
        let Some(element) = access.site.filter(|_| access.place.whole().is_some()) else { return ALL };
        let kind = if access.is_write { UseKind::Write } else { UseKind::Read };
        self.parts_below(element, access.place, kind, body, DEEPEST)
    }

    /// What one use of `place` does to the parts of `whole`, which it lies in.
    fn parts_below(&self, whole: &Expr, place: &Expr, kind: UseKind, code: &[Stmt], depth: u32) -> u64 {
        let mut path = std::iter::successors(Some(place), |part| part.whole());
        let bit = |position: u32| 1_u64.checked_shl(position).unwrap_or(ALL);
        match path.find(|part| part.whole().is_some_and(|it| std::ptr::eq(it, whole))).map(|part| &part.kind) {
            Some(ExprKind::Field(_, field)) => bit(*field),
            Some(ExprKind::Swizzle(_, swizzle)) => swizzle.lanes().iter().fold(0, |all, &lane| all | bit(lane.into())),
            Some(ExprKind::Index(_, index)) if let ExprKind::Literal(index) = index.kind => bit(index.word()),
            None if depth > 0 && !matches!(whole.ty, Type::Scalar(_)) => {
                self.parts_of_holder(place, kind, code, depth - 1)
            }
            _ => ALL,
        }
    }

    /// The parts that are used of the constant or the parameter that gets `value`.
    fn parts_of_holder(&self, value: &Expr, kind: UseKind, code: &[Stmt], depth: u32) -> u64 {
        let mut parts = ALL;
        for stmt in code {
            stmt.walk(&mut |node| match node {
                Node::Stmt(Stmt { kind: StmtKind::Let { local, init: Some(init) }, .. })
                    if std::ptr::eq(init, value) =>
                {
                    parts = self.parts_of_local(*local, kind, code, depth);
                }
                Node::Expr(Expr { kind: ExprKind::Call(id, arguments), .. })
                    if let Some(position) = arguments.iter().position(|argument| std::ptr::eq(argument, value)) =>
                {
                    let callee = &self.context.module[*id];
                    parts = self.parts_of_local(callee.params[position].local, kind, &callee.body, depth);
                }
                _ => {}
            });
        }
        parts
    }

    fn parts_of_local(&self, local: LocalId, kind: UseKind, code: &[Stmt], depth: u32) -> u64 {
        let uses =
            code::uses(self.effects, code).into_iter().filter(|it| it.kind == kind && it.root.local() == Some(local));
        uses.fold(0, |all, used| {
            let whole = std::iter::successors(used.place, |part| part.whole()).last();
            all | used.place.zip(whole).map_or(ALL, |(place, whole)| self.parts_below(whole, place, kind, code, depth))
        })
    }
}
