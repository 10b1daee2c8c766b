//! The function that gives a made array its length and its fill. A host runs it before anything else, so it can read
//! only the arguments' values and lengths.

use smol_str::format_smolstr;
use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::build::{construct, returning, rewrite, struct_type, type_name};
use typeshade_ir::{
    self as ir, BinaryOp, Block, Builtin, BuiltinClass, Expr, ExprKind, FunctionKind, LocalId, LocalKind, Node,
    OrderedSet, Passing, Root, Stmt, StmtKind, Type,
};

use crate::decl::{self, GlobalKind};
use crate::lower::context::Lowerer;
use crate::lower::global_id;

/// Follows the operands of a made array up through the `const`s that they read.
struct Operands<'a> {
    function: &'a ir::Function,
    /// The statements above the declaration.
    above: &'a [Stmt],
    is_constant: &'a dyn Fn(ir::GlobalId) -> bool,
    /// The names of the variables that are assigned anywhere, which a closure may do too.
    reassigned: Vec<Span>,
    needed: OrderedSet<LocalId>,
    unknown: Option<Span>,
    /// The first part that a host can compute, though the dialect does not let it.
    beyond_dialect: Option<Span>,
}

impl Lowerer<'_> {
    /// `None` after an error. The declaration stood at `position`.
    pub(super) fn array_start(
        &mut self,
        function: &ir::Function,
        params: &[ir::Param],
        position: usize,
        operands: [Expr; 2],
    ) -> Option<ir::Function> {
        let (db, above) = (self.db, &function.body[..position]);
        let is_constant = |id| {
            let mut defs = self.uses.globals.iter();
            defs.any(|&def| global_id(def) == id && decl::global(db, def).kind == GlobalKind::Constant)
        };
        let reassigned = self.frame.body.locals.iter().filter(|local| local.is_reassigned);
        let mut found = Operands {
            function,
            above,
            is_constant: &is_constant,
            reassigned: reassigned.map(|local| self.span(local.range)).collect(),
            needed: OrderedSet::default(),
            unknown: None,
            beyond_dialect: None,
        };
        operands.iter().for_each(|operand| found.follow(operand));
        let Operands { needed, unknown, beyond_dialect, .. } = found;
        if let Some(at) = unknown {
            self.error(
                Rule::ReturnedArray,
                at,
                "the host makes the array before anything runs, so it cannot know this",
            )
            .help("build its length and its fill from constants, parameters and the lengths of arrays");
            return None;
        }
        if let Some(at) = beyond_dialect {
            self.not_portable(Rule::ReturnedArray, at, "the length or the fill of a made array cannot use this")
                .help("use `+ - * / %`, `min`, `max` and casts, or pass the value as a parameter");
        }
        let is_needed = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Let { local, .. } if needed.contains(&local));
        Some(start_function(function, params, above.iter().filter(is_needed).cloned().collect(), operands))
    }
}

fn start_function(kernel: &ir::Function, params: &[ir::Param], mut body: Block, operands: [Expr; 2]) -> ir::Function {
    let name = format_smolstr!("{}_start", kernel.name);
    let fields = ["length", "fill"].into_iter().zip(&operands).map(|(name, value)| (name.into(), value.ty.clone()));
    let result = struct_type(type_name(&name, ""), fields);
    body.push(returning(construct(result.clone(), operands)));
    rewrite(&mut body, |expr| {
        if let ExprKind::Builtin(Builtin::ArrayLength, arguments) = &expr.kind {
            expr.kind = arguments[0].kind.clone();
        }
    });
    let mut locals = kernel.locals.clone();
    for local in locals.iter_mut().filter(|local| is_resource(&local.ty)) {
        (local.name, local.ty) = (format_smolstr!("{}_length", local.name), Type::U32);
    }
    let params = params.iter().map(|param| ir::Param { passing: Passing::Value, ..*param }).collect();
    let (display_name, origin, extent) = (kernel.display_name.clone(), kernel.origin, kernel.extent);
    let kind = FunctionKind::ArrayStart;
    ir::Function { name, display_name, kind, params, result, locals, body, origin, extent, has_errors: false }
}

fn is_resource(ty: &Type) -> bool {
    ty.is_runtime_array() || matches!(ty, Type::Collection(_) | Type::Texture(_) | Type::Sampler { .. })
}

impl Operands<'_> {
    fn follow(&mut self, expr: &Expr) {
        use BinaryOp::{Add, Divide, Multiply, Remainder, Subtract};
        let is_known = match &expr.kind {
            ExprKind::Builtin(Builtin::ArrayLength, arguments) => return self.measure(&arguments[0]),
            &ExprKind::Local(local) => self.read(local),
            &ExprKind::Global(id) => (self.is_constant)(id),
            ExprKind::Literal(_)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Convert(_)
            | ExprKind::Construct(_)
            | ExprKind::Unary(ir::UnaryOp::Negate, _)
            | ExprKind::Binary(Add | Subtract | Multiply | Divide | Remainder, ..)
            | ExprKind::Builtin(Builtin::Min | Builtin::Max, _) => true,
            ExprKind::Builtin(builtin, _) if builtin.class() != BuiltinClass::Math => false,
            ExprKind::Call(..) | ExprKind::Block(..) | ExprKind::Console(_) | ExprKind::Invalid => false,
            ExprKind::Index(whole, _) if whole.ty.is_runtime_array() => false,
            _ => {
                self.beyond_dialect.get_or_insert(expr.origin);
                true
            }
        };
        if !is_known {
            self.unknown.get_or_insert(expr.origin);
            return;
        }
        expr.children(|child| {
            if let ir::Child::Expr(part) = child {
                self.follow(part);
            }
        });
    }

    /// An array that is pushed to starts empty, whatever the argument holds.
    fn measure(&mut self, array: &Expr) {
        let pushes = |node: Node<'_>| matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), .. }) if arguments[0].kind == array.kind);
        let is_parameter =
            matches!(array.kind, ExprKind::Local(local) if self.function[local].kind == LocalKind::Param);
        if !is_parameter || self.function.body.iter().any(|stmt| Node::Stmt(stmt).any(pushes)) {
            self.unknown.get_or_insert(array.origin);
        }
    }

    /// Whether the variable still has the value of its argument or its initializer.
    fn read(&mut self, local: LocalId) -> bool {
        if !self.needed.insert(local) {
            return true;
        }
        let declared = &self.function[local];
        let is_object = declared.ty.is_object();
        // An object may have other names.
        let may_change = |node: Node<'_>| match node {
            Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => {
                let is_field = target.whole().is_some_and(|whole| whole.ty.is_object() && !whole.ty.is_runtime_array());
                target.root() == Some(Root::Local(local)) || (is_object && is_field)
            }
            Node::Expr(Expr { kind: ExprKind::Call(_, arguments), .. }) => {
                let passes = |it: &Expr| if is_object { it.ty.is_object() } else { it.kind == ExprKind::Local(local) };
                (is_object || self.reassigned.contains(&declared.origin)) && arguments.iter().any(passes)
            }
            _ => false,
        };
        let above = self.above;
        if is_resource(&declared.ty) || above.iter().any(|stmt| Node::Stmt(stmt).any(may_change)) {
            return false;
        }
        let init = above.iter().find_map(|stmt| match &stmt.kind {
            StmtKind::Let { local: its, init } if *its == local && declared.kind != LocalKind::Let => init.as_ref(),
            _ => None,
        });
        init.inspect(|init| self.follow(init)).is_some() || declared.kind == LocalKind::Param
    }
}
