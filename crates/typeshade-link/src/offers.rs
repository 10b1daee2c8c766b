//! What the root offers to a host.

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, ExportKind, Expr, ExprKind, HostParam, HostShape, Literal};
use typeshade_sema::body::{Qualifier, body};
use typeshade_sema::decl::{self, GlobalKind, Signature};
use typeshade_sema::lower::{self, Code, FunctionRef, host_shape, lower_type};
use typeshade_sema::scope::DefKind;
use typeshade_sema::{Database, DefId, Instance, Query, db};
use typeshade_syntax::ast::{Decl, DeclKind, Function};

const fn opaque(reason: &'static str) -> ExportKind {
    ExportKind::Opaque { reason, is_function: false }
}

#[derive(PartialEq)]
pub struct Offer {
    pub origin: Span,
    pub kind: ExportKind,
    pub is_entry: bool,
}

pub fn offer(db: &Database, def: DefId, kind: DefKind) -> Option<&Offer> {
    static OFFER: Query<(DefId, DefKind), Option<Offer>> =
        Query::new("offer", |db, &(def, kind)| describe(db, def, kind));
    OFFER.get(db, &(def, kind)).as_ref()
}

/// What a module must hold for a host to call a function: the function, and the defaults of its parameters.
pub fn functions(db: &Database, def: DefId) -> Vec<FunctionRef> {
    let instance = Instance::of(def);
    let syntax = db::declaration(db, def).and_then(|(item, declaration)| Some(&item[declaration.function()?]));
    let Some(syntax) = syntax.filter(|syntax| why_opaque(db, &instance, syntax).is_none()) else { return Vec::new() };
    std::iter::once(FunctionRef::plain(instance.clone(), Code::Declared)).chain(defaults(&instance, syntax)).collect()
}

fn why_opaque(db: &Database, instance: &Instance, syntax: &Function) -> Option<&'static str> {
    if !syntax.type_params.is_empty() {
        return Some("it is generic");
    }
    body(db, instance).signature.takes_function().then_some("it takes a function")
}

fn describe(db: &Database, def: DefId, kind: DefKind) -> Option<Offer> {
    let (item, declaration) = db::declaration(db, def)?;
    let kind = match kind {
        DefKind::Function => function(db, def, &item[declaration.function()?]),
        DefKind::Mixin => ExportKind::Opaque { reason: "it is a mixin", is_function: true },
        DefKind::Enum => {
            let members = decl::enum_members(db, def).iter().map(|(name, _, value)| (name.clone(), *value));
            ExportKind::Enum { members: members.collect() }
        }
        DefKind::Variable => variable(db, def, def.span(declaration.name.range)),
        DefKind::Struct(_) | DefKind::Alias => declared_type(db, def, declaration),
    };
    let is_entry = declaration.is_entry() && matches!(kind, ExportKind::Function { .. });
    Some(Offer { origin: def.span(declaration.name.range), kind, is_entry })
}

fn function(db: &Database, def: DefId, syntax: &Function) -> ExportKind {
    let instance = Instance::of(def);
    if let Some(reason) = why_opaque(db, &instance, syntax) {
        return ExportKind::Opaque { reason, is_function: true };
    }
    let body = body(db, &instance);
    ExportKind::Function {
        id: lower::function_id(&instance),
        params: params(db, &instance, &body.signature, syntax),
        result: host_shape(db, body.signature.result.as_ref().unwrap_or(&body.result)),
    }
}

pub fn params(db: &Database, instance: &Instance, signature: &Signature, syntax: &Function) -> Vec<HostParam> {
    let described =
        signature.params.iter().zip(&syntax.params).enumerate().map(|(position, (param, written))| HostParam {
            shape: host_shape(db, &param.ty),
            is_qualified: param.qualifier != Qualifier::None,
            default: written.default.map(|_| FunctionRef::plain(instance.clone(), Code::Default(position)).id),
        });
    described.collect()
}

/// The functions that give the defaults of the parameters.
pub fn defaults(instance: &Instance, syntax: &Function) -> impl Iterator<Item = FunctionRef> {
    let positions = syntax.params.iter().enumerate().filter(|(_, param)| param.default.is_some());
    positions.map(|(position, _)| FunctionRef::plain(instance.clone(), Code::Default(position)))
}

fn variable(db: &Database, def: DefId, origin: Span) -> ExportKind {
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
        GlobalKind::Uniform(_) | GlobalKind::Storage(..) => ExportKind::Binding(lower::global_id(def)),
        GlobalKind::Handle => opaque("it is a resource"),
        GlobalKind::Refused => opaque("it has no value"),
    }
}

fn declared_type(db: &Database, def: DefId, declaration: &Decl) -> ExportKind {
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
