//! Operations that their constant operands make impossible, and variables that no GPU could hold.

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::fold::{Fault, Folder, limits_right_operand};
use typeshade_ir::value::Value;
use typeshade_ir::{
    Builtin, BuiltinClass, Child, Expr, ExprKind, Function, Global, GlobalKind, Length, LocalId, LocalKind, Node, Stmt,
    StmtKind, Type, layout,
};

/// The most elements that WGSL compilers take in an array that is not in a buffer.
const MAX_ELEMENTS: u32 = 65_535;
/// The most bytes that they take in any type.
const MAX_BYTES: u64 = 1 << 30;

pub fn check_global(folder: &Folder<'_>, global: &Global, diagnostics: &mut Vec<Diagnostic>) {
    if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &global.kind {
        Checker { folder, function: None, constants: FxHashMap::default(), diagnostics }.expr(init);
    }
    if matches!(global.kind, GlobalKind::Constant(_) | GlobalKind::Private(_) | GlobalKind::Workgroup) {
        check_size(&global.display_name, &global.ty, global.origin, diagnostics);
    }
}

pub fn check_function(folder: &Folder<'_>, function: &Function, diagnostics: &mut Vec<Diagnostic>) {
    let mut checker = Checker { folder, function: Some(function), constants: FxHashMap::default(), diagnostics };
    function.body.iter().for_each(|stmt| checker.stmt(stmt));
}

fn check_size(name: &str, ty: &Type, at: Span, diagnostics: &mut Vec<Diagnostic>) {
    let is_too_long =
        |ty: &Type| matches!(ty, Type::Array(it) if matches!(it.length, Length::Fixed(n) if n > MAX_ELEMENTS));
    let message = if ty.contains(&is_too_long) {
        format!("`{name}` has an array of more than {MAX_ELEMENTS} elements, which only a buffer can hold")
    } else if ty.is_object() && layout::size(ty, layout::Space::Storage) > MAX_BYTES {
        format!("`{name}` takes more than {MAX_BYTES} bytes, which only a buffer can hold")
    } else {
        return;
    };
    Diagnostic::push(diagnostics, Rule::Limit, at, message).help("keep the data in a `storage` binding");
}

