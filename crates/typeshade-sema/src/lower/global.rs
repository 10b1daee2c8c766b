//! Module constants, module variables, resources, overrides and static fields.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use typeshade_diagnostics::Rule;
use typeshade_ir::{self as ir, Expr, ExprKind, Literal, Node};
use typeshade_syntax::ast::DeclKind;

use super::context::Lowerer;
use super::{Uses, lower_type, names};
use crate::decl::{self, GlobalKind};
use crate::ty::Length;
use crate::{Database, DefId, Query, Ty, body, db, scope};

#[derive(Clone, Debug, PartialEq)]
pub struct LoweredGlobal {
    /// A resource has the default slot unless it names one, a static field is a constant, and
    /// storage whose access is inferred is read-only. Linking settles these.
    pub global: Arc<ir::Global>,
    pub kind: GlobalKind,
    /// Whether it is a static field that the language lets a program write.
    pub may_be_written: bool,
    pub has_errors: bool,
    pub uses: Uses,
}

/// A declaration with its id, by which it is compared.
#[derive(Clone)]
struct GlobalRef {
    id: ir::GlobalId,
    def: DefId,
}

impl PartialEq for GlobalRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for GlobalRef {}

impl Hash for GlobalRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Borrow<ir::GlobalId> for GlobalRef {
    fn borrow(&self) -> &ir::GlobalId {
        &self.id
    }
}

static LOWERED: Query<GlobalRef, Option<LoweredGlobal>> = Query::new("lowered_global", |db, it| lower(db, it.def));

/// `None` for what needs no global: an open constant, or a refused declaration.
pub fn lowered_global(db: &Database, def: DefId) -> Option<&LoweredGlobal> {
    LOWERED.get(db, &GlobalRef { id: super::global_id(def), def }).as_ref()
}

/// The declaration of the global with this id, if it has been lowered.
pub fn global_with_id(db: &Database, id: ir::GlobalId) -> Option<DefId> {
    LOWERED.key(db, &id).map(|global| global.def)
}

fn lower(db: &Database, def: DefId) -> Option<LoweredGlobal> {
    let (_, declaration) = db::declaration(db, def)?;
    let decl::Global { kind, ty } = decl::global(db, def);
    let origin = def.span(declaration.name.range);
    let (mut uses, mut has_errors) = (Uses::default(), false);
    let mut init = || {
        let (DeclKind::Variable { init, .. } | DeclKind::Field { init, .. }) = declaration.kind else { return None };
        let init = init?;
        let instance = decl::initializer(db, def);
        let mut lowerer = Lowerer::new(db, &instance, body::body(db, &instance));
        let value = lowerer.constant_value(init, &ty);
        (uses, has_errors) = (lowerer.uses, lowerer.has_errors);
        uses.inlined.insert(instance);
        Some(value)
    };
    // An optional here has been reported, and its hidden fields are not the author's to mend.
    let lowered_ty = if decl::facts(db, &ty).has_optional { ir::Type::Invalid } else { lower_type(db, &ty) };
    let lowered = match kind {
        GlobalKind::OpenConstant { .. } | GlobalKind::Refused => return None,
        GlobalKind::Constant | GlobalKind::Static => {
            ir::GlobalKind::Constant(init().unwrap_or_else(|| Expr::zero(lowered_ty.clone(), origin)))
        }
        GlobalKind::Private => ir::GlobalKind::Private(init()),
        GlobalKind::Workgroup => ir::GlobalKind::Workgroup,
        GlobalKind::Override => ir::GlobalKind::Override(match init().map(|init| init.kind) {
            Some(ExprKind::Literal(default)) => default,
            _ => Literal::of(ty.scalar().unwrap_or(ir::Scalar::F32), 0.0),
        }),
        GlobalKind::Uniform(slot) => ir::GlobalKind::Uniform(slot.unwrap_or_default()),
        GlobalKind::Storage(slot, access) => {
            // WGSL has atomics only in writable storage.
            let unwritten = if decl::facts(db, &ty).has_atomic { ir::Access::ReadWrite } else { ir::Access::Read };
            ir::GlobalKind::Storage(slot.unwrap_or_default(), access.unwrap_or(unwritten))
        }
        GlobalKind::Handle => ir::GlobalKind::Handle(ir::Slot::default()),
    };
    if let Ty::Array(array) = &ty
        && let Length::Override(length) = array.length
    {
        uses.globals.insert(length);
    }
    let display_name = scope::qualified_name(db, def).clone();
    let name = if display_name.contains('.') { names::identifier(&display_name).into() } else { display_name.clone() };
    let may_be_written =
        kind == GlobalKind::Static && !(declaration.modifiers.is_readonly && matches!(ty, Ty::Scalar(_)));
    let is_inferred = matches!(kind, GlobalKind::Storage(_, None));
    let global = Arc::new(ir::Global { name, display_name, ty: lowered_ty, kind: lowered, is_inferred, origin });
    Some(LoweredGlobal { global, kind, may_be_written, has_errors, uses })
}

impl Lowerer<'_> {
    /// Whether this is a global's initializer, which can hold no statement.
    pub fn is_initializer(&self) -> bool {
        db::declaration(self.db, self.frame.instance.def).is_some_and(|(_, declaration)| match declaration.kind {
            DeclKind::Variable { .. } => true,
            DeclKind::Field { .. } => declaration.modifiers.is_static,
            _ => false,
        })
    }

    fn constant_value(&mut self, init: typeshade_syntax::ast::ExprId, ty: &Ty) -> Expr {
        let mut value = self.value_as(init, ty);
        // Nothing can write a constant, so a copy of one is the constant itself.
        value.rewrite(&mut |expr| {
            if let ExprKind::Copy(_, inner) = &mut expr.kind {
                *expr = inner.take();
            }
        });
        let mut runs_code = false;
        value.walk(&mut |node| {
            runs_code |= matches!(node, Node::Expr(Expr { kind: ExprKind::Block(..) | ExprKind::Call(..), .. }));
        });
        if runs_code && !self.has_errors {
            self.error(Rule::InvalidConstant, value.origin, "this initializer is not a constant")
                .help("build it from literals, constants, constructors, operators and math built-ins");
        }
        if self.has_errors {
            self.uses.functions.clear();
            return Expr::new(ExprKind::Invalid, self.ty(ty), value.origin);
        }
        value
    }
}
