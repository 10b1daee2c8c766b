//! What the root offers to a host.

use typeshade_diagnostics::{FileId, Span};
use typeshade_ir::{self as ir, Export, ExportKind, Expr, ExprKind, HostParam, HostShape, Literal};
use typeshade_syntax::ast::{Decl, DeclKind, Item};

use super::Linker;
use crate::body::{Qualifier, body};
use crate::decl::{self, GlobalKind};
use crate::lower::{self, Code, FunctionRef, host_shape, lower_type};
use crate::scope::{self, DefKind, Symbol};
use crate::{Db, DefId, Instance, db};

const fn opaque(reason: &'static str) -> ExportKind {
    ExportKind::Opaque { reason, is_function: false }
}

/// An export, and what the module must hold for it.
#[derive(Clone, Debug, PartialEq)]
struct Offer {
    origin: Span,
    kind: ExportKind,
    functions: Vec<FunctionRef>,
    is_entry: bool,
}

impl Linker<'_> {
    /// Describes and reaches the root's exports, and adds those that are entries of other files to `entries`.
    pub(super) fn exports(&mut self, root: FileId, entries: &mut Vec<DefId>) -> Vec<Export> {
        let mut exports = Vec::new();
        for (name, symbol) in scope::exports(self.db, root) {
            let (origin, kind) = match symbol {
                Symbol::Def(def, kind) if let Some(offer) = offer(self.db, def, kind) => {
                    offer.functions.iter().for_each(|function| self.reach(function, None));
                    if kind == DefKind::Variable {
                        self.reach_global(def);
                    }
                    if offer.is_entry && !entries.contains(&def) {
                        entries.push(def);
                    }
                    (offer.origin, offer.kind.clone())
                }
                Symbol::Namespace(..) | Symbol::Module(_) => (Span::default(), opaque("it is a namespace")),
                Symbol::Math(_) => (Span::default(), opaque("it is a member of `Math`")),
                Symbol::Def(..) | Symbol::Refused => continue,
            };
            exports.push(Export { name, origin, kind });
        }
        exports
    }
}

#[salsa::tracked]
fn offer(db: &dyn Db, def: DefId, kind: DefKind) -> Option<Offer> {
    let (item, declaration) = db::declaration(db, def)?;
    let mut functions = Vec::new();
    let kind = match kind {
        DefKind::Function => function(db, def, item, declaration, &mut functions)?,
        DefKind::Mixin => ExportKind::Opaque { reason: "it is a mixin", is_function: true },
        DefKind::Enum => {
            let members = decl::enum_members(db, def).iter().map(|(name, _, value)| (name.clone(), *value));
            ExportKind::Enum { members: members.collect() }
        }
        DefKind::Variable => variable(db, def, def.span(declaration.name.range)),
        DefKind::Struct(_) | DefKind::Alias => declared_type(db, def, declaration),
    };
    let is_entry = declaration.is_entry() && !functions.is_empty();
    Some(Offer { origin: def.span(declaration.name.range), kind, functions, is_entry })
}

fn function(
    db: &dyn Db,
    def: DefId,
    item: &Item,
    declaration: &Decl,
    needed: &mut Vec<FunctionRef>,
) -> Option<ExportKind> {
    let syntax = &item[declaration.function()?];
    let instance = Instance::of(def);
    if !syntax.type_params.is_empty() {
        return Some(ExportKind::Opaque { reason: "it is generic", is_function: true });
    }
    let body = body(db, &instance);
    if body.signature.takes_function() {
        return Some(ExportKind::Opaque { reason: "it takes a function", is_function: true });
    }
    let mut need = |code| needed.push_mut(FunctionRef::plain(instance.clone(), code)).id;
    let id = need(Code::Declared);
    let params = (body.signature.params.iter().zip(&syntax.params).enumerate())
        .map(|(position, (param, written))| HostParam {
            shape: host_shape(db, &param.ty),
            is_qualified: param.qualifier != Qualifier::None,
            default: written.default.map(|_| need(Code::Default(position))),
        })
        .collect();
    Some(ExportKind::Function {
        id,
        params,
        result: host_shape(db, body.signature.result.as_ref().unwrap_or(&body.result)),
    })
}

fn variable(db: &dyn Db, def: DefId, origin: Span) -> ExportKind {
    let decl::Global { kind, ty } = decl::global(db, def);
    match kind {
        GlobalKind::OpenConstant { value, .. } => {
            ExportKind::Constant { value: Expr::literal(Literal::F64(value), origin), shape: HostShape::Plain }
        }
        GlobalKind::Constant => ExportKind::Constant {
            value: Expr::new(ExprKind::Global(lower::global_id(def)), lower_type(db, &ty), origin),
            shape: host_shape(db, &ty),
        },
        GlobalKind::Static | GlobalKind::Private | GlobalKind::Workgroup => opaque("it is a module variable"),
        GlobalKind::Override => opaque("it is an override"),
        GlobalKind::Uniform(_) | GlobalKind::Storage(..) | GlobalKind::Handle => opaque("it is a resource"),
        GlobalKind::Refused => opaque("it has no value"),
    }
}

fn declared_type(db: &dyn Db, def: DefId, declaration: &Decl) -> ExportKind {
    let is_generic = match &declaration.kind {
        DeclKind::Struct(strukt) => !strukt.type_params.is_empty(),
        DeclKind::Alias { type_params, .. } => !type_params.is_empty(),
        _ => false,
    };
    if is_generic {
        return opaque("it is generic");
    }
    let ty = decl::declared_type(db, def);
    let lowered = lower_type(db, &ty);
    if lowered.contains(&|part| *part == ir::Type::Invalid) {
        return opaque("it is no type of a shader's values");
    }
    ExportKind::Type { ty: lowered, shape: host_shape(db, &ty) }
}
