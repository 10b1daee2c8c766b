//! Operations that WGSL lacks, or on which naga or a driver departs from it.

use rustc_hash::FxHashSet;
use typeshade_ir::build;
use typeshade_ir::{
    BinaryOp, Block, Builtin, Child, Expr, ExprKind, Function, GlobalId, GlobalKind, Literal, LocalKind, Module, Node,
    Scalar, Stmt, StmtKind, Type,
};

use crate::helpers::Helpers;
use crate::tree::{self, type_word};

/// Run it after [`crate::legalize::constants`], and before [`crate::legalize::order`].
pub fn write_out(module: &mut Module) {
    let helpers = Helpers::default();
    let constants = module.globals.iter().filter(|(_, global)| matches!(global.kind, GlobalKind::Constant(_)));
    let constants = &constants.map(|(id, _)| *id).collect();
    tree::each_body(module, |function, body| Pass { helpers: &helpers, constants, function }.block(body));
    helpers.add_to(module);
}

struct Pass<'a> {
    helpers: &'a Helpers,
    constants: &'a FxHashSet<GlobalId>,
    function: &'a mut Function,
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.children_mut(|child| self.child(child));
        if let StmtKind::Assign { op: Some(op), value, .. } = &mut stmt.kind {
            self.mask_shift(*op, value);
        }
    }

    fn child(&mut self, child: Child<&mut Expr, &mut Block>) {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        expr.children_mut(|child| self.child(child));
        let (helpers, ty, origin) = (self.helpers, expr.ty.clone(), expr.origin);
        *expr = match &mut expr.kind {
            ExprKind::Binary(op, _, right) => return self.mask_shift(*op, right),
            ExprKind::Convert(matrix)
                if ty.scalar() == Some(Scalar::F32) && matrix.ty.scalar() == Some(Scalar::F32) =>
            {
                let Type::Matrix { columns, rows, .. } = ty else { return };
                let name = format!("{}_from_{}", type_word(&ty), type_word(&matrix.ty));
                let call = helpers.call(&name, &[("m", helpers.term(matrix.take()))], |m| {
                    let cut: Vec<_> = (0..u32::from(columns)).map(|column| m[0].at(column).swizzle(0..rows)).collect();
                    helpers.construct(ty, &cut)
                });
                call.located(origin)
            }
            ExprKind::Builtin(builtin, args) => match (*builtin, args.as_mut_slice()) {
                (Builtin::Any | Builtin::All, [flag]) if flag.ty == Type::BOOL => flag.take(),
                (Builtin::Mod, [x, y]) => {
                    let args = [("x", helpers.term(x.take())), ("y", helpers.term(y.take()))];
                    let call = helpers.call(&format!("mod_{}", type_word(&ty)), &args, |params| {
                        params[0] - params[1] * (params[0] / params[1]).apply(Builtin::Floor)
                    });
                    call.located(origin)
                }
                // naga has no `subgroupElect`.
                (Builtin::SubgroupElect, []) => {
                    let before =
                        build::builtin(Builtin::SubgroupExclusiveAdd, Type::U32, [build::word(1).located(origin)])
                            .located(origin);
                    before.binary(BinaryOp::Equal, build::word(0).located(origin))
                }
                // naga takes no signed lane.
                (Builtin::SubgroupBroadcast | Builtin::SubgroupShuffle, [_, lane]) => {
                    *lane = lane.take().convert(Type::U32);
                    return;
                }
                // WGSL's own result has a type that cannot be written.
                (Builtin::AtomicCompareExchangeWeak, _) => {
                    let mut before = Block::new();
                    let outcome = build::hold(self.function, "exchange", LocalKind::Const, expr.take(), &mut before);
                    let named =
                        build::construct(ty.clone(), [outcome.clone().field(0), outcome.field(1)]).located(origin);
                    Expr::new(ExprKind::Block(before, Box::new(named)), ty, origin)
                }
                _ => return,
            },
            _ => return,
        };
    }

    /// WGSL counts a shift amount modulo 32, but naga hands it to the driver as it is.
    fn mask_shift(&self, op: BinaryOp, amount: &mut Expr) {
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) && !self.is_below_32(amount) {
            let (mut mask, origin) = (build::word(31).located(amount.origin), amount.origin);
            if amount.ty != Type::U32 {
                mask = build::construct(amount.ty.clone(), [mask]).located(origin);
            }
            *amount = amount.take().binary(BinaryOp::BitAnd, mask);
        }
    }

    fn is_below_32(&self, amount: &Expr) -> bool {
        // A constant amount that is too large has been moved to a variable.
        let mut is_constant = true;
        amount.walk(&mut |node| {
            is_constant &= match node {
                Node::Expr(Expr { kind: ExprKind::Global(id), .. }) => self.constants.contains(id),
                Node::Expr(expr) => {
                    !matches!(expr.kind, ExprKind::Local(_) | ExprKind::Call(..) | ExprKind::Builtin(..))
                }
                Node::Stmt(_) => false,
            };
        });
        is_constant || is_masked(amount)
    }
}

fn is_masked(amount: &Expr) -> bool {
    match &amount.kind {
        ExprKind::Binary(BinaryOp::BitAnd, _, mask) => {
            matches!(mask.kind, ExprKind::Literal(Literal::U32(..32) | Literal::I32(0..32)))
        }
        ExprKind::Convert(inner) => is_masked(inner),
        _ => false,
    }
}