struct Checker<'a> {
    folder: &'a Folder<'a>,
    function: Option<&'a Function>,
    constants: FxHashMap<LocalId, Value>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let is_constant = init.as_ref().is_some_and(|init| self.expr(init));
                let Some(function) = self.function else { return };
                let declared = &function[*local];
                if !declared.is_hidden && init.as_ref().is_none_or(|init| init.root().is_none()) {
                    check_size(&declared.name, &declared.ty, declared.origin, self.diagnostics);
                }
                if is_constant
                    && declared.kind == LocalKind::Const
                    && keeps_its_value(function, *local)
                    && let Some(value) = init.as_ref().and_then(|init| self.value(init))
                {
                    self.constants.insert(*local, value);
                }
            }
            StmtKind::Assign { target, op: Some(op), value } => {
                self.expr(target);
                if self.expr(value)
                    && let Some(fault) =
                        self.folder.operand_fault(*op, value, &|local| self.constants.get(&local).cloned())
                {
                    self.report(fault, stmt.origin);
                }
            }
            _ => stmt.children(|child| _ = self.child(child)),
        }
    }

    fn child(&mut self, child: Child<&Expr, &Vec<Stmt>>) -> bool {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => {
                block.iter().for_each(|stmt| self.stmt(stmt));
                false
            }
        }
    }

    /// Checks `expr`, and tells whether it may be a constant. Nothing is folded where no operand may be one.
    fn expr(&mut self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Literal(_) => return true,
            ExprKind::Local(local) => return self.constants.contains_key(&local),
            ExprKind::Global(global) => return self.folder.global(global).is_ok(),
            _ => {}
        }
        let (mut all, mut any, mut last) = (true, false, false);
        expr.children(|child| {
            last = self.child(child);
            all &= last;
            any |= last;
        });
        let is_suspect = match &expr.kind {
            ExprKind::Index(whole, index) => return last && self.index(whole, index) && all,
            ExprKind::Builtin(Builtin::SubgroupBroadcast, arguments) => {
                if let [_, lane] = &arguments[..] {
                    self.lane(lane);
                }
                return false;
            }
            ExprKind::Builtin(Builtin::Clamp | Builtin::Smoothstep, _) => any,
            ExprKind::Builtin(builtin, _) if builtin.class() == BuiltinClass::Math => all,
            ExprKind::Binary(op, ..) => all || (last && limits_right_operand(*op)),
            ExprKind::Convert(_) => all,
            ExprKind::Builtin(..) | ExprKind::Call(..) | ExprKind::Console(_) | ExprKind::Invalid => return false,
            _ => false,
        };
        match is_suspect.then(|| self.folder.fault(expr, &|local| self.constants.get(&local).cloned())).flatten() {
            Some(fault) => {
                self.report(fault, expr.origin);
                false
            }
            None => all,
        }
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        self.folder.fold(expr, &|local| self.constants.get(&local).cloned()).ok()
    }

    /// Tells whether the index is fine.
    fn index(&mut self, whole: &Expr, index: &Expr) -> bool {
        let Some(position) = self.value(index).and_then(|value| value.as_integer()) else { return true };
        let length = match &whole.ty {
            Type::Array(array) => {
                if let Length::Fixed(length) = array.length {
                    Some(length)
                } else {
                    None
                }
            }
            Type::Vector(_, size) | Type::Matrix { columns: size, .. } => Some(u32::from(*size)),
            _ => return true,
        };
        let is_inside = position >= 0 && length.is_none_or(|length| position < i64::from(length));
        if !is_inside {
            let message = format!("index {position} is outside `{}`", whole.ty);
            let help = length
                .map_or("indexes start at 0".to_owned(), |it| format!("its indexes are 0 to {}", it.saturating_sub(1)));
            Diagnostic::push(self.diagnostics, Rule::IndexOutOfRange, index.origin, message).help(help);
        }
        is_inside
    }

    fn lane(&mut self, lane: &Expr) {
        let mut is_valid = true;
        lane.walk(&mut |node| is_valid &= !matches!(node, Node::Expr(Expr { kind: ExprKind::Invalid, .. })));
        if is_valid && !matches!(self.value(lane).and_then(|value| value.as_integer()), Some(0..128)) {
            let message = "the lane of `subgroupBroadcast` must be a constant from 0 to 127";
            Diagnostic::push(self.diagnostics, Rule::InvalidConstant, lane.origin, message)
                .help("`subgroupShuffle` takes a lane that is only known at run time");
        }
    }

    fn report(&mut self, fault: Fault, at: Span) {
        Diagnostic::push(self.diagnostics, Rule::InvalidConstant, at, fault.to_string());
    }
}

/// Whether nothing can write a part of this `const`. Objects are left out, since a second name might.
fn keeps_its_value(function: &Function, local: LocalId) -> bool {
    let ty = &function[local].ty;
    let mut keeps = !ty.is_object();
    if matches!(ty, Type::Vector(..) | Type::Matrix { .. }) {
        let is_inside = |place: &Expr| place.root() == Some(typeshade_ir::Root::Local(local));
        function.walk(&mut |node| {
            keeps &= !match node {
                Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => is_inside(target),
                Node::Stmt(Stmt { kind: StmtKind::Let { local: name, init: Some(place) }, .. }) => {
                    function[*name].kind == LocalKind::Place && is_inside(place)
                }
                Node::Expr(Expr { kind: ExprKind::Call(_, arguments), .. }) => arguments.iter().any(is_inside),
                _ => false,
            };
        });
    }
    keeps
}
